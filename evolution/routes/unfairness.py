"""Findings on what is unfair at first sight: dangers that cannot be seen, or not in time, and invisible blocks."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product

import numpy as np

from engines.camera import shows, view_at
from engines.environment import Environment
from engines.game import Figure
from engines.graph import Integers
from engines.route import NOWHERE, Move
from engines.state import FRAMES_PER_SECOND, LOST
from evolution.analysis.deaths import has_died
from evolution.analysis.findings import LEAST_DEATHS, MOST_OF_A_KIND, NEARBY, place_in_words
from evolution.results.model import Finding, PersonaResult, Runs
from evolution.results.replay import Replay
from evolution.routes.first_sight import first_seen, is_blind
from evolution.routes.planning import PlannedRoute
from evolution.routes.visibility import camera_of
from levels.legend import AIR
from levels.shapes import Cell

UNFAIR = 1.0  # a severity
HOLDS = range(0, 64, 4)  # frames for which a player who cannot see goes on steering
LONGEST_FALL = 4 * FRAMES_PER_SECOND
DEADLY_SHARE = 0.1  # of the ways to take a leap unseeing
WARNING_FRAMES = 24  # 0.4 s: to notice, and then to act
KILLING_RANGE, FASTEST_THREAT = 2.0, 0.35  # tiles, and tiles a frame
AMBUSH_FRAMES = 2 * FRAMES_PER_SECOND
MOST_REPLAYED = 12  # runs for each place
CLEARLY_FAIR = 2  # more deaths with warning than without, after which a place is not looked at further


def _unseeing_tries(env: Environment, leap: Move) -> Iterator[tuple[Replay, Cell | None]]:
    """Each with where it dies before it has landed, if it does."""
    (x, y), (_, landing_y), game = env.grid.cells(int(leap.source)), env.grid.cells(int(leap.target)), env.game
    ahead, jump = game.bits_of(["right" if leap.heading > 0 else "left"]), game.bits_of(["jump"])
    for hold, jumps in product(HOLDS, (False, True) if landing_y > y else (True,)):
        actions = np.full(LONGEST_FALL, int(leap.needs) & game.bits_of(["sprint"]), np.int32)
        actions[: HOLDS.step * 3 + hold] |= ahead
        actions[: LONGEST_FALL // 4] |= jump * jumps
        states = env.start(env.starts([0], (x, y))[0])
        trace = env.advance(states, actions)[: int(states["frame"][0])]
        has_left = abs(trace["y"] - y - 0.5) > 1
        landings = np.flatnonzero((trace["place"] != NOWHERE) & has_left)
        has_died = states["status"][0] == LOST and (not len(landings) or landings[0] == len(trace) - 1)
        if has_left.any():
            yield Replay.of(actions, (x, y)), (int(trace["x"][-1]), int(trace["y"][-1])) if has_died else None


def _blind_jumps(env: Environment, route: PlannedRoute) -> Iterator[Finding]:
    seen = first_seen(env, route)
    for leap in route.path[is_blind(env, route, route.path, seen)]:
        (x, y), (_, landing_y) = env.grid.cells(int(leap.source)), env.grid.cells(int(leap.target))
        tries = list(_unseeing_tries(env, leap))
        deadly = [replay for replay, cell in tries if cell]
        if tries and len(deadly) >= DEADLY_SHARE * len(tries):
            kind = "drop" if landing_y > y + 1 else "jump"
            text = (
                f"Blind {kind} at {place_in_words(env, x, y)}: the landing is off screen, and a wrong guess is deadly"
            )
            yield Finding(kind="blind_jump", severity=UNFAIR, text=text, x=x, y=y, replay=deadly[len(deadly) // 2])


def _needed_blocks(env: Environment, route: PlannedRoute, hidden: list[Cell]) -> list[Cell]:
    """Those that the route stands on, though it was planned to avoid them; or any, if none can be done without."""
    stood_on = {(x, y + 1) for x, y in np.column_stack(env.grid.cells(route.path["source"])).tolist()}
    if needed := [it for it in hidden if it in stood_on]:
        return needed
    tiles = env.level.tiles.copy()
    tiles[tuple(np.array(hidden).T[::-1])] = AIR
    bounds = env.route_game.bounds(Environment(replace(env.level, tiles=tiles)).world, env.spawn)
    return [it for it in hidden if bounds and not bounds.can_win and bounds.touchable[it[::-1]]][:1]


def _deaths(runs: Runs) -> Integers:
    return np.flatnonzero(has_died(runs.episodes))


def _hits(env: Environment, replay: Replay, cell: Cell) -> bool:
    """Whether the block was revealed shortly before the end."""
    states, actions, found = replay.start(env), replay.actions, []
    for part in np.split(actions, [max(len(actions) - AMBUSH_FRAMES, 0)]):
        env.advance(states, part)
        found.append(
            any((x, y) == cell for x, y, _ in env.game.scene(states[0], env.world, cell[0], cell[0] + 1).changed)
        )
    return found == [False, True]


def _hidden_blocks(env: Environment, route: PlannedRoute, runs: Runs) -> Iterator[Finding]:
    if (cells := env.route_game.invisible_cells(env.world)) is None:
        return
    hidden = [(x, y) for y, x in np.argwhere(cells).tolist()]
    needed, deaths = _needed_blocks(env, route, hidden) if hidden else [], _deaths(runs)
    for x, y in hidden:
        near = deaths[abs(runs.episodes["x"][deaths] - x) <= 2 * NEARBY][:MOST_REPLAYED] if (x, y) not in needed else ()
        victims = [replay for run in near if _hits(env, replay := runs.replay(int(run)), (x, y))]
        if (x, y) in needed or len(victims) >= LEAST_DEATHS:
            fault = "knocks players out of a jump" if victims else "is needed, and nothing shows that it is there"
            text = f"An invisible block at {place_in_words(env, x, y)} {fault}"
            yield Finding(kind="hidden_block", severity=UNFAIR, text=text, x=x, y=y, replay=next(iter(victims), None))


def _came_unseen(env: Environment, replay: Replay, spared: int) -> bool:
    """Nothing that could have been its killer showed a warning time before its death, and it was not hurrying."""
    camera, states, actions = camera_of(env), replay.start(env), replay.actions
    if len(actions) <= WARNING_FRAMES or (actions[-2 * WARNING_FRAMES :] & spared).any():
        return False

    def threats() -> list[Figure]:
        x = float(states["x"][0])
        return list(env.game.scene(states[0], env.world, x - camera.width, x + camera.width).figures)

    env.advance(states, actions[:-WARNING_FRAMES])
    left, top = view_at(camera, float(states["x"][0]), float(states["y"][0]), *env.grid)
    shown = [it for it in threats() if shows(camera, left, top, it.x, it.y - it.height / 2)]
    env.advance(states, actions[-WARNING_FRAMES:])
    x, y = states["x"][0], states["y"][0]
    killer = min(threats(), key=lambda it: abs(it.x - x) + abs(it.y - y), default=None)
    if killer is None or max(abs(killer.x - x), abs(killer.y - y)) > KILLING_RANGE:
        return False
    return not any(max(abs(it.x - x), abs(it.y - y)) <= KILLING_RANGE + FASTEST_THREAT * WARNING_FRAMES for it in shown)


def _late_threats(env: Environment, result: PersonaResult) -> Iterator[Finding]:
    runs, deaths, spared = result.runs, _deaths(result.runs), env.game.bits_of(result.persona.sparing)
    deaths = deaths[[not env.game.causes[it].follows_a_leap for it in runs.episodes["cause"][deaths]]]
    spots = np.column_stack([runs.episodes[name][deaths] // (2 * NEARBY) for name in "xy"])
    for spot in np.unique(spots, axis=0):
        alike = deaths[(spots == spot).all(axis=1)][:MOST_REPLAYED]
        late = list[int]()
        for done, run in enumerate(alike.tolist() if len(alike) >= LEAST_DEATHS else ()):
            if done - 2 * len(late) >= CLEARLY_FAIR:
                break
            late += [run] * _came_unseen(env, runs.replay(run), spared)
        if len(late) >= max(LEAST_DEATHS, len(alike) / 2):
            x, y = (int(runs.episodes[name][late[0]]) for name in "xy")
            warning = WARNING_FRAMES / FRAMES_PER_SECOND
            text = f"A threat at {place_in_words(env, x, y)} is on screen for under {warning:g} s before it strikes"
            name, replay = result.persona.name, runs.replay(late[0])
            yield Finding(kind="late_threat", severity=UNFAIR, text=text, x=x, y=y, persona=name, replay=replay)


def unfair_places(env: Environment, route: PlannedRoute, result: PersonaResult) -> Iterator[Finding]:
    """For a persona who plays at first sight, and its plainest route."""
    if env.level.settings.screen is not None:
        for findings in (_blind_jumps(env, route), _hidden_blocks(env, route, result.runs), _late_threats(env, result)):
            yield from islice(findings, MOST_OF_A_KIND)
