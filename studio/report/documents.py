"""Results as JSON, for `--json` and for export."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engines.environment import Environment
from evolution.analysis.compare import Comparison, Probed
from evolution.analysis.deaths import endings_of
from evolution.analysis.intent import with_intent
from evolution.analysis.metrics import grade, metrics_of, skill_gap
from evolution.batches.subjects import Subject
from evolution.campaign.curve import Place
from evolution.campaign.overview import Campaign, Row
from evolution.campaign.stored import Stored
from evolution.campaign.summary import Summary
from evolution.experiments.arms import Experiment, first_win_delay, win_rate_gain
from evolution.experiments.sweep import recommendation
from evolution.people.summary import People, beside, known_grades
from evolution.probing.scale import nearest_shipped, word_for
from evolution.results.model import Cost, PersonaResult, ProbeResult
from evolution.results.solution import Solution
from levels.bands import Bands
from levels.level import Level
from levels.level_file import LevelFile
from levels.shapes import Cell
from levels.yaml_file import FORMAT_VERSION
from studio.report.coverage import branches_json, coverage_json
from studio.report.intent import annotations_json, targets_json
from studio.report.people import figures_of

Json = dict[str, Any]


def _cells(cells: list[Cell]) -> list[Json]:
    return [{"x": x, "y": y} for x, y in cells]


def _faults(solution: Solution) -> Json:
    return {
        "traps": [{"x": trap.x, "y": trap.y, "cells": _cells(trap.cells)} for trap in solution.traps],
        "unreachable": _cells(solution.unreachable),
        "obstacle": solution.obstacle and solution.obstacle.model_dump(),
        "farthest": _cells([solution.farthest])[0] if solution.farthest else None,
    }


def _runs(area: NDArray[np.bool_]) -> list[Json]:
    edges = np.argwhere(np.diff(area, axis=1, prepend=False, append=False)).tolist()
    return [{"x": x, "y": y, "width": end - x} for (y, x), (_, end) in zip(edges[::2], edges[1::2], strict=True)]


def about(file: LevelFile) -> Json:
    unmapped = [{"layer": it.layer, "what": str(it.thing), "count": it.amount} for it in file.unmapped]
    return {"game": file.rulebook.name, "notes": file.notes, "unmapped": unmapped, "guesses": file.guesses}


def solved(path: Path, level: Level, solution: Solution) -> Json:
    return {
        "path": str(path),
        "verdict": solution.verdict,
        "first_win_seconds": solution.first_win_seconds,
        "reachable": _runs(solution.reachable(level)),
        **_faults(solution),
    }


def _cost(cost: Cost | None) -> Json:
    return {
        "seconds_to_finish": cost and cost.seconds,
        "deaths_to_finish": cost and cost.deaths,
        "costliest_section": cost and cost.model_dump()["costliest"],
    }


def _persona(result: PersonaResult, level: Level, bands: Bands) -> Json:
    metrics = metrics_of(result, level)
    return {
        "clear_rate": result.clear_rate,
        "interval": result.interval,
        "attempts": result.attempts,
        "difficulty": result.difficulty,
        "endings": endings_of(result.runs),
        **_cost(result.cost),
        "deaths": [spot.model_dump() for spot in result.deaths],
        "scores": {name: score.summary for name, score in result.scores.items()},
        "routes": [
            it.model_dump(include={"share", "attempts", "clear_rate"}) | {"seconds": it.seconds or None}
            for it in result.routes
        ],
        "sections": [
            it.model_dump(include={"entry", "exit", "weight", "pass_rate", "first_try"}) for it in result.sections
        ],
        "metrics": {name: value for name, value in metrics._asdict().items() if name != "learning_seconds"},
        "bands": known_grades(result, metrics, bands),
    }


def probed(path: Path, env: Environment, result: ProbeResult, subject: Subject, people: Sequence[People] = ()) -> Json:
    result, bands = with_intent(result, subject.intent, env), subject.options.bands
    return {
        "path": str(path),
        "verdict": result.verdict,
        "difficulty": result.difficulty,
        "difficulty_word": None if result.difficulty is None else word_for(result.difficulty),
        "nearest_shipped": nearest_shipped(env.game, result, env.level, subject.path, subject.project),
        "skill_gap": skill_gap(result),
        "digest": result.digest,
        "personas": {
            name: _persona(one, env.level, bands) | {"branches": branches_json(result.coverage, name)}
            for name, one in beside(result, people).personas.items()
        },
        "targets": targets_json(result.targets),
        **annotations_json(subject.intent),
        "older_plays": next((figures_of(it) for it in people if it.is_older), None),
        "findings": [finding.model_dump(exclude={"replay"}) for finding in result.findings],
        "jumps": [jump.model_dump() | {"ms": jump.ms} for jump in result.jumps],
        **_faults(result.solution),
        **coverage_json(result.coverage),
        # Apart from the personas, whose metrics are the same on every run.
        "learning_seconds": {name: one.learning_seconds for name, one in result.personas.items()},
    }


def compared(comparison: Comparison, before: Probed, after: Probed) -> Json:
    def summary(result: ProbeResult) -> Json:
        rates = {name: one.clear_rate for name, one in result.personas.items()}
        return {"verdict": result.verdict, "difficulty": result.difficulty, "clear_rates": rates}

    return {
        "change": comparison.change,
        "only_for": comparison.only_for,
        "where": _cells(comparison.where),
        "distant": [
            {"x": it.cell[0], "y": it.cell[1], "cause": it.cause.name, "reason": it.reason} for it in comparison.distant
        ],
        "new_traps": _cells(comparison.new_traps),
        "gone_traps": _cells(comparison.gone_traps),
        "difficulty_change": comparison.shift._asdict() if comparison.shift else None,
        "personas": {name: shift._asdict() for name, shift in comparison.personas.items()},
        "before": summary(before.result),
        "after": summary(after.result),
    }


def _summary(summary: Summary) -> Json:
    personas = {
        name: it.model_dump(include={"clear_rate", "interval", "attempts"}) | _cost(it.cost)
        for name, it in summary.personas.items()
    }
    return summary.model_dump(exclude={"version", "level"}) | {"personas": personas}


def _row(row: Row) -> Json:
    made: Json = {"name": row.subject.name, "game": row.subject.game.name, "notes": row.subject.notes}
    made |= {"targets": targets_json(row.targets), "people": row.people and row.people._asdict()}
    if row.summary:
        made |= _summary(row.summary) | (row.place._asdict() if row.place else dict.fromkeys(Place._fields))
        for name, standing in row.summary.personas.items():
            made["personas"][name]["bands"] = grade(standing.metrics, row.subject.options.bands)
    return made


def experimented(experiment: Experiment) -> Json:
    document = experiment.model_dump(mode="json", exclude={"version"})
    for made, series in zip(document["series"], experiment.series, strict=True):
        for own, arm in zip(made["arms"], series.arms, strict=True):
            gain, delay = win_rate_gain(arm, series.base)._asdict(), first_win_delay(arm, series.base)._asdict()
            own |= {"win_rate": arm.win_rate, "first_win": arm.first_win, "gain": gain, "delay": delay}
    games = dict.fromkeys(series.game for series in experiment.series if experiment.kind == "sweep")
    return document | {"recommended": {game: recommendation(experiment.series, game) for game in games}}


def overview(campaigns: list[Campaign], experiments: list[Experiment]) -> Json:
    return {
        "version": FORMAT_VERSION,
        "campaigns": [
            {"title": it.title, "levels": [_row(row) for row in it.rows], "suggested_order": it.order}
            for it in campaigns
        ],
        "experiments": [experimented(experiment) for experiment in experiments],
    }


def stored(run: Stored, summary: Summary | None) -> Json:
    made = {"run": run.name, "kind": run.kind, "time": run.made, "tag": run.tag, "subject": run.subject}
    return made | {"folder": run.folder and str(run.folder), "result": summary and _summary(summary)}
