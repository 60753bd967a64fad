"""Routes through a level: for each place, the next move toward the goal.

Costs are whole numbers and ties go by the survey's order, so a route changes only near an edit.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from engines.environment import Environment
from engines.graph import UNREACHED, Integers, distances_to
from engines.records import Table, concatenated, table
from engines.route import IMPROVISED, NOWHERE, WALK, Grid, Mask, Move, Survey, Waypoint, place_of
from evolution.results.replay import Replay
from evolution.routes.kernels.waypoints import fill_waypoints, mark_lines, measure_moves, measure_remaining
from evolution.routes.visibility import floors_of, lands_off_screen, lands_on_an_invisible_block
from evolution.settings.personas import Persona

TILE_COST = 10
CLIMB_COST = 3  # for each tile up or down
PICKUP_WORTH = 100  # to a persona with all the greed that there is
IMPROVISED_RISK = 3000
UNABLE_COST = 1_000_000  # for a move that needs a control which the persona never uses
HABIT_COST = 60
BLIND_COST = 600  # at first sight, for a leap whose landing is off screen
LEAST_PACE = 0.5
NEAR = 2  # tiles from a road that are still that road

HEIGHT_BIASES = 0.0, 0.06, -0.06  # plain, high and low: the share by which a tile costs more for each row down
BIAS_ROWS = 10


@dataclass(frozen=True)
class PlannedRoute:
    grid: Grid
    moves: Table
    rests: Mask
    next_move: Integers  # [node] -> a row of `moves`, or NOWHERE
    entrance: int
    pace: float = 1.0  # of its player, as a share of the fastest

    @cached_property
    def steps(self) -> Integers:
        """The rows of `moves` from the entrance to the goal."""
        following = np.where(self.moves["wins"], NOWHERE, self.next_move[self.moves["target"]])
        rows = [self.next_move.item(self.entrance)]
        while (row := following.item(rows[-1])) != NOWHERE:
            rows.append(row)
        return np.array(rows)

    @cached_property
    def path(self) -> Table:
        return self.moves.take(self.steps)

    @cached_property
    def near(self) -> Mask:
        """[place]: near the path."""
        return near_to(self.path, self.grid)

    @cached_property
    def floors(self) -> Mask:
        """[node]: on a floor that the path touches."""
        floors = floors_of(self.moves, len(self.next_move))
        return np.isin(floors, floors[self.path["source"]])

    @cached_property
    def waypoints(self) -> Table:
        """[node] -> Waypoint, all in section 0."""
        waypoints, sizes = table(Waypoint, len(self.next_move)), (self.grid.columns, self.grid.plane)
        fill_waypoints(self.moves, self.next_move, self._remaining(self.next_move), self.rests, *sizes, waypoints)
        return waypoints

    def _remaining(self, next_move: Integers) -> Integers:
        trail, remaining = np.empty((2, len(next_move)), np.int64)
        measure_remaining(self.moves, next_move, self.grid.columns, self.grid.plane, trail, remaining)
        return np.asarray(remaining)

    def following(self, other: "PlannedRoute") -> "PlannedRoute":
        """On the other's path it does as the other does, so routes that agree somewhere share their sections there."""
        next_move = self.next_move.copy()
        next_move[other.path["source"]] = other.steps
        return replace(self, next_move=next_move)

    def diverted(self, steps: Integers, preferred: Integers) -> "PlannedRoute":
        """Along these steps. Off them it makes the preferred moves, unless those lead round in a circle."""
        next_move = preferred.copy()
        next_move[self.moves["source"][steps]] = steps
        is_lost = self._remaining(next_move) == NOWHERE
        is_lost[self.moves["source"][steps]] = False
        return replace(self, next_move=np.where(is_lost, self.next_move, next_move))


def _measured(moves: Table, grid: Grid) -> tuple[Integers, Integers, Integers]:
    dx, dy, lengths = np.empty((3, len(moves)), np.int64)
    measure_moves(moves, grid.columns, grid.plane, dx, dy, lengths)
    return dx, dy, lengths


def offsets(moves: Table, grid: Grid) -> tuple[Integers, Integers]:
    """The tiles travelled, which through a teleporter are none."""
    return _measured(moves, grid)[:2]


def lengths_of(moves: Table, grid: Grid) -> Integers:
    """In tiles along a route."""
    return _measured(moves, grid)[2]


def near_to(moves: Table, grid: Grid) -> Mask:
    """[place]: within NEAR of the straight lines that these moves make."""
    near = np.zeros((grid.rows + 1, grid.columns), bool)
    mark_lines(moves, grid.columns, grid.plane, NEAR, near)
    return near.ravel()


