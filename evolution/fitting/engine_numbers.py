"""Physics as a game's own code states it, in pixels and perhaps frames, and the settings that play the same."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import Field

from engines.game import Game
from engines.sideview.settings import MovementSettings
from levels.errors import InputError
from levels.level import Settings
from levels.level_file import LevelFile
from levels.maps.addresses import file_of
from levels.yaml_file import Strict, within_limits

DIGITS = 6  # significant ones, of a converted number
GODOT_SCENE = ".tscn"

FirstStep = Literal["after gravity", "full speed", "exact"]
# A game that steps its speed and then its position flies the exact parabola of a take-off speed that is this many
# frames of gravity greater. Our own jump is on the exact parabola of its height and time.
_HEAD_START = {"after gravity": -0.5, "full speed": 0.5, "exact": 0.0}


class Units(Strict):
    tile_size: float = Field(16, ge=0.001, le=4096, description="Pixels to a tile, or 1 if your numbers are in tiles")
    frame_rate: float = Field(60, ge=10, le=1000, description="Steps of your game's physics in a second")
    per: Literal["second", "frame"] = Field("second", title="Speeds per", description="What your speeds are given in")
    first_step: FirstStep = Field(
        "after gravity",
        description="How far a jump rises in its first frame. After gravity: your code sets the speed, adds gravity "
        "and then moves. Full speed: it adds gravity before it sets the speed, as Godot's template does. Exact: it "
        "adds half of the gravity before the move and half after",
    )

    def scale(self, time_power: int) -> float:
        """From the game's units to tiles and seconds: 0 for a length, 1 for a speed and 2 for an acceleration."""
        return float((self.frame_rate if self.per == "frame" else 1) ** time_power / self.tile_size)


class Numbers(Strict):
    jump_speed: float = Field(description="Upward, at take-off")
    gravity: float = Field(description="While rising")
    falling_gravity: float = Field(description="While falling")
    fall_cap: float = Field(description="Fastest fall")
    air_jump_speed: float = Field(description="Upward, as a jump in the air begins")
    walk_speed: float = Field(description="Top speed")
    run_speed: float = Field(description="Top speed with sprint held; the same, if there is no sprint")
    acceleration: float = Field(description="Toward the top speed. If speed changes at once, type a huge number")
    friction: float = Field(description="Slowing with nothing held")
    skid: float = Field(description="Slowing when turning round")
    air_acceleration: float = Field(description="Acceleration in the air")
    air_friction: float = Field(description="Friction in the air")
    body_width: float = Field(description="Of the player's collision box")
    body_height: float = Field(description="Of the player's collision box")


_RATES = "acceleration", "friction", "skid", "air_friction"
_TIME_POWERS = (
    dict.fromkeys(Numbers.model_fields, 1)
    | dict.fromkeys(("body_width", "body_height"), 0)
    | dict.fromkeys(("gravity", "falling_gravity", "air_acceleration", *_RATES), 2)
)
# Each has one number in most games, which these then share.
FOLLOWERS = {
    "falling_gravity": "gravity",
    "air_jump_speed": "jump_speed",
    "run_speed": "walk_speed",
    "friction": "acceleration",
    "skid": "acceleration",
    "air_acceleration": "acceleration",
    "air_friction": "friction",
}
# The settings that are made from several numbers. Every other is the number of its own name.
_MADE_FROM = {
    "jump_height": {"jump_speed", "gravity"},
    "time_to_apex": {"jump_speed", "gravity"},
    "fall_gravity": {"falling_gravity", "gravity"},
    "air_jump_height": {"air_jump_speed", "gravity"},
    "air_control": {"air_acceleration", "acceleration"},
}
CONVERTED = {*_MADE_FROM, *(name for name in Numbers.model_fields if name in MovementSettings.model_fields)}


def has_movement(game: Game) -> bool:
    return issubclass(game.settings, MovementSettings)


def limits_of(model: type[Settings], name: str) -> tuple[float, float]:
    rules = model.model_fields[name].metadata
    least, most = (next(getattr(it, key) for it in rules if hasattr(it, key)) for key in ("ge", "le"))
    return least, most


