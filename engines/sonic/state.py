"""The state of a game of `sonic`, and its own settings per frame."""

from typing import Annotated

from engines.compiling import state_type
from engines.records import Int, Record, new
from engines.route import Waypoint
from engines.sideview.data import FIRST_ENEMY_CAUSE, Body, SideViewState
from engines.sonic.settings import SonicSettings
from engines.state import FRAMES_PER_SECOND

BY_CRAWLER = FIRST_ENEMY_CAUSE
MOST_SCATTERED = 32
DOWNHILL_GAIN = 1.25  # slopes take the hero to at most this times its top speed on the flat


class SonicState(SideViewState):
    intention: Waypoint  # scratch space for the senses
    rings: Int  # held
    safe_frames: Int  # left after a hit
    scattered_at: Int  # the frame of the last hit
    loose_count: Int
    loose: Annotated[list[Body], MOST_SCATTERED]


STATES = state_type(SonicState)


class Tuning(Record):
    jump_bonus: float
    slope_pull: float
    roll_friction: float
    dash_speed: float
    dash_per_tap: float
    top_dash_speed: float
    top_speed: float


def tuning_of(settings: SonicSettings) -> Tuning:
    per_frame = 1 / FRAMES_PER_SECOND
    top_dash_speed = max(settings.top_dash_speed, settings.dash_speed)
    return new(
        Tuning,
        jump_bonus=settings.jump_bonus * per_frame,
        slope_pull=settings.slope_pull * per_frame * per_frame,
        roll_friction=settings.roll_friction * per_frame * per_frame,
        dash_speed=settings.dash_speed * per_frame,
        dash_per_tap=settings.dash_per_tap * per_frame,
        top_dash_speed=top_dash_speed * per_frame,
        top_speed=DOWNHILL_GAIN * max(settings.run_speed, top_dash_speed) * per_frame,
    )
