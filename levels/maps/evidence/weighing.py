"""Reads everything in a project's maps, and then corrects those readings by where things lie."""

from collections.abc import Callable, Container, Sequence
from contextlib import suppress

import numpy as np

from levels.errors import InputError
from levels.legend import Role
from levels.level import Rulebook
from levels.maps.evidence import readings, words
from levels.maps.evidence.layout import Layout, Mask, Pair, at, buried, open_space, over_nothing
from levels.maps.evidence.readings import SURELY_NOTHING, UNKNOWN, Reading
from levels.maps.evidence.words import GOAL, SOLID, SPAWN, tile_for, words_of
from levels.maps.model import Layer, MapLevel, Shape
from levels.maps.rules import IGNORE, MOVING_PLATFORM, Rules
from levels.maps.targets import target_of

MOST_LEVELS, MOST_CELLS = 40, 2_000_000  # that are looked at
FULLEST = 0.93  # share of a level that can be solid
MOST, NEARLY_ALL = 2 / 3, 0.9
BELOW = 0, 1
FEWEST_ROOMS = 3  # from which a tile's being in each of them once says something
SIDES_OF_SPIKES = {"ceiling_spikes": (0, -1), "left_wall_spikes": (-1, 0), "right_wall_spikes": (1, 0)}
LINKS = {"to", "next", "level", "target", "destination", "map", "scene"}  # properties of what leads to another level


def _layouts(levels: Sequence[MapLevel]) -> list[Layout]:
    found, cells = list[Layout](), 0
    for level in levels[:MOST_LEVELS]:
        with suppress(InputError):  # composing it will tell of that
            layout = Layout(level)
            if (cells := cells + layout.box.width * layout.box.height) <= MOST_CELLS and layout.pairs:
                found.append(layout)
    return found


