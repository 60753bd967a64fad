"""Lays a map's layers on one grid of a game's tiles, and accounts for all that does not get there."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from levels.errors import InputError, suggest
from levels.legend import AIR, STARTS, Legend, Role, Side, Tiles
from levels.level import MOST_PARTS, MOST_VIA_POINTS, MovingPart, MovingPlatform, Rulebook, Saw
from levels.maps import outlines
from levels.maps.model import ACROSS, DIAGONAL, DOWN, Cells, Layer, MapLevel, Shape, Thing
from levels.maps.outlines import Places
from levels.maps.rules import IGNORE, MOVING_PLATFORM, MOVING_SAW, UNMAPPED, Own, Rules
from levels.shapes import Box, Cell
from levels.text_grid import check_size
from levels.yaml_file import checked

GAME_PROPERTY = "playprobe_game"  # of a map that we exported, whose classes are our tiles' names
PARTS: dict[str, type[MovingPart]] = {MOVING_PLATFORM: MovingPlatform, MOVING_SAW: Saw}
HEADROOM = 4  # rows added above an infinite map
LARGEST_ITEM = 2.0  # tiles; a larger object is a field of pickups
SCENERY = "backdrop"
PLAIN = "ground", "stone", SCENERY  # which nobody misses under something else
FIGURES = *STARTS, Role.ENEMY
LATER = (Role.PICKUP, Role.ENEMY), (Role.GOAL,), STARTS  # laid on the terrain, in this order
TRANSPOSED = {Side.NORTH: Side.WEST, Side.WEST: Side.NORTH, Side.SOUTH: Side.EAST, Side.EAST: Side.SOUTH}


class Unmapped(NamedTuple):
    layer: str
    thing: Thing
    amount: int


class Composed(NamedTuple):
    tiles: Tiles  # without our own spawn and goal
    origin: Cell  # the map's own position of the top left tile
    parts: list[MovingPart]
    unmapped: list[Unmapped]
    unmapped_cells: np.ndarray
    remarks: list[str]
    targets: dict[tuple[str, Thing], str | None]  # by layer and thing


def targets_of(rulebook: Rulebook) -> list[str]:
    parts = [name for name, kind in PARTS.items() if kind in rulebook.moving_parts]
    return [IGNORE, *(tile.name for tile in rulebook.legend.tiles[1:]), *parts]


def target_of(rules: Rules, layer: str, thing: Thing) -> str | None:
    """An ignored layer is ignored whole, so that a picture of spikes in the background kills nobody."""
    usual, own = rules.of_layer(layer), getattr(rules, thing.section).get(thing.key) if thing.section else None
    target = usual if usual == IGNORE else own or rules.classes.get(thing.class_name) or usual
    return IGNORE if target == "air" else None if target == UNMAPPED else target


def rules_for(level: MapLevel, rules: Rules, rulebook: Rulebook) -> Rules:
    if level.properties.get(GAME_PROPERTY) != rulebook.name:
        return rules
    return rules.model_copy(update={"classes": rules.classes | {name: name for name in targets_of(rulebook)}})


def _flipped(legend: Legend, name: str, flips: int) -> int:
    """As in Tiled, the diagonal flip comes first."""
    tile = legend.tiles[legend.codes[name]]
    if flips & DIAGONAL and tile.joins:
        joins = sum(to for side, to in TRANSPOSED.items() if side & tile.joins)
        tile = max(
            (it for it in (tile, *legend.tiles) if it.joins == joins),
            key=lambda it: it.name.partition("_")[0] == name.partition("_")[0],
            default=tile,
        )
    for flip, field in ((ACROSS, "mirror_image"), (DOWN, "upside_down")):
        if flips & flip and (other := getattr(tile, field)):
            tile = legend.tiles[legend.codes[other]]
    return legend.codes[tile.name]


def _bounds(level: MapLevel, layers: list[Layer], own: Own) -> Box:
    """A layer's offset can take tiles past the map's edge. Objects are often parked out there, so they add no room."""
    corners: list[object] = (
        [level.bounds[:2], (level.bounds.right - 1, level.bounds.bottom - 1)] if level.bounds else []
    )
    for layer in layers:
        corners += [(end(it.columns), end(it.rows)) for it in layer.cells for end in (np.min, np.max)]
        for left, top, right, bottom in map(outlines.extent, [] if level.bounds else layer.shapes):
            corners += [(left, top), (max(np.ceil(right) - 1, left), max(np.ceil(bottom) - 1, top))]
    if not corners:
        raise InputError("the map is empty", "Draw something, or ignore fewer layers.", level.path)
    cells = np.floor(np.array(corners, float)).astype(np.int64)
    if level.bounds is None:
        cells = np.array([*cells, cells.min(axis=0) - (0, HEADROOM), *filter(None, [own.spawn]), *(own.goal or ())])
    box = Box(*cells.min(axis=0).tolist(), *(cells.max(axis=0) + 1).tolist())
    check_size(box.width, box.height, level.path)
    return box


class _Composer:
    def __init__(self, level: MapLevel, rules: Rules, rulebook: Rulebook, own: Own) -> None:
        self._level = level
        self._rules = rules_for(level, rules, rulebook)
        self._rulebook = rulebook
        self._legend = rulebook.legend
        self._layers = [layer for layer in level.layers if rules.of_layer(layer.name) != IGNORE]
        self._box = box = _bounds(level, self._layers, own)
        self._tiles, self._unmapped_cells = (np.zeros((box.height, box.width), kind) for kind in (np.uint8, bool))
        self._lost, self._remarks, self._parts = Counter[tuple[str, str]](), list[str](), list[MovingPart]()

    def composed(self) -> Composed:
        spent, unmapped = self._level.cells_spent, []
        laid = [it for layer in self._layers for it in self._placed(layer)]
        self._level.cells_spent = spent
        stage_of = {role: stage for stage, roles in enumerate(LATER, 1) for role in roles}
        for thing, code, places in sorted(laid, key=lambda it: stage_of.get(self._legend.tiles[it[1]].role, 0)):
            self._lay(thing, code, places)
        for layer in self._layers:
            unmapped += [Unmapped(layer.name, *it) for it in layer.counts.items() if self._target(layer, it[0]) is None]
        self._remarks += [f"Left out, {why}: {thing} ×{count:,}." for (thing, why), count in self._lost.items()]
        targets = {(it.name, thing): self._target(it, thing) for it in self._level.layers for thing in it.counts}
        remarks = list(dict.fromkeys(self._remarks))
        return Composed(self._tiles, self._box[:2], self._parts, unmapped, self._unmapped_cells, remarks, targets)

    def _target(self, layer: Layer, thing: Thing) -> str | None:
        target, known = target_of(self._rules, layer.name, thing), targets_of(self._rulebook)
        if target is not None and target not in known:
            problem = f"{thing} is mapped to '{target}', which {self._rulebook.name} does not have"
            raise InputError(problem, suggest(target, known), self._level.path)
        return target

    def _placed(self, layer: Layer) -> Iterator[tuple[Thing, int, Places]]:
        marks: list[Cells | Shape] = [*layer.cells, *layer.shapes]
        for it in marks:
            if (target := self._target(layer, it.thing)) == IGNORE:
                continue
            if target in PARTS:
                self._add_part(PARTS[target], it if isinstance(it, Shape) else None, it.thing)
                continue
            code = AIR if target is None else _flipped(self._legend, target, it.flips)
            places = (
                self._of_shape(it, code) if isinstance(it, Shape) else np.column_stack([it.columns, it.rows])
            ) - self._box[:2]
            places = places[((places >= 0) & (places < self._tiles.shape[::-1])).all(axis=1)]
            if target is None:
                self._unmapped_cells[places[:, 1], places[:, 0]] = True
                continue
            if not len(places):
                self._lost[str(it.thing), "for lying outside the map"] += 1
            if layer.is_off_grid:
                self._remarks.append(f"The layer '{layer.name}' is off the grid, and is rounded to whole tiles.")
            if it.thing.is_oversized:
                self._remarks.append(f"Tiles in '{layer.name}' are larger than the grid, and fill only one cell each.")
            yield it.thing, code, places

    def _of_shape(self, shape: Shape, code: int) -> Places:
        role, (left, top, right, bottom) = self._legend.tiles[code].role, outlines.extent(shape)
        if role in FIGURES or (role is Role.PICKUP and max(right - left, bottom - top) <= LARGEST_ITEM):
            return np.array([outlines.feet(shape)])
        if role is Role.SOLID and not outlines.is_on_the_grid(shape):
            self._remarks.append(f"Rounded to whole tiles, since they are off the grid or slant: {shape.thing}.")
        return outlines.covered(shape, self._box, self._level)

    def _lay(self, thing: Thing, code: int, places: Places) -> None:
        """Terrain covers what is behind it. Nothing else may take away a wall, and only spawn and goal a ladder."""
        tile, (columns, rows) = self._legend.tiles[code], places.T
        if tile.role in (*FIGURES, Role.GOAL) and len(rows) == 1 and rows[0]:  # a point on the floor is in it
            rows = rows - self._legend.where(self._tiles[rows, columns], Role.SOLID, Role.PLATFORM) * (
                self._tiles[rows - 1, columns] == AIR
            )
        under = self._tiles[rows, columns]
        if tile.role in (Role.GOAL, *STARTS):
            is_free = ~self._legend.where(under, Role.SOLID)
        else:
            is_weak = tile.role in LATER[0] or tile.name == SCENERY
            is_free = np.isin(under, [AIR, code, self._legend.codes.get(SCENERY, AIR)]) | (not is_weak)
        self._tiles[rows[is_free], columns[is_free]] = code
        for covered in under[is_free & (under != AIR) & (under != code)].tolist():
            if (old := self._legend.tiles[covered]).name not in PLAIN:
                self._lost[old.label.lower(), "for lying under a later layer"] += 1
        is_missed = tile.role in LATER[0] or not is_free.any()
        if tile.name != SCENERY and is_missed and not is_free.all():
            self._lost[str(thing), "for sharing a cell with something else"] += int((~is_free).sum())

    def _add_part(self, kind: type[MovingPart], shape: Shape | None, thing: Thing) -> None:
        """A polyline gives its path, and its properties the rest. Anything else stays where it is."""
        if shape is None or len(self._parts) >= MOST_PARTS:
            self._lost[str(thing), f"since a {kind.noun} must be one of at most {MOST_PARTS:,} objects"] += 1
            return
        (left, top, right, bottom), points = outlines.extent(shape), shape.outline
        values = {name: it for name, it in (shape.properties or {}).items() if name in kind.model_fields}
        if shape.is_closed:
            points = np.array([(left, top) if kind is MovingPlatform else ((left + right) / 2, (top + bottom) / 2)] * 2)
            values = (
                {"width" if kind is MovingPlatform else "diameter": right - left} if right > left else {}
            ) | values
        elif len(points) > 2 + MOST_VIA_POINTS * (kind is MovingPlatform):
            points = points[[0, -1]]
            self._remarks.append(f"Only the first and last points of a path are used: {thing}.")
        path = (points - self._box[:2]).tolist()
        values |= {"start": path[0], "end": path[-1]} | ({"via": path[1:-1]} if kind is MovingPlatform else {})
        try:
            self._parts.append(checked(kind, values))
        except InputError as error:
            raise InputError(
                f"{thing} cannot be a {kind.noun}: {error.problem}", error.remedy, self._level.path
            ) from error


def compose(level: MapLevel, rules: Rules, rulebook: Rulebook, own: Own) -> Composed:
    return _Composer(level, rules, rulebook, own).composed()


def _free_cell(tiles: Tiles, legend: Legend, x: int, y: int) -> Cell | None:
    """The cell, or the one above if it is the floor's."""
    is_inside = Box(0, 0, *tiles.shape[::-1]).holds((x, y))
    rows = (row for row in (y, y - 1) if is_inside and row >= 0 and legend.tiles[tiles[row, x]].role is not Role.SOLID)
    return next(((x, row) for row in rows), None)


def with_own(composed: Composed, legend: Legend, own: Own) -> tuple[Tiles, list[str]]:
    """A copy with our spawn and goal, and a remark on any that the map has no room for."""
    tiles, remarks = composed.tiles.copy(), []
    for role, places in ((Role.GOAL, own.goal), (Role.SPAWN, own.spawn and [own.spawn])):
        if places is not None and any(tile.role is role for tile in legend.tiles):
            tiles[legend.where(tiles, role)] = AIR
            for x, y in places:
                if cell := _free_cell(tiles, legend, x - composed.origin[0], y - composed.origin[1]):
                    tiles[cell[::-1]] = legend.first(role)
                else:
                    remarks.append(f"The {role.value} at {x},{y} is inside a wall or outside the map.")
    return tiles, remarks
