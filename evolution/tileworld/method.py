"""The method of `tileworld`: scripted and evolved teams, on fresh streams of coins."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from engines.game import Game
from engines.stage import Stage
from evolution.crew import Crew
from evolution.methods.method import Method, Words
from evolution.results.solution import Solution
from evolution.tileworld import kernels, school
from evolution.tileworld.matches import Pitch, exam_seeds, fixtures
from evolution.tileworld.probe import TeamProbe
from evolution.tileworld.solver import solve
from evolution.tileworld.studies import STUDIES
from evolution.tileworld.teams import GENES, TeamStyle, flawless, instinct, save_instinct, teams_of
from evolution.tileworld.trainer import TeamTrainer

BENCH_MATCHES = 64


def _step(stage: Stage) -> None:
    stage.advance(stage.start(), 0)


def _play(stage: Stage) -> None:
    Pitch(stage).play(teams_of(stage, flawless("evolved")), fixtures(0), moves=1)


class TeamMethod(Method):
    probe = TeamProbe
    kernels = Path(kernels.__path__[0])
    panel = ("reactive", "partitioned", "evolved")
    style = TeamStyle
    words = Words(
        beatable="On some stream of coins, a match reached the target, and did again when played back.",
        no_route="No stream of coins would let even perfect players reach the target.",
        heat="Coins missed",
        heat_help="The value that expires in a match, on the quarter of the coin tiles that lose most.",
        fitness="The share of the target score that a team is on course for. Scripted teams do not learn.",
    )
    trainers = (TeamTrainer,)
    studies = STUDIES

    def solve(self, stage: Stage, budget: int, crew: Crew) -> Solution:
        return solve(stage, budget, crew)

    def exercises(self) -> list[Callable[[Stage], object]]:
        return [_play, _step]

    def workout(self, stage: Stage) -> Callable[[], int]:
        """The evolved team, which thinks once a move and not once a frame."""
        pitch, team = Pitch(stage), teams_of(stage, flawless("evolved"))
        matches = fixtures(exam_seeds(0, BENCH_MATCHES))
        return lambda: pitch.play(team, matches).log.actions.size * pitch.move_frames

    def knowledge(self, game: Game) -> object:
        return instinct()

    def school(self, game: Game, rounds: int | None, resumes: bool, crew: Crew) -> None:
        parent = instinct() if resumes else np.zeros(len(GENES))
        save_instinct(school.school(game, parent, rounds or school.ROUNDS, crew))
