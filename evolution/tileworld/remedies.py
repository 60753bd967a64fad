"""What might mend each kind of finding in an arena, and what might make one harder."""

from math import dist

import numpy as np

from engines.environment import Environment
from engines.tileworld.legend import COIN_ODDS, LEGEND
from evolution.methods.edits import EASIER, HARDER, Series, counted, repainting, scaling, tunnels
from evolution.results.model import Finding, PersonaResult, ProbeResult
from levels.legend import Role
from levels.level import Level
from levels.shapes import Cell, cell_in_words

LESS = 0.97, 0.94, 0.9, 0.85, 0.8, 0.7, 0.5, 0.25
MORE = 1.03, 1.06, 1.1, 1.15, 1.2, 1.3, 1.5, 2, 3
PATCHES = 2, 5, 9, 16, 30  # tiles


def _cells_of(level: Level, *names: str) -> list[Cell]:
    return [(x, y) for y, x in np.argwhere(np.isin(level.tiles, [LEGEND.codes[it] for it in names])).tolist()]


def _patches(
    name: str, cells: list[Cell], where: str, leaning: int = EASIER, sizes: tuple[int, ...] = PATCHES
) -> Series:
    """Over the first few of these cells."""
    return [
        repainting(name, f"Paint {counted(it, 'tile')} of {name} {where}", leaning, cells[:it], LEGEND.codes[name], it)
        for it in sorted({min(it, len(cells)) for it in sizes} - {0})
    ]


def _around(level: Level, name: str, centre: Cell, over: tuple[str, ...], leaning: int = EASIER) -> Series:
    cells = sorted(_cells_of(level, *(it for it in over if it != name)), key=lambda it: dist(it, centre))
    return _patches(name, cells, f"around {cell_in_words(*centre)}", leaning)


def arena_remedies(env: Environment, result: ProbeResult, finding: Finding) -> list[Series]:
    level, pin, floors = env.level, (finding.x, finding.y), (*COIN_ODDS, "gravel")
    match finding.kind:
        case "walled off":
            lost, is_wall = result.solution.unreachable, LEGEND.where(level.tiles, Role.SOLID)
            paved = _patches("gravel", lost, "where nobody can go", sizes=(len(lost),))
            return [paved, *tunnels(level, result.solution.reachable(level), pin, is_wall)[:2]]
        case "collision":
            return [_around(level, "lane", pin, floors), scaling(level, "collision_penalty", (0.5, 0.25, 0.1, 0))]
        case "idle":
            return [_around(level, it, pin, floors) for it in ("moss", "clover")]
        case "thinking":
            return [scaling(level, "thinking_cost", (0.75, 0.5, 0.25, 0))]
        case "easy":
            return arena_challenges(env, next(iter(result.personas.values())))
    heat = result.personas[finding.persona].heat if finding.persona else None
    missed = [(it.x, it.y) for it in heat or () if LEGEND.tiles[level.tiles[it.y, it.x]].name in COIN_ODDS]
    return [
        scaling(level, "target_score", LESS),
        _around(level, "clover", env.spawn, floors),
        _patches("gravel", missed, "where most coins expire"),
        *(scaling(level, it, MORE) for it in ("time_limit", "most_coins", "longest_life")),
    ]


def arena_challenges(env: Environment, played: PersonaResult) -> list[Series]:
    level = env.level
    return [
        scaling(level, "target_score", MORE, HARDER),
        scaling(level, "time_limit", LESS, HARDER),
        scaling(level, "most_coins", LESS, HARDER),
        _around(level, "gravel", env.spawn, tuple(COIN_ODDS), HARDER),
        scaling(level, "longest_life", LESS, HARDER),
    ]
