"""From a designer's wish to three suggestions. Only a full probe's figures are ever reported."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from engines.game import Game
from engines.registry import GAMES
from engines.stage import Stage
from evolution.crew import Progress
from evolution.methods.method import Request
from evolution.methods.registry import method_of
from evolution.players.panels import usual_of
from evolution.probing.probe import Prober
from evolution.results.model import PersonaResult, ProbeResult
from evolution.suggest.judge import LUCK, TOLERANCE, Genome, Judge, played_in
from evolution.suggest.search import WANTED, Search
from evolution.suggest.strokes import EASIER, Catalogue, Stroke
from levels.draft import Draft
from levels.errors import InputError
from levels.level_file import LevelFile
from levels.shapes import Box, Cell

MOST_REGION_TILES = 10_000


class Wish(NamedTuple):
    region: Box
    clear_rate: float | None  # None for any level that can be beaten


class Suggestion(NamedTuple):
    strokes: list[Stroke]
    draft: Draft
    result: ProbeResult
    is_on_target: bool

    @property
    def text(self) -> str:
        return ". ".join(stroke.text for stroke in self.strokes)

    @property
    def cells(self) -> list[Cell]:
        return sorted((x, y) for stroke in self.strokes for x, y, _ in stroke.cells)

    @property
    def played(self) -> PersonaResult:
        return played_in(self.result)


class Advice(NamedTuple):
    before: ProbeResult
    suggestions: list[Suggestion]  # the best first
    note: str  # why there are fewer than were wanted, or some miss the target


def usual_persona(game: Game) -> str:
    return usual_of(method_of(game).panel)


def games_with_suggestions() -> list[Game]:
    return [game for game in GAMES.values() if method_of(game).can_suggest(game)]


def what_suggest_serves() -> str:
    return f"Suggestions are for {', '.join(game.name for game in games_with_suggestions())}."


def catalogue_of(file: LevelFile, draft: Draft, game: Game, wanted: Box) -> Catalogue:
    """The strokes inside the region that the file's dialect can write."""
    level, writable = file.sketch(draft, file.tiles(draft)), file.dialect.glyph_of
    if not method_of(game).can_suggest(game):
        raise InputError(f"there are no suggestions for {game.name}", what_suggest_serves())
    if (region := wanted.within(level.columns, level.rows)) is None:
        raise InputError("the region lies outside the level", f"The level is {level.columns} by {level.rows} tiles.")
    if region.width * region.height > MOST_REGION_TILES:
        raise InputError(f"the region has more than {MOST_REGION_TILES:,} tiles", "Choose a part of the level.")
    strokes = method_of(game).strokes(replace(level, saws=tuple(it for it in level.saws if it in draft.saws)), region)
    return Catalogue(it for it in strokes if all(region.holds((x, y)) and code in writable for x, y, code in it.cells))


def advise(file: LevelFile, draft: Draft, wish: Wish, request: Request) -> Advice:
    """`request` is for the one persona whose clear rate counts."""
    stage, target = Stage(file.level(draft)), wish.clear_rate
    catalogue = catalogue_of(file, draft, stage.game, wish.region)
    request.crew.tell(Progress("Probing the level as it is", 0))
    before = Prober(**vars(request)).probe(stage)
    if before.verdict == "beatable" and (target is None or abs(played_in(before).clear_rate - target) <= TOLERANCE):
        return Advice(before, [], f"The level is already {'beatable' if target is None else 'on target'}.")
    if not catalogue.strokes:
        return Advice(before, [], "Nothing can be changed in this region. Choose more of the level.")
    judge = Judge(file, draft, catalogue, target, request, before)
    suggestions = [_suggestion(judge, it) for it in Search(judge, np.random.default_rng(request.seed or 0)).run()]
    return Advice(before, suggestions, _note(judge, wish.region, sum(it.is_on_target for it in suggestions)))


def _suggestion(judge: Judge, genome: Genome) -> Suggestion:
    strokes = sorted((judge.catalogue.strokes[number] for number in genome), key=lambda stroke: stroke.bounds)
    result = judge.trials[genome].result
    assert result, "only a confirmed genome is chosen"
    return Suggestion(strokes, judge.edited(genome), result, judge.miss(genome) <= TOLERANCE + LUCK)


def _note(judge: Judge, region: Box, hits: int) -> str:
    if hits == WANTED:
        return ""
    note = f"{f'Only {hits}' if hits else 'None'} of the {len(judge.trials) - 1} edits tried reached the target."
    deaths = played_in(judge.before).deaths
    outside = sum(spot.count for spot in deaths if not region.holds((spot.x, spot.y)))
    if judge.need(()) == EASIER and outside:
        return f"{note} {outside / sum(spot.count for spot in deaths):.0%} of the failures are outside the region."
    return f"{note} A larger region allows more."
