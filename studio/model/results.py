"""The current level's results as they are shown: for the personas that are not hidden, with one perhaps pointed out."""

from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from engines.environment import Environment
from evolution.analysis.fans import Fan, fan_of
from evolution.analysis.intent import is_placed
from evolution.analysis.phrases import window_label
from evolution.results.coverage import Tried
from evolution.results.model import DeathSpot, Finding, Jump, PersonaResult
from levels.draft import Draft
from levels.legend import Tiles
from levels.shapes import Cell
from studio.art.colours import MOST_PINS, severity_colour
from studio.cost_wording import PracticeMark, practice_marks
from studio.heatmap import spots_of
from studio.model.current import Current
from studio.model.options import Options
from studio.model.outcome import Outcome


class Highlight(NamedTuple):
    cells: tuple[Cell, ...] = ()
    route: tuple[str, int] | None = None  # a persona, and which of its routes
    turn: int = -1  # which of the failures in the cell is being replayed, if any
    tried: Tried | None = None  # a branch, detour or pinned route
    jump: Jump | None = None
    finding: Finding | None = None


class Proposal(NamedTuple):
    """A suggested edit, which the canvas shows in place of the results."""

    draft: Draft
    tiles: Tiles
    cells: list[Cell]


class Results(QObject):
    changed = Signal()  # the analysis, or an option
    highlighted = Signal()  # the highlight, or the proposal
    look_at = Signal(float, float)

    def __init__(self, current: Current, options: Options) -> None:
        super().__init__()
        self._current, self._options = current, options
        self.highlight = Highlight()
        self.proposal: Proposal | None = None
        self._shows_minor = False
        self.is_set_aside = False  # from the canvas, while evolution is watched on it
        self._marks: tuple[object, list[PracticeMark]] = None, []
        self._spots: tuple[object, list[tuple[PersonaResult, list[DeathSpot]]]] = None, []
        self._fan: tuple[object, Fan | None] = None, None
        current.analysed.connect(self.changed)
        options.changed.connect(self.changed)
        current.switched.connect(lambda: self.point_out(Highlight()))
        current.edited.connect(self._drop_the_finding)
        for signal in (current.edited, current.switched):
            signal.connect(lambda: self.proposal is None or self.propose(None))

    @property
    def outcome(self) -> Outcome | None:
        return self._current.analysis.outcome if self._current.analysis else None

    @property
    def hidden(self) -> frozenset[str]:
        return self._options.now.hidden_personas

    @property
    def personas(self) -> list[PersonaResult]:
        return self._current.analysis.shown(self.hidden) if self._current.analysis else []

    @property
    def sources(self) -> object:
        return self._current.analysis and self._current.analysis.sources

    @property
    def env(self) -> Environment | None:
        """The level that the results are of."""
        people = self._current.analysis.people if self._current.analysis else []
        return self.outcome.env if self.outcome else people[0].env if people else None

    @property
    def mistakes_in(self) -> Environment | None:
        """That level, if the heatmap shows mistakes."""
        outcome = self.outcome
        return outcome.env if outcome and self._options.now.mistakes and outcome.result.jumps else None

    @property
    def heat(self) -> dict[Cell, float]:
        analysis = self._current.analysis
        return analysis.heat(self.hidden, self._options.now.per_visit, self.mistakes_in) if analysis else {}

    @property
    def spots(self) -> list[tuple[PersonaResult, list[DeathSpot]]]:
        """Each persona's part in the heatmap."""
        if self._spots[0] != (key := (self.sources, self.hidden, self.mistakes_in)):
            self._spots = key, [(it, spots_of(it, self.mistakes_in)) for it in self.personas]
        return self._spots[1]

    @property
    def fan(self) -> Fan | None:
        """Of the selected jump. After a new probe it is of the same jump, if that is still there."""
        outcome, chosen = self.outcome, self.highlight.jump
        if not (outcome and chosen):
            return None
        if self._fan[0] != (key := (outcome, self.hidden, chosen)):
            jumps = outcome.result.jumps
            jump = next((it for it in jumps if (it.takeoff, it.landing) == (chosen.takeoff, chosen.landing)), None)
            self._fan = key, fan_of(outcome.env, jumps, jump, outcome.shown(self.hidden)) if jump else None
        return self._fan[1]

    @property
    def labelled_jumps(self) -> list[Jump]:
        """Those that are tight or cannot be walked, and any other that is failed often enough for a warning."""
        if (outcome := self.outcome) is None:
            return []
        warnings = (it for it in outcome.result.findings if severity_colour(it) != "dim" and not it.is_minor)
        failed = {(it.jump.takeoff, it.jump.landing) for it in warnings if it.jump}
        return [it for it in outcome.result.jumps if window_label(it) or (it.takeoff, it.landing) in failed]

    @property
    def practice_marks(self) -> list[PracticeMark]:
        if self._marks[0] != (key := (self.outcome, self.hidden)):
            self._marks = key, list(practice_marks(self.personas))
        return self._marks[1]

    def point_out(self, highlight: Highlight) -> None:
        self.highlight = highlight
        self.highlighted.emit()
        if highlight.cells and highlight.jump:  # so that both of its ends show, if they can
            self.look_at.emit(highlight.jump.landing[0] + 0.5, highlight.jump.landing[1] + 0.5)
        if highlight.cells:
            self.look_at.emit(highlight.cells[0][0] + 0.5, highlight.cells[0][1] + 0.5)

    def _drop_the_finding(self) -> None:
        """An edit outdates it. Its jump stays selected, so that the next probe shows what became of that."""
        if self.highlight.finding:
            self.point_out(Highlight(jump=self.highlight.jump))

    @property
    def pins(self) -> dict[int, Finding]:
        """The worst findings that are listed, by number. One about the whole level has no pin."""
        if (analysis := self._current.analysis) is None or (env := analysis.last_env) is None:
            return {}
        worst = enumerate(analysis.shown_findings[:MOST_PINS], 1)
        return {number: it for number, it in worst if is_placed(it, env) and (self._shows_minor or not it.is_minor)}

    def show_minor(self, shows_minor: bool) -> None:
        self._shows_minor = shows_minor
        self.highlighted.emit()

    def set_aside(self, is_set_aside: bool) -> None:
        if is_set_aside != self.is_set_aside:
            self.is_set_aside = is_set_aside
            self.highlighted.emit()

    def propose(self, proposal: Proposal | None) -> None:
        self.proposal = proposal
        self.highlighted.emit()
