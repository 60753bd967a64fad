"""What a designer can tune in `sonic`. The defaults are PEAK's."""

from pydantic import Field

from engines.sideview.settings import SpringSettings, own_default


class SonicSettings(SpringSettings):
    jump_height: float = own_default("jump_height", 6.779)
    time_to_apex: float = own_default("time_to_apex", 0.628)
    fall_gravity: float = own_default("fall_gravity", 1.818)
    fall_cap: float = own_default("fall_cap", 18.75)
    jump_cut: float = own_default("jump_cut", 1)
    cut_speed: float = own_default("cut_speed", 16.25)
    coyote_time: float = own_default("coyote_time", 0.1)
    jump_buffer: float = own_default("jump_buffer", 0.133)
    walk_speed: float = own_default("walk_speed", 5.625)
    run_speed: float = own_default("run_speed", 11.875)
    acceleration: float = own_default("acceleration", 18.75)
    walk_effort: float = own_default("walk_effort", 0.333)
    friction: float = own_default("friction", 18.75)
    skid: float = own_default("skid", 56.25)
    air_control: float = own_default("air_control", 2)
    air_friction: float = own_default("air_friction", 0)
    spring_height: float = own_default("spring_height", 6.779)
    body_width: float = own_default("body_width", 0.75)
    body_height: float = own_default("body_height", 1)
    jump_bonus: float = Field(2.5, ge=0, le=4, description="Most take-off speed that running adds, in tiles a second")
    slope_pull: float = Field(2.75, ge=0, le=100, description="Acceleration down a slope, times its sine")
    roll_friction: float = Field(6.25, ge=0, le=2400, description="Friction while rolling")
    dash_speed: float = Field(9.375, ge=1, le=30, description="Tiles a second of a spin dash before any tap")
    dash_per_tap: float = Field(1.875, ge=0, le=30, description="What each tap of jump adds to it")
    top_dash_speed: float = Field(17.5, ge=1, le=30, description="The most that taps can make it")
