"""What a designer should look at, in plain words."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from math import inf
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engines.environment import Environment
from engines.game import Game
from engines.route import cell_of
from engines.state import TIMEOUT
from evolution.analysis.deaths import visits_to
from evolution.results.model import Finding, Jump, PersonaResult, Runs
from evolution.results.solution import Solution
from levels.legend import Role

NEARBY = 4  # tiles
LEAST_RATE, LEAST_DEATHS = 0.02, 3
MOST_OF_A_KIND = 30
NEARLY_ALL = 0.97

BLOCKED, TRAP, ABILITY, CROWD, PICKUP = 3.0, 2.0, 1.0, 0.03, 0.025


def place_in_words(env: Environment, x: int, y: int) -> str:
    """A column is enough in a level that runs from one side to the other."""
    length = max((abs(goal - env.spawn[0]) for goal, _ in env.level.cells(Role.GOAL)), default=0)
    runs_across = env.game.is_side_view and length > max(env.level.columns / 2, env.level.rows)
    return f"column {x}" if runs_across else f"column {x}, row {y}"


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


class _Failures(NamedTuple):
    name: str
    never: tuple[str, ...]
    runs: Runs
    x: NDArray[np.int64]
    y: NDArray[np.int64]
    left: NDArray[np.bool_]  # not yet part of a finding

    def near(self, x: int, y: int, cause: int, game: Game) -> NDArray[np.int64]:
        across, down = game.spot_reach or (inf, inf)
        is_near = (abs(self.x - x) <= across) & (abs(self.y - y) <= down)
        is_near |= cause == TIMEOUT  # one finding, wherever the clock caught them
        return np.flatnonzero(self.left & is_near & (self.runs.episodes["cause"] == cause))


def _window_of(env: Environment, jumps: list[Jump], failures: _Failures, run: int) -> str:
    """Of the tight jump that a run was making, or about to make, when it failed."""
    episode = failures.runs.episodes[run]
    x, y = cell_of(int(episode.place), env.level.columns)
    tried = [
        jump
        for jump in jumps
        if jump.takeoff[1] == y
        and abs(jump.takeoff[0] - x) <= NEARBY
        and min(x, jump.landing[0]) - 1 <= episode.x <= max(x, jump.landing[0]) + 2
        and not set(jump.needs) & set(failures.never)
    ]
    widest = max(tried, key=lambda jump: jump.frames, default=None)
    if not (widest and env.game.causes[episode.cause].follows_a_leap):
        return ""
    return f". The jump has a {widest.frames}-frame window ({widest.ms} ms)"


def _trouble_spots(env: Environment, failures: list[_Failures], jumps: list[Jump]) -> Iterator[Finding]:
    for _ in range(3 * MOST_OF_A_KIND):
        ends = np.vstack([np.column_stack([one.x, one.y, one.runs.episodes["cause"]])[one.left] for one in failures])
        if not len(ends):
            return
        spots, counts = np.unique(ends, axis=0, return_counts=True)
        x, y, cause = spots[np.argmax(counts)].tolist()
        rates = []
        for one in failures:
            if len(failed := one.near(x, y, cause, env.game)):
                one.left[failed] = False
                rate = len(failed) / visits_to(one.runs, failed)
                if rate >= LEAST_RATE and len(failed) >= LEAST_DEATHS:
                    rates.append((rate, one, int(failed[np.argmin(abs(one.x[failed] - x))])))
        if rates:
            rates.sort(key=lambda item: -item[0])
            shares = ", ".join(f"{rate:.0%} of {one.name} runs" for rate, one, _ in rates)
            _, worst, run = rates[0]
            window = _window_of(env, jumps, worst, run)
            place = f" at {place_in_words(env, x, y)}" if env.game.spot_reach else ""
            yield Finding(
                kind="deaths",
                severity=min(sum(rate for rate, *_ in rates) / len(failures), 0.999),
                text=f"Players {env.game.causes[cause].phrase}{place}: {shares}{window}",
                x=x,
                y=y,
                persona=worst.name,
                replay=worst.runs.replay(run),
            )


def _crowds(failures: list[_Failures]) -> Iterator[Finding]:
    """Reported at the earliest end of a run that had met the crowd."""
    for one in failures:
        if (crowded := one.runs.episodes["crowded"]).any():
            run = int(np.argmin(np.where(crowded, one.runs.got_to, np.inf)))
            x, y = int(one.x[run]), int(one.y[run])
            text = f"Too many enemies are near at once, at or before column {x}: the farthest wait their turn"
            yield Finding(
                kind="crowd",
                severity=CROWD,
                text=text,
                x=x,
                y=y,
                persona=one.name,
                replay=one.runs.replay(run),
            )
            return


def explain(
    env: Environment,
    solution: Solution,
    is_won: bool,
    results: Mapping[str, PersonaResult],
    jumps: list[Jump],
    own_findings: Callable[[PersonaResult, NDArray[np.bool_]], Iterable[Finding]] = lambda *_: (),
) -> list[Finding]:
    """`own_findings` comes first for each persona, and marks the runs whose failure it explains."""
    findings, failures = list(about_the_solution(solution, env, is_won)), []
    for name, result in results.items():
        spoken_for = result.runs.episodes["won"].copy()
        findings += own_findings(result, spoken_for)
        ends = result.runs.end_cells(env.level.columns, env.level.rows)
        failures.append(_Failures(name, result.persona.never, result.runs, *ends, ~spoken_for))
    findings += _crowds(failures)
    findings += sorted(_trouble_spots(env, failures, jumps), key=lambda spot: -spot.severity)[:MOST_OF_A_KIND]
    return findings