def rounded(value: float, digits: int = DIGITS) -> float:
    return float(f"{value:.{digits}g}")


def units_of(file: LevelFile | None) -> dict[str, Any]:
    """Those that a level's map gives away."""
    if not (file and file.link and file.path):
        return {}
    is_godots = file_of(file.path).suffix.lower() == GODOT_SCENE
    return {"tile_size": file.link.level.tile_pixels[0]} | ({"first_step": "full speed"} if is_godots else {})


def numbers_of(settings: Any, units: Units) -> dict[str, float]:
    gravity, has_own_air_jump = settings.gravity, "air_jump_height" in settings.model_fields_set

    def take_off(height: float) -> float:
        return float((2 * gravity * height) ** 0.5 - _HEAD_START[units.first_step] * gravity / units.frame_rate)

    ours = dict(settings) | {
        "jump_speed": take_off(settings.jump_height),
        "air_jump_speed": take_off(settings.air_jump_height if has_own_air_jump else settings.jump_height),
        "gravity": gravity,
        "falling_gravity": gravity * settings.fall_gravity,
        "air_acceleration": settings.acceleration * settings.air_control,
    }
    # A digit fewer than the settings have, so that a number comes back as it was typed.
    return {name: rounded(ours[name] / units.scale(power), DIGITS - 1) for name, power in _TIME_POWERS.items()}


def with_followers(typed: Mapping[str, float], before: Mapping[str, float] | None = None) -> dict[str, float]:
    """A number that was not typed follows its leader. Given the numbers `before`, only if the two were equal."""
    numbers = dict(typed)
    for name, leader in FOLLOWERS.items():
        if leader in numbers and (before is None or before[name] == before[leader]):
            numbers.setdefault(name, numbers[leader])
    return numbers


def settings_from(typed: Mapping[str, float], units: Units, settings: Settings) -> dict[str, float]:
    """The settings to change, so that these numbers hold and the others stay. Signs count for nothing."""
    model = type(settings)
    ours = {
        name: abs(value) * units.scale(_TIME_POWERS[name])
        for name, value in {**numbers_of(settings, units), **typed}.items()
    }
    for name in ("gravity", "acceleration"):
        if not ours[name] > 0:
            raise InputError(f"the {name} must be above 0", "Give the one that your game uses.")
    # At our limits, speed changes within a frame or two, and no fall in a level gets any faster.
    for name in (*_RATES, "fall_cap"):
        ours[name] = min(ours[name], limits_of(model, name)[1])
    gravity, head_start = ours["gravity"], _HEAD_START[units.first_step] * ours["gravity"] / units.frame_rate
    rise, air_rise = (max(ours[name] + head_start, 0) for name in ("jump_speed", "air_jump_speed"))
    ours |= {
        "jump_height": rise * rise / (2 * gravity),
        "time_to_apex": rise / gravity,
        "fall_gravity": ours["falling_gravity"] / gravity,
        "air_jump_height": air_rise * air_rise / (2 * gravity),
        "air_control": min(ours["air_acceleration"], limits_of(model, "acceleration")[1]) / ours["acceleration"],
    }
    for name, number in (("fall_gravity", "falling_gravity"), ("air_control", "air_acceleration")):
        if number not in typed:  # then it gives way to the one that was
            ours[name] = within_limits(model, name, ours[name])
    if ours["run_speed"] < ours["walk_speed"] and "walk_speed" in typed and "run_speed" not in typed:
        ours["run_speed"], typed = ours["walk_speed"], {**typed, "run_speed": typed["walk_speed"]}
    changed = [name for name in model.model_fields if name in CONVERTED and _MADE_FROM.get(name, {name}) & set(typed)]
    if ours["air_jump_height"] == ours["jump_height"] and "air_jump_height" not in settings.model_fields_set:
        changed = [name for name in changed if name != "air_jump_height"]  # it follows unasked
    return {name: rounded(ours[name]) for name in changed}
