"""What a designer should look at, in plain words."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from engines.environment import Environment
from engines.graph import Integers
from engines.route import NOWHERE
from engines.state import STALL
from evolution.analysis.culprits import what_to_change
from evolution.analysis.phrases import mistakes_in_words, shares_in_words, window_in_words
from evolution.analysis.trouble import NO_ROWS, Failures, Trouble, rows_by
from evolution.results.model import MISTAKES, Finding, Jump, PersonaResult, Share
from evolution.results.replay import Replay
from evolution.results.solution import Solution
from levels.legend import Role
from levels.shapes import Cell

NEARBY = 4  # tiles
LEAST_RATE, LEAST_DEATHS = 0.02, 3
MOST_OF_A_KIND = 30
NEARLY_ALL = 0.97

BLOCKED, TRAP, ABILITY, CROWD, PICKUP, HEAT = 3.0, 2.0, 1.0, 0.03, 0.025, 0.01


@lru_cache(maxsize=1)
def _runs_across(env: Environment) -> bool:
    length = max((abs(goal - env.spawn[0]) for goal, _ in env.level.cells(Role.GOAL)), default=0)
    return env.game.is_side_view and length > max(env.level.columns / 2, env.level.rows)


def place_in_words(env: Environment, x: int, y: int, shares_its_column: bool = False) -> str:
    """A column is mostly enough in a level that runs from one side to the other."""
    return f"column {x}" if _runs_across(env) and not shares_its_column else f"column {x}, row {y}"


def about_the_solution(solution: Solution, env: Environment, is_won: bool) -> Iterator[Finding]:
    if not is_won:
        x, y = solution.farthest or env.spawn
        if obstacle := solution.obstacle:
            text, x, y = obstacle.text, obstacle.x, obstacle.y
        elif solution.verdict == "no-route":
            text = f"No route to the goal: players can get as far as column {x}, row {y}"
        else:
            text = f"No win found, though one is not ruled out: the search got to column {x}, row {y}"
        yield Finding(kind="blocked", severity=BLOCKED, text=text, x=x, y=y, replay=solution.replay)
    for trap in solution.traps:
        fate = (
            "without the key or move that is needed can never go back for it"
            if trap.lacks_a_key
            else "lives on, but can never finish"
        )
        text = f"Trap at {place_in_words(env, trap.x, trap.y)}: a player who gets here {fate}"
        yield Finding(kind="trap", severity=TRAP, text=text, x=trap.x, y=trap.y, replay=trap.replay)
    pickups = list(solution.unreachable) if is_won else []
    for _ in range(MOST_OF_A_KIND):
        if pickups:
            x, y = pickups[0]
            rest = [cell for cell in pickups if max(abs(cell[0] - x), abs(cell[1] - y)) > 2 * NEARBY]
            count, pickups = len(pickups) - len(rest), rest
            what = f"A {solution.pickup}" if count == 1 else f"{count} {solution.pickup}s"
            text = f"{what} at {place_in_words(env, x, y)} cannot be reached"
            yield Finding(kind="pickup", severity=PICKUP, text=text, x=x, y=y)


def _matters(share: Share) -> bool:
    return share.rate >= LEAST_RATE and share.failures >= LEAST_DEATHS


def _what_happens(env: Environment, trouble: Trouble, jump: Jump | None, jumps: Sequence[Jump]) -> str:
    fate = env.game.causes[trouble.cause].phrase
    if jump is None:
        return f"{fate} at {place_in_words(env, *trouble.cells[0])}" if env.game.spot_reach else fate
    x, y = jump.takeoff
    place = place_in_words(env, x, y, any(it.takeoff[0] == x and it.takeoff[1] != y for it in jumps))
    if trouble.cause == STALL and trouble.cells[0][1] == jump.takeoff[1]:
        return f"{fate} before the jump at {place}"
    if 2 * trouble.mistakes[MISTAKES.index("hit")] > trouble.mistakes.total():
        is_knocked_off = env.game.causes[trouble.cause].name in ("pit", "stall")
        return f"are hit on the jump at {place}, and {fate}" if is_knocked_off else f"{fate} on the jump at {place}"
    return f"miss the jump at {place} ({mistakes_in_words(trouble.mistakes)}) and {fate}"


def _about_failures(
    env: Environment, failures: Failures, rows: Integers, jump: Jump | None, jumps: Sequence[Jump], personas: int
) -> Finding:
    trouble = failures.trouble(rows)
    serious = [it for it in trouble.shares if _matters(it)]
    named, (x, y) = serious or trouble.shares, jump.takeoff if jump else trouble.cells[0]
    cause, example = env.game.causes[trouble.cause].name, failures.example(rows, trouble, named[0].persona)
    more = window_in_words(jump) if jump else what_to_change(env, cause, example) if serious else ""
    return Finding(
        kind="deaths",
        severity=min(sum(it.rate for it in named) / personas, 0.999),
        text=f"Players {_what_happens(env, trouble, jump, jumps)}: {shares_in_words(named)}{more}",
        x=x,
        y=y,
        persona=named[0].persona,
        replay=example,
        cause=cause,
        jump=jump,
        shares=trouble.shares,
        cells=trouble.cells,
        is_minor=not serious,
    )


def _with_failures(env: Environment, finding: Finding, failures: Failures, rows: Integers) -> Finding:
    if not len(rows):
        return finding
    shares, cause, cells, _ = failures.trouble(rows)
    return finding.model_copy(update={"cause": env.game.causes[cause].name, "shares": shares, "cells": cells})


def _jump_from(jumps: list[Jump], finding: Finding) -> int:
    """The nearest jump that starts on the finding's floor, or NOWHERE."""
    near = [
        (distance, number)
        for number, it in enumerate(jumps)
        if it.takeoff[1] == finding.y and it.takeoff_floor[0] <= finding.x <= it.takeoff_floor[1]
        if (distance := abs(it.takeoff[0] - finding.x)) <= NEARBY
    ]
    return min(near, default=(0, NOWHERE))[1]


