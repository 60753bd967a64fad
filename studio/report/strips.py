"""Lays a level's picture out in strips, with rulers and labels, as shapes that a page or a PNG can draw."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from math import ceil
from typing import Literal, NamedTuple

from PIL import ImageFont
from rich.cells import cell_len

from levels.shapes import Box
from studio.art.colours import COLOURS
from studio.art.label_placer import GAP, LabelPlacer, Point, Rect
from studio.report.fonts import fonts_for

# Lengths are in pixels.
PAGE_SIZE = 1080, 520  # the room for a picture on a desktop
PHONE_SIZE = 310, 480
LEAST_ZOOM = 12  # to a tile; a level that would be smaller is wrapped or scrolled
ROW_RULER_WIDTH, COLUMN_RULER_HEIGHT, TICK, TICK_CLEARANCE = 32, 20, 4, 12
TICK_STEPS = 1, 2, 5, 10, 20, 50, 100
PIN_SIZE, TAG_HEIGHT, TAG_PADDING, STEM = 22, 18, 5, 3
TEXT_SIZE, PIN_TEXT_SIZE = 12, 14
ROOMY_ZOOM = 36  # a cell this large holds its own pin, in its corner
WIDE_LETTER_EXTRA = 0.45  # of the text's size, for a letter that the measuring font lacks


class Mark(NamedTuple):
    """Something to point out on a level."""

    kind: Literal["pin", "note", "tag", "region", "bracket"]
    area: Rect  # in tiles
    text: str
    colour: str
    link: str = ""  # the end of the id of its entry in the page
    is_folded: bool = False  # its entry is among the smaller findings


class Line(NamedTuple):
    points: Sequence[Point]
    colour: str
    width: int = 1


class Frame(NamedTuple):
    box: Rect
    colour: str
    width: int = 1
    fill: str | None = None
    radius: int = 0


class Text(NamedTuple):
    middle: Point
    text: str
    colour: str
    size: int = TEXT_SIZE


Shape = Line | Frame | Text


class Label(NamedTuple):
    mark: Mark
    pointer: list[Shape]  # around its subject and to it. All pointers are drawn first, so none crosses a label
    face: list[Shape]


class Strip(NamedTuple):
    """The picture's top left is at 0, 0, so the rulers lie below 0."""

    tiles: Box
    size: Point
    row_ruler: list[Shape]
    column_ruler: list[Shape]
    labels: list[Label]


@lru_cache(maxsize=256)
def font_for(text: str, size: int) -> ImageFont.FreeTypeFont:
    font = fonts_for(frozenset(f"0{text}"))[-1]
    return ImageFont.truetype(font.fname, size, font.index)


def _text_width(text: str) -> float:
    """In one of the widest fonts, since a browser chooses its own."""
    return font_for("", TEXT_SIZE).getlength(text) + (cell_len(text) - len(text)) * WIDE_LETTER_EXTRA * TEXT_SIZE


def _ticks(first: int, last: int, count: int, zoom: float) -> Iterator[tuple[int, float]]:
    """Numbered cells from `first` to before `last`, with their middles. A picture can show more than the `count`."""
    least_gap = _text_width(str(count)) + TICK_CLEARANCE
    step = next((it for it in TICK_STEPS if it * zoom >= least_gap), TICK_STEPS[-1])
    for number in range(ceil(max(first, 0) / step) * step, min(last, count), step):
        yield number, (number - first + 0.5) * zoom


def _rulers(tiles: Box, level: Box, zoom: float) -> tuple[list[Shape], list[Shape]]:
    rows, columns, colour = list[Shape](), list[Shape](), COLOURS["dim"]
    for number, y in _ticks(tiles.top, tiles.bottom, level.bottom, zoom):
        middle = -TICK - 1 - _text_width(str(number)) / 2, min(y, tiles.height * zoom - TEXT_SIZE / 2)
        rows += [Line([(-TICK, y), (0, y)], colour), Text(middle, str(number), colour)]
    for number, x in _ticks(tiles.left, tiles.right, level.right, zoom):
        half = _text_width(str(number)) / 2
        middle = min(max(x, half), tiles.width * zoom - half), -(COLUMN_RULER_HEIGHT + TICK) / 2
        columns += [Line([(x, -TICK), (x, 0)], colour), Text(middle, str(number), colour)]
    return rows, columns


def _grown(box: Rect, by: float) -> Rect:
    return Rect(box.left - by, box.top - by, box.right + by, box.bottom + by)


def _label_size(mark: Mark) -> Point:
    if mark.kind in ("pin", "note"):
        return max(PIN_SIZE, _text_width(mark.text) + 2 * TAG_PADDING), PIN_SIZE
    return _text_width(mark.text) + 2 * TAG_PADDING, TAG_HEIGHT


