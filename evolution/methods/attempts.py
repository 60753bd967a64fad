"""Results from plain attempts, for a game in which a level is played whole and has no sections."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engines.environment import Actions, Environment
from engines.episodes import FRAMES_PER_POINT, Episode, Press
from engines.records import concatenated, table
from engines.route import NOWHERE
from engines.state import FRAMES_PER_SECOND, PLAYING, STALL, WON
from evolution.analysis.deaths import death_spots
from evolution.analysis.retries import cost_of_whole_attempts
from evolution.analysis.statistics import (
    DECIMALS,
    difficulty_of,
    floored,
    learners_variance,
    shortfall,
    widened_interval,
)
from evolution.jobs import NEVER, Stop
from evolution.methods.probe import Learner, Probe
from evolution.results.model import WHOLE_LEVEL, PersonaResult, Route, Runs, Score, SectionResult
from evolution.results.replay import Replay
from evolution.results.solution import Solution
from evolution.settings.personas import Persona

BATCH_ATTEMPTS = 30


class Attempt(NamedTuple):
    """From the spawn. If the game is still on after the last action, the player has given up: a stall."""

    seed: int
    actions: Actions
    got_to: float  # the share of the task done, from 0 to 1
    learner: int = 0


def played_back(env: Environment, attempts: Sequence[Attempt], stop: Stop = NEVER) -> Runs:
    """The ends come from the rules themselves, so no figure can disagree with its replay."""
    episodes, presses = table(Episode, len(attempts)), [table(Press, 0)]
    episodes["start"] = env.starts([attempt.seed for attempt in attempts])
    ends = env.blank(len(attempts))
    for run, attempt in enumerate(attempts):
        stop.check()
        states = env.start(episodes["start"][run])
        env.advance(states, attempt.actions)
        ends[run] = states[0]
        presses.append(Replay.of(attempt.actions[: states["frame"][0]], env.spawn).presses)
    for name in ("x", "y", "advance", "harm", "pickups", "kills"):
        episodes[name] = ends[name]
    episodes["frames"], episodes["won"] = ends["frame"], ends["status"] == WON
    episodes["cause"] = np.where(ends["status"] == PLAYING, STALL, ends["cause"])
    episodes["team"], episodes["first_remaining"] = [attempt.learner for attempt in attempts], NOWHERE
    episodes["press_count"] = [len(own) for own in presses[1:]]
    episodes["first_press"] = episodes["press_count"].cumsum() - episodes["press_count"]
    got_to = np.where(episodes["won"], 1, [attempt.got_to for attempt in attempts]).clip(0, 1).astype(np.float32)
    return Runs(episodes=episodes, presses=concatenated(presses), began_at=np.zeros_like(got_to), got_to=got_to)


def usual_route(env: Environment, runs: Runs) -> Route:
    """The path of the win of middling speed, or else of the farthest attempt."""
    wins = np.flatnonzero(runs.episodes["won"])
    ranked = wins[np.argsort(runs.episodes["frames"][wins], kind="stable")]
    run = int(ranked[len(ranked) // 2]) if len(wins) else runs.best()
    replay = runs.replay(run)
    trace = env.advance(replay.start(env), replay.actions)[::FRAMES_PER_POINT]
    points = np.column_stack([trace["x"], trace["y"]]).astype(np.float32).ravel()
    return Route(share=float(len(wins) > 0), seconds=replay.frames / FRAMES_PER_SECOND, run=run, points=points)


def in_batches(seeds: NDArray[np.int64]) -> list[NDArray[np.int64]]:
    return np.split(seeds, range(BATCH_ATTEMPTS, len(seeds), BATCH_ATTEMPTS))


def scores_of(values: Mapping[str, NDArray[Any]]) -> dict[str, Score]:
    return {label: Score(values=own.astype(np.float32)) for label, own in values.items() if len(own)}


def summarise(
    probe: Probe[Any, Any], persona: Persona, learners: Sequence[Learner[Any]], made: Sequence[Attempt]
) -> PersonaResult:
    """Without routes, scores or a heatmap of the game's own, which the caller can add to a copy."""
    env, runs = probe.env, played_back(probe.env, made, probe.context.stop)
    wins, attempts = runs.episodes["won"], len(runs.episodes)
    rate, spread = float(wins.mean()), learners_variance(wins, runs.episodes["team"])
    share_left = 1 - float(runs.got_to[~wins].mean(dtype=float)) if rate < 1 else 0.0
    section = SectionResult(
        key=env.level.fingerprint,
        label=WHOLE_LEVEL,
        entry=env.spawn,
        exit=env.spawn,
        weight=1,
        pass_rate=rate,
        difficulty=round(difficulty_of(rate) + shortfall(rate, share_left), DECIMALS),
        variance=(rate * (1 - rate) / attempts + spread) / (floored(rate) * math.log(2)) ** 2,
        curves=[it.learned.curve for it in learners],
    )
    return PersonaResult(
        persona=persona,
        attempts=attempts,
        clear_rate=rate,
        interval=widened_interval(rate, attempts, spread / floored(rate) ** 2),
        difficulty=section.difficulty,
        deaths=death_spots(env, runs),
        routes=[],
        sections=[section],
        runs=runs,
        learning_seconds=sum(it.learned.seconds for it in learners),
        cost=cost_of_whole_attempts(runs),
    )


def unplayed(persona: Persona, solution: Solution) -> PersonaResult:
    """For a level on which there is no point in trying."""
    nothing = np.zeros(0, np.float32)
    return PersonaResult(
        persona=persona,
        attempts=0,
        clear_rate=0,
        interval=(0, 0 if solution.verdict == "no-route" else 1),
        difficulty=None,
        deaths=[],
        routes=[],
        sections=[],
        runs=Runs(episodes=table(Episode, 0), presses=table(Press, 0), began_at=nothing, got_to=nothing),
        learning_seconds=0,
    )
