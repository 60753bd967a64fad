"""A persona tries a way: as it has practised where the way is on its route, and for the first time elsewhere."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from engines.environment import Environment
from engines.graph import Integers
from engines.records import Table, concatenated, copied
from engines.route import Mask, Survey
from engines.state import FRAMES_PER_SECOND
from evolution.analysis.deaths import has_died
from evolution.analysis.statistics import DECIMALS, wilson
from evolution.jobs import Stop
from evolution.results.coverage import Tried
from evolution.results.replay import Replay
from evolution.routes.coverage.ways import Graph, Leg, Way, legs_of
from evolution.routes.evaluator import Architecture, Evaluator, Played, episodes_from, persona_limits
from evolution.routes.first_sight import sight_of
from evolution.routes.habits import habits_of
from evolution.routes.measuring import Ensemble
from evolution.routes.planning import PlannedRoute
from evolution.routes.practice import MOST_CLOCK
from evolution.routes.sections import ENEMY_BERTH, fair_places
from evolution.routes.selection import Selection
from levels.shapes import Cell

MARGIN_STEPS = 3  # of road before and after whatever is tried
FROM_THE_SPAWN = 12  # steps, within which a try may as well begin as an attempt does
TURN_BERTH = 1  # tiles from an enemy to where a player is set down to turn back
PASSING_ACROSS, PASSING_ABOVE, PASSING_BELOW = 1.5, 4.0, 1.5  # tiles from a stop; a player may jump over it
CLOCK_STRIDE = 7919  # frames between the moments at which tries begin


@dataclass(frozen=True)
class Journeys:
    """Some tries at a way. An episode's `team` is its try, and only those that finish a leg play the next."""

    env: Environment
    persona: str
    legs: list[Played]
    stops: list[Cell]
    first_frames: Integers | None = None  # at which each try came to the way, if it began before that

    def __len__(self) -> int:
        return len(self.legs[0].episodes)

    @cached_property
    def episodes(self) -> Table:
        return concatenated([it.episodes for it in self.legs])

    @cached_property
    def points(self) -> Table:
        return concatenated([it.points for it in self.legs])

    @cached_property
    def _try_of_point(self) -> NDArray[np.int64]:
        return np.repeat(self.episodes["team"], self.episodes["point_count"])

    @cached_property
    def frames(self) -> NDArray[np.int64]:
        return np.bincount(self.episodes["team"], self.episodes["frames"], len(self)).astype(np.int64) - self._lead_ins

    @property
    def _lead_ins(self) -> Integers:
        return np.zeros(len(self), np.int64) if self.first_frames is None else self.first_frames

    @cached_property
    def _has_finished(self) -> Mask:
        last = self.legs[-1].episodes
        return self._among(last["team"][last["won"]]) & (self.frames <= self.env.frame_limit)

    def _among(self, tries: Integers) -> Mask:
        return np.bincount(tries, minlength=len(self)) > 0

    @cached_property
    def is_clear(self) -> Mask:
        """[try]: it passed every stop and got to the end, in time."""
        is_clear = self._has_finished.copy()
        for x, y in self.stops:
            across, above = abs(self.points["x"] - x - 0.5), y + 0.5 - self.points["y"]
            passes = (across <= PASSING_ACROSS) & (above <= PASSING_ABOVE) & (above >= -PASSING_BELOW)
            is_clear &= self._among(self._try_of_point[passes])
        return np.asarray(is_clear)

    @property
    def counted(self) -> int:
        """A try that finished by some other way does not count."""
        return len(self) - int(np.count_nonzero(self._has_finished & ~self.is_clear))

    @property
    def deaths(self) -> int:
        return int(np.count_nonzero(has_died(self.episodes)))

    def replays(self, number: int) -> list[Replay]:
        """One for each leg that this try played."""
        return [
            Replay.logged(leg.episodes[row], leg.presses)
            for leg in self.legs
            for row in np.flatnonzero(leg.episodes["team"] == number)
        ]

    def _commonest_failure(self) -> tuple[int, Cell] | None:
        failed, (columns, rows) = self.episodes.compress(~self.episodes["won"]), self.env.grid
        x, y = (failed[name].clip(0, most - 1).astype(int).tolist() for name, most in (("x", columns), ("y", rows)))
        cells = list(zip(x, y, strict=True))
        return next(((int(failed["team"][cells.index(it)]), it) for it, _ in Counter(cells).most_common(1)), None)

    def summary(self, examples: Sequence[int] = ()) -> Tried:
        """The typical clear is one of `examples`, if any is."""
        clears, failure, counted = np.flatnonzero(self.is_clear), self._commonest_failure(), self.counted
        rate, clears = len(clears) / max(counted, 1), own if len(own := np.intersect1d(clears, examples)) else clears
        typical = int(clears[np.argsort(self.frames[clears], kind="stable")[len(clears) // 2]]) if rate else None
        points = self.points.compress(
            self._try_of_point == (typical if typical is not None else failure[0] if failure else 0)
        )
        return Tried(
            persona=self.persona,
            attempts=counted,
            clear_rate=rate,
            interval=wilson(rate, counted) if counted else (0, 1),
            death_rate=self.deaths / max(counted, 1),
            seconds=None if typical is None else round(self.frames[typical] / FRAMES_PER_SECOND, DECIMALS),
            example=[] if typical is None else self.replays(typical),
            example_from=0 if typical is None else self._lead_ins[typical],
            failure=self.replays(failure[0])[-1] if failure else None,
            failure_at=failure[1] if failure else None,
            points=np.column_stack([points["x"], points["y"]]).ravel(),
        )


class Traveller:
    """One persona, once it has practised. Threads can share it."""

    def __init__(
        self, env: Environment, survey: Survey, selection: Selection, ensembles: Sequence[Ensemble], stop: Stop
    ) -> None:
        self.env, self.persona, self.selection, self._stop = env, ensembles[0].persona, selection, stop
        self.graph = Graph(survey, env.grid, selection.costs)
        self._can_start, self._can_turn = (fair_places(env.level, survey, it) for it in (ENEMY_BERTH, TURN_BERTH))
        self._ensembles = [(it, it.divided.route.near) for it in ensembles]

    def margins(self, road: PlannedRoute, leaves: int, joins: int) -> tuple[int, int]:
        """The steps of a road at which to begin and end, for trying something between these two."""
        starts = np.flatnonzero(self._can_start[road.path["source"][: max(leaves - MARGIN_STEPS + 1, 0)]])
        return int(starts[starts >= FROM_THE_SPAWN].max(initial=0)), min(
            max(leaves, joins) + MARGIN_STEPS, len(road.steps)
        )

    def legs(self, way: Way) -> list[Leg] | None:
        return legs_of(self.graph, way, self._can_turn, self.env.route_game.has_pilot)

    def travel(self, way: Way, legs: list[Leg], tries: int) -> Journeys:
        places = self.graph.sources[way.steps] % self.env.grid.plane
        ensemble, is_practised = max(self._ensembles, key=lambda it: np.count_nonzero(it[1][places]))
        numbers, played = np.arange(tries), list[Played]()
        for leg in legs:
            is_from_the_spawn = not played and leg.route.entrance == way.road.entrance
            played.append(self._play(leg, ensemble, is_practised, numbers, is_from_the_spawn))
            numbers = numbers[played[-1].episodes["won"]]
        return Journeys(self.env, self.persona.name, played, [way.cell_at(it) for it in way.stops])

    def along(self, road: PlannedRoute, first: int, last: int, tries: int) -> Journeys:
        way = Way(road, road.steps[first:last])
        return self.travel(way, self.legs(way) or [], tries)

    def _play(
        self, leg: Leg, ensemble: Ensemble, is_practised: Mask, numbers: NDArray[np.int64], is_from_the_spawn: bool
    ) -> Played:
        """Only the sections that the leg passes are loaded. One more, which is everywhere else, is unpractised."""
        env, game, divided, waypoints = self.env, self.env.route_game, ensemble.divided, copied(leg.route.waypoints)
        nodes = leg.route.path["source"][waypoints["remaining"][leg.route.path["source"]] >= leg.finish_at]
        passed = np.unique(divided.waypoints["section"][nodes])
        is_known = np.resize(is_practised, len(waypoints)) & np.isin(divided.waypoints["section"], passed)
        waypoints["section"] = np.where(is_known, np.searchsorted(passed, divided.waypoints["section"]), len(passed))
        limits = persona_limits(env, divided.stall_frames, leg.finish_at)
        habits, sight = habits_of(self.persona, game), sight_of(env, leg.route, self.persona)
        evaluator = Evaluator(
            env, waypoints, Architecture.for_routes(game), habits, limits, self._stop, divided.guide, sight
        )
        tries = np.arange(numbers.max(initial=0) + 1)
        teams = np.pad(ensemble.teams[np.ix_(tries % len(ensemble.teams), passed)], ((0, 0), (0, 1)))
        used, teams = np.unique(teams, return_inverse=True)
        seeds = np.append(ensemble.seeds[passed], ensemble.seed)
        players = evaluator.players(ensemble.genomes[used], teams.reshape(len(tries), -1).astype(np.int32), seeds)
        episodes = episodes_from(env.starts(numbers), leg.route.entrance)
        episodes["team"] = numbers
        if not is_from_the_spawn:
            evaluator.set_down(episodes)
            episodes["start"]["clock"] = (ensemble.seed + CLOCK_STRIDE * numbers) % MOST_CLOCK
        return evaluator.play(players, episodes, logged=True)
