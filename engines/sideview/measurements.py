"""Measures what the hero can do by playing it: for the physics panel and the arc under the pointer."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import product
from math import ceil, floor
from typing import cast

import numpy as np

from engines.environment import Actions, Environment
from engines.records import Table
from engines.route import NOWHERE
from engines.sideview.ballistics import run_up_to
from engines.sideview.data import DOWN, JUMP, LEFT, RIGHT, SPRINT, UP, Terrain
from engines.sideview.envelope import Extra
from engines.sideview.scripts import apex_frames
from engines.sideview.settings import MovementSettings, motion_of
from engines.state import FRAMES_PER_SECOND, PLAYING
from levels.legend import AIR, Role
from levels.level import Level, Rulebook, Settings
from levels.shapes import Box

FLIGHT_FRAMES = 8 * FRAMES_PER_SECOND
MOST_RUN_UP, OPEN_AIR = 1000, 400  # tiles
OPENING_ROOM = 2  # tiles
ARC_REACH = 40  # tiles around the pointer that an arc takes account of
MOST_TAPS = 10  # of a spin dash
EXTRA_DELAYS = 1.0, 1.4, 1.8  # times to the apex, between the moves of a flight
_NO_TIME_LIMIT = {"time_limit": 3600}

Extras = Callable[[Terrain], Sequence[Extra]]


def _flight(world: Terrain, run: int, extras: Sequence[Extra] = (), delay: float = 1, aim: int = 0) -> Actions:
    """A held jump, and then every use of each extra. One that can be aimed gets these buttons too."""
    actions, at, is_rising = np.full(FLIGHT_FRAMES, run | JUMP, np.int32), 0, True
    for extra in (it for it in extras if it.button for _ in range(it.uses)):
        at += round(delay * apex_frames(world.motion)) if is_rising else 2
        is_rising = extra.rise_speed > 0
        actions[at - 1 : at] &= ~extra.button
        actions[at : at + extra.frames] |= extra.button | aim * (extra.up > 0)
        at += extra.frames * (extra.across > 0)
    return actions


def _flights(world: Terrain, run: int, extras: Sequence[Extra]) -> Iterator[Actions]:
    for delay, aim in product(EXTRA_DELAYS, (0, UP)) if extras else [(1.0, 0)]:
        yield _flight(world, run, extras, delay, aim)


def _cliff(rulebook: Rulebook, settings: MovementSettings) -> tuple[Environment, int]:
    """A runway long enough for top speed, then nothing. Also the column at which it ends."""
    motion = motion_of(settings)
    edge = min(ceil(run_up_to(motion, motion.run_speed, 1)) + 4, MOST_RUN_UP)
    tiles = np.zeros((2, edge + OPEN_AIR), np.uint8)
    tiles[1, :edge] = rulebook.legend.first(Role.SOLID)
    tiles = np.pad(tiles, ((0, 32), (0, 0)))
    return Environment(Level(rulebook, tiles, settings.model_copy(update=_NO_TIME_LIMIT))), edge


def _in_tiles(length: float) -> str:
    return f"{floor(length)} {'tile' if floor(length) == 1 else 'tiles'}"


def widest_gap(
    rulebook: Rulebook, settings: MovementSettings, run: int, extras: Sequence[Extra] = (), opening: Sequence[int] = ()
) -> int:
    """From the best of the last frames at which a jump still works. An `opening` is played near the edge."""
    env, edge = _cliff(rulebook, settings)
    start = env.start(env.starts([0], (edge - OPENING_ROOM if opening else 0, 0))[0])
    env.advance(start, [0, *opening])
    feet_level = 1 - settings.body_height / 2 + 1e-9
    approach = env.advance(start.copy(), np.full(env.frame_limit // 20, run))
    leaves = int(np.argmax(approach["y"] > feet_level))
    # With another run-up, the last step on the ground could have been this much later.
    spare = edge + settings.body_width / 2 - approach["x"][max(leaves - 1, 0)]
    widest = 0.0
    takeoffs = range(max(leaves - 1, 1), leaves + ceil(settings.coyote_time * FRAMES_PER_SECOND) + 2)
    for takeoff, flight in product(takeoffs, _flights(env.world, run, extras)):
        trace = env.advance(start.copy(), np.concatenate([np.full(takeoff, run), flight]))
        last_above = np.flatnonzero(trace["y"] <= feet_level)[-1:].sum()
        widest = max(widest, trace["x"][min(last_above + 1, len(trace) - 1)] + settings.body_width / 2 - edge)
    return int(widest + spare * (leaves > 0))


def abilities(
    rulebook: Rulebook, given: Settings, extras_in: Extras = lambda _: (), spins: bool = False
) -> list[tuple[str, str]]:
    settings = cast(MovementSettings, given)
    env, _ = _cliff(rulebook, settings)
    extras = extras_in(env.world)

    def highest(extras: Sequence[Extra]) -> float:
        heights = env.advance(env.start(), np.concatenate([[0, 0], _flight(env.world, 0, extras, aim=UP)]))["y"]
        return float(heights[0] - heights.min() + sum(it.up for it in extras if not it.button))

    measured = {
        "Highest ledge": highest(()),
        "Widest gap, walking": widest_gap(rulebook, settings, RIGHT),
        "Widest gap, sprinting": widest_gap(rulebook, settings, RIGHT | SPRINT),
    }
    if spins:
        dash = [DOWN, *[DOWN | JUMP, DOWN] * MOST_TAPS]
        measured["Widest gap, dashing"] = widest_gap(rulebook, settings, RIGHT, opening=dash)
    if extras:
        measured["Highest ledge, with every move"] = highest(extras)
        measured["Widest gap, with every move"] = widest_gap(rulebook, settings, RIGHT | SPRINT, extras)
    return [(label, _in_tiles(tiles)) for label, tiles in measured.items()]


def arcs(level: Level, cell: tuple[int, int], extras_in: Extras = lambda _: ()) -> list[Table]:
    """Full jumps both ways, walking and sprinting, each at its top speed, and with any moves in the air."""
    legend, (column, row) = level.rulebook.legend, cell
    box = Box(column - ARC_REACH, row - ARC_REACH, column + ARC_REACH, row + ARC_REACH).within(
        level.columns, level.rows
    )
    if box is None or not box.holds(cell) or legend.tiles[level.tiles[row, column]].role is Role.SOLID:
        return []
    tiles = level.tiles[box.slices].copy()
    tiles[legend.where(tiles, Role.ENEMY, Role.SPAWN, Role.GOAL)] = AIR
    env = Environment(replace(level, tiles=tiles, platforms=(), saws=()))
    motion, found = env.world.motion, []
    flights = [_flight(env.world, run) for run in (RIGHT, RIGHT | SPRINT, LEFT, LEFT | SPRINT)]
    if extras := [it for it in extras_in(env.world) if it.button]:
        flights += [_flight(env.world, run | SPRINT, extras, aim=UP) for run in (RIGHT, LEFT)]
    for flight in flights:
        run = flight[0]
        states = env.start(env.starts([0], (column - box.left, row - box.top))[0])
        hero = states[0].hero
        hero.body.vx = (motion.run_speed if run & SPRINT else motion.walk_speed) * (1 if run & RIGHT else -1)
        hero.coyote = 1
        trace = env.advance(states, flight)
        landings = np.flatnonzero(trace["place"] != NOWHERE)
        ends = FLIGHT_FRAMES if states["status"][0] == PLAYING else int(states["frame"][0])
        trace = trace[: min(ends, landings[0] + 1 if len(landings) else ends)]
        trace["x"] += box.left
        trace["y"] += box.top + motion.height / 2
        found.append(trace)
    return found
