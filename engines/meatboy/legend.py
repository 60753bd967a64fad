"""The tiles of `meatboy`, and what each is to the rules."""

from engines.sideview.data import ABYSS, CRUMBLING, FULL_SPIKES, GOAL, ONE_WAY, PICKUP, SOLID
from engines.sideview.terrain import Nature, legend_and_natures
from levels.legend import Role, Tile

LEGEND, NATURES = legend_and_natures(
    (Tile("air", ".", Role.EMPTY, "Nothing"), Nature()),
    (Tile("ground", "#", Role.SOLID, "Solid"), Nature(SOLID)),
    (Tile("stone", "|", Role.SOLID, "Solid"), Nature(SOLID)),
    (Tile("one_way", "=", Role.PLATFORM, "Holds from above; jump up through it"), Nature(ONE_WAY)),
    (Tile("crumbling", "%", Role.SOLID, "Vanishes soon after it is touched"), Nature(SOLID | CRUMBLING, 0)),
    (Tile("backdrop", ":", Role.EMPTY, "Scenery with no effect"), Nature()),
    (Tile("spawn", "P", Role.SPAWN, "Where the player starts"), Nature()),
    (Tile("goal", "G", Role.GOAL, "Touch it to win"), Nature(GOAL)),
    (Tile("token", "C", Role.PICKUP, "Collected on touch"), Nature(PICKUP, 0)),
    (Tile("saw", "*", Role.HAZARD, "A fixed saw, two tiles across"), Nature()),
    (Tile("spikes", "^", Role.HAZARD, "Deadly"), Nature(FULL_SPIKES)),
    (Tile("pit", "O", Role.HAZARD, "Deadly, and counts as a fall"), Nature(ABYSS)),
)
