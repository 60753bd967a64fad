"""Tries edits on a level: briefly, to choose among them, and in full, for the figures that are shown."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from math import inf
from typing import NamedTuple

import numpy as np

from engines.environment import Environment
from evolution.analysis.compare import Comparison, Probed, compare
from evolution.jobs import JobContext
from evolution.methods.edits import Edit, Series, can_write, edited
from evolution.probing.pipeline import Prober
from evolution.registry import method_of
from evolution.results.model import PersonaResult, ProbeResult
from evolution.routes.evaluator import work_of
from evolution.settings.personas import Persona
from evolution.settings.presets import PRESETS, Learning, Preset, Stopping
from levels.draft import Draft
from levels.errors import InputError
from levels.level import Level
from levels.level_file import LevelFile
from levels.shapes import Box, Cell

SCREENING = Preset(name="screening", solver_steps=1_000_000, attempts=100, learning=Learning(learners=2, generations=0))
# In a cut-out. Most edits that are tried change little, which few attempts show.
BRIEF = Stopping(margin=0.095, spare_work=1_500_000, most_work=5_000_000)
GLANCE = SCREENING.model_copy(update={"attempts": 1})  # for what the solver and the route show without play
USUAL_EASING = 0.8  # a full probe's difficulty over a screening's, whose players have not learned the level
EASING_RANGE = 0.3, 1.2
TELLING_DIFFICULTY = 0.1  # with less, a screening has too few failures to show that an edit helps


def played_in(result: ProbeResult) -> PersonaResult:
    (played,) = result.personas.values()
    return played


def work_in(result: ProbeResult) -> int:
    """Of its attempts. It is the same whether the result was played just now or stored."""
    return sum(work_of(it.runs.episodes) for it in result.personas.values())


def difficulty_in(result: ProbeResult | None) -> float:
    """For its one persona. It is infinite if the level cannot be won, or played."""
    difficulty = played_in(result).difficulty if result and result.verdict == "beatable" else None
    return inf if difficulty is None else difficulty


@dataclass(frozen=True)
class ProbedEdit:
    """A few edits, and a full probe of the level with them."""

    edits: Sequence[Edit]
    draft: Draft
    level: Level
    result: ProbeResult

    @property
    def text(self) -> str:
        return ". ".join(edit.text for edit in self.edits)

    @property
    def cells(self) -> list[Cell]:
        return sorted((x, y) for edit in self.edits for x, y, _ in edit.cells)


@dataclass
class Original:
    """The level before any edit."""

    file: LevelFile
    draft: Draft
    prober: Prober
    env: Environment
    result: ProbeResult
    region: Box | None = None  # if only its tiles and moving parts may change
    _screened: dict[tuple[str, str, int], ProbeResult | None] = field(default_factory=dict, init=False)

    @classmethod
    def probed(cls, file: LevelFile, draft: Draft, prober: Prober, region: Box | None = None) -> "Original":
        env = Environment(file.level(draft))
        return cls(file, draft, prober, env, prober.probe(env), region)

    @property
    def bounds(self) -> Box:
        """Of what may change."""
        whole = Box(0, 0, *self.env.grid)
        return (self.region or whole).within(*self.env.grid) or whole

    def allows(self, edit: Edit) -> bool:
        region = self.region
        is_inside = region is None or (not edit.settings and all(region.holds((x, y)) for x, y, _ in edit.cells))
        return is_inside and can_write(self.file, self.draft, edit)

    def writable(self, all_series: Iterable[Series]) -> Iterable[Series]:
        return filter(None, (list(filter(self.allows, series)) for series in all_series))

    def screened(
        self, level: Level, persona: Persona, preset: Preset = SCREENING, context: JobContext | None = None
    ) -> ProbeResult | None:
        """None if the level cannot be played. A worker must give a context of its own."""
        if (key := (level.fingerprint, persona.name, preset.attempts)) not in self._screened:
            result, prober, context = None, self.prober, context or self.prober.context.silent()
            with suppress(InputError):
                brief = Prober([persona], preset, prober.seed, context, prober.store, False, covers=False)
                result = brief.probe(Environment(replace(level, waypoints=())))
            self._screened[key] = result
        return self._screened[key]

    def sampled(self, level: Level, persona: Persona) -> float:
        """The persona's difficulty in a cut-out, which is small enough to practise. Infinite if it finds no way."""
        preset = self.prober.preset if self.prober.preset.stopping else PRESETS["standard"]
        preset = preset.model_copy(update={"stopping": BRIEF})
        with suppress(InputError):
            sampler = Prober([persona], preset, self.prober.seed, self.prober.context.silent(), self.prober.store)
            difficulty = sampler.sample(Environment(level))[persona.name].difficulty
            return inf if difficulty is None else difficulty
        return inf

    def level_with(self, edits: Sequence[Edit]) -> Level | None:
        with suppress(InputError):
            return self.file.level(edited(self.file, self.draft, edits))
        return None

    def screened_with(self, edits: Sequence[Edit], persona: Persona, preset: Preset = SCREENING) -> ProbeResult | None:
        return self.screened(level, persona, preset) if (level := self.level_with(edits)) else None

    def probe_with(self, edits: Sequence[Edit]) -> ProbedEdit | None:
        """As the designer's own probe would be, which will then find this one stored."""
        with suppress(InputError):
            level = self.file.level(draft := edited(self.file, self.draft, edits))
            return ProbedEdit(edits, draft, level, self.prober.probe(Environment(level)))
        return None

    def compared_with(self, after: ProbedEdit) -> Comparison:
        return compare(Probed(self.env.level, self.result), Probed(after.level, after.result))

    def is_harmed_by(self, after: ProbedEdit) -> bool:
        """A blocked level's traps are not known, so none counts as new."""
        traps, old_traps = after.result.solution.traps, self.result.solution.traps
        return self.result.verdict == "beatable" and (after.result.verdict != "beatable" or len(traps) > len(old_traps))


