"""What the names in a map mean."""

import re
from collections.abc import Iterable
from functools import lru_cache

from levels.legend import Role
from levels.level import Rulebook
from levels.maps.rules import IGNORE, MOVING_PLATFORM, plain_name
from levels.maps.targets import targets_of

SPAWN, GOAL, ENEMY, PICKUP, SOLID = "spawn", "goal", "enemy", "pickup", "solid"
# The first that fits wins.
MEANINGS = {
    IGNORE: "background bg back backdrop deco decor decoration decal detail parallax shadow foreground fg front "
    "overlay torch candle lamp sky cloud camera light prop scenery particle smoke smoker text label sign title "
    "tutorial say dialog dialogue music audio sound sfx ui hud data timer manager",
    "checkpoint": "checkpoint savepoint",
    SPAWN: "player hero start playerstart startpoint",
    GOAL: "goal exit finish flagpole levelend endlevel nextlevel",
    "ladder": "ladder vine rope climb climbable",
    "saw": "saw sawblade buzzsaw blade",
    "spikes": "spike hazard lava acid kill killzone death dead deadly damage danger trap thorn hurt harm lethal",
    "spring": "spring bounce bouncer trampoline jumppad springboard",
    "dash_refill": "refill balloon dashcrystal",
    "flyer": "flyer flier bat bird bee eagle ghost",
    ENEMY: "enemy enemie mob monster slime baddie goomba zombie skeleton",
    "key": "key",
    PICKUP: "coin gem pickup item chest collectible collectable ring treasure fruit cherry diamond star strawberry",
    "crumbling": "crumble crumbling fallfloor fallingplatform fallingblock collapsing fragile",
    "timed_block": "blink blinking disappearing vanishing",
    MOVING_PLATFORM: "moving lift elevator mover",
    "one_way": "oneway semisolid jumpthrough jumpthru passthrough",
    "ice": "ice icy slippery",
    "water": "water",
    "stone": "stone rock",
    SOLID: "ground wall solid collision collide collider dirt terrain floor block grass brick platform bridge "
    "crate barrel",
}
# What stands in, in a game that lacks a tile: names, or roles for the first tile that has one.
STAND_INS: dict[str, tuple[str | Role, ...]] = {
    SOLID: (Role.SOLID,),
    "stone": ("stone", Role.SOLID),
    "timed_block": ("timed_block", Role.SOLID),
    "ice": ("ice", Role.SOLID),
    "crumbling": ("crumbling", Role.SOLID),
    "saw": ("saw", "spikes"),
    "low_spring": ("low_spring", "spring"),
    ENEMY: ("crawler", Role.ENEMY),  # which patrols, as most games' enemies do
    "flyer": ("flyer", "bat", Role.ENEMY),
    PICKUP: (Role.PICKUP,),
    "pit": ("pit", "spikes"),
}
NEAR_ENOUGH = ENEMY, "flyer", "pit"  # whose stand-ins are no reason to choose another game
SPAWNS = {"spawn", "spawnpoint"}  # unless it is an enemy's
PERHAPS_GOALS = (
    "flag",
    "end",
    "win",
    "trophy",
    "portal",
    "door",
    "gate",
    "warp",
    "teleport",
    "trigger",
)  # likeliest first
DOUBTFUL = {"respawn", "spawner"}  # what only looks like a spawn
FAR_AWAY = {"background", "bg", "backdrop", "parallax"}  # where even spikes are only a picture
COLLISION = {"collision", "collide", "collider", "solid"}
UNSURE = {"crate", "barrel", "bridge", "water", "cloud", "ghost"}  # which play differently from game to game
DRAFTS = {"old", "draft", "copy", "backup", "unused", "test", "temp"}
_FLAG = re.compile(r"flag \d")  # of a PICO-8 sprite


@lru_cache(maxsize=4096)
def words_in(text: str) -> frozenset[str]:
    """Singular, and also joined to their neighbours, so that `OneWay` and `one_way` are alike."""
    words = [it.lower() for it in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", "" if _FLAG.fullmatch(text) else text)]
    joined = [*words, *map(str.__add__, words, words[1:])]
    return frozenset({*joined, *(word.removesuffix("s") for word in joined)})


def words_of(texts: Iterable[str]) -> frozenset[str]:
    return frozenset().union(*map(words_in, texts))


@lru_cache(maxsize=4096)
def meanings_of(words: frozenset[str]) -> tuple[str, ...]:
    found = [meaning for meaning, known in MEANINGS.items() if not words.isdisjoint(known.split())]
    return tuple(found or [SPAWN] * bool(words & SPAWNS))


def meaning_of(texts: Iterable[str]) -> str | None:
    """None if they mean nothing, or both scenery and something in play."""
    words = words_of(texts)
    found = meanings_of(words - {"cloud"} | {"oneway"} if words >= {"cloud", "platform"} else words)
    if words & FAR_AWAY:
        return IGNORE
    return None if not found or words & DOUBTFUL or (found[0] == IGNORE and found[1:]) else found[0]


def own_tile(rulebook: Rulebook, name: str) -> str | None:
    """For a thing that is named after one of the game's tiles, by a name that says no less elsewhere."""
    plain = plain_name(name)
    return plain if plain in targets_of(rulebook) and plain not in ("door", "switch", "post", "teleporter") else None


def tile_for(rulebook: Rulebook, meaning: str | None) -> str | None:
    for wanted in STAND_INS.get(meaning or "", (meaning,)):
        fitting = (it.name for it in rulebook.legend.tiles if wanted in (it.name, it.role))
        if found := next(fitting, wanted if wanted in targets_of(rulebook) else None):
            return str(found)
    return None
