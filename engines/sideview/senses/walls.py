"""What a wall jumper who knows the route senses besides the usual: walls, and the block under it giving way."""

from math import floor
from typing import Any

from engines.compiling import inner
from engines.hooks import Vector
from engines.route import Belief
from engines.sideview.choices import LOOKAHEAD_LABELS, OWN_AT
from engines.sideview.collision import traits_at
from engines.sideview.data import CRUMBLING, Terrain
from engines.sideview.engine_state import MOST_CRACKS, EngineState
from engines.sideview.tiles.changing import CRACK_REACH, crack_at

LABELS = (*LOOKAHEAD_LABELS, "wall ahead", "wall behind", "no steering", "hold crumbles", "crumbling ahead")


@inner
def _crumbling(state: EngineState, world: Terrain, column: int, row: int, lead: int) -> float:
    """0 for a tile that stays; for a crumbling one, from a half when whole to 1 as it goes."""
    if not traits_at(state, world.cells, column, row) & CRUMBLING:
        return 0.0
    number = crack_at(state, column, row)
    if number == state.cracked:
        return 0.5
    left = state.cracks[number % MOST_CRACKS].due - state.frame - lead
    return float(1 - 0.5 * max(left, 0) / world.tuning.crumble_frames)


@inner
def sense_walls(hero: Any, state: EngineState, world: Terrain, belief: Belief, heading: int, senses: Vector) -> None:
    body = hero.body
    column, row = floor(body.x), floor(body.y - body.height / 2)
    hold_row = row if hero.wall else floor(body.y + CRACK_REACH)
    senses[OWN_AT], senses[OWN_AT + 1] = hero.wall == heading, hero.wall == -heading
    senses[OWN_AT + 2] = hero.steering_lock > 0
    senses[OWN_AT + 3] = _crumbling(state, world, column + hero.wall, hold_row, int(belief.lead))
    senses[OWN_AT + 4] = _crumbling(state, world, column + heading, row, int(belief.lead))
