"""The edits of a side-view game: gaps, ledges, walls, platforms, spikes and enemies."""

from collections.abc import Collection, Iterable, Iterator
from itertools import product

import numpy as np
from numpy.typing import NDArray

from evolution.methods.edits import EASIER, EITHER, HARDER, Edit, counted, edit_of, removal
from levels.legend import AIR, Role
from levels.level import Level, MovingPart
from levels.shapes import Box, Cell, cell_in_words

WIDEST = 18  # tiles, of a gap or a row of spikes
TALLEST = 5
LEAST_LEDGE = 2  # what is left of a floor beside a new gap
BERTH = 2  # columns left alone on each side of the spawn and the goal
ENEMY_SPACING, MOST_ENEMIES = 2, 4
PLATFORM_WIDTHS, PLATFORM_RISES, PLATFORM_REACH = (2, 3, 4), (0, 2, 3, 4), 12
HEADROOM, MOST_IN_THE_WAY = 2, 3
IN_THE_AIR = "saw", "flyer", "bat"  # tiles, of the games that have them


def runs_in(flags: NDArray[np.bool_]) -> list[tuple[int, int]]:
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


class Ground:
    """Finds the edits that a level's shape invites within a region."""

    def __init__(self, level: Level, region: Box) -> None:
        self._level, self._region, self._legend = level, region, level.rulebook.legend
        self._tiles = tiles = level.tiles
        codes, where = self._legend.codes, self._legend.where
        self._is_air, self._is_enemy = tiles == AIR, where(tiles, Role.ENEMY)
        self.is_open = self._is_air | self._is_enemy | where(tiles, Role.PICKUP)
        self._is_earth = np.isin(tiles, [codes["ground"], codes["stone"]])
        self._is_hazard, self.holds = where(tiles, Role.HAZARD), where(tiles, Role.SOLID, Role.PLATFORM)
        self.is_flat = self._is_earth | where(tiles, Role.PLATFORM)

    def edits(self) -> Iterator[Edit]:
        floors = list(self.floors(self.is_flat))
        for floor in floors:
            for kind in (self.gaps, self.pillars, self.spikes, self.enemies, self.walls, self.doorways):
                yield from kind(floor)
        for floor in self.floors(self.holds):
            yield from self.heights(floor)
        perches = self.perches(floors)
        yield from self.platforms(perches)
        yield from self._fliers(perches)
        yield from self.chasms()
        yield from self._pickups()
        yield from self.edges()
        yield from self.removals()

    def floors(self, footing: NDArray[np.bool_]) -> Iterator[Box]:
        """Whole runs of open cells to stand in that reach into the region."""
        region = self._region
        for y in range(max(region.top - 1, 0), min(region.bottom, self._level.rows - 1)):
            for left, right in runs_in(self.is_open[y] & footing[y + 1]):
                if left < region.right and right > region.left:
                    yield Box(left, y, right, y + 1)

    def _spans(self, floor: Box, widths: range, margin: int) -> Iterator[Box]:
        left, right = max(floor.left + margin, self._region.left), min(floor.right - margin, self._region.right)
        for x, width in product(range(left, right), widths):
            if x + width <= right:
                yield Box(x, floor.top, x + width, floor.bottom)

    def _is_clear(self, box: Box) -> bool:
        return box.top >= 0 and bool(self._is_air[box.slices].all())

    def _pit(self, span: Box) -> tuple[Box, NDArray[np.uint8]] | None:
        """Through the floor's whole thickness, with the bottom of the level's other pits and nobody left on top."""
        depths = np.logical_and.accumulate(self.is_flat[span.bottom :, span.left : span.right]).sum(axis=0)
        if np.ptp(depths):
            return None
        box = span._replace(bottom=span.bottom + int(depths[0]))
        filling = np.zeros((box.height, box.width), np.uint8)
        filling[:1] = np.where(self._is_enemy[span.slices], AIR, self._tiles[span.slices])
        if box.bottom == self._level.rows and depths[0] > 1 and self._is_hazard[-1].any():
            filling[-1] = self._tiles[-1, np.argmax(self._is_hazard[-1])]
        return box, filling

    def gaps(self, floor: Box) -> Iterator[Edit]:
        for span in self._spans(floor, range(2, WIDEST + 1), LEAST_LEDGE):
            if pit := self._pit(span):
                text = f"Cut a gap {span.width} wide at {cell_in_words(span.left, span.top)}"
                yield edit_of("gap", text, HARDER, span.width, self._tiles, pit)

    def chasms(self) -> Iterator[Edit]:
        """Gaps through hills, which have no floor long enough for one, with all that stands on them."""
        is_piled = np.logical_and.accumulate((~self.is_open | self._is_enemy)[::-1])[::-1]
        tops = self._level.rows - is_piled.sum(axis=0)
        for left, right in runs_in((tops > 0) & self._is_earth[-1]):
            for span in self._spans(Box(left, 0, right, self._level.rows), range(2, WIDEST + 1), LEAST_LEDGE):
                if 0 < np.ptp(tops[span.left - 1 : span.right + 1]) <= TALLEST:
                    text = f"Cut a gap {span.width} wide at {cell_in_words(span.left, int(tops[span.left]))}"
                    filling = np.where(is_piled[span.slices], AIR, self._tiles[span.slices])
                    yield edit_of("chasm", text, HARDER, span.width, self._tiles, (span, filling))

    def pillars(self, floor: Box) -> Iterator[Edit]:
        for span in self._spans(floor, range(5, 2 * WIDEST, 2), LEAST_LEDGE):
            gap = span.width // 2
            pits = self._pit(span._replace(right=span.left + gap)), self._pit(span._replace(left=span.right - gap))
            if pits[0] and pits[1]:
                text = f"Cut two gaps {gap} wide around a pillar at {cell_in_words(span.left + gap, span.bottom)}"
                yield edit_of("pillar", text, HARDER, gap, self._tiles, pits[0], pits[1])

    def spikes(self, floor: Box) -> Iterator[Edit]:
        spikes = self._legend.codes["spikes"]
        for span in self._spans(floor, range(1, WIDEST + 1), 0):
            if self._is_clear(span):
                text = f"Lay {counted(span.width, 'tile')} of spikes at {cell_in_words(span.left, span.top)}"
                yield edit_of("spikes", text, HARDER, span.width, self._tiles, (span, spikes))

    def enemies(self, floor: Box) -> Iterator[Edit]:
        """Of the kinds that already stand on the level's floors, or else the game's first."""
        is_standing = self._legend.where(self._tiles[:-1], Role.ENEMY) & self.holds[1:]
        first = [code for code, tile in enumerate(self._legend.tiles) if tile.role is Role.ENEMY][:1]
        for code in np.unique(self._tiles[:-1][is_standing]).tolist() or first:
            name = self._legend.tiles[code].label.lower()
            for span in self._spans(floor, range(1, MOST_ENEMIES * ENEMY_SPACING, ENEMY_SPACING), 1):
                if self._is_clear(span):
                    row = np.where(np.arange(span.width) % ENEMY_SPACING, AIR, code)
                    count = int(np.count_nonzero(row))
                    text = f"Add {counted(count, name)} at {cell_in_words(span.left, span.top)}"
                    yield edit_of(name, text, HARDER, count, self._tiles, (span, row))

    def walls(self, floor: Box) -> Iterator[Edit]:
        """In the open it is a hurdle, and against something higher a step."""
        for span, height in product(self._spans(floor, range(2, 3), 0), range(1, TALLEST + 1)):
            wall = span._replace(top=span.bottom - height)
            if self._is_clear(wall._replace(top=wall.top - HEADROOM)) and self._is_earth[span.bottom, span.left]:
                is_step = self.holds[wall.top - 1, max(wall.left - 1, 0) : wall.right + 1].any()
                kind, leaning = ("step", EASIER) if is_step else ("wall", HARDER)
                text = f"Build a {kind} {height} high at {cell_in_words(span.left, span.top)}"
                earth = self._tiles[span.bottom, span.left]
                yield edit_of(kind, text, leaning, height, self._tiles, (wall, earth), at=(span.left, span.top))

    def doorways(self, floor: Box) -> Iterator[Edit]:
        y = floor.top
        for start, step, height in ((*end, h) for end in ((floor.right, 1), (floor.left - 1, -1)) for h in (2, 3)):
            if y < height or not 0 <= start < self._level.columns:
                continue
            is_walled = self._is_earth[y - height : y + 2, start::step].all(axis=0)
            length = int(np.argmin(is_walled))
            if 0 < length <= WIDEST and self.is_open[y, start + step * length]:
                door = Box.between((start, y), (start + step * (length - 1), y - height + 1))
                text = f"Open a doorway {height} high at {cell_in_words(door.left, y)}"
                yield edit_of("doorway", text, EASIER, height, self._tiles, (door, AIR), at=(door.left, y))

    def heights(self, floor: Box) -> Iterator[Edit]:
        """Of a whole plateau, pipe or pit."""
        top = self._tiles[floor.bottom, floor.left : floor.right]
        if (
            floor.width > WIDEST
            or np.ptp(top)
            or self._is_enemy[floor.slices].any()
            or floor.bottom + 1 >= self._level.rows
        ):
            return
        depth = int(
            np.logical_and.accumulate((self._tiles[floor.bottom :, floor.left : floor.right] == top).all(1)).sum()
        )
        name = self._legend.tiles[top[0]].label.lower()
        is_sunken = self.holds[floor.top, [max(floor.left - 1, 0), min(floor.right, self._level.columns - 1)]].all()
        for by in range(1, TALLEST + 1) if depth > 1 or self._is_earth[floor.bottom, floor.left] else ():
            above = floor._replace(top=floor.bottom - by)
            below = floor._replace(top=floor.bottom, bottom=floor.bottom + by)
            if self._is_clear(above._replace(top=above.top - HEADROOM)):
                text = f"Raise the {name} at {cell_in_words(floor.left, floor.bottom)} by {by}"
                yield edit_of(
                    "raise", text, EASIER if is_sunken else HARDER, by, self._tiles, (above, top), at=floor[:2]
                )
            if (
                by <= depth
                and below.bottom < self._level.rows
                and self.holds[below.bottom, floor.left : floor.right].all()
            ):
                text = f"Lower the {name} at {cell_in_words(floor.left, floor.bottom)} by {by}"
                yield edit_of("lower", text, HARDER if is_sunken else EASIER, by, self._tiles, (below, AIR))

    def perches(self, floors: list[Box]) -> list[Cell]:
        """Cells in line with a floor nearby, or up to a jump above it."""
        region = self._region
        cells = {
            (x, floor.bottom - rise)
            for floor in floors
            for rise in PLATFORM_RISES
            for x in range(
                max(floor.left - PLATFORM_REACH, region.left), min(floor.right + PLATFORM_REACH, region.right)
            )
        }
        return sorted(filter(region.holds, cells))

    def _fliers(self, perches: list[Cell]) -> Iterator[Edit]:
        for name, (x, y) in product((it for it in IN_THE_AIR if it in self._legend.codes), perches):
            box = Box(x, y, x + 1, y + 1)
            if x and self._is_clear(box.grown(1)):
                yield edit_of(
                    name,
                    f"Add a {name} at {cell_in_words(x, y)}",
                    HARDER,
                    1,
                    self._tiles,
                    (box, self._legend.codes[name]),
                )

    def in_the_way_of(self, apex: Cell) -> Iterator[Edit]:
        """Of a leap: one flier or saw just over its highest point, or a few from there down."""
        x, y = apex
        for name, count in product(
            (it for it in IN_THE_AIR if it in self._legend.codes), range(1, MOST_IN_THE_WAY + 1)
        ):
            box = Box(x, y - 1, x + 1, y - 1 + count)
            if box.bottom < self._level.rows and self._is_clear(box):
                text = f"Add {counted(count, name)} at {cell_in_words(x, box.top)}"
                yield edit_of(name, text, HARDER, count, self._tiles, (box, self._legend.codes[name]))

    def _pickups(self) -> Iterator[Edit]:
        """All of one kind, since in some games they are what a hit costs."""
        tiles = self._tiles[self._region.slices]
        for code in np.unique(tiles[self._legend.where(tiles, Role.PICKUP)]).tolist():
            text = f"Remove every {self._legend.tiles[code].label.lower()} here"
            yield edit_of("pickups", text, HARDER, 1, self._tiles, (self._region, np.where(tiles == code, AIR, tiles)))

    def platforms(self, perches: list[Cell]) -> Iterator[Edit]:
        """Where there is nothing just below to land on."""
        region, code = self._region, self._legend.first(Role.PLATFORM)
        for (x, y), width in product(perches, PLATFORM_WIDTHS):
            box = Box(x, y, x + width, y + 1)
            is_over_nothing = not self.holds[y + 1 : y + 3, x : box.right].any()
            if box.right <= region.right and is_over_nothing and self._is_clear(box._replace(top=y - HEADROOM)):
                text = f"Add a platform {width} wide at {cell_in_words(x, y)}"
                yield edit_of("platform", text, EASIER, width, self._tiles, (box, code))

    def edges(self, other_ledges: Collection[int] = ()) -> Iterator[Edit]:
        """Moves a face sideways, by repeating the column on one side of it. It may also be of these tiles."""
        tiles, region = self._tiles, self._region
        is_terrain = self._is_air | self.is_flat | self._is_hazard | np.isin(tiles, list(other_ledges))
        for x in range(max(region.left, 1), min(region.right + 1, self._level.columns)):
            for top, bottom in runs_in(tiles[:, x - 1] != tiles[:, x]):
                rows = slice(top, bottom)
                if is_terrain[rows, x - 1 : x + 1].all():
                    yield from self._shifts(rows, x - 1, 1)
                    yield from self._shifts(rows, x, -1)

    def _shifts(self, rows: slice, source: int, step: int) -> Iterator[Edit]:
        """As far as the other side stays the same, with what is just above and below it."""
        first, around = source + step, slice(max(rows.start - 1, 0), rows.stop + 1)
        ahead = self._tiles[around, first::step][:, : WIDEST + 1]
        room = int(np.logical_and.accumulate((ahead == ahead[:, :1]).all(axis=0)).sum())
        gained, spiked = (
            int(it[rows, source].sum()) - int(it[rows, first].sum()) for it in (self.holds, self._is_hazard)
        )
        if (
            gained < 0
            and rows.start
            and (self._is_enemy[rows.start - 1, first] or not self.is_open[rows.start - 1, first])
        ):
            return  # something rests on it
        if gained:
            kind, leaning = ("Extend the ledge", EASIER) if gained > 0 else ("Cut back the ledge", HARDER)
            is_wall = rows.stop < self._level.rows and self.holds[rows.stop, first] and not spiked
        else:
            kind, leaning = ("Lengthen the hazard", HARDER) if spiked > 0 else ("Shorten the hazard", EASIER)
            is_wall = False
        is_taken_away = (gained or spiked) < 0  # the words name the ledge or hazard, not the air beside it
        for by in range(1, min(room, WIDEST) + 1) if gained or spiked else ():
            box = Box.between((first, rows.start), (first + step * (by - 1), rows.stop - 1))
            text = f"{kind} at {cell_in_words(first if is_taken_away else source, rows.start)} by {by}"
            filling, at = self._tiles[rows, source : source + 1], (first, rows.start)
            yield edit_of(kind, text, EITHER if is_wall else leaning, by, self._tiles, (box, filling), at=at)

    def removals(self) -> Iterator[Edit]:
        for saw in self._level.saws:
            yield changed_part(saw, None, "Remove the saw at {}")
        is_lone = self._is_hazard & ~np.roll(self._is_hazard, 1, 1) & ~np.roll(self._is_hazard, -1, 1)
        for y, x in np.argwhere(self._is_enemy | is_lone).tolist():
            if self._region.holds((x, y)):
                yield removal(self._level, (x, y))


def changed_part(old: MovingPart, new: MovingPart | None, text: str, size: int = 1, leaning: int = EASIER) -> Edit:
    """`text` has a gap for its place."""
    x, y = (int(sum(ends) / 2) for ends in zip(old.start, old.end, strict=True))
    kind = text.split()[0] if new else "removal"
    return Edit(kind, text.format(cell_in_words(x, y)), leaning, size, ((x, y, AIR),), parts=(old, new), at=(x, y))


def sparing_the_ends(level: Level, edits: Iterable[Edit]) -> Iterator[Edit]:
    """Those that leave the spawn and the goal alone."""
    is_kept = np.zeros(level.tiles.shape, bool)
    for x, y in level.cells(Role.SPAWN, Role.GOAL):
        is_kept[max(y - 1, 0) : y + 2, max(x - BERTH, 0) : x + BERTH + 1] = True
    return (it for it in edits if it.parts or not any(is_kept[y, x] for x, y, _ in it.cells))


def side_view_edits(level: Level, region: Box) -> Iterator[Edit]:
    return sparing_the_ends(level, Ground(level, region).edits())
