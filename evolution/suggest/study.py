"""Does a suggestion do what it says? Each is probed again with a seed that the search never saw."""

import time
from collections.abc import Iterator
from itertools import cycle, islice
from typing import NamedTuple

import numpy as np

from engines.environment import Environment
from engines.registry import GAMES, env_of
from evolution.jobs import JobContext, Progress
from evolution.methods.probe import ProbeRequest
from evolution.probing.persona_files import choose_personas
from evolution.probing.pipeline import Prober
from evolution.results.model import PersonaResult
from evolution.results.store import Store
from evolution.seeds import seed_of
from evolution.settings.personas import Persona
from evolution.settings.presets import PRESETS, Stopping
from evolution.suggest.evaluation import TOLERANCE
from evolution.suggest.remedies import remedies_for
from evolution.suggest.screening import Original
from evolution.suggest.suggestions import Target, games_with_suggestions, suggest_in_turn, usual_persona
from levels.level_file import LevelFile, open_level
from levels.project import level_paths
from levels.shapes import Box

CASES = 10
REGION_COLUMNS = 40
TARGETS = (0.4, 0.5, 0.6, 0.7, 0.8)
LEAST_CHANGE, WITHIN = 0.15, 0.1  # of clear rate
# It practises as `standard` does, but makes all its attempts, or its own noise would be as large as `WITHIN`.
REFEREE = PRESETS["standard"].model_copy(update={"stopping": Stopping(margin=0.01, spare_work=0, most_work=10**12)})


class Case(NamedTuple):
    file: LevelFile
    target: Target
    persona: Persona


class Elapsed(NamedTuple):
    seconds: float
    processor_seconds: float

    @classmethod
    def now(cls) -> "Elapsed":
        return cls(time.perf_counter(), time.process_time())

    @classmethod
    def since(cls, began: "Elapsed") -> "Elapsed":
        return cls(*np.subtract(cls.now(), began).tolist())

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s ({self.processor_seconds:.1f} of processor)"


def _ceiling(played: PersonaResult, region: Box) -> float:
    """The clear rate if nobody failed in the region."""
    failures = sum(spot.count for spot in played.deaths)
    outside = sum(spot.count for spot in played.deaths if not region.holds((spot.x, spot.y)))
    return float(played.clear_rate ** (outside / failures)) if failures else 1.0


def _target_for(env: Environment, played: PersonaResult, random: np.random.Generator) -> Target:
    """To be harder, a region anywhere. To be easier, one around the worst spot, and a target that it allows."""
    slack, worst = max(env.level.columns - REGION_COLUMNS, 0), played.deaths[0].x if played.deaths else 0
    anywhere, around = (
        Box(left, 0, left + REGION_COLUMNS, env.level.rows)
        for left in (int(random.integers(slack + 1)), min(max(worst - REGION_COLUMNS // 2, 0), slack))
    )
    targets = [Target(anywhere, it) for it in TARGETS if it <= played.clear_rate - LEAST_CHANGE]
    targets += [
        Target(around, it) for it in TARGETS if played.clear_rate + LEAST_CHANGE <= it <= _ceiling(played, around)
    ]
    return targets[random.integers(len(targets))] if targets else Target(anywhere, round(played.clear_rate / 3, 2))


def cases(context: JobContext, seed: int) -> Iterator[Case]:
    """The games in turn, each with a shipped level and a target drawn at random."""
    for number, game in enumerate(cycle(games_with_suggestions())):
        random, paths = np.random.default_rng(seed_of(seed, number)), level_paths(game.campaign)
        file = open_level(paths[random.integers(len(paths))], GAMES)
        env, (persona,) = env_of(file), choose_personas(game, [usual_persona(game)])
        played = Prober([persona], PRESETS["standard"], seed, context, Store()).probe(env).personas[persona.name]
        target = _target_for(env, played, random)
        if abs((target.clear_rate or 0) - played.clear_rate) > TOLERANCE:  # or there is nothing to suggest
            yield Case(file, target, persona)


def try_out(case: Case, context: JobContext, seed: int) -> tuple[list[tuple[bool, float]], list[Elapsed]]:
    """For each suggestion: with another seed, whether it is beatable and its clear rate; and when it came."""
    (file, target, persona), preset = case, PRESETS["standard"]
    began, seconds, found = Elapsed.now(), list[Elapsed](), []
    for advice in suggest_in_turn(file, file.draft, target, ProbeRequest([persona], preset, seed, context, Store())):
        found = advice.suggestions
        seconds += [Elapsed.since(began)] * (len(found) - len(seconds))
    prober = Prober([persona], REFEREE, seed_of(seed, "again"), context, Store())
    results = [prober.probe(Environment(suggestion.level)) for suggestion in found]
    return [(it.verdict == "beatable", it.personas[persona.name].clear_rate) for it in results], seconds


def study(context: JobContext, seed: int) -> dict[str, float | str]:
    figures: dict[str, float | str] = {}
    firsts = hits = offered = unbeatable = 0
    for number, case in enumerate(islice(cases(context, seed), CASES), 1):
        context.report(Progress(f"Trial {number} of {CASES}"))
        (outcomes, seconds), wanted = try_out(case, context, seed), case.target.clear_rate or 0
        landed = [round(abs(rate - wanted), 6) <= WITHIN for _, rate in outcomes]
        firsts, hits, offered = firsts + any(landed[:1]), hits + sum(landed), offered + len(outcomes)
        unbeatable += sum(not is_beatable for is_beatable, _ in outcomes)
        name = f"{number}. {case.file.rulebook.name} {case.file.path and case.file.path.stem}, to {wanted:.0%}"
        figures[name] = ", ".join(f"{it[1]:.0%} at {at}" for it, at in zip(outcomes, seconds, strict=True)) or "none"
    return figures | {
        "Trials whose first suggestion is within 10 points": firsts,
        "Suggestions within 10 points": hits,
        "Suggestions": offered,
        "Unbeatable": unbeatable,
    }


def remedies_study(context: JobContext, seed: int) -> dict[str, float | str]:
    """For the worst finding of each game's middle and last levels. Run it with an empty store."""
    figures: dict[str, float | str] = {}
    for game in GAMES.values():
        paths = level_paths(game.campaign)
        for path in (paths[len(paths) // 2], paths[-1]):
            context.report(Progress(name := f"{game.name} {path.stem}"))
            file, prober = (
                open_level(path, GAMES),
                Prober(choose_personas(game), PRESETS["standard"], seed, context.silent(), Store()),
            )
            original = Original.probed(file, file.draft, prober)
            for finding in original.result.findings[:1]:
                began = Elapsed.now()
                times = [Elapsed.since(began) for _ in remedies_for(original, finding)]
                first = f"the first at {times[0]}, " if times else ""
                figures[name] = f"{len(times)} found: {first}done at {Elapsed.since(began)}"
    return figures
