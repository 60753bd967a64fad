"""People's plays as one more persona's result."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import ConfigDict, SkipValidation

from engines.environment import Environment
from engines.episodes import Episode, Point, Press
from engines.records import table
from engines.route import NOWHERE
from engines.state import FIRST_OWN_CAUSE, FRAMES_PER_SECOND, STALL
from evolution.analysis.metrics import Metrics, grade
from evolution.analysis.statistics import wilson
from evolution.people.plays import Play, PlayedLevel
from evolution.people.progress import Course, resampled
from evolution.people.store import Group, PlayStore
from evolution.results.model import Cost, DeathSpot, PersonaResult, ProbeResult, Route, Runs
from evolution.routes.clustering import find_routes
from evolution.settings.personas import Persona
from levels.bands import Bands
from levels.legend import Role

PEOPLE, YOU, OLDER = "people", "you", " (older version)"
OLDER_NAMES = frozenset({PEOPLE + OLDER, YOU + OLDER})
PERSONAS = {
    PEOPLE: Persona(colour="#ff7a5c", description="Testers and players, from the plays that were imported."),
    YOU: Persona(colour="#dddddd", description="Your own attempts in the studio."),
}
MOST_ROUTE_PLAYS = 400  # wins, evenly chosen, from which the routes are found
UNKNOWN = -1  # pickups


class PlayedRuns(Runs):
    """They have no log of presses: each play holds its own, if it has any. Frames are 0 where they are unknown."""

    plays: SkipValidation[Sequence[Any]]
    has_path: SkipValidation[Any]

    def _merit(self) -> NDArray[np.float64]:
        wins = 1 + 1 / np.maximum(self.episodes["frames"], 1)
        return np.asarray(np.where(self.episodes["won"], wins, self.got_to))

    def _ranked(self) -> NDArray[np.int64]:
        """Those worth watching, from earliest failure to quickest win."""
        worth = 2 * self.is_whole + self.has_path
        runs = np.flatnonzero(worth == worth.max())
        return runs[np.argsort(self._merit()[runs], kind="stable")]

    def typical(self) -> int:
        return int((ranked := self._ranked())[len(ranked) // 2])

    def best(self) -> int:
        return int(self._ranked()[-1])

    def fastest(self) -> int | None:
        return best if self.episodes["won"][best := self.best()] else None


class People(PersonaResult):
    """It takes no part in a level's difficulty, findings or gate, and is never stored."""

    model_config = ConfigDict(arbitrary_types_allowed=True)

    runs: PlayedRuns
    env: Environment  # the level on which it is shown
    course: Course
    is_older: bool
    groups: SkipValidation[Sequence[Group]]


