"""The campaign view: levels by personas, and the difficulty curve in play order."""

from contextlib import suppress

import numpy as np
import pyqtgraph
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QWidget

from evolution.analysis.statistics import Z_95
from evolution.batches.runner import TaskRunner
from evolution.batches.subjects import ProbeOptions, Subject
from evolution.campaign.overview import Campaign, CampaignProbe, campaigns_of, known_summary
from evolution.jobs import JobContext
from levels.errors import InputError
from levels.project import Entry, Project, levels_in
from levels.saving import editable, save_entries
from studio.art.theme import colour
from studio.campaign.batch_jobs import BatchJobs
from studio.jobs import JobSlot
from studio.model.current import Current
from studio.model.messages import Messages
from studio.model.probe_setup import ProbeSetup
from studio.panels.plots import Plot
from studio.panels.sheet_view import SheetView
from studio.report.sheets import CAMPAIGN_KEY, MARK_HELP, campaign_sheet, total_cost
from studio.widgets import STRETCH, button, column, configured, label, row, set_choices, shared, show_text

MOST_FAULTS, MOST_ADVICE_CHARACTERS, MOST_TICKS = 3, 150, 25


def _with_rooms(project: Project) -> list[Entry]:
    """Its entries, with each level of an LDtk project that it lists whole."""

    def rooms(entry: Entry) -> list[Entry]:
        with suppress(InputError):
            path = project.path_of(entry)
            if (levels := levels_in(path)) != [path]:
                return [
                    entry.model_copy(update={"file": f"{entry.file}/{it.relative_to(path).as_posix()}"})
                    for it in levels
                ]
        return [entry]

    return [room for entry in project.entries for room in rooms(entry)]


