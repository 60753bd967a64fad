"""Did an edit help? Sections that it did not touch cancel exactly, so only the others' noise counts."""

import math
from collections import defaultdict
from difflib import SequenceMatcher
from functools import partial
from itertools import takewhile
from typing import Literal, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from engines.game import Game
from evolution.results.model import PersonaResult, ProbeResult, SectionResult
from levels.legend import AIR, Tiles
from levels.level import Level
from levels.shapes import Cell

Change = Literal["none", "harder", "easier", "broken", "fixed"]

STANDARD_ERRORS = 3.0
LEAST_CHANGE = 0.08  # of difficulty: about one clear in twenty
LEAST_PERSONA_CHANGE = 0.2
SPOT_REACH = 2  # columns
MOST_SPOTS, LEAST_SPOT_SHARE = 5, 0.2
SECTION_REACH = 6
EDIT_REACH = 8


class Probed(NamedTuple):
    level: Level
    result: ProbeResult


class Shift(NamedTuple):
    """A change of difficulty, and the standard error of that."""

    amount: float
    error: float

    def exceeds(self, least: float) -> bool:
        return abs(self.amount) > max(least, STANDARD_ERRORS * self.error)


class Comparison(NamedTuple):
    change: Change
    shift: Shift | None  # None unless both are beatable
    personas: dict[str, Shift]
    where: list[Cell]  # in the later level, most telling first
    changed_tiles: NDArray[np.bool_]
    difference: NDArray[np.float64]  # [row, column] -> more deaths for each attempt
    new_traps: list[Cell]
    gone_traps: list[Cell]
    is_proved: bool  # false if a level only has no known win


def _common_start(one: list[bytes], other: list[bytes]) -> int:
    return len(list(takewhile(bool, map(bytes.__eq__, one, other))))


def _matches(before: Tiles, after: Tiles) -> NDArray[np.int64]:
    """For each row of `before`, the row of `after` that it became."""
    if len(before) == len(after):
        return np.arange(len(before))
    old, new = ([row.tobytes().strip(bytes([AIR])) for row in tiles] for tiles in (before, after))
    # Most edits are in one place. Matching only what lies between the equal ends is quick, and never slips a repeat.
    head = _common_start(old, new)
    tail = _common_start(old[head:][::-1], new[head:][::-1])
    became = np.arange(len(old))
    became[len(old) - tail :] += len(new) - len(old)
    middles = old[head : len(old) - tail], new[head : len(new) - tail]
    for _, first, last, new_first, new_last in SequenceMatcher(None, *middles).get_opcodes():
        moved = np.minimum(np.arange(last - first) + new_first, max(new_last - 1, new_first))
        became[head + first : head + last] = head + moved
    return np.minimum(became, len(after) - 1)


class Alignment:
    """Where the cells of an earlier level are in a later one, allowing for inserted and deleted rows and columns."""

    def __init__(self, before: Level, after: Level) -> None:
        self.columns = _matches(before.tiles.T, after.tiles.T)
        self.rows = _matches(
            before.tiles[:, np.searchsorted(self.columns, np.unique(self.columns))],
            after.tiles[:, np.unique(self.columns)],
        )
        moved = np.full(after.tiles.shape, AIR, np.uint8)
        moved[np.ix_(self.rows, self.columns)] = before.tiles
        self.changed_tiles: NDArray[np.bool_] = moved != after.tiles
        # Empty columns that came or went change no tile, but are an edit all the same.
        is_seam = np.bincount(self.columns, minlength=after.columns) != 1
        self.changed_tiles[:, is_seam & ~self.changed_tiles.any(axis=0)] = True

    def cell(self, x: int, y: int) -> Cell:
        return int(self.columns[x]), int(self.rows[max(y, 0)])


def _unmatched(own: PersonaResult, other: PersonaResult) -> list[tuple[SectionResult, float]]:
    """Sections of `own` with the weight that no equal section of `other` cancels."""
    spare: defaultdict[str, float] = defaultdict(float)
    for section in other.sections:
        spare[section.key] += section.weight
    left = []
    for section in own.sections:
        cancelled = min(section.weight, spare[section.key])
        spare[section.key] -= cancelled
        if section.weight - cancelled > 1e-9:
            left.append((section, section.weight - cancelled))
    return left


def _shift(game: Game, before: PersonaResult, after: PersonaResult) -> Shift:
    gone, new = _unmatched(before, after), _unmatched(after, before)
    amount = sum(weight * it.difficulty for it, weight in new) - sum(weight * it.difficulty for it, weight in gone)
    local = Shift(amount, math.sqrt(sum(weight * it.variance for it, weight in gone + new)))
    # Time and health are spent over the whole level, so equal sections can still fare differently.
    variance = sum(it.weight * it.variance for it in before.sections + after.sections)
    whole = Shift((after.difficulty or 0) - (before.difficulty or 0), math.sqrt(variance))
    lasting = {cause.name for cause in game.causes if cause.builds_up}
    return whole if any(spot.cause in lasting for spot in before.deaths + after.deaths) else local


