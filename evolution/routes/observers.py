"""What a network that presses buttons senses at a moment of a replay."""

from dataclasses import dataclass

import numpy as np

from engines.environment import Actions, Environment
from engines.records import Table, new
from engines.route import MOST_LEAD, NOWHERE, Belief, Guide
from engines.senses import SenseSettings
from evolution.algorithms.genetic import Genomes
from evolution.results.observation import Observation, Observer, ReplaySet
from evolution.results.replay import Replay
from evolution.routes.evaluator import Evaluator
from evolution.routes.kernels.hands import Habits


@dataclass(frozen=True)
class ClassicObserver:
    settings: SenseSettings

    def observe(self, env: Environment, states: Table, past: Table, coming: Actions) -> Observation:
        values = env.sense(states, self.settings)
        return Observation(
            env.route_game.sense_labels(self.settings),
            values,
            env.route_game.rays(states[0], self.settings, values),
        )


@dataclass(frozen=True)
class RouteObserver:
    waypoints: Table
    habits: Habits
    guide: Guide | None = None

    def observe(self, env: Environment, states: Table, past: Table, coming: Actions) -> Observation:
        """The replay's next actions stand for those on their way."""
        nodes = self.guide.nodes_in(past, env.grid) if self.guide else past["place"]
        places = nodes[nodes != NOWHERE]
        places = places[self.waypoints["remaining"][places] != NOWHERE]
        if not len(places):
            return Observation([], np.zeros(0, np.float32), [])
        habits, ahead = self.habits, np.pad(coming[:MOST_LEAD], (0, max(MOST_LEAD - len(coming), 0)))
        belief = new(
            Belief,
            timing_error=habits.timing_error,
            place=places[-1],
            forbidden=habits.forbidden,
            intended=ahead[habits.lead],
            lead=habits.lead,
            coming=ahead,
        )
        rays = env.route_game.route_rays(states[0], env.world, self.waypoints, int(places[-1]))
        return Observation(list(env.route_game.route_labels), env.perceive(states, self.waypoints, belief), rays)


def replay_set_of(
    evaluator: Evaluator, genomes: Genomes, start: Table, observer: Observer, origin: tuple[int, int] = (0, 0)
) -> ReplaySet:
    episodes, presses, _ = evaluator.evaluate(genomes, start, logged=True)
    order = np.lexsort((episodes["frames"], episodes["least_remaining"], ~episodes["won"]))
    return ReplaySet(evaluator.env, [Replay.logged(episode, presses) for episode in episodes[order]], observer, origin)
