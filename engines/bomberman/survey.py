"""The steps between cells, and what no play can reach."""

import numpy as np

from engines.bomberman.building import costs_from, prices_of
from engines.bomberman.data import (
    BOMB,
    BRICK,
    BRICK_COST,
    EXIT,
    EXTRA_BOMB,
    FLOOR,
    NONE,
    STEP_X,
    STEP_Y,
    TILE,
    WALL,
    Maze,
)
from engines.bomberman.ground import spot_of, spot_step
from engines.records import table
from engines.route import WALK, Bounds, Mask, Move, Survey
from engines.state import FRAMES_PER_SECOND

BRICK_RISK = 10 * (BRICK_COST - 1)
UPRIGHT_RISK = 5  # ways are priced for side views, where a tile up or down costs less than one across
ENEMY_BERTH = 2  # tiles
PATIENCE, HUNTING_PATIENCE = 6 * FRAMES_PER_SECOND, 60 * FRAMES_PER_SECOND


def _by_cell(maze: Maze, by_spot: Mask) -> Mask:
    return by_spot.reshape(-1, maze.rules.stride)[1:-1, 1:-1]


def _by_place(by_cell: Mask) -> Mask:
    return np.pad(by_cell, ((1, 0), (0, 0))).ravel()


def _rests(maze: Maze) -> Mask:
    rests = _by_cell(maze, maze.cells["ground"] == FLOOR).copy()
    rows, columns = np.indices(rests.shape)
    for enemy in maze.enemies:
        rests &= abs(columns - enemy["column"]) + abs(rows - enemy["row"]) > ENEMY_BERTH
    return _by_place(rests)


def _longest_wait(maze: Maze) -> int:
    """Going round an enemy, or after one, can lead away from the exit for as long as the arena takes to cross."""
    crossing = int(maze.cells["cost"].max()) * TILE // int(maze.rules.walk_pace)
    return HUNTING_PATIENCE + crossing if len(maze.enemies) else PATIENCE + crossing // 4


def survey(maze: Maze, spawn: tuple[int, int]) -> Survey:
    """A bomb changes the whole arena and enemies roam it, so it has no sections."""
    cells, is_open = maze.cells, maze.cells["ground"] != WALL
    sources, directions = np.flatnonzero(is_open).repeat(4), np.tile(range(4), is_open.sum())
    targets = sources + np.array([spot_step(maze, direction) for direction in range(4)])[directions]
    sources, directions, targets = (it[is_open[targets]] for it in (sources, directions, targets))
    is_brick, moves = cells["ground"][targets] == BRICK, table(Move, len(sources))
    moves["source"], moves["target"] = cells["place"][sources], cells["place"][targets]
    moves["plan"], moves["heading"], moves["needs"] = WALK, np.where(STEP_X[directions] < 0, -1, 1), BOMB * is_brick
    moves["risk"] = BRICK_RISK * is_brick + UPRIGHT_RISK * abs(STEP_Y[directions])
    moves["pickups"], moves["wins"] = cells["prize"][targets] > EXIT, cells["prize"][targets] == EXIT
    entrance = int(cells["place"][spot_of(maze, *spawn)])
    return Survey(moves, _rests(maze), entrance, _longest_wait(maze), steps=0, has_sections=False)


def _can_bomb_and_live(maze: Maze, on_foot: Mask) -> bool:
    """In a straight pocket that one blast fills from either end, the first bomb to burst is fatal."""
    rows, columns = np.nonzero(_by_cell(maze, on_foot))
    has_cover = (np.ptp(rows) > 0 and np.ptp(columns) > 0) or len(rows) > maze.rules.blast_range + 1
    return bool(has_cover and (maze.rules.bombs or (maze.cells["prize"][on_foot] == EXTRA_BOMB).any()))


def bounds(maze: Maze, spawn: tuple[int, int]) -> Bounds:
    """Nothing crosses a wall, not even at a corner: no player, enemy or blast."""
    start, stride = spot_of(maze, *spawn), int(maze.rules.stride)
    reached = costs_from([start], prices_of(maze.cells, brick=0), stride) != NONE
    can_bomb = _can_bomb_and_live(maze, reached)
    if can_bomb:
        reached = costs_from([start], prices_of(maze.cells), stride) != NONE
    touchable = _by_cell(maze, reached)
    can_kill_all = can_bomb and touchable[maze.enemies["row"], maze.enemies["column"]].all()
    can_win = bool((maze.cells["prize"][reached] == EXIT).any() and (can_kill_all or not maze.rules.is_gated))
    return Bounds(can_win, touchable, _by_place(np.full(touchable.shape, not can_win)))
