"""Frames a second, with a population's senses and thinking included."""

import time

from engines.game import Game
from engines.registry import GAMES, stage_of
from evolution.crew import Crew
from evolution.methods.registry import method_of
from levels.level_file import open_level
from levels.project import level_paths

LEVEL = 2  # of the campaign: late enough to have enemies
SECONDS = 4.0  # on a shared machine, a shorter run mostly measures the neighbours


def steps_per_second(game: Game, workers: int, crew: Crew) -> float:
    levels = level_paths(game.campaign)
    play_once = method_of(game).workout(stage_of(open_level(levels[min(LEVEL, len(levels) - 1)], GAMES)))
    began = time.perf_counter()

    def play(_: int) -> int:
        steps = 0
        while time.perf_counter() - began < SECONDS:
            steps += play_once()
        return steps

    return sum(crew.map(play, range(workers))) / (time.perf_counter() - began)