def _death_map(probed: Probed, names: list[str]) -> NDArray[np.float64]:
    deaths = np.zeros(probed.level.tiles.shape)
    for name in names:
        result = probed.result.personas[name]
        trips = max(int(result.runs.is_whole.sum()), 1)
        for spot in result.deaths:
            deaths[spot.y, spot.x] += spot.count / trips / len(names)
    return deaths


def _peaks(excess: NDArray[np.float64]) -> list[Cell]:
    """The cells at the heart of the largest excesses."""
    window = np.ones(2 * SPOT_REACH + 1)
    by_column = np.convolve(excess.sum(axis=0), window)[SPOT_REACH:-SPOT_REACH]
    least, cells = max(by_column.max() * LEAST_SPOT_SHARE, 0), list[Cell]()
    while len(cells) < MOST_SPOTS and by_column.max() > least:
        middle = int(np.argmax(by_column))
        first = max(middle - SPOT_REACH, 0)
        near = excess[:, first : middle + SPOT_REACH + 1]
        y, x = np.unravel_index(np.argmax(near), near.shape)
        cells.append((first + int(x), int(y)))
        by_column[max(middle - 2 * SPOT_REACH, 0) : middle + 2 * SPOT_REACH + 1] = 0
    return cells


def _at_the_edit(cell: Cell, changed: NDArray[np.bool_], reach: float) -> Cell:
    """The changed tile nearest to where its effect shows, if one is within reach."""
    cells = np.argwhere(changed)[:, ::-1]
    across, down = abs(cells - cell).T
    nearest = cells[np.argsort(2 * across + down, kind="stable")[:1]].tolist()
    return next(((x, y) for x, y in nearest if abs(x - cell[0]) <= reach), cell)


def _touched_columns(before: Probed, after: Probed, alignment: Alignment, names: list[str]) -> NDArray[np.bool_]:
    spans = []
    for name in names:
        old, new = before.result.personas[name], after.result.personas[name]
        spans += [(it.entry[0], it.exit[0]) for it, _ in _unmatched(new, old)]
        spans += [tuple(alignment.columns[[it.entry[0], it.exit[0]]]) for it, _ in _unmatched(old, new)]
    touched = np.full(after.level.columns, not spans)
    for span in spans:
        touched[max(min(span) - SECTION_REACH, 0) : max(span) + SECTION_REACH + 1] = True
    return touched


def _traps_not_in(traps: list[list[Cell]], others: list[list[Cell]]) -> list[Cell]:
    known = {cell for trap in others for cell in trap}
    return [trap[len(trap) // 2] for trap in traps if known.isdisjoint(trap)]


def compare(before: Probed, after: Probed) -> Comparison:
    """Both must have been probed with the same personas, preset and seed."""
    alignment, names = Alignment(before.level, after.level), list(after.result.rated)
    was, now = (probed.result.verdict == "beatable" for probed in (before, after))
    difference = np.zeros(after.level.tiles.shape)
    old_traps = [[alignment.cell(*cell) for cell in trap.cells] for trap in before.result.solution.traps]
    traps = [trap.cells for trap in after.result.solution.traps]
    comparison = partial(
        Comparison,
        changed_tiles=alignment.changed_tiles,
        difference=difference,
        new_traps=_traps_not_in(traps, old_traps),
        gone_traps=_traps_not_in(old_traps, traps) if now else [],
        is_proved="unknown" not in (before.result.verdict, after.result.verdict),
    )
    if not (was and now):
        change: Change = "broken" if was else "fixed" if now else "none"
        blocked = after if was else before
        x, y = blocked.result.solution.farthest or (0, 0)
        end = (x, y) if was else alignment.cell(x, y)
        where = list(dict.fromkeys([_at_the_edit(end, alignment.changed_tiles, math.inf), end]))
        return comparison(change, None, {}, where if was or now else [])

    np.subtract.at(difference, np.ix_(alignment.rows, alignment.columns), _death_map(before, names))
    difference += _death_map(after, names)
    game = cast(Game, after.level.rulebook)
    shifts = {name: _shift(game, before.result.personas[name], it) for name, it in after.result.personas.items()}
    amounts, errors = np.array([shifts[name] for name in names]).T
    shift = Shift(float(amounts.mean()), math.sqrt((errors * errors).sum()) / len(names))
    is_real = shift.exceeds(LEAST_CHANGE) or any(
        one.exceeds(LEAST_PERSONA_CHANGE) and one.amount * shift.amount > 0 for one in map(shifts.__getitem__, names)
    )
    if not is_real:
        return comparison("none", shift, shifts, [])
    peaks = _peaks(difference * np.sign(shift.amount) * _touched_columns(before, after, alignment, names))
    where = list(dict.fromkeys(_at_the_edit(peak, alignment.changed_tiles, EDIT_REACH) for peak in peaks))
    change = "harder" if shift.amount > 0 else "easier"
    return comparison(change, shift, shifts, where)
