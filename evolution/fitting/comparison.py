"""How far our player is from the recorded one: along the path, and at the top and the landing of each jump."""

from typing import NamedTuple

import numpy as np

from engines.state import FRAMES_PER_SECOND
from evolution.fitting.playing import Player
from evolution.fitting.recording import Floats
from evolution.fitting.stretches import Stretch
from levels.level import Settings

OVERRUN = 2 * FRAMES_PER_SECOND  # for which ours may stay in the air after theirs has landed
APPROACH = 0.1  # seconds of a fall from which its touch-down is worked out


class Spread(NamedTuple):
    """Of errors, in tiles."""

    size: int
    mean: float
    worst: float

    @classmethod
    def of(cls, errors: Floats | list[float], weights: Floats | None = None) -> "Spread | None":
        sizes = np.abs(errors)
        return cls(len(sizes), float(np.average(sizes, weights=weights)), float(sizes.max())) if len(sizes) else None


class Paths(NamedTuple):
    """[point, across or down], in the recording's own place."""

    theirs: Floats
    ours: Floats


def joined(paths: list[Paths]) -> Paths:
    """With a point that is not a number between each two, at which a plot lifts its pen."""
    gap = np.full((1, 2), np.nan)
    return Paths(*(np.vstack([part for it in side for part in (it, gap)]) for side in zip(*paths, strict=True)))


class Jump(NamedTuple):
    """In tiles from its take-off."""

    time: float
    their_height: float
    our_height: float
    their_landing: float
    our_landing: float | None  # None if ours does not get up to the floor that theirs landed on
    paths: Paths

    @property
    def landing_error(self) -> float | None:
        return None if self.our_landing is None else abs(self.our_landing - self.their_landing)


class Comparison(NamedTuple):
    paths: list[Paths]
    jumps: list[Jump]
    path: Spread | None

    @property
    def landing(self) -> Spread | None:
        return Spread.of([it.landing_error for it in self.jumps if it.landing_error is not None])

    @property
    def height(self) -> Spread | None:
        return Spread.of([it.our_height - it.their_height for it in self.jumps])

    @property
    def missed(self) -> int:
        return sum(it.our_landing is None for it in self.jumps)

    @property
    def worst_first(self) -> list[Jump]:
        return sorted(self.jumps, key=lambda it: -np.inf if it.landing_error is None else -it.landing_error)


def _their_landing(flight: Stretch) -> float:
    """Within its last frame, which at a low frame rate may be most of a tile long."""
    times, (x, y) = np.append(0, flight.times), np.vstack([(0, 0), flight.path]).T
    count = min(max(int(np.sum(times[:-1] >= times[-2] - APPROACH)), 3), len(times) - 1)
    fall = np.polyfit(times[-count - 1 : -1] - times[-2], y[-count - 1 : -1], min(count - 1, 2))
    moments = np.linspace(times[-2], times[-1], 50)
    touch_down = np.interp(y[-1], np.maximum.accumulate(np.polyval(fall, moments - times[-2])), moments)
    return float(np.interp(touch_down, times, x))


def _down_to(path: Floats, floor: float) -> Floats | None:
    """A flight until it last comes down to a floor. None if it is never above that."""
    above = np.flatnonzero(path[:, 1] < floor)
    if not len(above):
        return None
    last = path[above[-1] : above[-1] + 2]
    return np.vstack([path[: above[-1] + 1], (np.interp(floor, last[:, 1], last[:, 0]), floor)])


def compare(player: Player, settings: Settings) -> Comparison:
    paths, jumps = [], []
    for stretch, played in zip(player.stretches, player.paths(settings, OVERRUN), strict=True):
        theirs, landed = np.vstack([(0, 0), stretch.path]), None
        if stretch.lands:
            landed, theirs[-1, 0] = _down_to(played, theirs[-1, 1]), _their_landing(stretch)
        ours = played[: len(stretch.actions) + 1] if landed is None else landed
        paths.append(Paths(theirs + stretch.origin, ours + stretch.origin))
        if stretch.lands and theirs[:, 1].min() < 0:
            heights = -float(theirs[:, 1].min()), -float(played[:, 1].min())
            landings = float(theirs[-1, 0]), None if landed is None else float(landed[-1, 0])
            jumps.append(Jump(float(stretch.start), *heights, *landings, paths[-1]))
    return Comparison(paths, jumps, Spread.of(np.hypot(*player.errors(settings).T), player.seconds))
