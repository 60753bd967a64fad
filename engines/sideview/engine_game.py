"""A game that the side-view engine plays."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self, cast

import numpy as np

from engines.game import Control, Figure, Scene
from engines.records import Table, concatenated
from engines.route import WALK, Bounds, Guide, Mask, Survey, cell_of
from engines.sideview import explanations, measurements, scenes, stances
from engines.sideview.abilities.ability import Ability
from engines.sideview.actors import arena
from engines.sideview.building import Recipe, build_world, granted_by_pickups
from engines.sideview.data import (
    CRUMBLING,
    DASHING,
    DOWN,
    GOAL,
    NONE,
    ON_FOOT,
    ON_LADDER,
    ON_WALL,
    PICKUP,
    SOLID,
    UP,
    Actor,
    Home,
    Terrain,
)
from engines.sideview.engine_state import POWER_GAINS, WALL_SENSES
from engines.sideview.envelope import Extra, Help
from engines.sideview.exploring.expander import Repertoire
from engines.sideview.exploring.explorer import Explorer, leads_to_a_win
from engines.sideview.exploring.tours import Objectives, toured
from engines.sideview.game import SideViewGame, pose
from engines.sideview.leap_finder import Footing
from engines.sideview.plans import plans_with
from engines.sideview.reach import dead_ends_with, engine_bounds, gains_in, help_with, quarry_homes
from engines.sideview.scripts import guide_for
from engines.sideview.shapes import slope_walks
from engines.sideview.survey import standing_places
from engines.sideview.tiles.catalogue import MARKED_SPRITES
from engines.sideview.windows import compile_leaps
from levels.level import Level, Settings
from levels.shapes import Cell

Check = Callable[[], None]

EVERY_BIT = (1 << 63) - 1
EXPLORED_RISK = 40  # so that a preset's own moves, which its network knows, come first


def _objectives(world: Terrain) -> Objectives:
    """None unless the level is won by collecting or defeating."""
    tuning, cells = world.tuning, world.cells
    if not (tuning.work_to_do and tuning.counts_pickups):
        homes = quarry_homes(world)
        return Objectives(homes["mark"].astype(np.int32), np.zeros((0, 0), np.int32), homes)
    is_pickup, numbers = cells["traits"] & PICKUP != 0, np.full(cells.shape, NONE, np.int32)
    numbers[is_pickup], numbers[cells["traits"] & GOAL != 0] = np.arange(tuning.work_to_do), tuning.work_to_do
    return Objectives(
        np.array([*cells["mark"][is_pickup], *[NONE] * int(tuning.needs_goal)], np.int32), numbers, world.homes[:0]
    )


def _without_an_end(world: Terrain) -> Terrain:
    """For a survey of a level that is won by its objectives, which a tour then puts in order."""
    cells, tuning = world.cells.copy(), world.tuning.copy()
    cells["traits"] &= ~GOAL
    tuning.work_to_do = 0
    return world._replace(cells=cells, tuning=tuning)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class EngineGame(SideViewGame):
    recipe: Recipe
    practice: Callable[["EngineGame", np.random.Generator], Level]
    tries_slips: bool = True
    # For a game to which a project can add enemies: what adds them, and the game that they were added to.
    with_enemies: Callable[["EngineGame", Mapping[str, Any]], "EngineGame"] | None = None
    without_enemies: "EngineGame | None" = None

    def for_settings(self, settings: Mapping[str, Any]) -> Self:
        return cast(Self, self.with_enemies(self, settings.get("enemies") or {})) if self.with_enemies else self

    def build(self, level: Level) -> Terrain:
        return build_world(level, self.recipe, [control.bits for control in self.controls], self.causes)

    def practice_level(self, random: np.random.Generator) -> Level:
        return self.practice(self, random)

    def _has(self, world: Terrain, name: str) -> bool:
        return bool(world.motion.abilities >> world.tuning[name].number & 1)

    def _has_boss(self, world: Terrain) -> bool:
        return self.recipe.ends_with_a_boss and world.tuning.work_to_do > 0

    def _abilities_in(self, world: Terrain) -> list[tuple[Ability, bool]]:
        """Those that the hero has or could pick up, each with whether it could."""
        granted = granted_by_pickups(world.cells)
        usable = world.motion.abilities | granted
        return [(it, bool(granted >> n & 1)) for n, it in enumerate(self.recipe.engine.abilities) if usable >> n & 1]

    def extras_in(self, world: Terrain) -> list[Extra]:
        return [it.extra(world, is_granted) for it, is_granted in self._abilities_in(world) if it.extra]

    def controls_in(self, world: Terrain) -> tuple[Control, ...]:
        return tuple(control for control in self.controls if control.bits & world.tuning.buttons)

    def footings(self, world: Terrain, standing: Mask) -> list[Footing]:
        on_foot = plans_with([ON_FOOT, *[DASHING] * self._has(world, "spin")], UP * self._has(world, "ladders"))
        footings = [Footing(standing, on_foot)]
        if self._has(world, "ladders"):
            footings.append(Footing(stances.ladder_places(world) & ~standing, plans_with([ON_LADDER], UP | DOWN)))
        if self._has(world, "walls"):
            footings.append(Footing(stances.wall_places(world, standing), plans_with([ON_WALL])))
        return footings

    def walks(self, world: Terrain, standing: Mask) -> list[Table]:
        walks = super().walks(world, standing)
        walks = slope_walks(world, standing, walks) if world.motion.has_shapes else walks
        walks += stances.climbs(world, standing) if self._has(world, "ladders") else []
        walks += [stances.slides(world, standing)] if self._has(world, "walls") else []
        return walks + ([arena.last_steps(world, standing)] if self._has_boss(world) else [])

    def guide(self, world: Terrain) -> Guide:
        inputs = [it.inputs(world) for it, _ in self._abilities_in(world) if it.inputs]
        return guide_for(world.motion, int(world.tuning.buttons), inputs, self.extras_in(world))

    def _explored(self, world: Terrain, spawn: Cell, is_deep: bool, check: Check) -> Survey:
        """Power-ups multiply the layers, so only a deep survey tells them apart."""
        guide = self.guide(world)._replace(
            mask=EVERY_BIT if is_deep else EVERY_BIT & ~POWER_GAINS, fetches_items=is_deep
        )
        objectives, is_toured = _objectives(world), world.tuning.work_to_do > 0
        explored = _without_an_end(world) if is_toured else world
        repertoire = Repertoire(guide, self.extras_in(world), any(it.looks_far for it, _ in self._abilities_in(world)))
        explorer = Explorer(self.states, explored, spawn, repertoire, objectives.cells, check)
        explorer.explore()

        def found() -> Survey:
            survey = explorer.survey()
            survey = survey._replace(longest_wait=max(survey.longest_wait, int(world.tuning.beat_frames)))
            return toured(survey, explorer.grid, objectives, explorer.touches) if is_toured else survey

        if is_deep:
            explorer.deepen(lambda: leads_to_a_win(found()))
        return found()

    def survey(self, world: Terrain, spawn: Cell, check: Check = lambda: None) -> Survey:
        if self.is_piloted:
            return self._explored(world, spawn, False, check)
        whole = super().survey(world, spawn, check)
        if not (world.cells["traits"] & CRUMBLING).any():
            return whole
        bare = stances.crumbled(world)
        return stances.through_crumbling(world, whole, super().survey(bare, spawn, check), standing_places(bare))

    def deeper_survey(self, world: Terrain, spawn: Cell, usual: Survey, check: Check = lambda: None) -> Survey:
        deep = self._explored(world, spawn, True, check)
        deep = deep._replace(steps=usual.steps + deep.steps)
        if self.is_piloted or not deep.has_sections:
            return deep
        deep.moves["risk"] += EXPLORED_RISK * (deep.moves["plan"] != WALK)
        deep.rests[: len(usual.rests)] |= usual.rests
        return deep._replace(moves=concatenated([usual.moves, deep.moves]))

    def compile_surveys(self, world: Terrain, spawn: Cell) -> None:
        """Both kinds, whichever this game uses, since all the engine's games share its compiled code."""
        compile_leaps(np.zeros(1, self.states), world)
        Explorer(self.states, world, spawn, Repertoire(self.guide(world)), np.zeros((0, 0), np.int32), lambda: None)

    def help_in(self, world: Terrain) -> Help:
        return cast(Help, help_with(self.recipe.engine, world, 0))

    def bounds(self, world: Terrain, spawn: Cell) -> Bounds | None:
        solid = world.cells["traits"] & SOLID != 0
        goals = arena.spaces_of(solid, arena.boss_cell(world)) if self._has_boss(world) else None
        return engine_bounds(self.recipe.engine, world, spawn, goals)

    def dead_ends_with(self, world: Terrain, spawn: Cell, gains: int) -> Mask | None:
        return dead_ends_with(self.recipe.engine, world, spawn, gains)

    def obstacle(self, level: Level, bounds: Bounds) -> tuple[str, Cell] | None:
        return explanations.out_of_reach(level, self.build(level), bounds)

    def least_frames(self, world: Terrain, spawn: Cell) -> int:
        return explanations.least_frames(world, spawn, help_with(self.recipe.engine, world, gains_in(world, True)))

    def hindrance(self, level: Level, farthest: Cell) -> tuple[str, Cell] | None:
        return explanations.too_wide_a_gap(level, self.build(level), farthest, self.extras_in)

    def abilities(self, settings: Settings) -> list[tuple[str, str]]:
        return measurements.abilities(
            self, settings, self.extras_in, self.recipe.all_settings(cast(Any, settings)).spin
        )

    def arcs(self, level: Level, cell: Cell) -> list[Table]:
        return measurements.arcs(level, cell, self.extras_in)

    def restart_cell(self, state: Any, world: Terrain) -> Cell | None:
        return cell_of(int(state.checkpoint), world.cells.shape[1])

    @cached_property
    def _rows(self) -> list[Any]:
        return list(self.recipe.kinds.values())

    def hero_sprite(self, state: Any) -> str:
        return pose(state)

    def actor_figure(self, actor: Actor) -> Figure | None:
        return None if self.recipe.senses == WALL_SENSES else scenes.actor_figure(actor, self._rows)

    def waiting_figure(self, home: Home) -> Figure | None:
        return scenes.waiting_figure(home, self._rows)

    def changed_sprite(self, cell: Any) -> str:
        return MARKED_SPRITES.get(self.legend.tiles[cell.tile].name) or super().changed_sprite(cell)

    def scene(self, state: Any, world: Terrain, left: float, right: float) -> Scene:
        player, figures, changed, _ = super().scene(state, world, left, right)
        sprite = scenes.hero_sprite(state, world, "armour_block" in self.legend.codes)
        is_mirrored = int(player.y / scenes.RUNG) % 2 == 1 if sprite == "hero_climb" else player.mirrored
        return Scene(
            player._replace(sprite=sprite, mirrored=is_mirrored),
            [*figures, *scenes.other_figures(state, world, left, right)],
            [*changed, *scenes.other_changes(state, world, left, right)],
            scenes.readout(state, world, self._has_boss(world)),
        )
