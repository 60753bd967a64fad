"""The Edit menu, with the tools."""

from functools import partial

from PySide6.QtGui import QActionGroup, QUndoGroup
from PySide6.QtWidgets import QMenu

from studio.art.theme import icon
from studio.editor.annotation_tools import NoteTool, RegionTool
from studio.editor.part_tools import PlatformTool, SawTool
from studio.editor.road_tool import RoadTool
from studio.editor.stamps import Stamps
from studio.editor.tools import Brush, Eraser, Fill, Line, Picker, Rectangle, Select, Tool
from studio.editor.waypoint_tool import WaypointTool
from studio.keys import shortcuts
from studio.model.analysis import Analysis
from studio.model.current import Current
from studio.model.document import Document
from studio.model.messages import Messages
from studio.shell.central_area import CentralArea
from studio.shell.commands import Commands
from studio.widgets import configured

_TILE_TOOLS = Brush, Eraser, Line, Rectangle, Fill, Picker, Select
TOOLS = *_TILE_TOOLS, PlatformTool, SawTool, WaypointTool, RoadTool, RegionTool, NoteTool
STAMP_SLOTS = range(1, 10)


def add_edit_menu(menu: QMenu, commands: Commands, undo: QUndoGroup, stamps: Stamps, area: CentralArea) -> None:
    def escape(analysis: Analysis) -> None:
        if area.page is area.canvas:
            area.canvas.cancel()
            area.canvas.dismiss_replay()
            analysis.trail = None
            analysis.document.select(None)
        area.edit()

    for id, action, keys in (
        ("undo", undo.createUndoAction(menu), "Ctrl+Z"),
        ("redo", undo.createRedoAction(menu), "Ctrl+Shift+Z Ctrl+Y"),
    ):
        action.setShortcuts(shortcuts(keys))
        action.setIcon(icon(id))
        action.triggered.connect(area.canvas.cancel)
        menu.addAction(action)
        commands.actions[id] = action
    menu.addSeparator()
    add = partial(commands.on_canvas, menu)
    add("cut", "Cut", "Ctrl+X", stamps.cut)
    add("copy", "Copy", "Ctrl+C", stamps.copy)
    add("paste", "Paste", "Ctrl+V", stamps.paste)
    add("delete", "Delete", "Del Backspace", stamps.delete)
    add("flip_sideways", "Flip Left to Right", "X", partial(stamps.flip, sideways=True))
    add("flip_upside_down", "Flip Upside Down", "Y", partial(stamps.flip, sideways=False))
    add("select_all", "Select All", "Ctrl+A", lambda document: document.select(document.bounds))
    commands.on_level(menu, "escape", "Back to Editing", "Esc Ctrl+Shift+A", escape)
    menu.addSeparator()


def add_tools(
    menu: QMenu, commands: Commands, current: Current, messages: Messages, stamps: Stamps, area: CentralArea
) -> None:
    canvas, exclusive = area.canvas, QActionGroup(menu)

    def use(tool: Tool, _: Document) -> None:
        canvas.use(tool)
        messages.status(f"{tool.label}. {tool.help}")

    def disable_unsuited() -> None:
        for kind in (it for it in TOOLS if current.document and not it.suits(current.document)):
            commands[kind.id].setEnabled(False)
            if isinstance(canvas.tool, kind):
                commands[Brush.id].setChecked(True)
                canvas.use(Brush(stamps))

    for kind in TOOLS:
        action = commands.on_canvas(
            menu, kind.id, kind.label, kind.key, partial(use, kind(stamps)), kind.icon, kind.help
        )
        exclusive.addAction(configured(action, checkable=True, checked=kind is Brush))
    area.mode_changed.connect(disable_unsuited)
    stamps.wants_brush.connect(lambda: None if canvas.tool.uses_stamp else commands[Brush.id].trigger())
    add = partial(commands.on_canvas, menu.addMenu("Stamps"))
    for slot in STAMP_SLOTS:
        add(f"use_stamp_{slot}", f"Use Stamp {slot}", str(slot), partial(stamps.recall, slot=slot))
    for slot in STAMP_SLOTS:
        add(f"store_stamp_{slot}", f"Store Stamp {slot}", f"Ctrl+{slot}", partial(stamps.store, slot=slot))
