"""The method of every `RouteGame`: its solver, probes, trainer and edits."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import cast

import numpy as np

from engines.environment import Environment
from engines.game import Game
from engines.records import Table
from engines.route_game import RouteGame
from engines.sideview.game import SideViewGame
from evolution.algorithms.genetic import GeneticSettings, Population
from evolution.jobs import JobContext
from evolution.methods.edits import Edit, Series
from evolution.methods.method import CutOut, Method
from evolution.results.model import Finding, PersonaResult, ProbeResult
from evolution.routes import kernels
from evolution.routes.classic import ClassicProbe, ClassicSetup
from evolution.routes.edits import side_view_edits
from evolution.routes.maze_remedies import maze_challenges, maze_remedies
from evolution.routes.pretrained import pretrained_policy, save_pretrained
from evolution.routes.pretraining import pretrain
from evolution.routes.probe import RouteProbe
from evolution.routes.remedies import side_view_challenges, side_view_remedies
from evolution.routes.solver import solutions, solve
from evolution.routes.stretch import cut_out, stretch_of
from evolution.routes.trainer import GeneticTrainer
from evolution.routes.warm_ups import play_and_show, search_and_survey
from evolution.settings.personas import Persona
from evolution.settings.presets import Classic
from levels.errors import InputError
from levels.level import Level
from levels.shapes import Box

BENCH_POPULATION, BENCH_GENERATIONS = 128, 12
PRETRAINING_ROUNDS = 3000


class RouteMethod(Method):
    probe, classic_probe = RouteProbe, ClassicProbe
    solve, solutions = staticmethod(solve), staticmethod(solutions)
    trainers = (GeneticTrainer,)
    kernels = Path(kernels.__path__[0])

    def warm_ups(self) -> list[Callable[[Environment], object]]:
        return [play_and_show, search_and_survey]

    def benchmark(self, env: Environment) -> Callable[[], int]:
        """PEAK's senses and network on every frame. They are evolved first, to get into the level as real ones do."""
        setup, genetic = ClassicSetup(env, Persona(), Classic()), GeneticSettings(population=BENCH_POPULATION)
        population = Population(genetic, setup.architecture.weight_count, np.random.default_rng(0))

        def play() -> Table:
            return setup.evaluator().evaluate(population.genomes, start).episodes

        start = setup.start(0)
        for _ in range(BENCH_GENERATIONS):
            population.tell(setup.fitness(episodes := play()), bool(episodes["won"].any()))
        return lambda: int(play()["frames"].sum())

    def pretrained(self, game: Game) -> object:
        return pretrained_policy(cast(RouteGame, game))

    def pretrain(self, game: Game, rounds: int | None, resumes: bool, context: JobContext) -> None:
        game = cast(RouteGame, game)
        if game.is_piloted:
            raise InputError(f"{game.name} needs no pretraining", "Its players plan in the engine itself.")
        save_pretrained(
            game, pretrain(game, pretrained_policy(game) if resumes else None, rounds or PRETRAINING_ROUNDS, context)
        )

    def stretch(self, env: Environment, box: Box) -> Level:
        return stretch_of(env, box)

    def can_suggest(self, game: Game) -> bool:
        return isinstance(game, SideViewGame)

    def edits(self, level: Level, region: Box) -> Iterable[Edit]:
        return side_view_edits(level, region)

    def remedies(self, env: Environment, result: ProbeResult, finding: Finding) -> Iterable[Series]:
        return (side_view_remedies if self.can_suggest(env.game) else maze_remedies)(env, result, finding)

    def challenges(self, env: Environment, played: PersonaResult, region: Box) -> Iterable[Series]:
        return side_view_challenges(env, played, region) if self.can_suggest(env.game) else maze_challenges(env, played)

    def cut_out(self, env: Environment, result: ProbeResult, box: Box) -> CutOut | None:
        """A persona's win is more direct than the solver's."""
        wins = [it.runs.replay(run) for it in result.personas.values() if (run := it.runs.fastest()) is not None]
        cuts = (cut_out(env, it, box) for it in (*wins, result.solution.win) if it and not env.route_game.enemies_roam)
        return next(filter(None, cuts), None)