class Evidence:
    """What `rules` already map stays as it is, and counts as sure."""

    def __init__(self, levels: Sequence[MapLevel], rules: Rules, rulebook: Rulebook) -> None:
        self.rulebook, self.levels, self._rules, self.layouts = rulebook, levels, rules, _layouts(levels)
        self.layers, self.shapes = dict[str, list[Layer]](), dict[Pair, list[Shape]]()
        for layer in (it for level in levels for it in level.layers):
            self.layers.setdefault(layer.name, []).append(layer)
            for shape in layer.shapes:
                self.shapes.setdefault((layer.name, shape.thing), []).append(shape)
        self._things = {
            name: [*dict.fromkeys(thing for it in alike for thing in it.counts)] for name, alike in self.layers.items()
        }
        self.usual = {name: readings.of_a_layer(rulebook, alike) for name, alike in self.layers.items()}
        self.readings, self.scenery = dict[Pair, Reading](), set[str]()
        for name in self.layers:
            self._read_layer(name, self.usual[name])
        self._read_nameless_layers()
        self._find_the_ends()
        self._spare_the_spawn()
        self._mend_the_ground()
        self._read_platforms()
        self._read_by_their_places()
        self._pass_what_cannot_matter()

    def _read_layer(self, name: str, usual: Reading) -> None:
        self.usual[name], layer = usual, self.layers[name][0]
        marking = readings.sheets_that_mark_collision(self.layers[name])
        is_scenery = usual == SURELY_NOTHING and (
            layer.kind == "art" or layer.has_parallax or readings.is_far_away(name)
        )
        self.scenery = self.scenery | {name} if is_scenery and not self._rules.of_layer(name) else self.scenery - {name}
        is_labelled = any(it.label for it in self._things[name])
        for thing in self._things[name]:
            own = readings.named(self.rulebook, thing)
            if name in self.scenery:
                found = usual
            elif target := target_of(self._rules, name, thing):
                found = Reading(target, True)
            elif (name, thing) in self.shapes:
                found = readings.of_an_object(own, usual, thing, self.shapes[name, thing])
            elif thing.section == "values" and usual.meaning != IGNORE:  # one of a layer's values may be water
                found = (
                    own
                    if own.meaning or (is_labelled and thing.label)
                    else usual._replace(is_sure=usual.is_sure and len(self._things[name]) == 1)
                )
            else:
                found = readings.of_a_tile(own, usual, thing, thing.key.rpartition(":")[0] in marking)
            self.readings[name, thing] = found

    def target(self, pair: Pair) -> str | None:
        return tile_for(self.rulebook, self.readings[pair].meaning)

    def is_a(self, *kinds: Role | str) -> Callable[[Pair], bool]:
        """By roles, or by names of tiles."""
        names = {*kinds, *(it.name for it in self.rulebook.legend.tiles if it.role in kinds)}
        return {pair for pair in self.readings if self.target(pair) in names}.__contains__

    def has(self, *kinds: Role | str) -> bool:
        return any(map(self.is_a(*kinds), self.readings))

    def _grids(self) -> list[str]:
        return [
            name
            for name, (layer, *_) in self.layers.items()
            if layer.kind in ("tiles", "values") and self._things[name]
        ]

    def _is_drawn_by_hand(self, name: str) -> bool:
        """A layer of bare rectangles and polygons, as collision is drawn over tiles."""
        is_bare = all(not it.art and it.collides is None for it in self._things[name])
        return self.layers[name][0].kind == "objects" and self.usual[name].meaning == SOLID and is_bare

    def _read_nameless_layers(self) -> None:
        """Beside a layer that is there to collide they are art, and a hidden one is a draft."""
        solid = {name for name, _ in filter(self.is_a(Role.SOLID), self.readings)}
        has_own_layer = any(
            readings.is_for_collision(it) or self.layers[it][0].kind == "values" or self._is_drawn_by_hand(it)
            for it in solid
        )
        is_seen = any(not self.layers[it][0].is_hidden for it in solid)
        nameless = [it for it in self._grids() if self.usual[it].meaning is None and it not in solid]
        for name in self._grids():
            if name in nameless and (has_own_layer or (not solid and len(nameless) == 1)):
                self._read_layer(name, Reading(IGNORE if solid else SOLID, len(self._grids()) == 1))
            elif self.usual[name] == Reading(SOLID) and self.layers[name][0].is_hidden and is_seen:
                self._read_layer(name, Reading(IGNORE))

    def _counts(self, pair: Pair) -> list[int]:
        return [len(it.feet_of(pair)) for it in self.layouts]

    def _find_the_ends(self) -> None:
        spawns = list(filter(self.is_a(Role.SPAWN), self.readings))
        spawns.sort(key=lambda it: (not self.readings[it].is_sure, not words_of(it[1].names) & {"player", "hero"}))
        taken = np.zeros(len(self.layouts), bool)
        for pair in spawns:
            counts = np.array(self._counts(pair), int)
            is_one_too_many = len(spawns) > 1 and ((counts > 1) | (taken & (counts > 0))).sum() * 2 > (counts > 0).sum()
            if is_one_too_many and not target_of(self._rules, *pair):
                self.readings[pair] = UNKNOWN
            else:
                taken |= counts > 0
        unknown = [pair for pair, it in self.readings.items() if it.meaning is None]
        if self.has("key"):
            self.readings |= {it: Reading("door") for it in unknown if "door" in words_of(it[1].names)}
        if not self.has(Role.GOAL):
            self.readings |= dict.fromkeys(self._likeliest_goal(unknown), Reading(GOAL))
        if not self.has(Role.SPAWN):
            self.readings |= {
                pair: Reading(it)
                for pair, it in zip(self._lone_tiles(), (SPAWN, GOAL)[: 2 - self.has(Role.GOAL)], strict=False)
            }

    def _likeliest_goal(self, unknown: list[Pair]) -> list[Pair]:
        for word in words.PERHAPS_GOALS:
            pairs = [it for it in unknown if word in words_of([it[1].label, *it[1].names, *it[1].hints])]
            leads_on = [
                it for it in pairs if any(words_of(shape.properties or ()) & LINKS for shape in self.shapes.get(it, ()))
            ]
            if pairs := leads_on or pairs * (word != "trigger"):
                return pairs
        return []

    def _lone_tiles(self) -> list[Pair]:
        """The leftmost and rightmost of the nameless ones that stand on the ground, once in nearly every level."""
        solid, places = [it.mask(self.is_a(Role.SOLID)) for it in self.layouts], {}
        for pair, reading in self.readings.items():
            if pair[1].section and not (pair[1].collides or pair[1].label) and not target_of(self._rules, *pair):
                feet = [it.feet_of(pair) for it in self.layouts]
                stands = [
                    len(it) == 1 and at(mask, it, dy=1)[0] and not at(mask, it, dy=-1)[0]
                    for mask, it in zip(solid, feet, strict=True)
                ]
                is_telling = len(stands) >= FEWEST_ROOMS or (pair[1].section == "values" and not reading.is_sure)
                if stands and is_telling and np.mean(stands) >= NEARLY_ALL:
                    places[pair] = np.vstack(feet)[:, 0].mean()
        found = sorted(places, key=places.__getitem__)
        return found[:1] + found[1:][-1:]

    def _spare_the_spawn(self) -> None:
        """What the player begins on is not deadly, whatever was hinted."""
        starts = [it.feet(self.is_a(Role.SPAWN)) for it in self.layouts]
        doubtful = [
            it
            for it in filter(self.is_a(Role.HAZARD), self.readings)
            if it[1].collides and not self.readings[it].is_sure
        ]
        for names in {it[1].names or it[1].key for it in doubtful}:
            alike = {it for it in doubtful if (it[1].names or it[1].key) == names}
            if any(
                at(it.mask(alike.__contains__), feet, *BELOW).any()
                for it, feet in zip(self.layouts, starts, strict=True)
            ):
                self.readings |= dict.fromkeys(alike, Reading(SOLID))

    def _faults(self) -> tuple[float, float]:
        """What no level that was meant to be played has; and the number of goals that are walled off."""
        is_solid, is_floor = self.is_a(Role.SOLID), self.is_a(Role.SOLID, Role.PLATFORM, MOVING_PLATFORM, "ladder")
        is_spawn, is_goal, is_other = self.is_a(Role.SPAWN), self.is_a(Role.GOAL), self.is_a(Role.ENEMY, Role.PICKUP)
        faults = sealed = 0.0
        for layout in self.layouts:
            solid, floors, spawn = layout.mask(is_solid), layout.mask(is_floor), layout.feet(is_spawn)[:1]
            others = buried(solid, layout.feet(is_other))
            faults += buried(solid, spawn).sum() + over_nothing(floors, spawn).sum() + (not floors.any())
            faults += (solid.mean() > FULLEST and solid.size > 16) + (others.size > 2 and others.mean() > 0.5)
            if len(spawn) and (goals := layout.mask(is_goal)).any():
                sealed += not (open_space(solid, spawn) & goals).any()
        return faults, sealed

    def _mend_the_ground(self) -> None:
        """A layer changes sides if that mends a fault. A walled-off goal may be real, so it only sways a guess."""
        faults = self._faults()
        for name in sorted(self._grids(), key=lambda it: (self.usual[it].is_sure, self.usual[it].meaning == IGNORE)):
            usual, layer, kept = self.usual[name], self.layers[name][0], dict(self.readings)
            if (
                not any(faults)
                or usual.meaning not in (None, IGNORE, SOLID)
                or layer.has_parallax
                or layer.collides is not None
            ):
                continue
            self._read_layer(name, Reading(IGNORE if usual.meaning == SOLID else SOLID))
            now = self._faults()
            if now[0] < faults[0] or (now < faults and not usual.is_sure):
                faults = now
            else:
                self.usual[name], self.readings = usual, kept

    def _share(self, pairs: Container[Pair], masks: list[Mask], offset: tuple[int, int]) -> float:
        """Of the things' cells, that have the mask beside them."""
        beside = [at(mask, it.feet(pairs.__contains__), *offset) for it, mask in zip(self.layouts, masks, strict=True)]
        return float(np.mean(joined)) if len(joined := np.concatenate([[], *beside])) else 0.0

    def _read_platforms(self) -> None:
        """A second layer, of platforms one tile thick and with no collision data, is one-way."""
        solid_layers = {name for name, _ in filter(self.is_a(Role.SOLID), self.readings)}
        for name in (it for it in self._grids() if it in solid_layers and len(solid_layers) > 1):
            pairs = {(name, it) for it in self._things[name]}
            if "platform" in words_of([name]) and not any(it.collides for it in self._things[name]):
                own = [it.mask(pairs.__contains__) for it in self.layouts]
                if self._share(pairs, own, BELOW) < 1 - NEARLY_ALL:
                    self._read_layer(name, Reading("one_way"))

    def _read_by_their_places(self) -> None:
        """Spikes lie along what holds them, a spring on a floor is low, and a hazard along the bottom is a pit."""
        solid = [it.mask(self.is_a(Role.SOLID)) for it in self.layouts]
        marks = [(it.name, one) for alike in self.layers.values() for it in alike for one in it.cells]
        turned = {
            (name, it.thing) for name, it in marks if it.flips or (it.colliders and it.thing.collides is not False)
        }
        drawn = {(name, it.thing) for name, it in marks if it.colliders}  # those shapes are only of their pictures
        for pair in filter(self.is_a("spikes", "spring"), list(self.readings)):
            if target_of(self._rules, *pair) or pair[1].collides or pair in turned:
                continue
            shares = {name: self._share({pair}, solid, side) for name, side in SIDES_OF_SPIKES.items()}
            best, on_floors = max(shares, key=shares.__getitem__), self._share({pair}, solid, BELOW)
            if self.target(pair) == "spring":
                self.readings[pair] = self.readings[pair]._replace(
                    meaning="low_spring" if on_floors > MOST else "spring"
                )
            elif pair in self.shapes:
                if any(it.is_along_the_bottom(shape) for it in self.layouts for shape in self.shapes[pair]):
                    self.readings[pair] = self.readings[pair]._replace(meaning="pit")
            elif (
                shares[best] > max(MOST, 2 * on_floors)
                and sum(self._counts(pair)) > 2
                and tile_for(self.rulebook, best)
            ):
                self.readings[pair] = Reading(best)
            elif pair in drawn and on_floors > MOST and tile_for(self.rulebook, "floor_spikes"):
                self.readings[pair] = Reading("floor_spikes")

    def _pass_what_cannot_matter(self) -> None:
        """It makes no difference whether what lies inside sure ground is solid too."""
        is_solid = self.is_a(Role.SOLID)
        solid = [it.mask(lambda pair: is_solid(pair) and self.readings[pair].is_sure) for it in self.layouts]
        for name, usual in self.usual.items():
            if usual == Reading(IGNORE) and len(self.layouts) == len(self.levels):
                is_own = {
                    pair for pair in self.readings if pair[0] == name and self.readings[pair] == usual
                }.__contains__
                if not any((it.mask(is_own) & ~mask).any() for it, mask in zip(self.layouts, solid, strict=True)):
                    self.usual[name] = SURELY_NOTHING
                    self.readings |= dict.fromkeys(filter(is_own, self.readings), SURELY_NOTHING)
