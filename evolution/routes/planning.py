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
from engines.route import HORIZON, IMPROVISED, NOWHERE, WALK, Grid, Mask, Move, Survey, Waypoint, place_of
from evolution.results.replay import Replay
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
        places = np.flatnonzero(self.next_move != NOWHERE)
        moves = self.moves.take(self.next_move[places])
        dx, dy = offsets(moves, self.grid)
        remaining = _costs_to_win(len(self.next_move), moves, lengths_of(moves, self.grid))
        waypoints = table(Waypoint, len(self.next_move))
        waypoints["remaining"] = np.where(remaining == UNREACHED, NOWHERE, remaining)
        waypoints["heading"] = 1
        waypoints["heading"][places] = moves["heading"]
        waypoints["climb"][places] = np.sign(dy) * (dx == 0) * (moves["plan"] == WALK)
        waypoints["rests"] = self.rests
        for name in ("buttons", "is_piloted", "is_timed"):
            waypoints[name][places] = moves[name]

        keeps_its_layer = moves["source"] // self.grid.plane == moves["target"] // self.grid.plane
        walks_on = (moves["plan"] == WALK) & ~moves["wins"] & keeps_its_layer
        ahead = own = np.arange(len(places))
        following = np.where(walks_on, np.searchsorted(places, moves["target"]), own)
        for _ in range(HORIZON):
            ahead = following[ahead]
        has_leap = moves["plan"][ahead] != WALK
        leaps, places = moves.take(ahead[has_leap]), places[has_leap]
        (x, y), (landing_x, landing_y) = self.grid.cells(places), self.grid.cells(leaps["target"])
        waypoints["plan"] = WALK
        waypoints["plan"][places], waypoints["leap_heading"][places] = leaps["plan"], leaps["heading"]
        # Networks take off as they turn, with no speed.
        needs_a_run_up = (waypoints["heading"][places] != leaps["heading"]) & (leaps["needs"] != 0)
        needs_a_run_up &= waypoints["climb"][places] == 0
        waypoints["script"][places] = leaps["script"]
        waypoints["is_piloted"][places] |= leaps["is_piloted"] | needs_a_run_up
        waypoints["is_timed"][places] |= leaps["is_timed"]
        takeoff_x, takeoff_y = self.grid.cells(leaps["source"])
        waypoints["takeoff_x"][places], waypoints["takeoff_y"][places] = takeoff_x - x, takeoff_y - y
        waypoints["landing_x"][places], waypoints["landing_y"][places] = landing_x - x, landing_y - y
        return waypoints

    def following(self, other: "PlannedRoute") -> "PlannedRoute":
        """On the other's path it does as the other does, so routes that agree somewhere share their sections there."""
        next_move = self.next_move.copy()
        next_move[other.path["source"]] = other.steps
        return replace(self, next_move=next_move)

    def diverted(self, steps: Integers, preferred: Integers) -> "PlannedRoute":
        """Along these steps. Off them it makes the preferred moves, unless those lead round in a circle."""
        next_move = preferred.copy()
        next_move[self.moves["source"][steps]] = steps
        moves = self.moves.take(next_move[next_move != NOWHERE])
        is_lost = _costs_to_win(len(next_move), moves, np.ones(len(moves), np.int64)) == UNREACHED
        is_lost[self.moves["source"][steps]] = False
        return replace(self, next_move=np.where(is_lost, self.next_move, next_move))


def offsets(moves: Table, grid: Grid) -> tuple[Integers, Integers]:
    """The tiles travelled, which through a teleporter are none."""
    (x, y), (to_x, to_y), travels = grid.cells(moves["source"]), grid.cells(moves["target"]), ~moves["is_instant"]
    return ((to_x - x) * travels).astype(np.int64), ((to_y - y) * travels).astype(np.int64)


def lengths_of(moves: Table, grid: Grid) -> Integers:
    """In tiles along a route."""
    dx, dy = offsets(moves, grid)
    return np.maximum(np.maximum(abs(dx), abs(dy)), 1)


def near_to(moves: Table, grid: Grid) -> Mask:
    """[place]: within NEAR of the straight lines that these moves make."""
    (x, y), (to_x, to_y), lengths = grid.cells(moves["source"]), grid.cells(moves["target"]), lengths_of(moves, grid)
    move = np.repeat(np.arange(len(moves)), lengths + 1)
    share = (np.arange(len(move)) - (np.cumsum(lengths + 1) - lengths - 1)[move]) / lengths[move]
    columns, rows = (at[move] + np.rint(share * (to - at)[move]).astype(int) for at, to in ((x, to_x), (y, to_y)))
    near, side = np.zeros((grid.rows + 1 + 2 * NEAR, grid.columns + 2 * NEAR), bool), np.arange(2 * NEAR + 1)
    square = (side[:, None] * near.shape[1] + side).ravel()
    near.ravel()[((rows + 1) * near.shape[1] + columns)[:, None] + square] = True
    return near[NEAR:-NEAR, NEAR:-NEAR].ravel()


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
