"""How the hero moves: the designer's tiles and seconds, and the kernels' tiles and frames."""

import math
from collections.abc import Iterator
from typing import Any, ClassVar, Literal, Self

from pydantic import Field, model_validator

from engines.camera import Camera
from engines.records import Int, Record, new
from engines.state import FRAMES_PER_SECOND
from levels.level import Settings

TOP_SPEED = 55.0  # tiles a second
CAMERA_SETTINGS = "camera", "camera_width", "camera_height"
NEWER_SETTINGS = "easing", "fall_easing", "enemy_turn_range", *CAMERA_SETTINGS


class MovementSettings(Settings):
    top_speed: ClassVar[float] = TOP_SPEED

    jump_height: float = Field(4.3, ge=0.5, le=16, description="Tiles that a held jump rises")
    time_to_apex: float = Field(0.38, ge=0.1, le=2, description="Seconds from take-off to the top of a jump")
    fall_gravity: float = Field(
        1.5, ge=0.25, le=5, description="Gravity while falling, as a multiple of gravity while rising"
    )
    fall_cap: float = Field(26, ge=2, le=TOP_SPEED, description="Fastest fall, in tiles a second")
    fall_easing: float = Field(
        0, ge=0, le=1, description="Share of falling gravity that has faded at the fall cap: 1 for air resistance"
    )
    jump_cut: float = Field(0.45, ge=0, le=1, description="Share of upward speed kept when jump is let go")
    cut_speed: float = Field(TOP_SPEED, ge=0, le=TOP_SPEED, description="Fastest rise once jump is let go")
    jump_repeats: bool = Field(False, description="Holding jump starts another on landing")
    coyote_time: float = Field(0.083, ge=0, le=0.5, description="Seconds past a ledge in which jump still works")
    jump_buffer: float = Field(0.1, ge=0, le=0.5, description="Seconds before landing in which a press counts")
    walk_speed: float = Field(6.8, ge=0.5, le=40, description="Tiles a second")
    run_speed: float = Field(13.3, ge=0.5, le=40, description="Tiles a second with sprint held")
    acceleration: float = Field(42, ge=1, le=2400, description="Tiles a second gained each second")
    walk_effort: float = Field(1, ge=0.05, le=1, description="Share of acceleration left without sprint")
    friction: float = Field(55, ge=0, le=2400, description="Tiles a second lost each second with nothing held")
    skid: float = Field(95, ge=1, le=2400, description="Tiles a second lost each second when turning round")
    air_control: float = Field(0.7, ge=0, le=2, description="Share of acceleration and skid left in the air")
    air_friction: float = Field(12, ge=0, le=2400, description="Friction in the air")
    easing: float = Field(
        0, ge=0, le=1, description="How much changes of speed fade as it nears its target: 1 for drag or a lerp"
    )
    body_width: float = Field(0.75, ge=0.25, le=1, description="Tiles")
    body_height: float = Field(0.9, ge=0.25, le=3, description="Tiles")
    enemy_turn_range: float = Field(
        0, ge=0, le=16, description="Tiles to the player's right within which an enemy that wakes walks away"
    )
    camera: Literal["following", "rooms"] = Field(
        "following", description="It follows the player, or jumps a screen at a time"
    )
    camera_width: float = Field(24, ge=4, le=256, description="Tiles across the player's screen")
    camera_height: float = Field(14, ge=4, le=256, description="Tiles down the player's screen")

    def __repr_args__(self) -> Iterator[tuple[str | None, Any]]:
        """Baselines hold fingerprints, which are made from this, so a newer setting shows only once it is changed."""
        usual = {name: MovementSettings.model_fields[name].default for name in NEWER_SETTINGS}
        return (it for it in super().__repr_args__() if it not in usual.items())

    @property
    def screen(self) -> Camera:
        return new(Camera, width=self.camera_width, height=self.camera_height, is_by_rooms=self.camera == "rooms")

    @property
    def gravity(self) -> float:
        return 2 * self.jump_height / (self.time_to_apex * self.time_to_apex)

    @property
    def spring_speed(self) -> float:
        return 0.0

    def speed_to_rise(self, tiles: float) -> float:
        """Half a frame's gravity makes up for gravity acting before the first frame's move."""
        return min(math.sqrt(2 * self.gravity * tiles) + self.gravity / FRAMES_PER_SECOND / 2, self.top_speed)

    @property
    def highest_rise(self) -> float:
        """Tiles, from a take-off at the top speed."""
        return max(self.top_speed - self.gravity / FRAMES_PER_SECOND / 2, 0) ** 2 / (2 * self.gravity)

    @property
    def too_fast(self) -> str:
        return f"needs over {self.top_speed:.0f} tiles a second at this time_to_apex"

    def is_too_high(self, tiles: float) -> bool:
        return tiles > self.highest_rise

    @model_validator(mode="after")
    def _is_possible(self) -> Self:
        if self.run_speed < self.walk_speed:
            raise ValueError("run_speed is below walk_speed")
        for name, value in self:
            is_chosen = name == "jump_height" or value != type(self).model_fields[name].default
            if name.endswith("jump_height") and is_chosen and self.is_too_high(value):
                raise ValueError(f"{name} {self.too_fast}")
        return self

    def caveats(self) -> list[str]:
        names = [name for name, value in self if name.endswith("jump_height") and self.is_too_high(value)]
        return [f"The usual {name} {self.too_fast}, so it plays as {self.highest_rise:.1f}." for name in names]


