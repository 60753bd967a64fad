"""What a designer can tune in `megaman`. The defaults are PEAK's."""

from pydantic import Field

from engines.sideview.settings import MovementSettings, own_default

MOST_SHOTS = 8


class MegaManSettings(MovementSettings):
    time_limit: float = own_default("time_limit", 400)
    jump_height: float = own_default("jump_height", 3.122)
    time_to_apex: float = own_default("time_to_apex", 0.365)
    fall_gravity: float = own_default("fall_gravity", 1)
    fall_cap: float = own_default("fall_cap", 28.125)
    jump_cut: float = own_default("jump_cut", 0.55)
    jump_repeats: bool = own_default("jump_repeats", True)
    coyote_time: float = own_default("coyote_time", 0)
    jump_buffer: float = own_default("jump_buffer", 0)
    walk_speed: float = own_default("walk_speed", 7.5)
    run_speed: float = own_default("run_speed", 10)
    acceleration: float = own_default("acceleration", 87.5)
    friction: float = own_default("friction", 81.25)
    skid: float = own_default("skid", 87.5)
    air_control: float = own_default("air_control", 1)
    air_friction: float = own_default("air_friction", 81.25)
    body_width: float = own_default("body_width", 0.625)
    body_height: float = own_default("body_height", 0.875)
    climb_speed: float = Field(5.938, ge=0.5, le=20, description="Tiles a second on a ladder")
    health: int = Field(28, ge=1, le=999, description="A touch or a shot costs 4; the boss's cost 6 and 5")
    safe_time: float = Field(0.75, ge=0, le=10, description="Seconds without harm after a hit")
    shot_speed: float = Field(23.75, ge=2, le=40, description="Tiles a second")
    shot_cooldown: float = Field(0.16, ge=0, le=5, description="Least seconds between shots")
    most_shots: int = Field(3, ge=0, le=MOST_SHOTS, description="Of the player's in the air at once")
    enemy_shot_speed: float = Field(13.125, ge=2, le=40, description="Tiles a second")
    boss_health: int = Field(24, ge=1, le=999, description="Shots that a boss takes")
