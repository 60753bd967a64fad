"""Edits: the edits that a designer would make in one go. A suggestion is a few of them, so no tile is scattered."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain, product, zip_longest
from math import dist, inf
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray
from pydantic import ValidationError

from engines.state import FRAMES_PER_SECOND
from evolution.results.model import PersonaResult
from levels.draft import Draft
from levels.legend import AIR, Tiles
from levels.level import Level, MovingPart
from levels.level_file import LevelFile
from levels.shapes import Box, Cell, cell_in_words, line

EASIER, EITHER, HARDER = -1, 0, 1
NEAR_TILES = 3.0  # an edit this far from where it would matter is drawn a quarter as often
MOST_PLACES = 400
TUNNEL_STARTS = 3
WHOLE_FROM = 10  # a setting this large is given no decimals
LEANING_ODDS = 0.02, 0.4, 1.0  # of an edit that leans against what is needed, either way, and toward it

Item = TypeVar("Item")
Place = tuple[float, float]


class Edit(NamedTuple):
    kind: str  # edits of one kind differ only in place and size
    text: str  # in the imperative, with its place
    leaning: int  # what a larger one probably does
    size: int  # as a designer would count it, such as a gap's width
    cells: tuple[tuple[int, int, int], ...]  # column, row and the new tile
    berth: int = 1  # cells around it that another edit must leave alone
    # A moving part, and what takes its place, if anything. Its cells then only mark the place.
    parts: tuple[MovingPart, MovingPart | None] | None = None
    settings: tuple[tuple[str, Any], ...] = ()  # names and new values
    at: Cell | None = None  # equal for edits of one kind that differ only in size

    @property
    def bounds(self) -> Box:
        """One that changes only settings has none."""
        columns, rows, _ = zip(*self.cells, strict=True)
        return Box(min(columns), min(rows), max(columns) + 1, max(rows) + 1)


Series = list[Edit]  # one change in several sizes, the smallest first


def edit_of(
    kind: str, text: str, leaning: int, size: int, tiles: Tiles, *parts: tuple[Box, object], at: Cell | None = None
) -> Edit:
    """Each part is a box and what fills it. Only the cells that change are kept."""
    cells = []
    for box, filling in parts:
        new = np.broadcast_to(np.asarray(filling), (box.height, box.width))
        cells += [
            (box.left + x, box.top + y, int(new[y, x])) for y, x in np.argwhere(new != tiles[box.slices]).tolist()
        ]
    return Edit(kind, text, leaning, size, tuple(cells), at=at or (parts[0][0].left, parts[0][0].top))


def repainting(kind: str, text: str, leaning: int, cells: Sequence[Cell], code: int, size: int = 1) -> Edit:
    return Edit(kind, text, leaning, size, tuple((x, y, code) for x, y in cells), at=next(iter(cells), None))


def series_of(edits: Iterable[Edit]) -> list[Series]:
    groups: dict[object, Series] = {}
    for edit in edits:
        if edit.cells:
            groups.setdefault((edit.kind, edit.at), []).append(edit)
    return [sorted(group, key=lambda edit: edit.size) for group in groups.values()]


def nearest(edits: Iterable[Edit], cell: Cell, reach: float = inf) -> list[Series]:
    """Their series, by the distance of each one's smallest edit."""

    def distance(series: Series) -> float:
        return min(dist(cell, (x, y)) for x, y, _ in series[0].cells)

    return sorted((it for it in series_of(edits) if distance(it) <= reach), key=distance)


def in_turn(*kinds: Iterable[Item]) -> Iterator[Item]:
    """The first of each kind, then the second of each, and so on."""
    return filter(None, chain.from_iterable(zip_longest(*kinds)))


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def named_tile(level: Level, cell: Cell) -> str:
    return f"the {level.rulebook.legend.tiles[level.tiles[cell[::-1]]].label.lower()} at {cell_in_words(*cell)}"


def removal(level: Level, cell: Cell) -> Edit:
    return repainting("removal", f"Remove {named_tile(level, cell)}", EASIER, [cell], AIR)


def clearing(level: Level, cells: Iterable[Cell], around: Cell, noun: str, counts: Iterable[int]) -> Series:
    """Removes so many of these cells' tiles, the nearest first."""
    ordered, series = sorted(cells, key=partial(dist, around)), Series()
    for count in sorted({min(it, len(ordered)) for it in counts} - {0}):
        text = f"Remove the {count} {noun} nearest to {cell_in_words(*around)}"
        several = repainting("removal", text, EASIER, ordered[:count], AIR, count)
        series.append(several if count > 1 else removal(level, ordered[0]))
    return series


def tunnels(level: Level, reached: NDArray[np.bool_], cell: Cell, is_barrier: NDArray[np.bool_]) -> list[Series]:
    """To a cell from the nearest one that is reached: across and then down, or the other way about."""
    starts, found = np.argwhere(reached)[:, ::-1], {}
    for x, y in starts[np.argsort(abs(starts - cell).sum(axis=1), kind="stable")[:TUNNEL_STARTS]].tolist():
        for corner in ((cell[0], y), (x, cell[1])):
            way = np.hstack([line((x, y), corner), line(corner, cell)]).T.tolist()
            if dug := list(dict.fromkeys((column, row) for column, row in way if is_barrier[row, column])):
                text = f"Open a way through {counted(len(dug), 'tile')} at {cell_in_words(*dug[0])}"
                found[frozenset(dug)] = [repainting("tunnel", text, EASIER, dug, AIR, len(dug))]
    return sorted(found.values(), key=lambda it: it[0].size)


