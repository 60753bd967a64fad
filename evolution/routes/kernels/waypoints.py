"""Turns each node's next move into what a player knows there, and cuts that out for a section."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from engines.compiling import entry, inner
from engines.graph import Integers
from engines.records import Table, assign
from engines.route import HORIZON, NOWHERE, WALK, Mask, Move, Waypoint, cell_of

_UNKNOWN, _ON_THE_TRAIL = -2, -3


@inner
def _cell(node: Any, columns: int, plane: int) -> tuple[int, int]:
    return cell_of(int(node) % plane, columns)


@inner
def _offset(move: Move, columns: int, plane: int) -> tuple[int, int]:
    """The tiles travelled, which through a teleporter are none."""
    (x, y), (to_x, to_y) = _cell(move.source, columns, plane), _cell(move.target, columns, plane)
    return (0, 0) if move.is_instant else (to_x - x, to_y - y)


@inner
def _length(move: Move, columns: int, plane: int) -> int:
    dx, dy = _offset(move, columns, plane)
    return max(abs(dx), abs(dy), 1)


@entry
def measure_moves(moves: Table, columns: int, plane: int, dx: Integers, dy: Integers, lengths: Integers) -> None:
    for index in range(len(moves)):
        dx[index], dy[index] = _offset(moves[index], columns, plane)
        lengths[index] = _length(moves[index], columns, plane)


@entry
def measure_remaining(
    moves: Table, next_move: Integers, columns: int, plane: int, trail: Integers, remaining: Integers
) -> None:
    """The tiles from each node to the goal. NOWHERE if its moves end, or go round in a circle."""
    for node in range(len(remaining)):
        remaining[node] = NOWHERE if next_move[node] == NOWHERE else _UNKNOWN
    for first in range(len(remaining)):
        node, count, left = first, 0, remaining[first]
        while left == _UNKNOWN:
            trail[count], remaining[node], move = node, _ON_THE_TRAIL, moves[next_move[node]]
            node, count = int(move.target), count + 1
            left = 0 if move.wins else remaining[node]
        for index in range(count - 1, -1, -1):
            left = NOWHERE if left < 0 else left + _length(moves[next_move[trail[index]]], columns, plane)
            remaining[trail[index]] = left


@inner
def _move_ahead(moves: Table, next_move: Integers, node: int, plane: int) -> Move:
    """The first that is not a walk on the same layer, or else the one at the horizon."""
    row = next_move[node]
    for _ in range(HORIZON):
        move = moves[row]
        keeps_its_layer = move.source // plane == move.target // plane
        if move.plan != WALK or move.wins or not keeps_its_layer or next_move[move.target] == NOWHERE:
            break
        row = next_move[move.target]
    return moves[row]  # type: ignore[no-any-return]


@inner
def _note_leap(waypoint: Waypoint, node: int, leap: Move, columns: int, plane: int) -> None:
    x, y = _cell(node, columns, plane)
    takeoff_x, takeoff_y = _cell(leap.source, columns, plane)
    landing_x, landing_y = _cell(leap.target, columns, plane)
    waypoint.takeoff_x, waypoint.takeoff_y = takeoff_x - x, takeoff_y - y
    waypoint.landing_x, waypoint.landing_y = landing_x - x, landing_y - y
    waypoint.plan, waypoint.leap_heading, waypoint.script = leap.plan, leap.heading, leap.script
    # Networks take off as they turn, with no speed.
    needs_a_run_up = waypoint.heading != leap.heading and leap.needs != 0 and waypoint.climb == 0
    waypoint.is_piloted |= leap.is_piloted or needs_a_run_up
    waypoint.is_timed |= leap.is_timed


@entry
def fill_waypoints(
    moves: Table, next_move: Integers, remaining: Integers, rests: Mask, columns: int, plane: int, waypoints: Table
) -> None:
    for node in range(len(waypoints)):
        waypoint = waypoints[node]
        waypoint.remaining, waypoint.rests, waypoint.heading, waypoint.plan = remaining[node], rests[node], 1, WALK
        if next_move[node] != NOWHERE:
            move, ahead = moves[next_move[node]], _move_ahead(moves, next_move, node, plane)
            dx, dy = _offset(move, columns, plane)
            waypoint.heading, waypoint.buttons = move.heading, move.buttons
            waypoint.is_piloted, waypoint.is_timed = move.is_piloted, move.is_timed
            waypoint.climb = max(min(dy, 1), -1) if dx == 0 and move.plan == WALK else 0
            if ahead.plan != WALK:
                _note_leap(waypoint, node, ahead, columns, plane)


@inner
def _forget_leap(waypoint: Waypoint) -> None:
    waypoint.plan, waypoint.leap_heading, waypoint.script = WALK, 0, 0
    waypoint.takeoff_x = waypoint.takeoff_y = waypoint.landing_x = waypoint.landing_y = 0


@entry
def cut_waypoints(whole: Table, left: int, top: int, finish: int, last_heading: int, cut: Table) -> None:
    """Both are [layer, row, column], and `cut` starts as zeros. `finish` is in tiles from the goal.

    Nothing is kept that would tie a section to edits beyond it: places past the finish all count alike, and a leap that
    lands outside is forgotten.
    """
    layers, rows, columns = cut.shape
    for layer in range(layers):
        for row in range(rows):
            for column in range(columns):
                known, waypoint = whole[layer, top + row, left + column], cut[layer, row, column]
                if finish and NOWHERE < known.remaining <= finish:
                    waypoint.plan, waypoint.heading = WALK, last_heading
                    continue
                assign(waypoint, known)
                waypoint.remaining = max(known.remaining - finish, NOWHERE)
                if not (0 <= column + known.landing_x < columns and 0 <= row + known.landing_y < rows):
                    _forget_leap(waypoint)


@entry
def mark_lines(moves: Table, columns: int, plane: int, reach: int, near: NDArray[np.bool_]) -> None:
    """Sets `near[row + 1, column]` within reach of the straight line that each move makes."""
    for index in range(len(moves)):
        move = moves[index]
        (x, y), (to_x, to_y) = _cell(move.source, columns, plane), _cell(move.target, columns, plane)
        length = _length(move, columns, plane)
        for step in range(length + 1):
            column, row = x + round(step / length * (to_x - x)), y + round(step / length * (to_y - y)) + 1
            for down in range(max(row - reach, 0), min(row + reach + 1, len(near))):
                for across in range(max(column - reach, 0), min(column + reach + 1, columns)):
                    near[down, across] = True
