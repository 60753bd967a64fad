"""Results in a designer's words, for the window and the command line alike."""

from collections.abc import Callable
from typing import Any, NamedTuple

from engines.game import Game
from evolution.analysis.compare import Comparison, Shift
from evolution.analysis.effects import DistantEffect
from evolution.analysis.phrases import percent as percent
from evolution.analysis.targets import Measured
from evolution.jobs import Progress
from evolution.methods.trainer import Member
from evolution.people.plays import PlayedLevel
from evolution.probing.scale import nearest_shipped, word_for
from evolution.registry import method_of
from evolution.results.estimate import Estimate
from evolution.results.model import DeathSpot, PersonaResult, ProbeResult, Score
from evolution.suggest.screening import ProbedEdit
from evolution.suggest.suggestions import Suggestion
from levels.errors import InputError

VERDICTS = {"beatable": "Beatable", "no-route": "No route", "unknown": "Unknown"}
CHANGES = {
    "none": "No real change",
    "harder": "Harder",
    "easier": "Easier",
    "broken": "Broken",
    "fixed": "Fixed",
}
REASONS = {
    "builds_up": "time and health carry over",
    "enemy": "the edit changed an enemy, and enemies move about",
    "route": "they now take another way",
    "arrival": "the edit changes when and how they arrive",
}
CONTRARY_REASONS = {
    "chance": "chance explains a change of that size",
    "own_difficulty": "the edit does not affect every persona alike",
    "sections": "difficulty measures each section apart and counts restarts, which the clear rate leaves out",
}

NO_REMEDY = "None of the small changes that were tried helps enough."
DIFFICULTY_HELP = (
    "Difficulty for bots, averaged over the personas that practise. "
    "Each point halves the chance of finishing without a failure. "
    "Each section is measured on its own, so the number keeps rising even when nobody clears the level."
)
CLEAR_RATE_HELP = (
    "The share of attempts from the spawn that reach the goal. The range is a 95% interval: it allows for chance, "
    "both in the attempts and in how well the persona learned the level."
)
SKILL_GAP_HELP = "The best persona's clear rate minus the worst's: how much the level rewards skill."
BAND_HELP = {
    "challenge": "B1: completion and win time",
    "punishment": "B2: deaths per run and their spread",
    "diversity": "B3: the number of routes and the share of the most common",
}


class Metric(NamedTuple):
    label: str
    show: Callable[[Any], str]
    help: str


_SHARE, _NUMBER, _SECONDS = percent, "{:.1f}".format, "{:.1f} s".format

METRICS = {
    "win_rate": Metric("Clear rate", _SHARE, CLEAR_RATE_HELP),
    "first_win": Metric("First win", _NUMBER, "Generations needed to pass each section once, added up."),
    "best_generation": Metric("Best generation", _NUMBER, "When fitness peaked, averaged over the sections."),
    "improvement": Metric("Improvement", _SHARE, "How much more of a section each generation got through, at first."),
    "completion": Metric(
        "Completion", _SHARE, "The share of runs from the spawn that won. classic counts training too."
    ),
    "win_seconds": Metric("Win time", _SECONDS, "The average time of a win."),
    "progress_at_death": Metric("Progress at death", _SHARE, "How far along the route a failed attempt gets."),
    "deaths_per_generation": Metric(
        "Failures per 10 tries", _NUMBER, "Deaths and stalls in ten attempts that restart after each, until the end."
    ),
    "death_spread": Metric("Death spread", "{:.2f}".format, "0 if all failures are in one place, 1 if spread evenly."),
    "dominant_cause": Metric("Main cause", str, "The most common cause, and its share of all failures."),
    "pickup_rate": Metric("Pickups", _SHARE, "The share of the loose pickups that an attempt gathers."),
    "learning_gain": Metric(
        "Learning gain", "{:+.0%}".format, "How far the pass rate rose from early to late practice."
    ),
    "stuck_rate": Metric("Stuck", _SHARE, "The share of attempts that were stopped for making no progress."),
    "learning_seconds": Metric("Learning time", _SECONDS, "The processor time that learning this level took."),
    "strategies": Metric("Routes", str, "How many different routes the winning runs followed."),
    "dominant_share": Metric("Main route", _SHARE, "The share of wins that followed the most common route."),
}


def verdict_help(game: Game, verdict: str) -> str:
    words, unknown = method_of(game).words, "No win was found in the time allowed, but one may still exist."
    return {"beatable": words.beatable, "no-route": words.no_route, "unknown": unknown}[verdict]


def _spot(spot: DeathSpot) -> str:
    restarts = f", {spot.after_restart} after a restart" if spot.after_restart else ""
    return f"{spot.count} of the {spot.visits} runs that got here ({spot.cause}{restarts})"


def heat_at(result: PersonaResult, spots: list[DeathSpot], x: int, y: int) -> list[str]:
    name = result.persona.name
    if result.heat is not None:
        return [f"{name}: {spot.amount:.2g} per attempt" for spot in result.heat if (spot.x, spot.y) == (x, y)]
    return [f"{name}: {_spot(it)}" for it in spots if (it.x, it.y) == (x, y)]


