"""What a player senses at a moment of a replay, for showing."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engines.game import Ray
from engines.hooks import Vector
from engines.records import Table, new
from engines.route import MOST_LEAD, NOWHERE, Mind
from engines.senses import SenseSettings
from engines.stage import Actions, Stage
from evolution.kernels.hands import Habits
from evolution.players.brain import Arena, Genomes
from evolution.results.replay import Replay


class Glimpse(NamedTuple):
    labels: list[str]
    values: Vector
    rays: list[Ray]


@dataclass(frozen=True)
class ClassicSight:
    settings: SenseSettings

    def glimpse(self, stage: Stage, states: Table, past: Table, coming: Actions) -> Glimpse:
        values = stage.sense(states, self.settings)
        return Glimpse(
            stage.game.sense_labels(self.settings), values, stage.game.rays(states[0], self.settings, values)
        )


@dataclass(frozen=True)
class RouteSight:
    guide: Table
    habits: Habits

    def glimpse(self, stage: Stage, states: Table, past: Table, coming: Actions) -> Glimpse:
        """`past` has a `Position` for each frame so far. The replay's next actions stand for those on their way."""
        places = past["place"][past["place"] != NOWHERE]
        places = places[self.guide["remaining"][places] != NOWHERE]
        if not len(places):
            return Glimpse([], np.zeros(0, np.float32), [])
        habits, ahead = self.habits, np.pad(coming[:MOST_LEAD], (0, max(MOST_LEAD - len(coming), 0)))
        mind = new(
            Mind,
            timing_error=habits.timing_error,
            place=places[-1],
            forbidden=habits.forbidden,
            intended=ahead[habits.lead],
            lead=habits.lead,
            coming=ahead,
        )
        rays = stage.game.route_rays(states[0], stage.world, self.guide, int(places[-1]))
        return Glimpse(list(stage.game.route_labels), stage.perceive(states, self.guide, mind), rays)


Sight = ClassicSight | RouteSight


class Showing(NamedTuple):
    """A generation's episodes, the farthest first."""

    stage: Stage
    replays: list[Replay]
    sight: Sight
    origin: tuple[int, int]  # of the stage, in the whole level


def showing_of(arena: Arena, genomes: Genomes, start: Table, sight: Sight, origin: tuple[int, int] = (0, 0)) -> Showing:
    episodes, presses, _ = arena.tournament(genomes, start, logged=True)
    order = np.lexsort((episodes["frames"], episodes["least_remaining"], ~episodes["won"]))
    return Showing(arena.stage, [Replay.logged(episode, presses) for episode in episodes[order]], sight, origin)