def _course(env: Environment, plays: Sequence[Play], ends: NDArray[np.float64]) -> Course:
    """The path of a win of middling length, or else a straight line to where people won or should have."""
    if paths := sorted((it for it in plays if it.outcome == "won" and it.path and it.is_from_spawn), key=_length):
        return Course(paths[len(paths) // 2].points[:, 1:])
    spawn, wins = np.add(env.spawn, 0.5), ends[[it.outcome == "won" for it in plays]]
    goals = wins if len(wins) else np.reshape(env.level.cells(Role.GOAL), (-1, 2)) + 0.5
    end = goals[np.argmin(np.hypot(*(goals - spawn).T))] if len(goals) else ends[np.argmax(np.hypot(*(ends - spawn).T))]
    return Course(np.array([spawn, end]))


def _length(play: Play) -> int:
    return len(play.path)


def _runs(env: Environment, plays: Sequence[Play]) -> tuple[PlayedRuns, Course]:
    episodes, ends = table(Episode, len(plays)), np.array([(it.x, it.y) for it in plays])
    episodes["x"], episodes["y"], episodes["first_remaining"] = *ends.T, NOWHERE
    episodes["won"] = [it.outcome == "won" for it in plays]
    episodes["cause"] = [STALL if it.outcome == "quit" else FIRST_OWN_CAUSE for it in plays]
    episodes["frames"] = [round((it.seconds or 0) * FRAMES_PER_SECOND) for it in plays]
    episodes["pickups"] = [UNKNOWN if it.pickups is None else it.pickups for it in plays]
    episodes["first_section"] = [not it.is_from_spawn for it in plays]
    course, restarts = _course(env, plays, ends), np.flatnonzero(episodes["first_section"])
    starts = np.reshape([plays[it].points[0, 1:] if plays[it].path else ends[it] for it in restarts.tolist()], (-1, 2))
    episodes["start"]["column"], episodes["start"]["row"] = env.spawn
    episodes["start"]["column"][restarts], episodes["start"]["row"][restarts] = starts.T
    began_at = np.zeros(len(plays), np.float32)
    began_at[restarts] = course.along(starts) / course.length
    got_to = np.maximum(np.where(episodes["won"], 1, course.along(ends) / course.length), began_at).astype(np.float32)
    has_path = np.array([bool(it.path) for it in plays])
    parts = {"began_at": began_at, "got_to": got_to, "plays": plays, "has_path": has_path}
    return PlayedRuns(episodes=episodes, presses=table(Press, 0), **parts), course


def _deaths(env: Environment, runs: PlayedRuns) -> list[DeathSpot]:
    """Causes are in the words of whoever logged them, and there may be 100,000 runs: hence not `death_spots`."""
    failed = np.flatnonzero(~runs.episodes["won"])
    failed = failed[np.argsort(-runs.got_to[failed], kind="stable")]
    x, y = (it[failed].tolist() for it in runs.end_cells(env.level.columns, env.level.rows))
    causes = [runs.plays[it].cause or runs.plays[it].outcome for it in failed.tolist()]
    spots, points = list(zip(x, y, causes, strict=True)), runs.got_to[failed]
    reached = np.searchsorted(np.sort(runs.began_at), points, "right") - np.searchsorted(np.sort(runs.got_to), points)
    visits = dict(zip(spots, reached.tolist(), strict=True))  # of each spot's earliest failure
    return [
        DeathSpot(x=spot[0], y=spot[1], cause=spot[2], count=count, visits=max(visits[spot], count))
        for spot, count in sorted(Counter(spots).items(), key=lambda item: (-item[1], item[0]))
    ]


def _routes(env: Environment, runs: PlayedRuns, course: Course) -> list[Route]:
    """Those of the wins that have a path. If nobody won, that of the best attempt."""
    chosen = np.flatnonzero(runs.has_path & runs.is_whole & runs.episodes["won"])
    if not len(chosen) and (runs.episodes["won"][runs.is_whole].any() or not runs.has_path[runs.best()]):
        return []
    chosen = chosen[:: -(-len(chosen) // MOST_ROUTE_PLAYS)] if len(chosen) else np.array([runs.best()])
    paths, episodes = [resampled(runs.plays[it].points[:, 1:])[0] for it in chosen.tolist()], runs.episodes[chosen]
    episodes["point_count"] = [len(it) for it in paths]
    episodes["first_point"] = episodes["point_count"].cumsum() - episodes["point_count"]
    points = table(Point, len(joined := np.concatenate(paths)))
    points["x"], points["y"], points["remaining"] = *joined.T, course.length - course.along(joined)
    sample = Runs(episodes=episodes, presses=runs.presses, began_at=runs.began_at[chosen], got_to=runs.got_to[chosen])
    return [it.model_copy(update={"run": int(chosen[it.run])}) for it in find_routes(env.level, sample, points)]


def _cost(runs: PlayedRuns) -> Cost | None:
    """All the time played and all the failures, for each win. Restarts from a checkpoint count too."""
    frames, wins = runs.episodes["frames"], int(runs.episodes["won"].sum())
    if not frames.all():
        return None
    seconds, deaths = float(frames.sum()) / FRAMES_PER_SECOND, len(frames) - wins
    return Cost(seconds=seconds / wins if wins else None, deaths=deaths / wins if wins else None, costliest=None)


def summarise(env: Environment, who: str, plays: Sequence[Play], groups: Sequence[Group] = ()) -> People:
    (runs, course), is_older = _runs(env, plays), plays[0].version != env.level.fingerprint
    whole = runs.episodes[runs.is_whole]
    rate = float(whole["won"].mean()) if len(whole) else 0.0
    return People(
        persona=PERSONAS[who].model_copy(update={"name": who + OLDER * is_older}),
        attempts=len(whole),
        clear_rate=rate,
        interval=wilson(rate, len(whole)) if len(whole) else (0, 1),
        difficulty=None,
        deaths=_deaths(env, runs),
        routes=_routes(env, runs, course),
        sections=[],
        runs=runs,
        learning_seconds=0,
        cost=_cost(runs),
        env=env,
        course=course,
        is_older=is_older,
        groups=groups,
    )


def store_of(who: str, played: PlayedLevel) -> PlayStore:
    return PlayStore.own() if who == YOU else PlayStore.imported(played.project)


def people_of(played: PlayedLevel, env: Environment, who: str = PEOPLE, known: Sequence[People] = ()) -> list[People]:
    """Those who played the level as it is, and then those who played another version. Either may be missing.

    `known` are earlier answers, which spare an edit the work of reading the same older plays again.
    """
    store, found = store_of(who, played), []
    groups = store.groups(played)
    for is_older in (False, True):
        own = [it for it in groups if (it.version != env.level.fingerprint) == is_older]
        wanted = who + OLDER * is_older, own, env.level.tiles.shape
        if same := [it for it in known if (it.persona.name, it.groups, it.env.level.tiles.shape) == wanted]:
            found.append(same[0].model_copy(update={"env": env}))
        elif own and (plays := store.plays(own)):
            found.append(summarise(env, who, plays, own))
    return found


def known_grades(result: PersonaResult, metrics: Metrics, bands: Bands) -> dict[str, str]:
    """Without the bands that need the times or the paths of wins, if a real game's log has none."""
    needs = {"challenge": metrics.win_seconds, "diversity": metrics.strategies}
    unknown = [band for band, it in needs.items() if it is None and isinstance(result, People) and result.clear_rate]
    return {band: word for band, word in grade(metrics, bands).items() if band not in unknown}


def named_apart(people: Sequence[People], taken: Sequence[str]) -> list[People]:
    """A bot keeps its name, even if that is `people`."""

    def renamed(one: People) -> People:
        return one.model_copy(update={"persona": one.persona.model_copy(update={"name": f"real {one.persona.name}"})})

    return [renamed(it) if it.persona.name in taken else it for it in people]


def beside(result: ProbeResult, people: Sequence[People]) -> ProbeResult:
    """Only for showing: with those who played the level as it is, as one more persona."""
    shown = named_apart([it for it in people if it.attempts and not it.is_older], list(result.personas))
    return result.model_copy(update={"personas": result.personas | {it.persona.name: it for it in shown}})
