"""Stored runs, to open or delete: all of them, or the history of the open level."""

from PySide6.QtCore import Signal

from evolution.campaign.stored import Stored, delete_runs, stored_runs, summary_of
from evolution.campaign.summary import Summary
from evolution.jobs import JobContext
from levels.errors import InputError
from studio import widgets
from studio.jobs import Job, Jobs, JobSlot
from studio.model.current import Current
from studio.panels.lazy import LazyPanel
from studio.panels.sheet_view import SheetView
from studio.report.sheets import runs_sheet
from studio.widgets import button, column, label, row

UNNEEDED_FOR_ONE_LEVEL = 0, 2, 3  # columns


class RunsPage(LazyPanel):
    chosen = Signal(object)  # a `Stored`

    def __init__(self, jobs: Jobs, current: Current | None = None) -> None:
        """With `current`, only the probes of its level."""
        super().__init__(jobs.runs_changed, *([current.switched] if current else []))
        self._jobs, self._current, self._reading = jobs, current, JobSlot(jobs)
        self.runs: list[Stored] = []
        self.table, self._note = SheetView(), label(role="dim")
        self._note.setMinimumWidth(1)
        self.table.setSelectionMode(SheetView.SelectionMode.ExtendedSelection)
        self.open, self.delete = button("Open", self._open), button("Delete", self._delete)
        self.setLayout(column(self.table, row(self._note, self.open, self.delete, grows=self._note), margin=4))
        self.table.activated.connect(self._open)
        self.table.selectionModel().selectionChanged.connect(self._enable)
        self._enable()

    def refresh(self) -> None:
        document = self._current and self._current.document
        levels = ([document.path] if document and document.path else []) if self._current else None

        def work(_: JobContext) -> tuple[list[Stored], list[Summary | None], str]:
            try:
                runs = [run for run in stored_runs(levels) if levels is None or run.kind == "probe"]
                return runs, [summary_of(run) for run in runs], ""
            except InputError as error:
                return [], [], str(error)

        self._reading.start(work, lambda answer: self._take(*answer))

    def _take(self, runs: list[Stored], summaries: list[Summary | None], fault: str) -> None:
        self.runs = runs
        self.table.show_sheet(runs_sheet(runs, summaries))
        for number in UNNEEDED_FOR_ONE_LEVEL if self._current else ():
            self.table.hideColumn(number)
        hint = "Open a probe to get that version in a new tab." if runs else "Each probe of a saved level is kept here."
        self._note.setText(fault or hint)
        self._enable()

    def _enable(self) -> None:
        self.open.setEnabled(len(self.table.chosen_rows) == 1)
        self.delete.setEnabled(bool(self.table.chosen_rows))

    def _open(self) -> None:
        for number in self.table.chosen_rows[:1]:
            self.chosen.emit(self.runs[number])

    def _delete(self) -> None:
        chosen = [self.runs[number] for number in self.table.chosen_rows]
        question = f"Delete {len(chosen)} stored run{'s' * (len(chosen) > 1)}? Your levels are not touched."
        if widgets.ask(self, question, "Delete", "Cancel") == "Delete":
            self._jobs.start(Job(lambda _: delete_runs(chosen), lambda _: self._jobs.runs_changed.emit(), 0))
