"""A persona's first tries at a section. They say which leaps to avoid, and where practice is worth its time."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from engines.environment import Environment
from engines.records import concatenated
from engines.state import STALL
from evolution.jobs import JobContext
from evolution.results.replay import Result
from evolution.results.store import Store
from evolution.routes.evaluator import work_of
from evolution.routes.practice import Practice
from evolution.routes.pretrained import pretrained_key, pretrained_policy
from evolution.routes.scenarios import Scenario
from evolution.seeds import key_of
from evolution.settings.personas import Persona

LEAST_TRIES, MOST_TRIES = 8, 32
MOST_WORK = 200_000  # for more than the least tries; see `work_of`
CLEAN_TRIES = 16  # after so many passes in a row, more would seldom find enough failures to matter
LEAST_FAILURES = 3  # fewer may be chance


class Tries(Result):
    """How each try of a section ended."""

    won: list[bool]
    stalled: list[bool]
    least_remaining: list[int]
    work: int  # of a mean one

    @property
    def failures(self) -> int:
        return self.won.count(False)

    @property
    def failure_rate(self) -> float:
        return self.failures / len(self.won)

    @property
    def odds(self) -> float:
        """Of a pass. They are never quite 0."""
        return (sum(self.won) + 1) / (len(self.won) + 1)


class FirstTries:
    """They use no seed, so every seed of a probe takes the same routes and practises the same sections."""

    def __init__(self, env: Environment, persona: Persona, context: JobContext, store: Store) -> None:
        self._persona, self._context, self._store = persona, context, store
        self._player = key_of(Tries.__name__, persona.play, pretrained_key(env.route_game))
        self._known: dict[str, Tries] = {}
        self.steps = 0

    def of(self, scenarios: Sequence[Scenario]) -> list[Tries]:
        self._context.check()
        keys, known = [self._key(it) for it in scenarios], self._known
        known |= self._store.get(Tries, set(keys) - known.keys())
        due = {key: scenario for key, scenario in zip(keys, scenarios, strict=True) if key not in known}
        for key, (tries, steps) in zip(due, self._context.map_with_help(self._play, [*due.values()]), strict=True):
            known[key], self.steps = tries, self.steps + steps
            self._store.put({key: tries})
        return [known[key] for key in keys]

    def _key(self, scenario: Scenario) -> str:
        """A whole level's own key leaves out the route."""
        return self._player + (key_of(scenario.key, scenario.waypoints) if scenario.is_whole else scenario.key)

    def _play(self, scenario: Scenario) -> tuple[Tries, int]:
        """Also the frames that it played."""
        self._context.check()
        practice = Practice(scenario, self._persona, self._context.stop)
        starts = practice.starts(MOST_TRIES, np.random.default_rng(scenario.seed))
        play = partial(practice.evaluator.evaluate, pretrained_policy(scenario.env.game)[None])
        episodes = play(starts[:LEAST_TRIES]).episodes
        affordable = starts[: LEAST_TRIES * MOST_WORK // work_of(episodes)]
        # Those who play at first sight never practise, so their tries are all that keeps them from a bad leap.
        enough = MOST_TRIES if self._persona.first_sight else CLEAN_TRIES
        for count in (enough, MOST_TRIES):
            if len(more := affordable[len(episodes) : count]) and (count == enough or not episodes["won"].all()):
                episodes = concatenated([episodes, play(more).episodes])
        tries = Tries(
            won=episodes["won"].tolist(),
            stalled=(~episodes["won"] & (episodes["cause"] == STALL)).tolist(),
            least_remaining=episodes["least_remaining"].tolist(),
            work=work_of(episodes) // len(episodes),
        )
        return tries, practice.evaluator.steps
