"""What a project's maps say of the player's moves, of how a level is won, and of their units."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from levels.legend import Role
from levels.maps import outlines
from levels.maps.evidence.layout import at, open_space
from levels.maps.evidence.weighing import FEWEST_ROOMS, NEARLY_ALL, Evidence
from levels.maps.parts import LENGTHS, SPEEDS, numbers_of
from levels.maps.rules import ENTRANCE, EXITS, MOVING_PLATFORM, MOVING_SAW, PIXELS, PIXELS_A_FRAME, Rule
from levels.maps.targets import GAME_PROPERTY

Proposed = tuple[Rule, bool]  # and whether it is sure

FASTEST_IN_TILES = 15  # a second; any faster must be in pixels
SLOWEST_IN_PIXELS = 0.25  # tiles a second
BODY_LIMITS = {"body_width": (0.25, 1), "body_height": (0.25, 3)}
SIDES: dict[str, Any] = {"top": np.s_[0], "right": np.s_[:, -1], "left": np.s_[:, 0]}


def _setting(name: str, value: Any, is_sure: bool = False) -> Proposed:
    return Rule("physics", name, value), is_sure


def _way_out(evidence: Evidence) -> str | None:
    """The edge that nearly every room is open at, and whose spawn is far from it."""
    is_solid, is_spawn, distances = evidence.is_a(Role.SOLID), evidence.is_a(Role.SPAWN), dict[str, list[float]]()
    rooms = [(it, feet) for it in evidence.layouts if len(feet := it.feet(is_spawn))]
    for layout, spawn in rooms:
        space, (x, y) = (
            open_space(layout.mask(is_solid), spawn),
            (spawn[0] + 0.5) / (layout.box.width, layout.box.height),
        )
        for side, distance in (("top", y), ("right", 1 - x), ("left", x)):
            if space[SIDES[side]].any() and (side != "top" or layout.box.width < 2 * layout.box.height):
                distances.setdefault(side, []).append(distance)
    likely = {
        side: np.mean(it) for side, it in distances.items() if len(it) >= max(NEARLY_ALL * len(rooms), FEWEST_ROOMS)
    }
    return max(likely, key=likely.__getitem__, default=None)


def _ends(evidence: Evidence) -> Iterator[Proposed]:
    if any(level.doorways for level in evidence.levels):
        yield from ((Rule("edges", *it), False) for it in ((ENTRANCE, "spawn"), (EXITS, "goal")))
        return
    is_pickup, has_a_way_to_win = evidence.is_a(Role.PICKUP), evidence.has(Role.GOAL)
    if not has_a_way_to_win:
        everywhere = evidence.has(Role.PICKUP) and all(len(it.feet(is_pickup)) for it in evidence.layouts)
        if not everywhere and (side := _way_out(evidence)):
            yield Rule("edges", side, "goal"), False
        elif everywhere and "win" in evidence.rulebook.settings.model_fields:
            has_a_way_to_win = True
            yield _setting("win", "collect_all")
    if has_a_way_to_win and not evidence.has(Role.SPAWN):
        yield Rule("edges", "left", "spawn"), False


def _moves(evidence: Evidence) -> Iterator[Proposed]:
    """Those without which something in the maps would make no sense."""
    if evidence.has("dash_refill"):
        yield _setting("air_dashes", 1)
    is_solid, is_ladder, is_wanted = (
        evidence.is_a(Role.SOLID),
        evidence.is_a("ladder"),
        evidence.is_a(Role.GOAL, Role.PICKUP),
    )
    for layout in evidence.layouts:
        solid, rungs, water = layout.mask(is_solid), layout.feet(is_ladder), layout.mask(evidence.is_a("water"))
        if (at(solid & ~layout.mask(is_ladder), rungs, dy=-1) & ~at(solid, rungs, dy=-2) & (rungs[:, 1] > 1)).any():
            yield _setting("ladders_pass", "all_floors")
        if at(water & ~solid, layout.feet(is_wanted), dy=-1).any():
            yield _setting("swim", True)


def _body(evidence: Evidence) -> Iterator[Proposed]:
    for pair in filter(evidence.is_a(Role.SPAWN), evidence.shapes):
        if (shape := evidence.shapes[pair][0]).colliders:
            left, top, right, bottom = outlines.extent(outlines.body_of(shape))
            for (name, (least, most)), size in zip(BODY_LIMITS.items(), (right - left, bottom - top), strict=True):
                yield _setting(name, round(min(max(size, least), most), 3), size <= most)


def _units(evidence: Evidence) -> Iterator[Proposed]:
    """Ours are tiles and seconds, but a game's are seldom so."""
    largest, pixels = dict[tuple[str, str], float](), evidence.levels[0].tile_pixels[0]
    for pair in filter(evidence.is_a(MOVING_PLATFORM, MOVING_SAW), evidence.shapes):
        for key, name, number in (it for shape in evidence.shapes[pair] for it in numbers_of(shape)):
            largest[key, name] = max(largest.get((key, name), 0), abs(number))
    for (key, name), number in largest.items():
        if name in SPEEDS and number:
            is_too_fast = number > FASTEST_IN_TILES
            is_a_second = number / pixels >= SLOWEST_IN_PIXELS
            yield Rule("units", key, "tiles" if not is_too_fast else PIXELS if is_a_second else PIXELS_A_FRAME), False
        elif name in LENGTHS and number:
            yield Rule("units", key, PIXELS if number >= pixels else "tiles"), False


def proposed_settings(evidence: Evidence) -> Iterator[Proposed]:
    if all(GAME_PROPERTY not in level.properties for level in evidence.levels):
        known = evidence.rulebook.settings.model_fields
        for rule, is_sure in (*_ends(evidence), *_moves(evidence), *_body(evidence), *_units(evidence)):
            if rule.section != "physics" or rule.key in known:
                yield rule, is_sure
