"""What a designer of `tileworld` should look at, in plain words."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from engines.records import Table
from engines.tileworld.data import COLLISION, FAR
from evolution.analysis.findings import LEAST_DEATHS, LEAST_RATE, NEARLY_ALL
from evolution.results.model import Finding, PersonaResult
from evolution.results.replay import Replay
from evolution.tileworld.matches import MatchRunner, steps_from_a_start

WORST_TROUBLE = 0.999  # a severity of 1 is for faults in the level
WALLED_OFF, NOTE = 1.0, 0.02
IDLE_SHARE = 0.2  # of the points: a player who gathers less has little to do
SELDOM = 0.1  # of the matches
LONG_THOUGHT = 0.25  # of the moves
TOTAL = "Total"  # the label of a score


class Measured(NamedTuple):
    result: PersonaResult
    matches: Table
    collisions: Table  # [spot] -> a `Tally`


def _walled_off(runner: MatchRunner) -> Iterator[Finding]:
    lottery = runner.arena.lottery
    lost = lottery[steps_from_a_start(runner.arena)[lottery] == FAR]
    if 0 < len(lost) < len(lottery):
        x, y = runner.cell_at(int(np.bincount(lost).argmax()))
        text = (
            f"{max(len(lost) / len(lottery), 0.01):.0%} of the coins land where nobody can go, such as column {x}, "
            f"row {y}, and keep others from appearing. Open a way in, or paint gravel or wall there"
        )
        yield Finding(kind="walled off", severity=WALLED_OFF, text=text, x=x, y=y)


def _failures(teams: Mapping[str, Measured], through_collisions: bool) -> dict[str, np.ndarray]:
    """The runs of each team that failed so often enough to mention, the commonest first."""
    found = {}
    for name, team in teams.items():
        episodes = team.result.runs.episodes
        runs = np.flatnonzero(~episodes["won"] & ((episodes["cause"] == COLLISION) == through_collisions))
        if len(runs) >= max(LEAST_DEATHS, LEAST_RATE * len(episodes)):
            found[name] = runs
    return dict(sorted(found.items(), key=lambda item: -len(item[1])))


def _severity(teams: Mapping[str, Measured], failures: dict[str, np.ndarray]) -> float:
    attempts = sum(team.result.attempts for team in teams.values())
    return min(sum(map(len, failures.values())) / attempts, WORST_TROUBLE)


def _shortfalls(runner: MatchRunner, teams: Mapping[str, Measured]) -> Iterator[Finding]:
    if failures := _failures(teams, through_collisions=False):
        gaps = {name: runner.target - teams[name].result.scores[TOTAL].values[runs] for name, runs in failures.items()}
        shares = [
            f"{len(gap) / teams[name].result.attempts:.0%} of {name} attempts, typically by {np.median(gap):.0f}"
            for name, gap in gaps.items()
        ]
        name, runs = next(iter(failures.items()))
        worst = teams[name].result
        hottest = max(worst.heat or (), key=lambda spot: spot.amount, default=None)
        x, y = (hottest.x, hottest.y) if hottest else runner.env.spawn
        text = f"Teams fall short of {runner.target}: {'; '.join(shares)}"
        if (reached := int(np.quantile(worst.scores[TOTAL].values, SELDOM, method="lower"))) > 0:
            text += f". {name} reaches a target score of {reached} nine times in ten"
        text += f". Coins expire most at column {x}, row {y}" * bool(hottest)
        replay = worst.runs.replay(int(runs[np.argsort(gaps[name], kind="stable")[len(runs) // 2]]))
        yield Finding(
            kind="deaths", severity=_severity(teams, failures), text=text, x=x, y=y, persona=name, replay=replay
        )


def _collisions(runner: MatchRunner, teams: Mapping[str, Measured]) -> Iterator[Finding]:
    if failures := _failures(teams, through_collisions=True):
        shares = [
            f"{len(runs) / teams[name].result.attempts:.0%} of {name} attempts" for name, runs in failures.items()
        ]
        name = next(iter(failures))
        spot = int(teams[name].collisions["amount"].argmax())
        (x, y), tally = runner.cell_at(spot), teams[name].collisions[spot]
        text = (
            f"Teams fall short only through collisions: {', '.join(shares)}. "
            f"The commonest place is column {x}, row {y}, where a lane would let them pass"
        )
        whole = teams[name].result.runs.replay(tally.match)
        replay = Replay.of(whole.actions[: tally.move * runner.move_frames], runner.env.spawn, whole.seed)
        yield Finding(
            kind="collision", severity=_severity(teams, failures), text=text, x=x, y=y, persona=name, replay=replay
        )


def _about_the_best(runner: MatchRunner, teams: Mapping[str, Measured]) -> Iterator[Finding]:
    """What even the strongest team shows."""
    name, best = max(teams.items(), key=lambda item: item[1].result.scores[TOTAL].summary["mean"])
    matches, runs = best.matches, best.result.runs
    replay = runs.replay(runs.typical())
    gathered = (matches["scores"] + (matches["collisions"] * runner.arena.rules.penalty)[:, None]).sum(axis=0)
    idler = int(gathered.argmin())
    x, y = runner.cell_at(runner.arena.rules.starts[idler])
    if gathered[idler] < IDLE_SHARE * gathered.sum():
        share = gathered[idler] / gathered.sum()
        text = f"Player {idler + 1} has little to do: it gathers {share:.0%} of the points of the best team, {name}"
        text += ". Move its start, or paint moss near it"
        yield Finding(kind="idle", severity=IDLE_SHARE - share, text=text, x=x, y=y, persona=name, replay=replay)
    x, y = runner.env.spawn
    if (share := matches["moves_lost"].mean() / (2 * runner.moves)) > LONG_THOUGHT:
        text = f"The best team, {name}, stands thinking for {share:.0%} of its moves. A person pays no such cost"
        text += ", so lower the thinking cost"
        yield Finding(kind="thinking", severity=NOTE, text=text, x=x, y=y, persona=name, replay=replay)
    if len(teams) > 1 and all(team.result.clear_rate >= NEARLY_ALL for team in teams.values()):
        middle = best.result.scores[TOTAL].summary["median"]
        text = f"Every team reaches the target of {runner.target}. At {middle:.0f}, {name} would fail half of the time"
        yield Finding(kind="easy", severity=NOTE, text=text, x=x, y=y)


def findings_of(runner: MatchRunner, teams: Mapping[str, Measured]) -> list[Finding]:
    about_play = (_shortfalls, _collisions, _about_the_best) if teams else ()
    return [*_walled_off(runner), *(finding for find in about_play for finding in find(runner, teams))]
