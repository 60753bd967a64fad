"""Chooses which runs to replay, and loads them into the playback."""

import itertools
from collections.abc import Sequence

import numpy as np

from engines.environment import Environment
from engines.game import Game
from engines.route_game import RouteGame
from engines.senses import SenseSettings
from engines.state import FRAMES_PER_SECOND
from evolution.analysis.deaths import mistakes_of
from evolution.analysis.intent import TARGET, is_placed
from evolution.analysis.people import PEOPLE_ONLY
from evolution.people.summary import People
from evolution.registry import method_of
from evolution.results.model import ATTEMPTS, Finding, Jump, PersonaResult
from evolution.results.replay import Replay
from evolution.routes.observers import ClassicObserver
from levels.shapes import Cell
from studio.model.analysis import Analysis
from studio.model.messages import Messages
from studio.model.outcome import Outcome
from studio.model.playback import Playback
from studio.model.results import Highlight, Results
from studio.playthrough import SOLVER, Playthrough
from studio.recorded_runs import PathOnly, playthrough_of

LEAD_IN_FRAMES = 2 * FRAMES_PER_SECOND  # a failure is shown from this long before it
RANDOM_FRAMES = 30 * FRAMES_PER_SECOND
ATTEMPT_CAPTIONS = {"typical": "typical attempt", "best": "best attempt", "fastest": "fastest win"}
FINDING_CAPTIONS = {TARGET: ATTEMPT_CAPTIONS["typical"], "blind_jump": "a wrong guess", "hidden_block": "a failure"}


def _playthrough(outcome: Outcome, result: PersonaResult, replay: Replay, caption: str) -> Playthrough:
    persona, observers = result.persona, outcome.observers.get(result.persona.name)
    observer = observers[replay.seed % len(observers)] if observers else None
    return Playthrough(outcome.env, replay, persona.name, persona.colour, caption, observer)


def _failures_at(env: Environment, result: PersonaResult, x: int, y: int, by_mistake: bool) -> list[int]:
    columns, rows = mistakes_of(env, result)[:2] if by_mistake else result.runs.end_cells(*env.grid)
    return list(np.flatnonzero(~result.runs.episodes["won"] & (columns == x) & (rows == y)).tolist())


