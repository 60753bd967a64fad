"""What a network that presses buttons senses at a moment of a replay."""

from dataclasses import dataclass

import numpy as np

from engines.records import Table, new
from engines.route import MOST_LEAD, NOWHERE, Mind
from engines.senses import SenseSettings
from engines.stage import Actions, Stage
from evolution.kernels.hands import Habits
from evolution.players.brain import Arena, Genomes
from evolution.results.replay import Replay
from evolution.results.showing import Glimpse, Showing, Sight


@dataclass(frozen=True)
class ClassicSight:
    settings: SenseSettings

    def glimpse(self, stage: Stage, states: Table, past: Table, coming: Actions) -> Glimpse:
        values = stage.sense(states, self.settings)
        return Glimpse(
            stage.route_game.sense_labels(self.settings),
            values,
            stage.route_game.rays(states[0], self.settings, values),
        )


@dataclass(frozen=True)
class RouteSight:
    guide: Table
    habits: Habits

    def glimpse(self, stage: Stage, states: Table, past: Table, coming: Actions) -> Glimpse:
        """The replay's next actions stand for those on their way."""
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
        rays = stage.route_game.route_rays(states[0], stage.world, self.guide, int(places[-1]))
        return Glimpse(list(stage.route_game.route_labels), stage.perceive(states, self.guide, mind), rays)


def showing_of(arena: Arena, genomes: Genomes, start: Table, sight: Sight, origin: tuple[int, int] = (0, 0)) -> Showing:
    episodes, presses, _ = arena.tournament(genomes, start, logged=True)
    order = np.lexsort((episodes["frames"], episodes["least_remaining"], ~episodes["won"]))
    return Showing(arena.stage, [Replay.logged(episode, presses) for episode in episodes[order]], sight, origin)
