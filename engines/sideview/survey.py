"""Finds the moves between places: the walks that the ground allows, and the leaps that work from each place."""

from collections.abc import Callable

import numpy as np

from engines.graph import Integers, reached_from
from engines.records import Table, concatenated, table
from engines.route import WALK, Mask, Move, Survey, place_of
from engines.sideview.corridor import corridor
from engines.sideview.data import (
    CRUMBLING,
    DEADLY,
    FLOOR,
    GOAL,
    LEFT,
    NONE,
    ONE_WAY,
    PICKUP,
    RIGHT,
    SAWN,
    SOLID,
    SPRING,
    TIMED,
    Terrain,
)
from engines.sideview.flights import stilled
from engines.sideview.leap_finder import Footing, LeapFinder
from engines.sideview.plans import GENTLE_DROP
from engines.sideview.sweeps import mark_swept
from engines.sideview.terrain import shifted, standing_room, with_sky

MOST_PLACES = 20_000  # that are all surveyed. A level with more gets a corridor
SWEPT_RISK = 8  # for each step in the way of a moving saw
NARROW_DROP_RISK = 30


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


def narrow_drops(world: Terrain, standing: Mask) -> Table:
    """Into each hole of one tile that has a floor below. A plan overshoots one, but a pilot can edge into it."""
    traits = with_sky(world.cells["traits"])
    is_floor, is_open = traits & FLOOR != 0, (traits & (FLOOR | DEADLY | SAWN) == 0) & (world.motion.half_width < 0.5)
    is_a_hole = is_open & shifted(is_floor, -1, 0) & shifted(is_floor, 1, 0) & shifted(is_open, 0, -1)
    drops = concatenated([walks_from(standing & shifted(is_a_hole, dx, 1), dx, 1) for dx in (1, -1)])
    rows, columns = np.divmod(drops["target"], standing.shape[1])
    stops_at = np.where(standing | ~is_open, np.arange(len(standing))[:, None], len(standing) - 1)
    rows = np.minimum.accumulate(stops_at[::-1])[::-1][rows, columns]
    drops["target"], drops["plan"], drops["risk"] = rows * standing.shape[1] + columns, GENTLE_DROP, NARROW_DROP_RISK
    drops["is_piloted"] = True
    return drops.compress(standing[rows, columns])


def longest_wait(world: Terrain) -> int:
    return 2 * max(int(parts["frames_each_way"].max(initial=0)) for parts in (world.lifts, world.saws))


def _with_lifts_timed(world: Terrain, moves: Table) -> Table:
    is_track = with_sky(world.cells["track"] != NONE).ravel()
    moves["is_timed"] = is_track[moves["source"]] | is_track[moves["target"]]
    return moves


def is_vast(places: list[Mask]) -> bool:
    return sum(map(np.count_nonzero, places)) > MOST_PLACES


def _places_to_survey(
    world: Terrain, footings: list[Footing], entrance: int, walks: Table, finders: list[LeapFinder]
) -> Mask:
    shape = footings[0].places.shape
    if not is_vast([it.places for it in footings]):
        return np.ones(footings[0].places.size, bool)
    walks = walks.take(np.argsort(walks["source"], kind="stable"))
    first_walk = np.searchsorted(walks["source"], np.arange(footings[0].places.size + 1))

    def moves_from(places: Integers) -> Table:
        counts = first_walk[places + 1] - first_walk[places]
        rows = np.repeat(first_walk[places] - counts.cumsum() + counts, counts) + np.arange(counts.sum())
        return concatenated([walks.take(rows), *(it.leaps_from(places) for it in finders)])

    goals = np.append(np.flatnonzero(with_sky(world.cells["traits"] & GOAL != 0)), walks["source"][walks["wins"]])
    return corridor(shape, entrance, goals, moves_from)


def _area(world: Terrain, moves: Table, entrance: int, finders: list[LeapFinder]) -> Mask:
    area = np.zeros(world.cells.shape, bool)
    is_reached = reached_from(entrance, with_sky(area).size, moves)
    for finder in finders:
        mark_swept(finder.sweeps_from(is_reached), area)
    return area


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
    still, standing, steps = with_tracks_as_floors(world), footings[0].places, concatenated(walks)
    traits, swept = (with_sky(world.cells[name]).ravel()[steps["target"]] for name in ("traits", "swept"))
    steps["pickups"], steps["risk"] = traits & PICKUP != 0, SWEPT_RISK * swept
    steps = concatenated([steps, narrow_drops(world, standing)])
    column, row = spawn
    entrance = place_of(column, row + int(np.argmax(standing[row + 1 :, column])), standing.shape[1])
    finders = [LeapFinder(states, still, it, tries_slips, check) for it in footings]
    is_surveyed = _places_to_survey(world, footings, entrance, steps, finders)
    leaps = [it.leaps_from(np.flatnonzero(is_surveyed)) for it in finders]
    moves = _with_lifts_timed(world, concatenated([steps.compress(is_surveyed[steps["source"]]), *leaps]))
    for finder in finders:
        finder.remember()
    rests = standing & standing_room(world.cells["traits"]) & ~with_sky(world.cells["swept"])
    rests[:-1] &= world.cells["traits"] & (SPRING | CRUMBLING) == 0
    return Survey(
        moves,
        rests.ravel(),
        entrance,
        longest_wait(world),
        sum(it.steps for it in finders),
        area=_area(world, moves, entrance, finders),
        left_out=standing.ravel() & ~is_surveyed,
    )
