"""`megaman`: ladders, a gun and a boss. The numbers are PEAK's."""

from engines.game import Cause
from engines.sideview.actors.kinds import KINDS
from engines.sideview.buttons import CONTROLS_WITH_UP
from engines.sideview.engine_state import GUN_SENSES
from engines.sideview.game import TERRAIN_CAUSES
from engines.sideview.presets.megaman_practice import practice_level
from engines.sideview.presets.preset import preset, settings_of, tile
from engines.sideview.settings import MovementSettings
from levels.legend import Role

_DAMAGE = {"gunner": 4, "bat": 4, "boss": 6, "enemy_shot": 4, "boss_shot": 5}

MEGAMAN = preset(
    "megaman",
    "Run and gun",
    tiles=(
        tile("air"),
        tile("ground"),
        tile("stone", "|"),
        *map(tile, ("one_way", "ladder", "backdrop", "spawn")),
        tile("goal", help="Touch it to win, unless the level has a boss"),
        tile("energy", "C"),
        tile("spikes", help="Take all health"),
        tile("pit"),
        tile("gunner", "M"),
        tile("bat", "B"),
        tile("boss", "X", role=Role.GOAL, help="Chases, jumps and fires. Beating it is the only win"),
    ),
    settings=settings_of(
        "MegaManSettings",
        MovementSettings,
        time_limit=400,
        jump_height=3.122,
        time_to_apex=0.365,
        fall_gravity=1,
        fall_cap=28.125,
        jump_cut=0.55,
        jump_repeats=True,
        coyote_time=0,
        jump_buffer=0,
        walk_speed=7.5,
        run_speed=10,
        acceleration=87.5,
        friction=81.25,
        skid=87.5,
        air_control=1,
        air_friction=81.25,
        body_width=0.625,
        body_height=0.875,
        climb_speed=5.938,
        health=28,
        safe_time=0.75,
        shot_speed=23.75,
        shot_cooldown=0.16,
        most_shots=3,
        enemy_shot_speed=13.125,
        boss_health=24,
    ),
    controls=CONTROLS_WITH_UP,
    causes=(
        *TERRAIN_CAUSES,
        Cause("gunner", "lose their last health to a gunner", builds_up=True),
        Cause("bat", "lose their last health to a bat", builds_up=True),
        Cause("boss", "are crushed by the boss", builds_up=True),
        Cause("shot", "are shot down", builds_up=True),
    ),
    practice=practice_level,
    kinds={name: row._replace(damage=_DAMAGE.get(name, 1)) for name, row in KINDS.items()},
    fixed={"gun": True, "stomp": False, "ladders_pass": "no_floors"},
    senses=GUN_SENSES,
    ends_with_a_boss=True,
)
