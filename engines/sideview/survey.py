"""Finds the moves between places: the walks that the ground allows, and the leaps that work from each place."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from engines.graph import Integers
from engines.records import Table, concatenated, new, table
from engines.route import NOWHERE, WALK, Mask, Move, Survey, place_of
from engines.sideview.data import CRUMBLING, GOAL, LEFT, NONE, ONE_WAY, PICKUP, RIGHT, SOLID, SPRING, TIMED, Terrain
from engines.sideview.flights import Flight, stilled
from engines.sideview.leaps import try_leaps
from engines.sideview.terrain import shifted, standing_room, with_sky

PLACES_AT_A_TIME = 64
SWEPT_RISK = 8  # for each step in the way of a moving saw


class Footing(NamedTuple):
    """Some places, and the plans to try from each."""

    places: Mask  # [place row, column]
    plans: Integers


def with_tracks_as_floors(world: Terrain) -> Terrain:
    cells = world.cells.copy()
    cells["traits"][1:][cells["track"][:-1] != NONE] |= ONE_WAY | TIMED
    return stilled(world)._replace(cells=cells)


def standing_places(world: Terrain) -> Mask:
    """[place row, column]: on a floor or a lift's track, with room for the body."""
    traits = with_tracks_as_floors(world).cells["traits"]
    standing = standing_room(traits)
    for above in range(1, int(np.ceil(world.motion.height))):
        standing[1 + above :] &= traits[:-above] & SOLID == 0
    return standing


def walks_from(sources: Mask, dx: int, dy: int, needs: int = 0) -> Table:
    """A walk by this offset from each of some places."""
    moves = table(Move, int(sources.sum()))
    moves["source"] = np.flatnonzero(sources)
    moves["target"] = moves["source"] + dy * sources.shape[1] + dx
    moves["plan"], moves["heading"], moves["needs"], moves["wins"] = WALK, dx or 1, needs, dx == dy == 0
    moves["buttons"] = needs | (RIGHT if dx > 0 else LEFT if dx < 0 else 0)
    return moves


def level_walks(world: Terrain, standing: Mask) -> list[Table]:
    """Steps along a floor, rides along a lift's track, and the last step of all: standing in the goal."""
    traits = np.pad(world.cells["traits"], ((1, 1), (0, 0)))
    track = with_sky(world.cells["track"] - NONE)
    sources = standing & (traits[1:] & SPRING == 0)
    walks = [walks_from(sources & (traits[:-1] & GOAL != 0), 0, 0)]
    for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1)):
        linked = sources & shifted(standing, dx, dy) & (track == shifted(track, dx, dy))
        walks.append(walks_from(linked & (track != 0) if dy else linked, dx, dy))
    return walks


def safest(leaps: Table) -> Table:
    """Of the leaps that differ only in how they are done, the least risky, in their first order."""
    kinds = [leaps[name] for name in ("pickups", "needs", "wins", "target", "source")]
    order = np.lexsort((leaps["risk"], *kinds))
    is_first = np.any([np.diff(kind[order].astype(np.int64), prepend=NOWHERE) != 0 for kind in kinds], axis=0)
    return leaps[np.sort(order[is_first])]


def longest_wait(world: Terrain) -> int:
    return 2 * max(int(parts["frames_each_way"].max(initial=0)) for parts in (world.lifts, world.saws))


def _with_lifts_timed(world: Terrain, moves: Table) -> Table:
    is_track = with_sky(world.cells["track"] != NONE).ravel()
    moves["is_timed"] = is_track[moves["source"]] | is_track[moves["target"]]
    return moves


def survey(
    states: Table,
    world: Terrain,
    spawn: tuple[int, int],
    footings: list[Footing],
    walks: list[Table],
    tries_slips: bool,
    check: Callable[[], None],
) -> Survey:
    """The first footing has the standing places."""
    still, standing, flight = with_tracks_as_floors(world), footings[0].places, new(Flight, tries_slips=tries_slips)
    steps = concatenated(walks)
    traits, swept = (with_sky(world.cells[name]).ravel()[steps["target"]] for name in ("traits", "swept"))
    steps["pickups"], steps["risk"] = traits & PICKUP != 0, SWEPT_RISK * swept
    found = [steps]
    for mask, plans in footings:
        places, scratch = np.flatnonzero(mask), table(Move, PLACES_AT_A_TIME * 2 * len(plans))
        for first in range(0, len(places), PLACES_AT_A_TIME):
            count = try_leaps(states, still, places[first : first + PLACES_AT_A_TIME], plans, scratch, flight)
            found.append(safest(scratch[:count]))
            check()
    column, row = spawn
    landing_row = row + int(np.argmax(standing[row + 1 :, column]))
    rests = standing & standing_room(world.cells["traits"]) & ~with_sky(world.cells["swept"])
    rests[:-1] &= world.cells["traits"] & (SPRING | CRUMBLING) == 0
    return Survey(
        _with_lifts_timed(world, concatenated(found)),
        rests.ravel(),
        place_of(column, landing_row, standing.shape[1]),
        longest_wait(world),
        int(flight.steps),
    )
