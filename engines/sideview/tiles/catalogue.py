"""Every tile that the engine knows, as `custom` writes it. Stored levels count tiles by position, so add at the end."""

from engines.sideview.actors.kinds import NUMBERS
from engines.sideview.data import (
    ABYSS,
    CEILING_SPIKES,
    CRUMBLING,
    DEVICE,
    FLOOR_SPIKES,
    FULL_SPIKES,
    GOAL,
    HIDDEN,
    ICE,
    LADDER,
    LEFT_BELT,
    LEFT_SPIKES,
    ONE_WAY,
    PICKUP,
    PRIZE,
    RIGHT_BELT,
    RIGHT_SPIKES,
    SLOPE,
    SOLID,
    SPRING,
    TIMED,
    WATER,
)
from engines.sideview.engine_state import (
    ARMOUR_BLOCK,
    BRICK,
    CHECKPOINT,
    COIN_BLOCK,
    ENERGY,
    FLAME_BLOCK,
    GAIN,
    OFF_BEAT,
    ON_BEAT,
    RING,
    SAW,
    STAR_BLOCK,
    SWITCH,
    SWITCHED,
    TELEPORTER,
)
from engines.sideview.terrain import Nature, Shape
from levels.legend import Role, Tile

Entry = tuple[Tile, Nature]

COLOURS = "", "red_", "green_", "blue_"  # the first is gold
# The sprites of tiles whose marks are set, where that is not simply air or a spent block.
MARKED_SPRITES = {
    "switch_block": "open_switch_block",
    "open_switch_block": "switch_block",
    "timed_block": "timed_block_away",
    "offbeat_block": "offbeat_block_away",
    "switch": "switch_thrown",
}
SHAPES = {
    "steep_up": Shape(0, 0.5, 1),
    "steep_down": Shape(1, 0.5, 0),
    "low_up": Shape(0, 0.25, 0.5),
    "high_up": Shape(0.5, 0.75, 1),
    "high_down": Shape(1, 0.75, 0.5),
    "low_down": Shape(0.5, 0.25, 0),
    "dip": Shape(1, 0.5, 1),
    "hump": Shape(0.5, 1, 0.5),
    "lower_half": Shape(0.5, 0.5, 0.5),
    "lower_quarter": Shape(0.25, 0.25, 0.25),
    "upper_half": Shape(underside=0.5),
    "upper_quarter": Shape(underside=0.75),
    "left_half": Shape(right_edge=0.5),
    "right_half": Shape(left_edge=0.5),
    "post": Shape(left_edge=0.375, right_edge=0.625),
}


def _solid(name: str, glyph: str, help: str = "Solid", traits: int = 0, mirror_image: str | None = None) -> Entry:
    return Tile(name, glyph, Role.SOLID, help, mirror_image), Nature(SOLID | traits)


def _block(name: str, glyph: str, device: int, help: str) -> Entry:
    return Tile(name, glyph, Role.SOLID, help), Nature(SOLID | PRIZE, SOLID, device=device)


def _shape(name: str, glyph: str, help: str, mirror_image: str | None = None, upside_down: str | None = None) -> Entry:
    return Tile(name, glyph, Role.SOLID, help, mirror_image, upside_down), Nature(SOLID | SLOPE, shape=SHAPES[name])


def _pickup(name: str, glyph: str, help: str = "Collected on touch", device: int = 0) -> Entry:
    return Tile(name, glyph, Role.PICKUP, help), Nature(PICKUP | DEVICE * bool(device), 0, device=device)


def _spikes(
    name: str, glyph: str, traits: int, help: str, mirror_image: str | None = None, upside_down: str | None = None
) -> Entry:
    return Tile(name, glyph, Role.HAZARD, help, mirror_image, upside_down), Nature(traits)


def _enemy(name: str, glyph: str, help: str) -> Entry:
    return Tile(name, glyph, Role.ENEMY, help), Nature(enemy=NUMBERS[name])


