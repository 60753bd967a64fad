"""Cuts a recording into stretches that can be played with no level: runs on the flat, and flights in open air."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from engines.sideview.data import DASH, JUMP, LEFT, RIGHT
from engines.state import FRAMES_PER_SECOND
from evolution.fitting.contacts import DASHING, HANG, LEVEL, MOMENT, Contacts, runs
from evolution.fitting.recording import Buttons, Floats, presses

LONGEST_RUN, LONGEST_FLIGHT = 1.0, 4.0  # seconds
SHORTEST_FLIGHT = 0.1
LONGEST_BUFFER = 0.35
STEADY = 1.5  # a descent that speeds up by less than this is on a slope or a lift

WALL, CEILING, CARRIED, BREAK = "a wall", "a ceiling", "a slope, lift or bounce", "a pause or respawn"
AIR_JUMP, AIR_DASH = "a jump in the air", "a dash"


@dataclass(frozen=True)
class Stretch:
    """Its times and path are measured from its first row, which they leave out."""

    start: float  # seconds into the recording
    origin: Floats
    times: Floats
    path: Floats  # [row, across or down]
    actions: Buttons  # one for each of our frames
    speed: float | None  # across, at its start; None if it goes on from the stretch before
    is_flight: bool = False
    is_jump: bool = False
    was_jump_held: bool = False
    lands: bool = False  # in its last row


@dataclass
class Presses:
    """What came of presses of jump that were not made on the ground. Each is a time or count, and whether it jumped."""

    late: list[tuple[float, bool]] = field(default_factory=list)  # seconds past a ledge
    early: list[tuple[float, bool]] = field(default_factory=list)  # seconds before landing
    in_air: list[tuple[int, bool]] = field(default_factory=list)  # which air jump it would be, from 1
    held: list[bool] = field(default_factory=list)  # through a landing


class Cutter:
    def __init__(self, contacts: Contacts, settings: Collection[str]) -> None:
        """`settings` are the names of the game's own, which say what moves it can play."""
        self._it, self._settings = contacts, settings
        self._is_walled, self._end = contacts.walls(), -1
        self._spent: set[int] = set()  # the presses that have made a jump
        self.presses, self.cuts = Presses(), Counter[str]()
        self.stretches = list(self._stretches())

    def _stretches(self) -> Iterator[Stretch]:
        it = self._it
        is_free = it.is_on_foot & ~self._is_walled & ~it.is_broken
        if "air_dashes" not in self._settings:
            for row in presses(it.buttons, DASH):
                is_free[row - 1 : it.row_at(it.times[row] + DASHING)] = False
        grounded, flights = np.flatnonzero(it.is_grounded), []
        for first, after in zip(grounded.tolist(), [*grounded[1:].tolist(), len(it.times) - 1], strict=True):
            if after > first and not it.is_on_foot[first]:
                start = it.start_of_fall(first, after)
                start = start if it.is_on_foot[start:first].all() else first
                is_free[start:first] = False
                flights.append((start, after, True))
        self.cuts.update([WALL] * len(runs(self._is_walled)) + [BREAK] * len(runs(it.is_broken)))
        for first, last, is_flight in sorted([*flights, *((*run, False) for run in runs(is_free))]):
            yield from self._flight(first, last) if is_flight else self._run(first, last)

    def _run(self, first: int, last: int) -> Iterator[Stretch]:
        it = self._it
        count = int(np.ceil((it.times[last] - it.times[first]) / LONGEST_RUN))
        for start, end in pairwise(np.unique(np.linspace(first, last, count + 1).round().astype(int)).tolist()):
            buttons = it.buttons[start : end + 1] & ~JUMP
            if np.ptp(it.x[start : end + 1]) > LEVEL or (buttons[1:] & (LEFT | RIGHT)).any():
                yield self._stretch(start, end, buttons)

    def _flight(self, first: int, last: int) -> Iterator[Stretch]:
        it, buttons = self._it, self._it.buttons[first : last + 1].copy()
        rises, is_dash = it.y[first + 1] < it.y[first], it.press_near(first + 1, DASH) is not None
        is_jump = bool(rises and self._explain_take_off(first, buttons))
        if not (is_jump or is_dash or (not rises and self._speeds_up(first, last))):
            self.cuts[CARRIED] += bool(it.times[last] - it.times[first] >= SHORTEST_FLIGHT)
            return
        end = self._end_of_free_flight(first, last, is_jump)
        lands = bool(end == last and it.is_grounded[last] and it.y[last] > it.y[last - 1])
        self._note_presses(first, end, is_jump, lands)
        if it.times[end] - it.times[first] >= SHORTEST_FLIGHT:
            was_held = is_jump or bool(buttons[0] & JUMP)
            flags = {"is_flight": True, "is_jump": is_jump, "was_jump_held": was_held, "lands": lands}
            yield self._stretch(first, end, buttons[: end - first + 1], **flags)

    def _explain_take_off(self, row: int, buttons: Buttons) -> bool:
        """Whether the jump button made it. A press that is a row or two out is moved to it."""
        it = self._it
        press = it.press_near(row + 1, JUMP, LONGEST_BUFFER)
        if press is None or press in self._spent:
            is_repeat = bool(it.buttons[row + 1] & JUMP)
            self.presses.held += [True] * is_repeat
            return is_repeat
        self._spent.add(press)
        if not it.is_grounded[press - 1] and press <= row:
            self.presses.early.append((it.times[row] - it.times[press - 1], True))
        buttons[: max(press - row, 0)] |= JUMP
        return True

    def _speeds_up(self, first: int, last: int) -> bool:
        it = self._it
        speeds = [
            it.fall_speeds(row, first, last)[1] for row in range(first, min(last, it.row_at(it.times[first] + 1)))
        ]
        return bool(speeds) and (max(speeds) > STEADY * speeds[0] or min(speeds) < 0)

    def _end_of_free_flight(self, first: int, last: int, is_jump: bool) -> int:
        it = self._it
        last = min(last, it.row_at(it.times[first] + LONGEST_FLIGHT))
        stops = np.flatnonzero(self._is_walled[first:last] | it.is_broken[first:last])
        end, cause = first + int(stops[0]) if len(stops) else last, ""
        if "air_dashes" not in self._settings and len(dashes := presses(it.buttons[first : end + 1], DASH)):
            end, cause = first + int(dashes[0]) - 1, AIR_DASH
        for row in range(first + 1, end - 1):
            if it.is_jolted(row, first, end - 1) and it.press_near(row, DASH, DASHING, 2 * MOMENT) is None:
                press = it.press_near(row + 1, JUMP, 2 * MOMENT, 2 * MOMENT)
                if press is None or press <= first + 1:
                    end, cause = row, CARRIED
                    break
                if "air_jumps" not in self._settings and (is_jump or it.times[press] - it.times[first] > HANG):
                    end, cause = min(row, press - 1), AIR_JUMP
                    break
        has_dash = (it.buttons[first : end + 1] & DASH).any()
        if is_jump and not has_dash and (ceiling := it.ceiling(first, end)) is not None:
            end, cause = ceiling, CEILING
        self.cuts.update([cause] if cause else [])
        return end

    def _note_presses(self, first: int, last: int, is_jump: bool, lands: bool) -> None:
        it, found, jumps = self._it, self.presses, 0
        idle = None  # the last press that did nothing
        for press in (presses(it.buttons[first : last + 1], JUMP) + first).tolist():
            if press in self._spent:
                continue
            before, after = it.fall_speeds(press - 1, first, last - lands)
            has_jumped = bool(after < 0 and after < before)
            since, is_clear = it.times[press - 1] - it.times[first], before >= 0 and press < last - 1
            is_clear = is_clear and it.press_near(press, DASH, DASHING) is None
            if has_jumped:
                self._spent.add(press)
            else:
                idle = press
            if not (is_jump or jumps) and since <= HANG:
                found.late += [(since, has_jumped)] * int(has_jumped or is_clear)
                is_jump = has_jumped
            else:
                found.in_air += [(jumps + 1, has_jumped)] * int(has_jumped or is_clear)
                jumps += has_jumped
        rest = it.is_on_foot[last : it.row_at(it.times[last] + 2 * MOMENT)]
        if lands and len(rest) and rest.all():
            found.held += [False] * bool((it.buttons[last : last + len(rest) + 1] & JUMP).all())
            found.early += [(it.times[last] - it.times[idle - 1], False)] if idle else []

    def _speed_at(self, row: int) -> float:
        it = self._it
        if row and (self._is_walled[row - 1] or it.x[row] == it.x[row - 1]):
            return 0.0
        first = row if not row or it.is_broken[row - 1] else row - 1
        last = max(it.row_at(it.times[row] + MOMENT), row + 1) if it.rounding or first == row else row
        return float((it.x[last] - it.x[first]) / (it.times[last] - it.times[first]))

    def _stretch(self, first: int, last: int, buttons: Buttons, **flags: bool) -> Stretch:
        it = self._it
        times, path = (
            it.times[first : last + 1] - it.times[first],
            np.c_[it.x[first : last + 1], it.y[first : last + 1]],
        )
        speed, self._end = None if first == self._end else self._speed_at(first), last
        return Stretch(
            it.times[first], path[0], times[1:], path[1:] - path[0], _actions(times, buttons), speed, **flags
        )


def _actions(times: Floats, buttons: Buttons) -> Buttons:
    """The buttons in the middle of each of our frames, and any tap that falls between two of those."""
    count = max(round(times[-1] * FRAMES_PER_SECOND), 1)
    middles = (np.arange(count) + 0.5) / FRAMES_PER_SECOND
    actions = buttons[np.minimum(np.searchsorted(times, middles), len(times) - 1)]
    for button in (JUMP, DASH):
        frames = np.round(times[presses(buttons, button) - 1] * FRAMES_PER_SECOND).astype(int)
        actions[np.minimum(frames, count - 1)] |= button
    return actions
