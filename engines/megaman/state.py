"""The state of a game of `megaman`, and its own settings per frame."""

from typing import Annotated

from engines.compiling import state_type
from engines.megaman.settings import MOST_SHOTS, MegaManSettings
from engines.records import Int, Record, new
from engines.sideview.data import Body, SideViewState
from engines.state import FRAMES_PER_SECOND


class Shot(Record):
    body: Body
    frames_left: Int


class MegaManState(SideViewState):
    health: Int
    boss_health: Int  # of a boss that has not been hit
    safe_frames: Int  # left after a hit
    reload_frames: Int
    trigger_frames: Int  # left for which a press of fire is remembered
    fire_held: bool
    has_beaten_boss: bool
    shot_count: Int
    shots: Annotated[list[Shot], MOST_SHOTS]


STATES = state_type(MegaManState)


class Tuning(Record):
    climb_speed: float
    shot_speed: float
    enemy_shot_speed: float
    health: Int
    safe_frames: Int
    reload_frames: Int
    most_shots: Int
    boss_health: Int
    has_boss: bool


def tuning_of(settings: MegaManSettings, has_boss: bool) -> Tuning:
    return new(
        Tuning,
        climb_speed=settings.climb_speed / FRAMES_PER_SECOND,
        shot_speed=settings.shot_speed / FRAMES_PER_SECOND,
        enemy_shot_speed=settings.enemy_shot_speed / FRAMES_PER_SECOND,
        health=settings.health,
        safe_frames=round(settings.safe_time * FRAMES_PER_SECOND),
        reload_frames=round(settings.shot_cooldown * FRAMES_PER_SECOND),
        most_shots=settings.most_shots,
        boss_health=settings.boss_health,
        has_boss=has_boss,
    )
