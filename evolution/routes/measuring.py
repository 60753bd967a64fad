"""Players that have finished learning make fresh attempts.

An attempt that fails restarts at the next section, so it plays every section once and an early wall hides
nothing. Only attempts that never needed a restart count as clears. A crowd's figures come from the spawn, so only
its first attempts restart.
"""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from engines.environment import Environment
from engines.records import Table
from engines.route_game import RouteGame
from evolution.algorithms.genetic import Genomes
from evolution.analysis.deaths import death_spots
from evolution.analysis.first_tries import first_try_of
from evolution.analysis.retries import cost_of
from evolution.analysis.statistics import (
    DECIMALS,
    difficulty_of,
    floored,
    learners_variance,
    shortfall,
    widened_interval,
)
from evolution.jobs import Stop
from evolution.results.model import Cost, PersonaResult, SectionResult
from evolution.routes.clustering import planned_routes
from evolution.routes.evaluator import Architecture, Evaluator, Played, episodes_from, joined, persona_limits, runs_of
from evolution.routes.habits import cohort_of, habits_of
from evolution.routes.kernels.attention import Sight
from evolution.routes.learning import SectionLearner
from evolution.routes.legs import course_of
from evolution.routes.practice import MOST_CLOCK
from evolution.routes.pretrained import pretrained_policy
from evolution.routes.sections import SectionedRoute
from evolution.seeds import seed_of
from evolution.settings.personas import Persona