class Screen(NamedTuple):
    """Brief probes by one persona, of a small cut-out of the level where one can be made, and else of all of it."""

    original: Original
    persona: Persona
    cut: Callable[[Level], Level] | None
    difficulty: float  # before any edit

    @classmethod
    def around(cls, original: Original, persona: Persona, cells: Sequence[Cell]) -> "Screen":
        """With no cells, of the whole level."""
        env = original.env
        box = Box.between(np.min(cells, axis=0).tolist(), np.max(cells, axis=0).tolist()) if cells else None
        cut = method_of(env.game).cut_out(env, original.result, box) if box else None
        if cut and (difficulty := original.sampled(cut(env.level), persona)) < inf:  # it may lack a key or a power
            return cls(original, persona, cut, difficulty)
        return cls(original, persona, None, difficulty_in(original.screened(env.level, persona)))

    @property
    def easing(self) -> float:
        """A full probe's difficulty over this screen's."""
        full = self.original.result.personas[self.persona.name].difficulty
        if self.cut is None and full and TELLING_DIFFICULTY <= self.difficulty < inf:
            return float(np.clip(full / self.difficulty, *EASING_RANGE))
        return 1 if self.cut else USUAL_EASING

    def shift(self, edits: Sequence[Edit]) -> float:
        """A forecast of the change in the persona's difficulty. It is infinite if they break the level."""
        original, persona = self.original, self.persona
        if self.cut and (level := original.level_with(edits)):
            after = original.sampled(self.cut(level), persona)
        else:
            after = difficulty_in(original.screened_with(edits, persona))
        return (after - self.difficulty) * self.easing if after < inf else inf


def least_that_does(series: Series, does: Callable[[Edit], bool]) -> Edit | None:
    """By bisection. The ends come first, since most series do at once or not at all."""
    if does(series[0]):
        return series[0]
    if len(series) == 1 or not does(series[-1]):
        return None
    short, enough = 0, len(series) - 1
    while enough - short > 1:
        middle = (short + enough) // 2
        short, enough = (short, middle) if does(series[middle]) else (middle, enough)
    return series[enough]
