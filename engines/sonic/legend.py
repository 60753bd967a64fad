"""The tiles of `sonic`, and what each is to the rules."""

from engines.sideview.data import ABYSS, FULL_SPIKES, GOAL, ONE_WAY, PICKUP, SLOPE, SOLID, SPRING
from engines.sideview.terrain import Nature, legend_and_natures
from levels.legend import Role, Tile

CRAWLER = 0


def _slope(name: str, glyph: str, mirror_image: str, help: str) -> tuple[Tile, Nature]:
    return Tile(name, glyph, Role.SOLID, help, mirror_image), Nature(SOLID | SLOPE)


LEGEND, NATURES = legend_and_natures(
    (Tile("air", ".", Role.EMPTY, "Nothing"), Nature()),
    (Tile("ground", "#", Role.SOLID, "Solid"), Nature(SOLID)),
    (Tile("stone", "|", Role.SOLID, "Solid"), Nature(SOLID)),
    (Tile("one_way", "=", Role.PLATFORM, "Holds from above; jump up through it"), Nature(ONE_WAY)),
    _slope("steep_up", "/", "steep_down", "Rises a whole tile"),
    _slope("steep_down", "\\", "steep_up", "Falls a whole tile"),
    _slope("low_up", "(", "low_down", "The lower half of a gentle rise"),
    _slope("high_up", "[", "high_down", "The upper half of a gentle rise"),
    _slope("high_down", "]", "high_up", "The upper half of a gentle fall"),
    _slope("low_down", ")", "low_up", "The lower half of a gentle fall"),
    _slope("dip", "U", "dip", "Sinks to half a tile and back"),
    _slope("hump", "n", "hump", "Rises from half a tile and back"),
    (Tile("spring", "S", Role.SOLID, "Half a tile high; throws whoever steps on it"), Nature(SOLID | SLOPE | SPRING)),
    (Tile("backdrop", ":", Role.EMPTY, "Scenery with no effect"), Nature()),
    (Tile("spawn", "P", Role.SPAWN, "Where the player starts"), Nature()),
    (Tile("goal", "G", Role.GOAL, "Touch it to win"), Nature(GOAL)),
    (Tile("ring", "C", Role.PICKUP, "A hit scatters the rings held; with none, it kills"), Nature(PICKUP, 0)),
    (Tile("spikes", "^", Role.HAZARD, "One hit"), Nature(FULL_SPIKES)),
    (Tile("pit", "O", Role.HAZARD, "Deadly, and counts as a fall"), Nature(ABYSS)),
    (Tile("crawler", "E", Role.ENEMY, "Patrols its floor; a jump or a roll beats it"), Nature(enemy=CRAWLER)),
)
