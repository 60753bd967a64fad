"""What `watch` prints for each stage of a live probe."""

import sys
import time
from collections.abc import Mapping
from pathlib import Path

from rich.text import Text

from evolution.analysis.intent import with_intent
from evolution.probing.estimating import Earlier
from evolution.probing.pipeline import StageResult
from evolution.probing.scale import word_for
from evolution.results.estimate import PersonaEstimate
from evolution.results.model import PersonaResult
from levels.errors import InputError
from levels.shapes import cell_in_words
from studio import wording
from studio.cli.tables import VERDICT_STYLES
from studio.cli.terminal import show
from studio.cli.watched_levels import Version
from studio.report import documents
from studio.report.documents import Json
from studio.report.people import people_beside

MOST_FINDINGS = 3


def _change(stage: StageResult, earlier: Earlier | None) -> float | None:
    if stage.estimate:
        return stage.estimate.change
    before = earlier.result.difficulty if earlier else None
    after = stage.result.difficulty if stage.result else None
    return None if before is None or after is None else after - before


def stage_json(version: Version, stage: StageResult, earlier: Earlier | None) -> Json:
    file, subject, env = version
    line: Json = {"stage": stage.stage, "path": str(subject.path), "verdict": stage.solution.verdict}
    line |= {"difficulty": None, "change": _change(stage, earlier)}
    if stage.estimate:
        fields = {"clear_rate", "attempts", "difficulty", "deaths"}
        personas = {name: it.model_dump(include=fields) for name, it in stage.estimate.personas.items()}
        line |= {"difficulty": stage.estimate.difficulty, "personas": personas}
    if stage.result:
        people, _ = people_beside(subject, env)
        line |= documents.probed(subject.path, env, stage.result, subject, people) | documents.about(file)
    return line


def fault_json(path: Path | None, fault: InputError) -> Json:
    return {"stage": "error", "path": path and str(path), "verdict": None, "difficulty": None, "error": str(fault)}


def _figures(
    difficulty: float | None, earlier: Earlier | None, personas: Mapping[str, PersonaEstimate | PersonaResult]
) -> str:
    rates = ", ".join(f"{name} {wording.percent(it.clear_rate)}" for name, it in personas.items() if it.attempts)
    if difficulty is None:
        return rates
    before = earlier.result.difficulty if earlier else None
    shift = "" if before is None else f", {wording.shown_difference(before, difficulty):+z.2f}"
    return f"difficulty {difficulty:.2f} ({word_for(difficulty)}{shift})  {rates}"


def show_stage(version: Version, stage: StageResult, earlier: Earlier | None) -> None:
    verdict, findings = (stage.result or stage.solution).verdict, []
    if measured := stage.result or stage.estimate:
        figures = _figures(measured.difficulty, earlier, measured.personas)
    else:
        figures = f"got as far as {cell_in_words(*farthest)}" if (farthest := stage.solution.farthest) else ""
    if stage.result:
        findings = with_intent(stage.result, version.subject.intent, version.env).main_findings[:MOST_FINDINGS]
    line = Text.assemble(
        (f"{time.strftime('%H:%M:%S')}  {stage.stage:<8}  ", "dim"),
        (f"{version.subject.path}  ", "bold"),
        (wording.VERDICTS[verdict], VERDICT_STYLES[verdict]),
        (f"  {figures}".rstrip(), "dim" if stage.estimate else ""),
    )
    show(line, *(Text(f" - {it.text}") for it in findings))
    sys.stdout.flush()
