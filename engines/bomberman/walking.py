"""How the player moves: each axis by itself, and sliding into a lane when a corner is in the way."""

from engines.bomberman.data import DOWN, FLOOR, HALF_TILE, LEFT, RIGHT, SPRINT, TILE, UP, BombermanState, Maze
from engines.bomberman.ground import ground_at, has_bomb, spot_of
from engines.compiling import inner


@inner
def push_of(action: int) -> tuple[int, int]:
    return int(action & RIGHT != 0) - int(action & LEFT != 0), int(action & DOWN != 0) - int(action & UP != 0)


@inner
def pace_of(state: BombermanState, maze: Maze, action: int) -> int:
    return int(maze.rules.run_pace if state.is_quick or action & SPRINT else maze.rules.walk_pace)


@inner
def _is_open(state: BombermanState, maze: Maze, ahead: int, lane: int, is_across: bool) -> bool:
    column, row = (ahead, lane) if is_across else (lane, ahead)
    return ground_at(state, maze, spot_of(maze, column, row)) == FLOOR and not has_bomb(state, column, row)


@inner
def _advance(
    state: BombermanState, maze: Maze, along: int, aside: int, step: int, is_across: bool, may_slide: bool
) -> tuple[int, int]:
    """Only a cell that the body is about to enter can stop it, so a bomb turns solid once it has been left."""
    half = int(maze.rules.half_body)
    edge = along + half - 1 if step > 0 else along - half
    ahead = (edge + step) // TILE
    if ahead == edge // TILE:
        return along + step, aside
    first, last = (aside - half) // TILE, (aside + half - 1) // TILE
    open_count, open_lane = 0, first
    for lane in range(first, last + 1):
        if _is_open(state, maze, ahead, lane, is_across):
            open_count, open_lane = open_count + 1, lane
    if open_count > last - first:
        return along + step, aside
    if open_count and may_slide:
        middle, play = open_lane * TILE + HALF_TILE, HALF_TILE - half
        in_lane = min(max(aside, middle - play), middle + play)
        aside += min(max(in_lane - aside, -abs(step)), abs(step))
    return (ahead * TILE - half if step > 0 else (ahead + 1) * TILE + half), aside


@inner
def walk(state: BombermanState, maze: Maze, x: int, y: int, action: int) -> tuple[int, int]:
    """Where one frame of this action takes a player who is at x, y."""
    across, down = push_of(action)
    pace = pace_of(state, maze, action)
    if across:
        x, y = _advance(state, maze, x, y, across * pace, True, down == 0)
    if down:
        y, x = _advance(state, maze, y, x, down * pace, False, across == 0)
    return x, y
