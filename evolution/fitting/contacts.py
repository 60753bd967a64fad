"""Tells from a recording alone where the player stood, and where it ran into something."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engines.sideview.data import DASH, JUMP, LEFT, RIGHT, SPRINT
from evolution.fitting.recording import Recording, direction_held, presses

Flags = NDArray[np.bool_]

# Tiles
LEVEL = 0.002  # a change of position that counts as none
SAME_FLOOR = 0.02
COARSE = 0.01  # positions on a grid this wide, or wider, were rounded
STRIDE = 0.05  # a move too long for rounding to hide the next
SHAKE = 0.06
# Seconds
PUSHING = 0.2  # in which any player gets going
MOMENT = 0.05  # over which a speed is measured
REPEAT = 0.03  # a position that lasts less was drawn twice between two steps of the physics
HANG = 0.3  # no jump stays at its top for so long
DASHING = 0.6
PAUSE = 0.25
LONGEST_LAG = 0.1  # between a press and its jump
# Tiles a second
TELEPORT = 200
JOLT = 3
# Shares of a speed
STOPPED, DEAD_STOP, CEILING = 0.4, 0.15, 0.3
ABRUPT = 2.5  # times the speed that was lost in the moment before


def runs(flags: Flags) -> list[tuple[int, int]]:
    """Of true values: each one's first index, and the one after its last."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def _shifted(values: NDArray[Any], rows: int) -> NDArray[Any]:
    return values[np.clip(np.arange(len(values)) - rows, 0, len(values) - 1)]


def _without_repeats(recording: Recording, rounding: float) -> Recording:
    times, moves = recording.times, np.abs(np.diff(recording.x)) + np.abs(np.diff(recording.y))
    is_kept, stride = np.ones(len(times), bool), max(STRIDE, 1.5 * rounding)
    for first, last in runs(moves == 0):
        if first > 0 and last < len(moves) and times[last] - times[first] < REPEAT:
            is_kept[first + 1 : last + 1] = min(moves[first - 1], moves[last]) < stride
    kept = {name: getattr(recording, name)[is_kept] for name in ("times", "x", "y", "buttons")}
    return recording._replace(**kept)


