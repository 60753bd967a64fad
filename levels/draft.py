"""A level as the designer is writing it, which need not be playable, and the edits that change its shape."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from levels.errors import InputError
from levels.level import MovingPlatform
from levels.text_grid import Glyphs, check_size

ROWS, COLUMNS = range(2)  # numpy's axes


@dataclass(frozen=True, eq=False)
class Draft:
    glyphs: Glyphs
    settings: Mapping[str, Any] = field(default_factory=dict)  # only those that the level sets for itself
    platforms: tuple[MovingPlatform, ...] = ()

    def equals(self, other: "Draft") -> bool:
        is_same_sidecar = (self.settings, self.platforms) == (other.settings, other.platforms)
        return is_same_sidecar and self._has_glyphs_of(other)

    def _has_glyphs_of(self, other: "Draft") -> bool:
        """As numbers, which numpy compares far faster than text."""
        return np.array_equal(self.glyphs.view(np.uint32), other.glyphs.view(np.uint32))

    def merged(self, base: "Draft", theirs: "Draft") -> "Draft":
        """What this draft changed from `base`, and everything else as in `theirs`."""
        own = {name: self.settings.get(name) for name in {**base.settings, **self.settings}}
        settings = {**theirs.settings, **{name: it for name, it in own.items() if it != base.settings.get(name)}}
        return Draft(
            theirs.glyphs if self._has_glyphs_of(base) else self.glyphs,
            {name: value for name, value in settings.items() if value is not None},
            theirs.platforms if self.platforms == base.platforms else self.platforms,
        )

    def inheriting(self, settings: Mapping[str, Any]) -> "Draft":
        return replace(self, settings={**settings, **self.settings})

    def inserted(self, axis: int, at: int, count: int, air: str) -> "Draft":
        """With empty rows or columns before `at`."""
        shape = list(self.glyphs.shape)
        shape[axis] += count
        check_size(shape[COLUMNS], shape[ROWS])
        glyphs = np.insert(self.glyphs, [at] * count, air, axis)
        return replace(self, glyphs=glyphs, platforms=self._platforms_after(axis, at, count))

    def deleted(self, axis: int, at: int, count: int) -> "Draft":
        """A platform that lies wholly in what is deleted goes with it."""
        if count >= self.glyphs.shape[axis]:
            raise InputError("a level needs at least one tile", "Delete less.")
        glyphs = np.delete(self.glyphs, slice(at, at + count), axis)
        return replace(self, glyphs=glyphs, platforms=self._platforms_after(axis, at, -count))

    def resized(self, left: int, top: int, right: int, bottom: int, air: str) -> "Draft":
        """Each side grows by its amount, or shrinks if that is negative."""
        sides = [(COLUMNS, False, left), (ROWS, False, top), (COLUMNS, True, right), (ROWS, True, bottom)]
        draft = self
        for axis, at_the_end, amount in sorted(sides, key=lambda side: side[2] < 0):
            length = draft.glyphs.shape[axis]
            if amount > 0:
                draft = draft.inserted(axis, length * at_the_end, amount, air)
            elif amount < 0:
                draft = draft.deleted(axis, (length + amount) * at_the_end, -amount)
        return draft

    def _platforms_after(self, axis: int, at: int, change: int) -> tuple[MovingPlatform, ...]:
        coordinate = 1 - axis

        def moved(point: tuple[float, float]) -> tuple[float, float]:
            value = point[coordinate] if point[coordinate] < at else round(max(point[coordinate] + change, at), 9)
            return (point[0], value) if coordinate else (value, point[1])

        return tuple(
            platform.model_copy(update={"start": moved(platform.start), "end": moved(platform.end)})
            for platform in self.platforms
            if not all(at <= point[coordinate] < at - change for point in (platform.start, platform.end))
        )
