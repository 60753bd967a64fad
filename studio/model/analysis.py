"""What is known about one open level. It lives as long as the level's document does."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from engines.environment import Environment
from engines.records import Table
from evolution.analysis.compare import Comparison, compare
from evolution.analysis.intent import Reviewed, marked, reviewed_findings, with_intent
from evolution.people.summary import People, named_apart
from evolution.probing.target_personas import checked_intent
from evolution.results.estimate import Estimate, PersonaEstimate
from evolution.results.model import Finding, PersonaResult
from evolution.results.replay import Replay
from levels.errors import InputError, Note
from levels.shapes import Cell
from studio.heatmap import heat_of
from studio.model.document import Document
from studio.model.outcome import Outcome, Solved

MOST_HISTORY = 20  # of listed probes, and as many others
# While a live probe is on its way, the last answers stand for this long, so that nothing blinks at each stroke.
VERDICT_GRACE_MS, RESULT_GRACE_MS = 300, 1200


class Analysis(QObject):
    changed = Signal()  # a verdict, a probe, a baseline or a problem has come or gone

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.env: Environment | None = None  # of this revision, once it has been built and found playable
        self.problem: InputError | None = None
        self.solved: Solved | None = None
        self.last_env: Environment | None = None  # of this revision or, until that is built, of an earlier one
        self.explored: Solved | None = None  # the last that has its traps and reach, which a quick verdict lacks
        self.is_followed = False  # by live probes
        self.is_being_probed = False  # at the designer's request
        self.estimate: Estimate | None = None  # until there is a probe of the level as it is
        self.history: list[Outcome] = []  # the latest last
        self.pinned: Outcome | None = None
        self.own_win: Replay | None = None
        self.own_win_holds = False
        self.is_probe_due = False  # its map has been saved
        self.trail: Table | None = None  # of the designer's last play
        self.people: list[People] = []  # who played it, also in older versions
        self._notes: list[Note] | None = None
        self._compared: tuple[Outcome, Outcome, Comparison] | None = None
        self._reviewed: tuple[object, Reviewed] | None = None
        self._live_findings: tuple[object, list[Finding]] = None, []
        self._heat: tuple[object, dict[Cell, float]] = None, {}
        self._last_verdict: str | None = None
        self._verdict_grace, self._result_grace = (
            QTimer(self, interval=ms, singleShot=True) for ms in (VERDICT_GRACE_MS, RESULT_GRACE_MS)
        )
        for grace in (self._verdict_grace, self._result_grace):
            grace.timeout.connect(self.changed)
        document.edited.connect(self._invalidate)
        document.annotated.connect(self.changed)
        document.respelt.connect(self._forget_probes)

    def _forget_probes(self) -> None:
        self.history, self.pinned, self.estimate = [], None, None
        self.changed.emit()

    def follow(self, is_followed: bool) -> None:
        if is_followed != self.is_followed:
            self.is_followed, self.estimate = is_followed, None
            self.end_grace()
            self.changed.emit()

    def set_being_probed(self, is_being_probed: bool) -> None:
        self.is_being_probed = is_being_probed
        self.changed.emit()

    def _invalidate(self) -> None:
        was_built, outcome = self.env is not None, self.outcome
        if self.is_followed and (verdict := self.verdict):
            self._hold(verdict)
        if self.is_followed and outcome and outcome.fingerprint == self._fingerprint:
            self._result_grace.start()
        self.env, self.own_win_holds, self._notes = None, False, None
        if was_built and not self._verdict_grace.isActive():
            self.changed.emit()

    def end_grace(self) -> None:
        self._verdict_grace.stop()
        self._result_grace.stop()

    def _hold(self, verdict: str) -> None:
        self._last_verdict = verdict
        self._verdict_grace.start()

    def build(self) -> Environment | None:
        """The playable level, or else None, with the reason in `problem`."""
        if self.env is None:
            try:
                self.adopt(Environment(self.document.level()), None)
            except InputError as problem:
                self.adopt(None, problem)
        return self.env

    def adopt(self, env: Environment | None, problem: InputError | None) -> None:
        """What came of building the level as it now is."""
        if self.env is None:
            self.env, self.last_env, self.problem = env, env, problem
            if problem:
                self.estimate = None
                self.end_grace()
            self._catch_up()
            if self.verdict or not self._verdict_grace.isActive():
                self.changed.emit()

    def _catch_up(self) -> None:
        """With a probe of the level as it is, if there is one. After an undo, that was made earlier."""
        if (outcome := self.outcome) and not self.is_stale:
            self.estimate = None
            self._result_grace.stop()
            if outcome.stretch is None:
                self.solved = self.explored = outcome.solved

    def add_solution(self, solved: Solved) -> None:
        """One that comes after a further edit only stands in for the next."""
        verdict, is_current = solved.solution.verdict, solved.env.level.fingerprint == self._fingerprint
        if self.live or not (is_current or self.is_followed):
            return
        if is_current:
            self.solved = solved
        else:
            self._hold(verdict)
        self.explored = solved if solved.solution.is_whole else self.explored
        if verdict != "beatable":
            self.estimate = None
            self._result_grace.stop()
        self.changed.emit()

    def add_estimate(self, estimate: Estimate) -> None:
        """Its change is shown as since the pinned probe, if there is one."""
        if estimate.personas and (self.outcome is None or self.is_stale):
            if self.pinned:
                old, new = self.pinned.result.difficulty, estimate.difficulty
                change = None if old is None or new is None else new - old
                estimate = estimate.model_copy(update={"change": change, "may_be_chance": False})
            self.estimate = estimate
            self.changed.emit()

    def add_outcome(self, outcome: Outcome) -> None:
        """It replaces any of the same probe, and those from earlier in its stroke, which was one edit."""

        def is_replaced(it: Outcome) -> bool:
            return it.is_the_same_as(outcome) or (it.stroke is not None and it.stroke == outcome.stroke)

        history = [*(it for it in self.history if not is_replaced(it)), outcome]
        kept = [[it for it in history if it.is_listed == is_listed][-MOST_HISTORY:] for is_listed in (True, False)]
        self.history = [it for it in history if any(it in own for own in kept)]
        self._catch_up()
        self.changed.emit()

    def add_live_outcome(self, outcome: Outcome, replaces_own: bool) -> None:
        """One that nobody asked for. It leaves alone a probe of a selection, and any other unless `replaces_own`."""
        own = None if self.is_stale else self.outcome
        if own is None or (own.stretch is None and (replaces_own or own is outcome)):
            self.add_outcome(outcome)

    def before(self, stroke: int | None) -> Outcome | None:
        """The last probe of the whole level from before this stroke."""
        earlier = (it for it in reversed(self.history) if it.stretch is None and it.env.game is self.document.game)
        return next((it for it in earlier if stroke is None or it.stroke != stroke), None)

    def set_people(self, people: list[People]) -> None:
        self.people = people
        self.changed.emit()

    def confirm_own_win(self) -> None:
        self.own_win_holds = True
        self.changed.emit()

    def pin(self, outcome: Outcome | None) -> None:
        self.pinned = outcome
        self.changed.emit()

    def inherit(self, settings: dict[str, Any]) -> None:
        """As `Document.inherit`, for the versions that were probed."""
        outcomes = {it: replace(it, draft=it.draft.inheriting(settings)) for it in (*self.history, self.pinned) if it}
        self.history, self.pinned = [outcomes[it] for it in self.history], self.pinned and outcomes[self.pinned]

    @property
    def notes(self) -> list[Note]:
        if self._notes is None:
            self._notes = self.document.file.notes_on(self.document.draft())
        return self._notes

    @property
    def _fingerprint(self) -> str | None:
        return self.env.level.fingerprint if self.env else None

    @property
    def outcome(self) -> Outcome | None:
        """The latest probe of this very level, or failing that the latest of all."""
        own = [it for it in self.history if it.fingerprint == self._fingerprint]
        return next(reversed([it for it in own if self._has_waypoints_of(it)] or own or self.history), None)

    def _has_waypoints_of(self, outcome: Outcome) -> bool:
        return outcome.draft.waypoints == self.document.waypoints

    @property
    def is_stale(self) -> bool:
        outcome = self.outcome
        return outcome is not None and not (
            outcome.fingerprint == self._fingerprint and self._has_waypoints_of(outcome)
        )

    @property
    def looks_stale(self) -> bool:
        """Not in the first moments after an edit, if a live probe is on its way."""
        return self.is_stale and not self._result_grace.isActive()

    @property
    def shown_verdict(self) -> str | None:
        return self.verdict or (self._last_verdict if self._verdict_grace.isActive() else None)

    @property
    def shown_findings(self) -> list[Finding]:
        """As `fresh_findings`, but the last probe's until it looks stale."""
        return reviewed.findings if not self.looks_stale and (reviewed := self.reviewed) else self.fresh_findings

    @property
    def live(self) -> Solved | None:
        """The solver's answer, if it is about the level as it is now."""
        return self.solved if self.solved and self.solved.env.level.fingerprint == self._fingerprint else None

    @property
    def verdict(self) -> str | None:
        verdicts: set[str] = {self.live.solution.verdict} if self.live else set()
        if (outcome := self.outcome) and not self.is_stale and outcome.stretch is None:
            verdicts.add(outcome.result.verdict)
        if self.env and self.own_win_holds:
            verdicts.add("beatable")
        return next((verdict for verdict in ("beatable", "no-route", "unknown") if verdict in verdicts), None)

    @property
    def reviewed(self) -> Reviewed | None:
        """The result of `outcome`, with the designer's intent as it now is."""
        if (outcome := self.outcome) is None:
            return None
        document, intent = self.document, self.document.intent
        if outcome.draft.glyphs.shape != document.tiles.shape and self.is_stale:  # its regions have since moved
            intent = document.file.intent(outcome.draft)._replace(targets=intent.targets)
        is_played = outcome.stretch is None and not self.is_stale
        people = [it for it in self.shown(frozenset()) if is_played and isinstance(it, People) and not it.is_older]
        key = outcome, intent, [it.groups for it in people]
        if self._reviewed is None or self._reviewed[0] != key:
            targets = intent.targets
            with suppress(InputError):  # a probe will tell of it
                playing = [it.persona for it in outcome.result.personas.values()]
                targets = checked_intent(document.file, document.draft(), playing).targets
            applied = intent._replace(targets={} if outcome.stretch else targets)
            self._reviewed = key, with_intent(outcome.result, applied, outcome.env, people)
        return self._reviewed[1]

    def mark(self, finding: Finding, is_intended: bool) -> None:
        """Marks or unmarks one of `fresh_findings`, as an undo step."""
        if self.env and any(it is finding for it in self.fresh_findings):
            draft = marked(self.document.draft(), finding, self.fresh_findings, self.env, is_intended)
            self.document.change("Mark as intended" if is_intended else "Unmark as intended", draft)

    @property
    def fresh_findings(self) -> list[Finding]:
        """The probe's if it is of the level as it is now, or else the solver's, which come moments after an edit."""
        if not self.is_stale and (reviewed := self.reviewed):
            return reviewed.findings
        if (live := self.live) is None:
            return []
        is_won, intent = self.verdict == "beatable", self.document.intent
        if self._live_findings[0] != (key := (live, is_won, intent)):
            self._live_findings = key, reviewed_findings(live.findings(is_won), intent, live.env)
        return self._live_findings[1]

    @property
    def baseline(self) -> Outcome | None:
        """The pinned probe, or else the last one of another version of the level."""
        if (outcome := self.outcome) is None:
            return None
        others = (it for it in reversed(self.history) if it.fingerprint != outcome.fingerprint)
        return self.pinned or next((it for it in others if it.is_comparable_with(outcome)), None)

    @property
    def comparison(self) -> Comparison | None:
        before, after = self.baseline, self.outcome
        if not (before and after and not before.is_the_same_as(after) and before.is_comparable_with(after)):
            return None
        if not self._compared or self._compared[:2] != (before, after):
            self._compared = before, after, compare(before.probed, after.probed)
        return self._compared[2]

    def shown(self, hidden: frozenset[str]) -> list[PersonaResult]:
        """The probe's personas, and then people."""
        bots = self.outcome.shown(frozenset()) if self.outcome else []
        people = named_apart(self.people, [it.persona.name for it in bots])
        return [it for it in (*bots, *people) if it.persona.name not in hidden]

    @property
    def sources(self) -> object:
        """Changes whenever `shown` does."""
        return self.outcome, [(it.persona.name, it.groups, it.env) for it in self.people]

    def heat(self, hidden: frozenset[str], per_visit: bool, mistakes_in: Environment | None) -> dict[Cell, float]:
        """The estimate's, if there is one. That knows only of deaths, so a map of mistakes waits for the probe."""
        estimate = None if mistakes_in else self.estimate
        if self._heat[0] != (key := (self.sources, estimate, hidden, per_visit, mistakes_in)):
            shown: list[PersonaResult | PersonaEstimate] = [*self.shown(hidden)]
            if estimate:
                bots = (it for name, it in estimate.personas.items() if name not in hidden and it.attempts)
                shown = [*bots, *(it for it in shown if isinstance(it, People))]
            self._heat = key, heat_of(shown, per_visit, mistakes_in)
        return self._heat[1]
