"""What one thing or layer plays as, going by what the map says of it alone."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from levels.level import Rulebook
from levels.maps import outlines
from levels.maps.evidence import words
from levels.maps.evidence.words import ENEMY, PICKUP, SOLID, meaning_of, own_tile, tile_for, words_of
from levels.maps.model import Layer, Shape, Thing
from levels.maps.parts import is_moving
from levels.maps.rules import IGNORE, MOVING_PLATFORM, MOVING_SAW, names_of_layer
from levels.maps.targets import precedence

FLOORS = SOLID, "stone", "ice", "crumbling", "one_way"
HAZARDS = "spikes", "saw"
THINNEST_BLOCK = 0.5  # tiles; a `platform` that is drawn thinner is one-way
MOSTLY = 0.5


class Reading(NamedTuple):
    meaning: str | None = None  # one of `words.MEANINGS`, or a tile's name
    is_sure: bool = False


UNKNOWN, SURELY_NOTHING = Reading(), Reading(IGNORE, True)


def is_far_away(layer: str) -> bool:
    return bool(words_of([layer]) & words.FAR_AWAY)


def is_for_collision(layer: str) -> bool:
    return bool(words_of([layer]) & words.COLLISION)


def _by_name(rulebook: Rulebook, name: str) -> Reading:
    meaning = own_tile(rulebook, name) or meaning_of([name])
    return Reading(SOLID if meaning == "ground" else meaning, not words_of([name]) & words.UNSURE)


def named(rulebook: Rulebook, thing: Thing) -> Reading:
    """By its names; else by its hints; else by its picture's file or its tileset, which only tell what is special."""
    found = [it for name in (thing.label, *thing.names) if name and (it := _by_name(rulebook, name)).meaning]
    if found and thing.section:
        return max(found, key=lambda it: precedence(tile_for(rulebook, it.meaning) or IGNORE))
    if found := [
        it for it in found if it.meaning != IGNORE or it == _by_name(rulebook, (thing.label or thing.names[0]))
    ]:
        return found[0]
    hinted = [meaning for hint in thing.hints if (meaning := meaning_of([hint]))]
    if hinted:
        return Reading(max(hinted, key=lambda it: precedence(tile_for(rulebook, it) or IGNORE)))
    art = thing.art.image.stem if thing.art and isinstance(thing.art.image, Path) and not thing.art.box else ""
    meaning = meaning_of([art]) or meaning_of([thing.key.rpartition(":")[0] * (thing.section == "tiles")])
    return (
        Reading(meaning) if meaning in (*HAZARDS, "ladder", "spring", PICKUP, ENEMY) and not thing.collides else UNKNOWN
    )


def of_a_layer(rulebook: Rulebook, layers: Sequence[Layer]) -> Reading:
    """Of those that have one name, in all the levels."""
    layer, things = layers[0], {thing for it in layers for thing in it.counts}
    if all(it.kind == "art" or it.has_parallax for it in layers):
        return SURELY_NOTHING
    meanings = (own_tile(rulebook, it) or meaning_of([it]) for it in (*names_of_layer(layer.name)[1:], *layer.hints))
    meaning = IGNORE if is_far_away(layer.name) else next(filter(None, meanings), None)
    meaning = SOLID if meaning == "ground" else meaning
    has_data = layer.kind == "tiles" and any(it.collides for it in things)
    if meaning == IGNORE and any(not it.section and belies_its_layer(rulebook, it) for it in things):
        return UNKNOWN  # it only says where they are drawn: an object with a class is no picture
    if meaning not in (None, IGNORE, *FLOORS):
        return Reading(meaning, meaning not in (MOVING_PLATFORM, "water") and not layer.is_hidden)
    if layer.collides is False:
        return SURELY_NOTHING
    if meaning in FLOORS:
        return Reading(
            meaning, is_for_collision(layer.name) or not (layer.is_hidden or words_of([layer.name]) & words.DRAFTS)
        )
    if layer.collides or (has_data and not is_far_away(layer.name)):
        return Reading(SOLID, bool(layer.collides) or meaning is None)
    is_plainly_art = not has_data and (
        is_far_away(layer.name) or layer.kind == "objects" or all(it.collides is False for it in things)
    )
    return Reading(meaning, meaning == IGNORE and is_plainly_art)