def retuning(level: Level, name: str, values: Iterable[Any], leaning: int = EASIER, text: str = "") -> Series:
    """A setting at each of those values that the game allows."""
    settings, edits = level.settings, list[Edit]()
    old = getattr(settings, name, None)
    for value in dict.fromkeys(it for it in values if old is not None and it != old):
        with suppress(ValidationError):
            settings.model_validate(settings.model_dump(exclude_unset=True) | {name: value})
            words = text or f"{'Raise' if value > old else 'Lower'} {name.replace('_', ' ')} from {old:g} to {value:g}"
            edits.append(Edit(name, words, leaning, len(edits) + 1, (), settings=((name, value),)))
    return edits


def scaling(level: Level, name: str, factors: Iterable[float], leaning: int = EASIER) -> Series:
    """To round numbers, as a designer would type them. It is empty if the game has no such setting."""
    if (field := type(level.settings).model_fields.get(name)) is None:
        return []
    values = (getattr(level.settings, name) * factor for factor in factors)
    rounded = (round(it) if field.annotation is int or it >= WHOLE_FROM else float(f"{it:.2g}") for it in values)
    return retuning(level, name, rounded, leaning)


def more_time(level: Level) -> Series:
    return scaling(level, "time_limit", (1.1, 1.25, 1.5, 2, 3, 5, 10))


def less_time(level: Level, played: PersonaResult) -> Series:
    """Limits that a growing share of its wins would overrun."""
    episodes = played.runs.episodes
    seconds = episodes["frames"][episodes["won"] & played.runs.is_whole] / FRAMES_PER_SECOND
    limits = np.ceil(np.quantile(seconds, (0.95, 0.85, 0.7, 0.5, 0.3, 0.1))).tolist() if len(seconds) else []
    return retuning(level, "time_limit", (it for it in limits if it < level.settings.time_limit), HARDER)


def edited(file: LevelFile, draft: Draft, edits: Sequence[Edit]) -> Draft:
    draft = file.painted(draft, [cell for it in edits if not it.parts for cell in it.cells])
    for old, new in (it.parts for it in edits if it.parts):
        draft = draft.with_parts(type(old), filter(None, (new if it == old else it for it in draft.parts(type(old)))))
    return replace(draft, settings={**draft.settings, **dict(pair for it in edits for pair in it.settings)})


def can_write(file: LevelFile, draft: Draft, edit: Edit) -> bool:
    """The dialect must have its tiles, and a moving part must be the level's own and not its map's."""
    if edit.parts:
        return edit.parts[0] in draft.parts(type(edit.parts[0]))
    whole = Box(0, 0, *draft.glyphs.shape[::-1])
    return all(whole.holds((x, y)) and code in file.dialect.glyph_of for x, y, code in edit.cells)


def clash(first: Edit, second: Edit) -> bool:
    """Each was made for the level as it is, so two that touch may leave something hanging."""
    berth = min(first.berth, second.berth)
    steps = list(product(range(-berth, berth + 1), repeat=2))
    around = {(x + dx, y + dy) for x, y, _ in first.cells for dx, dy in steps}
    share_a_setting = not dict(first.settings).keys().isdisjoint(dict(second.settings))
    return share_a_setting or any((x, y) in around for x, y, _ in second.cells)


class Catalogue:
    """Every edit on offer, known by its number, and the ways to go from one to a like one."""

    def __init__(self, edits: Iterable[Edit]) -> None:
        unique: dict[object, Edit] = {}
        for edit in edits:
            unique.setdefault(edit.cells, edit)
        self.edits = [edit for edit in unique.values() if edit.cells]
        self._boxes = np.array([edit.bounds for edit in self.edits]).reshape(-1, 4)
        self._kinds = np.unique([edit.kind for edit in self.edits], return_inverse=True)[1]
        self._sizes, self._leanings = np.array([(it.size, it.leaning) for it in self.edits]).reshape(-1, 2).T

    def odds(self, leaning: int, places: Sequence[Place]) -> NDArray[np.float64]:
        """Best for an edit near one of the places, and for a bold one, since too much says more than no effect.

        A kind is as likely as its nearest edit, however many it has.
        """
        left, top, right, bottom = self._boxes.T
        distances = np.full(len(self.edits), np.inf if places else 0.0)
        for x, y in places[:: len(places) // MOST_PLACES + 1]:
            across, down = np.maximum(left - x, x - right).clip(0), np.maximum(top - y, y - bottom).clip(0)
            distances = np.minimum(distances, across + down)
        nearness = 1 / (1 + distances / NEAR_TILES) ** 2
        best, odds = np.zeros(len(nearness)), nearness * self._sizes**2
        np.maximum.at(best, self._kinds, nearness)
        share = odds / np.bincount(self._kinds, odds)[self._kinds]
        return np.asarray(share * best[self._kinds] * np.array(LEANING_ODDS)[1 + self._leanings * leaning])

    def draw(self, odds: NDArray[np.float64], random: np.random.Generator) -> int:
        return int(random.choice(len(self.edits), p=odds / odds.sum()))

    def like(self, number: int, growth: int, random: np.random.Generator) -> int:
        """Another of its kind, nearby, and about `growth` larger."""
        apart = abs(self._boxes - self._boxes[number]).reshape(-1, 2, 2).min(axis=1).sum(axis=1)
        misfit = abs(self._sizes - self._sizes[number] - growth)
        odds = (self._kinds == self._kinds[number]) / (1 + apart) ** 2 / (1 + misfit) ** 4
        odds[number] = 0
        return self.draw(odds, random) if odds.any() else number

    def clash(self, one: int, other: int) -> bool:
        return clash(self.edits[one], self.edits[other])