@dataclass(frozen=True, eq=False)
class Ensemble:
    """A persona's learners for one route. Each attempt draws one of them for each section."""

    game: RouteGame
    persona: Persona
    divided: SectionedRoute
    learners: list[list[SectionLearner]]  # [section, learner]; none where the persona does not practise
    attempts: range  # that it may make. The probe can stop early
    seed: int
    sight: Sight

    @cached_property
    def seeds(self) -> NDArray[np.int64]:
        """Twin sections share what was learned, but not an attempt's random numbers."""
        seen: Counter[int] = Counter()
        seeds = []
        for section in self.divided.sections:
            seeds.append(seed_of(self.seed, section.scenario.seed, seen[section.scenario.seed]))
            seen[section.scenario.seed] += 1
        return np.array(seeds)

    @cached_property
    def entries(self) -> NDArray[np.int64]:
        return np.array([section.entry for section in self.divided.sections])

    @cached_property
    def cohort(self) -> Table:
        return cohort_of(self.persona, self.game)

    @cached_property
    def genomes(self) -> Genomes:
        """The pretrained policy, and then each learner's."""
        learned = (it.learned.genome for section in self.learners for it in section)
        return np.array([pretrained_policy(self.game), *learned])

    @cached_property
    def teams(self) -> NDArray[np.int32]:
        """[attempt of this ensemble, section] -> genome. A section's learners take turns, in a random order."""
        teams, first = np.zeros((len(self.attempts), len(self.learners)), np.int32), 1
        for section, count in enumerate(map(len, self.learners)):
            if count:
                turns = np.tile(np.arange(count), (-(-len(teams) // count), 1))
                shuffled = np.random.default_rng(self.seeds[section]).permuted(turns, axis=1)
                teams[:, section], first = first + shuffled.ravel()[: len(teams)], first + count
        return teams


def attempt(
    env: Environment, ensemble: Ensemble, chosen: range, stop: Stop, restarts: bool = True
) -> tuple[Ensemble, Played]:
    """`chosen` are positions in the ensemble's attempts. An episode's `team` is that position."""
    divided, game = ensemble.divided, env.route_game
    evaluator = Evaluator(
        env,
        divided.waypoints,
        Architecture.for_routes(game),
        habits_of(ensemble.persona, game),
        persona_limits(env, divided.stall_frames),
        stop,
        divided.guide,
        ensemble.sight,
    )
    entries = ensemble.entries
    seeds = ensemble.seeds + divided.waypoints["remaining"][entries]
    players = evaluator.players(ensemble.genomes, ensemble.teams, seeds, ensemble.cohort)

    episodes = episodes_from(env.starts(ensemble.attempts[chosen.start : chosen.stop]), divided.route.entrance)
    episodes["team"], rounds = chosen, []
    while len(episodes):
        rounds.append(evaluator.play(players, episodes, logged=True, route_floors=divided.route.floors))
        episodes = episodes.compress(~episodes["won"] & (episodes["last_section"] + 1 < len(entries)) & restarts)
        start, section = episodes["start"], episodes["last_section"] + 1
        episodes["node"] = entries[section]
        evaluator.set_down(episodes)
        start["clock"] = ensemble.seeds[section] * (start["seed"] + 1) % MOST_CLOCK
    return ensemble, joined(rounds)


def attempts_in(episodes: Table) -> int:
    return int(np.count_nonzero(episodes["first_section"] == 0))


def _share_left(failures: Table) -> float:
    first, least = (failures[f"{when}_remaining"] + failures[f"{when}_objectives"] for when in ("first", "least"))
    return float(least.sum() / max(first.sum(), 1))


def _first_try(env: Environment, learners: list[SectionLearner], pass_rate: float) -> float | None:
    """The pass rate before practice. Where practice changed no network, the attempts themselves were first tries."""
    if all(np.array_equal(it.learned.genome, pretrained_policy(env.game)) for it in learners):
        return pass_rate
    return first_try_of([it.learned.curve.exams for it in learners], pass_rate)


def _section_results(
    env: Environment, ensemble: Ensemble, episodes: Table, weight: float
) -> tuple[list[SectionResult], float]:
    """Also the variance that chance in learning adds to the clear rate, as a share of its square."""
    failures = episodes.compress(~episodes["won"])
    passed = np.ones((attempts_in(episodes), len(ensemble.learners)), bool)
    passed[failures["team"], failures["last_section"]] = False
    farthest = np.zeros(len(passed), int)
    np.maximum.at(farthest, episodes["team"], np.where(episodes["won"], passed.shape[1], episodes["last_section"]))
    results, spread_of_twins = [], defaultdict[str, float](float)
    for index, (section, own) in enumerate(zip(ensemble.divided.sections, ensemble.learners, strict=True)):
        played, learned = np.flatnonzero(farthest >= index), [it.learned for it in own]
        passes, draws = passed[played, index], ensemble.teams[played, index]
        rate = float(passes.mean())
        by_attempts = rate * (1 - rate) / len(passes)
        are_alike = all(np.array_equal(one.genome, learned[0].genome) for one in learned[1:])
        by_learners = 0.0 if are_alike else learners_variance(passes, draws)
        spread_of_twins[section.scenario.key] += math.sqrt(by_learners) / floored(rate)
        results.append(
            SectionResult(
                key=section.scenario.key,
                label=section.label,
                entry=env.grid.cells(section.entry),
                exit=env.grid.cells(section.exit),
                weight=weight,
                pass_rate=rate,
                difficulty=difficulty_of(rate)
                + (shortfall(rate, _share_left(failures)) if section.scenario.is_whole else 0),
                variance=(by_attempts + by_learners) / (floored(rate) * math.log(2)) ** 2,
                curves=[one.curve for one in learned if one.curve.best],
                first_try=_first_try(env, own, rate),
            )
        )
    return results, sum(spread * spread for spread in spread_of_twins.values())


def _cost(env: Environment, ensembles: list[Ensemble], played: list[Played], sections: list[SectionResult]) -> Cost:
    """A section that several routes share counts as one."""
    distinct = {(it.entry, it.exit): it for it in sections}
    numbers, courses = {ends: number for number, ends in enumerate(distinct)}, []
    for ensemble, part in zip(ensembles, played, strict=True):
        own, cells = ensemble.divided.sections, env.grid.cells
        entries = ensemble.divided.waypoints["remaining"][[it.entry for it in own]].tolist()
        own_numbers = [numbers[cells(it.entry), cells(it.exit)] for it in own]
        is_a_crowd = ensemble.persona.is_a_crowd
        courses.append(course_of(env, part, entries, own_numbers, attempts_in(part.episodes), is_a_crowd))
    return cost_of(courses, list(distinct.values()))


def summarise(env: Environment, ensembles: list[Ensemble], played: list[Played], stop: Stop) -> PersonaResult:
    """Of one persona's ensembles, and all that each has played."""
    attempts = sum(attempts_in(it.episodes) for it in played)
    sections, chance = [], 0.0
    for ensemble, part in zip(ensembles, played, strict=True):
        stop.check()
        weight = attempts_in(part.episodes) / attempts
        results, variance = _section_results(env, ensemble, part.episodes, weight)
        sections += results
        chance += weight * variance  # not weight squared: routes share most of their sections
    lengths = [ensemble.divided.waypoints["remaining"][ensemble.divided.route.entrance] for ensemble in ensembles]
    whole = joined(played)
    route_of = np.repeat(range(len(played)), [len(part.episodes) for part in played])
    runs = runs_of(whole, np.array(lengths)[route_of])
    clear_rate = np.count_nonzero(runs.episodes["won"] & runs.is_whole) / attempts
    learned = {it.key: it.learned for ensemble in ensembles for section in ensemble.learners for it in section}
    return PersonaResult(
        persona=ensembles[0].persona,
        attempts=attempts,
        clear_rate=clear_rate,
        interval=widened_interval(clear_rate, attempts, chance),
        difficulty=round(sum(section.weight * section.difficulty for section in sections), DECIMALS),
        deaths=death_spots(env, runs, stop, ensembles[0].persona.first_sight),
        routes=planned_routes(runs, whole.points, [it.divided.route for it in ensembles], route_of),
        sections=sections,
        runs=runs,
        learning_seconds=sum(one.seconds for one in learned.values()),
        cost=_cost(env, ensembles, played, sections),
    )
