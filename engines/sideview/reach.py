"""The engine's model behind `no-route`: what its tiles, enemies and abilities add to the hero's reach."""

from dataclasses import replace
from math import ceil

import numpy as np

from engines.records import Table
from engines.route import Bounds, Mask
from engines.sideview.actors.arena import spaces_of
from engines.sideview.actors.kinds import FOLLOWS_PATH
from engines.sideview.actors.reach import with_enemies
from engines.sideview.data import (
    ABYSS,
    CRUMBLING,
    DEADLY,
    GOAL,
    NONE,
    PICKUP,
    SHARED_MARKS,
    SLOPE,
    SOLID,
    TIMED,
    WATER,
    Terrain,
)
from engines.sideview.engine import Engine
from engines.sideview.engine_state import ARMOUR_BLOCK, BRICK, FIRST_MOVE_GAIN, FLAME_BLOCK, GAIN, SWITCH, SWITCHED
from engines.sideview.envelope import Help, cell_tops, hero_bounds
from engines.sideview.terrain import shifted


def _breakable_bricks(world: Terrain, may_open: Mask) -> Mask:
    """Bricks break from below, and only once there is armour to be had."""
    devices = world.cells["effect"]
    breakable: Mask = (devices == BRICK) & np.isin(devices, (ARMOUR_BLOCK, FLAME_BLOCK)).any()
    solid = (world.cells["traits"] & SOLID != 0) & ~may_open
    for row in range(len(devices) - 2, -1, -1) if breakable.any() else ():
        breakable[row] &= breakable[row + 1] | ~solid[row + 1]
    return breakable


def _under_fixed_saws(world: Terrain) -> Mask:
    fatal = np.zeros(world.cells.shape, bool)
    for saw in world.saws[world.saws["frames_each_way"] == 0]:
        left, top = max(int(saw.x - saw.width), 0), max(int(saw.y - saw.width), 0)
        near = fatal[top : max(ceil(saw.y + saw.width), 0), left : max(ceil(saw.x + saw.width), 0)]
        rows, columns = np.indices(near.shape)
        across, down = abs(left + columns + 0.5 - saw.x) + 0.5, abs(top + rows + 0.5 - saw.y) + 0.5
        near |= across * across + down * down < saw.width * saw.width / 4
    return fatal


def _gained(world: Terrain, gains: int) -> Mask:
    """The cells that these gains change."""
    marks = world.cells["mark"].astype(np.int64)
    return np.asarray((marks != NONE) & (marks < SHARED_MARKS) & (gains >> np.clip(marks, 0, SHARED_MARKS) & 1 == 1))


def _help_of_tiles(world: Terrain, gains: int) -> Help:
    traits, motion = world.cells["traits"], world.motion
    may_open = (traits & (CRUMBLING | SLOPE | TIMED) != 0) | _gained(world, gains)
    water = traits & WATER != 0
    return Help(
        breakable=may_open | _breakable_bricks(world, may_open),
        bounces=cell_tops(traits & SLOPE != 0),
        jump_speed=motion.jump_speed + motion.jump_bonus,
        coyote_frames=motion.coyote_frames + ceil(motion.belt_speed / motion.run_speed),
        fatal=_under_fixed_saws(world),
        no_rest=water & (shifted(water, 0, -1) | (motion.height < 2)),
        one_ways_hold=True,
    )


def help_with(engine: Engine, world: Terrain, gains: int) -> Help | None:
    """For a hero with these gains. None if it has an ability that nothing bounds."""
    help, granted = _help_of_tiles(world, gains), gains >> FIRST_MOVE_GAIN
    abilities = world.motion.abilities | granted
    for number, ability in enumerate(engine.abilities):
        if abilities >> number & 1:
            if not (ability.reach or ability.extra):
                return None
            help = ability.reach(world, help) if ability.reach else help
            if ability.extra:
                help = replace(help, extras=(*help.extras, ability.extra(world, bool(granted >> number & 1))))
    return with_enemies(world, help, rolls=bool(abilities >> world.tuning.spin.number & 1))


def _bounds_with(engine: Engine, world: Terrain, spawn: tuple[int, int], gains: int, goals: Mask) -> Bounds | None:
    if (help := help_with(engine, world, gains)) is None:
        return None
    if world.tuning.has_rings:  # spikes are then no bar
        world = world._replace(cells=world.cells.copy())
        world.cells["traits"] &= ~(DEADLY & ~ABYSS)
    return hero_bounds(world, spawn, help, goals)


def gains_in(world: Terrain, cells: Mask | bool) -> int:
    gives = np.isin(world.cells["effect"], (GAIN, SWITCH)) & cells
    return sum(1 << mark for mark in np.unique(world.cells["mark"][gives]).tolist())


def quarry_homes(world: Terrain) -> Table:
    return np.compress(np.asarray(world.tuning.kinds)["is_quarry"][world.homes["kind"]], world.homes)


def _can_defeat_all(world: Terrain, touchable: Mask, gains: int) -> bool:
    """Each must be in a space that the hero gets into, or from which it could fall out of the level."""
    solid = (world.cells["traits"] & SOLID != 0) & ~_help_of_tiles(world, gains).breakable
    cleared = np.zeros_like(solid)
    for home in quarry_homes(world):
        if not cleared[home.row, home.column] and world.tuning.kinds[home.kind].behaviour != FOLLOWS_PATH:
            spaces = spaces_of(solid, (home.column, home.row))
            if not ((spaces & touchable).any() or spaces[-1].any()):
                return False
            cleared |= spaces & ((spaces & ~touchable).sum() == 0)
    return True


def engine_bounds(engine: Engine, world: Terrain, spawn: tuple[int, int], goals: Mask | None = None) -> Bounds | None:
    """It takes every key, switch and move within reach, and looks again, until nothing more comes within reach."""
    tuning, traits, gains = world.tuning, world.cells["traits"], 0
    while (
        bounds := _bounds_with(engine, world, spawn, gains, traits & GOAL != 0 if goals is None else goals)
    ) is not None:
        if (found := gains_in(world, bounds.touchable)) & ~gains == 0:
            break
        gains |= found
    if bounds is None or goals is not None or not tuning.work_to_do:
        return bounds
    is_all_in_reach = (
        bool(bounds.touchable[traits & PICKUP != 0].all())
        if tuning.counts_pickups
        else _can_defeat_all(world, bounds.touchable, gains)
    )
    if tuning.needs_goal:
        return bounds._replace(can_win=bounds.can_win and is_all_in_reach)
    return Bounds(is_all_in_reach, bounds.touchable, np.zeros_like(bounds.dead_ends))


def dead_ends_with(engine: Engine, world: Terrain, spawn: tuple[int, int], gains: int) -> Mask | None:
    """A switch counts as thrown both ways."""
    gains |= gains_in(world, True) & 1 << SWITCHED
    wanted = (world.cells["effect"] == GAIN) & ~_gained(world, gains)
    if not wanted.any() or not world.tuning.needs_goal:
        return None
    bounds = _bounds_with(engine, world, spawn, gains, wanted | (world.cells["traits"] & GOAL != 0))
    return bounds and bounds.dead_ends