class SpringSettings(MovementSettings):
    """For a game that has springs."""

    spring_height: float = Field(8, ge=0.5, le=32, description="Tiles that a spring throws the player")

    @property
    def spring_speed(self) -> float:
        return self.speed_to_rise(self.spring_height)


def own_default(name: str, value: float, model: type[Settings] = SpringSettings, **limits: float) -> Any:
    """Another model's field, with one game's default, and perhaps its own `ge` or `le`."""
    shared = model.model_fields[name]
    usual = {key: getattr(it, key) for it in shared.metadata for key in ("ge", "le") if hasattr(it, key)}
    usual.update(limits)
    return Field(value, description=shared.description, **usual)


class Motion(Record):
    """`MovementSettings` per frame."""

    gravity: float
    fall_gravity: float
    fall_drag: float  # the falling gravity lost for each unit of speed
    fall_cap: float
    jump_speed: float
    jump_height: float
    jump_cut: float
    cut_speed: float
    spring_speed: float
    walk_speed: float
    run_speed: float
    acceleration: float
    walk_effort: float
    friction: float
    skid: float
    air_control: float
    air_friction: float
    easing: float
    half_width: float
    height: float
    jump_bonus: float  # the most that running adds to a jump's speed
    ice_grip: float
    belt_speed: float
    enemy_turn_range: float
    coyote_frames: Int
    buffer_frames: Int
    abilities: Int  # that the hero starts with
    jump_repeats: bool
    has_shapes: bool


def motion_of(settings: MovementSettings) -> Motion:
    per_frame = 1 / FRAMES_PER_SECOND
    per_frame_squared = per_frame * per_frame
    fall_gravity = settings.gravity * settings.fall_gravity * per_frame_squared
    return new(
        Motion,
        gravity=settings.gravity * per_frame_squared,
        fall_gravity=fall_gravity,
        fall_drag=settings.fall_easing * min(fall_gravity / (settings.fall_cap * per_frame), 1),
        fall_cap=settings.fall_cap * per_frame,
        jump_speed=settings.speed_to_rise(settings.jump_height) * per_frame,
        jump_height=settings.jump_height,
        jump_cut=settings.jump_cut,
        cut_speed=settings.cut_speed * per_frame,
        jump_repeats=settings.jump_repeats,
        walk_effort=settings.walk_effort,
        spring_speed=settings.spring_speed * per_frame,
        walk_speed=settings.walk_speed * per_frame,
        run_speed=settings.run_speed * per_frame,
        acceleration=settings.acceleration * per_frame_squared,
        friction=settings.friction * per_frame_squared,
        skid=settings.skid * per_frame_squared,
        air_control=settings.air_control,
        air_friction=settings.air_friction * per_frame_squared,
        easing=settings.easing,
        half_width=settings.body_width / 2,
        height=settings.body_height,
        enemy_turn_range=settings.enemy_turn_range,
        coyote_frames=round(settings.coyote_time * FRAMES_PER_SECOND),
        buffer_frames=round(settings.jump_buffer * FRAMES_PER_SECOND),
    )
