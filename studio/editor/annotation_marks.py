"""On the level: the designer's regions and notes."""

import textwrap

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from levels.intent import CanvasNote, Intent, Region
from levels.shapes import Box, Cell
from studio.art.camera import Camera
from studio.art.labels import Labels, Rank
from studio.art.theme import colour

LINE_CHARACTERS, WHOLE_LINE_CHARACTERS, MOST_LINES = 28, 48, 2
LEAST_NOTE_ZOOM = 6  # pixels to a tile; farther out a note's text shows only under the pointer
NOTE_PIXELS = 14
NAME_ANCHOR_PIXELS = 40  # of a region's top edge, to which its name belongs


def _draw_region(painter: QPainter, camera: Camera, labels: Labels, region: Region, view: QRectF) -> None:
    area, tint = camera.area(region.bounds), colour("region")
    painter.setBrush(Qt.BrushStyle.NoBrush)
    shown = area.intersected(view.adjusted(-4, -4, 4, 4))  # dashes far out of view are slow to draw
    for pen in (QPen(colour("void", 0.5), 3), QPen(tint, 1.5, Qt.PenStyle.DashLine)):
        painter.setPen(pen)
        painter.drawRect(shown)
    shown = area.intersected(view)
    edge = QRectF(shown.left(), shown.top(), min(shown.width(), NAME_ANCHOR_PIXELS), 1)
    labels.tag(edge, region.name, tint, rank=Rank.DETAIL)


def _draw_note(painter: QPainter, camera: Camera, labels: Labels, note: CanvasNote, is_pointed_at: bool) -> None:
    """A sheet of paper, with its first words beside it, or all of them under the pointer."""
    sheet, tint = QRectF(0, 0, NOTE_PIXELS, NOTE_PIXELS), colour("note")
    sheet.moveCenter(camera.rect(*note.cell).center())
    painter.setPen(QPen(colour("void"), 1))
    painter.setBrush(tint)
    painter.drawRoundedRect(sheet, 2, 2)
    for down in (-3, 0, 3):
        painter.drawLine(sheet.center() + QPointF(-4, down), sheet.center() + QPointF(4 - max(down, 0), down))
    if is_pointed_at:
        text = "\n".join(textwrap.fill(it, WHOLE_LINE_CHARACTERS) for it in note.text.splitlines())
        labels.tag(sheet, text, tint, rank=Rank.SELECTED)
    elif camera.zoom >= LEAST_NOTE_ZOOM:
        text = textwrap.fill(note.text, LINE_CHARACTERS, max_lines=MOST_LINES, placeholder="…")
        labels.tag(sheet, text, tint, rank=Rank.DETAIL)


def draw_annotations(
    painter: QPainter, camera: Camera, seen: Box, labels: Labels, intent: Intent, pointed: Cell | None
) -> None:
    view = QRectF(painter.window())
    for region in (it for it in intent.regions if it.bounds.meets(seen)):
        _draw_region(painter, camera, labels, region, view)
    for note in (it for it in intent.notes if seen.holds(it.cell)):
        _draw_note(painter, camera, labels, note, note.cell == pointed)
