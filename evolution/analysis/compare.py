"""Did an edit help? The change is after less before, and counts if chance does not explain it."""

import math
from collections import defaultdict
from functools import partial
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evolution.analysis.alignment import Alignment
from evolution.analysis.effects import EDIT_REACH, DistantEffect, at_the_edit, death_map, distant_effect, peaks_of
from evolution.analysis.effects import Probed as Probed
from evolution.analysis.statistics import DECIMALS
from evolution.analysis.targets import rates_differ
from evolution.results.model import PersonaResult, SectionResult
from levels.shapes import Cell

Change = Literal["none", "harder", "easier", "broken", "fixed"]
# Why a persona's clear rate can rise with the difficulty, or fall with it.
Contrary = Literal["chance", "own_difficulty", "sections"]

STANDARD_ERRORS = 3.0
LEAST_CHANGE = 0.08  # of difficulty: about one clear in twenty
LEAST_PERSONA_CHANGE = 0.2
SECTION_REACH = 6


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
    only_for: str | None = None  # a persona that difficulty does not count, if the change is real for it alone
    distant: tuple[DistantEffect, ...] = ()  # the places in `where` that are far from the edit
    difficulties: tuple[float, float] = 0, 0  # before and after, if there is a shift
    contrary: tuple[tuple[str, Contrary], ...] = ()  # by persona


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


def _edited_shift(before: PersonaResult, after: PersonaResult) -> Shift:
    """Of the sections that differ. The others cancel, and so add no noise."""
    gone, new = _unmatched(before, after), _unmatched(after, before)
    amount = sum(weight * it.difficulty for it, weight in new) - sum(weight * it.difficulty for it, weight in gone)
    return Shift(amount, math.sqrt(sum(weight * it.variance for it, weight in gone + new)))


def _whole_shift(before: PersonaResult, after: PersonaResult) -> Shift:
    """Equal sections can fare differently, since enemies move and time and health carry over."""
    old, new = ({(it.key, it.pass_rate) for it in own.sections} for own in (before, after))
    differing = [it for it in before.sections + after.sections if (it.key, it.pass_rate) not in old & new]
    amount = round((after.difficulty or 0) - (before.difficulty or 0), DECIMALS)
    return Shift(amount, math.sqrt(sum(it.weight * it.variance for it in differing)))


def _mean(shifts: list[Shift]) -> Shift:
    amounts, errors = np.array(shifts).T
    return Shift(round(float(amounts.mean()), DECIMALS), math.sqrt((errors * errors).sum()) / len(shifts))


def _is_real(shifts: list[Shift], direction: float, least: float = LEAST_CHANGE) -> bool:
    tests = [(_mean(shifts), least), *((it, LEAST_PERSONA_CHANGE) for it in shifts)]
    return any(it.exceeds(bound) and it.amount * direction > 0 for it, bound in tests)


def is_real_for_one(before: PersonaResult, after: PersonaResult) -> bool:
    """Whether this persona's change is enough for `compare` to report one in its direction."""
    whole = _whole_shift(before, after)
    return any(_is_real([it], whole.amount, LEAST_PERSONA_CHANGE) for it in (whole, _edited_shift(before, after)))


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


def contrary_rate(before: PersonaResult, after: PersonaResult, own: Shift, direction: float) -> Contrary | None:
    """None unless the clear rate moved as `own` did, or as the level's difficulty really did, in `direction`."""
    rise = round(after.clear_rate, 2) - round(before.clear_rate, 2)
    is_with_its_own = rise * round(own.amount, 2) > 0
    if not (is_with_its_own or rise * direction > 0):
        return None
    return "chance" if not rates_differ(before, after) else "sections" if is_with_its_own else "own_difficulty"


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
        where = list(dict.fromkeys([at_the_edit(end, alignment.changed_tiles, math.inf), end]))
        return comparison(change, None, {}, where if was or now else [])

    pairs = {name: (before.result.personas[name], it) for name, it in after.result.personas.items()}
    shifts = {name: _whole_shift(*pair) for name, pair in pairs.items()}
    shift, judged, only_for, direction = _mean([shifts[name] for name in names]), names, None, 0.0
    for group in (names, *([name] for name in pairs if name not in names)):
        whole, edited = [shifts[name] for name in group], [_edited_shift(*pairs[name]) for name in group]
        amount, least = _mean(whole).amount, LEAST_CHANGE if group is names else LEAST_PERSONA_CHANGE
        if (is_everywhere := _is_real(whole, amount, least)) or _is_real(edited, amount, least):
            judged, only_for, direction = group, None if group is names else group[0], amount
            break
    np.subtract.at(difference, np.ix_(alignment.rows, alignment.columns), death_map(before, judged))
    difference += death_map(after, judged)
    reasons = {name: contrary_rate(*pair, shifts[name], direction) for name, pair in pairs.items()}
    comparison = partial(
        comparison,
        difficulties=(before.result.difficulty or 0, after.result.difficulty or 0),
        contrary=tuple((name, it) for name, it in reasons.items() if it),
    )
    if not direction:
        return comparison("none", shift, shifts, [])
    counts = is_everywhere or _touched_columns(before, after, alignment, judged)
    changed = alignment.changed_tiles
    where = list(
        dict.fromkeys(at_the_edit(it, changed, EDIT_REACH) for it in peaks_of(difference * direction * counts))
    )
    far = [(x, y) for x, y in where if changed.any() and not changed[y, x]]
    distant = tuple(distant_effect(before, after, alignment, judged, it, direction > 0) for it in far)
    return comparison("harder" if direction > 0 else "easier", shift, shifts, where, only_for=only_for, distant=distant)