class Contacts:
    """Step `i` leads from row `i` to the next, under the buttons of that next row."""

    def __init__(self, recording: Recording) -> None:
        gaps = np.diff(np.unique(recording.y))
        self.rounding = float(gaps.min()) if len(gaps) > 5 and gaps.min() >= COARSE else 0.0
        self.path, self.times, self.x, self.y, self.buttons, _ = _without_repeats(recording, self.rounding)
        self._logged, self._seconds = self.buttons, np.diff(self.times)
        self.is_grounded = self._ground()  # a flag for each row
        self.is_on_foot = self.is_grounded[:-1] & self.is_grounded[1:] & (np.abs(np.diff(self.y)) <= SAME_FLOOR)
        take_offs = np.flatnonzero(self.is_grounded[:-1] & ~self.is_on_foot & (np.diff(self.y) < 0))
        lags = [row + 1 - press for row in take_offs.tolist() if (press := self.press_near(row + 1, JUMP))]
        self.jump_lag = int(np.median(lags)) if lags else 0  # rows by which the game answers after the log

    def align(self, steering_lag: int) -> None:
        """Move each button to the row in which it acts."""
        self.buttons = _shifted(self._logged, steering_lag) & ~JUMP | _shifted(self._logged, self.jump_lag) & JUMP

    def row_at(self, time: float) -> int:
        after = min(max(int(np.searchsorted(self.times, time)), 1), len(self.times) - 1)
        return after - int(time - self.times[after - 1] < self.times[after] - time)

    def press_near(self, row: int, button: int, before: float = LONGEST_LAG, after: float = MOMENT) -> int | None:
        first, last = self.row_at(self.times[row] - before), self.row_at(self.times[row] + after)
        first = max(min(first, row - 1) - 1, 0)
        near = presses(self.buttons[first : last + 1], button) + first
        return int(near[np.abs(near - row).argmin()]) if len(near) else None

    def _ground(self) -> Flags:
        times, y, is_grounded = self.times, self.y, np.zeros(len(self.times), bool)
        level = runs(np.abs(np.diff(y)) <= LEVEL)
        for first, last in level:
            seconds, has_risen = times[last] - times[first], first > 0 and y[first] < y[first - 1]
            is_dash = first > 0 and seconds < DASHING and self.press_near(first + 1, DASH) is not None
            is_turning = last + 1 < len(y) and y[last + 1] < y[last] and not has_risen
            # Rounded positions dwell near the top of a jump, so a stop there must last to count.
            is_slow = first > 0 and abs(y[first] - y[max(first - 3, 0)]) <= 3 * self.rounding
            least = HANG if has_risen else REPEAT if is_turning or not is_slow else HANG / 2
            is_grounded[first : last + 1] = seconds >= least and not is_dash
        floors = np.unique(y[is_grounded])
        lows = np.flatnonzero((y[1:-1] > y[:-2] + LEVEL) & (y[1:-1] > y[2:] + LEVEL)) + 1
        for first, last in [
            *level,
            *((int(it), int(it)) for it in lows),
        ]:  # a brief touch counts on a floor that is known
            if first > 0 and y[first] > y[first - 1] and (np.abs(floors - y[first]) <= LEVEL).any():
                is_grounded[first : last + 1] |= last + 1 == len(y) or y[last + 1] < y[last]
        for first, last in runs(is_grounded):  # some engines hold a body a hair off the floor, and not always the same
            for row, floor, way in ((last, y[last - 1], 1), (first - 1, y[first], -1)):
                while 0 <= row < len(y) and not is_grounded[row] and -LEVEL <= floor - y[row] <= SAME_FLOOR:
                    is_grounded[row], row = True, row + way
        return is_grounded

    @cached_property
    def is_broken(self) -> Flags:
        """The steps in which the game was paused, or put the player somewhere else."""
        distances = np.hypot(np.diff(self.x), np.diff(self.y))
        neighbours = np.maximum(np.append(distances[1:], 0), np.append(0, distances[:-1]))
        is_sudden = (distances > 1) & (distances > 4 * neighbours)
        return np.asarray((self._seconds > PAUSE) | (distances > TELEPORT * self._seconds + 1) | is_sudden)

    def _unchanged(self, buttons: int, seconds: float) -> Flags:
        """The steps around which none of these has changed: for so long before, and for two rows after."""
        flags = np.ones(len(self._seconds), bool)
        changes = (
            presses(self.buttons, DASH) - 1 if buttons == DASH else np.flatnonzero(np.diff(self.buttons & buttons))
        )
        for row in changes:
            flags[max(row - 2, 0) : self.row_at(self.times[row] + seconds) + 1] = False
        return flags

    def _sudden_stops(self) -> Flags:
        """Buttons can take speed at once too, so they must be pushing on, or not have changed of late."""
        times, held = self.times, direction_held(self.buttons)[1:]
        after, now, before, earlier = (np.interp(times[:-1] - it * MOMENT, times, self.x) for it in range(-1, 3))
        side, speed, blur = np.sign(now - before), np.abs(now - before) / MOMENT, self.rounding / MOMENT
        left = np.abs(np.diff(self.x)) / self._seconds
        left = np.minimum(left, _shifted(left, -1))  # the step that reaches a wall is only cut short
        slowing = np.maximum((before - earlier) * side / MOMENT - speed, 0)
        is_abrupt = speed - left - self.rounding / self._seconds > ABRUPT * slowing + JOLT
        is_pushing = (held == side) & (_shifted(held, 1) == side) & (_shifted(held, -1) == side)
        is_slower = is_pushing & (np.abs(after - now) / MOMENT + blur < (1 - STOPPED) * speed) & (speed > JOLT / 2)
        is_stopped = is_abrupt & (left < STOPPED * speed) & self._unchanged(LEFT | RIGHT | SPRINT, 2 * MOMENT)
        is_stopped |= (
            is_slower & (left < STOPPED * speed) & self._unchanged(LEFT | RIGHT, 0) & self._unchanged(SPRINT, HANG)
        )
        is_dead, is_dashing = is_abrupt & (left < DEAD_STOP * speed), ~self._unchanged(DASH, DASHING)
        is_dead_by_dash = is_dead & is_dashing
        if 2 * len(runs(is_dead_by_dash)) > len(presses(self.buttons, DASH)):  # then that is how a dash ends
            is_dead_by_dash[:] = False
        is_stopped = (is_stopped & ~is_dashing) | (is_dead & is_pushing & ~is_dashing) | is_dead_by_dash
        is_stopped &= times[:-1] + MOMENT <= times[-1]
        return np.asarray(is_stopped | _shifted(is_stopped, 1))

    def walls(self) -> Flags:
        """The steps in which something stopped the player. Many games let it shake against a wall."""
        x, held, is_blocked = self.x, direction_held(self.buttons)[1:], self._sudden_stops()
        ends = np.searchsorted(self.times, self.times + PUSHING)
        for side in (-1, 1):
            for first, last in runs(held == side):
                turn = first + int((side * x[first : last + 1]).argmin())  # a slow turn is nearly a standstill too
                is_turning = abs(x[turn] - x[first]) > SHAKE
                for row in range(turn if is_turning else first, last):
                    if ends[row] <= last and np.ptp(x[row : ends[row] + 1]) <= SHAKE + self.rounding / 2:
                        is_blocked[row : ends[row]] = True
                    elif row and is_blocked[row - 1] and (side * np.diff(x[row : row + 3])).min() <= LEVEL:
                        is_blocked[row] = True
        return is_blocked

    def fall_speeds(self, row: int, first: int, last: int) -> tuple[float, float]:
        """Just before a row and just after it, within a flight's rows."""
        times, y = self.times, self.y
        early = max(min(self.row_at(times[row] - MOMENT), row - 1), first)
        late = min(max(self.row_at(times[row] + MOMENT), row + 1), last)
        before = (y[row] - y[early]) / (times[row] - times[early]) if early < row else 0.0
        return before, (y[late] - y[row]) / (times[late] - times[row]) if late > row else before

    def is_jolted(self, row: int, first: int, last: int) -> bool:
        """Upward, as gravity never would."""
        before, after = self.fall_speeds(row, first, last)
        return before - after > max(JOLT + self.rounding / MOMENT, STOPPED * before)

    def ceiling(self, first: int, last: int) -> int | None:
        """The last free row of a jump whose rise ends while it is still fast, with the button still held."""
        top = first + int(self.y[first : last + 1].argmin())
        if top == last or not self.buttons[min(top + 1, last)] & JUMP:
            return None
        rising = slice(max(min(self.row_at(self.times[top] - 2 * MOMENT), top - 3), first), top)
        if top - rising.start < 3:
            return max(top - 1, first)
        speed_left = -np.polyfit(self.times[rising] - self.times[top], self.y[rising], 2)[1]
        least = max(CEILING * -self.fall_speeds(first, first, top)[1], JOLT) + 2 * self.rounding / MOMENT
        return top - 1 if speed_left > least else None

    def start_of_fall(self, first: int, last: int) -> int:
        """Rounding hides the first frames of a fall from a ledge."""
        rows = slice(first + 1, min(self.row_at(self.times[first] + 3 * MOMENT), last))
        drops = self.y[rows] - self.y[first]
        if not self.rounding or len(drops) < 3 or (np.diff(drops) < 0).any() or drops[0] <= 0 or not np.ptp(drops):
            return first
        start = np.polyfit(np.sqrt(drops + self.rounding / 2), self.times[rows], 1)[1] + self._seconds[first] / 2
        return min(self.row_at(max(start, self.times[first] - 2 * MOMENT)), first)
