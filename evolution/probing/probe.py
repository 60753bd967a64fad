"""A probe: solve, learn, measure, explain."""

from dataclasses import dataclass, field
from functools import partial

import numpy as np

from engines.records import table
from engines.route import WALK, Move, Survey, cell_of
from engines.stage import Stage
from evolution.crew import Crew, Progress
from evolution.kernels.play import Episode, Press
from evolution.players.brain import Played, joined
from evolution.players.instinct import instinct_of
from evolution.players.personas import Persona
from evolution.players.sight import ClassicSight, RouteSight, Sight
from evolution.probing import classic, measure
from evolution.probing.findings import controls_in, explain
from evolution.probing.learn import Homework, Learned, learn
from evolution.probing.presets import Classic, Preset
from evolution.probing.statistics import DECIMALS
from evolution.results.model import Jump, PersonaResult, ProbeResult, Runs
from evolution.results.store import Store
from evolution.routes.chart import Way, has_route, with_improvised_moves
from evolution.routes.scouting import Scout
from evolution.routes.sections import Course, divide, without_a_way
from evolution.routes.solver import Solution, solve
from evolution.seeds import key_of, seed_of

SOLVED, LEARNT = 0.04, 0.85  # shares of a probe's time, for its progress bar


@dataclass
class Prober:
    """Probes levels with one choice of personas, preset and seed, and counts the frames that it simulates."""

    personas: list[Persona]
    preset: Preset
    seed: int | None
    crew: Crew
    store: Store
    steps: int = field(default=0, init=False)
    _charted: tuple[Stage, Survey | None, dict[str, list[Way]]] | None = field(default=None, init=False, repr=False)

    def key(self, stage: Stage) -> str:
        return key_of(stage.level.fingerprint, self.personas, self.preset, self.seed, instinct_of(stage.game))

    def stored(self, stage: Stage) -> ProbeResult | None:
        key = self.key(stage)
        return self.store.get(ProbeResult, [key]).get(key)

    def probe(self, stage: Stage) -> ProbeResult:
        if (result := self.stored(stage)) is None:
            result = self._probe(stage)
            self.store.put({self.key(stage): result})
        return result

    def sights(self, stage: Stage, result: ProbeResult) -> dict[str, list[Sight]]:
        """For showing what each persona sensed. The run with seed n used sight n modulo their number."""
        if self.preset.classic:
            return {persona.name: [ClassicSight(self.preset.classic.network.senses)] for persona in self.personas}
        _, ways = self._chart(stage, result.solution)
        habits = {persona.name: persona.habits(stage.game) for persona in self.personas}
        return {name: [RouteSight(way.guide, habits[name]) for way in options] for name, options in ways.items()}

    def _probe(self, stage: Stage) -> ProbeResult:
        self.crew.tell(Progress("Solving", 0))
        solution = solve(stage, self.preset.solver_steps, self.crew)
        self.steps += solution.steps
        survey, ways = self._chart(stage, solution)
        if self.preset.classic:
            results = self._train_classic(stage, next(iter(ways.values()), []), self.preset.classic)
        elif survey:
            results = self._measure(stage, self._learn(stage, survey, ways))
        else:
            results = {persona.name: _unplayed(persona, solution) for persona in self.personas}

        self.crew.tell(Progress("Explaining", 1))
        is_won = solution.verdict == "beatable" or any(_has_proved_a_win(stage, one.runs) for one in results.values())
        difficulties = [result.difficulty for result in results.values() if result.difficulty is not None]
        jumps = self._tight_jumps(stage, [way for options in ways.values() for way in options])
        followed = {} if self.preset.classic else {name: options[0] for name, options in ways.items()}
        return ProbeResult(
            preset=self.preset.name,
            seed=self.seed,
            verdict="beatable" if is_won else solution.verdict,
            difficulty=round(float(np.mean(difficulties)), DECIMALS) if is_won else None,
            solution=solution,
            personas=results,
            jumps=jumps,
            findings=explain(stage, solution, is_won, results, followed, jumps),
        )

    def _chart(self, stage: Stage, solution: Solution) -> tuple[Survey | None, dict[str, list[Way]]]:
        """The last stage's is kept, since `sights` follows a probe of it."""
        if self._charted is None or self._charted[0] is not stage:
            survey = self._survey(stage, solution)
            self._charted = stage, survey, self._scout(stage, survey) if survey else {}
        return self._charted[1:]

    def _survey(self, stage: Stage, solution: Solution) -> Survey | None:
        """None if there is no way for personas to follow."""
        if solution.verdict == "no-route":
            return None
        survey = stage.game.survey(stage.world, stage.spawn, self.crew.check)
        self.steps += survey.steps
        if has_route(survey):
            return survey
        win = solution.replay if solution.verdict == "beatable" else None
        return with_improvised_moves(survey, stage, win) if win else None

    def _scout(self, stage: Stage, survey: Survey) -> dict[str, list[Way]]:
        scouts = [Scout(stage, survey, persona, self.crew) for persona in self.personas]
        ways = list(self.crew.map(Scout.ways, scouts))
        self.steps += sum(scout.steps for scout in scouts)
        return {persona.name: own for persona, own in zip(self.personas, ways, strict=True)}

    def _learn(self, stage: Stage, survey: Survey, ways: dict[str, list[Way]]) -> list[measure.Troupe]:
        seed, learning = self.seed or 0, self.preset.learning
        plans = []
        for persona in self.personas:
            for way in ways[persona.name]:
                course = divide(stage.level, survey, way)
                labels = _labels(course)
                homework = [
                    [
                        Homework(section.lesson, persona, learning, seed, learner, label)
                        for learner in range(learning.learners)
                    ]
                    for section, label in zip(course.sections, labels, strict=True)
                ]
                plans.append((persona, course, labels, homework))
        learned = self._do({work.key: work for *_, sections in plans for section in sections for work in section})
        troupes: list[measure.Troupe] = []
        for persona, course, labels, homework in plans:
            earlier = sum(troupe.persona is persona for troupe in troupes)
            attempts = range(earlier, self.preset.attempts, len(ways[persona.name]))
            known = [[learned[work.key] for work in section] for section in homework]
            troupes.append(measure.Troupe(persona, course, labels, known, attempts, seed_of(seed, persona.play)))
        return troupes

    def _do(self, homework: dict[str, Homework]) -> dict[str, Learned]:
        learned = self.store.get(Learned, homework)
        due = [work for key, work in homework.items() if key not in learned]
        self.crew.tell(Progress("Learning", SOLVED))
        unsaved: dict[str, Learned] = {}
        try:
            for done, result in enumerate(self.crew.map(partial(learn, crew=self.crew), due)):
                learned[due[done].key] = unsaved[due[done].key] = result
                self.steps += result.steps
                self.crew.listener(Progress("Learning", SOLVED + (LEARNT - SOLVED) * (done + 1) / len(due)))
        finally:
            self.store.put(unsaved)
        return learned

    def _measure(self, stage: Stage, troupes: list[measure.Troupe]) -> dict[str, PersonaResult]:
        tasks = [
            (n, first)
            for n, troupe in enumerate(troupes)
            for first in range(0, len(troupe.attempts), measure.ATTEMPTS_PER_TASK)
        ]
        parts: list[list[Played]] = [[] for _ in troupes]
        for done, part in enumerate(
            self.crew.map(lambda task: measure.attempt(stage, troupes[task[0]], task[1], self.crew), tasks)
        ):
            parts[tasks[done][0]].append(part)
            self.steps += int(part.episodes["frames"].sum())
            self.crew.listener(Progress("Measuring", LEARNT + (1 - LEARNT) * (done + 1) / len(tasks)))

        def summarise(persona: Persona) -> PersonaResult:
            own = [n for n, troupe in enumerate(troupes) if troupe.persona is persona]
            return measure.summarise(stage, [troupes[n] for n in own], [joined(parts[n]) for n in own])

        return {result.persona.name: result for result in self.crew.map(summarise, self.personas)}

    def _train_classic(self, stage: Stage, ways: list[Way], settings: Classic) -> dict[str, PersonaResult]:
        route = (
            classic.Yardstick(ways[0].guide, ways[0].entrance)
            if ways
            else classic.Yardstick(without_a_way(stage.level), 0)
        )
        seeds = settings.seeds if self.seed is None else (self.seed,)
        tasks = [(persona, seed) for persona in self.personas for seed in seeds]
        trained = []
        self.crew.tell(Progress("Learning", 0))
        for one in self.crew.map(
            lambda task: classic.train(stage, route, task[0], settings, task[1], self.crew), tasks
        ):
            trained.append(one)
            self.steps += int(one.played.episodes["frames"].sum())
            self.crew.listener(Progress("Learning", len(trained) / len(tasks)))
        return {
            persona.name: classic.summarise(stage, route, persona, settings, trained[n * len(seeds) :][: len(seeds)])
            for n, persona in enumerate(self.personas)
        }

    def _tight_jumps(self, stage: Stage, ways: list[Way]) -> list[Jump]:
        """A leap that some walk and some sprint is listed once for each."""
        leaps: dict[tuple[int, int, int], Move] = {
            (leap.source, leap.target, leap.needs): leap for way in ways for leap in way.path[way.path["plan"] != WALK]
        }
        windows = self.crew.map(partial(stage.game.timing_window, stage.world), leaps.values())
        return [
            Jump(
                takeoff=cell_of(source, stage.level.columns),
                landing=cell_of(target, stage.level.columns),
                frames=frames,
                needs=controls_in(stage.game, needs),
            )
            for (source, target, needs), frames in sorted(zip(leaps, windows, strict=True))
            if frames is not None
        ]


def _labels(course: Course) -> list[str]:
    """By columns, or by rows where a section mostly climbs or drops."""
    if course.sections[0].lesson.is_whole:
        return [classic.WHOLE_LEVEL]
    labels = []
    for section in course.sections:
        (x, y), (to_x, to_y) = (cell_of(place, course.way.columns) for place in (section.entry, section.exit))
        labels.append(f"columns {x}–{to_x}" if abs(to_x - x) >= abs(to_y - y) else f"rows {y}–{to_y}")
    return labels


def _has_proved_a_win(stage: Stage, runs: Runs) -> bool:
    fastest = runs.fastest()
    return fastest is not None and runs.replay(fastest).wins(stage)


def _unplayed(persona: Persona, solution: Solution) -> PersonaResult:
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
