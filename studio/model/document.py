"""One open level as it is being edited: its file, draft, undo stack and selection."""

import uuid
from dataclasses import replace
from functools import reduce
from pathlib import Path
from typing import Any, cast

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoStack

from engines.game import Game
from levels.draft import Draft
from levels.fixtures import with_fixtures
from levels.intent import Intent
from levels.legend import AIR, STARTS, Role, Tiles
from levels.level import Level, MovingPart, RouteWaypoint
from levels.level_file import LevelFile
from levels.link import Link
from levels.maps.addresses import file_of
from levels.shapes import Box
from levels.text_grid import Glyphs
from studio.art.look import Look
from studio.art.shaped_look import shaped_look
from studio.model.edits import NO_GESTURE, Edit, Patch, Written


class Document(QObject):
    edited = Signal()  # at every change, also in the middle of a stroke
    annotated = Signal()  # in place of `edited`, when only the designer's intent has changed
    selected = Signal()
    redrawn = Signal()  # its map's art may have changed, and nothing that plays
    retiled = Signal()  # its game's tiles, or their characters, have changed
    respelt = Signal()  # and a character has lost its meaning, so that earlier drafts are not to be trusted

    def __init__(self, file: LevelFile, untitled: str = "Untitled") -> None:
        super().__init__()
        self.file, self._untitled = file, untitled
        self.identity = uuid.uuid4().hex
        self.undo_stack = QUndoStack(self)
        self.revision = 0
        self.selection: Box | None = None
        self._draft = file.draft
        self.adopt(file.draft)

    @property
    def game(self) -> Game:
        return cast(Game, self.file.rulebook)

    @property
    def name(self) -> str:
        return self.file.path.stem if self.file.path else self._untitled

    @property
    def path(self) -> Path | None:
        return self.file.path

    @property
    def is_modified(self) -> bool:
        return not self._draft.equals(self.file.draft) or (self.path is not None and not file_of(self.path).exists())

    @property
    def stroke(self) -> int | None:
        """The number of the gesture that made the latest undo step, if one did."""
        index = self.undo_stack.index()
        gesture = self.undo_stack.command(index - 1).id() if index else NO_GESTURE
        return None if gesture == NO_GESTURE else gesture

    @property
    def bounds(self) -> Box:
        return Box(0, 0, self.tiles.shape[1], self.tiles.shape[0])

    @property
    def air(self) -> str:
        """For new rows and columns. Spaces would not do, since those that end a line do not count."""
        return self.file.dialect.glyph_of[AIR]

    @property
    def look(self) -> Look:
        return shaped_look(self.game, self._draft.shapes, self.file.given.shapes)

    @property
    def waypoints(self) -> tuple[RouteWaypoint, ...]:
        return self._draft.waypoints

    @property
    def intent(self) -> Intent:
        return self.file.intent(self._draft)

    def parts(self, kind: type[MovingPart]) -> tuple[MovingPart, ...]:
        """Those of its own, which can be edited."""
        return self._draft.parts(kind)

    @property
    def own_settings(self) -> dict[str, Any]:
        return dict(self._draft.settings)

    def draft(self) -> Draft:
        """A copy that later strokes leave alone."""
        return replace(self._draft, glyphs=self._draft.glyphs.copy())

    def has_draft(self, draft: Draft) -> bool:
        return self._draft.equals(draft)

    def sketch(self) -> Level:
        """The level as it stands, playable or not."""
        return self.file.sketch(self._draft, self.tiles)

    def level(self) -> Level:
        """Raises if it cannot be played."""
        return self.file.level(self._draft)

    def select(self, box: Box | None) -> None:
        self.selection = box and box.within(self.bounds.right, self.bounds.bottom)
        self.selected.emit()

    def _written(self) -> Glyphs:
        """The grid with its own fixtures in it. Not a copy."""
        return with_fixtures(self._draft.glyphs, self._draft.fixtures, self.file.dialect)[0]

    def contents_of(self, box: Box) -> tuple[Tiles, Glyphs]:
        """The tiles in a box, and how they are spelt: a dialect can have several glyphs for one tile."""
        glyphs = self._written()[box.slices].copy()
        written = self.file.dialect.read(glyphs)
        is_implied_spawn = (written == AIR) & self.game.legend.where(self.tiles[box.slices], Role.SPAWN)
        return np.where(is_implied_spawn, self.tiles[box.slices], written), glyphs

    def paint(self, text: str, tiles: Patch, gesture: int = NO_GESTURE, spelling: Glyphs | None = None) -> None:
        """Later cells of the patch win. Cells off the grid, and tiles that the dialect cannot write, are left out.

        `spelling` has a glyph for each cell, which is used wherever it stands for that cell's tile.
        """
        dialect, glyphs, fixtures = self.file.dialect, self._draft.glyphs, self._draft.fixtures
        columns, rows, codes = tiles
        letters = self.file.glyphs_by_code[codes]
        if spelling is not None:
            letters = np.where((dialect.read(spelling[None])[0] == codes) & (codes != AIR), spelling, letters)
        keep = (columns >= 0) & (columns < glyphs.shape[1]) & (rows >= 0) & (rows < len(glyphs)) & (letters != "")
        columns, rows, letters = reduce(self._with_only_one, STARTS, Patch(columns[keep], rows[keep], letters[keep]))
        _, last = np.unique((rows * glyphs.shape[1] + columns)[::-1], return_index=True)
        columns, rows, letters = columns[::-1][last], rows[::-1][last], letters[::-1][last]
        old = self._written()[rows, columns]
        old_codes, codes = dialect.read(old[None])[0], dialect.read(letters[None])[0]
        changes = (old_codes != codes) | ((spelling is not None) & (codes != AIR) & (old != letters))
        if changes.any():
            was_fixture = changes & (old != glyphs[rows, columns])
            kept = self._draft.fixtures_left(
                zip(columns[was_fixture].tolist(), rows[was_fixture].tolist(), strict=True)
            )
            columns, rows = columns[changes], rows[changes]
            before, after = Patch(columns, rows, glyphs[rows, columns]), Patch(columns, rows, letters[changes])
            self.undo_stack.push(Edit(text, self._write, Written(before, fixtures), Written(after, kept), gesture))

    def _with_only_one(self, patch: Patch, role: Role) -> Patch:
        """Painting a spawn moves it."""
        legend, read = self.game.legend, self.file.dialect.read
        spawns = np.flatnonzero(legend.where(read(patch.values[None])[0], role))
        if not len(spawns):
            return patch
        keep = ~np.isin(np.arange(len(patch.values)), spawns[:-1])
        rows, columns = np.nonzero(legend.where(read(self._draft.glyphs), role))
        erased = Patch(columns, rows, np.full(len(rows), self.file.air))
        return Patch(*(np.concatenate([old, new[keep]]) for old, new in zip(erased, patch, strict=True)))

    def change(self, text: str, draft: Draft, gesture: int = NO_GESTURE) -> None:
        if not draft.equals(self._draft):
            self.undo_stack.push(Edit(text, self.adopt, self.draft(), draft, gesture))

    def _write(self, written: Written) -> None:

        dialect, (patch, fixtures) = self.file.dialect, written
        self._draft = replace(self._draft, fixtures=fixtures)
        self._draft.glyphs[patch.rows, patch.columns] = patch.values
        if dialect.implies_tiles or fixtures or self.file.given.fixtures:
            self.tiles = self.file.tiles(self._draft)
        else:
            self.tiles[patch.rows, patch.columns] = dialect.read(patch.values[None])[0]
        self._note_change()

    def adopt(self, draft: Draft) -> None:
        """Replace everything, outside the undo stack."""
        if draft.probes_like(self._draft) and not draft.has_sidecar_of(self._draft):
            self._draft = self._draft.with_intent_of(draft)
            self.revision += 1
            self.annotated.emit()
            return
        self._draft = replace(draft, glyphs=draft.glyphs.copy())
        self.tiles = self.file.tiles(draft)
        self.select(self.selection)
        self._note_change()

    def inherit(self, settings: dict[str, Any]) -> None:
        """Make these the level's own in every version of it, since it has left the project that gave them."""
        for index in range(self.undo_stack.count()):
            if isinstance(edit := self.undo_stack.command(index), Edit) and edit.apply == self.adopt:
                edit.steps = [(old.inheriting(settings), new.inheriting(settings)) for old, new in edit.steps]
        self._draft = self._draft.inheriting(settings)

    def set_file(self, file: LevelFile, draft: Draft | None = None) -> None:
        """The file on disk is now this one. The text being edited stays as it is, unless a `draft` replaces it."""
        old, self.file = self.file, file
        is_retiled = file.rulebook is not old.rulebook or file.dialect.reading != old.dialect.reading
        if is_respelt := not file.reads_like(old):
            self.undo_stack.clear()
            self.respelt.emit()
            self._draft = replace(draft, glyphs=draft.glyphs.copy()) if draft else self._draft
        if is_retiled or file.given.fixtures != old.given.fixtures:
            self.tiles = file.tiles(self._draft)
        if is_retiled:
            self.select(self.selection)
            self.retiled.emit()
        self._note_change()
        if draft and not is_respelt:
            self.change("Reload", draft)

    def set_art(self, link: Link | None) -> None:
        """`link` plays just as the present one does."""
        self.file = replace(self.file, link=link)
        self.redrawn.emit()

    def _note_change(self) -> None:
        self.revision += 1
        self.edited.emit()
