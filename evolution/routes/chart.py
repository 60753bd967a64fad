"""Ways through a level: for each place, the next move toward the goal.

Costs are whole numbers and ties go by the survey's order, so a way changes only near an edit.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from engines.graph import UNREACHED, Integers, distances_to
from engines.records import Table, table
from engines.route import HORIZON, IMPROVISED, NOWHERE, WALK, Move, Survey, Waypoint, cell_of, place_of
from engines.stage import Stage
from evolution.players.personas import Persona
from evolution.results.replay import Replay

TILE_COST = 10
CLIMB_COST = 3  # for each tile up or down
PICKUP_WORTH = 100  # to a persona with all the greed that there is
IMPROVISED_RISK = 3000
UNABLE_COST = 1_000_000  # for a move that needs a control which the persona never uses

TASTE = 0.06  # share of its cost by which a tile is cheaper for each row nearer the height that a player likes
TASTE_ROWS = 10
LEAST_DETOUR_TILES, LEAST_DETOUR_PLACES = 3, 6  # a way must differ this much from the others to count
MOST_EXTRA_RISK = 1.25, 60  # and be no riskier than this times the plainest, plus this


@dataclass(frozen=True)
class Way:
    columns: int
    moves: Table
    next_move: Integers  # [place] -> a row of `moves`, or NOWHERE
    entrance: int

    @cached_property
    def steps(self) -> Integers:
        """The rows of `moves` from the entrance to the goal."""
        rows = [self.next_move[self.entrance]]
        targets, wins = self.moves["target"], self.moves["wins"]
        while not wins[rows[-1]]:
            rows.append(self.next_move[targets[rows[-1]]])
        return np.array(rows)

    @cached_property
    def path(self) -> Table:
        return self.moves[self.steps]

    @cached_property
    def guide(self) -> Table:
        """[place] -> Waypoint, all in section 0."""
        places = np.flatnonzero(self.next_move != NOWHERE)
        moves = self.moves[self.next_move[places]]
        dx, dy = offsets(moves, self.columns)
        lengths = np.maximum(np.maximum(abs(dx), abs(dy)), 1)
        remaining = _costs_to_win(len(self.next_move), moves, lengths)
        guide = table(Waypoint, len(self.next_move))
        guide["remaining"] = np.where(remaining == UNREACHED, NOWHERE, remaining)
        guide["heading"] = 1
        guide["heading"][places] = moves["heading"]

        for _ in range(HORIZON):
            walks_on = (moves["plan"] == WALK) & ~moves["wins"]
            moves[walks_on] = self.moves[self.next_move[moves["target"][walks_on]]]
        leaps, places = moves[moves["plan"] != WALK], places[moves["plan"] != WALK]
        (x, y), (landing_x, landing_y) = cell_of(places, self.columns), cell_of(leaps["target"], self.columns)
        guide["plan"] = WALK
        guide["plan"][places], guide["leap_heading"][places] = leaps["plan"], leaps["heading"]
        guide["takeoff_x"][places] = cell_of(leaps["source"], self.columns)[0] - x
        guide["landing_x"][places], guide["landing_y"][places] = landing_x - x, landing_y - y
        return guide

    def leap_from(self, place: int) -> Move | None:
        """The next leap within the horizon of a place."""
        for _ in range(HORIZON + 1):
            move: Move = self.moves[self.next_move[place]]
            if move.plan != WALK or move.wins:
                return None if move.plan == WALK else move
            place = move.target
        return None


def offsets(moves: Table, columns: int) -> tuple[Integers, Integers]:
    (x, y), (to_x, to_y) = cell_of(moves["source"], columns), cell_of(moves["target"], columns)
    return (to_x - x).astype(np.int64), (to_y - y).astype(np.int64)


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


def with_improvised_moves(survey: Survey, stage: Stage, win: Replay) -> Survey:
    """Adds the hops of a winning replay, for levels that the surveyed moves alone cannot finish."""
    columns, actions = stage.level.columns, win.actions
    trace = stage.advance(win.start(stage), actions)
    frames = np.flatnonzero(trace["place"][:-1] != NOWHERE)
    end = place_of(int(trace["x"][-1]), int(np.clip(trace["y"][-1], 0, stage.level.rows - 1)), columns)
    moves = table(Move, len(frames) + 1)
    moves["source"] = [survey.entrance, *trace["place"][frames]]
    moves["target"] = [*trace["place"][frames], end]
    moves["needs"] = np.bitwise_or.reduceat(actions, np.insert(frames + 1, 0, 0))
    moves["heading"] = np.where(offsets(moves, columns)[0] < 0, -1, 1)
    moves["plan"], moves["risk"], moves["wins"][-1] = IMPROVISED, IMPROVISED_RISK, True
    moves = moves[(moves["source"] != moves["target"]) | moves["wins"]]
    return survey._replace(moves=np.concatenate([survey.moves, moves], dtype=moves.dtype))


def _is_a_real_alternative(way: Way, others: list[Way], forbidden: int) -> bool:
    def total(of: Way) -> tuple[int, int]:
        return int(of.path["risk"].sum()), int(np.count_nonzero(of.path["needs"] & forbidden))

    (risk, unable), (plain_risk, plain_unable) = total(way), total(others[0])
    if risk > plain_risk * MOST_EXTRA_RISK[0] + MOST_EXTRA_RISK[1] or unable > plain_unable:
        return False
    x, y = cell_of(way.path["source"], way.columns)
    return all(np.count_nonzero(~_near(other)[y + 1, x]) >= LEAST_DETOUR_PLACES for other in others)


def _near(way: Way) -> NDArray[np.bool_]:
    """[place row, column]: nearer to the way than a detour is."""
    near = np.zeros(len(way.next_move), bool).reshape(-1, way.columns)
    reach = LEAST_DETOUR_TILES - 1
    for row, column in zip(*divmod(way.path["source"], way.columns), strict=True):
        near[max(row - reach, 0) : row + reach + 1, max(column - reach, 0) : column + reach + 1] = True
    return near


def chart(stage: Stage, survey: Survey, persona: Persona) -> list[Way]:
    """The persona's plainest way, then a high road and a low road where the level really offers them."""
    moves, columns, place_count = survey.moves, stage.level.columns, len(survey.rests)
    forbidden = stage.game.bits_of(persona.never)
    dx, dy = offsets(moves, columns)
    fixed = CLIMB_COST * abs(dy) + persona.caution * moves["risk"] - persona.greed * PICKUP_WORTH * moves["pickups"]
    depth = np.maximum(cell_of(moves["source"], columns)[1], cell_of(moves["target"], columns)[1]) - stage.spawn[1]

    def way_with(taste: float) -> Way:
        travel = TILE_COST * abs(dx) * (1 + taste * np.clip(depth, -TASTE_ROWS, TASTE_ROWS))
        costs = np.maximum(np.rint(travel + fixed), 1).astype(np.int64) + UNABLE_COST * (
            moves["needs"] & forbidden != 0
        )
        return Way(columns, moves, _cheapest_moves(place_count, moves, costs), survey.entrance)

    ways = [way_with(0)]
    for way in (way_with(TASTE), way_with(-TASTE)):
        if _is_a_real_alternative(way, ways, forbidden):
            # Off its path it acts as the plainest way does, so the two share every section where they agree.
            next_move = ways[0].next_move.copy()
            next_move[way.path["source"]] = way.steps
            ways.append(Way(columns, moves, next_move, survey.entrance))
    return ways
