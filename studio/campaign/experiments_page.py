"""Starts experiments, and shows one's plots and tables."""

from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QComboBox, QWidget

from evolution.batches.runner import TaskRunner
from evolution.batches.subjects import Subject
from evolution.experiments.arms import Experiment, Kind
from evolution.experiments.running import keep, run_experiment
from evolution.jobs import JobContext
from evolution.training.planning import runs_folder
from studio.campaign.batch_jobs import BatchJobs
from studio.jobs import Job
from studio.model.probe_setup import ProbeSetup
from studio.panels.sheet_view import SheetView
from studio.report.experiment_sheets import TITLES, sheets_of, title_of
from studio.widgets import STRETCH, button, clear, column, label, row, scrolling

CHART_WIDTH = 960
HELP: dict[Kind, str] = {
    "ablation": "Compares three kinds of senses for the players: rays, a grid of tiles, and those that a probe uses.",
    "sweep": "Tries 22 changes to the genetic algorithm, one at a time. Then tests those that helped together.",
    "training": "A training run for every level, persona and seed.",
}


class ExperimentsPage(QWidget):
    run_chosen = Signal(Path)

    def __init__(self, setup: ProbeSetup, batch_jobs: BatchJobs) -> None:
        super().__init__()
        self._setup, self._batch_jobs = setup, batch_jobs
        self.experiment: Experiment | None = None
        self.kinds, self._help, self._results = QComboBox(), label(role="dim", wraps=True), column(margin=6, spacing=8)
        self.kinds.addItems([TITLES[kind] for kind in HELP])
        self.kinds.currentIndexChanged.connect(lambda: self._help.setText(HELP[self._kind]))
        self._help.setText(HELP[self._kind])
        self.start = button("Start", self._start, "primary")
        scroll = scrolling(column(self._results, STRETCH))
        top = row(self.kinds, self._help, self.start, spacing=10, grows=self._help)
        self.setLayout(column(top, scroll, margin=8, spacing=6))
        hint = (
            "Start a cancelled experiment again to resume it. Finished ones are under Stored Runs, and in the report."
        )
        self._results.addWidget(label(hint, "dim", wraps=True))
        batch_jobs.changed.connect(lambda: self.start.setEnabled(batch_jobs.job is None))

    @property
    def _kind(self) -> Kind:
        return list(HELP)[self.kinds.currentIndex()]

    def _start(self) -> None:
        kind = self._kind

        def work(runner: TaskRunner, subjects: list[Subject], _: object) -> Experiment:
            keep(experiment := run_experiment(kind, runner, subjects), subjects)
            return experiment

        self._batch_jobs.run_on(self._batch_jobs.selection(self._setup.probe_options("classic")), work, self.present)

    def present(self, experiment: Experiment) -> None:
        def draw(_: JobContext) -> list[bytes]:
            from studio.report.charts import charts_of  # matplotlib is slow to load

            return [chart.image("png") for chart in charts_of(experiment)]

        self._batch_jobs.jobs.start(Job(draw, lambda images: self._lay_out(experiment, images), 0))

    def _lay_out(self, experiment: Experiment, images: list[bytes]) -> None:
        self.experiment, results = experiment, self._results
        clear(results)
        results.addWidget(label(title_of(experiment), "heading"))
        for image in images:
            picture, pixmap, ratio = label(), QPixmap(), self.devicePixelRatioF()
            pixmap.loadFromData(image)
            pixmap = pixmap.scaledToWidth(round(CHART_WIDTH * ratio), Qt.TransformationMode.SmoothTransformation)
            pixmap.setDevicePixelRatio(ratio)
            picture.setPixmap(pixmap)
            results.addWidget(picture)
        for sheet in sheets_of(experiment):
            view = SheetView()
            view.show_whole(sheet)
            note = "Double-click a run to watch it." if experiment.runs else sheet.note
            for part in (*[label(sheet.title)] * bool(sheet.title), view, *[label(note, "dim", True)] * bool(note)):
                results.addWidget(part)
            if experiment.runs:
                view.activated.connect(
                    lambda at: self.run_chosen.emit(runs_folder() / experiment.runs[at.row()].folder)
                )
