"""Fetches the pickups that lie off the road. What a run took is read from its replay.

The survey says how many pickups a move touches, but not which. So the likeliest moves are scouted with a few tries.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np

from engines.environment import Environment
from engines.route import WALK
from evolution.results.coverage import Detour
from evolution.results.model import Runs
from evolution.results.replay import Replay
from evolution.routes.coverage.detours import Allowance, DetourPlanner, Trip, detour_of, is_telling
from evolution.routes.coverage.traveller import Journeys
from levels.shapes import Cell

SAMPLED_ATTEMPTS = 8  # of each route, to see what lies on it
ON_THE_ROAD = 0.5  # the share of them that take a pickup
SCOUTS, MOST_SCOUTED = 4, 4  # tries at a move, and moves for one pickup and persona
SAMPLED_TRIES = 10  # of a detour, to see what it fetches
LEAST_FETCHED = 0.2  # the share of them that take a pickup; fewer is luck
HIGHEST_LEAP = 7  # tiles, within which a leap may be the one that touches a pickup
MISS_COST = 40  # for each tile across from a leap's middle


def taken_in(env: Environment, replays: Iterable[Replay], pickups: set[Cell]) -> set[Cell]:
    ends = (replay.end(env)[0] for replay in replays)
    return {cell for end in ends if end["pickups"] for cell in env.route_game.taken(end, env.world, pickups)}


def on_the_road(env: Environment, runs: Runs, turns: Sequence[int], pickups: set[Cell]) -> set[Cell]:
    """Those that most attempts along some route take anyway, counting their restarts."""
    attempts, found = runs.episodes["start"]["seed"], set()
    for route in set(turns) if pickups else ():
        own = [it for it in range(int(attempts.max()) + 1) if turns[it % len(turns)] == route][:SAMPLED_ATTEMPTS]
        counts: Counter[Cell] = Counter()
        for attempt in own:
            counts.update(taken_in(env, map(runs.replay, np.flatnonzero(attempts == attempt).tolist()), pickups))
        found |= {cell for cell, count in counts.items() if count >= ON_THE_ROAD * len(own)}
    return found


def _trips_to(planner: DetourPlanner, cell: Cell) -> Iterator[Trip]:
    """The likeliest first: a step into its cell, or else a leap that passes under or through it."""
    graph, rows = planner.traveller.graph, planner.rich_moves
    (x, y), (to_x, to_y) = graph.grid.cells(graph.sources[rows]), graph.grid.cells(graph.targets[rows])
    is_leap, ends_in_it = graph.moves["plan"][rows] != WALK, (to_x == cell[0]) & (to_y == cell[1])
    passes = (np.minimum(x, to_x) - 1 <= cell[0]) & (cell[0] <= np.maximum(x, to_x) + 1)
    passes &= (y - HIGHEST_LEAP <= cell[1]) & (cell[1] <= np.maximum(y, to_y))
    is_likely = ends_in_it | (passes & is_leap) | ((to_x == cell[0]) & (to_y == cell[1] + 1))
    doubt = ~ends_in_it * MISS_COST * (1 + abs((x + to_x) / 2 - cell[0]))
    order = np.argsort(planner.costs[rows] + doubt, kind="stable")
    scouted = set()
    for index in order[is_likely[order]][: MOST_SCOUTED * MOST_SCOUTED].tolist():
        kind, is_exact = (y[index], graph.moves["plan"][rows[index]]), bool(is_leap[index] and not ends_in_it[index])
        if kind not in scouted and (trip := planner.trip(int(rows[index]), is_exact)):
            scouted.add(kind)
            yield trip


class Fetcher:
    """Fetches one group of pickups, in as few detours as it finds. `planners` has the least skilled persona first."""

    def __init__(self, planners: Sequence[DetourPlanner], group: list[Cell], allowance: Allowance) -> None:
        self._planners, self._allowance, self._env = planners, allowance, planners[0].traveller.env
        self._left = set(group)
        self.detours: list[tuple[Detour, set[Cell]]] = []
        self.played: list[Journeys] = []
        # The highest and farthest first, since the way to one of those takes others too.
        middle, graph = np.mean(group, axis=0), planners[0].traveller.graph
        rows = planners[0].rich_moves[graph.moves["plan"][planners[0].rich_moves] == WALK]
        walked_to = zip(*(it.tolist() for it in graph.grid.cells(graph.targets[rows])), strict=True)
        costs = dict(zip(walked_to, planners[0].costs[rows].tolist(), strict=True))
        for cell in sorted(group, key=lambda it: (it[1], -costs.get(it, 0), abs(it[0] - middle[0]), it[0])):
            if cell in self._left:
                self._fetch(cell)

    def _travel(self, planner: DetourPlanner, trip: Trip, tries: int) -> tuple[Journeys, dict[int, set[Cell]]]:
        """Also what some of the tries took, by preference those that came back."""
        self.played.append(journeys := planner.traveller.travel(trip.way, trip.legs, tries))
        sample = np.argsort(~journeys.is_clear, kind="stable")[:SAMPLED_TRIES].tolist()
        return journeys, {it: taken_in(self._env, journeys.replays(it), self._left) for it in sample}

    def _trip_for(self, planner: DetourPlanner, cell: Cell) -> Trip | None:
        """One on which a scout took it, or failing that one that killed them all."""
        deadly = None
        for trip in islice(_trips_to(planner, cell), MOST_SCOUTED):
            scouts, taken = self._travel(planner, trip, SCOUTS)
            if any(cell in it for it in taken.values()):
                return trip
            deadly = deadly or (trip if scouts.deaths == SCOUTS else None)
        return deadly

    def _fetch(self, cell: Cell) -> None:
        found = None
        for planner in self._planners:
            if (trip := self._trip_for(planner, cell)) is None:
                continue
            journeys, taken = self._travel(planner, trip, tries := self._allowance.tries(trip.way))
            clears = [own for number, own in taken.items() if journeys.is_clear[number]] or list(taken.values())
            counts = Counter(it for own in clears for it in own)
            if not counts[cell] and journeys.deaths < tries:
                continue
            fetched = {cell, *(it for it, count in counts.items() if count >= LEAST_FETCHED * len(clears))}
            self.played.append(road := planner.traveller.along(trip.way.road, trip.first, trip.last, tries))
            detour = detour_of(journeys, road, cell, len(fetched), [it for it, own in taken.items() if cell in own])
            if road.deaths < tries:
                found = detour, fetched
            if is_telling(detour, road):
                break
        if found:
            self.detours.append(found)
            self._left -= found[1]
