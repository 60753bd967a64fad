"""Builds the engine's world for a level."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from types import SimpleNamespace
from typing import Any, cast

import numpy as np

from engines.game import Cause
from engines.graph import UNREACHED, distances_to
from engines.records import Table, new, table
from engines.sideview.abilities.ability import PER_FRAME, frames_in
from engines.sideview.actors.kinds import BOSS, Row, fill_kinds
from engines.sideview.data import (
    CRUMBLING,
    FIRE,
    GOAL,
    JUMP,
    LEFT,
    LEFT_BELT,
    NONE,
    PERCENT,
    PICKUP,
    POINTED,
    RIGHT,
    RIGHT_BELT,
    SLOPE,
    SOLID,
    SPRINT,
    THIN_SPIKES,
    TIMED,
    WATER,
    Terrain,
)
from engines.sideview.engine import Engine
from engines.sideview.engine_state import (
    FIRST_MOVE_GAIN,
    FLAME_BLOCK,
    GAIN,
    MOST_KINDS,
    PILOT_SENSES,
    RING,
    SAW,
    EngineTuning,
    Kind,
)
from engines.sideview.hazards import with_hazards
from engines.sideview.rules import ADVANCE_STEPS
from engines.sideview.settings import MovementSettings
from engines.sideview.shapes import meets_next
from engines.sideview.terrain import Nature, build_terrain, measure_floors, shifted
from engines.sideview.tiles.devices import pair_teleporters
from engines.state import FRAMES_PER_SECOND
from levels.errors import InputError
from levels.level import Level, Saw

MOST_SAWS = 4096
FULL_ADVANCE = 1000


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """What makes one game of an engine."""

    engine: Engine
    natures: Mapping[str, Nature]
    kinds: Mapping[str, Row]
    fixed: Mapping[str, Any]  # settings that its designers cannot change
    senses: int  # those of its network
    weighs_hazards: bool = True  # its survey minds how near a leap comes to something deadly
    always_has_shapes: bool = False
    scores_cells: bool = False
    is_plain: bool = False  # see `EngineTuning`; it makes a frame quicker
    ends_with_a_boss: bool = False  # beating one is the only win

    def all_settings(self, own: MovementSettings) -> Any:
        return SimpleNamespace(
            **self.engine.usual_settings | dict(self.fixed) | dict(own), speed_to_rise=own.speed_to_rise
        )


def granted_by_pickups(cells: Table) -> int:
    """A bit for each ability."""
    return sum(1 << mark for mark in np.unique(cells["mark"][cells["effect"] == GAIN]).tolist()) >> FIRST_MOVE_GAIN


def _with_one_biter_a_pipe(level: Level) -> Level:
    """At its top left, however many tiles it is drawn with."""
    codes = level.rulebook.legend.codes
    if "biter_pipe" not in codes:
        return level
    pipes = np.pad(level.tiles == codes["biter_pipe"], ((1, 0), (1, 0)))
    is_plain_pipe = pipes[1:, 1:] & (pipes[:-1, 1:] | pipes[1:, :-1])
    return replace(level, tiles=np.where(is_plain_pipe, codes["pipe"], level.tiles))


def _score_cells(cells: Table) -> None:
    """PEAK's progress: how near the goal a cell is, by a flood that ignores gravity, saws and crumbling blocks."""
    is_open = (cells["traits"] & SOLID == 0) | (cells["traits"] & CRUMBLING != 0)
    sides = [(1, 0), (-1, 0), (0, 1), (0, -1)]
    sources = [np.flatnonzero(is_open & shifted(is_open, dx, dy)) for dx, dy in sides]
    targets = [one + dy * cells.shape[1] + dx for one, (dx, dy) in zip(sources, sides, strict=True)]
    ends = np.where(cells["traits"].ravel() & GOAL, 0, UNREACHED)
    distances = distances_to(ends, np.concatenate(sources), np.concatenate(targets), 1).reshape(cells.shape)
    farthest = distances[distances != UNREACHED].max(initial=1)
    cells["advance"] = (farthest - np.minimum(distances, farthest)) * FULL_ADVANCE * ADVANCE_STEPS // farthest


def _lay(engine: Engine, settings: Any, cells: Table) -> None:
    cells["spike_depth"] = round(settings.spike_depth * PERCENT)
    cells["traits"][cells["traits"] & THIN_SPIKES != 0] |= POINTED * settings.spikes_spare_retreat
    pair_teleporters(cells, settings.body_height)
    traits = np.bitwise_or.reduce(cells["traits"], axis=None)
    for ability in engine.abilities:
        if ability.lay and traits & ability.only_with == ability.only_with:
            ability.lay(cells, settings)


@lru_cache(maxsize=32)
def _kinds(rows: tuple[tuple[str, Row], ...], causes: tuple[Cause, ...]) -> Table:
    kinds = table(Kind, MOST_KINDS)
    fill_kinds(kinds, dict(rows), causes)  # type: ignore[arg-type]
    return kinds


def _saws(level: Level, cells: Table) -> list[Saw]:
    centres = np.argwhere(cells["effect"] == SAW)[:, ::-1] + 0.5
    if (count := len(centres) + len(level.saws)) > MOST_SAWS:
        raise InputError(
            f"the level has {count:,} saws, past the limit of {MOST_SAWS:,}", "Remove some, or split the level."
        )
    return [*(Saw(start=centre, end=centre) for centre in centres.tolist()), *level.saws]


