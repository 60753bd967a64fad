"""The tiles of `mario`, and what each is to the rules."""

from engines.mario import species
from engines.sideview.data import FULL_SPIKES, GOAL, HIDDEN, ONE_WAY, PICKUP, PRIZE, SOLID, SPRING
from engines.sideview.terrain import Nature, legend_and_natures
from levels.legend import Role, Tile

_WALL = Nature(SOLID)
_PRIZE_BLOCK = Nature(SOLID | PRIZE, marked_traits=SOLID)


def _enemy(name: str, glyph: str, kind: int, help: str) -> tuple[Tile, Nature]:
    return Tile(name, glyph, Role.ENEMY, help), Nature(enemy=kind)


LEGEND, NATURES = legend_and_natures(
    (Tile("air", ".", Role.EMPTY, "Nothing"), Nature()),
    (Tile("ground", "#", Role.SOLID, "Solid"), _WALL),
    (Tile("stone", "X", Role.SOLID, "Solid"), _WALL),
    (Tile("pipe", "|", Role.SOLID, "Solid"), _WALL),
    (Tile("one_way", "=", Role.PLATFORM, "Holds from above; jump up through it"), Nature(ONE_WAY)),
    (Tile("spring", "S", Role.SOLID, "Throws whoever lands on it"), Nature(SOLID | SPRING)),
    (
        Tile("brick", "R", Role.SOLID, "An armoured player breaks it from below"),
        Nature(SOLID, marked_traits=0),
    ),
    (Tile("backdrop", ":", Role.EMPTY, "Scenery with no effect"), Nature()),
    (Tile("spawn", "P", Role.SPAWN, "Where the player starts"), Nature()),
    (Tile("goal", "G", Role.GOAL, "Touch it to win"), Nature(GOAL)),
    (Tile("coin", "C", Role.PICKUP, "Collected on touch"), Nature(PICKUP, marked_traits=0)),
    (Tile("coin_block", "?", Role.SOLID, "Gives a coin when hit from below"), _PRIZE_BLOCK),
    (Tile("armour_block", "<", Role.SOLID, "Holds armour, which takes one hit"), _PRIZE_BLOCK),
    (Tile("flame_block", "F", Role.SOLID, "Holds a flame: armour and fireballs"), _PRIZE_BLOCK),
    (Tile("star_block", ">", Role.SOLID, "Holds a star: ten seconds safe from enemies"), _PRIZE_BLOCK),
    (Tile("hidden_block", "I", Role.EMPTY, "Air until hit from below"), Nature(HIDDEN, marked_traits=SOLID)),
    (Tile("spikes", "^", Role.HAZARD, "Deadly, even in armour"), Nature(FULL_SPIKES)),
    _enemy("walker", "E", species.WALKER, "Walks off ledges and turns at walls"),
    _enemy("shellback", "k", species.SHELLBACK, "A stomp leaves a shell to kick"),
    _enemy("wary_shellback", "r", species.WARY_SHELLBACK, "A shellback that turns at ledges"),
    _enemy("spiky", "y", species.SPIKY, "Cannot be stomped"),
    _enemy("flyer", "K", species.FLYER, "Bobs in place; a stomp grounds it"),
    _enemy("hopping_walker", "W", species.HOPPING_WALKER, "A stomp takes its wings"),
    _enemy("hopping_shellback", "J", species.HOPPING_SHELLBACK, "A stomp takes its wings"),
    _enemy("hopping_spiky", "Y", species.HOPPING_SPIKY, "Hops and cannot be stomped"),
    (Tile("cannon", "B", Role.SOLID, "Fires at the player"), Nature(SOLID, enemy=species.LOADED_CANNON)),
    (
        Tile("biter_pipe", "T", Role.SOLID, "A pipe with a biter in its top"),
        Nature(SOLID, enemy=species.BITER),
    ),
    _enemy("sitter", "M", species.SITTER, "A walker that stays where it is"),
)
