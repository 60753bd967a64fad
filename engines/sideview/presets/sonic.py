"""`sonic`: slopes, a spin dash and rings. The numbers are PEAK's."""

from engines.game import Cause
from engines.sideview.actors.kinds import KINDS
from engines.sideview.buttons import DOWN_CONTROL, MOVEMENT_CONTROLS
from engines.sideview.engine_state import SPIN_SENSES
from engines.sideview.game import TERRAIN_CAUSES
from engines.sideview.presets.preset import preset, settings_of, tile
from engines.sideview.presets.sonic_practice import practice_level
from engines.sideview.settings import SpringSettings

_PIT, _SPIKES = TERRAIN_CAUSES

SONIC = preset(
    "sonic",
    "Speed and slopes",
    tiles=(
        tile("air"),
        tile("ground"),
        tile("stone", "|"),
        *map(tile, ("one_way", "steep_up", "steep_down", "low_up", "high_up", "high_down", "low_down", "dip", "hump")),
        tile("spring", "S", like="low_spring"),
        *map(tile, ("backdrop", "spawn", "goal")),
        tile("ring", "C"),
        tile("spikes", help="One hit"),
        tile("pit"),
        tile("crawler", "E", help="Patrols its floor; a jump or a roll beats it"),
    ),
    settings=settings_of(
        "SonicSettings",
        SpringSettings,
        jump_height=6.779,
        time_to_apex=0.628,
        fall_gravity=1.818,
        fall_cap=18.75,
        jump_cut=1,
        cut_speed=16.25,
        coyote_time=0.1,
        jump_buffer=0.133,
        walk_speed=5.625,
        run_speed=11.875,
        acceleration=18.75,
        walk_effort=0.333,
        friction=18.75,
        skid=56.25,
        air_control=2,
        air_friction=0,
        spring_height=6.779,
        body_width=0.75,
        body_height=1,
        jump_bonus=2.5,
        slope_pull=2.75,
        roll_friction=6.25,
        dash_speed=9.375,
        dash_per_tap=1.875,
        top_dash_speed=17.5,
    ),
    controls=(*MOVEMENT_CONTROLS, DOWN_CONTROL),
    causes=(
        _PIT,
        _SPIKES._replace(builds_up=True),
        Cause("crawler", "run into a crawler with no rings", builds_up=True),
    ),
    practice=practice_level,
    kinds=KINDS,
    fixed={"spin": True, "momentum": True, "stomp": False},
    senses=SPIN_SENSES,
    always_has_shapes=True,
)
