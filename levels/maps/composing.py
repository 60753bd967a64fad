"""Lays a map's layers on one grid of a game's tiles, and accounts for all that does not get there."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from levels.errors import InputError, suggest
from levels.legend import AIR, STARTS, Legend, Role, Tiles
from levels.level import MOST_PARTS, MOST_SHAPES, MovingPart, Rulebook, TileShape
from levels.maps import edges, outlines
from levels.maps.footprints import Footprint, footprints
from levels.maps.grid import SCENERY, Grid
from levels.maps.model import Cells, Doorway, Layer, MapLevel, Shape, Thing
from levels.maps.parts import numbers_of, part_of
from levels.maps.rules import IGNORE, Own, Rule, Rules
from levels.maps.targets import PARTS, rule_for, rules_for, target_of, targets_of
from levels.shapes import Box, Cell
from levels.text_grid import check_size

HEADROOM = 4  # rows added above an infinite map
LATER = (Role.PICKUP, Role.ENEMY), (Role.GOAL,), STARTS  # laid on the terrain, in this order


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
    shapes: tuple[TileShape, ...]
    guesses: list[Rule]  # that it was laid by


def room_of(level: MapLevel, layers: list[Layer], own: Own) -> Box:
    """A layer's offset can take tiles past the map's edge. Objects are often parked out there, so they add no room."""
    corners: list[object] = (
        [level.bounds[:2], (level.bounds.right - 1, level.bounds.bottom - 1)] if level.bounds else []
    )
    for layer in layers:
        corners += [(end(it.columns), end(it.rows)) for it in layer.cells if len(it.rows) for end in (np.min, np.max)]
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


@contextmanager
def on_credit(level: MapLevel) -> Iterator[None]:
    """Work on a level is held to its limit, but does not count against the next."""
    spent = level.cells_spent
    try:
        yield
    finally:
        level.cells_spent = spent


class _Composer:
    def __init__(self, level: MapLevel, rules: Rules, rulebook: Rulebook, own: Own) -> None:
        self._level, self._rulebook, self._legend, self._own = level, rulebook, rulebook.legend, own
        self._rules, self._known = rules_for(level, rules, rulebook, own), targets_of(rulebook)
        self._layers = [layer for layer in level.layers if self._rules.of_layer(layer.name) != IGNORE]
        self._targets = {(it.name, thing): self._target(it, thing) for it in level.layers for thing in it.counts}
        self._used = [rule_for(self._rules, *it) for it in self._targets]
        self._room = room_of(level, self._layers, own)
        exits = [] if own.goal else self._edges(Role.GOAL)
        self._used += [rule for rule, _ in exits]
        self._exits = [doorway for _, doorway in exits]
        self._grid = Grid(self._legend, edges.grown(self._room, self._exits))
        self._unmapped_cells = np.zeros(self._grid.tiles.shape, bool)
        self._remarks, self._parts = list(level.remarks), list[MovingPart]()

    def _target(self, layer: Layer, thing: Thing) -> str | None:
        target = target_of(self._rules, layer.name, thing)
        if target is not None and target not in self._known:
            problem = f"{thing} is mapped to '{target}', which {self._rulebook.name} does not have"
            raise InputError(problem, suggest(target, self._known), self._level.path)
        return IGNORE if layer.kind == "art" and target is None else target

    def _edges(self, role: Role) -> list[tuple[Rule, Doorway]]:
        """None if the map has a tile of this role."""
        names = {tile.name for tile in self._legend.tiles if tile.role is role}
        is_wanted = names and names.isdisjoint(self._targets.values())
        return list(edges.stretches(self._level, self._rules, role.value, self._room)) if is_wanted else []

    def composed(self) -> Composed:
        grid, stage_of = self._grid, {role: stage for stage, roles in enumerate(LATER, 1) for role in roles}
        placed = [it for layer in self._layers for it in self._placed(layer)]
        for mark, (code, places, form) in sorted(placed, key=lambda it: stage_of.get(self._role(it[1]), 0)):
            if self._legend.tiles[code].role in stage_of:
                grid.lay_figure(str(mark.thing), code, places)
            else:
                grid.lay_terrain(code, places, form)
        self._lay_edges()
        unmapped = [
            Unmapped(layer.name, *it)
            for layer in self._layers
            for it in layer.counts.items()
            if self._targets[layer.name, it[0]] is None
        ]
        self._remarks += [f"Left out, {why}: {thing} ×{count:,}." for (thing, why), count in grid.lost.items()]
        if len(shapes := tuple(grid.shapes())) > MOST_SHAPES:
            raise InputError(
                f"it has over {MOST_SHAPES:,} runs of part-filled tiles", "Split the map.", self._level.path
            )
        remarks = list(dict.fromkeys(self._remarks))
        guesses = [it for it in dict.fromkeys(self._used) if it and self._rules.is_a_guess(it)]
        return Composed(
            grid.tiles,
            grid.box[:2],
            self._parts,
            unmapped,
            self._unmapped_cells,
            remarks,
            self._targets,
            shapes,
            guesses,
        )

    def _role(self, footprint: Footprint) -> Role:
        return self._legend.tiles[footprint.code].role

    def _lay_edges(self) -> None:
        if self._exits:
            edges.lay_exits(self._grid, self._exits, self._room)
        for rule, doorway in [] if self._own.spawn else self._edges(Role.SPAWN):
            if edges.lay_entrance(self._grid, doorway, self._room):
                self._used.append(rule)
                return

    def _placed(self, layer: Layer) -> Iterator[tuple[Cells | Shape, Footprint]]:
        marks: list[Cells | Shape] = [*layer.cells, *layer.shapes]
        for mark in marks:
            if (target := self._targets[layer.name, mark.thing]) == IGNORE:
                continue
            if target in PARTS:
                for shape in [mark] if isinstance(mark, Shape) else outlines.runs_of(mark):
                    self._add_part(PARTS[target], shape)
                continue
            found = footprints(mark, target, self._rulebook, self._room, self._level)
            inside = [it._replace(places=places) for it in found if len(places := self._grid.inside(it.places))]
            if target is None:
                for it in inside:
                    self._unmapped_cells[it.places[:, 1], it.places[:, 0]] = True
            elif inside:
                yield from ((mark, it) for it in inside)
            elif not self._is_under_the_level(mark, target):
                self._grid.lost[str(mark.thing), "for lying outside the map"] += 1

    def _is_under_the_level(self, mark: Cells | Shape, target: str) -> bool:
        """A hazard there does no more than the fall does."""
        is_a_hazard = self._legend.tiles[self._legend.codes[target]].role is Role.HAZARD
        return is_a_hazard and isinstance(mark, Shape) and outlines.extent(mark)[1] >= self._room.bottom - 1

    def _add_part(self, kind: type[MovingPart], shape: Shape) -> None:
        if len(self._parts) >= MOST_PARTS:
            self._grid.lost[str(shape.thing), f"since a level has at most {MOST_PARTS:,} moving parts"] += 1
            return
        try:
            part, remarks = part_of(kind, shape, self._rules, self._level, self._grid.box)
        except InputError as error:
            problem = f"{shape.thing} cannot be a {kind.noun}: {error.problem}"
            raise InputError(problem, error.remedy, self._level.path) from error
        self._parts.append(part)
        self._remarks += [f"{shape.thing} {it}." for it in remarks]
        self._used += [self._rules.rule("units", key) for key, _, _ in numbers_of(shape)]


def compose(level: MapLevel, rules: Rules, rulebook: Rulebook, own: Own) -> Composed:
    with on_credit(level):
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


def keep_the_width(tiles: Tiles, legend: Legend) -> None:
    """A level ends at its last tile, so scenery holds empty columns that the map has at its right."""
    if SCENERY in legend.codes and tiles.any() and not tiles[:, -1].any():
        tiles[np.flatnonzero(tiles.any(axis=1))[-1], -1] = legend.codes[SCENERY]
