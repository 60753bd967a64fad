"""The state of a game of `meatboy`, and its own settings per frame."""

from typing import Annotated

from engines.compiling import state_type
from engines.meatboy.settings import MeatBoySettings
from engines.records import Int, Record, new
from engines.sideview.data import FIRST_ENEMY_CAUSE, SideViewState
from engines.state import FRAMES_PER_SECOND

BY_SAW = FIRST_ENEMY_CAUSE
MOST_CRACKS = 64


class Crack(Record):
    """A crumbling block that has been touched."""

    column: Int
    row: Int
    due: Int  # the frame in which it goes


class MeatBoyState(SideViewState):
    """Its actors only mirror the saws nearby, for the senses."""

    crumbled: Int  # cracks are a queue, from this count up to `cracked`
    cracked: Int
    cracks: Annotated[list[Crack], MOST_CRACKS]


STATES = state_type(MeatBoyState)


class Tuning(Record):
    slide_speed: float
    wall_jump_speed: float
    push: float
    push_away: float
    lock_frames: Int
    crumble_frames: Int


def tuning_of(settings: MeatBoySettings) -> Tuning:
    return new(
        Tuning,
        slide_speed=settings.wall_slide_speed / FRAMES_PER_SECOND,
        wall_jump_speed=settings.speed_to_rise(settings.wall_jump_height) / FRAMES_PER_SECOND,
        push=settings.wall_push / FRAMES_PER_SECOND,
        push_away=settings.wall_push_away / FRAMES_PER_SECOND,
        lock_frames=round(settings.wall_jump_lock * FRAMES_PER_SECOND),
        crumble_frames=round(settings.crumble_time * FRAMES_PER_SECOND),
    )
