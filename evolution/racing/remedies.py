"""What might mend each kind of finding on a track, and what might make one harder."""

from collections.abc import Iterable, Iterator

from engines.environment import Environment
from evolution.methods.edits import (
    EASIER,
    HARDER,
    Series,
    clearing,
    in_turn,
    less_time,
    more_time,
    nearest,
    retuning,
    scaling,
    series_of,
)
from evolution.racing.edits import LONGEST_JOIN, track_edits
from evolution.racing.findings import stray_pieces
from evolution.results.model import Finding, PersonaResult, ProbeResult
from levels.shapes import Box

NEAR = 3  # tiles
LESS, MORE = (0.9, 0.8, 0.7, 0.6), (1.1, 1.25, 1.5, 2)


def track_remedies(env: Environment, result: ProbeResult, finding: Finding) -> Iterable[Series]:
    level, pin = env.level, (finding.x, finding.y)
    if finding.kind == "stray":
        stray = stray_pieces(level)
        return [clearing(level, stray, pin, "stray pieces", [len(stray)])]
    if finding.kind == "laps":
        return [retuning(level, "laps", [1])]
    if finding.kind == "clock" or finding.cause == "timeout":
        return [more_time(level), scaling(level, "laps", LESS)]
    is_broken = result.verdict == "no-route"
    region = Box.between(pin, pin).grown(LONGEST_JOIN if is_broken else NEAR).within(level.columns, level.rows)
    edits = list(track_edits(level, region)) if region else []
    if is_broken:
        return sorted(([it] for it in edits), key=lambda it: it[0].size)
    kinds = dict.fromkeys(it.kind for it in edits if it.leaning == EASIER)
    pieces = (nearest((it for it in edits if it.kind == kind), pin, NEAR)[:2] for kind in kinds)
    settings = [scaling(level, "grip", MORE), scaling(level, "top_speed", LESS)]
    return in_turn([more_time(level)] * (finding.kind == "blocked"), *pieces, settings)


def track_challenges(env: Environment, played: PersonaResult, region: Box) -> Iterator[Series]:
    level = env.level
    harder = series_of(it for it in track_edits(level, region) if it.leaning == HARDER)
    harder.sort(key=len, reverse=True)
    pieces = ([it for it in harder if it[0].kind == kind][::2] for kind in dict.fromkeys(it[0].kind for it in harder))
    settings = scaling(level, "grip", LESS, HARDER), scaling(level, "top_speed", MORE, HARDER), less_time(level, played)
    return in_turn(*pieces, settings)
