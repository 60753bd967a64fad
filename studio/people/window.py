"""People's plays of the whole project: what there is, importing more, and fitting a persona to them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pydantic import Field
from PySide6.QtWidgets import QCheckBox, QFileDialog, QPlainTextEdit, QProgressBar, QWidget

from engines.environment import Environment
from evolution.batches.subjects import ProbeOptions
from evolution.jobs import JobContext, usable_cores
from evolution.people.importing import Imported, import_plays
from evolution.people.log_positions import LogUnits
from evolution.people.log_rows import HEADER
from evolution.people.own_persona import OwnPersona, TooFewPlays, fit_own_persona
from evolution.people.plays import PlayedLevel
from evolution.people.store import Import, PlayStore
from evolution.people.summary import PEOPLE, YOU, people_of
from evolution.people.tester_files import SUFFIX
from levels.errors import InputError
from levels.yaml_file import Strict
from studio import widgets, wording
from studio.campaign.batch_jobs import BatchJobs
from studio.files.workspace import Workspace
from studio.forms import Form, accept_typing
from studio.jobs import JobSlot
from studio.model.current import Current
from studio.panels.sheet_view import SheetView
from studio.people.calibration_view import CalibrationView
from studio.people.keeper import PlayKeeper
from studio.report import calibrations
from studio.report import people as words
from studio.report.sheets import Sheet
from studio.widgets import (
    STRETCH,
    SecondaryWindow,
    button,
    column,
    configured,
    label,
    row,
    shared,
    show_share,
    show_text,
)

HOW = (
    "Send a tester your project, and have them run: playprobe play PROJECT\n"
    f"Import the {SUFFIX} file that they send back, or a CSV file from your real game with the columns {HEADER}."
)
CALIBRATE_HELP = "Fit a persona to these plays, save it in the project, and list where people and bots disagree."
DETECTED = "down, but check"

Work = Callable[[list[PlayedLevel], JobContext], Any]


class CsvUnits(Strict):
    tile_size: float = Field(
        0, ge=0, le=4096, title="Pixels to a tile", description="For a CSV file. Leave it at 0 if x and y are in tiles"
    )
    y_grows: Literal["down, but check", "down", "up"] = Field(
        "down, but check", title="y grows", description="For a CSV file. Checking refuses one that seems upside down"
    )


class _Overview(NamedTuple):
    levels: Sheet
    imports: list[Import]
    store: PlayStore


def _overview(levels: list[PlayedLevel], context: JobContext) -> _Overview:
    found, store = [], PlayStore.imported(levels[0].project)
    for played in levels:
        context.check()
        env = Environment(played.level)
        found.append((played, people_of(played, env, PEOPLE) + people_of(played, env, YOU)))
    return _Overview(words.levels_sheet(found), store.imports(), store)


class PeopleWindow(SecondaryWindow):
    def __init__(
        self, parent: QWidget, current: Current, workspace: Workspace, batch_jobs: BatchJobs, keeper: PlayKeeper
    ) -> None:
        super().__init__(parent, "People")
        self.resize(1040, 720)
        self._current, self._workspace, self._batch_jobs, self._keeper = current, workspace, batch_jobs, keeper
        self.working, self.listing = JobSlot(batch_jobs.jobs), JobSlot(batch_jobs.jobs)
        self._shown: _Overview | None = None
        self.levels, self.imports, self.units = SheetView(), SheetView(), Form(CsvUnits)
        self.units.show_values(CsvUnits())
        self.log = configured(QPlainTextEdit(HOW), readOnly=True)
        self.fault, self._activity = label(role="banner", wraps=True), label(role="dim")
        self._bar, self._cancel = configured(QProgressBar(), textVisible=False), button("Cancel", self.working.cancel)
        self.calibration, self.with_own = CalibrationView(), QCheckBox("Count my own attempts")
        self.buttons = {
            "calibrate": button("Calibrate", self.calibrate),
            "import": button("Import Plays…", self._choose_files, "primary"),
            "forget": button("Forget This Import", self._forget_import),
            "forget_own": button("Forget My Attempts", self._forget_own),
        }
        self._lay_out()
        self.working.changed.connect(self._show_progress)
        self.working.ended.connect(self._refresh_all)
        self.imports.selectionModel().selectionChanged.connect(self._show_progress)
        for signal in (current.project_changed, keeper.slot.ended):
            signal.connect(lambda: self.refresh() if self.isVisible() else None)
        self._show_progress()

    def _lay_out(self) -> None:
        buttons = self.buttons
        top = row(buttons["import"], self.units, STRETCH, self.with_own, buttons["calibrate"], spacing=12)
        left = column(self.levels, row(buttons["forget_own"], STRETCH))
        tables = shared(row(left, column(self.imports, row(buttons["forget"], STRETCH)), spacing=10), 2, 1)
        progress = row(self._activity, self._bar, self._cancel, grows=self._bar)
        parts = top, progress, self.fault, tables, self.log, self.calibration
        self.setLayout(shared(column(*parts, margin=12, spacing=8), 0, 0, 0, 3, 2, 4))
        buttons["calibrate"].setToolTip(widgets.tip(CALIBRATE_HELP))
        self.calibration.hide()
        self.fault.hide()

    def _show_progress(self) -> None:
        progress = self.working.progress
        show_share(self._bar, progress)
        show_text(self._activity, wording.progress(progress) if progress else "")
        self._cancel.setVisible(progress is not None)
        for name, it in self.buttons.items():
            it.setEnabled(progress is None and (name != "forget" or bool(self.imports.chosen_rows)))

    def _run(self, slot: JobSlot, work: Work, then: Callable[[Any], None], is_as_saved: bool = False) -> None:
        """On the project's levels, or else the open one."""
        selection = self._batch_jobs.selection(ProbeOptions())
        selection = selection._replace(sources=selection.sources[:1])
        if is_as_saved:
            selection = selection._replace(
                edited={it: (file, file.draft) for it, (file, _) in selection.edited.items()}
            )

        def whole(context: JobContext) -> Any:
            try:
                subjects, faults = selection.read(context)
                if not subjects:
                    raise faults[0] if faults else InputError("There is no level", "Open a level or a project.")
                return work([PlayedLevel.of_subject(it) for it in subjects], context)
            except InputError as error:
                return error

        def show(found: Any) -> None:
            if isinstance(found, InputError):
                show_text(self.fault, str(found))
            else:
                then(found)

        if slot is self.working:
            self.fault.hide()
        slot.start(whole, show, usable_cores() * (slot is self.working))

    def refresh(self) -> None:
        self._run(self.listing, _overview, self._show_overview)

    def _refresh_all(self) -> None:
        self._keeper.reload()
        self.refresh()

    def _show_overview(self, overview: _Overview) -> None:
        self._shown = overview
        self.levels.show_sheet(overview.levels)
        self.imports.show_sheet(words.imports_sheet(overview.imports))
        self._show_progress()

    def _choose_files(self) -> None:
        kinds = f"Plays (*{SUFFIX} *.csv *.tsv *.txt);;All files (*)"
        names = QFileDialog.getOpenFileNames(self, "Import plays", str(self._workspace.usual_folder), kinds)[0]
        self.import_files([Path(it) for it in names])

    def import_files(self, paths: list[Path]) -> None:
        """A real game has played the levels as they were saved."""
        accept_typing()
        told = self.units.values()
        units = LogUnits(told["tile_size"] or None, None if told["y_grows"] == DETECTED else told["y_grows"])

        def show(imported: list[Imported]) -> None:
            self._say("\n".join(line for it in imported for line in words.import_lines(it)))

        if self.working.job:
            show_text(self.fault, "Another job is under way. Let it finish, or cancel it.")
        elif paths:
            self._run(self.working, lambda levels, job: import_plays(paths, levels, units, job), show, is_as_saved=True)

    def _say(self, text: str) -> None:
        self.log.setPlainText(text)
        self.calibration.hide()
        self.log.show()

    def calibrate(self) -> None:
        def show(found: OwnPersona | TooFewPlays) -> None:
            if isinstance(found, TooFewPlays):
                self._say(f"{calibrations.too_few(found, f'tick “{self.with_own.text()}”')}\n\n{HOW}")
            else:
                self.log.hide()
                self.calibration.present(found)

        self._run(self.working, partial(fit_own_persona, with_own=self.with_own.isChecked()), show)

    def _forget(self, question: str, work: Work) -> None:
        if widgets.ask(self, question, "Forget them", "Cancel") != "Cancel":
            self._run(self.working, work, lambda _: self._say(HOW))

    def _forget_import(self) -> None:
        if (shown := self._shown) and (rows := self.imports.chosen_rows):
            it = shown.imports[rows[0]]
            question = f"Forget the {words.counted(it.plays)} from {it.name}? You can import the file again."
            self._forget(question, lambda *_: shown.store.forget_import(it.number))

    def _forget_own(self) -> None:
        def forget(levels: list[PlayedLevel], _: JobContext) -> None:
            for played in levels:
                PlayStore.own().forget(played)

        self._forget("Forget all your own attempts at these levels? This cannot be undone.", forget)
