"""All that a designer can tune in the side-view engine, except what belongs to one ability."""

from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, StringConstraints, model_validator

from engines.sideview.engine_state import MOST_SHOTS
from engines.sideview.settings import SpringSettings, own_default
from engines.sideview.terrain import SPIKE_DEPTH
from levels.legend import Role
from levels.level import MOST_VIA_POINTS
from levels.yaml_file import Several, Strict

FASTEST = 180.0  # tiles a second
FASTEST_RUN = 120.0
MOST_OWN_ENEMIES = 20

Offset = Annotated[float, Field(ge=-32, le=32)]
Attack = Literal["stomp", "shot", "roll", "dash"]
_NEEDS = {
    "goal": (Role.GOAL,),
    "collect_all": (Role.PICKUP,),
    "collect_all_then_goal": (Role.PICKUP, Role.GOAL),
    "defeat_all": (Role.ENEMY,),
}


class Enemy(Strict):
    """A kind that a project adds."""

    behaviour: Literal["walk", "hop", "fly", "chase", "shoot", "stay"]
    width: float = Field(0.75, ge=0.25, le=2)
    height: float = Field(0.7, ge=0.25, le=2)
    speed: float = Field(2.4, ge=0, le=30)
    health: int = Field(1, ge=1, le=999)
    damage: int = Field(1, ge=1, le=999)
    beaten_by: Annotated[tuple[Attack, ...], Several] = ("stomp", "shot", "roll")
    hop_height: float = Field(2, ge=0.25, le=8)
    turns_at_ledges: bool = True
    flies: bool = False  # as it chases
    path: tuple[tuple[Offset, Offset], ...] = Field(((4, 0),), min_length=1, max_length=MOST_VIA_POINTS)
    reload_time: float | None = Field(None, ge=0.2, le=60)
    looks_like: str | None = None


def _faster(name: str, most: float) -> float:
    return own_default(name, SpringSettings.model_fields[name].default, le=most)  # type: ignore[no-any-return]


class EngineSettings(SpringSettings):
    top_speed: ClassVar[float] = FASTEST

    jump_height: float = _faster("jump_height", 32)
    fall_cap: float = _faster("fall_cap", FASTEST)
    cut_speed: float = own_default("cut_speed", FASTEST, le=FASTEST)
    walk_speed: float = _faster("walk_speed", FASTEST_RUN)
    run_speed: float = _faster("run_speed", FASTEST_RUN)
    acceleration: float = _faster("acceleration", 7200)
    friction: float = _faster("friction", 7200)
    skid: float = _faster("skid", 7200)
    air_friction: float = _faster("air_friction", 7200)
    jump_bonus: float = Field(0, ge=0, le=4, description="Most take-off speed that running adds, in tiles a second")

    win: Literal["goal", "collect_all", "collect_all_then_goal", "defeat_all"] = Field(
        "goal", description="What finishes a level"
    )
    ice_grip: float = Field(0.15, ge=0.01, le=1, description="Share of acceleration, friction and skid left on ice")
    conveyor_speed: float = Field(4, ge=0, le=30, description="Tiles a second")
    spike_depth: float = Field(SPIKE_DEPTH, ge=0.05, le=1, description="Share of its tile that a row of spikes fills")
    spikes_spare_retreat: bool = Field(False, description="Spikes do not hurt a player who is moving away from them")
    crumble_time: float = Field(0.5, ge=0.05, le=2, description="Seconds for which a touched crumbling block holds")
    regrow_time: float = Field(0, ge=0, le=60, description="Seconds until a crumbled block comes back; 0 for never")
    block_period: float = Field(3.2, ge=0.2, le=60, description="Seconds in which a timed block comes and goes once")
    block_share: float = Field(0.65, ge=0.05, le=0.95, description="Share of that time for which it is there")

    stomp: bool = Field(True, description="Landing on an enemy hurts it, and bounces the player")
    health: int = Field(1, ge=1, le=999, description="What the player can lose to enemies")
    safe_time: float = Field(0.75, ge=0, le=10, description="Seconds without harm after a hit")
    gun: bool = Field(False, description="Fire shoots straight ahead")
    shot_speed: float = Field(23.75, ge=2, le=40, description="Tiles a second")
    shot_cooldown: float = Field(0.16, ge=0, le=5, description="Least seconds between shots")
    most_shots: int = Field(3, ge=0, le=MOST_SHOTS, description="Of the player's in the air at once")
    enemy_shot_speed: float = Field(13.125, ge=2, le=40, description="Tiles a second")
    boss_health: int = Field(6, ge=1, le=999, description="Hits that a boss takes")
    enemies: dict[Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]{0,29}$")], Enemy] = Field(
        {}, max_length=MOST_OWN_ENEMIES
    )

    @property
    def needed_roles(self) -> tuple[Role, ...]:
        return _NEEDS[self.win]

    @model_validator(mode="after")
    def _fliers_move(self) -> Self:
        for name, enemy in self.enemies.items():
            if enemy.behaviour == "fly" and enemy.speed < 0.1:
                raise ValueError(f"enemies: {name} needs a speed of at least 0.1 to fly")
        return self
