"""The tables of a level's section in the report."""

from collections import Counter
from collections.abc import Sequence

from evolution.analysis.intent import Reviewed
from evolution.analysis.phrases import margin_in_words, window_label
from evolution.analysis.targets import TargetCheck, band_in_words
from evolution.people.summary import People
from evolution.results.model import Jump, PersonaResult
from studio import wording
from studio.art.colours import TARGET_TONES
from studio.report.cost_sheets import cost_sheet
from studio.report.people import counted
from studio.report.sheets import Cell, Sheet

TARGET_HELP = "The intended clear rate, boxed on its bar. It is missed only if the whole interval lies outside it."
WINDOW_HELP = "How long the right moment to jump lasts. It is given only where it is short."
FAILURES_HELP = "The runs that this jump ended, of all personas together. A restart after a failure is a run too."
MISTAKES_HELP = (
    "Early and late are about the take-off, short and long about the flight, and a hit is an enemy or a hazard. "
    "The tiles say by how much a typical one missed."
)


def _target(check: TargetCheck | None) -> Cell:
    if check is None:
        return Cell("")
    return Cell(f"{band_in_words(check.band)}: {check.word}", TARGET_TONES[check.status], TARGET_HELP)


def _clears(one: PersonaResult, target: TargetCheck | None) -> Cell:
    text = f"{wording.clear_rate(one)} of {counted(one.attempts, 'play' if isinstance(one, People) else 'attempt')}"
    return Cell(
        text, help=wording.CLEAR_RATE_HELP, bar=(one.clear_rate, *one.interval, one.persona.colour), target=target
    )


def players_sheet(result: Reviewed) -> Sheet:
    """Each persona's clear rate, target and cost, and those of people."""
    played = {name: it for name, it in result.personas.items() if it.attempts}
    costs = cost_sheet(list(played.values()))
    cost_of, blanks = {row[0].text: row[1:] for row in costs.rows}, [Cell("")] * len(costs.headings[1:])
    rows = [
        [Cell(name), _clears(it, result.target_of(name)), _target(result.target_of(name)), *cost_of.get(name, blanks)]
        for name, it in played.items()
    ]
    return Sheet("", ["Player", "Clear rate", "Target", *costs.headings[1:]], rows).without_empty_columns()


def _mistakes(jump: Jump) -> str:
    counts = Counter(jump.mistakes).most_common()
    return ", ".join(margin_in_words(name, count, jump.margins) for name, count in counts if count)


def jumps_sheet(jumps: Sequence[Jump], result: Reviewed) -> Sheet:
    numbers = {it.jump.takeoff + it.jump.landing: number for number, it in enumerate(result.findings, 1) if it.jump}
    rows = [
        [
            Cell("{}, {} → {}, {}".format(*it.takeoff, *it.landing), help="From one column and row to another."),
            Cell(str(numbers.get(it.takeoff + it.landing, ""))),
            Cell(window_label(it), help=WINDOW_HELP),
            Cell(f"{it.failures:,}", help=FAILURES_HELP),
            Cell(_mistakes(it), help=MISTAKES_HELP),
        ]
        for it in jumps
    ]
    return Sheet("", ["Jump", "Finding", "Window", "Failures", "Mistakes"], rows).without_empty_columns()


def regions_sheet(result: Reviewed) -> Sheet:
    rows = []
    for region in sorted(result.intent.regions, key=lambda it: it.bounds):
        box = region.bounds
        numbers = (str(number) for number, it in enumerate(result.findings, 1) if it.region == region.name)
        spans = f"{box.left}–{box.right - 1}", f"{box.top}–{box.bottom - 1}"
        rows.append([Cell(region.name), *map(Cell, spans), Cell(", ".join(numbers) or "none")])
    return Sheet("", ["Region", "Columns", "Rows", "Findings"], rows)
