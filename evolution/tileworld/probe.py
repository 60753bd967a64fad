"""The parts of a `tileworld` probe: each team's scores, where it let coins expire, and where it collided."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from math import ceil

import numpy as np

from engines.environment import Environment
from engines.records import Table, concatenated, table
from evolution.analysis.findings import about_heat, about_the_solution
from evolution.methods.attempts import Attempt, in_batches, scores_of, summarise
from evolution.methods.probe import Probe, ProbeRequest
from evolution.results.model import Finding, HeatSpot, Jump, PersonaResult, ProbeResult
from evolution.results.observation import Observer
from evolution.settings.personas import Persona
from evolution.tileworld.findings import TOTAL, Measured, findings_of
from evolution.tileworld.kernels.data import Tally
from evolution.tileworld.learning import TeamLearner
from evolution.tileworld.matches import MatchRunner, Played, exam_seeds, matches_on
from evolution.tileworld.observer import TeamObserver
from evolution.tileworld.teams import is_evolved, teams_of

HOT_SHARE = 0.25  # of the tiles on which coins appear


def _summed(batches: list[Played], tallies: list[Table]) -> Table:
    """[spot] -> the total, with its latest example."""
    whole, first_match = table(Tally, len(tallies[0])), 0
    for played, part in zip(batches, tallies, strict=True):
        has_some = part["amount"] > 0
        whole["amount"] += part["amount"]
        whole["match"][has_some], whole["move"][has_some] = (
            part["match"][has_some] + first_match,
            part["move"][has_some],
        )
        first_match += len(played.matches)
    return whole


class TeamProbe(Probe[TeamLearner, Played]):
    def __init__(self, env: Environment, request: ProbeRequest) -> None:
        super().__init__(env, request)
        self._runner, self._seeds = (
            MatchRunner(env, self.context.stop),
            exam_seeds(self.seed or 0, self.preset.attempts),
        )
        self._measured: dict[str, Measured] = {}

    def learners(self, persona: Persona) -> list[TeamLearner]:
        """A scripted team has none."""
        count = self.preset.learning.learners * is_evolved(self.env, persona)
        return [TeamLearner(self, persona, number, self.seed or 0) for number in range(count)]

    def batches(self, persona: Persona, learners: list[TeamLearner]) -> Iterator[Callable[[], Played]]:
        teams = teams_of(self.env, persona, np.array([it.learned.genome for it in learners]) if learners else None)
        return (partial(self._runner.play, teams, matches_on(it, it % len(teams))) for it in in_batches(self._seeds))

    def summarise(self, persona: Persona, learners: list[TeamLearner], batches: list[Played]) -> PersonaResult:
        runner, matches = self._runner, concatenated([played.matches for played in batches])
        actions = (runner.frames_of(moves) for played in batches for moves in played.log.actions)
        shares = matches["scores"].sum(axis=1) / runner.target
        attempts = list(map(Attempt, self._seeds.tolist(), actions, shares, matches["team"].tolist()))
        first, second = matches["scores"].T.astype(np.float32)
        own = {
            "scores": scores_of({"Player 1": first, "Player 2": second, TOTAL: first + second}),
            "heat": list(self._heat(_summed(batches, [played.log.missed for played in batches]))),
            "genomes": [it.learned.genome.tolist() for it in learners] or None,
        }
        result = summarise(self, persona, learners, attempts).model_copy(update=own)
        collisions = _summed(batches, [played.log.collisions for played in batches])
        self._measured[persona.name] = Measured(result, matches, collisions)
        return result

    def _heat(self, missed: Table) -> Iterator[HeatSpot]:
        """Some coins expire everywhere, so only the worst tiles are hot."""
        runner, amounts = self._runner, missed["amount"]
        worst = np.argsort(-amounts, kind="stable")[: ceil(HOT_SHARE * np.count_nonzero(runner.arena.cells["odds"]))]
        for spot in worst[amounts[worst] > 0]:
            (x, y), tally = runner.cell_at(spot), missed[spot]
            amount, frame = tally.amount / len(self._seeds), tally.move * runner.move_frames
            yield HeatSpot(x=x, y=y, amount=amount, run=tally.match, frame=frame)

    def findings(self, results: Mapping[str, PersonaResult], is_won: bool, jumps: list[Jump]) -> list[Finding]:
        """A win leaves the solver only walled-off ground to report, and `findings_of` says more about that."""
        blocked = [] if is_won else about_the_solution(self.solution, self.env, False)
        teams = {name: self._measured[name] for name in results if self._measured}
        return [*blocked, *findings_of(self._runner, teams), *about_heat(self.env, results, "Points that expire")]

    def observers(self, result: ProbeResult) -> dict[str, list[Observer]]:
        observers: dict[str, list[Observer]] = {}
        for name, one in result.personas.items():
            teams = teams_of(self.env, one.persona, np.array(one.genomes) if one.genomes else None)
            observers[name] = [TeamObserver(MatchRunner(self.env), team) for team in teams.reshape(-1, 1)]
        return observers


class ClassicTeamProbe(TeamProbe):
    def learners(self, persona: Persona) -> list[TeamLearner]:
        """The source system has no learning, so the pretrained team plays as it is."""
        return []
