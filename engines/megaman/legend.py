"""The tiles of `megaman`, and what each is to the rules."""

from engines.sideview.data import ABYSS, FULL_SPIKES, GOAL, LADDER, ONE_WAY, PICKUP, SOLID
from engines.sideview.terrain import Nature, legend_and_natures
from levels.legend import Role, Tile

GUNNER, BAT, BOSS, ENEMY_SHOT, BOSS_SHOT = range(5)

LEGEND, NATURES = legend_and_natures(
    (Tile("air", ".", Role.EMPTY, "Nothing"), Nature()),
    (Tile("ground", "#", Role.SOLID, "Solid"), Nature(SOLID)),
    (Tile("stone", "|", Role.SOLID, "Solid"), Nature(SOLID)),
    (Tile("one_way", "=", Role.PLATFORM, "Holds from above; jump up through it"), Nature(ONE_WAY)),
    (Tile("ladder", "H", Role.EMPTY, "Up or down grabs it; its top is a floor"), Nature(LADDER)),
    (Tile("backdrop", ":", Role.EMPTY, "Scenery with no effect"), Nature()),
    (Tile("spawn", "P", Role.SPAWN, "Where the player starts"), Nature()),
    (Tile("goal", "G", Role.GOAL, "Touch it to win, unless the level has a boss"), Nature(GOAL)),
    (Tile("energy", "C", Role.PICKUP, "Gives back 8 health"), Nature(PICKUP, 0)),
    (Tile("spikes", "^", Role.HAZARD, "Take all health"), Nature(FULL_SPIKES)),
    (Tile("pit", "O", Role.HAZARD, "Deadly, and counts as a fall"), Nature(ABYSS)),
    (Tile("gunner", "M", Role.ENEMY, "Patrols its floor and fires; takes two shots"), Nature(enemy=GUNNER)),
    (Tile("bat", "B", Role.ENEMY, "Flies to and fro; takes one shot"), Nature(enemy=BAT)),
    (Tile("boss", "X", Role.GOAL, "Chases, jumps and fires. Beating it is the only win"), Nature(enemy=BOSS)),
)