def _costs_to_win(place_count: int, moves: Table, costs: Integers) -> Integers:
    wins = moves["wins"]
    ends = np.full(place_count, UNREACHED)
    np.minimum.at(ends, moves["source"][wins], costs[wins])
    return distances_to(ends, moves["source"][~wins], moves["target"][~wins], costs[~wins])


def _cheapest_moves(place_count: int, moves: Table, costs: Integers) -> Integers:
    to_win = _costs_to_win(place_count, moves, costs)
    best = np.flatnonzero(costs + np.where(moves["wins"], 0, to_win[moves["target"]]) == to_win[moves["source"]])
    next_move = np.full(place_count, len(moves))
    np.minimum.at(next_move, moves["source"][best], best)
    return np.where(next_move == len(moves), NOWHERE, next_move)


def has_route(survey: Survey) -> bool:
    ones = np.ones(len(survey.moves), np.int64)
    return bool(_costs_to_win(len(survey.rests), survey.moves, ones)[survey.entrance] != UNREACHED)


def with_improvised_moves(survey: Survey, env: Environment, win: Replay) -> Survey:
    """Adds the hops of a winning replay, for levels that the surveyed moves alone cannot finish."""
    grid, actions, guide = env.grid, win.actions, survey.guide
    trace = env.advance(win.start(env), actions)
    nodes = guide.nodes_in(trace, grid) if guide else trace["place"]
    frames = np.flatnonzero(nodes[:-1] != NOWHERE)
    end = place_of(int(trace["x"][-1]), int(np.clip(trace["y"][-1], 0, grid.rows - 1)), grid.columns)
    moves = table(Move, len(frames) + 1)
    moves["source"] = [survey.entrance, *nodes[frames]]
    moves["target"] = [*nodes[frames], end]
    moves["needs"] = np.bitwise_or.reduceat(actions, np.insert(frames + 1, 0, 0))
    moves["heading"] = np.where(offsets(moves, grid)[0] < 0, -1, 1)
    moves["plan"], moves["risk"], moves["wins"][-1] = IMPROVISED, IMPROVISED_RISK, True
    moves["is_piloted"] = env.route_game.has_pilot
    moves = moves[(moves["source"] != moves["target"]) | moves["wins"]]
    return survey._replace(moves=concatenated([survey.moves, moves]))


class RoutePlanner:
    """Prices every move for one persona."""

    def __init__(self, env: Environment, survey: Survey, persona: Persona) -> None:
        self._survey, self._grid, self._caution = survey, env.grid, persona.caution
        moves = survey.moves
        dx, dy = offsets(moves, self._grid)
        self._travel = TILE_COST * abs(dx)
        self._rest = (
            CLIMB_COST * abs(dy) + persona.caution * moves["risk"] - persona.greed * PICKUP_WORTH * moves["pickups"]
        )
        forbidden = env.game.bits_of(persona.never)
        self.unable = UNABLE_COST * (moves["needs"] & forbidden != 0)
        # A script that was found without a control plays differently with it.
        always = env.game.bits_of(persona.always)
        self._rest += HABIT_COST * ((moves["script"] > 0) & (moves["plan"] != WALK) & (~moves["needs"] & always != 0))
        if persona.first_sight:
            self._rest += BLIND_COST * lands_off_screen(env, moves, floors_of(moves, len(survey.rests)))
            self.unable += UNABLE_COST * lands_on_an_invisible_block(env, moves)
        self._pace = max(env.route_game.pace(env.world, forbidden), LEAST_PACE)
        lower_end = np.maximum(*(self._grid.cells(moves[end])[1] for end in ("source", "target")))
        self._depth = np.clip(lower_end - env.spawn[1], -BIAS_ROWS, BIAS_ROWS)

    def costs(self, height_bias: float = 0.0, extra_risk: NDArray[np.float64] | float = 0.0) -> Integers:
        price = self._travel * (1 + height_bias * self._depth) + self._rest + self._caution * extra_risk
        return np.asarray(np.maximum(np.rint(price), 1).astype(np.int64) + self.unable)

    def route(
        self, height_bias: float = 0.0, extra_risk: NDArray[np.float64] | float = 0.0, extra_cost: Integers | int = 0
    ) -> PlannedRoute:
        survey, costs = self._survey, self.costs(height_bias, extra_risk) + extra_cost
        next_move = _cheapest_moves(len(survey.rests), survey.moves, costs)
        return PlannedRoute(self._grid, survey.moves, survey.rests, next_move, survey.entrance, self._pace)
