"""Everything that a probe finds. Positions are tiles from the top left, from 0."""

from collections.abc import Callable
from functools import cached_property
from operator import methodcaller
from typing import Annotated, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, JsonValue

from engines.episodes import Episode
from engines.records import Int, Record, Single, Table, table
from engines.route import NOWHERE, cell_of
from engines.state import FRAMES_PER_SECOND, STALL
from evolution.results.coverage import Coverage
from evolution.results.replay import Presses, Replay, Result, stored_as
from evolution.results.solution import Solution, Verdict
from evolution.seeds import key_of
from evolution.settings.personas import Persona, rated_personas
from levels.shapes import Cell

Singles = Annotated[NDArray[np.float32], *stored_as(np.float32)]
Gait = Literal["walk", "sprint", "dash"]

WHOLE_LEVEL = "whole level"  # the label of a level's only section
MISTAKES = ("early", "late", "short", "long", "hit")


class Exam(Result):
    """The tries at its section of a learner's best player so far. Generation 0 is before any practice."""

    generation: int
    tries: int
    passes: int


class Curve(Result):
    """One learner's generations."""

    best: list[float]
    mean: list[float]
    win_share: list[float]
    progress: list[float]  # the best share of the route
    exams: list[Exam] = []


class SectionResult(Result):
    key: str  # equal for sections that play alike, wherever they are
    label: str
    entry: Cell
    exit: Cell
    weight: float  # the share of attempts whose route goes through it
    pass_rate: float
    difficulty: float
    variance: float  # of `difficulty`, from chance in attempts and learners
    curves: list[Curve]
    first_try: float | None = None  # the pass rate before practice; None if the method does not measure it


class CostliestSection(Result):
    label: str
    entry: Cell
    exit: Cell
    seconds: float | None  # that would be saved if nobody failed there


class Cost(Result):
    """Expected until a win, with a retry after each failure. None if the attempts show no way to one."""

    seconds: float | None
    deaths: float | None
    costliest: CostliestSection | None


class DeathSpot(Result):
    x: int
    y: int
    cause: str
    count: int
    visits: int  # runs that played this point of the route
    after_restart: int = 0  # of `count`, the runs that did not begin at the spawn


class HeatSpot(Result):
    """For a game whose heatmap shows something other than failures."""

    x: int
    y: int
    amount: float  # for each attempt
    run: int  # an example, and its moment
    frame: int


class Score(Result):
    """One figure of each attempt that has it, such as a lap time."""

    values: Singles

    @property
    def summary(self) -> dict[str, float]:
        """The deviation is the sample's."""
        values = self.values.astype(float)
        deviation = float(values.std(ddof=1)) if len(values) > 1 else 0.0
        return {"mean": float(values.mean()), "median": float(np.median(values)), "sd": deviation}


class Route(Result):
    share: float  # of the wins; 0 for the farthest attempt of a persona that never won
    seconds: float
    run: int  # a typical one
    points: Singles  # x, y, x, y...
    attempts: int | None = None  # that set out on it, if attempts are given their routes beforehand
    clear_rate: float | None = None  # of those