class Replays:
    def __init__(self, results: Results, playback: Playback, messages: Messages) -> None:
        self._results, self._playback, self._messages = results, playback, messages
        self._seeds = itertools.count()

    def show_attempts(self, kind: str = "typical", is_followed: bool = True) -> None:
        """One for each persona. The one that lasts longest leads, unless that is by hesitating at first sight."""
        if env := self._results.env:
            runs, caption = [(it, ATTEMPTS[kind](it.runs)) for it in self._results.personas], ATTEMPT_CAPTIONS[kind]
            shown = [self._run(env, it, run, caption) for it, run in runs if run is not None]
            hesitant = {it.persona.name for it, _ in runs if it.persona.first_sight}
            shown.sort(key=lambda it: (isinstance(it, PathOnly), it.name in hesitant, -it.frames))
            self._playback.load(shown, is_followed=is_followed)
            if runs and not shown:
                self._messages.status("No persona won this level.")

    def show_run(self, result: PersonaResult, run: int, caption: str, frame: int | None = 0) -> None:
        """With no frame, from just before its end."""
        if env := self._results.env:
            self._show(self._run(env, result, run, caption), frame)

    def _run(self, env: Environment, result: PersonaResult, run: int, caption: str) -> Playthrough:
        if isinstance(result, People) or (outcome := self._results.outcome) is None:
            return playthrough_of(env, result, run, caption)
        return _playthrough(outcome, result, result.runs.replay(run), caption)

    def _show(self, playthrough: Playthrough, frame: int | None = 0) -> None:
        self._playback.load([playthrough], playthrough.frame_before_the_end(LEAD_IN_FRAMES) if frame is None else frame)

    def show_finding(self, analysis: Analysis, finding: Finding) -> None:
        """One of the probe's findings, or of the solver's."""
        outcome = analysis.outcome
        reviewed = analysis.reviewed
        source = outcome if reviewed and any(it is finding for it in reviewed.findings) else analysis.live
        self._playback.stop()
        if finding.kind == PEOPLE_ONLY and (env := self._results.env):
            (played,) = (it for it in analysis.shown(frozenset()) if it.persona.name == finding.persona)
            self.show_run(played, _failures_at(env, played, finding.x, finding.y, False)[0], "a failure", None)
        elif finding.replay and isinstance(source, Outcome) and finding.persona:
            caption = FINDING_CAPTIONS.get(finding.kind, "a failure")
            self._show(_playthrough(source, source.result.personas[finding.persona], finding.replay, caption), None)
        elif finding.replay and source:
            caption = FINDING_CAPTIONS.get(finding.kind, "the way there")
            self._show(Playthrough(source.env, finding.replay, SOLVER, caption=caption), None)
        cells = ((finding.x, finding.y),) if source and is_placed(finding, source.env) else ()
        self._results.point_out(Highlight(cells, jump=finding.jump, finding=finding))

    def _show_next_at(self, cell: Cell, examples: Sequence[tuple[PersonaResult, int, str, int | None]]) -> None:
        """Each click on the same cell shows its next example, which holds the arguments of `show_run`."""
        if examples:
            last = self._results.highlight
            turn = (last.turn + 1 if last.cells == (cell,) else 0) % len(examples)
            self.show_run(*examples[turn])
            self._results.point_out(Highlight((cell,), turn=turn, jump=self._jump_failed_by(*examples[turn][:2])))

    def _jump_failed_by(self, result: PersonaResult, run: int) -> Jump | None:
        numbers, outcome = result.misses["jump"][result.misses["run"] == run], self._results.outcome
        return outcome.result.jumps[numbers[0]] if outcome and len(numbers) else None

    def show_jump(self, jump: Jump) -> None:
        """Its attempts all at once, with no replay. A second click puts them away."""
        self._playback.stop()
        self._results.point_out(Highlight(jump=None if self._results.highlight.jump == jump else jump))

    def show_failure_at(self, x: int, y: int, by_mistake: bool = False) -> None:
        env, personas = self._results.env, self._results.personas
        runs = [(it, run) for it in personas for run in _failures_at(env, it, x, y, by_mistake)] if env else []
        self._show_next_at((x, y), [(*it, f"failure {n} of {len(runs)} here", None) for n, it in enumerate(runs, 1)])

    def show_heat_at(self, game: Game, x: int, y: int) -> None:
        """An example of what made a cell hot."""
        if spots := [(one, it) for one in self._results.personas for it in one.heat or () if (it.x, it.y) == (x, y)]:
            caption = f"{method_of(game).words.heat.lower()} here"
            self._show_next_at((x, y), [(one, it.run, caption, it.frame - LEAD_IN_FRAMES) for one, it in spots])
        else:
            self.show_failure_at(x, y, by_mistake=self._results.mistakes_in is not None)

    def show_solver(self, analysis: Analysis) -> None:
        if (live := analysis.live) and live.solution.replay:
            caption = "its win, by trial and error" if live.solution.verdict == "beatable" else "as far as it got"
            self._show(Playthrough(live.env, live.solution.replay, SOLVER, caption=caption))

    def show_own_win(self, analysis: Analysis) -> None:
        if analysis.env and analysis.own_win:
            self._show(Playthrough(analysis.env, analysis.own_win, "you", caption="your winning run"))
        else:
            self._messages.status("Win the level from its spawn (F6) and your run is kept.")

    def show_random_agent(self, analysis: Analysis) -> None:
        if env := analysis.env:
            seed = next(self._seeds)
            replay = Replay.of(env.random_actions(RANDOM_FRAMES, seed), env.spawn, seed * env.game.is_random)
            observer = ClassicObserver(SenseSettings()) if isinstance(env.game, RouteGame) else None
            self._show(Playthrough(env, replay, "random agent", caption="random buttons", observer=observer))
