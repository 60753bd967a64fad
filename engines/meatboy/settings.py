"""What a designer can tune in `meatboy`. The defaults are PEAK's."""

from pydantic import Field

from engines.sideview.settings import MovementSettings, own_default


class MeatBoySettings(MovementSettings):
    jump_height: float = own_default("jump_height", 3.272)
    time_to_apex: float = own_default("time_to_apex", 0.4445)
    fall_gravity: float = own_default("fall_gravity", 1)
    fall_cap: float = own_default("fall_cap", 43.75)
    jump_cut: float = own_default("jump_cut", 1)
    cut_speed: float = own_default("cut_speed", 4.688)
    coyote_time: float = own_default("coyote_time", 0.1)
    walk_speed: float = own_default("walk_speed", 9.375)
    run_speed: float = own_default("run_speed", 18.75)
    acceleration: float = own_default("acceleration", 150)
    walk_effort: float = own_default("walk_effort", 0.542)
    friction: float = own_default("friction", 112.5)
    skid: float = own_default("skid", 218.75)
    air_control: float = own_default("air_control", 1)
    air_friction: float = own_default("air_friction", 9.375)
    body_width: float = own_default("body_width", 0.5625)
    body_height: float = own_default("body_height", 0.8125)
    wall_slide_speed: float = Field(8.75, ge=0, le=40, description="Fastest fall while pushing into a wall")
    wall_jump_height: float = Field(4.809, ge=0.5, le=16, description="Tiles that a held wall jump rises")
    wall_push: float = Field(19.375, ge=0.5, le=40, description="Tiles a second at which it leaves the wall")
    wall_push_away: float = Field(25, ge=0.5, le=40, description="The same while steering away from the wall")
    wall_jump_lock: float = Field(0.1, ge=0, le=1, description="Seconds without steering after a wall jump")
    crumble_time: float = Field(0.5, ge=0.05, le=2, description="Seconds for which a touched crumbling block holds")
