"""What was tried off the plain route. Clicking a row shows it on the level and plays it."""

from PySide6.QtCore import QModelIndex

from evolution.results.coverage import Tried
from evolution.results.replay import Replay
from studio import coverage_wording
from studio.model.playback import Playback
from studio.model.replays import LEAD_IN_FRAMES
from studio.model.results import Highlight, Results
from studio.panels.lazy import ResultsPanel
from studio.panels.sheet_view import SheetView
from studio.playthrough import Playthrough
from studio.report.coverage import coverage_sheet
from studio.report.sheets import Sheet
from studio.widgets import column, label

NOT_YET = "Probe a level that can be won to try its branches, pickups and side rooms."
NOT_HERE = "This probe does not try branches, pickups or side rooms."
HOW = "Click a row to watch it, and again for its next part or a failure."


def _replays_of(tried: Tried) -> list[tuple[Replay, str]]:
    count = len(tried.example)
    parts = [(it, f"a clear, part {n} of {count}" if count > 1 else "a clear") for n, it in enumerate(tried.example, 1)]
    return parts + ([(tried.failure, "a failure")] if tried.failure else [])


class CoveragePanel(ResultsPanel):
    def __init__(self, results: Results, playback: Playback) -> None:
        super().__init__(results)
        self._playback, self._entries = playback, list[coverage_wording.Entry]()
        self.summary, self.table = label(wraps=True), SheetView()
        self.setLayout(column(self.summary, self.table, margin=4))
        self.table.clicked.connect(self._play)

    def refresh(self) -> None:
        result = outcome.result if (outcome := self._results.outcome) else None
        if result and result.coverage:
            self._entries = coverage_wording.entries(result.coverage, result.solution.pickup, self._results.hidden)
            sheet = coverage_sheet(result, self._entries)
        else:
            self._entries, sheet = (
                [],
                Sheet("", [], [], NOT_HERE if result and result.verdict == "beatable" else NOT_YET),
            )
        self.summary.setText(f"{sheet.note} {HOW}" if sheet.rows else sheet.note)
        self.table.show_sheet(sheet)

    def _play(self, index: QModelIndex) -> None:
        entry, last, outcome, turn = self._entries[index.row()], self._results.highlight, self._results.outcome, -1
        self._playback.stop()
        if outcome and (tried := entry.tried) and (replays := _replays_of(tried)):
            turn = (last.turn + 1 if last.tried is tried else 0) % len(replays)
            (replay, caption), persona = replays[turn], outcome.result.personas[tried.persona].persona
            shown = Playthrough(outcome.env, replay, persona.name, persona.colour, caption)
            frame = shown.frame_before_the_end(LEAD_IN_FRAMES) if replay is tried.failure else tried.example_from
            self._playback.load([shown], frame)
        self._results.point_out(Highlight((entry.at,), turn=turn, tried=entry.tried))
