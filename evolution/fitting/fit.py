"""Fits a game's physics to recordings of the real game."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from pydantic import ValidationError

from engines.game import Game
from engines.sideview.data import DASH, LEFT, RIGHT, SPRINT
from engines.state import FRAMES_PER_SECOND
from evolution.fitting.comparison import Comparison, compare
from evolution.fitting.contacts import Contacts
from evolution.fitting.engine_numbers import limits_of, rounded
from evolution.fitting.jump_rules import jump_rules
from evolution.fitting.playing import Player
from evolution.fitting.recording import Recording, presses
from evolution.fitting.search import Evidence, Group, Search, Values
from evolution.fitting.stretches import BREAK, Cutter, Stretch
from evolution.jobs import JobContext, Progress
from levels.errors import InputError
from levels.level import Settings
from levels.yaml_file import explain

ACROSS, DOWNWARD, BOTH = [0], [1], [0, 1]
DIGITS = 4  # significant ones, of a fitted setting
NEARLY = 0.005  # so near to 1 that a share is meant to be whole
LOWEST_JUMP = 0.4  # tiles
FEW_BREAKS = 3
DASH_FRAMES = range(2, 37)
_BODY = "body_width", "body_height"
_DASH_COUNTS = "air_dashes", "air_dash_time", "air_dash_directions"


@dataclass(frozen=True)
class Fit:
    before: Comparison
    after: Comparison
    old: Settings
    new: Settings
    evidence: dict[str, Evidence]  # for each setting of running and jumping
    changes: Values
    seconds: float  # of play that was compared
    cuts: Counter[str]  # what ended a stretch, with how often
    has_sprint: bool

    @property
    def determined(self) -> list[str]:
        return [name for name, it in self.evidence.items() if it is not Evidence.NONE]

    @property
    def undetermined(self) -> list[str]:
        return [name for name, it in self.evidence.items() if it is Evidence.NONE and name not in self.changes]


def _steering_lags(contacts: Sequence[Contacts]) -> list[list[int]]:
    """If jumps come a row after their press, either the log is early or the game jumps after it moves."""
    lags = [it.jump_lag for it in contacts]
    return [lags, *([[it - (it > 0) for it in lags]] * any(it > 0 for it in lags))]


def _check_scale(cutter: Cutter, contacts: Contacts, game: Game) -> None:
    heights = [-it.path[:, 1].min() for it in cutter.stretches if it.is_jump]
    highest = limits_of(game.settings, "jump_height")[1]
    if heights and (max(heights) < LOWEST_JUMP or np.median(heights) > highest):
        raise InputError(f"its jumps are {max(heights):.2g} tiles high", "Check the size of a tile.", contacts.path)
    if not cutter.stretches or cutter.cuts[BREAK] > 2 * len(heights) + FEW_BREAKS:
        remedy = "Check the size of a tile, and record some runs and jumps on flat ground."
        raise InputError("the player hardly runs or jumps freely", remedy, contacts.path)


def _cut(contacts: Sequence[Contacts], lags: Sequence[int], game: Game) -> list[Cutter]:
    cutters = []
    for it, lag in zip(contacts, lags, strict=True):
        it.align(lag)
        cutters.append(Cutter(it, game.settings.model_fields))
        _check_scale(cutters[-1], it, game)
    return cutters


def _player(game: Game, cutters: Sequence[Cutter]) -> Player:
    return Player(game, [it for cutter in cutters for it in cutter.stretches])


def _first_guess(stretches: Sequence[Stretch]) -> Values:
    """From the highest plain jump, and the fastest moves."""
    plain = [it for it in stretches if not (it.actions & DASH).any()]
    speeds = np.concatenate([[(0, 0)], *(np.diff(it.path, axis=0) / np.diff(it.times)[:, None] for it in plain)])
    guess = {"fall_cap": 0.95 * np.percentile(speeds[:, 1], 99.5)}  # under the fastest, where it has a slope
    if jumps := [it for it in plain if it.is_jump]:
        tops = [int(np.argmax(np.diff(it.path[:, 1], append=np.inf) > 0)) for it in jumps]
        height, seconds = max((-it.path[top, 1], it.times[top]) for it, top in zip(jumps, tops, strict=True))
        guess |= {"jump_height": height, "time_to_apex": seconds, "fall_gravity": 1, "air_jump_height": height}
    for name, held in (("walk_speed", 0), ("run_speed", SPRINT)):
        runs = [np.ptp(it.path[:, 0]) / it.times[-1] for it in plain if (it.actions & SPRINT == held).all()]
        guess[name] = max(runs, default=0)
    return {name: float(it) for name, it in guess.items() if it > 0}


def _tied(has_sprint: bool, leader: str, values: Values) -> Values:
    """A game whose recording has no sprint button has none. In any other, the speed that was seen must stand."""
    if not has_sprint:
        return values | {"run_speed": values["walk_speed"], "walk_effort": 1.0}
    if values["run_speed"] >= values["walk_speed"]:
        return values
    return values | dict.fromkeys(("walk_speed", "run_speed"), values[leader])


def _across(walks: bool, sprints: bool) -> Group:
    rates = ["acceleration", "friction", "skid", "air_control", "air_friction"]

    def eased(values: Values) -> Values:
        drag = 2 * values["acceleration"]
        return {"easing": 0.9, "air_control": min(values["air_control"], 1)} | {
            it: drag for it in rates if it != "air_control"
        }

    refinements: dict[str, Any] = {"easing": (0.0, eased)}
    if walks and sprints:
        refinements["walk_effort"] = 1.0, lambda _: {"walk_effort": 0.7}
    return Group(
        ACROSS, ["walk_speed"] * walks + ["run_speed"] * sprints + rates, ("walk_speed", "run_speed"), refinements
    )


def _upward(model: type[Settings], has_air_jumps: bool) -> Group:
    def clamped(values: Values) -> Values:
        take_off = 2 * values["jump_height"] / values["time_to_apex"]
        return {"cut_speed": 0.8 * values["jump_cut"] * take_off, "jump_cut": min(1.3 * values["jump_cut"] + 0.05, 1)}

    def dragged(values: Values) -> Values:
        return {"fall_easing": 0.7, "fall_gravity": 1.2 * values["fall_gravity"], "fall_cap": 1.1 * values["fall_cap"]}

    refinements = {
        "jump_bonus": (0.0, lambda _: {"jump_bonus": 1.0}),
        "fall_easing": (0.0, dragged),
        "cut_speed": (limits_of(model, "cut_speed")[1], clamped),
    }
    plain = ["jump_height", "time_to_apex", "jump_cut", "fall_gravity", "fall_cap"] + [
        "air_jump_height"
    ] * has_air_jumps
    return Group(
        DOWNWARD,
        plain,
        ("jump_height", "time_to_apex", "fall_gravity", "fall_cap"),
        {name: it for name, it in refinements.items() if name in model.model_fields},
    )


def _dash_counts(search: Search, values: Values, most: int) -> Values:
    """Those that have no slope to follow. A dash of another length keeps its speed."""
    speed = values["air_dash_distance"] / values["air_dash_time"]
    lengths = [it / FRAMES_PER_SECOND for it in DASH_FRAMES]
    for choices in (
        [{"air_dashes": it} for it in range(1, min(most, 8) + 1)],
        [{"air_dash_directions": it} for it in "28"],
        [{"air_dash_time": round(it, 3)} for it in lengths],
        [{"air_dash_time": round(it, 3), "air_dash_distance": max(speed * it, 0.5)} for it in lengths],
    ):
        values = search.best_of(values, choices, BOTH)
    return values


def _fitted_dash(search: Search, values: Values, most: int) -> tuple[Values, Group]:
    group = Group(BOTH, ["air_dash_distance", "air_dash_carry", "air_dash_rise"], (), {})
    values = values | {"air_dashes": max(values["air_dashes"], 1)}
    for _ in range(2):
        values = search.roughly(_dash_counts(search, values, most), group)
    speed, frames = (
        values["air_dash_distance"] / values["air_dash_time"],
        round(values["air_dash_time"] * FRAMES_PER_SECOND),
    )
    near = [round(it / FRAMES_PER_SECOND, 3) for it in DASH_FRAMES if 0 < abs(it - frames) <= 2]
    return search.best_polished(
        values, [{"air_dash_time": it, "air_dash_distance": speed * it} for it in near], group
    ), group


def _checked(old: Settings, changes: Values) -> Settings:
    try:
        return type(old).model_validate({name: getattr(old, name) for name in old.model_fields_set} | changes)
    except ValidationError as error:
        problem = f"the recording is past this game's limits: {explain(error, type(old))[1]}"
        raise InputError(problem, "Check the size of a tile, or use the game custom.") from error


def _changes(old: Settings, values: Values, evidence: dict[str, Evidence]) -> Values:
    """A setting that follows another by default is written out once it has been measured."""
    changes, fields = {}, type(old).model_fields
    for name, before in old:
        is_pinned = fields[name].default_factory is not None and evidence.get(name) is Evidence.MEASURED
        value = values[name]
        if value != before and isinstance(value, float):
            value = 1.0 if abs(value - 1) < NEARLY else rounded(round(value, DIGITS), DIGITS)
        if value != before or (is_pinned and name not in old.model_fields_set):
            changes[name] = value
    return changes


def measure(recordings: Sequence[Recording], game: Game, settings: Settings) -> Fit:
    """The error of the settings as they are."""
    contacts = [Contacts(it) for it in recordings]
    cuts = [_cut(contacts, lags, game) for lags in _steering_lags(contacts)]
    cutters = min(cuts, key=lambda it: float(np.abs(_player(game, it).errors(settings)).mean()))
    return _result(cutters, game, settings, {}, {}, True)


def _result(
    cutters: Sequence[Cutter], game: Game, old: Settings, changes: Values, evidence: dict[str, Evidence], sprint: bool
) -> Fit:
    player, new = _player(game, cutters), _checked(old, changes)
    cuts, seconds = sum((it.cuts for it in cutters), Counter[str]()), float(player.seconds.sum())
    return Fit(compare(player, old), compare(player, new), old, new, evidence, changes, seconds, cuts, sprint)


class _Draft(NamedTuple):
    """A first fit of the running, for one way of lining the buttons up with the positions."""

    cutters: list[Cutter]
    search: Search
    guess: Values
    values: Values
    evidence: dict[str, Evidence]
    upward: Group
    dash: Group | None


def _draft(cutters: list[Cutter], search: Search, settings: Settings, across: Group) -> _Draft:
    stretches, found = [it for one in cutters for it in one.stretches], [it.presses for it in cutters]
    rules = jump_rules(found, settings)
    upward = _upward(type(settings), any(has_jumped for it in found for _, has_jumped in it.in_air))
    guess = {name: it for name, it in _first_guess(stretches).items() if name in across.plain + upward.plain}
    values, dash = dict(settings) | guess | {name: value for name, (value, _) in rules.items()}, None
    dashes = max(len(presses(np.append(0, it.actions), DASH)) for it in stretches)
    if dashes and "air_dashes" in values:
        values = search.roughly(search.roughly(values | {"air_dashes": 1}, upward), across)
        values, dash = _fitted_dash(search, values, dashes)
    evidence = {name: it for name, (_, it) in rules.items()} | dict.fromkeys(
        _DASH_COUNTS * bool(dash), Evidence.MEASURED
    )
    return _Draft(cutters, search, guess, search.roughly(values, across), evidence, upward, dash)


def fit(recordings: Sequence[Recording], game: Game, settings: Settings, context: JobContext) -> Fit:
    context.report(Progress("Finding the runs and jumps", 0))
    contacts, has_sprint = [Contacts(it) for it in recordings], any(it.has_sprint for it in recordings)
    sprinting = np.concatenate([it.buttons[it.buttons & (LEFT | RIGHT) != 0] for it in recordings]) & SPRINT != 0
    across = _across(not (has_sprint and sprinting.all()), bool(sprinting.any()))
    tie = partial(_tied, has_sprint, "run_speed" if sprinting.any() else "walk_speed")
    cuts = (_cut(contacts, lags, game) for lags in _steering_lags(contacts))
    drafts = (_draft(it, Search(_player(game, it), settings, tie, context.check), settings, across) for it in cuts)
    cutters, search, guess, values, evidence, upward, dash = min(
        drafts, key=lambda it: it.search.cost(it.values, ACROSS)
    )
    context.report(Progress("Fitting", 0.3))
    values, groups = search.roughly(values, upward), [across, upward, *([dash] if dash else [])]
    search.is_near = True
    apexes = [{"time_to_apex": values["time_to_apex"] + it / FRAMES_PER_SECOND} for it in (-0.6, 0, 0.6)]
    values = search.best_polished(values, apexes, upward)
    for number, group in enumerate(groups):
        context.report(Progress("Fitting", 0.4 + 0.6 * number / len(groups)))
        refined = search.refined(search.polished(values, group.plain, group.axes), guess, group)
        values, found = search.settled(*refined, group)
        evidence |= found
    evidence = dict.fromkeys(("walk_speed", "run_speed", *_BODY), Evidence.NONE) | evidence
    if not has_sprint:
        evidence["run_speed"] = evidence["walk_speed"]
    if has_sprint or sprinting.size:  # or it tells nothing of running
        values = tie(values)
    evidence = {name: evidence[name] for name in game.settings.model_fields if name in evidence}
    return _result(cutters, game, settings, _changes(settings, values, evidence), evidence, has_sprint)
