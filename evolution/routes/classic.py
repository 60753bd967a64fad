"""PEAK's method: one population plays the whole level, and its training episodes are the measure."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engines.environment import Environment
from engines.records import Table, new
from engines.route import Guide
from engines.state import FRAMES_PER_SECOND
from evolution.algorithms.genetic import Genomes, Population
from evolution.analysis.deaths import death_spots
from evolution.analysis.statistics import difficulty_of, student, wilson
from evolution.jobs import NEVER, JobContext, Stop
from evolution.methods.probe import Learner, ProbeRequest
from evolution.results.model import WHOLE_LEVEL, PersonaResult, ProbeResult, SectionResult
from evolution.results.observation import Observer, ReplaySet
from evolution.results.store import Store
from evolution.routes.clustering import find_routes
from evolution.routes.evaluator import Architecture, Evaluator, Played, episodes_from, joined, limits, runs_of
from evolution.routes.kernels.hands import Habits
from evolution.routes.observers import ClassicObserver, RouteObserver, replay_set_of
from evolution.routes.planning import PlannedRoute
from evolution.routes.routed import RoutedProbe
from evolution.routes.sections import no_waypoints
from evolution.routes.solver import solve
from evolution.settings.personas import Persona
from evolution.settings.presets import PRESETS, Classic
from levels.legend import Role


class ClassicSetup:
    """One persona on one level. Progress is reported along its route, which only route senses can see."""

    def __init__(
        self,
        env: Environment,
        persona: Persona,
        settings: Classic,
        route: PlannedRoute | None = None,
        guide: Guide | None = None,
    ) -> None:
        self.env, self.persona, self.settings, self.guide = env, persona, settings, guide
        self.waypoints, self.entrance = (route.waypoints, route.entrance) if route else (no_waypoints(env.level), 0)
        self.route_length = int(self.waypoints["remaining"][self.entrance])
        self.architecture = Architecture.classic(env.route_game, settings.network)
        never, always = env.game.bits_of(persona.classic.never), env.game.bits_of(persona.classic.always)
        self.habits = new(Habits, think_frames=persona.classic.sense_frames, forbidden=never, forced=always)

    @classmethod
    def for_training(cls, env: Environment, persona: Persona, settings: Classic, context: JobContext) -> "ClassicSetup":
        """Outside a probe, the route is planned only if the players sense it."""
        if settings.network.senses.kind != "route":
            return cls(env, persona, settings)
        preset = PRESETS["classic"].model_copy(update={"classic": settings})
        probe = ClassicProbe(env, ProbeRequest([persona], preset, None, context, Store()))
        probe.solution = solve(env, preset.solver_steps, context)
        return probe.setup_for(persona)

    def evaluator(self, stop: Stop = NEVER) -> Evaluator:
        ends = limits(self.settings.episode_frames, self.settings.stall_frames, by_advance=True)
        return Evaluator(self.env, self.waypoints, self.architecture, self.habits, ends, stop, self.guide)

    def start(self, seed: int) -> Table:
        return episodes_from(self.env.starts([seed]), self.entrance)

    def fitness(self, episodes: Table) -> NDArray[np.float64]:
        own, seconds_left = self.persona.classic, (self.env.frame_limit - episodes["frames"]) / FRAMES_PER_SECOND
        fitness = episodes["advance"] + episodes["won"] * (
            self.settings.win_bonus + own.bonus_per_second_left * seconds_left
        )
        if own.bonus_for_all_pickups:
            share = np.minimum(episodes["pickups"] / max(len(self.env.level.cells(Role.PICKUP)), 1), 1)
            fitness += own.bonus_for_all_pickups * share
        return np.asarray(fitness)

    def generations(self, seed: int, logged: bool, stop: Stop) -> Iterator["Evaluated"]:
        evaluator, settings = self.evaluator(stop), self.settings
        population = Population(settings.genetic, self.architecture.weight_count, np.random.default_rng(seed))
        start, done, last = self.start(seed), 0, settings.generations
        while done < last:
            played, done = evaluator.evaluate(population.genomes, start, logged=logged), done + 1
            fitness, has_won = self.fitness(played.episodes), bool(played.episodes["won"].any())
            yield Evaluated(population.genomes, played, fitness)
            if has_won:
                last = min(last, done + settings.generations_after_win)
            population.tell(fitness, has_won)

    @property
    def observer(self) -> Observer:
        senses = self.settings.network.senses
        return (
            RouteObserver(self.waypoints, self.habits, self.guide)
            if senses.kind == "route"
            else ClassicObserver(senses)
        )

    def replay_set(self, seed: int, genomes: Genomes, stop: Stop = NEVER) -> ReplaySet:
        return replay_set_of(self.evaluator(stop), genomes, self.start(seed), self.observer)


class Evaluated(NamedTuple):
    genomes: Genomes
    played: Played
    fitness: NDArray[np.float64]


@dataclass(eq=False)
class ClassicLearner(Learner[None]):
    """It keeps its episodes and no genome, since no fresh attempts follow."""

    setup: ClassicSetup = field(kw_only=True)
    played: Played = field(init=False)

    def evolve(self) -> None:
        setup, stop, generations = self.setup, self.context.stop, []
        for genomes, played, fitness in setup.generations(self.seed, True, stop):
            generations.append(played)
            wins, progress = played.episodes["won"].mean(), runs_of(played, setup.route_length).got_to.max()
            replays = partial(setup.replay_set, self.seed, genomes, stop)
            self.report(fitness.max(), fitness.mean(), wins, float(progress), replays)
        self.played = joined(generations)


class ClassicProbe(RoutedProbe[ClassicLearner, None]):
    def as_planner(self, persona: Persona) -> Persona:
        return persona.model_copy(update={"never": persona.classic.never, "always": persona.classic.always})

    def setup_for(self, persona: Persona) -> ClassicSetup:
        routes = self.routes.get(persona.name)
        route, guide = (routes[0], self.survey.guide) if routes and self.survey else (None, None)
        return ClassicSetup(self.env, persona, self.classic, route, guide)

    def is_playable(self) -> bool:
        """Always, as in PEAK. The routes are chosen now, since that needs the workers on which `learners` runs."""
        self.steps += sum(it.tries.steps for it in self.selections.values())
        return True

    def learners(self, persona: Persona) -> list[ClassicLearner]:
        setup = self.setup_for(persona)
        return [ClassicLearner(self, persona, seed, seed, setup=setup) for seed in self.classic.seeds_for(self.seed)]

    def batches(self, persona: Persona, learners: list[ClassicLearner]) -> tuple[()]:
        return ()

    def summarise(self, persona: Persona, learners: list[ClassicLearner], _: list[None]) -> PersonaResult:
        env, stop, curves = self.env, self.context.stop, [it.learned.curve for it in learners]
        counted = [curve.win_share[-self.classic.generations_after_win :] for curve in curves]
        rates = [float(np.mean(shares)) for shares in counted]
        rate, attempts = float(np.mean(rates)), sum(map(len, counted)) * self.classic.genetic.population
        played = joined([it.played for it in learners])
        runs = runs_of(played, learners[0].setup.route_length)
        section = SectionResult(
            key=env.level.fingerprint,
            label=WHOLE_LEVEL,
            entry=env.spawn,
            exit=(env.level.cells(Role.GOAL) or [env.spawn])[-1],
            weight=1,
            pass_rate=rate,
            difficulty=difficulty_of(rate),
            variance=float(np.var([difficulty_of(one) for one in rates], ddof=min(len(rates) - 1, 1))) / len(rates),
            curves=curves,
        )
        return PersonaResult(
            persona=persona,
            attempts=attempts,
            clear_rate=rate,
            interval=student(rates) if len(rates) > 1 else wilson(rate, attempts),
            difficulty=section.difficulty,
            deaths=death_spots(env, runs, stop),
            routes=find_routes(env.level, runs, played.points, stop),
            sections=[section],
            runs=runs,
            learning_seconds=sum(it.learned.seconds for it in learners),
        )

    def observers(self, result: ProbeResult) -> dict[str, list[Observer]]:
        return {persona.name: [self.setup_for(persona).observer] for persona in self.personas}