def _crowds(env: Environment, results: Mapping[str, PersonaResult]) -> Iterator[Finding]:
    """Reported at the earliest end of a run that had met the crowd."""
    for name, result in results.items():
        runs = result.runs
        if (crowded := runs.episodes["crowded"]).any():
            run = int(np.argmin(np.where(crowded, runs.got_to, np.inf)))
            x, y = (int(it[run]) for it in runs.end_cells(*env.grid))
            text = f"Too many enemies are near at once, at or before column {x}: the farthest wait their turn"
            yield Finding(kind="crowd", severity=CROWD, text=text, x=x, y=y, persona=name, replay=runs.replay(run))
            return


def about_heat(env: Environment, results: Mapping[str, PersonaResult], what: str) -> Iterator[Finding]:
    """For a game with a heatmap of its own: a minor finding for each hot patch. `what` is the heat's name."""
    left = sorted(((it, name) for name, one in results.items() for it in one.heat or ()), key=lambda it: -it[0].amount)
    while left:
        (hottest, persona), amounts, cells, rest = left[0], Counter[str](), dict[Cell, None](), []
        for spot, name in left:
            if max(abs(spot.x - hottest.x), abs(spot.y - hottest.y)) <= NEARBY:
                amounts.update({name: spot.amount})
                cells[spot.x, spot.y] = None
            else:
                rest.append((spot, name))
        whole, left = results[persona].runs.replay(hottest.run), rest
        each = ", ".join(f"{amount:.1f} for {name}" for name, amount in amounts.most_common())
        where = f"on {len(cells)} hot cells around" if len(cells) > 1 else "at"
        yield Finding(
            kind="heat",
            severity=HEAT,
            text=f"{what} {where} column {hottest.x}, row {hottest.y}, in an average attempt: {each}",
            x=hottest.x,
            y=hottest.y,
            persona=persona,
            replay=Replay.of(whole.actions[: hottest.frame + 1], env.spawn, whole.seed),
            cells=list(cells),
            is_minor=True,
        )


def explain(
    env: Environment,
    solution: Solution,
    is_won: bool,
    results: Mapping[str, PersonaResult],
    jumps: list[Jump],
    own_findings: Callable[[PersonaResult, NDArray[np.bool_]], Iterable[Finding]] = lambda *_: (),
) -> list[Finding]:
    """Each failure counts in one finding. `own_findings` comes first, and marks the runs that each of its explains."""
    findings, failures = list(about_the_solution(solution, env, is_won)), Failures(env, results)
    is_left, own = np.ones(len(failures.jump), bool), []
    for number, result in enumerate(results.values()):
        spoken_for = result.runs.episodes["won"].copy()
        for finding in own_findings(result, spoken_for):
            rows = failures.rows_of(number, spoken_for)
            own.append((finding, rows[is_left[rows]]))
            is_left[rows] = False
    for finding, rows in own:
        if (number := _jump_from(jumps, finding)) != NOWHERE:  # it speaks for the others who fail that jump too
            others, text = np.flatnonzero(is_left & (failures.jump == number)), finding.text
            if len(others) and (serious := list(filter(_matters, failures.trouble(others).shares))):
                text += f". Others miss the jump too: {shares_in_words(serious)}"
            finding = finding.model_copy(update={"jump": jumps[number], "text": text})
            is_left[others], rows = False, np.concatenate([rows, others])
        findings.append(_with_failures(env, finding, failures, rows))

    left = np.flatnonzero(is_left)
    by_jump = {number: left[rows] for number, rows in rows_by(failures.jump[left]).items()}
    spots = [(rows, None) for rows in failures.spots(by_jump.pop(NOWHERE, NO_ROWS))]
    groups = [(rows, jumps[number]) for number, rows in by_jump.items()]
    found = [_about_failures(env, failures, rows, it, jumps, len(results)) for rows, it in (*groups, *spots)]
    found.sort(key=lambda it: (it.is_minor, -it.severity))
    found[MOST_OF_A_KIND:] = [it.model_copy(update={"is_minor": True}) for it in found[MOST_OF_A_KIND:]]
    return [*findings, *_crowds(env, results), *found]
