"""The state of a game of `mario`."""

from engines.compiling import state_type
from engines.records import Int
from engines.sideview.data import SideViewState

BARE, ARMOURED, FIERY = range(3)


class MarioState(SideViewState):
    power: Int
    safe_frames: Int  # left after a hit
    star_frames: Int
    reload_frames: Int


STATES = state_type(MarioState)
