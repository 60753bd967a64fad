"""The main window. It creates every part, and gives each only the objects that it uses."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QMenu, QMenuBar, QWidget

from evolution.people.tester_files import SUFFIX as PLAYS_SUFFIX
from studio import widgets
from studio.art.pictures import sprite_icon
from studio.campaign.batch_jobs import BatchJobs
from studio.campaign.exporting import Export
from studio.campaign.runs_page import RunsPage
from studio.editor.canvas import Canvas
from studio.editor.legend_bar import LegendBar
from studio.editor.minimap import Minimap
from studio.editor.pacing_strip import PacingStrip
from studio.editor.stamps import Stamps
from studio.files.level_dialogs import edit_bands
from studio.files.workspace import Workspace
from studio.forms import accept_typing
from studio.jobs import Jobs
from studio.model.current import Current
from studio.model.messages import Messages
from studio.model.options import Options
from studio.model.playback import Playback
from studio.model.probe_setup import ProbeSetup
from studio.model.replays import Replays
from studio.model.results import Results
from studio.panels.compare import ComparePanel
from studio.panels.coverage import CoveragePanel
from studio.panels.deaths import DeathsPanel
from studio.panels.findings import FindingsPanel
from studio.panels.fitness import FitnessPanel
from studio.panels.level_figures import LevelFigures
from studio.panels.levels import LevelsPanel
from studio.panels.metrics import MetricsPanel
from studio.panels.network import NetworkView
from studio.panels.palette import PalettePanel
from studio.panels.physics import PhysicsPanel
from studio.panels.remedies import RemediesView
from studio.panels.routes import RoutesPanel
from studio.panels.senses import senses_panel
from studio.panels.suggest import SuggestPanel
from studio.panels.text import TextPanel
from studio.panels.verdict import VerdictPanel
from studio.panels.viewport import ViewportPanel
from studio.playback.play_view import PlayView
from studio.playback.side_by_side import SideBySide
from studio.playback.transport import Transport
from studio.probing.engine_loader import EngineLoader
from studio.probing.evolution_viewer import EvolutionViewer
from studio.probing.live_check import LiveCheck
from studio.probing.probes import Probes
from studio.shell.bars import StatusBar, menu_row, toolbar
from studio.shell.central_area import CentralArea
from studio.shell.commands import Commands
from studio.shell.dock_layout import BOTTOM, LEFT, RIGHT, DockLayout, Group
from studio.shell.menus.edit import add_edit_menu, add_tools
from studio.shell.menus.file import add_file_menu
from studio.shell.menus.level import add_level_menu
from studio.shell.menus.personas import PersonaMenu
from studio.shell.menus.probe import add_baseline_commands, add_long_jobs, add_probe_menu
from studio.shell.menus.view import add_help_menu, add_panel_commands, add_view_menu
from studio.shell.menus.watch import add_playback_commands, add_replay_choices
from studio.shell.panel_bar import PanelBar
from studio.shell.secondary_windows import SecondaryWindows
from studio.shell.session_keeper import SessionKeeper
from studio.shell.start_page import StartPage

LARGEST_FIRST_SIZE = QSize(1920, 1200)
LAST_GAME = "last_game"  # the setting that says which engine the start page loads


class Window(QMainWindow):
    def __init__(self, state_folder: Path) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.settings = QSettings(str(state_folder / "studio.ini"), QSettings.Format.IniFormat)
        self._create_model(state_folder)
        self._create_jobs()
        self.session = SessionKeeper(state_folder, self.current, self.workspace, self.stamps, self.setup, self.loader)
        self._create_pages()
        self._add_menus()
        self._add_central_area()
        self._add_panels()
        self.addToolBar(toolbar(self.commands, self.options, self.personas))
        panel_bar = PanelBar(self.dock_layout)
        self.area.mode_changed.connect(lambda: panel_bar.setVisible(self.area.page is self.area.canvas))
        cancel = self.commands["cancel"]
        self.status = StatusBar(self.messages, self.probes, self.live_check, self.batch_jobs, cancel, panel_bar)
        self.setStatusBar(self.status)
        self.area.canvas.pointed.connect(self.status.pointed.setText)
        self.setMinimumSize(0, 0)  # Qt measured it while the panels stood side by side; it measures again on showing
        self.setWindowIcon(sprite_icon(self.current.game, "spawn"))

    def _create_model(self, state_folder: Path) -> None:
        self.current, self.options = Current(), Options(self.settings)
        self.messages, self.playback = Messages(), Playback(self.current.art)
        self.current.redrawn.connect(self.playback.moved)
        self.current.edited.connect(self.playback.stop)
        self.current.switched.connect(self.playback.stop)
        self.current.switched.connect(self._remember_game)
        self.setup, self.results = ProbeSetup(self.current, self.options), Results(self.current, self.options)
        self.results.highlighted.connect(lambda: self.playback.stop() if self.results.proposal else None)
        self.replays = Replays(self.results, self.playback, self.messages)
        self.stamps = Stamps(self.current, self.messages)
        self.workspace = Workspace(self, self.current, self.messages, self.settings, state_folder)
        self.workspace.changed.connect(self._retitle)
        self.messages.error_posted.connect(lambda text, details: widgets.ask(self, text, "Close", details=details))

    def _create_jobs(self) -> None:
        current, setup, messages, workspace = self.current, self.setup, self.messages, self.workspace
        self.jobs = Jobs(messages.error)
        self.loader = EngineLoader(self.jobs)
        self.loader.ended.connect(current.analysed)
        viewer = self.evolution_viewer = EvolutionViewer(self.playback, self.options, messages)
        viewer.advanced.connect(lambda: self.results.set_aside(viewer.watched is not None))
        self.probes = Probes(current, setup, messages, self.loader, viewer)
        self.probes.finished.connect(
            lambda: None if self.area.play_view.player else self.replays.show_attempts(is_followed=False)
        )
        workspace.changed.connect(lambda: self.probes.keep_only(workspace.analyses.values()))
        self.live_check = LiveCheck(current, self.options, setup, messages, self.probes, self.loader)
        self.batch_jobs = BatchJobs(current, setup, messages, workspace, self.jobs)
        self.level_figures = LevelFigures(current, workspace, setup, self.jobs)
        self.batch_jobs.ended.connect(self.level_figures.read_again)
        self.windows: SecondaryWindows = SecondaryWindows(
            self, current, setup, messages, workspace, self.batch_jobs, self.settings, self.results
        )

    def _create_pages(self) -> None:
        results, playback, options = self.results, self.playback, self.options
        canvas = Canvas(self.current, results, options, playback, self.replays, self.stamps)
        play_view, side_by_side = PlayView(playback, options, self.messages), SideBySide(results, playback, options)
        play_view.won_from_spawn.connect(self.workspace.store_own_win)
        play_view.attempted.connect(self.windows.plays.keep)
        self.area = CentralArea(self.current, self.workspace, canvas, play_view, side_by_side)
        self.setCentralWidget(self.area)

    def _add_menus(self) -> None:
        current, messages, workspace, area = self.current, self.messages, self.workspace, self.area
        commands = self.commands = Commands(current, self.options, messages, area)
        titles = "&File", "&Edit", "&View", "&Level", "&Probe", "&Watch", "&Help"
        self.menus = QMenuBar()
        self.setMenuWidget(menu_row(self.menus, area.tabs))
        file, edit, self._view_menu, level, probe, watch, help = (self.menus.addMenu(it) for it in titles)
        self.personas, self._replay_menu = PersonaMenu(self, current, self.setup, messages), QMenu(self)
        add_file_menu(file, commands, current, workspace, area, self._export)
        add_edit_menu(edit, commands, workspace.undo_group, self.stamps, area)
        add_tools(edit, commands, current, messages, self.stamps, area)
        add_view_menu(self._view_menu, commands, area.canvas, current, messages)
        add_level_menu(level, commands, current, workspace, area)
        commands.on_canvas(level, "fit_physics", "Fit Physics to a Recording…", "", lambda _: self.physics.fit())
        bands = partial(edit_bands, self, current, messages)
        add_probe_menu(probe, commands, self.probes, self.live_check, self.batch_jobs, self.personas, bands)
        add_baseline_commands(probe, commands, workspace)
        add_long_jobs(probe, commands, self.windows, self._suggest)
        add_replay_choices(self._replay_menu, commands, self.replays, self.probes)
        watch.addActions(self._replay_menu.actions())
        add_playback_commands(watch, commands, self.results, self.replays, self.playback, area)
        add_help_menu(help, commands, self)

    def _export(self, kind: Export) -> None:
        choices = self.options.now
        self.windows.export(kind, self.playback.lead, with_art=not choices.collision_view, mistakes=choices.mistakes)

    def _add_central_area(self) -> None:
        current, results, options, pick = self.current, self.results, self.options, self.commands.pick
        buttons = pick("previous_frame", "next_frame", "take_over", "side_by_side")
        self.area.lay_out(
            StartPage(self.workspace, pick("new_level", "new_project", "open")),
            LegendBar(
                current,
                results,
                options,
                pick("heatmap", "mistakes", "per_visit", "routes", "markers", "practice", "reachable"),
            ),
            PacingStrip(current, results, options, self.area.canvas),
            Minimap(current, results, options, self.playback, self.area.canvas),
            Transport(self.playback, self._replay_menu, self.commands["pause"], buttons),
        )
        for signal in (self.area.mode_changed, options.changed):
            signal.connect(lambda: self.area.keep_room_for_pacing(options.now.pacing))

    def _add_panels(self) -> None:
        """A panel's id, capitalised, is its title. Its place here is its place in a new layout."""
        current, results, messages, commands = self.current, self.results, self.messages, self.commands
        self.suggestions = SuggestPanel(current, self.setup, results, messages, self.jobs)
        self.findings = FindingsPanel(
            current, results, self.replays, RemediesView(results, self.probes, messages, self.jobs)
        )
        self.findings.minor.toggled.connect(results.show_minor)
        compare, history = (
            ComparePanel(current, commands.pick("pin", "difference", "restore")),
            RunsPage(self.jobs, current),
        )
        compare.place_chosen.connect(self.area.canvas.show_difference_at)
        history.chosen.connect(self.windows.open_stored)
        tiles = PalettePanel(current, self.stamps)
        physics = self.physics = PhysicsPanel(current, messages, commands["arc"], self.loader, self.settings)
        details: dict[str, QWidget] = {
            "fitness": FitnessPanel(current, results, self.probes, self.evolution_viewer),
            "routes": RoutesPanel(results, self.replays),
            "coverage": CoveragePanel(results, self.playback),
            "deaths": DeathsPanel(results, self.replays),
            "compare": compare,
            "history": history,
            "metrics": MetricsPanel(current, results),
            "senses": senses_panel(self.playback),
            "network": NetworkView(self.playback),
            "text": TextPanel(current),
        }
        groups: list[Group] = [
            (
                LEFT,
                {"levels": LevelsPanel(current, messages, self.workspace, self.level_figures, commands["new_level"])},
            ),
            (LEFT, {"tiles": tiles, "physics": physics}),
            (RIGHT, {"verdict": VerdictPanel(current, results, self.findings), "suggest": self.suggestions}),
            (BOTTOM, {"viewport": ViewportPanel(results, self.playback, self.options)}),
            (BOTTOM, details),
        ]
        self.dock_layout = DockLayout(self, groups, self.settings)
        self.area.mode_changed.connect(lambda: self.dock_layout.allow(self.area.page is self.area.canvas))
        self.evolution_viewer.began.connect(partial(self.dock_layout.show_panel, "fitness"))
        self.evolution_viewer.section_shown.connect(self.area.canvas.look_at)
        add_panel_commands(self._view_menu, commands, self.dock_layout, self.area.canvas)

    def _suggest(self) -> None:
        self.dock_layout.show_panel("suggest")
        self.suggestions.prepare()

    def _remember_game(self) -> None:
        if self.current.document:
            self.settings.setValue(LAST_GAME, self.current.game.name)

    def _retitle(self) -> None:
        document = self.current.document
        self.setWindowTitle(f"{document.name}{' •' * document.is_modified} – Playprobe" if document else "Playprobe")

    def open_up(self) -> None:
        """Show the window as it was left."""
        geometry = self.settings.value("layout/geometry")
        is_sized = isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)
        if not (is_sized or self.testAttribute(Qt.WidgetAttribute.WA_Resized)):
            room = self.screen().availableSize()
            self.resize((room - widgets.FRAME_ALLOWANCE).boundedTo(LARGEST_FIRST_SIZE))
            if room.boundedTo(LARGEST_FIRST_SIZE) == room:
                self.setWindowState(Qt.WindowState.WindowMaximized)
        self.show()
        self.dock_layout.restore()
        self.area.edit()
        self._retitle()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        plays = []
        for url in event.mimeData().urls():
            if url.isLocalFile() and url.fileName().lower().endswith(PLAYS_SUFFIX):
                plays.append(Path(url.toLocalFile()))
            elif url.isLocalFile():
                self.workspace.open(Path(url.toLocalFile()))
        if plays:
            self.windows.show_people().import_files(plays)

    def closeEvent(self, event: QCloseEvent) -> None:
        accept_typing()
        event.setAccepted(self.workspace.shut_down())
        if event.isAccepted():
            self.area.play_view.end()
            self.windows.close()
            self.live_check.stop()
            for analysis in self.workspace.analyses.values():
                analysis.end_grace()
            self.session.save()
            self.jobs.shut_down()
            self.playback.stop()
            self.dock_layout.remember()
            self.settings.setValue("layout/geometry", self.saveGeometry())
            self.settings.sync()