def _key_and_door(gain: int, key: str, door: str) -> tuple[Entry, Entry]:
    return (
        (
            Tile(f"{COLOURS[gain]}key", key, Role.PICKUP, "Opens every door of its colour"),
            Nature(DEVICE, 0, shared_mark=gain, device=GAIN),
        ),
        (
            Tile(f"{COLOURS[gain]}door", door, Role.SOLID, "Solid until a key of its colour is taken"),
            Nature(SOLID, 0, shared_mark=gain),
        ),
    )


def _teleporter(colour: str, glyph: str) -> Entry:
    help = "Leads to the other of its colour. More pair up from the left"
    return Tile(f"{colour}teleporter", glyph, Role.EMPTY, help), Nature(DEVICE, device=TELEPORTER)


def _timed(name: str, glyph: str, beat: int, help: str) -> Entry:
    return Tile(name, glyph, Role.SOLID, help), Nature(SOLID | TIMED, 0, shared_mark=beat)


_ENTRIES: tuple[Entry, ...] = (
    (Tile("air", ".", Role.EMPTY, "Nothing"), Nature()),
    _solid("ground", "#"),
    _solid("stone", "X"),
    (Tile("one_way", "=", Role.PLATFORM, "Holds from above; jump up through it"), Nature(ONE_WAY)),
    (Tile("spawn", "P", Role.SPAWN, "Where the player starts"), Nature()),
    (Tile("goal", "G", Role.GOAL, "Touch it to win"), Nature(GOAL)),
    (
        Tile("checkpoint", "!", Role.EMPTY, "A person who dies starts again from the last one touched"),
        Nature(DEVICE, device=CHECKPOINT),
    ),
    _pickup("coin", "C"),
    _spikes("spikes", "^", FULL_SPIKES, "Deadly. On a floor they are low, and elsewhere they fill the tile"),
    _spikes("ceiling_spikes", "v", CEILING_SPIKES, "Deadly, along the top of the tile", upside_down="floor_spikes"),
    _spikes("left_wall_spikes", "}", LEFT_SPIKES, "Deadly, along the left of the tile", "right_wall_spikes"),
    _spikes("right_wall_spikes", "{", RIGHT_SPIKES, "Deadly, along the right of the tile", "left_wall_spikes"),
    _spikes("floor_spikes", "A", FLOOR_SPIKES, "Deadly, along the bottom of the tile", upside_down="ceiling_spikes"),
    (Tile("pit", "O", Role.HAZARD, "Deadly, and counts as a fall"), Nature(ABYSS)),
    (Tile("saw", "*", Role.HAZARD, "A fixed saw, two tiles across"), Nature(device=SAW)),
    (Tile("ladder", "H", Role.EMPTY, "Up or down grabs it; its top is a floor"), Nature(LADDER)),
    _solid("spring", "S", "Throws whoever lands on it", SPRING),
    (
        Tile("low_spring", "z", Role.SOLID, "Half a tile high; throws whoever steps on it"),
        Nature(SOLID | SLOPE | SPRING, shape=SHAPES["lower_half"]),
    ),
    (Tile("crumbling", "%", Role.SOLID, "Vanishes soon after it is touched"), Nature(SOLID | CRUMBLING, 0)),
    _solid("ice", "i", "Slippery, and gives no grip to slide down", ICE),
    _solid("left_conveyor", "L", "Carries whoever stands on it to the left", LEFT_BELT, "right_conveyor"),
    _solid("right_conveyor", "N", "Carries whoever stands on it to the right", RIGHT_BELT, "left_conveyor"),
    (Tile("water", "~", Role.EMPTY, "Drowns a player who cannot swim"), Nature(WATER)),
    _timed("timed_block", "t", ON_BEAT, "Comes and goes"),
    _timed("offbeat_block", "u", OFF_BEAT, "Comes and goes, half a beat after a timed block"),
    *_key_and_door(0, "k", "D"),
    *_key_and_door(1, "1", "2"),
    *_key_and_door(2, "3", "4"),
    *_key_and_door(3, "5", "6"),
    (
        Tile("switch", "$", Role.EMPTY, "Swaps the switch blocks each time it is entered"),
        Nature(DEVICE, DEVICE, shared_mark=SWITCHED, device=SWITCH),
    ),
    (Tile("switch_block", "+", Role.SOLID, "Solid until a switch is thrown"), Nature(SOLID, 0, shared_mark=SWITCHED)),
    (
        Tile("open_switch_block", "-", Role.EMPTY, "Air until a switch is thrown"),
        Nature(0, SOLID, shared_mark=SWITCHED),
    ),
    _teleporter("", "T"),
    _teleporter("red_", "7"),
    _teleporter("green_", "8"),
    _teleporter("blue_", "9"),
    _shape("steep_up", "/", "Rises a whole tile", "steep_down"),
    _shape("steep_down", "\\", "Falls a whole tile", "steep_up"),
    _shape("low_up", "(", "The lower half of a gentle rise", "low_down"),
    _shape("high_up", "[", "The upper half of a gentle rise", "high_down"),
    _shape("high_down", "]", "The upper half of a gentle fall", "high_up"),
    _shape("low_down", ")", "The lower half of a gentle fall", "low_up"),
    _shape("dip", "U", "Sinks to half a tile and back"),
    _shape("hump", "n", "Rises from half a tile and back"),
    _shape("lower_half", "m", "Solid in its lower half", upside_down="upper_half"),
    _shape("upper_half", '"', "Solid in its upper half", upside_down="lower_half"),
    _shape("lower_quarter", "_", "Solid in its lowest quarter", upside_down="upper_quarter"),
    _shape("upper_quarter", "'", "Solid in its highest quarter", upside_down="lower_quarter"),
    _shape("left_half", "b", "Solid in its left half", "right_half"),
    _shape("right_half", "p", "Solid in its right half", "left_half"),
    _shape("post", ";", "Solid in a strip a quarter of a tile wide"),
    _solid("pipe", "|"),
    (Tile("brick", "R", Role.SOLID, "An armoured player breaks it from below"), Nature(SOLID, 0, device=BRICK)),
    _block("coin_block", "?", COIN_BLOCK, "Gives a coin when hit from below"),
    _block("armour_block", "<", ARMOUR_BLOCK, "Holds armour, which takes one hit"),
    _block("flame_block", "F", FLAME_BLOCK, "Holds a flame: armour and fireballs"),
    _block("star_block", ">", STAR_BLOCK, "Holds a star: ten seconds safe from enemies"),
    (Tile("hidden_block", "I", Role.EMPTY, "Air until hit from below"), Nature(HIDDEN, SOLID, device=COIN_BLOCK)),
    _pickup("ring", "0", "A hit scatters the rings held; with none, it kills", RING),
    _pickup("energy", "e", "Gives back 8 health", ENERGY),
    _pickup("token", "&"),
    (Tile("backdrop", ":", Role.EMPTY, "Scenery with no effect"), Nature()),
    _enemy("walker", "E", "Walks off ledges and turns at walls"),
    _enemy("crawler", "a", "Patrols its floor"),
    _enemy("shellback", "V", "A stomp leaves a shell to kick"),
    _enemy("wary_shellback", "r", "A shellback that turns at ledges"),
    _enemy("spiky", "y", "Cannot be stomped"),
    _enemy("flyer", "K", "Bobs in place; a stomp grounds it"),
    _enemy("hopping_walker", "W", "A stomp takes its wings"),
    _enemy("hopping_shellback", "J", "A stomp takes its wings"),
    _enemy("hopping_spiky", "Y", "Hops and cannot be stomped"),
    _enemy("sitter", "M", "A walker that stays where it is"),
    _enemy("gunner", "g", "Patrols its floor and fires; takes two hits"),
    _enemy("bat", "x", "Flies to and fro; takes one hit"),
    _enemy("boss", "Z", "Chases, jumps and fires"),
    (Tile("cannon", "B", Role.SOLID, "Fires at the player"), Nature(SOLID, enemy=NUMBERS["cannon"])),
    (Tile("biter_pipe", "Q", Role.SOLID, "A pipe with a biter in its top"), Nature(SOLID, enemy=NUMBERS["biter"])),
)
CATALOGUE = {tile.name: (tile, nature) for tile, nature in _ENTRIES}
