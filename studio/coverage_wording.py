"""Branches, pickups, side rooms and pinned routes, in a designer's words."""

from collections import Counter
from collections.abc import Container, Iterator
from typing import NamedTuple

from evolution.results.coverage import BranchResult, Coverage, Detour, PinnedResult, Status, Tried
from levels.shapes import Cell
from studio.wording import percent

HIGH_RISK, SOME_RISK = 0.25, 0.05
PICKUP_WORDS: dict[Status, str] = {
    "on_the_road": "on the road",
    "detour": "off the road",
    "unreachable": "out of reach",
    "untested": "untested",
}
CLEARED_HELP = "The share of tries that got through, with its 95% interval. A branch is tried from its fork to its end."
ADDS_HELP = "Beside the road itself: the chance of a death that a detour adds, and the time."


class Entry(NamedTuple):
    """Something that was tried."""

    what: str
    at: Cell
    tried: Tried | None  # None if it could not be
    remark: str
    tone: str


class Mark(NamedTuple):
    """A tag on the level."""

    at: Cell
    text: str
    tone: str


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def seconds(value: float | None) -> str:
    return "" if value is None else f"{value:.1f} s"


def _tone(risk: float) -> str:
    return "bad" if risk >= HIGH_RISK else "warning" if risk >= SOME_RISK else "good"


def _adds(detour: Detour) -> str:
    time = "nobody came back" if detour.seconds is None else f"+{seconds(detour.seconds)}"
    return f"+{percent(detour.risk)} risk, {time}" if detour.risk else f"no risk, {time}"


def _is_free(detour: Detour) -> bool:
    """Both of its figures would read 0."""
    return detour.seconds is not None and round(detour.seconds, 1) <= 0 and round(detour.risk, 2) <= 0


def _branch(branch: BranchResult) -> Entry:
    (x, y), (to_x, to_y), plain = branch.fork, branch.join, branch.plain
    span = f"columns {x}–{to_x}" if branch.side in ("upper", "lower") else f"rows {y}–{to_y}"
    remark = f"plain way {percent(plain.clear_rate)}, {seconds(plain.seconds)}".rstrip(", ")
    remark += "" if branch.is_shared else "; not in the level's clear rate"
    tone = "warning" if branch.tried.interval[1] < plain.interval[0] else "dim"
    return Entry(f"{branch.side.capitalize()} branch, {span}", branch.middle, branch.tried, remark, tone)


def _detour(detour: Detour, pickup: str) -> Entry:
    what = _count(detour.pickups, pickup) if detour.pickups else "Side room"
    at = detour.x, detour.y
    return Entry(f"{what} at {detour.x}, {detour.y}", at, detour.tried, _adds(detour), _tone(detour.risk))


def _pinned(route: PinnedResult) -> Iterator[Entry]:
    what = f"Pinned route {route.number}"
    if route.problem and route.problem_at:
        yield Entry(what, route.problem_at, None, route.problem, "bad")
    for tried in route.tried:
        yield Entry(what, route.waypoints[0], tried, _count(len(route.waypoints), "waypoint"), "dim")


def entries(coverage: Coverage, pickup: str, hidden: Container[str] = ()) -> list[Entry]:
    """Pinned routes, then branches, then detours, each from left to right. `pickup` is what the game calls one."""
    ways = [it for route in coverage.pinned for it in _pinned(route)]
    ways += map(_branch, sorted(coverage.branches, key=lambda it: it.middle))
    shown = [it for it in ways if it.tried is None or it.tried.persona not in hidden]
    return shown + [_detour(it, pickup) for it in sorted(coverage.detours, key=lambda it: (it.x, it.y))]


def marks(coverage: Coverage) -> list[Mark]:
    return [Mark((it.x, it.y), "free" if _is_free(it) else _adds(it), _tone(it.risk)) for it in coverage.detours]


def summary(coverage: Coverage, pickup: str) -> str:
    counts, left = Counter(it.status for it in coverage.pickups), len(coverage.untested)
    pickups = ", ".join(f"{counts[status]} {words}" for status, words in PICKUP_WORDS.items() if status in counts)
    places = f"{left} of the {coverage.places} places in reach {'is' if left == 1 else 'are'} untested."
    places = places if left else "Every place in reach was played."
    return f"{_count(len(coverage.pickups), pickup)}: {pickups}. {places}" if pickups else places