def sheets_that_mark_collision(layers: Sequence[Layer]) -> set[str]:
    """The tilesets in which a tile that says nothing does not collide. Some give only their odd tiles a shape."""
    marked, used = dict[str, int](), dict[str, int]()
    for it in (cells for layer in layers for cells in layer.cells):
        sheet = it.thing.key.rpartition(":")[0]
        used[sheet] = used.get(sheet, 0) + len(it.rows)
        if it.thing.collides and (not it.colliders or _is_a_whole_tile(it.colliders[0].points)):
            marked[sheet] = marked.get(sheet, 0) + len(it.rows)
    return {sheet for sheet, count in marked.items() if count > MOSTLY**3 * used[sheet]}


def _is_a_whole_tile(points: Sequence[tuple[float, float]]) -> bool:
    return len(points) == 4 and all(min(abs(it), abs(it - 1)) < 0.1 for point in points for it in point)


def of_a_tile(own: Reading, usual: Reading, thing: Thing, is_unmarked: bool) -> Reading:
    """`own` is by its names, and `usual` is its layer's."""
    if own.meaning not in (None, IGNORE, *FLOORS):
        return own if own.is_sure or usual.meaning in (None, IGNORE, *FLOORS) else usual
    if usual.meaning not in (None, *FLOORS):
        return usual
    if thing.collides is False and "one_way" not in (own.meaning, usual.meaning):
        return SURELY_NOTHING
    if is_unmarked and thing.collides is None and usual.meaning == SOLID and own.meaning in (None, SOLID):
        return Reading("one_way" if own.meaning else IGNORE)  # it is named as a floor, but not marked as the others are
    if own.meaning in (None, SOLID) or (own.meaning == IGNORE and thing.collides):
        return usual if usual.meaning else Reading(SOLID, True) if thing.collides else own
    return own


def _is_thin(shape: Shape) -> bool:
    _, top, _, bottom = outlines.extent(outlines.body_of(shape))
    return not shape.is_closed or bottom - top < THINNEST_BLOCK


def of_an_object(own: Reading, usual: Reading, thing: Thing, shapes: Sequence[Shape]) -> Reading:
    is_special = usual.meaning not in (None, IGNORE, *FLOORS)
    moves, has_path = any(map(is_moving, shapes)), any(it.travel for it in shapes)
    if own.meaning == "saw" or (own.meaning in HAZARDS and (moves or usual.meaning == MOVING_PLATFORM)):
        return own._replace(meaning=MOVING_SAW)
    if own.meaning not in (None, IGNORE, *FLOORS) and (own.is_sure or not is_special):
        return own
    if moves and (own.meaning in FLOORS or usual.meaning in FLOORS or thing.collides):
        return Reading(MOVING_PLATFORM, has_path)
    if is_special:
        return UNKNOWN if thing.names and usual.meaning == words.SPAWN else usual
    if (
        own.meaning == SOLID
        and thing.collides is None
        and "platform" in words_of(thing.names)
        and all(map(_is_thin, shapes))
    ):
        return Reading("one_way")
    if thing.collides:
        return own if own.meaning in FLOORS else Reading(SOLID, True)
    if thing.collides is False:
        return (
            UNKNOWN
            if words_of(thing.hints) & {"area", "character", "body"} and own.meaning != IGNORE
            else SURELY_NOTHING
        )
    if own.meaning:
        return usual if usual.meaning == IGNORE or (own.meaning, usual.meaning) == (SOLID, "one_way") else own
    return usual if usual.meaning == IGNORE or not thing.names else UNKNOWN


def belies_its_layer(rulebook: Rulebook, thing: Thing) -> bool:
    """Its name says that it is something more than ground."""
    own = named(rulebook, thing)
    return own.is_sure and own.meaning not in (None, IGNORE, SOLID, "stone")