def _subject(mark: Mark, area: Rect, zoom: float) -> Rect:
    """What a label stands beside, and no label may cover. One of no height has its label under it."""
    if mark.kind == "region":
        has_room_above = area.top >= TAG_HEIGHT + GAP
        return Rect(area.left, area.top, min(area.left + _label_size(mark)[0], area.right), area.top + has_room_above)
    if mark.kind == "bracket":
        return area._replace(bottom=area.top + TICK)
    if zoom >= ROOMY_ZOOM and mark.kind != "tag":
        return Rect(area.left + GAP, area.top, area.left + GAP + PIN_SIZE, area.top)
    return _grown(area, STEM)


def _outline(mark: Mark, area: Rect) -> list[Shape]:
    if mark.kind == "bracket":
        left, top, right, _ = area
        return [Line([(left, top + TICK), (left, top), (right, top), (right, top + TICK)], mark.colour)]
    width = 1 if mark.kind == "region" else 2
    return [Frame(area, COLOURS["void"], width + 2), Frame(area, mark.colour, width)]


def _label(mark: Mark, area: Rect, subject: Rect, placer: LabelPlacer) -> Label:
    """With no room nearby, only its subject is outlined."""
    pointer, is_inside = _outline(mark, area), subject.top == subject.bottom
    if (placed := placer.place(subject, *_label_size(mark), "below" if is_inside else "above")) is None:
        return Label(mark, pointer, [])
    box, void = placed.box, COLOURS["void"]
    stem = placed.leader if mark.kind in ("region", "bracket") else (box.middle, area.nearest_to(box.middle))
    if stem and stem[0] != stem[1]:
        pointer += [Line(stem, void, 4), Line(stem, mark.colour, 2)]
    if mark.kind in ("pin", "note"):
        badge = Frame(box, void, 1, mark.colour, PIN_SIZE // 2 if mark.kind == "pin" else 2)
        return Label(mark, pointer, [badge, Text(box.middle, mark.text, void, PIN_TEXT_SIZE)])
    return Label(mark, pointer, [Frame(box, void, 1, void, 4), Text(box.middle, mark.text, mark.colour)])


def strip_of(tiles: Box, level: Box, zoom: float, marks: Iterable[Mark]) -> Strip:
    """Earlier marks have the first choice of place."""
    bounds, shown = Rect(0, 0, tiles.width * zoom, tiles.height * zoom), []
    for mark in marks:
        area = Rect(*((edge - start) * zoom for edge, start in zip(mark.area, tiles[:2] * 2, strict=True)))
        if area.meets(bounds):
            seen = Rect(*bounds.nearest_to(area[:2]), *bounds.nearest_to(area[2:]))
            shown.append((mark, area, _subject(mark, seen, zoom)))
    placer = LabelPlacer(bounds, [subject for *_, subject in shown])
    return Strip(tiles, bounds[2:], *_rulers(tiles, level, zoom), [_label(*it, placer) for it in shown])


def _zoom_to_fit(whole: Box, room: Point, detail: int) -> float:
    """`detail` is the picture's own pixels to a tile, which are few for a huge level."""
    return max(int(min(room[0] / whole.width, room[1] / whole.height)), min(LEAST_ZOOM, detail))


def _equal_parts(first: int, length: int, count: int) -> Iterator[tuple[int, int]]:
    return pairwise(first + length * number // count for number in range(count + 1))


def wrapped(whole: Box, level: Box, detail: int, marks: Sequence[Mark]) -> list[Strip]:
    """A long level is cut into strips that go one under another, and a tall one into some that go side by side."""
    zoom = _zoom_to_fit(whole, PAGE_SIZE, detail)
    if (count := ceil(whole.width * zoom / PAGE_SIZE[0])) > 1:
        parts = [whole._replace(left=a, right=b) for a, b in _equal_parts(whole.left, whole.width, count)]
        zoom = max(min(PAGE_SIZE[0] // max(it.width for it in parts), detail), zoom)
    else:
        abreast = int(PAGE_SIZE[0] // (whole.width * zoom + ROW_RULER_WIDTH))
        count = max(min(round(whole.height * zoom / PAGE_SIZE[1]), abreast), 1)
        parts = [whole._replace(top=a, bottom=b) for a, b in _equal_parts(whole.top, whole.height, count)]
    return [strip_of(it, level, zoom, marks) for it in parts]


def scrolled(whole: Box, level: Box, detail: int, marks: Sequence[Mark]) -> Strip:
    """For a phone."""
    return strip_of(whole, level, _zoom_to_fit(whole, PHONE_SIZE, detail), marks)
