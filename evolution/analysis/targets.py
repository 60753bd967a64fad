"""Whether each persona's clear rate is what the designer intends."""

from collections.abc import Mapping
from math import hypot
from typing import Literal, NamedTuple, Protocol

from evolution.analysis.phrases import percent
from levels.bands import Band
from levels.file_names import folded

TargetStatus = Literal["met", "near", "unplayed", "missed"]
TARGET_STATUSES: tuple[TargetStatus, ...] = "met", "near", "unplayed", "missed"  # from the best to the worst
STATUS_WORDS = {"met": "met", "near": "too near to call", "unplayed": "not played", "missed": "missed"}
UNMEASURED = 0, 1  # the interval of a persona that made no attempt, since no win was found


class Measured(Protocol):
    @property
    def clear_rate(self) -> float: ...

    @property
    def interval(self) -> tuple[float, float]: ...


def rates_differ(one: Measured, other: Measured) -> bool:
    """By more than chance explains, by Newcombe's interval for a difference."""
    low, high = sorted((one, other), key=lambda it: it.clear_rate)
    reach = hypot(low.interval[1] - low.clear_rate, high.clear_rate - high.interval[0])
    return high.clear_rate - low.clear_rate > reach


def band_in_words(band: Band) -> str:
    return "{:.4g}–{:.4g}%".format(*(100 * end for end in band))


class TargetCheck(NamedTuple):
    persona: str
    band: Band
    clear_rate: float | None = None  # None if the persona did not play
    interval: tuple[float, float] | None = None

    @property
    def status(self) -> TargetStatus:
        """A rate outside the band is a miss only if all of its interval is outside too."""
        low, high = self.band
        if self.clear_rate is None or self.interval is None:
            return "unplayed"
        if low <= self.clear_rate <= high:
            return "met"
        return "missed" if self.interval[1] < low or self.interval[0] > high else "near"

    @property
    def direction(self) -> Literal["too hard", "too easy"] | None:
        """None unless the rate is outside the band."""
        if self.clear_rate is None or self.status == "met":
            return None
        return "too hard" if self.clear_rate < self.band[0] else "too easy"

    @property
    def word(self) -> str:
        return f"missed, {self.direction}" if self.status == "missed" else STATUS_WORDS[self.status]

    @property
    def text(self) -> str:
        name, band = self.persona, band_in_words(self.band)
        if self.clear_rate is None:
            return f"The target of {band} for {name} is not checked, since {name} did not play"
        start = {"met": "On target", "near": "Too near to call", "missed": str(self.direction).capitalize()}
        return f"{start[self.status]} for {name}: {self._rate_in_words} clear it, and the target is {band}"

    @property
    def _rate_in_words(self) -> str:
        """Never rounded onto an end of the band that it lies outside."""
        rate = self.clear_rate or 0
        return f"{rate:.1%}" if self.direction and round(rate, 2) in self.band else percent(rate)


def check_targets(targets: Mapping[str, Band], played: Mapping[str, Measured]) -> list[TargetCheck]:
    """In the order of those who played, and then the rest."""
    left, checks = {folded(name): (name, band) for name, band in targets.items()}, []
    for name, one in played.items():
        if one.interval != UNMEASURED and (target := left.pop(folded(name), None)):
            checks.append(TargetCheck(name, target[1], one.clear_rate, one.interval))
    return checks + [TargetCheck(*it) for it in left.values()]
