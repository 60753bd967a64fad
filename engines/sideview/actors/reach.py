"""How enemies could take the hero farther than floors do: by a bounce, or by a knock."""

from dataclasses import replace
from math import ceil, sqrt
from typing import Any

import numpy as np

from engines.route import Mask
from engines.sideview.actors.behaviours import BOB_HEIGHT, CANNON_RANGE, FLIT_HEIGHT, FLIT_RANGE
from engines.sideview.actors.combat import STOMP_BOUNCE
from engines.sideview.actors.kinds import (
    AIMS,
    BOBS,
    CANNONBALL,
    FLITS,
    FOLLOWS_PATH,
    HOMES_IN,
    HUNTS,
    LURKS,
    ROLL,
    SHELL,
    STAYS,
    STOMP,
)
from engines.sideview.actors.rings import KNOCK_ACROSS, KNOCK_UP
from engines.sideview.data import ABYSS, DEADLY, NONE, SLOPE, SOLID, Terrain
from engines.sideview.envelope import JUMPING, Flier, Heights, Help, cell_tops, explore, open_spots
from engines.sideview.patrol import ACTOR_FALL_CAP, ACTOR_GRAVITY
from engines.sideview.terrain import any_at, with_sky

ANY_SPEED = 1e9  # a shell can be stopped and kicked again in mid-air, so only walls bound it
LEAST_SPEED = 1e-3
SLOPE_HOP = 1.5  # tiles, which stand for walking up a slope
HIGHEST_HOP = 8.0


def _forms(world: Terrain, number: int) -> list[int]:
    """The kind, and all that it can turn into."""
    forms = [number, CANNONBALL] if world.tuning.kinds[number].behaviour == AIMS else [number]
    while (into := int(world.tuning.kinds[forms[-1]].stomped_into)) != NONE and into not in forms:
        forms.append(into)
    return forms


def _anywhere(world: Terrain) -> Heights:
    return np.full((len(world.cells) + 1, world.cells.shape[1]), -HIGHEST_HOP)


def _on_foot(world: Terrain, breakable: Mask, homes: Any, forms: Any) -> Heights:
    spots, floors = open_spots(world, breakable)
    slopes, first = world.cells["traits"] & SLOPE != 0, forms[0]
    starts = np.full(spots.shape, np.inf)
    starts[homes["row"] + 1, homes["column"]] = homes["row"] + 1 - BOB_HEIGHT * (first.behaviour == BOBS)
    hop = sqrt(2 * ACTOR_GRAVITY * max(forms["hop_height"].max(), SLOPE_HOP * slopes.any()))
    # A stomp that it survives restarts its fall, and one that hunts may hover.
    is_unbounded = SHELL in forms["stomped_into"] or first.behaviour == HUNTS
    speed = ANY_SPEED if is_unbounded else max(forms["speed"].max(), LEAST_SPEED) * len(forms)
    size = 2 * forms["half_width"].max(), forms["height"].max()
    flier = Flier(speed, ACTOR_GRAVITY, ACTOR_GRAVITY, ACTOR_FALL_CAP, hop, hop, 0, *size)
    is_known = explore(spots, flier, np.minimum(floors, cell_tops(slopes)), JUMPING, starts) is not None
    return np.asarray(spots["highest"]) if is_known else _anywhere(world)


def _along_rows(world: Terrain, breakable: Mask, homes: Any, tiles: float, rise: float) -> Heights:
    solid = (world.cells["traits"] & SOLID != 0) & ~breakable
    feet = np.full((len(solid) + 1, solid.shape[1]), np.inf)
    for home in homes:
        for side in (-1, 1):
            for column in range(home.column, home.column + side * (int(tiles) + 2), side):
                if not 0 <= column < solid.shape[1] or (solid[home.row, column] and column != home.column):
                    break
                feet[home.row + 1, column] = home.row + 1 - rise
    return feet


def _along_a_path(world: Terrain, homes: Any, path: Any) -> Heights:
    feet, frames = (
        np.full((len(world.cells) + 1, world.cells.shape[1]), np.inf),
        np.arange(path.arrivals[path.count - 1]),
    )
    across, down = (np.interp(frames, path.arrivals[: path.count], it[: path.count]) for it in (path.xs, path.ys))
    for home in homes:
        columns, ys = np.clip(home.column + 0.5 + across, 0, feet.shape[1] - 1).astype(int), home.row + 1 + down
        np.minimum.at(feet, (np.clip(np.ceil(ys), 0, len(feet) - 1).astype(int), columns), ys)
    return feet


def _feet(world: Terrain, breakable: Mask, number: int) -> Heights:
    """[place row, column] -> the least y of the feet of this kind there."""
    forms, homes = np.asarray(world.tuning.kinds)[_forms(world, number)], world.homes[world.homes["kind"] == number]
    behaviour = forms[0].behaviour
    if behaviour == HOMES_IN:
        return _anywhere(world)
    if behaviour == FOLLOWS_PATH:
        return _along_a_path(world, homes, forms[0].path)
    in_rows = {AIMS: (CANNON_RANGE, 0.3), FLITS: (FLIT_RANGE, FLIT_HEIGHT), LURKS: (-1, 1), STAYS: (-1, 0)}
    if behaviour in in_rows:
        return _along_rows(world, breakable, homes, *in_rows[behaviour])
    return _on_foot(world, breakable, homes, forms)


def _tops(feet: Heights, height: float) -> Heights:
    """A stomp's height in each cell that the feet of such an enemy, or its head, can be in."""
    floors = np.arange(len(feet))[:, None]
    tops = np.maximum(feet, np.where(floors == 0, -np.inf, floors - 1)) - height
    for _ in range(ceil(height)):
        tops[:-1] = np.minimum(tops[:-1], np.where(tops[1:] < floors[:-1], tops[1:], np.inf))
    return np.asarray(tops)


def _touching(world: Terrain, cells: Mask, across: int) -> Heights:
    """Perches wherever the hero could overlap something in these place rows and columns."""
    near = any_at(cells, range(-across, across + 1), range(-ceil(world.motion.height), 2))
    return np.where(
        near, np.where(np.arange(len(near)) == 0, -HIGHEST_HOP, np.arange(len(near)) - 1.0)[:, None], np.inf
    )


def with_enemies(world: Terrain, help: Help, rolls: bool) -> Help:
    tuning = world.tuning
    for number in np.unique(world.homes["kind"]).tolist():
        forms = np.asarray(tuning.kinds)[_forms(world, number)]
        attacks = np.bitwise_or.reduce(forms["beaten_by"]) & (STOMP * tuning.stomps | ROLL * rolls)
        if not (attacks or tuning.has_rings):
            continue
        knocks_from_afar = tuning.has_rings and (forms["shot"] != NONE).any()
        feet = _anywhere(world) if knocks_from_afar else _feet(world, help.breakable, number)
        tops = _tops(feet, forms["height"].max())
        if tuning.has_rings or attacks & ROLL or forms["half_width"].max() > 0.5:
            help = help.with_perches(_touching(world, np.isfinite(tops), ceil(forms["half_width"].max() + 0.5)))
        else:  # a bounce is slower than a jump, so a jump from this much lower still covers it
            help = help.with_perches(tops + (1 - STOMP_BOUNCE * STOMP_BOUNCE) * world.motion.jump_height)
    if tuning.has_rings:
        spikes = with_sky(world.cells["traits"] & DEADLY & ~ABYSS != 0)
        help = help.with_perches(_touching(world, spikes, 1)).with_speed(KNOCK_ACROSS)
        help = replace(help, jump_speed=max(help.jump_speed, KNOCK_UP))
    return help
