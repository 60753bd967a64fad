"""Does the model match my game? Fits the physics to a recording, and draws both paths."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import pyqtgraph
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QHeaderView, QProgressBar, QTreeWidget, QTreeWidgetItem, QWidget

from engines.game import Game
from evolution.fitting.comparison import Paths, joined
from evolution.fitting.engine_numbers import Units
from evolution.fitting.fit import Fit, fit
from evolution.fitting.recording import HEADER, read_recording
from evolution.jobs import JobContext
from levels.errors import InputError
from levels.level import Settings
from studio.art.colours import COLOURS
from studio.forms import Form, accept_typing
from studio.jobs import JobSlot
from studio.panels.plots import Plot
from studio.probing.engine_loader import EngineLoader
from studio.report import fits
from studio.widgets import STRETCH, button, column, configured, label, row, shared, show_share, show_text

HOW = (
    f"Have your game write a row of {HEADER} to a CSV file in every frame, with sprint and dash if it has them. "
    "Then play for half a minute: run, stop, turn, jump high and low, and drop off a tall ledge. "
    "The manual's page on fitting has recorders for Godot and pygame."
)
WHOLE = "Whole recording"


def _table(headings: list[str]) -> QTreeWidget:
    made = configured(QTreeWidget(), rootIsDecorated=False, uniformRowHeights=True)
    made.setHeaderLabels(headings)
    made.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
    return made


def _fill(table: QTreeWidget, rows: Iterable[list[str]]) -> None:
    table.clear()
    table.addTopLevelItems([QTreeWidgetItem(it) for it in rows])


class FitDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        loader: EngineLoader,
        game: Game,
        settings: Settings,
        units: Units,
        folder: Path,
        saves: dict[str, Callable[[Fit], str]],
    ) -> None:
        """`saves` are by their buttons' text. Each returns why it could not, if it could not."""
        super().__init__(parent)
        configured(self, windowTitle="Does the model match my game?").resize(1080, 660)
        self._loader, self._game, self._settings, self._folder = loader, game, settings, folder
        self.slot, self._paths = JobSlot(loader.jobs), list[Path]()
        self.found: Fit | None = None
        self.units = Form(Units, ["tile_size", "frame_rate"])
        self.units.show_values(units)
        self.verdict, self.remarks = label(role="heading", wraps=True), label(HOW, "dim", wraps=True)
        self.fault, self._names = label(role="banner", wraps=True), label(role="dim", wraps=True)
        self._bar = configured(QProgressBar(), textVisible=False)
        self.errors, self.changes, self.jumps = map(
            _table, (fits.ERROR_HEADINGS, fits.SETTING_HEADINGS, fits.JUMP_HEADINGS)
        )
        self.plot = Plot("Tiles across", "Tiles down")
        self.plot.invertY(True)
        self.plot.setAspectLocked(True)
        self.plot.setMouseEnabled(True, True)
        self.plot.addLegend()
        self.saves = [button(text, partial(self._save, save)) for text, save in saves.items()]
        self._lay_out()
        self.units.changed.connect(lambda: self.open_recordings(self._paths))
        self.jumps.currentItemChanged.connect(self._draw)
        self.slot.changed.connect(lambda: show_share(self._bar, self.slot.progress))
        self.finished.connect(self.slot.cancel)
        self._show(None)

    def _lay_out(self) -> None:
        choose, close = button("Choose Recordings…", self._choose, "primary"), button("Close", self.reject)
        for it in (choose, close, *self.saves):
            it.setAutoDefault(False)  # Enter belongs to the numbers
        tables = shared(column(self.errors, self.changes, self.jumps, spacing=6), 3, 6, 5)
        middle = shared(row(self.plot, tables, spacing=10), 3, 2)
        top = row(choose, self._names, self.units, spacing=10, grows=self._names)
        bottom = row(STRETCH, *self.saves, close, spacing=6)
        parts = top, self._bar, self.fault, self.verdict, middle, self.remarks, bottom
        self.setLayout(column(*parts, margin=14, spacing=8, grows=middle))
        self._bar.hide()

    def _choose(self) -> None:
        kinds = "Recordings (*.csv *.tsv *.txt);;All files (*)"
        names = QFileDialog.getOpenFileNames(self, "Choose recordings", str(self._folder), kinds)[0]
        self.open_recordings([Path(it) for it in names])

    def open_recordings(self, paths: list[Path]) -> None:
        if not paths:
            return
        self._paths = []  # so that a number which is still being typed starts no fit of its own
        accept_typing()
        self._paths, self._folder, units = paths, paths[0].parent, self.units.values()
        self._names.setText(", ".join(it.name for it in paths))
        self._show(None)
        game, settings, load = self._game, self._settings, self._loader.load(self._game)

        def work(context: JobContext) -> Fit | InputError:
            try:
                recordings = [read_recording(it, units["tile_size"], units["frame_rate"]) for it in paths]
                load(context)
                return fit(recordings, game, settings, context)
            except InputError as error:
                return error

        self.slot.start(work, self._show)

    def _show(self, found: Fit | InputError | None) -> None:
        self.found = it = found if isinstance(found, Fit) else None
        show_text(self.fault, str(found) if isinstance(found, InputError) else "")
        show_text(self.verdict, fits.verdict(it.after) if it else "")
        self.remarks.setText(" ".join(fits.remarks(it)) if it else HOW)
        _fill(self.errors, fits.error_rows(it.before, it.after) if it else [])
        _fill(self.changes, fits.setting_rows(it) if it else [])
        _fill(self.jumps, [[WHOLE], *map(fits.jump_row, it.after.worst_first)] if it else [])
        self.jumps.setCurrentIndex(self.jumps.model().index(0, 0))
        self._draw()
        for save in self.saves:
            save.setEnabled(bool(it and it.changes))

    def _draw(self) -> None:
        self.plot.clear()
        if self.found is None or (line := self.jumps.currentIndex().row()) < 0:
            return
        after, before = self.found.after, None
        if line:
            jump = after.worst_first[line - 1]
            paths, before = jump.paths, self.found.before.jumps[[it is jump for it in after.jumps].index(True)].paths
        else:
            paths = joined(after.paths)
        self._draw_paths(paths, before)

    def _draw_paths(self, paths: Paths, before: Paths | None) -> None:
        lines = [("Recorded", paths.theirs, "more", 4, Qt.PenStyle.SolidLine)]
        lines += [("Before", before.ours, "dim", 1, Qt.PenStyle.DashLine)] if before else []
        lines += [("Fitted", paths.ours, "fewer", 2, Qt.PenStyle.SolidLine)]
        for name, path, tint, width, style in lines:
            pen = pyqtgraph.mkPen(COLOURS[tint], width=width, style=style)
            self.plot.plot(path[:, 0], path[:, 1], pen=pen, name=name, connect="finite")
        self.plot.setAspectLocked(before is not None)
        self.plot.autoRange()

    def _save(self, save: Callable[[Fit], str]) -> None:
        if self.found:
            show_text(self.fault, refusal := save(self.found))
            if not refusal:
                self.accept()
