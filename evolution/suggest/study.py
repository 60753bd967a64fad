"""Does a suggestion do what it says? Each is probed again with a seed that the search never saw."""

from collections.abc import Iterator
from itertools import cycle, islice
from typing import NamedTuple

import numpy as np

from engines.registry import GAMES, stage_of
from engines.stage import Stage
from evolution.crew import Crew, Progress
from evolution.methods.method import Request
from evolution.players.panels import choose_personas
from evolution.players.personas import Persona
from evolution.probing.presets import PRESETS
from evolution.probing.probe import Prober
from evolution.results.model import PersonaResult
from evolution.results.store import Store
from evolution.seeds import seed_of
from evolution.suggest.advice import Wish, advise, games_with_suggestions, usual_persona
from levels.level_file import LevelFile, open_level
from levels.project import level_paths
from levels.shapes import Box

TRIALS = 10
REGION_COLUMNS = 40
TARGETS = (0.4, 0.5, 0.6, 0.7, 0.8)
LEAST_CHANGE, WITHIN = 0.15, 0.1  # of clear rate


class Trial(NamedTuple):
    file: LevelFile
    wish: Wish
    persona: Persona


def _ceiling(played: PersonaResult, region: Box) -> float:
    """The clear rate if nobody failed in the region."""
    failures = sum(spot.count for spot in played.deaths)
    outside = sum(spot.count for spot in played.deaths if not region.holds((spot.x, spot.y)))
    return float(played.clear_rate ** (outside / failures)) if failures else 1.0


def _wish(stage: Stage, played: PersonaResult, random: np.random.Generator) -> Wish:
    """To be harder, a region anywhere. To be easier, one around the worst spot, and a target that it allows."""
    slack, worst = max(stage.level.columns - REGION_COLUMNS, 0), played.deaths[0].x if played.deaths else 0
    anywhere, around = (
        Box(left, 0, left + REGION_COLUMNS, stage.level.rows)
        for left in (int(random.integers(slack + 1)), min(max(worst - REGION_COLUMNS // 2, 0), slack))
    )
    wishes = [Wish(anywhere, it) for it in TARGETS if it <= played.clear_rate - LEAST_CHANGE]
    wishes += [Wish(around, it) for it in TARGETS if played.clear_rate + LEAST_CHANGE <= it <= _ceiling(played, around)]
    return wishes[random.integers(len(wishes))] if wishes else Wish(anywhere, round(played.clear_rate / 3, 2))


def trials(crew: Crew, seed: int) -> Iterator[Trial]:
    """The games in turn, each with a shipped level and a target drawn at random."""
    for number, game in enumerate(cycle(games_with_suggestions())):
        random, paths = np.random.default_rng(seed_of(seed, number)), level_paths(game.campaign)
        file = open_level(paths[random.integers(len(paths))], GAMES)
        stage, (persona,) = stage_of(file), choose_personas(game, [usual_persona(game)])
        played = Prober([persona], PRESETS["standard"], seed, crew, Store()).probe(stage).personas[persona.name]
        yield Trial(file, _wish(stage, played, random), persona)


def try_out(trial: Trial, crew: Crew, seed: int) -> list[tuple[bool, float]]:
    """For each suggestion, with another seed: whether it is beatable, and its clear rate."""
    (file, wish, persona), preset = trial, PRESETS["standard"]
    advice = advise(file, file.draft, wish, Request([persona], preset, seed, crew, Store()))
    prober = Prober([persona], preset, seed_of(seed, "again"), crew, Store())
    results = [prober.probe(Stage(file.level(suggestion.draft))) for suggestion in advice.suggestions]
    return [(it.verdict == "beatable", it.personas[persona.name].clear_rate) for it in results]


def study(crew: Crew, seed: int) -> dict[str, float | str]:
    figures: dict[str, float | str] = {}
    firsts = hits = offered = unbeatable = 0
    for number, trial in enumerate(islice(trials(crew, seed), TRIALS), 1):
        crew.tell(Progress(f"Trial {number} of {TRIALS}"))
        outcomes, target = try_out(trial, crew, seed), trial.wish.clear_rate or 0
        landed = [round(abs(rate - target), 6) <= WITHIN for _, rate in outcomes]
        firsts, hits, offered = firsts + any(landed[:1]), hits + sum(landed), offered + len(outcomes)
        unbeatable += sum(not is_beatable for is_beatable, _ in outcomes)
        name = f"{number}. {trial.file.rulebook.name} {trial.file.path and trial.file.path.stem}, to {target:.0%}"
        figures[name] = ", ".join(f"{rate:.0%}" for _, rate in outcomes) or "none"
    return figures | {
        "Trials whose first suggestion is within 10 points": firsts,
        "Suggestions within 10 points": hits,
        "Suggestions": offered,
        "Unbeatable": unbeatable,
    }
