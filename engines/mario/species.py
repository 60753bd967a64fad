"""Every kind of actor in `mario`, as a table that kernels index."""

from typing import NamedTuple

import numpy as np

from engines.records import Int, Record, dtype_of
from engines.sideview.data import FIRST_ENEMY_CAUSE, NONE
from engines.state import FRAMES_PER_SECOND

(
    WALKER,
    SHELLBACK,
    WARY_SHELLBACK,
    SPIKY,
    FLYER,
    HOPPING_WALKER,
    HOPPING_SHELLBACK,
    HOPPING_SPIKY,
    SHELL,
    SLIDING_SHELL,
    LOADED_CANNON,
    CANNONBALL,
    BITER,
    ARMOUR,
    FLAME,
    STAR,
    FIREBALL,
    SITTER,
) = range(18)

BY_WALKER, BY_SHELLBACK, BY_SPIKY, BY_FLYER, BY_SHELL, BY_CANNONBALL, BY_BITER = range(
    FIRST_ENEMY_CAUSE, FIRST_ENEMY_CAUSE + 7
)


class Species(Record):
    half_width: float
    height: float
    speed: float  # tiles a frame
    hop_height: float
    cause: Int  # of the hero's death, or NONE if harmless
    stomped_into: Int  # or NONE if a stomp ends it
    armoured: bool


class _Row(NamedTuple):
    sprite: str
    speed: float = 0  # tiles a second
    cause: int = NONE
    stomped_into: int = NONE
    hop_height: float = 0
    armoured: bool = False
    width: float = 0.75
    height: float = 0.7


WALKING_SPEED = 2.4
HOP_HEIGHT = 2.0

_ROWS = {
    WALKER: _Row("walker", WALKING_SPEED, BY_WALKER),
    SHELLBACK: _Row("shellback", WALKING_SPEED, BY_SHELLBACK, SHELL, height=0.85),
    WARY_SHELLBACK: _Row("wary_shellback", WALKING_SPEED, BY_SHELLBACK, SHELL, height=0.85),
    SPIKY: _Row("spiky", WALKING_SPEED, BY_SPIKY, armoured=True),
    FLYER: _Row("flyer", 0, BY_FLYER, WARY_SHELLBACK, height=0.85),
    HOPPING_WALKER: _Row("hopping_walker", WALKING_SPEED, BY_WALKER, WALKER, HOP_HEIGHT),
    HOPPING_SHELLBACK: _Row("hopping_shellback", WALKING_SPEED, BY_SHELLBACK, SHELLBACK, HOP_HEIGHT, height=0.85),
    HOPPING_SPIKY: _Row("hopping_spiky", WALKING_SPEED, BY_SPIKY, hop_height=HOP_HEIGHT, armoured=True),
    SHELL: _Row("shell", height=0.6),
    SLIDING_SHELL: _Row("shell", 14.5, BY_SHELL, SHELL, height=0.6),
    LOADED_CANNON: _Row(""),
    CANNONBALL: _Row("cannonball", 7, BY_CANNONBALL, LOADED_CANNON),
    BITER: _Row("biter", 0, BY_BITER, armoured=True, height=0.95),
    ARMOUR: _Row("armour", 3),
    FLAME: _Row("flame"),
    STAR: _Row("star", 4, hop_height=2.5),
    FIREBALL: _Row("fireball", 18, hop_height=0.8, width=0.4, height=0.4),
    SITTER: _Row("sitter", 0, BY_WALKER, width=1, height=1),
}

SPRITES = [_ROWS[kind].sprite for kind in sorted(_ROWS)]
SPECIES = np.array(
    [
        (
            r.width / 2,
            r.height,
            r.speed / FRAMES_PER_SECOND,
            r.hop_height,
            r.cause,
            r.stomped_into,
            r.armoured,
        )
        for _, r in sorted(_ROWS.items())
    ],
    dtype_of(Species),
)
