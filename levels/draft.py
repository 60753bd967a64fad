"""A level as the designer is writing it, which need not be playable, and the edits that change its shape."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from levels.bands import Band
from levels.errors import InputError
from levels.fixtures import Fixture
from levels.intent import ANNOTATION_KINDS, INTENT_KEYS, CanvasNote, IntendedFinding, Region
from levels.level import PART_KINDS, MovingPart, MovingPlatform, RouteWaypoint, Saw, TileShape
from levels.text_grid import Glyphs, check_size

ROWS, COLUMNS = range(2)  # numpy's axes
_PROBED_KINDS: tuple[type[MovingPart], ...] = (*PART_KINDS, Fixture, TileShape, RouteWaypoint)
_KINDS = *_PROBED_KINDS, *ANNOTATION_KINDS


@dataclass(frozen=True, eq=False)
class Draft:
    glyphs: Glyphs
    settings: Mapping[str, Any] = field(default_factory=dict)  # only those that the level sets for itself
    platforms: tuple[MovingPlatform, ...] = ()
    saws: tuple[Saw, ...] = ()
    fixtures: tuple[Fixture, ...] = ()
    shapes: tuple[TileShape, ...] = ()
    waypoints: tuple[RouteWaypoint, ...] = ()
    targets: Mapping[str, Band] = field(default_factory=dict)  # likewise only its own
    regions: tuple[Region, ...] = ()
    canvas_notes: tuple[CanvasNote, ...] = ()
    intended: tuple[IntendedFinding, ...] = ()

    def with_intent_of(self, source: object) -> "Draft":
        """That of another draft, a sidecar, or anything else that has a sidecar's keys."""
        return replace(self, **intent_keys_of(source))

    def parts(self, kind: type[MovingPart]) -> tuple[MovingPart, ...]:
        return tuple(getattr(self, kind.key))

    def with_parts(self, kind: type[MovingPart], parts: Iterable[MovingPart]) -> "Draft":
        change: dict[str, Any] = {kind.key: tuple(parts)}
        return replace(self, **change)

    def fixtures_left(self, painted: Iterable[tuple[int, int]]) -> tuple[Fixture, ...]:
        """After these cells are painted: a tile takes the place of a fixture that plays as one."""
        covered = set(painted)
        return tuple(it for it in self.fixtures if not (it.glyph and it.cell in covered))

    def equals(self, other: "Draft") -> bool:
        return self.has_sidecar_of(other) and self._has_glyphs_of(other)

    def has_sidecar_of(self, other: "Draft") -> bool:
        return self._has_rules_of(other) and intent_keys_of(self) == intent_keys_of(other)

    def probes_like(self, other: "Draft") -> bool:
        """They differ in nothing but their intent."""
        return self._has_rules_of(other) and self._has_glyphs_of(other)

    def _has_rules_of(self, other: "Draft") -> bool:
        return self.settings == other.settings and all(self.parts(it) == other.parts(it) for it in _PROBED_KINDS)

    def _has_glyphs_of(self, other: "Draft") -> bool:
        """As numbers, which numpy compares far faster than text."""
        return np.array_equal(self.glyphs.view(np.uint32), other.glyphs.view(np.uint32))

    def merged(self, base: "Draft", theirs: "Draft") -> "Draft":
        """What this draft changed from `base`, and everything else as in `theirs`."""
        draft = Draft(
            theirs.glyphs if self._has_glyphs_of(base) else self.glyphs,
            _merged(self.settings, base.settings, theirs.settings),
            targets=_merged(self.targets, base.targets, theirs.targets),
        )
        for kind in ANNOTATION_KINDS:
            draft = draft.with_parts(kind, _joined(self.parts(kind), base.parts(kind), theirs.parts(kind)))
        for kind in _PROBED_KINDS:
            draft = draft.with_parts(kind, (theirs if self.parts(kind) == base.parts(kind) else self).parts(kind))
        return draft

    def inheriting(self, settings: Mapping[str, Any]) -> "Draft":
        return replace(self, settings={**settings, **self.settings})

    def inserted(self, axis: int, at: int, count: int, air: str) -> "Draft":
        """With empty rows or columns before `at`."""
        shape = list(self.glyphs.shape)
        shape[axis] += count
        check_size(shape[COLUMNS], shape[ROWS])
        glyphs = np.insert(self.glyphs, [at] * count, air, axis)
        return replace(self, glyphs=glyphs)._with_parts_shifted(axis, at, count)

    def deleted(self, axis: int, at: int, count: int) -> "Draft":
        """A part that lies wholly in what is deleted goes with it."""
        if count >= self.glyphs.shape[axis]:
            raise InputError("a level needs at least one tile", "Delete less.")
        glyphs = np.delete(self.glyphs, slice(at, at + count), axis)
        return replace(self, glyphs=glyphs)._with_parts_shifted(axis, at, -count)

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

    def _with_parts_shifted(self, axis: int, at: int, change: int) -> "Draft":
        draft = self
        for kind in _KINDS:
            draft = draft.with_parts(kind, filter(None, (it.shifted(1 - axis, at, change) for it in self.parts(kind))))
        return draft


def intent_keys_of(source: object) -> dict[str, Any]:
    return {key: getattr(source, key) for key in INTENT_KEYS}


def _merged(mine: Mapping[str, Any], base: Mapping[str, Any], theirs: Mapping[str, Any]) -> dict[str, Any]:
    changes = {name: mine.get(name) for name in {**base, **mine} if mine.get(name) != base.get(name)}
    return {name: value for name, value in {**theirs, **changes}.items() if value is not None}


def _joined(mine: tuple[Any, ...], base: tuple[Any, ...], theirs: tuple[Any, ...]) -> list[Any]:
    """Annotations have no order, so both sides keep what they have added and removed."""
    return [it for it in mine if it in theirs or it not in base] + [it for it in theirs if it not in (*base, *mine)]
