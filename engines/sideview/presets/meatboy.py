"""`meatboy`: wall jumps, saws and crumbling blocks. The numbers are PEAK's."""

from engines.sideview.actors.kinds import KINDS
from engines.sideview.buttons import MOVEMENT_CONTROLS
from engines.sideview.engine_state import WALL_SENSES
from engines.sideview.game import TERRAIN_CAUSES
from engines.sideview.presets.meatboy_practice import practice_level
from engines.sideview.presets.preset import SAW_CAUSE, preset, settings_of, tile
from engines.sideview.settings import MovementSettings
from levels.level import MovingPlatform, Saw

MEATBOY = preset(
    "meatboy",
    "Walls and saws",
    tiles=(
        tile("air"),
        tile("ground"),
        tile("stone", "|"),
        *map(tile, ("one_way", "crumbling", "backdrop", "spawn", "goal")),
        tile("token", "C"),
        tile("saw"),
        tile("spikes", help="Deadly"),
        tile("pit"),
    ),
    settings=settings_of(
        "MeatBoySettings",
        MovementSettings,
        jump_height=3.272,
        time_to_apex=0.4445,
        fall_gravity=1,
        fall_cap=43.75,
        jump_cut=1,
        cut_speed=4.688,
        coyote_time=0.1,
        walk_speed=9.375,
        run_speed=18.75,
        acceleration=150,
        walk_effort=0.542,
        friction=112.5,
        skid=218.75,
        air_control=1,
        air_friction=9.375,
        body_width=0.5625,
        body_height=0.8125,
        wall_slide_speed=8.75,
        wall_jump_height=4.809,
        wall_push=19.375,
        wall_push_away=25,
        wall_jump_lock=0.1,
        crumble_time=0.5,
    ),
    controls=MOVEMENT_CONTROLS,
    causes=(*TERRAIN_CAUSES, SAW_CAUSE),
    practice=practice_level,
    moving_parts=(MovingPlatform, Saw),
    kinds=KINDS,
    fixed={"wall_jump": True},
    senses=WALL_SENSES,
    scores_cells=True,
)
