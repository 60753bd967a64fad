"""Fuses, blasts and chain reactions. A ticking bomb always knows what it would burn, and when."""

from engines.bomberman.data import (
    BRICK,
    EAST,
    FLOOR,
    MOST_BOMBS,
    NEVER,
    NORTH,
    SOUTH,
    WALL,
    WEST,
    Bomb,
    BombermanState,
    Maze,
)
from engines.bomberman.enemies import enemy_cell, turn_back_from
from engines.bomberman.ground import ground_at, has_bomb, set_mark, spot_of, spot_step
from engines.compiling import inner


@inner
def tiles_from_blast(bomb: Bomb, column: int, row: int) -> int:
    dx, dy = column - int(bomb.column), row - int(bomb.row)
    past_x = max(dx - int(bomb.arms[EAST]), -dx - int(bomb.arms[WEST]), 0)
    past_y = max(dy - int(bomb.arms[SOUTH]), -dy - int(bomb.arms[NORTH]), 0)
    return min(past_x + abs(dy), past_y + abs(dx))


@inner
def frames_until_burning(state: BombermanState, column: int, row: int) -> int:
    """0 or less while the cell burns; NEVER if no bomb threatens it."""
    soonest = NEVER
    for index in range(state.bomb_count):
        if tiles_from_blast(state.bombs[index], column, row) == 0:
            soonest = min(soonest, int(state.bombs[index].fuse))
    return soonest


@inner
def arm_length(state: BombermanState, maze: Maze, spot: int, direction: int, blast_range: int) -> int:
    """An arm stops before a wall, or on the first brick."""
    step = spot_step(maze, direction)
    for length in range(1, blast_range + 1):
        ground = ground_at(state, maze, spot + length * step)
        if ground != FLOOR:
            return length - 1 if ground == WALL else length
    return blast_range


@inner
def measure_arms(state: BombermanState, maze: Maze, bomb: Bomb) -> None:
    spot = spot_of(maze, bomb.column, bomb.row)
    for direction in range(4):
        bomb.arms[direction] = arm_length(state, maze, spot, direction, int(bomb.blast_range))


@inner
def bricks_in_reach(state: BombermanState, maze: Maze, spot: int, blast_range: int) -> int:
    count = 0
    for direction in range(4):
        end = spot + arm_length(state, maze, spot, direction, blast_range) * spot_step(maze, direction)
        count += ground_at(state, maze, end) == BRICK
    return count


@inner
def _rewire(state: BombermanState, maze: Maze) -> None:
    """After a bomb is laid or a brick broken: each ticking bomb's arms, and its fuse cut to that of its chain."""
    for index in range(state.bomb_count):
        if state.bombs[index].fuse > 0:
            measure_arms(state, maze, state.bombs[index])
    is_settled = False
    while not is_settled:
        is_settled = True
        for index in range(state.bomb_count):
            bomb = state.bombs[index]
            due = max(frames_until_burning(state, int(bomb.column), int(bomb.row)), 1)
            if due < bomb.fuse:
                bomb.fuse, is_settled = due, False


@inner
def can_lay(state: BombermanState, column: int, row: int) -> bool:
    return state.in_hand > 0 and state.bomb_count < MOST_BOMBS and not has_bomb(state, column, row)


@inner
def _lay(state: BombermanState, maze: Maze, column: int, row: int) -> None:
    bomb = state.bombs[state.bomb_count]
    bomb.column, bomb.row, bomb.was_useful = column, row, False
    bomb.fuse, bomb.blast_range = maze.rules.fuse, state.blast_range
    state.bomb_count += 1
    state.in_hand -= 1
    for index in range(state.enemy_count):
        turn_back_from(state.enemies[index], column, row)


@inner
def _burst(state: BombermanState, maze: Maze, bomb: Bomb) -> None:
    state.in_hand += 1
    for direction in range(4):
        end = spot_of(maze, bomb.column, bomb.row) + int(bomb.arms[direction]) * spot_step(maze, direction)
        if ground_at(state, maze, end) == BRICK:
            set_mark(state, maze.cells[end].broken_mark)
            state.last_broken, bomb.was_useful = end, True
            state.score.bricks += 1
    for index in range(state.enemy_count):
        column, row = enemy_cell(state.enemies[index])
        miss = tiles_from_blast(bomb, column, row)
        state.score.nearest_miss = min(state.score.nearest_miss, miss)
        bomb.was_useful |= miss <= 1


@inner
def tend_bombs(state: BombermanState, maze: Maze, lays: bool, column: int, row: int) -> None:
    """One frame of every fuse and flame, then the player's new bomb, if any."""
    kept, has_changed = 0, False
    for index in range(state.bomb_count):
        bomb = state.bombs[index]
        bomb.fuse -= 1
        if bomb.fuse == 0:
            _burst(state, maze, bomb)
            has_changed = True
        if bomb.fuse > -maze.rules.flame:
            state.bombs[kept] = bomb
            kept += 1
        else:
            state.score.blasts_survived += 1
            state.score.useful_blasts += bomb.was_useful
    state.bomb_count = kept
    if lays and can_lay(state, column, row):
        _lay(state, maze, column, row)
        has_changed = True
    if has_changed:
        _rewire(state, maze)
