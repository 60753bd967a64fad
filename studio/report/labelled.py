"""A level's picture with its rulers and labels, as one image."""

from collections.abc import Iterable

from PIL import Image, ImageDraw

from engines.environment import Environment
from evolution.analysis.intent import Reviewed
from levels.shapes import Box
from studio.art.colours import COLOURS
from studio.art.look import whole_of
from studio.art.map_art import MapArt
from studio.report.marks import marks_of, practice_brackets
from studio.report.pictures import level_picture
from studio.report.strips import COLUMN_RULER_HEIGHT, ROW_RULER_WIDTH, Frame, Line, Shape, font_for, strip_of

CORNER = ROW_RULER_WIDTH, COLUMN_RULER_HEIGHT


def _draw(pen: ImageDraw.ImageDraw, shapes: Iterable[Shape]) -> None:
    left, top = CORNER
    for it in shapes:
        if isinstance(it, Line):
            pen.line([(x + left, y + top) for x, y in it.points], it.colour, it.width)
        elif isinstance(it, Frame):
            out = it.width // 2  # Pillow draws an outline inside its box
            box = it.box.left + left - out, it.box.top + top - out, it.box.right + left + out, it.box.bottom + top + out
            pen.rounded_rectangle(box, it.radius, it.fill, it.colour, it.width)
        else:
            pen.text((it.middle[0] + left, it.middle[1] + top), it.text, it.colour, font_for(it.text, it.size), "mm")


def labelled_picture(env: Environment, result: Reviewed, art: MapArt | None, mistakes: bool = False) -> Image.Image:
    picture, whole = level_picture(env, result, art, "mistakes" if mistakes else "deaths"), whole_of(env)
    marks = [*(it for it in marks_of(env, result) if not it.is_folded), *practice_brackets(result)]
    strip = strip_of(whole, Box(0, 0, env.level.columns, env.level.rows), picture.width / whole.width, marks)
    image = Image.new("RGB", (picture.width + CORNER[0], picture.height + CORNER[1]), COLOURS["panel"])
    image.paste(picture, CORNER)
    pointers, faces = (
        (it for one in strip.labels for it in one.pointer),
        (it for one in strip.labels for it in one.face),
    )
    _draw(ImageDraw.Draw(image), [*strip.row_ruler, *strip.column_ruler, *pointers, *faces])
    return image
