"""A frame, as sprites."""

from collections.abc import Iterator

import numpy as np

from engines.bomberman import data
from engines.bomberman.building import KINDS
from engines.bomberman.data import BRICK, NOTHING, STEP_X, STEP_Y, TILE, Bomb, BombermanState, Enemy, Maze
from engines.bomberman.enemies import enemy_centre
from engines.bomberman.ground import ground_at, is_exit_open, prize_at
from engines.game import Figure, Scene
from engines.state import LOST

ENEMY_SIZE = 0.75  # tiles
STRIDE_FRAMES, PULSE_FRAMES, LAST_MOMENTS = 8, 15, 45
_PRIZES = {
    NOTHING: "air",
    data.EXTRA_BOMB: "extra_bomb",
    data.EXTRA_RANGE: "extra_range",
    data.EXTRA_SPEED: "extra_speed",
}


def _filling(sprite: str, column: int, row: int) -> Figure:
    return Figure(sprite, column + 0.5, row + 1, 1, 1)


def _tile_sprite(state: BombermanState, maze: Maze, spot: int) -> str:
    """A brick shows that it hides something, but not what."""
    if ground_at(state, maze, spot) == BRICK:
        return "brick" if maze.cells[spot].prize == NOTHING else "glinting_brick"
    return _PRIZES.get(prize_at(state, maze, spot)) or ("goal" if is_exit_open(state, maze) else "shut_goal")


def _bomb_figures(bomb: Bomb) -> Iterator[Figure]:
    column, row = int(bomb.column), int(bomb.row)
    if bomb.fuse > 0:
        is_lit = bomb.fuse // (PULSE_FRAMES if bomb.fuse > LAST_MOMENTS else PULSE_FRAMES // 3) % 2
        yield _filling("lit_bomb" if is_lit else "bomb", column, row)
        return
    yield _filling("flame", column, row)
    for step_x, step_y, arm in zip(STEP_X.tolist(), STEP_Y.tolist(), bomb.arms, strict=False):
        for length in range(1, arm + 1):
            yield _filling("flame_across" if step_x else "flame_down", column + length * step_x, row + length * step_y)


def _enemy_figure(enemy: Enemy) -> Figure:
    x, y = (units / TILE for units in enemy_centre(enemy))
    return Figure(KINDS[enemy.kind].name, x, y + ENEMY_SIZE / 2, ENEMY_SIZE, ENEMY_SIZE, enemy.heading == data.WEST)


def _player_figure(state: BombermanState, maze: Maze) -> Figure:
    sprite = ("hero_back", "hero_side", "hero", "hero_side")[state.facing]
    if (state.moved_x or state.moved_y) and state.frame // STRIDE_FRAMES % 2:
        sprite += "_step"
    size = 2 * int(maze.rules.half_body) / TILE
    sprite = "hero_down" if state.status == LOST else sprite
    return Figure(sprite, state.x, state.y + size / 2, size, size, state.facing == data.WEST)


def _readout(state: BombermanState, maze: Maze) -> str:
    parts = [f"Bombs {state.in_hand}", f"Range {state.blast_range}"]
    return " · ".join(parts + [f"Foes {state.enemy_count}"] * bool(maze.rules.is_gated))


def scene(state: BombermanState, maze: Maze, left: float, right: float) -> Scene:
    cells, stride = maze.cells, int(maze.rules.stride)
    figures = [figure for bomb in state.bombs[: state.bomb_count] for figure in _bomb_figures(bomb)]
    figures += map(_enemy_figure, state.enemies[: state.enemy_count])
    marks, columns = np.unpackbits(np.asarray(state.marks), bitorder="little"), np.arange(len(cells)) % stride - 1
    may_differ = (cells["prize"] != NOTHING) | ((cells["ground"] == BRICK) & (marks[cells["broken_mark"]] == 1))
    spots = np.flatnonzero(may_differ & (columns >= left - 1) & (columns <= right)).tolist()
    changed = [(spot % stride - 1, spot // stride - 1, _tile_sprite(state, maze, spot)) for spot in spots]
    return Scene(_player_figure(state, maze), figures, changed, _readout(state, maze))