def number(value: float) -> str:
    """About four digits, and never an exponent for a large one."""
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"


def cell_text(value: float | str) -> str:
    return value if isinstance(value, str) else number(value)


def member_columns(members: list[Member]) -> list[str]:
    return ["Fitness", *dict.fromkeys(name for member in members for name in member.figures)]


def member_row(member: Member, columns: list[str]) -> list[str]:
    return [number(member.fitness), *(cell_text(member.figures.get(name, "")) for name in columns[1:])]


def score(score: Score) -> str:
    summary = score.summary
    return f"{number(summary['mean'])} ± {summary['sd']:.{int(summary['sd'] < 100)}f}"


def interval(ends: tuple[float, float]) -> str:
    return "{:.0f}–{:.0f}".format(*(100 * end for end in ends))


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


def progress(report: Progress) -> str:
    return report.activity + ("" if report.seconds_left is None else f", about {duration(report.seconds_left)} left")


def problem(error: InputError | None) -> str:
    return f"{error.problem}. {error.remedy}" if error else ""


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def clear_rate(result: Measured) -> str:
    return f"{percent(result.clear_rate)} ({interval(result.interval)})"


def title_of(stem: str) -> str:
    return stem.replace("_", " ")


def difficulty(game: Game, result: ProbeResult, played: PlayedLevel | None = None) -> str:
    """Given the level, it may name a shipped one that is about as hard."""
    if result.difficulty is None:
        return ""
    nearest = played and nearest_shipped(game, result, played.level, played.path, played.project)
    like = f", nearest to “{title_of(nearest)}”" if nearest else ""
    return f"difficulty {result.difficulty:.2f} ({word_for(result.difficulty)}{like})"


def estimated_difficulty(estimate: Estimate) -> str:
    return "Estimate" if (it := estimate.difficulty) is None else f"Estimate: difficulty ≈ {it:.2f} ({word_for(it)})"


def estimated_change(estimate: Estimate) -> str:
    if (change := estimate.change) is None:
        return ""
    if not estimate.shows_a_change:
        return "Probably no real change"
    return f"Probably {'harder' if change > 0 else 'easier'}: ≈ {change:+.2f}"


def edits(probed: ProbedEdit) -> str:
    """Several are a list, since "row 9. 1 more tile" would read as one number."""
    return "\n".join(f"• {it.text}" for it in probed.edits) if len(probed.edits) > 1 else probed.text


def effect(before: ProbeResult, suggestion: Suggestion) -> str:
    name, rate = suggestion.played.persona.name, clear_rate(suggestion.played)
    if before.verdict != "beatable":
        return f"Beatable, and {name} clears {rate}"
    miss = "" if suggestion.is_on_target else ", off target"
    return f"{name} {percent(before.personas[name].clear_rate)} → {rate}{miss}"


def rate_changes(before: ProbeResult, after: ProbeResult) -> dict[str, str]:
    """By persona, for those that could play."""
    return {
        name: f"{percent(before.personas[name].clear_rate)} → {percent(it.clear_rate)}"
        for name, it in after.personas.items()
        if it.attempts
    }


def distant_effect(comparison: Comparison, effect: DistantEffect) -> str:
    who = f"{'more' if comparison.change == 'harder' else 'fewer'} players {effect.cause.phrase}"
    return f"Column {effect.cell[0]} is {effect.columns_away} from the edit, but {who} there: {REASONS[effect.reason]}"


def shown_difference(before: float, after: float) -> float:
    """Of two difficulties as they are shown, so that the three figures add up."""
    return round(after, 2) - round(before, 2)


def shift(it: Shift) -> str:
    return f"{it.amount:+z.2f} ± {2 * it.error:.2f}"


def level_shift(comparison: Comparison) -> str:
    """Empty unless both versions are beatable."""
    whole = comparison.shift
    return shift(whole._replace(amount=shown_difference(*comparison.difficulties))) if whole else ""


def contrary_rates(comparison: Comparison) -> list[str]:
    """A sentence for each reason why clear rates seem to disagree with the difficulty."""
    names = {reason: [name for name, it in comparison.contrary if it == reason] for reason in CONTRARY_REASONS}
    return [
        f"For {', '.join(own)} the clear rate moved the same way as the difficulty: {CONTRARY_REASONS[reason]}."
        for reason, own in names.items()
        if own
    ]


def change(comparison: Comparison) -> str:
    text, name = CHANGES[comparison.change], comparison.only_for
    if name:
        text += f" for {name} alone: its difficulty {shift(comparison.personas[name])}"
    elif comparison.shift:
        text += f": difficulty {level_shift(comparison)}"
    if comparison.where:
        text += f", at column {comparison.where[0][0]}"
    if comparison.distant and comparison.distant[0].cell == comparison.where[0]:
        text += f". {distant_effect(comparison, comparison.distant[0])}"
    if not comparison.is_proved:
        text += " (in one version no win was found, but one may exist)"
    for words, traps in (("New trap at", comparison.new_traps), ("Trap removed at", comparison.gone_traps)):
        if traps:
            text += f". {words} column{'s' * (len(traps) > 1)} {', '.join(str(x) for x, _ in traps)}"
    return text
