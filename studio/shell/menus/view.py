"""The View and Help menus."""

from functools import partial
from importlib.metadata import version

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QWidget

from studio import widgets
from studio.cost_wording import PRACTICE_HELP
from studio.editor.canvas import Canvas
from studio.model.current import Current
from studio.model.messages import Messages
from studio.shell.command_palette import CommandPalette
from studio.shell.commands import Commands
from studio.shell.dock_layout import DockLayout


def add_view_menu(menu: QMenu, commands: Commands, canvas: Canvas, current: Current, messages: Messages) -> None:
    def explain_a_lack_of_art() -> None:
        if current.art() is None:
            messages.status("This is the only view, since the level has no map whose images are at hand.")

    add, toggle = partial(commands.on_canvas, menu), partial(commands.toggle, menu)
    add("zoom_in", "Zoom In", "Ctrl++ Ctrl+=", lambda _: canvas.zoom_by(1))
    add("zoom_out", "Zoom Out", "Ctrl+-", lambda _: canvas.zoom_by(-1))
    add("fit", "Fit Level", "Ctrl+/ Ctrl+0", lambda _: canvas.fit(), "fit-to-screen-outline")
    menu.addSeparator()
    toggle("collision_view", "Collision View", "C Ctrl+Shift+C", "vector-square")
    commands["collision_view"].triggered.connect(explain_a_lack_of_art)
    toggle("heatmap", "Heatmap", "H", "fire")
    toggle("mistakes", "Mistakes in Place of Deaths", "Shift+H", "shoe-print")
    toggle("per_visit", "Failures per Visit", "", "percent")
    toggle("routes", "Routes", "", "map-marker-path")
    toggle("markers", "Findings and Timing Windows", "", "map-marker")
    toggle("practice", "First Try and Practised", "", "school-outline")
    commands["practice"].setToolTip(widgets.tip(f"First Try and Practised\n{PRACTICE_HELP}"))
    toggle("camera_frame", "The Game's Camera", "", "crop-free")
    toggle("detours", "Pickups and Side Rooms", "", "diamond-stone")
    toggle("untested", "Untested Places", "", "help-box-outline")
    toggle("annotations", "Regions and Notes", "", "note-text-outline")
    toggle("pacing", "Pacing Strip", "", "chart-histogram")
    toggle("reachable", "Reachable Area", "", "texture-box")
    toggle("difference", "Difference", "", "compare")
    toggle("arc", "Jump Arc under the Pointer", "J", "vector-curve")
    toggle("grid", "Grid", "Ctrl+G", "grid")
    menu.addSeparator()


def add_panel_commands(menu: QMenu, commands: Commands, layout: DockLayout, canvas: Canvas) -> None:
    listed = menu.addMenu("Panels")
    for id, dock in layout.docks.items():
        commands.add(listed, f"{id}_panel", f"{dock.windowTitle()} Panel", "", partial(layout.show_panel, id))
    hide = commands.add(menu, "toggle_panels", "Hide or Show Panels", "Tab", layout.toggle)
    hide.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)  # elsewhere Tab moves between fields
    canvas.addAction(hide)
    commands.add(menu, "reset_layout", "Reset the Layout", "", layout.reset)


def add_help_menu(menu: QMenu, commands: Commands, window: QWidget) -> None:
    def search() -> None:
        CommandPalette(window, commands.actions.values()).open()

    about = f"Playprobe {version('playprobe')}\n\nIts personas are bots with human limits."
    commands.add(menu, "find_command", "Find a Command…", "Ctrl+Shift+P", search, "magnify")
    commands.add(menu, "about", "About Playprobe", "", lambda: widgets.ask(window, about, "Close"))
