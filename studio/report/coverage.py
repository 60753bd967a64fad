"""Branches, pickups, side rooms, pinned routes and what is untested: as JSON, as a table, and on a picture."""

from collections.abc import Mapping, Sequence
from typing import Any

from evolution.results.coverage import Coverage, Detour, Pickup, Tried
from evolution.results.model import ProbeResult
from levels.shapes import Cell as Position
from studio import coverage_wording, wording
from studio.coverage_wording import Entry
from studio.report.sheets import Cell, Sheet

Json = dict[str, Any]

FIGURES = {"attempts", "clear_rate", "interval", "death_rate", "seconds"}


def _cell(cell: Position) -> Json:
    return {"x": cell[0], "y": cell[1]}


def _figures(tried: Tried) -> Json:
    return tried.model_dump(include=FIGURES)


def _detour(detour: Detour) -> Json:
    tried = detour.tried.model_dump(include={"persona", "attempts", "clear_rate"})
    return detour.model_dump(include={"x", "y", "risk", "seconds"}) | tried


def _pickup(coverage: Coverage, pickup: Pickup) -> Json:
    risk, seconds = coverage.cost_of(pickup)
    detour = None if pickup.detour is None else _detour(coverage.detours[pickup.detour])
    return {"x": pickup.x, "y": pickup.y, "status": pickup.status, "risk": risk, "seconds": seconds, "detour": detour}


def branches_json(coverage: Coverage | None, persona: str) -> list[Json] | None:
    if coverage is None:
        return None
    return [
        {"fork": _cell(it.fork), "join": _cell(it.join), "side": it.side, "in_clear_rate": it.is_shared}
        | _figures(it.tried)
        | {"plain": _figures(it.plain)}
        for it in coverage.branches
        if it.tried.persona == persona
    ]


def coverage_json(coverage: Coverage | None) -> Json:
    """Each key is null if the probe did not look."""
    if coverage is None:
        return dict.fromkeys(("pickups", "side_rooms", "pinned_routes", "untested"))
    return {
        "pickups": [_pickup(coverage, it) for it in coverage.pickups],
        "side_rooms": [_detour(it) for it in coverage.detours if not it.pickups],
        "pinned_routes": [
            {
                "route": it.number,
                "waypoints": list(map(_cell, it.waypoints)),
                "problem": it.problem,
                "personas": {tried.persona: _figures(tried) for tried in it.tried},
            }
            for it in coverage.pinned
        ],
        "untested": list(map(_cell, coverage.untested)),
    }


def _row(entry: Entry, colours: Mapping[str, str]) -> list[Cell]:
    figures, tried = [Cell("")] * 3, entry.tried
    if tried:
        rate = f"{wording.percent(tried.clear_rate)} ({wording.interval(tried.interval)})"
        bar = tried.clear_rate, *tried.interval, colours[tried.persona]
        help = f"{coverage_wording.CLEARED_HELP} {tried.attempts} tries."
        figures = [Cell(tried.persona), Cell(rate, help=help, bar=bar), Cell(coverage_wording.seconds(tried.seconds))]
    return [Cell(entry.what), *figures, Cell(entry.remark, entry.tone, coverage_wording.ADDS_HELP)]


def coverage_sheet(result: ProbeResult, entries: Sequence[Entry] | None = None) -> Sheet:
    """Of these entries, or of all."""
    if (coverage := result.coverage) is None:
        return Sheet("", [], [])
    pickup, colours = result.solution.pickup, {name: it.persona.colour for name, it in result.personas.items()}
    rows = [_row(it, colours) for it in (coverage_wording.entries(coverage, pickup) if entries is None else entries)]
    headings = ["Off the plain route", "Persona", "Cleared", "Time", "Compared"]
    return Sheet("", headings, rows, coverage_wording.summary(coverage, pickup))
