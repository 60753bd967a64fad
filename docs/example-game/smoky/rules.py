"""The compiled half: what changes in a frame."""

from math import floor

from pydantic import Field

from engines.compiling import state_type
from engines.records import Int, Record
from engines.sideview.contact import collect, meet_fate, report_position
from engines.sideview.data import FIRST_ENEMY_CAUSE, FULL_SPIKES, GOAL, ONE_WAY, SOLID, SideViewState, Terrain
from engines.sideview.footing import movement_key
from engines.sideview.movement import run_and_jump, traits_touched
from engines.sideview.settings import MovementSettings
from engines.sideview.terrain import Nature, legend_and_natures
from engines.state import lose
from levels.legend import Role, Tile

LEGEND, NATURES = legend_and_natures(
    (Tile("air", ".", Role.EMPTY, "Nothing"), Nature()),
    (Tile("ground", "#", Role.SOLID, "Solid"), Nature(SOLID)),
    (Tile("stone", "X", Role.SOLID, "Solid"), Nature(SOLID)),
    (Tile("one_way", "=", Role.PLATFORM, "Holds from above"), Nature(ONE_WAY)),
    (Tile("spikes", "^", Role.HAZARD, "Deadly"), Nature(FULL_SPIKES)),
    (Tile("smoke", "~", Role.EMPTY, "Deadly once the breath runs out"), Nature()),
    (Tile("spawn", "P", Role.SPAWN, "Where the player starts"), Nature()),
    (Tile("goal", "G", Role.GOAL, "Touch it to win"), Nature(GOAL)),
)
SMOKE = LEGEND.codes["smoke"]
BY_SMOKE = FIRST_ENEMY_CAUSE


class SmokySettings(MovementSettings):
    breath: float = Field(1.5, ge=0.1, le=10, description="Seconds that the player lasts in smoke")


class Tuning(Record):
    breath_frames: Int


class SmokyState(SideViewState):
    frames_in_smoke: Int


STATES = state_type(SmokyState)


def apply_rules(state: SmokyState, world: Terrain, action: int) -> None:
    run_and_jump(state, world, action)
    report_position(state)
    row, column = floor(state.y), floor(state.x)
    # Kernels check no bounds, and the player can be above or below the level.
    is_in_smoke = 0 <= row < len(world.cells) and world.cells[row, column].tile == SMOKE
    state.frames_in_smoke = state.frames_in_smoke + 1 if is_in_smoke else 0
    if state.frames_in_smoke > world.tuning.breath_frames:
        lose(state, BY_SMOKE)
    touched = traits_touched(state.hero.body, state, world.cells)
    collect(state, world.cells, touched)
    meet_fate(state, world.cells, touched)


def search_key(state: SmokyState, world: Terrain) -> int:
    return movement_key(state, world)
