"""The Level menu."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QMenu

from levels.draft import COLUMNS, ROWS
from levels.errors import InputError
from studio.files.level_dialogs import resize_level
from studio.files.workspace import Workspace
from studio.keys import key_name
from studio.model.analysis import Analysis
from studio.model.current import Current
from studio.model.document import Document
from studio.panels.targets import edit_targets
from studio.shell.central_area import CentralArea
from studio.shell.commands import Commands

OFF_THE_LEVEL = -1, -1


def add_level_menu(menu: QMenu, commands: Commands, current: Current, workspace: Workspace, area: CentralArea) -> None:
    def reshape(text: str, axis: int, inserts: bool, document: Document) -> None:
        """At the selection, or else at the pointer."""
        pointer, box, draft = area.canvas.pointer, document.selection, document.draft()
        if box:
            at, count = (box.top, box.height) if axis == ROWS else (box.left, box.width)
        elif pointer and pointer.is_on_the_level:
            at, count = pointer.cell[1 - axis], 1
        else:
            raise InputError("Nothing is selected", "Select some tiles, or point at one and press the key.")
        document.change(
            text, draft.inserted(axis, at, count, document.air) if inserts else draft.deleted(axis, at, count)
        )

    def play_from_pointer(document: Document) -> None:
        pointer = area.canvas.pointer
        area.play_view.play(workspace.analyses[document], pointer.cell if pointer else OFF_THE_LEVEL)

    def set_targets(document: Document) -> None:
        edit_targets(area.window(), current, workspace.analyses[document])

    def unmark(document: Document) -> None:
        document.change("Unmark all intended findings", replace(document.draft(), intended=()))

    def toggle_play(analysis: Analysis) -> None:
        if area.page is area.play_view:
            area.edit()
        else:
            area.play_view.play(analysis)

    add = partial(commands.on_canvas, menu)
    help = "Choose what the tiles, classes and values of a Tiled map or an LDtk project mean in the game."
    add("mapping", "Mapping…", "Ctrl+M", workspace.edit_mapping, "link-variant", help)
    add("resize", "Resize…", "Ctrl+R", partial(resize_level, area.window()))
    add("insert_columns", "Insert Columns", "Ctrl+I", partial(reshape, "Insert columns", COLUMNS, True))
    add("delete_columns", "Delete Columns", "Ctrl+D", partial(reshape, "Delete columns", COLUMNS, False))
    add("insert_rows", "Insert Rows", "Ctrl+Shift+I", partial(reshape, "Insert rows", ROWS, True))
    add("delete_rows", "Delete Rows", "Ctrl+Shift+D", partial(reshape, "Delete rows", ROWS, False))
    menu.addSeparator()
    add("targets", "Targets…", "Ctrl+T", set_targets, "target", "Set the clear rate that you intend for each persona.")
    add("unmark", "Unmark All Intended Findings", "", unmark)
    menu.addSeparator()
    help = f"Play it yourself. {key_name('Shift+F6')} starts at the pointer."
    commands.on_level(menu, "play", "Play", "F6", toggle_play, "gamepad-variant", help)
    add("play_from_pointer", "Play from the Pointer", "Shift+F6", play_from_pointer)
