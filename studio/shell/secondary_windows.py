"""Opens the campaign, training and people windows, stored runs and exports."""

from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from engines.registry import find_game
from evolution.batches.subjects import Subject
from evolution.campaign.stored import Stored, summary_of
from evolution.experiments.arms import Experiment
from evolution.people.plays import PlayedLevel
from evolution.results.history import RunHistory
from levels.level_file import LevelFile
from levels.shapes import Cell
from studio.campaign import exporting
from studio.campaign.batch_jobs import BatchJobs
from studio.campaign.exporting import Export
from studio.campaign.window import CampaignWindow
from studio.files.workspace import Workspace
from studio.model.current import Current
from studio.model.messages import Messages
from studio.model.options import Options
from studio.model.probe_setup import ProbeSetup
from studio.model.results import Highlight, Results
from studio.people.keeper import PlayKeeper
from studio.people.window import PeopleWindow
from studio.playthrough import Playthrough
from studio.shell.advanced import edit_advanced
from studio.training.window import TrainingWindow
from studio.widgets import bring_to_front


class SecondaryWindows:
    def __init__(
        self,
        window: QWidget,
        current: Current,
        setup: ProbeSetup,
        messages: Messages,
        workspace: Workspace,
        batch_jobs: BatchJobs,
        settings: QSettings,
        results: Results,
    ) -> None:
        self._window, self._current, self._setup, self._messages = window, current, setup, messages
        self._workspace, self._batch_jobs, self._settings = workspace, batch_jobs, settings
        self._results = results
        self.campaign_actions: list[QAction] = []  # the commands that the campaign window repeats
        self.training: TrainingWindow | None = None
        self.campaign: CampaignWindow | None = None
        self.people: PeopleWindow | None = None
        self.plays = PlayKeeper(current, messages, batch_jobs.jobs)

    @property
    def _in_front(self) -> QWidget:
        return self.campaign if self.campaign and self.campaign.isActiveWindow() else self._window

    def edit_advanced(self) -> None:
        with self._messages.showing_errors():
            edit_advanced(self._in_front, self._current, self._setup)

    def export(self, kind: Export, lead: Playthrough | None, with_art: bool, mistakes: bool) -> None:
        document, project = self._current.document, self._current.project
        name = project.folder.name if project and not kind.is_of_one_level else document and document.name
        if not name:
            self._messages.status("Open a level or a project first.")
        elif path := exporting.ask_where(self._in_front, self._workspace.usual_folder / name, kind.suffix):
            source = self.campaign.levels if self.campaign and not kind.is_of_one_level else self._setup
            with self._messages.showing_errors():
                exporting.export_to(path, kind, self._batch_jobs, source.probe_options(), lead, with_art, mistakes)

    def show_campaign(self, page: int) -> CampaignWindow:
        if self.campaign is None:
            self.campaign = CampaignWindow(
                self._window, self._current, self._setup, self._messages, self._batch_jobs, self.campaign_actions
            )
            self.campaign.levels.chosen.connect(self._open_level)
            self.campaign.experiments.run_chosen.connect(self.show_run)
            self.campaign.runs.chosen.connect(self.open_stored)
        self.campaign.tabs.setCurrentIndex(page)
        bring_to_front(self.campaign)
        return self.campaign

    def show_training(self) -> TrainingWindow:
        if self.training is None:
            self.training = TrainingWindow(self._window, self._current, self._setup, Options(self._settings))
            self.training.run_created.connect(self._batch_jobs.jobs.runs_changed)
            self.training.level_chosen.connect(self._open_untitled)
        bring_to_front(self.training)
        return self.training

    def show_people(self) -> PeopleWindow:
        if self.people is None:
            self.people = PeopleWindow(self._window, self._current, self._workspace, self._batch_jobs, self.plays)
            self.people.calibration.place_chosen.connect(self._show_place)
        self.people.refresh()
        bring_to_front(self.people)
        return self.people

    def _show_place(self, played: PlayedLevel, cell: Cell) -> None:
        self._open_level(played)
        self._results.point_out(Highlight((cell,)))

    def _open_untitled(self, file: LevelFile) -> None:
        self._workspace.open_untitled(file)
        bring_to_front(self._window)

    def show_run(self, folder: Path, generation: int | None = None) -> None:
        self.show_training().open_run(folder, generation)

    def _open_level(self, subject: Subject | PlayedLevel) -> None:
        project = subject.project
        entry = project and next((it for it in project.entries if project.path_of(it) == subject.path), None)
        if project and entry:
            self._workspace.open_entry(project, entry)
        elif subject.path and subject.path.is_absolute():
            self._workspace.open(subject.path)
        bring_to_front(self._window)

    def open_stored(self, run: Stored) -> None:
        with self._messages.showing_errors():
            if run.folder:
                self.show_run(run.folder)
            elif summary := summary_of(run):
                self._open_untitled(summary.level.file(find_game(summary.level.game)))
            elif run.entry:
                self.show_campaign(1).experiments.present(RunHistory().read(Experiment, run.entry.number))

    def close(self) -> None:
        for window in (self.training, self.campaign, self.people):
            if window:
                window.close()