class LevelsPage(QWidget):
    chosen = Signal(object)  # a `Subject` to open

    def __init__(self, current: Current, setup: ProbeSetup, messages: Messages, batch_jobs: BatchJobs) -> None:
        super().__init__()
        self._current, self._setup, self._messages, self._batch_jobs = current, setup, messages, batch_jobs
        self.campaigns: list[Campaign] = []
        self._reading = JobSlot(batch_jobs.jobs)
        self._reading.ended.connect(lambda: self.refresh() if self._is_due and self.isVisible() else None)
        self._is_due: bool = False  # something changed while it was reading
        self._old_order: tuple[Project, tuple[Entry, ...]] | None = None
        self.titles, self.table, self.plot = QComboBox(), SheetView(), Plot("level", "difficulty")
        self.titles.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.every_seed = configured(QCheckBox("With every seed"), toolTip="Combine probes from each seed in Advanced.")
        self.probe = button("Probe", self._probe, "primary")
        self.reorder = button("Use This Order", self._reorder)
        self.take_back = button("Undo the Order", self._take_back)
        self.advice, self.faults = label(wraps=True), label(role="banner", wraps=True)
        self.plot.showGrid(y=True, alpha=0.15)
        foot = row(self.advice, self.take_back, self.reorder, grows=self.advice)
        parts = row(self.titles, STRETCH, self.every_seed, self.probe, spacing=10), self.faults, self.table
        self.total = label(wraps=True)
        key = column(self.total, label(CAMPAIGN_KEY, "dim", wraps=True))
        layout = column(*parts, key, self.plot, foot, margin=8, spacing=6)
        self.setLayout(shared(layout, 0, 0, 5, 0, 3))
        self.titles.activated.connect(self._show)
        self.every_seed.clicked.connect(self.refresh)
        self.table.activated.connect(lambda index: self._open(index.row()))
        self.plot.clicked.connect(lambda x, _: self.table.setCurrentIndex(self.table.model().index(round(x) - 1, 0)))
        batch_jobs.changed.connect(self._label_the_button)
        self._take(([], []))
        self.advice.setText("Reading the levels…")

    @property
    def campaign(self) -> Campaign | None:
        return self.campaigns[self.titles.currentIndex()] if self.campaigns else None

    def probe_options(self) -> ProbeOptions:
        return self._setup.probe_options(every_seed=self.every_seed.isChecked())

    def refresh(self) -> None:
        """From the history alone, so it is quick."""
        selection = self._batch_jobs.selection(self.probe_options())

        def work(context: JobContext) -> tuple[list[Campaign], list[InputError]]:
            subjects, faults = selection.read(context, builds=False)
            return campaigns_of(subjects, [known_summary(subject) for subject in subjects]), faults

        self._is_due = self._reading.job is not None
        if not self._is_due:
            self._reading.start(work, self._take)

    def _probe(self) -> None:
        def work(runner: TaskRunner, subjects: list[Subject], _: object) -> None:
            campaign_probe = CampaignProbe(subjects)
            campaign_probe.run(runner)
            if campaign_probe.fault:
                raise campaign_probe.fault

        self._batch_jobs.run_on(self._batch_jobs.selection(self.probe_options()), work, lambda _: None)

    def _take(self, answer: tuple[list[Campaign], list[InputError]]) -> None:
        self.campaigns, faults = answer
        set_choices(self.titles, [it.title for it in self.campaigns])
        more = [f"And {len(faults) - MOST_FAULTS} more."] * (len(faults) > MOST_FAULTS)
        show_text(self.faults, "\n".join([*(f"Left out: {fault}" for fault in faults[:MOST_FAULTS]), *more]))
        self._show()

    def _label_the_button(self) -> None:
        due = sum(row.summary is None for campaign in self.campaigns for row in campaign.rows)
        self.probe.setText(f"Probe {due} Level{'s' * (due > 1)}" if due else "All Probed")
        self.probe.setEnabled(bool(due) and self._batch_jobs.job is None)

    def _show(self) -> None:
        campaign = self.campaign or Campaign("", [], [])
        sheet = campaign_sheet(campaign)
        if sheet != self.table.sheet:
            self.table.show_sheet(sheet)
            self._draw(campaign)
        show_text(self.total, total_cost(campaign))
        advice = sheet.note if campaign.rows else "Open a project or a level, or add a game."
        self.advice.setText(advice[:MOST_ADVICE_CHARACTERS] + "…" * (len(advice) > MOST_ADVICE_CHARACTERS))
        self.reorder.setVisible(bool(sheet.note and not campaign.is_in_order and self._project))
        self.take_back.setVisible(self._old_order is not None and not self.reorder.isVisibleTo(self))
        self._label_the_button()

    def _draw(self, campaign: Campaign) -> None:
        plot, count = self.plot, max(len(campaign.rows), 1)
        plot.clear()
        rows = [(n, row.summary, row.place) for n, row in enumerate(campaign.rows, 1) if row.summary]
        x, y, error = np.reshape([(n, it.difficulty, it.error) for n, it, place in rows if place], (-1, 3)).T
        if len(x):
            plot.addItem(pyqtgraph.ErrorBarItem(x=x, y=y, height=2 * Z_95 * error, pen=colour("dim")))
        tint = colour("accent")
        plot.plot(x, y, pen=pyqtgraph.mkPen(tint, width=2), symbol="o", symbolSize=7, symbolBrush=tint, symbolPen=None)
        marks = [
            (n, it.difficulty or 0, place.mark if place else it.verdict)
            for n, it, place in rows
            if not place or place.mark
        ]
        spots = [{"pos": (n, height), "symbol": "t1" if word in MARK_HELP else "x"} for n, height, word in marks]
        plot.addItem(pyqtgraph.ScatterPlotItem(spots, size=13, brush=colour("bad"), pen=None))
        for number, height, word in marks if count <= MOST_TICKS else ():
            plot.addItem(text := pyqtgraph.TextItem(word, colour("bad"), anchor=(0.5, 1.2)))
            text.setPos(number, height)
        plot.setRange(xRange=(0.5, count + 0.5), yRange=(0, 1.25 * max((y + Z_95 * error).max(initial=0), 0.5)))
        plot.getAxis("bottom").setTickSpacing(levels=[(-(-count // MOST_TICKS), 0)])

    def _open(self, number: int) -> None:
        if self.campaign:
            self.chosen.emit(self.campaign.rows[number].subject)

    @property
    def _project(self) -> Project | None:
        return editable(self.campaign.rows[0].subject.project) if self.campaign else None

    def _reorder(self) -> None:
        """Levels that are disabled or left out keep their places."""
        if (campaign := self.campaign) and (project := self._project):
            paths, entries = [row.subject.path for row in campaign.rows], _with_rooms(project)
            slots = [n for n, it in enumerate(entries) if it.enabled and project.path_of(it) in paths]
            if len(slots) != len(paths):
                self._messages.status("The project has changed. Try again in a moment.")
                return
            moved = dict(zip(slots, (entries[slots[number]] for number in campaign.order), strict=True))
            self._save(project, [moved.get(n, it) for n, it in enumerate(entries)], (project, tuple(entries)))

    def _take_back(self) -> None:
        if self._old_order:
            project, order = self._old_order[0], [entry.file for entry in self._old_order[1]]
            with self._messages.showing_errors():
                now = project.reloaded()
                self._save(now, sorted(now.entries, key=lambda it: [*order, it.file].index(it.file)), None)

    def _save(self, project: Project, entries: list[Entry], old: tuple[Project, tuple[Entry, ...]] | None) -> None:
        with self._messages.showing_errors("The project was not changed. "):
            save_entries(project, entries)
            self._old_order = old
        self._current.files_changed.emit()
        self.refresh()
