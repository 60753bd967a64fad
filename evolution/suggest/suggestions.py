"""From a designer's target to three suggestions. Only a full probe's figures are ever reported."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from math import copysign
from typing import NamedTuple, cast

import numpy as np

from engines.environment import Environment
from engines.game import Game
from engines.registry import GAMES
from evolution.analysis.statistics import DECIMALS
from evolution.jobs import Progress
from evolution.methods.edits import EASIER, Catalogue, can_write
from evolution.methods.probe import ProbeRequest
from evolution.probing.persona_files import usual_of
from evolution.probing.pipeline import Prober
from evolution.registry import method_of
from evolution.results.model import PersonaResult, ProbeResult
from evolution.suggest.evaluation import SEED_SPREAD, TOLERANCE, EditEvaluator, miss_of, rates_of
from evolution.suggest.remedies import remedies_for
from evolution.suggest.screening import Original, ProbedEdit, played_in
from evolution.suggest.search import MOST_EDITS, WANTED, Search
from evolution.suggest.tuning import MOST_PROBES, Tuner
from levels.draft import Draft
from levels.errors import InputError
from levels.level import Level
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
    suggestions: list[Suggestion]  # in the order in which they were found, and so any that miss the target last
    note: str  # why there are fewer than were wanted, or some miss the target


def usual_persona(game: Game) -> str:
    return usual_of(method_of(game).usual_personas)


def games_with_suggestions() -> list[Game]:
    return [game for game in GAMES.values() if method_of(game).can_suggest(game)]


def what_suggest_serves() -> str:
    return f"Suggestions are for {', '.join(game.name for game in games_with_suggestions())}."


def _checked(region: Box, level: Level, game: Game) -> Box:
    if not method_of(game).can_suggest(game):
        raise InputError(f"there are no suggestions for {game.name}", what_suggest_serves())
    if (inside := region.within(level.columns, level.rows)) is None:
        raise InputError("the region lies outside the level", f"The level is {level.columns} by {level.rows} tiles.")
    if inside.width * inside.height > MOST_REGION_TILES:
        raise InputError(f"the region has more than {MOST_REGION_TILES:,} tiles", "Choose a part of the level.")
    return inside


def catalogue_of(file: LevelFile, draft: Draft, game: Game, wanted: Box) -> Catalogue:
    """The edits inside the region that the file's dialect can write."""
    level = file.sketch(draft, file.tiles(draft))
    region = _checked(wanted, level, game)
    inside = (it for it in method_of(game).edits(level, region) if all(region.holds((x, y)) for x, y, _ in it.cells))
    return Catalogue(it for it in inside if can_write(file, draft, it))


def _repairs(original: Original, most_edits: int = MOST_EDITS) -> Iterator[ProbedEdit]:
    """The remedies of a blocked level, each followed by one for every further blockage."""
    blockage = next(it for it in original.result.findings if it.kind == "blocked")
    for remedy in remedies_for(original, blockage):
        if remedy.result.verdict == "beatable":
            yield ProbedEdit(remedy.edits, remedy.draft, remedy.level, remedy.result)
        elif most_edits > 1:
            mended = replace(original, draft=remedy.draft, env=Environment(remedy.level), result=remedy.result)
            if rest := next(_repairs(mended, most_edits - 1), None):
                yield replace(rest, edits=[*remedy.edits, *rest.edits])


def _worst_rate(original: Original, target: float, after: ProbedEdit) -> float:
    """As far from the target as the edit misses it, on the side of its mean."""
    rates = rates_of(original, after, target)
    return float(np.clip(target + copysign(miss_of(rates, target), np.mean(rates) - target), 0, 1))


def _direct_hits(original: Original, rate: float | None) -> Iterator[ProbedEdit]:
    """As for a finding. That is quick, but tries only the likeliest edits."""
    if rate is None:
        yield from _repairs(original)
    elif original.result.verdict == "beatable":
        tuner = Tuner(original, original.prober.personas[0].name, (max(rate - TOLERANCE, 0), min(rate + TOLERANCE, 1)))
        # The near misses come last. Evolving a closer one would take long, and often fails.
        for it in tuner.proposals(MOST_PROBES + 1, partial(_worst_rate, original, rate)):
            if round(miss_of(rates_of(original, it, rate), rate), DECIMALS) <= TOLERANCE + SEED_SPREAD:
                yield it


def suggest_in_turn(file: LevelFile, draft: Draft, target: Target, request: ProbeRequest) -> Iterator[Suggestions]:
    """All that is known, each time there is more. `request` is for the one persona whose clear rate counts."""
    game, rate = cast(Game, file.rulebook), target.clear_rate
    region = _checked(target.region, file.sketch(draft, file.tiles(draft)), game)
    request.context.report(Progress("Probing the level as it is", 0))
    original = Original.probed(file, draft, Prober(**vars(request)), region)
    before, found = original.result, list[Suggestion]()
    if before.verdict == "beatable" and (rate is None or abs(played_in(before).clear_rate - rate) <= TOLERANCE):
        yield Suggestions(before, [], f"The level is already {'beatable' if rate is None else 'on target'}.")
        return
    for hit in _direct_hits(original, rate):
        found.append(Suggestion(**vars(hit), is_on_target=True))
        yield Suggestions(before, [*found], "")
        if len(found) == WANTED:
            return
    if not (catalogue := catalogue_of(file, draft, game, region)).edits:
        yield Suggestions(before, found, "Nothing can be changed in this region. Choose more of the level.")
        return
    evaluator = EditEvaluator(original, catalogue, rate)
    search = Search(evaluator, np.random.default_rng(request.seed or 0), (it.edits for it in found))
    for genome in chain(search.hits(), search.near_misses()):
        is_on_target = evaluator.miss(genome) <= TOLERANCE + SEED_SPREAD
        found.append(Suggestion(**vars(evaluator.evaluations[genome].after), is_on_target=is_on_target))
        yield Suggestions(before, [*found], "")
    yield Suggestions(before, found, _note(evaluator, region, sum(it.is_on_target for it in found)))


def suggest_edits(file: LevelFile, draft: Draft, target: Target, request: ProbeRequest) -> Suggestions:
    *_, last = suggest_in_turn(file, draft, target, request)
    return last


def _note(evaluator: EditEvaluator, region: Box, hits: int) -> str:
    if hits == WANTED:
        return ""
    note = f"{f'Only {hits}' if hits else 'None'} of the edits that were tried reached the target."
    deaths = played_in(evaluator.before).deaths
    outside = sum(spot.count for spot in deaths if not region.holds((spot.x, spot.y)))
    if evaluator.need(()) == EASIER and outside:
        return f"{note} {outside / sum(spot.count for spot in deaths):.0%} of the failures are outside the region."
    return f"{note} A larger region allows more."