class Runs(Result):
    """Every measured episode: whole attempts from the spawn, and their restarts after a failure."""

    episodes: Annotated[Table, *stored_as(Episode)]
    presses: Presses
    began_at: Singles  # shares of the route
    got_to: Singles

    @property
    def is_whole(self) -> NDArray[np.bool_]:
        return np.asarray(self.episodes["first_section"] == 0)

    def replay(self, run: int) -> Replay:
        return Replay.logged(self.episodes[run], self.presses)

    def end_cells(self, columns: int, rows: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """A fall out of the level counts for the bottom row, and getting stuck for the last place stood on."""
        episodes = self.episodes
        is_stuck = ~episodes["won"] & (episodes["cause"] == STALL) & (episodes["first_remaining"] != NOWHERE)
        x, y = np.where(is_stuck, cell_of(episodes["place"], columns), np.floor([episodes["x"], episodes["y"]])).astype(
            np.int64
        )
        return np.clip(x, 0, columns - 1), np.clip(y, 0, rows - 1)

    def typical(self) -> int:
        """The middle one of the whole attempts, ranked from earliest failure to quickest win."""
        whole = np.flatnonzero(self.is_whole)
        return int(whole[np.argsort(self._merit()[whole], kind="stable")[len(whole) // 2]])

    def best(self) -> int:
        """The whole attempt that got farthest, then gathered most."""
        scores = self.got_to.astype(float) + self.episodes["won"] * (1.0 + self.episodes["pickups"])
        return int(np.argmax(np.where(self.is_whole, scores, -1)))

    def fastest(self) -> int | None:
        wins = np.flatnonzero(self.is_whole & self.episodes["won"])
        return int(wins[np.argmin(self.episodes["frames"][wins])]) if len(wins) else None

    def _merit(self) -> NDArray[np.float64]:
        return np.asarray(np.where(self.episodes["won"], 1 + 1 / self.episodes["frames"], self.got_to))


ATTEMPTS: dict[str, Callable[[Runs], int | None]] = {it: methodcaller(it) for it in ("typical", "best", "fastest")}


class Miss(Record):
    """A run whose failure is a jump's fault."""

    run: Int
    jump: Int  # its index in the result's `jumps`
    mistake: Int  # its index in MISTAKES
    margin: Single  # tiles; NaN if the mistake has no size
    column: Int  # from which it took off
    row: Int
    first_frame: Int  # of the flight
    last_frame: Int


class PersonaResult(Result):
    persona: Persona
    attempts: int
    clear_rate: float
    interval: tuple[float, float]
    difficulty: float | None
    deaths: list[DeathSpot]
    routes: list[Route]
    sections: list[SectionResult]
    runs: Runs
    learning_seconds: float
    cost: Cost | None = None
    scores: dict[str, Score] = {}
    heat: list[HeatSpot] | None = None  # None if the heatmap shows the deaths
    genomes: JsonValue = None  # of its learners, if its method needs them to show how it thinks
    misses: Annotated[Table, *stored_as(Miss)] = Field(default_factory=lambda: table(Miss, 0))


class Jump(Result):
    """A leap that is tight, cannot be walked, or is failed. Leaps over one gap from one floor are one jump."""

    takeoff: Cell
    landing: Cell
    needs: tuple[str, ...]  # the controls held for it
    gait: Gait = "walk"  # the slowest that makes it, whoever plays
    air_moves: tuple[str, ...] = ()  # "air jump" and "air dash", if no plain jump at that gait was found to make it
    frames: int | None = None  # in a row on which it can be started at that gait, if they are few
    takeoff_floor: tuple[int, int]  # the first and last columns
    landing_floor: tuple[int, int]
    failures: int = 0  # of all personas, restarts included
    mistakes: dict[str, int] = {}  # by name in MISTAKES; they sum to `failures`
    margins: dict[str, float] = {}  # by mistake, its median size in tiles

    @property
    def ms(self) -> int | None:
        return self.frames and round(self.frames * 1000 / FRAMES_PER_SECOND)


class Share(Result):
    """What one finding costs one persona. A run is an attempt from the spawn, or its restart after a failure."""

    persona: str
    failures: int  # runs that it ended
    stalls: int  # those of them that got stuck or ran out of time, and so are no deaths
    visits: int  # runs that got there
    restarts: int  # those of them that did not begin at the spawn
    attempts_ended: int  # over all findings, these add up to the attempts that failed
    attempts: int

    @property
    def rate(self) -> float:
        return self.failures / self.visits


class Finding(Result):
    kind: str  # blocked, trap, ability, deaths, pickup, crowd, or one of the game's own
    severity: float  # 1 or more for a fault in the level; below that, roughly the share of players hurt
    text: str
    x: int
    y: int
    persona: str | None = None
    replay: Replay | None = None
    cause: str | None = None  # the name of its failures' commonest cause
    jump: Jump | None = None  # that is to blame. The finding is then at its take-off
    shares: list[Share] = []  # the worst first
    cells: list[Cell] = []  # where its failures ended, the commonest first
    is_minor: bool = False  # shown only on request. Such findings come last
    region: str | None = None  # this and the next come from the designer's intent, after the probe
    is_intended: bool = False


class ProbeResult(Result):
    preset: str
    seed: int | None
    verdict: Verdict
    difficulty: float | None
    solution: Solution
    personas: dict[str, PersonaResult]
    jumps: list[Jump]
    findings: list[Finding]
    coverage: Coverage | None = None  # None if the method does not try what its attempts leave out

    @property
    def main_findings(self) -> list[Finding]:
        return [it for it in self.findings if not it.is_minor]

    @property
    def rated(self) -> dict[str, PersonaResult]:
        """Those that its difficulty counts."""
        rated = rated_personas([it.persona for it in self.personas.values()])
        return {name: it for name, it in self.personas.items() if it.persona in rated}

    @cached_property
    def digest(self) -> str:
        """Of the results alone: no time, path or name of a store."""
        played = [
            (name, result.clear_rate, result.interval, key_of(result.runs.episodes, result.runs.presses))
            for name, result in self.personas.items()
        ]
        found = [(finding.text, finding.x, finding.y) for finding in self.findings]
        covered = [self.coverage.model_dump_json()] if self.coverage else []
        return key_of(self.verdict, self.difficulty, self.solution.visited, played, self.jumps, found, *covered)[:16]