def _tune_abilities(engine: Engine, settings: Any, world: Terrain, traits: int) -> None:
    tuning, motion, granted = world.tuning, world.motion, granted_by_pickups(world.cells)
    for number, ability in enumerate(engine.abilities):
        own = tuning[ability.name]
        for name, value in {"number": number, **ability.tune(settings)}.items():
            own[name] = value
        is_on = bool(ability.is_on(settings)) and traits & ability.only_with == ability.only_with
        if is_on or granted >> number & 1:
            motion.abilities |= is_on << number
            tuning.buttons |= ability.buttons
    motion.jump_bonus, motion.ice_grip = settings.jump_bonus * PER_FRAME, settings.ice_grip
    motion.belt_speed = settings.conveyor_speed * PER_FRAME * bool(traits & (LEFT_BELT | RIGHT_BELT))


def _tune_tiles(tuning: EngineTuning, settings: Any, cells: Table, traits: int) -> None:
    tuning.crumble_frames = frames_in(settings.crumble_time) * bool(traits & CRUMBLING)
    tuning.regrow_frames = frames_in(settings.regrow_time)
    tuning.beat_frames = frames_in(settings.block_period) * bool(traits & TIMED)
    tuning.solid_frames = round(tuning.beat_frames * settings.block_share)
    tuning.has_rings, tuning.has_water = (cells["effect"] == RING).any(), bool(traits & WATER)


def _tune_combat(tuning: EngineTuning, settings: Any, cells: Table) -> None:
    tuning.shot_speed, tuning.enemy_shot_speed = (
        settings.shot_speed / FRAMES_PER_SECOND,
        settings.enemy_shot_speed / FRAMES_PER_SECOND,
    )
    tuning.health, tuning.safe_frames, tuning.stomps = settings.health, frames_in(settings.safe_time), settings.stomp
    tuning.reload_frames, tuning.most_shots = frames_in(settings.shot_cooldown), settings.most_shots * settings.gun
    tuning.buttons |= FIRE * (settings.gun or bool((cells["effect"] == FLAME_BLOCK).any()))
    tuning.kinds[BOSS].health = settings.boss_health


def _set_objectives(recipe: Recipe, settings: Any, world: Terrain) -> None:
    tuning, kinds = world.tuning, np.asarray(world.tuning.kinds)
    tuning.counts_pickups, tuning.needs_goal = settings.win.startswith("collect_all"), settings.win.endswith("goal")
    if settings.win == "defeat_all":
        kinds["is_quarry"] = kinds["beaten_by"] != 0
    elif recipe.ends_with_a_boss:
        bosses = world.homes[world.homes["kind"] == BOSS]
        _check_one_boss(sorted(zip((bosses["row"] + 1).tolist(), (bosses["column"] + 1).tolist(), strict=True)))
        kinds["is_quarry"][BOSS], tuning.needs_goal = True, not len(bosses)
    quarry = kinds[world.homes["kind"]]
    pickups = np.count_nonzero(world.cells["traits"] & PICKUP)
    tuning.work_to_do = pickups if tuning.counts_pickups else quarry["health"][quarry["is_quarry"]].sum()
    tuning.guides_search = settings.win != "goal"
    if tuning.work_to_do and not tuning.needs_goal:
        world.cells["traits"] &= ~GOAL


def _check_one_boss(bosses: Sequence[tuple[int, int]]) -> None:
    if len(bosses) > 1:
        problem = f"this is a second boss; the first is at line {bosses[0][0]}, column {bosses[0][1]}"
        raise InputError(problem, "Keep only one: beating it ends the level.", None, *bosses[1])


def build_world(level: Level, recipe: Recipe, buttons: Sequence[int], causes: tuple[Cause, ...]) -> Terrain:
    """`buttons` are those of the game's controls."""
    engine, settings = recipe.engine, recipe.all_settings(cast(MovementSettings, level.settings))
    numbers = {cause.name: number for number, cause in enumerate(causes)}
    tuning: Any = new(
        engine.tuning,
        senses=recipe.senses,
        buttons=LEFT | RIGHT | JUMP | SPRINT,
        scores_cells=recipe.scores_cells,
        is_plain=recipe.is_plain and not level.shapes,
        saw_cause=numbers.get("saw", NONE),
        water_cause=numbers.get("water", NONE),
        kinds=_kinds(tuple(recipe.kinds.items()), causes),
    )
    tuning.outputs[: len(buttons)] = buttons
    world = build_terrain(_with_one_biter_a_pipe(level), recipe.natures, tuning, partial(_lay, engine, settings))
    cells, traits = world.cells, int(np.bitwise_or.reduce(world.cells["traits"], axis=None))
    _tune_abilities(engine, settings, world, traits)
    _tune_tiles(tuning, settings, cells, traits)
    _tune_combat(tuning, settings, cells)
    _set_objectives(recipe, settings, world)
    if recipe.senses != PILOT_SENSES:  # a preset has all its controls in every level
        tuning.buttons = sum(buttons)
    if recipe.scores_cells:
        _score_cells(cells)
    if recipe.weighs_hazards:
        world = with_hazards(world, _saws(level, cells))
    world.motion.has_shapes = recipe.always_has_shapes or bool(traits & SLOPE)
    if world.motion.has_shapes:
        measure_floors(cells, meets_next(cells))
    return world
