"""From a designer's target to three suggestions. Only a full probe's figures are ever reported."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engines.environment import Environment
from engines.game import Game
from engines.registry import GAMES
from evolution.jobs import Progress
from evolution.methods.edits import EASIER, Catalogue, can_write
from evolution.methods.probe import ProbeRequest
from evolution.probing.persona_files import usual_of
from evolution.probing.pipeline import Prober
from evolution.registry import method_of
from evolution.results.model import PersonaResult, ProbeResult
from evolution.suggest.evaluation import SEED_SPREAD, TOLERANCE, EditEvaluator, Genome
from evolution.suggest.screening import ProbedEdit, played_in
from evolution.suggest.search import WANTED, Search
from levels.draft import Draft
from levels.errors import InputError
from levels.level_file import LevelFile
from levels.shapes import Box

MOST_REGION_TILES = 10_000


class Target(NamedTuple):
    region: Box
    clear_rate: float | None  # None for any level that can be beaten


@dataclass(frozen=True)
class Suggestion(ProbedEdit):
    is_on_target: bool

    @property
    def played(self) -> PersonaResult:
        return played_in(self.result)


class Suggestions(NamedTuple):
    before: ProbeResult
    suggestions: list[Suggestion]  # the best first
    note: str  # why there are fewer than were wanted, or some miss the target


def usual_persona(game: Game) -> str:
    return usual_of(method_of(game).usual_personas)


def games_with_suggestions() -> list[Game]:
    return [game for game in GAMES.values() if method_of(game).can_suggest(game)]


def what_suggest_serves() -> str:
    return f"Suggestions are for {', '.join(game.name for game in games_with_suggestions())}."


def catalogue_of(file: LevelFile, draft: Draft, game: Game, wanted: Box) -> Catalogue:
    """The edits inside the region that the file's dialect can write."""
    level = file.sketch(draft, file.tiles(draft))
    if not method_of(game).can_suggest(game):
        raise InputError(f"there are no suggestions for {game.name}", what_suggest_serves())
    if (region := wanted.within(level.columns, level.rows)) is None:
        raise InputError("the region lies outside the level", f"The level is {level.columns} by {level.rows} tiles.")
    if region.width * region.height > MOST_REGION_TILES:
        raise InputError(f"the region has more than {MOST_REGION_TILES:,} tiles", "Choose a part of the level.")
    inside = (it for it in method_of(game).edits(level, region) if all(region.holds((x, y)) for x, y, _ in it.cells))
    return Catalogue(it for it in inside if can_write(file, draft, it))


def suggest_edits(file: LevelFile, draft: Draft, target: Target, request: ProbeRequest) -> Suggestions:
    """`request` is for the one persona whose clear rate counts."""
    env, rate = Environment(file.level(draft)), target.clear_rate
    catalogue = catalogue_of(file, draft, env.game, target.region)
    request.context.report(Progress("Probing the level as it is", 0))
    before = Prober(**vars(request)).probe(env)
    if before.verdict == "beatable" and (rate is None or abs(played_in(before).clear_rate - rate) <= TOLERANCE):
        return Suggestions(before, [], f"The level is already {'beatable' if rate is None else 'on target'}.")
    if not catalogue.edits:
        return Suggestions(before, [], "Nothing can be changed in this region. Choose more of the level.")
    evaluator = EditEvaluator(file, draft, catalogue, rate, request, before)
    suggestions = [
        _suggestion(evaluator, it) for it in Search(evaluator, np.random.default_rng(request.seed or 0)).run()
    ]
    return Suggestions(before, suggestions, _note(evaluator, target.region, sum(it.is_on_target for it in suggestions)))


def _suggestion(evaluator: EditEvaluator, genome: Genome) -> Suggestion:
    edits = sorted((evaluator.catalogue.edits[number] for number in genome), key=lambda edit: edit.bounds)
    result = evaluator.evaluations[genome].result
    assert result, "only a confirmed genome is chosen"
    draft, is_on_target = evaluator.edited(genome), evaluator.miss(genome) <= TOLERANCE + SEED_SPREAD
    return Suggestion(edits, draft, evaluator.file.level(draft), result, is_on_target)


def _note(evaluator: EditEvaluator, region: Box, hits: int) -> str:
    if hits == WANTED:
        return ""
    note = (
        f"{f'Only {hits}' if hits else 'None'} of the {len(evaluator.evaluations) - 1} edits tried reached the target."
    )
    deaths = played_in(evaluator.before).deaths
    outside = sum(spot.count for spot in deaths if not region.holds((spot.x, spot.y)))
    if evaluator.need(()) == EASIER and outside:
        return f"{note} {outside / sum(spot.count for spot in deaths):.0%} of the failures are outside the region."
    return f"{note} A larger region allows more."
