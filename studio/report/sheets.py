"""Tables as plain text with tones, which the terminal, the window and the report each lay out in their own way."""

import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from evolution.analysis.metrics import BANDS, grade, metrics_of
from evolution.analysis.statistics import Z_95
from evolution.analysis.targets import STATUS_WORDS, TARGET_STATUSES, TargetCheck
from evolution.campaign.overview import Campaign, Row
from evolution.campaign.stored import Stored
from evolution.campaign.summary import Standing, Summary
from evolution.people.summary import PEOPLE, PERSONAS, known_grades
from evolution.probing.scale import word_for
from evolution.results.model import Cost, PersonaResult
from levels.bands import Bands
from levels.level import Level
from studio import cost_wording, wording
from studio.art.colours import TARGET_TONES, VERDICT_TONES

GRADES = {"good": "●", "warning": "◐", "bad": "○"}
MARK_HELP = {
    "spike": "Clearly harder than the levels on both sides of it.",
    "cliff": "At least two points harder than every level before it.",
}
CAMPAIGN_KEY = (
    "Clear rates have 95% intervals. Rank 1 is the easiest; =2–4 is a tie. "
    "Dots are the challenge, punishment and diversity bands: ● in range, ◐ partly, ○ out."
)


class Cell(NamedTuple):
    text: str
    tone: str = ""  # one of the theme's colours
    help: str = ""
    bar: tuple[float, float, float, str] | None = None  # a rate, the ends of its interval, and its colour
    target: TargetCheck | None = None  # drawn as brackets on the bar
    brief: str = ""  # in place of the text in the window, where a row is one line


class Sheet(NamedTuple):
    title: str
    headings: list[str]
    rows: list[list[Cell]]
    note: str = ""

    def without_empty_columns(self) -> "Sheet":
        used = [number for number in range(len(self.headings)) if any(row[number].text for row in self.rows)]
        return self._replace(
            headings=[self.headings[it] for it in used], rows=[[row[it] for it in used] for row in self.rows]
        )


def _standing(standing: Standing | None, bands: Bands, target: TargetCheck | None) -> Cell:
    if standing is None or not standing.attempts:
        return Cell("")
    grades = grade(standing.metrics, bands)
    text = f"{wording.clear_rate(standing)} "
    help = "\n".join(f"{wording.BAND_HELP[band]}: {word}" for band, word in grades.items())
    bar = standing.clear_rate, *standing.interval, standing.colour
    return Cell(text + "".join(GRADES[word] for word in grades.values()), help=help, bar=bar, target=target)


def _verdict(summary: Summary, unmapped: list[str]) -> Cell:
    buts = f", {summary.traps} trap{'s' * (summary.traps > 1)}" * bool(summary.traps) + ", not all mapped" * bool(
        unmapped
    )
    tone = "warning" if buts and summary.verdict == "beatable" else VERDICT_TONES[summary.verdict]
    return Cell(wording.VERDICTS[summary.verdict] + buts, tone, "\n".join(unmapped))


def _difficulty(summary: Summary) -> Cell:
    if summary.difficulty is None:
        return Cell("")
    text = f"{summary.difficulty:.2f} ± {Z_95 * summary.error:.2f} {word_for(summary.difficulty)}"
    return Cell(text, help=wording.DIFFICULTY_HELP)


def _level_cells(row: Row, personas: list[str]) -> Iterator[Cell]:
    yield Cell(wording.title_of(row.subject.name))
    if (summary := row.summary) is None:
        yield from [Cell("Not probed", "dim"), *[Cell("")] * (2 + len(personas))]
        return
    yield from (_verdict(summary, row.subject.unmapped), _difficulty(summary))
    if place := row.place:
        text = ("={}–{}" if place.is_tied else "{}").format(*place.ranks) + (f" ▲ {place.mark}" if place.mark else "")
        yield Cell(text, "bad" if place.mark else "", MARK_HELP.get(place.mark or "", ""))
    else:
        yield Cell("")
    bands, targets = row.subject.options.bands, {it.persona: it for it in row.targets}
    yield from (_standing(summary.personas.get(name), bands, targets.get(name)) for name in personas)


def _costs(row: Row) -> dict[str, Cost]:
    return {name: it.cost for name, it in row.summary.personas.items() if it.cost} if row.summary else {}


def _cost(costs: dict[str, Cost], whose: str) -> Cell:
    """Its help has every persona's."""
    lines = [
        "; ".join(filter(None, (f"{name}: {cost_wording.to_finish(it)}", cost_wording.costliest(it))))
        for name, it in costs.items()
    ]
    text = cost_wording.to_finish(costs[whose]) if whose in costs else ""
    return Cell(text, help="\n".join([cost_wording.COST_HELP, *lines]))


def total_cost(campaign: Campaign) -> str:
    """For each persona that finishes every level."""
    levels, totals = [_costs(row) for row in campaign.rows], []
    for name in levels[0] if len(levels) > 1 else ():
        own = [(it[name].seconds, it[name].deaths) for it in levels if name in it and it[name].seconds]
        if len(own) == len(levels):
            seconds, deaths = np.array(own, float).sum(axis=0)
            totals.append(f"{name} {cost_wording.to_finish(Cost(seconds=seconds, deaths=deaths, costliest=None))}")
    return f"To finish every level: {'; '.join(totals)}." if totals else ""


