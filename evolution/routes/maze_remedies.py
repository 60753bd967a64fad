"""What might mend each kind of finding in a maze seen from above, and what might make one harder.

A setting or tile that the game lacks gives no edits, so this serves any such game.
"""

from collections.abc import Iterable, Iterator
from math import dist

import numpy as np

from engines.environment import Environment
from evolution.analysis.culprits import culprit
from evolution.methods.edits import (
    EASIER,
    HARDER,
    Series,
    clearing,
    counted,
    in_turn,
    less_time,
    more_time,
    named_tile,
    removal,
    repainting,
    retuning,
    scaling,
    tunnels,
)
from evolution.results.model import Finding, PersonaResult, ProbeResult
from levels.legend import AIR, Role
from levels.level import Level
from levels.shapes import Cell, cell_in_words

LESS, MORE = (0.8, 0.6, 0.4), (1.2, 1.4, 1.7, 2, 2.5)
SPAWN_BERTH = 5  # tiles
MOST_ADDED = 4


def _cells_of(level: Level, name: str) -> list[Cell]:
    return [(x, y) for y, x in np.argwhere(level.tiles == level.rulebook.legend.codes.get(name, -1)).tolist()]


def _enemy_codes(level: Level) -> list[int]:
    """The mildest first."""
    return [code for code, tile in enumerate(level.rulebook.legend.tiles) if tile.role is Role.ENEMY]


def _swapped(level: Level, cell: Cell, codes: Iterable[int], leaning: int) -> Series:
    tiles, old = level.rulebook.legend.tiles, named_tile(level, cell)
    return [
        repainting("swap", f"Make {old} a {tiles[code].label.lower()}", leaning, [cell], code, size)
        for size, code in enumerate(codes, 1)
        if code != level.tiles[cell[::-1]]
    ]


def _open_exit(level: Level) -> Series:
    text = "Open the exit from the start (gated exit off)"
    return retuning(level, "gated_exit", [False], text=text) if level.cells(Role.ENEMY) else []


def _ways_in(level: Level, result: ProbeResult, cell: Cell) -> list[Series]:
    """Bricks stay, since a bomb can open those."""
    is_solid, wall = level.rulebook.legend.where(level.tiles, Role.SOLID), level.rulebook.legend.first(Role.SOLID)
    reached = result.solution.reachable(level)
    return [*tunnels(level, reached, cell, level.tiles == wall)[:2], *tunnels(level, reached, cell, is_solid)[:1]]


def maze_remedies(env: Environment, result: ProbeResult, finding: Finding) -> list[Series]:
    level, pin = env.level, (finding.x, finding.y)
    enemies = level.cells(Role.ENEMY)
    if finding.kind == "pickup":
        return [*_ways_in(level, result, pin), [removal(level, pin)]]
    if finding.kind == "blocked":
        if pin in enemies:
            return [[removal(level, pin)], _open_exit(level), *_ways_in(level, result, pin)]
        goal = min(level.cells(Role.GOAL), key=lambda it: dist(it, pin))
        room = clearing(level, _cells_of(level, "brick"), env.spawn, "bricks", (1, 2, 4))
        return [
            *_ways_in(level, result, goal),
            room,
            retuning(level, "bombs", [1]),
            more_time(level),
            _open_exit(level),
        ]
    killer = culprit(env, finding.replay) if finding.replay else None
    killer = killer or min(enemies, key=lambda it: dist(it, pin), default=None)
    gone = [removal(level, killer)] if killer else []
    milder = _swapped(level, killer, _enemy_codes(level)[:1], EASIER) if killer else []
    room, slower = (
        clearing(level, _cells_of(level, "brick"), pin, "bricks", (1, 2, 4)),
        scaling(level, "enemy_pace", LESS),
    )
    if finding.cause in ("timeout", "stall"):
        return [more_time(level) * (finding.cause == "timeout"), _open_exit(level), gone, room, milder]
    if finding.cause == "bomb":
        blasts = scaling(level, "fuse_time", MORE[:3]), scaling(level, "blast_range", LESS)
        return [room, gone, *blasts, slower, scaling(level, "flame_time", LESS), _open_exit(level)]
    return [gone, milder, slower, _open_exit(level), room]


def _more_enemies(env: Environment, code: int) -> Series:
    """Each as far as can be from the spawn and from the others."""
    level, added, series = env.level, list[Cell](), Series()
    free = [it for it in _cells_of(level, level.rulebook.legend.tiles[AIR].name) if dist(it, env.spawn) >= SPAWN_BERTH]
    taken, name = [env.spawn, *level.cells(Role.ENEMY)], level.rulebook.legend.tiles[code].label.lower()
    for count in range(1, min(MOST_ADDED, len(free)) + 1):
        apart = np.linalg.norm(np.array(free)[:, None] - np.array(taken + added), axis=2).min(axis=1)
        added.append(free[int(apart.argmax())])
        text = f"Add {counted(count, name)} at {' and '.join(cell_in_words(*it) for it in added)}"
        series.append(repainting(name, text, HARDER, added, code, count))
    return series


def maze_challenges(env: Environment, played: PersonaResult) -> Iterator[Series]:
    level, codes = env.level, _enemy_codes(env.level)[:3]
    enemies = level.cells(Role.ENEMY)
    fiercer = (_swapped(level, it, [code for code in codes if code > level.tiles[it[::-1]]], HARDER) for it in enemies)
    faster = scaling(level, "enemy_pace", MORE, HARDER) if enemies else []
    settings = faster, scaling(level, "fuse_time", LESS, HARDER)
    yield from in_turn((_more_enemies(env, it) for it in codes[1:]), settings, fiercer)
    yield less_time(level, played)
