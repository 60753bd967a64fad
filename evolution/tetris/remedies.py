"""What might mend each kind of finding on a board, and what might make one harder."""

from typing import cast

import numpy as np

from engines.environment import Environment
from engines.tetris.settings import TetrisSettings
from evolution.methods.edits import (
    EASIER,
    HARDER,
    Edit,
    Series,
    counted,
    less_time,
    more_time,
    repainting,
    retuning,
    scaling,
)
from evolution.results.model import Finding, PersonaResult, ProbeResult
from levels.legend import AIR, Role
from levels.level import Level

LESS, MORE = (0.75, 0.5, 0.25), (1.25, 1.5, 2, 3, 5, 8)
GENTLE_SPEED = 2  # rows a second, at which nobody is hurried
MOST_ROWS = 6  # that one edit adds or removes
HEADROOM = 5  # rows
PIECE_RULES = {"bag": "a plain bag", "uniform": "pieces at random", "no_bars": "no bars", "snakes": "extra snakes"}


def _dealing(level: Level, rule: str, leaning: int) -> Series:
    return retuning(level, "piece_rule", [rule], leaning, f"Deal {PIECE_RULES[rule]} (piece rule {rule})")


def _fewer_rows(level: Level) -> Series:
    """Where only garbage counts, the target falls with it."""
    settings, rows = cast(TetrisSettings, level.settings), np.flatnonzero(level.tiles.any(axis=1)).tolist()
    series = []
    for count in range(1, min(len(rows) - settings.dig, MOST_ROWS) + 1):
        cells, left = [(x, y) for x, y in level.cells(Role.SOLID) if y in rows[:count]], len(rows) - count
        edit = repainting(
            "rows", f"Remove {counted(count, 'row')} from the top of the garbage", EASIER, cells, AIR, count
        )
        if settings.dig and left < settings.line_target:
            edit = edit._replace(text=f"{edit.text}, and aim for {left}", settings=(("line_target", left),))
        series.append(edit)
    return series


def _fewer_overhangs(level: Level) -> Series:
    """Fills the holes that lie under garbage, from the top, but never a row's last."""
    is_block = level.tiles != AIR
    is_covered = np.logical_or.accumulate(is_block) & ~is_block
    is_covered &= (~is_block & ~is_covered).any(axis=1, keepdims=True)
    holes, block = [(x, y) for y, x in np.argwhere(is_covered).tolist()], level.rulebook.legend.first(Role.SOLID)
    counts = sorted({-(-len(holes) // share) for share in (3, 2, 1)} - {0})
    return [repainting("holes", f"Fill {counted(it, 'covered hole')}", EASIER, holes[:it], block, it) for it in counts]


def _more_rows(level: Level) -> Series:
    """Each with one gap, above the emptiest column."""
    top = int(np.flatnonzero(level.tiles.any(axis=1)).min(initial=level.rows))
    gap, block, series = int(level.tiles.sum(axis=0).argmin()), level.rulebook.legend.first(Role.SOLID), []
    for count in range(1, min(MOST_ROWS, top - HEADROOM) + 1):
        cells = [(x, y) for y in range(top - count, top) for x in range(level.columns) if x != gap]
        series.append(repainting("rows", f"Add {counted(count, 'row')} of garbage", HARDER, cells, block, count))
    return series


def board_remedies(env: Environment, result: ProbeResult, finding: Finding) -> list[Series]:
    level, settings = env.level, cast(TetrisSettings, env.level.settings)
    if finding.kind == "garbage":
        target = min(settings.line_target, int(level.tiles.any(axis=1).sum()))
        text, changes = (
            f"Count only rows with garbage (dig), and aim for {target}",
            {"dig": True, "line_target": target},
        )
        return [[Edit("dig", text, HARDER, 1, (), settings=tuple(changes.items()))], _fewer_rows(level)]
    slower, fewer = scaling(level, "fall_speed", LESS), scaling(level, "line_target", LESS)
    if finding.cause == "timeout":
        return [more_time(level), fewer]
    hurried = slower if settings.fall_speed > GENTLE_SPEED else []
    undug = retuning(level, "dig", [False], text="Count every line, and not only garbage (dig off)")
    usual = [hurried, _dealing(level, "bag", EASIER), _fewer_overhangs(level), _fewer_rows(level), fewer, undug]
    return [*usual, more_time(level) if finding.kind == "blocked" else scaling(level, "lock_delay", MORE[1:4])]


def board_challenges(env: Environment, played: PersonaResult) -> list[Series]:
    level = env.level
    faster, longer = (scaling(level, it, MORE, HARDER) for it in ("fall_speed", "line_target"))
    rules = [_dealing(level, it, HARDER) for it in ("uniform", "no_bars", "snakes")]
    return [faster, _more_rows(level), longer, *rules, less_time(level, played)]
