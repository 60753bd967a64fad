"""The one grid of a game's tiles on which a map's layers are laid. A cell holds one tile, in one form."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from levels.legend import AIR, STARTS, Legend, Role
from levels.level import TileShape
from levels.maps.forms import WHOLE, Form
from levels.maps.outlines import Places
from levels.maps.targets import PLAIN_GROUND
from levels.shapes import Box

SCENERY = "backdrop"
YIELDING = SCENERY, "water"  # which fill only empty cells, and give way to anything
FIGURES = *STARTS, Role.ENEMY
FLOORS = Role.SOLID, Role.PLATFORM
HIGHEST_LIFT = 2  # rows by which a figure that is drawn in the floor is raised out of it


class Grid:
    def __init__(self, legend: Legend, box: Box) -> None:
        self.legend, self.box = legend, box
        self.tiles = np.zeros((box.height, box.width), np.uint8)
        self.lost = Counter[tuple[str, str]]()  # by what, and why
        self._form_numbers, self._forms = np.zeros(self.tiles.shape, np.int32), {WHOLE: 0}
        self._listed = [WHOLE]
        self._empty = [AIR, *(legend.codes[name] for name in YIELDING if name in legend.codes)]

    def inside(self, places: Places) -> Places:
        """Those of the map's places that are on the grid, measured from its top left."""
        places = places - self.box[:2]
        return places[((places >= 0) & (places < self.tiles.shape[::-1])).all(axis=1)]

    def has(self, places: Places, *roles: Role) -> NDArray[np.bool_]:
        return self.legend.where(self.tiles[places[:, 1], places[:, 0]], *roles)

    def _number(self, form: Form) -> int:
        if form not in self._forms:
            self._forms[form] = len(self._listed)
            self._listed.append(form)
        return self._forms[form]

    def put(self, code: int, places: Places, form: Form = WHOLE) -> None:
        columns, rows = places.T
        under = self.tiles[rows, columns]
        for covered in under[~np.isin(under, [code, *self._empty])].tolist():
            if (old := self.legend.tiles[covered]).name not in PLAIN_GROUND:
                self.lost[old.label.lower(), "for lying under a later layer"] += 1
        self.tiles[rows, columns], self._form_numbers[rows, columns] = code, self._number(form)

    def lay_terrain(self, code: int, places: Places, form: Form) -> None:
        """A whole tile covers what is behind it. Part of one never cuts a hole in a floor."""
        columns, rows = places.T
        is_empty = np.isin(self.tiles[rows, columns], self._empty)
        if self.legend.tiles[code].name in YIELDING:
            self.put(code, places[self.tiles[rows, columns] == AIR])
        elif form == WHOLE:
            self.put(code, places)
        else:
            self.put(code, places[is_empty], form)
            for x, y in places[~is_empty].tolist():
                self._share(code, x, y, form)

    def _share(self, code: int, x: int, y: int, form: Form) -> None:
        """Of two tiles in one cell, the one on top is what a player meets."""
        old_code, old_form = int(self.tiles[y, x]), self._listed[self._form_numbers[y, x]]
        old, new = self.legend.tiles[old_code].role, self.legend.tiles[code].role
        if old_form == WHOLE and old is not Role.PLATFORM:
            return
        is_on_top = (min(form.tops), new is not Role.HAZARD) < (min(old_form.tops), old is not Role.HAZARD)
        top_code, top_form = (code, form) if is_on_top else (old_code, old_form)
        is_joined = old is new or Role.PLATFORM not in (old, new)
        self.tiles[y, x] = top_code
        self._form_numbers[y, x] = self._number(form.joined(old_form) if is_joined else top_form)

    def _raised(self, place: Places, role: Role) -> Places:
        """Out of the floor. A pickup is raised only from one that leaves it room, since a wall may hide it."""
        (x, y), is_whole = place[0], self._form_numbers[place[0, 1], place[0, 0]] == 0
        if not self.has(place, *FLOORS)[0] or (role is Role.PICKUP and is_whole and self.has(place, Role.SOLID)[0]):
            return place
        rows = range(y - 1, max(y - 1 - (HIGHEST_LIFT if role in STARTS else 1), -1), -1)
        return next((np.array([(x, row)]) for row in rows if self.tiles[row, x] in self._empty), place)

    def _made_room(self, place: Places) -> Places:
        """To one side of whatever has its cell, unless that is a floor."""
        near = self.inside(place + self.box[:2] + [(0, 0), (1, 0), (-1, 0)])
        free = near[np.isin(self.tiles[near[:, 1], near[:, 0]], self._empty)]
        return place if self.has(place, *FLOORS)[0] or not len(free) else free[:1]

    def lay_figure(self, name: str, code: int, places: Places) -> None:
        """Nothing but terrain may take away a wall, and only a spawn or a goal a ladder."""
        role = self.legend.tiles[code].role
        places = self._raised(places, role) if len(places) == 1 else places
        places = self._made_room(places) if len(places) == 1 and role in (Role.PICKUP, Role.ENEMY) else places
        if is_an_end := role in (Role.GOAL, *STARTS):
            is_free = ~self.has(places, Role.SOLID)
        else:
            is_free = np.isin(self.tiles[places[:, 1], places[:, 0]], [code, *self._empty])
        self.put(code, places[is_free])
        if not is_free.all() and not (is_an_end and is_free.any()):
            self.lost[name, "for sharing a cell with something else"] += int((~is_free).sum())

    def shapes(self) -> Iterator[TileShape]:
        """One for each run of like cells in a row."""
        rows, columns = np.nonzero(self._form_numbers)
        numbers, codes = self._form_numbers[rows, columns], self.tiles[rows, columns]
        goes_on = np.diff([rows, columns - np.arange(len(rows)), numbers, codes], prepend=-2) == 0
        firsts = np.flatnonzero(~goes_on.all(axis=0)).tolist()
        for first, end in zip(firsts, [*firsts[1:], len(rows)], strict=False):
            form, y = self._listed[numbers[first]], rows[first]
            yield TileShape(
                start=(columns[first], y),
                end=(columns[end - 1], y),
                tile=self.legend.tiles[codes[first]].name,
                left=form.left,
                right=form.right,
                top=form.tops,
                bottom=form.bottom,
            )
