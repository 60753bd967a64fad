"""The method of every `RouteGame`: snapshot search, and networks that learn a route section by section."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import cast

import numpy as np

from engines.game import Game
from engines.records import new
from engines.route import Mind
from engines.route_game import RouteGame
from engines.senses import SenseSettings
from engines.stage import Stage
from evolution import kernels
from evolution.crew import Crew, threads
from evolution.kernels.hands import Habits
from evolution.methods.method import Method
from evolution.players.brain import Arena, Brain, episodes_from, limits
from evolution.players.genetic import GeneticSettings, Population
from evolution.players.instinct import instinct_of, save_instinct
from evolution.players.personas import Persona
from evolution.players.school import school
from evolution.probing.classic import classic_arena, fitness_of
from evolution.probing.presets import Classic
from evolution.probing.route_probe import RouteProbe
from evolution.probing.stretch import stretch_of
from evolution.results.solution import Solution
from evolution.routes.sections import without_a_way
from evolution.routes.solver import solve
from evolution.suggest.side_view import side_view_strokes
from evolution.suggest.strokes import Stroke
from evolution.training.genetic import GeneticTrainer
from levels.level import Level
from levels.shapes import Box

BENCH_POPULATION, BENCH_GENERATIONS = 128, 12
SCHOOL_ROUNDS = 3000


def _play_and_show(stage: Stage) -> None:
    brain, guide = Brain.knowing_the_route(stage.route_game), without_a_way(stage.level)
    arena = Arena(stage, guide, brain, new(Habits, think_frames=1), limits(1, 1))
    arena.tournament(np.zeros((1, brain.weight_count), np.float32), episodes_from(stage.starts([0]), 0))
    stage.sense(stage.start(), SenseSettings())
    stage.perceive(stage.start(), guide, new(Mind))


def _search(stage: Stage) -> None:
    with threads(1) as crew:
        solve(stage, 1, crew)
    moves = stage.route_game.survey(stage.world, stage.spawn).moves
    for leap in moves[np.argsort(-moves["risk"])[:16]]:
        stage.route_game.timing_window(stage.world, leap)


class RouteMethod(Method):
    probe = RouteProbe
    trainers = (GeneticTrainer,)
    kernels = Path(kernels.__path__[0])

    def solve(self, stage: Stage, budget: int, crew: Crew) -> Solution:
        return solve(stage, budget, crew)

    def exercises(self) -> list[Callable[[Stage], object]]:
        return [_play_and_show, _search]

    def workout(self, stage: Stage) -> Callable[[], int]:
        """PEAK's senses and network on every frame. They are evolved first, to get into the level as real ones do."""
        persona, settings, guide = Persona(), Classic(), without_a_way(stage.level)
        arena, brain = classic_arena(stage, guide, persona, settings)
        genetic, start = GeneticSettings(population=BENCH_POPULATION), episodes_from(stage.starts([0]), 0)
        population = Population(genetic, brain.weight_count, np.random.default_rng(0))
        for _ in range(BENCH_GENERATIONS):
            episodes = arena.tournament(population.genomes, start).episodes
            population.tell(fitness_of(stage, persona, settings, episodes), bool(episodes["won"].any()))

        def play() -> int:
            own, _ = classic_arena(stage, guide, persona, settings)
            own.tournament(population.genomes, start)
            return own.steps

        return play

    def knowledge(self, game: Game) -> object:
        return instinct_of(cast(RouteGame, game))

    def school(self, game: Game, rounds: int | None, resumes: bool, crew: Crew) -> None:
        game = cast(RouteGame, game)
        save_instinct(game, school(game, instinct_of(game) if resumes else None, rounds or SCHOOL_ROUNDS, crew))

    def stretch(self, stage: Stage, box: Box) -> Level:
        return stretch_of(stage, box)

    def can_suggest(self, game: Game) -> bool:
        return not game.is_top_down

    def strokes(self, level: Level, region: Box) -> Iterable[Stroke]:
        return side_view_strokes(level, region)