def advice_on(campaign: Campaign) -> str:
    if len(campaign.rows) < 2 or any(row.summary is None for row in campaign.rows):
        return ""
    if campaign.is_in_order:
        return "No level is clearly easier than one before it."
    return f"Suggested order: {', '.join(str(number + 1) for number in campaign.order)}."


def _targets(row: Row) -> Cell:
    """Names each that is not met."""
    if not (checks := row.targets):
        return Cell("")
    worst = max((it.status for it in checks), key=TARGET_STATUSES.index)
    unmet = (it for it in checks if it.status != "met")
    parts = [f"{it.persona} {it.direction if it.status == 'missed' else it.word}" for it in unmet]
    text = "Missed: " * (worst == "missed") + ", ".join(parts) or (
        "Met" if len(checks) == 1 else f"All {len(checks)} met"
    )
    brief = f"{sum(it.status == worst for it in checks)} of {len(checks)} {STATUS_WORDS[worst]}" * (len(parts) > 1)
    return Cell(text, TARGET_TONES[worst], "\n".join(it.text for it in checks), brief=brief)


def _people(row: Row) -> Cell:
    if (it := row.people) is None:
        return Cell("")
    help, bar = "Imported plays from the spawn, of the level as it is now.", (it.clear_rate, *it.interval)
    return Cell(f"{wording.clear_rate(it)} of {it.attempts:,}", help=help, bar=(*bar, PERSONAS[PEOPLE].colour))


def campaign_sheet(campaign: Campaign) -> Sheet:
    personas = list(dict.fromkeys(it.name for row in campaign.rows for it in row.subject.personas))
    rows = [[Cell(str(number), "dim"), *_level_cells(row, personas)] for number, row in enumerate(campaign.rows, 1)]
    headings = ["", "Level", "Verdict", "Difficulty", "Rank", *personas]
    for heading, cell_of, at in (
        ("People", _people, len(headings)),
        ("Targets", _targets, headings.index("Difficulty")),
    ):
        cells = list(map(cell_of, campaign.rows))
        if any(it.text for it in cells):
            headings.insert(at, heading)
            for own, cell in zip(rows, cells, strict=True):
                own.insert(at, cell)
    if whose := next((name for name in personas if any(name in _costs(row) for row in campaign.rows)), None):
        headings.append(f"To finish ({whose})")
        rows = [[*cells, _cost(_costs(row), whose)] for cells, row in zip(rows, campaign.rows, strict=True)]
    return Sheet(campaign.title, headings, rows, advice_on(campaign))


def metrics_sheet(level: Level, personas: list[PersonaResult], bands: Bands) -> Sheet:
    """The game's own scores, the bands and the metrics, with a column for each persona."""
    metrics, rows = [metrics_of(it, level) for it in personas], []
    for name in dict.fromkeys(name for it in personas for name in it.scores):
        scores = (Cell(wording.score(it.scores[name]) if name in it.scores else "–") for it in personas)
        rows.append([Cell(name, help="The average of the attempts, and their standard deviation."), *scores])
    grades = [known_grades(*pair, bands) for pair in zip(personas, metrics, strict=True)]
    for band, names in BANDS.items():
        targets = ", ".join("{} {:g} to {:g}".format(it.replace("_", " "), *getattr(bands, it)) for it in names)
        help = f"{wording.BAND_HELP[band]}. Good if both are in range: {targets}. Probe > Target Bands changes them."
        rows.append([Cell(band.capitalize(), help=help), *(Cell(it.get(band, "–"), it.get(band, "")) for it in grades)])
    for key, metric in wording.METRICS.items():
        values = (Cell("–" if (value := getattr(it, key)) is None else metric.show(value)) for it in metrics)
        rows.append([Cell(metric.label, help=metric.help), *values])
    return Sheet("", ["", *(it.persona.name for it in personas)], rows if personas else [])


def outcome_of(summary: Summary) -> str:
    difficulty = "" if summary.difficulty is None else f" {summary.difficulty:.2f}"
    rates = [f"{name} {wording.percent(it.clear_rate)}" for name, it in summary.personas.items() if it.attempts]
    return "; ".join([f"{wording.VERDICTS[summary.verdict]}{difficulty}", *rates, summary.preset])


def runs_sheet(runs: Sequence[Stored], summaries: Sequence[Summary | None]) -> Sheet:
    rows = [
        [
            Cell(run.name, "dim"),
            Cell(time.strftime("%Y-%m-%d %H:%M", time.localtime(run.made))),
            *map(Cell, (run.kind, run.subject, run.tag, outcome_of(summary) if summary else "")),
        ]
        for run, summary in zip(runs, summaries, strict=True)
    ]
    return Sheet("", ["Run", "When", "Kind", "Of", "Tag", "Result"], rows)
