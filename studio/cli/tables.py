"""What the command line prints for people. Every user's text goes through `Text`, so none is read as markup."""

from collections.abc import Sequence
from pathlib import Path

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from engines.environment import Environment
from evolution.analysis.compare import Comparison, Probed
from evolution.analysis.intent import TARGET, with_intent
from evolution.analysis.metrics import metrics_of
from evolution.batches.subjects import Subject
from evolution.people.plays import PlayedLevel
from evolution.people.summary import People, beside
from evolution.results.model import ProbeResult
from evolution.results.solution import Solution
from levels.shapes import cell_in_words
from studio import coverage_wording, wording
from studio.art.colours import TARGET_TONES
from studio.report.cost_sheets import cost_sheet
from studio.report.coverage import coverage_sheet
from studio.report.sheets import Sheet

MOST_FINDINGS, MOST_WAYS = 8, 10
VERDICT_STYLES = {"beatable": "bold green", "no-route": "bold red", "unknown": "bold yellow"}
TONES = {"good": "green", "warning": "yellow", "bad": "red", "dim": "dim"}
SHOWN_METRICS = ("win_seconds", "deaths_per_generation", "dominant_cause")


def table(headings: list[str], rows: list[list[str | Text]]) -> Table:
    made = Table(box=box.SIMPLE_HEAD, show_edge=False)
    for heading in headings:
        made.add_column(Text(heading), overflow="fold")
    for row in rows:
        made.add_row(*(Text(cell) if isinstance(cell, str) else cell for cell in row))
    return made


def _verdict(verdict: str) -> Text:
    return Text(wording.VERDICTS[verdict], VERDICT_STYLES[verdict])


def _coverage(result: ProbeResult) -> list[RenderableType]:
    """Of a long list, the pinned routes and the least cleared."""
    if (coverage := result.coverage) is None:
        return []
    entries = coverage_wording.entries(coverage, result.solution.pickup)
    pinned = sum(len(it.tried) or 1 for it in coverage.pinned)
    worst = sorted(range(pinned, len(entries)), key=lambda n: it.clear_rate if (it := entries[n].tried) else 0)
    shown = coverage_sheet(result, entries[:pinned] + [entries[n] for n in sorted(worst[:MOST_WAYS])])
    more = f" --json lists {len(worst) - MOST_WAYS} more branches and detours." * (len(worst) > MOST_WAYS)
    return [sheet(shown._replace(note=shown.note + more)) if shown.rows else Text(shown.note)]


def _findings(result: ProbeResult) -> list[Text]:
    """Without the missed targets, which head the page."""
    findings = [it for it in result.findings if it.kind != TARGET]
    shown, intended = [it for it in findings if not it.is_minor][:MOST_FINDINGS], sum(it.is_intended for it in findings)
    counts = {"smaller": len(findings) - len(shown) - intended, "intended": intended}
    rest = " and ".join(f"{count} {what} finding{'s' * (count > 1)}" for what, count in counts.items() if count)
    lines = [Text(f" - {it.text}") for it in shown]
    return lines + [Text(f"   {'and ' * bool(shown)}{rest}, which --json lists", "dim")] * bool(rest)


def probed(
    subject: Subject,
    env: Environment,
    result: ProbeResult,
    people: Sequence[People] = (),
    on_people: Sequence[str] = (),
) -> RenderableType:
    reviewed = with_intent(result, subject.intent, env)
    difficulty = wording.difficulty(env.game, result, PlayedLevel.of_subject(subject))
    parts: list[RenderableType] = [
        Text.assemble((str(subject.path), "bold"), "  ", _verdict(result.verdict), "  ", difficulty)
    ]
    parts += [Text(text, "yellow") for text in subject.unmapped]
    parts += [Text(it.text, TONES[TARGET_TONES[it.status]]) for it in reviewed.targets]
    rows: list[list[str | Text]] = []
    result = beside(reviewed, people)
    for name, one in result.personas.items():
        metrics = metrics_of(one, env.level)._asdict()
        figures = ["" if metrics[key] is None else wording.METRICS[key].show(metrics[key]) for key in SHOWN_METRICS]
        if one.attempts:
            rows.append([name, f"{wording.percent(one.clear_rate)} ({wording.interval(one.interval)})", *figures])
    if rows:
        parts.append(table(["Persona", "Clear rate", *(wording.METRICS[key].label for key in SHOWN_METRICS)], rows))
    parts += map(Text, on_people)
    if (costs := cost_sheet(list(result.personas.values()))).rows:
        parts += ["", sheet(costs)]
    parts += _coverage(result)
    return Group(*parts, *_findings(result), "")


def solved(solutions: list[tuple[Path, Solution, list[str]]]) -> RenderableType:
    def notes(solution: Solution) -> str:
        found = [f"trap at {cell_in_words(trap.x, trap.y)}" for trap in solution.traps]
        if solution.obstacle:
            found.insert(0, solution.obstacle.text)
        elif solution.farthest:
            found.insert(0, f"players can get as far as {cell_in_words(*solution.farthest)}")
        elif solution.unreachable:
            found.append(f"pickups out of reach: {len(solution.unreachable)}")
        return "; ".join(found)

    rows: list[list[str | Text]] = [
        [
            str(path),
            _verdict(it.verdict),
            f"{it.first_win_seconds * 1000:.0f} ms" if it.first_win_seconds else "",
            " ".join([notes(it), *unmapped]).strip(),
        ]
        for path, it, unmapped in solutions
    ]
    return table(["Level", "Verdict", "First win", "Notes"], rows)


def compared(comparison: Comparison, before: Probed, after: Probed) -> RenderableType:
    rows: list[list[str | Text]] = [["Verdict", _verdict(before.result.verdict), _verdict(after.result.verdict)]]
    for name in after.result.personas:
        results = before.result.personas[name], after.result.personas[name]
        rows.append(
            [name, *(f"{wording.percent(one.clear_rate)} ({wording.interval(one.interval)})" for one in results)]
        )
    if comparison.shift:
        rows.append(["Difficulty", *(f"{it.result.difficulty:.2f}" for it in (before, after))])
    notes = [
        Text(wording.distant_effect(comparison, it)) for it in comparison.distant if it.cell != comparison.where[0]
    ]
    reasons = map(Text, wording.contrary_rates(comparison))
    return Group(Text(wording.change(comparison), "bold"), *notes, table(["", "Before", "After"], rows), *reasons)


def sheet(source: Sheet) -> RenderableType:
    rows: list[list[str | Text]] = [[Text(it.text, TONES.get(it.tone, "")) for it in row] for row in source.rows]
    title, note = ([Text(text, style)] * bool(text) for text, style in ((source.title, "bold"), (source.note, "")))
    return Group(*title, table(source.headings, rows), *note, "")
