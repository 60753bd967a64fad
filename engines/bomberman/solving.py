"""Which states the solver tells apart, and which it favours."""

from engines.bomberman.bombs import bricks_in_reach, frames_until_burning, tiles_from_blast
from engines.bomberman.data import MOST_SPOTS, NEVER, NONE, TILE, Bomb, BombermanState, Maze
from engines.bomberman.enemies import enemy_cell
from engines.bomberman.ground import is_exit_open, player_cell, spot_of
from engines.compiling import inner
from engines.route import NOWHERE

FUSE_PHASE = 45  # frames; shorter than one of the solver's runs, so that it can wait out any fuse
MOST_PHASES = 32
DISTRICT = 2  # tiles a side
POWER_CLASSES = 4
KILL_WORTH = 40  # tiles


@inner
def work_left(state: BombermanState, maze: Maze, spot: int) -> int:
    """Never 0. Time spent counts too, as the share of the whole job that it should have paid for."""
    whole, left = max(int(state.score.first_cost), 0), max(int(maze.cells[spot].cost), 0)
    if not is_exit_open(state, maze):
        column, row = player_cell(state)
        nearest = NEVER
        for index in range(state.enemy_count):
            enemy = state.enemies[index]
            nearest = min(nearest, abs(int(enemy.column) - column) + abs(int(enemy.row) - row))
        left = whole + KILL_WORTH * int(state.enemy_count) + nearest
    whole += KILL_WORTH * len(maze.enemies) if maze.rules.is_gated else 0
    return left + whole * int(state.frame) // int(state.frame_limit) + 1


@inner
def _prey_of(state: BombermanState, maze: Maze, bomb: Bomb) -> int:
    """The spot of the enemy nearest to a bomb's blast, among those that could walk into it, or NONE."""
    prey, least = NONE, NEVER
    for index in range(state.enemy_count):
        column, row = enemy_cell(state.enemies[index])
        miss, pace = tiles_from_blast(bomb, column, row), int(maze.species[state.enemies[index].kind].pace)
        if miss < least and (miss - 1) * TILE < pace * (int(bomb.fuse) + int(maze.rules.flame)):
            prey, least = spot_of(maze, column, row), miss
    return prey


def search_key(state: BombermanState, maze: Maze) -> int:
    """With a bomb down, what counts is the bomb, its fuse and its prey, and only that the player has taken cover."""
    column, row = player_cell(state)
    key, district = int(state.kills) * POWER_CLASSES + min(int(state.pickups), POWER_CLASSES - 1), 0
    if state.bomb_count == 0:
        detail, phase, spot = int(state.last_broken), 0, spot_of(maze, column, row)
        if state.enemy_count:
            column, row = enemy_cell(state.enemies[0])
            district = spot_of(maze, column - column % DISTRICT, row - row % DISTRICT)
    else:
        if frames_until_burning(state, column, row) != NEVER:
            return NOWHERE
        bomb = state.bombs[0]
        spot, detail = spot_of(maze, bomb.column, bomb.row), _prey_of(state, maze, bomb)
        phase = 1 + (int(bomb.fuse) + int(maze.rules.flame)) // FUSE_PHASE
        if bomb.fuse <= 0:
            detail = int(state.last_broken) if bomb.was_useful else NONE
        elif bricks_in_reach(state, maze, spot, int(bomb.blast_range)):
            detail = int(state.last_broken)
        if detail == NONE:
            return NOWHERE
    return (((key * MOST_PHASES + phase) * MOST_SPOTS + district) * MOST_SPOTS + spot) * MOST_SPOTS + detail
