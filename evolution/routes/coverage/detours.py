"""The cheapest way off a persona's road to a given move and back, and what it adds to the road itself."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from engines.graph import UNREACHED, Integers
from engines.route import NOWHERE, WALK
from evolution.analysis.statistics import DECIMALS
from evolution.results.coverage import Detour
from evolution.routes.coverage.traveller import Journeys, Traveller
from evolution.routes.coverage.ways import Leg, Way
from evolution.routes.planning import UNABLE_COST, PlannedRoute, lengths_of
from levels.shapes import Cell

LEAST_TRIES = 12
MOST_ROAD_DEATHS = 0.5
BACKWARD_COST = 30  # of a leap against the road's direction, after which the player has to turn again


class Trip(NamedTuple):
    way: Way
    legs: list[Leg]
    first: int  # steps of the road, at which it begins and ends
    last: int


class _Road:
    def __init__(self, traveller: Traveller, route: PlannedRoute) -> None:
        graph, nodes = traveller.graph, route.path["source"]
        self.route, self.step_at = route, np.full(len(graph.rests), NOWHERE)
        self.step_at[nodes] = np.arange(len(nodes))
        self.out = graph.toward(graph.ends(nodes), backward=True)
        # From some places the only way on is to the goal.
        ends, wins = graph.ends(nodes), np.flatnonzero(graph.moves["wins"])
        np.minimum.at(ends, graph.sources[wins], graph.costs[wins])
        self.back = graph.toward(ends)


class DetourPlanner:
    def __init__(self, traveller: Traveller) -> None:
        self.traveller = traveller

    @cached_property
    def _roads(self) -> list[_Road]:
        return [_Road(self.traveller, it) for it in self.traveller.selection.routes]

    @cached_property
    def _costs_by_road(self) -> Integers:
        """[road, move]: out, the move itself, and back."""
        graph, rows = self.traveller.graph, []
        for road in self._roads:
            out, back = (np.minimum(it.costs, UNABLE_COST) for it in (road.out, road.back))
            steps = road.step_at[graph.sources], road.step_at[graph.targets]
            turns_back = (steps[1] != NOWHERE) & (steps[1] < steps[0]) & (graph.moves["plan"] != WALK)
            rows.append(out[graph.sources] + graph.costs + back[graph.targets] + BACKWARD_COST * turns_back)
        return np.array(rows)

    @cached_property
    def costs(self) -> Integers:
        """[move]: of the cheapest detour that makes it, or UNREACHED if the persona cannot make one."""
        graph, costs = self.traveller.graph, self._costs_by_road.min(axis=0)
        return np.where(
            (costs >= UNABLE_COST) | graph.moves["wins"] | (graph.sources == graph.targets), UNREACHED, costs
        )

    @cached_property
    def rich_moves(self) -> Integers:
        """Those within a detour that touch a pickup."""
        return np.flatnonzero((self.traveller.graph.moves["pickups"] > 0) & (self.costs != UNREACHED))

    def trip(self, move: int, is_exact: bool = False) -> Trip | None:
        graph, road = self.traveller.graph, self._roads[int(np.argmin(self._costs_by_road[:, move]))]
        out = [*graph.follow(road.out.next_move, int(graph.sources[move]), backward=True), move]
        back, steps = graph.follow(road.back.next_move, int(graph.targets[move])), road.route.steps
        end = int(graph.targets[(out + back)[-1]])
        if (joins := int(road.step_at[end])) == NOWHERE:
            back, joins = back + graph.follow(road.route.next_move, end), len(steps)
        leaves = int(road.step_at[graph.sources[out[0]]])
        first, last = self.traveller.margins(road.route, leaves, joins)
        there = np.concatenate([steps[first:leaves], out])
        if graph.targets[move] in graph.sources[there]:
            return None
        whole = np.concatenate([there, back, steps[joins:last]]).astype(np.int64)
        way = Way(road.route, whole, (len(there),), len(there) - 1 if is_exact else None)
        legs = self.traveller.legs(way)
        return Trip(way, legs, first, last) if legs else None


class Allowance(NamedTuple):
    """Of tries for one detour."""

    most_tries: int
    tiles: int  # that all its tries may travel, so a long detour gets fewer

    def tries(self, way: Way) -> int:
        tiles = int(lengths_of(way.road.moves[way.steps], way.road.grid).sum())
        return min(max(self.tiles // tiles, LEAST_TRIES), self.most_tries)


def is_telling(detour: Detour, road: Journeys) -> bool:
    """False if a more skilled persona would say more: this one never came back, or mostly dies on the road itself."""
    return detour.tried.clear_rate > 0 and road.deaths <= MOST_ROAD_DEATHS * len(road)


def detour_of(there_and_back: Journeys, road: Journeys, at: Cell, pickups: int, examples: Sequence[int] = ()) -> Detour:
    """The risk is what is left of the deaths once those that the road has anyway are taken out."""
    tried, usual = there_and_back.summary(examples), road.summary()
    risk = max(tried.death_rate - usual.death_rate, 0) / max(1 - usual.death_rate, 1 / len(road))
    seconds = None if tried.seconds is None else round(max(tried.seconds - (usual.seconds or 0), 0), DECIMALS)
    return Detour(x=at[0], y=at[1], pickups=pickups, risk=round(risk, DECIMALS), seconds=seconds, tried=tried)
