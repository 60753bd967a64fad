"""Evolves edits toward a target by FI-2Pop.

A genome is a few edits. It is feasible if the solver wins the level with them, and finds no new trap.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from math import inf

import numpy as np

from evolution.algorithms.fi2pop import Judged, Populations
from evolution.jobs import Progress
from evolution.methods.edits import EASIER, HARDER, Edit
from evolution.suggest.evaluation import TOLERANCE, EditEvaluator, Genome
from evolution.suggest.screening import played_in

WANTED = 3
MOST_EDITS = 5
POPULATION, GENERATIONS = 10, 20
PATIENCE, SHORT_PATIENCE = 6, 2  # generations in which nothing comes clearly nearer the target
MOST_WORK, LITTLE_WORK = 150_000_000, 15_000_000  # see `work_in`; the second is for when it has a suggestion
FEW_INFEASIBLE = 3  # are kept for a level that is beatable as it is
FIRST_BROOD, BROOD, UNIONS, HEAPS, NEWCOMERS = 24, 12, 4, 5, 2  # the last three are part of each brood
SPARES = 6  # children bred for each that is needed, since many have been tried before
CONFIRMED_AT_ONCE = 2
UNION_PARENTS = 24
# In clear rate.
PROMISING, FAR, LEAST_GAIN = 0.12, 0.25, 0.02
EDIT_COST, SIZE_COST, LIKENESS_COST = 0.02, 0.002, 0.5
OVERSHOOT_DISCOUNT = 0.35  # an edit that does too much can be made smaller, but one that does nothing leads nowhere
SHARED_CELLS = 0.6  # two suggestions that share more of their cells are one
SLIDE_TILES = 4  # and so are two whose edits are of the same kinds and this near
MOVES = {"resize": 0.4, "slide": 0.15, "swap": 0.1, "cross": 0.1, "add": 0.2, "replace": 0.05}


def _are_alike(one: Sequence[Edit], other: Sequence[Edit]) -> bool:
    own, others = ({cell for edit in it for cell in edit.cells} for it in (one, other))
    fewer, more = sorted((one, other), key=len)
    is_slid = all(
        any(it.kind == twin.kind and it.bounds.grown(SLIDE_TILES).meets(twin.bounds) for twin in more) for it in fewer
    )
    return is_slid or len(own & others) > SHARED_CELLS * min(len(own), len(others))


class Search:
    def __init__(self, evaluator: EditEvaluator, random: np.random.Generator, found: Iterable[Sequence[Edit]]) -> None:
        """`found` has the suggestions that there are already."""
        self._evaluator, self._catalogue, self._random = evaluator, evaluator.catalogue, random
        self._chosen, self._need = list(found), evaluator.need(())
        routes = [route.points.reshape(-1, 2).tolist() for route in played_in(evaluator.before).routes]
        places = evaluator.evaluations[()].trouble if self._need == EASIER else [(x, y) for it in routes for x, y in it]
        self._odds = self._catalogue.odds(self._need, places)

    def hits(self) -> Iterator[Genome]:
        """Those on target, each as soon as it is confirmed. With one in hand, the search is brief."""
        evaluator, record, recorded_at = self._evaluator, inf, 0
        for generation in range(GENERATIONS):
            share = max((generation + 1) / (GENERATIONS + 2), len(self._chosen) / WANTED)
            evaluator.context.report(Progress(f"Evolving edits: {len(evaluator.evaluations) - 1} tried", share))
            evaluator.screen(self._brood() if generation else self._newcomers(FIRST_BROOD))
            yield from self._choose(PROMISING, TOLERANCE)
            if (shortfall := self._shortfall()) < record - LEAST_GAIN:
                record, recorded_at = shortfall, generation
            patience, most_work = (SHORT_PATIENCE, LITTLE_WORK) if self._chosen else (PATIENCE, MOST_WORK)
            work = sum(it.work for it in evaluator.evaluations.values())
            if len(self._chosen) == WANTED or generation - recorded_at >= patience or work >= most_work:
                break

    def near_misses(self) -> Iterator[Genome]:
        """To make up the number, as long as they are clearly better than no edit."""
        reach = 1.0 if self._evaluator.evaluations[()].violation else self._evaluator.miss(()) - TOLERANCE
        for _ in range(WANTED - len(self._chosen)):
            yield from self._choose(reach, reach, most=1)

    # Ranking

    def _edits(self, genome: Genome) -> list[Edit]:
        return [self._catalogue.edits[number] for number in genome]

    def _cost(self, genome: Genome) -> float:
        return sum(EDIT_COST + SIZE_COST * edit.size for edit in self._edits(genome))

    def _rank(self, genome: Genome) -> tuple[bool, float]:
        miss = self._evaluator.miss(genome)
        return miss > TOLERANCE, miss + self._cost(genome)

    def _is_new(self, genome: Genome) -> bool:
        return not any(genome and _are_alike(self._edits(genome), chosen) for chosen in self._chosen)

    def _overshoots(self, genome: Genome) -> bool:
        evaluations = self._evaluator.evaluations
        return self._evaluator.need(genome) != self._need or bool(
            evaluations[genome].violation and not evaluations[()].violation
        )

    def _fitness(self, genome: Genome) -> float:
        can_shrink = len(genome) > 1 or self._edits(genome)[0].size > 1
        miss = self._evaluator.miss(genome) * (OVERSHOOT_DISCOUNT if can_shrink and self._overshoots(genome) else 1)
        return -miss - self._cost(genome) - LIKENESS_COST * (not self._is_new(genome))

    def _feasible(self) -> list[Genome]:
        return [
            genome for genome, evaluation in self._evaluator.evaluations.items() if genome and not evaluation.violation
        ]

    def _shortfall(self) -> float:
        """It falls with each choice, and as the best of the others nears the target."""
        evaluations = self._evaluator.evaluations
        nearest = min(evaluations[it].violation or self._evaluator.miss(it) for it in evaluations if self._is_new(it))
        return nearest - len(self._chosen)

    def _unconfirmed(self, genomes: list[Genome]) -> list[Genome]:
        """The first few. Of edits that are alike and were screened at the same rate, one stands for all."""
        evaluations, due = self._evaluator.evaluations, list[Genome]()
        confirmed = [it for it, evaluation in evaluations.items() if evaluation.after]
        for genome in genomes:
            twins = (it for it in (*confirmed, *due) if evaluations[it].screened == evaluations[genome].screened)
            if not any(_are_alike(self._edits(it), self._edits(genome)) for it in twins):
                due.append(genome)
            if len(due) == CONFIRMED_AT_ONCE:
                break
        return due

    def _choose(self, promising: float, tolerance: float, most: int = WANTED) -> Iterator[Genome]:
        evaluator, limit = self._evaluator, min(len(self._chosen) + most, WANTED)

        def within(reach: float) -> list[Genome]:
            return sorted(
                (it for it in self._feasible() if evaluator.miss(it) <= reach and self._is_new(it)), key=self._rank
            )

        # An edit that does nothing can ride along with one that works.
        due = self._unconfirmed(within(promising))
        plainer = [part for it in due if len(it) > 1 for part in combinations(it, len(it) - 1)]
        evaluator.screen(self._untried(plainer, len(plainer)))
        evaluator.confirm(self._unconfirmed(within(promising)))
        for genome in within(tolerance):
            if evaluator.evaluations[genome].after and len(self._chosen) < limit and self._is_new(genome):
                self._chosen.append(self._edits(genome))
                yield genome

    # Breeding

    def _untried(self, genomes: Iterable[Genome], count: int) -> list[Genome]:
        return [genome for genome in dict.fromkeys(genomes) if genome not in self._evaluator.evaluations][:count]

    def _newcomers(self, count: int) -> list[Genome]:
        return self._untried(((self._catalogue.draw(self._odds, self._random),) for _ in range(SPARES * count)), count)

    def _brood(self) -> list[Genome]:
        """Fitness is worked out afresh, since each choice makes the genomes like it worth less."""
        judged = (
            Judged(it, evaluation.violation, self._fitness(it))
            for it, evaluation in self._evaluator.evaluations.items()
            if it
        )
        both = Populations.of(judged, POPULATION)
        if not self._evaluator.evaluations[()].violation:
            both = Populations(both.feasible, both.infeasible[:FEW_INFEASIBLE])
        children = both.breed(SPARES * BROOD, self._mate, self._random)
        mixed = [children[index] for index in self._random.permutation(len(children))]
        bred = self._untried([*self._unions(), *self._heaps(), *mixed], BROOD - NEWCOMERS)
        return self._untried([*bred, *self._newcomers(BROOD)], BROOD)

    def _heaps(self) -> list[Genome]:
        """While every edit falls well short, small steps give selection nothing to go on, so pile edits up."""
        evaluator, short = self._evaluator, sorted(self._feasible(), key=self._evaluator.miss)[:POPULATION]
        is_near = any(
            self._overshoots(it) or evaluator.miss(it) <= PROMISING for it in self._feasible() if self._is_new(it)
        )
        return [] if is_near or self._need != HARDER else [self._heaped(genome) for genome in short[:HEAPS]]

    def _heaped(self, genome: Genome) -> Genome:
        for _ in range(SPARES * MOST_EDITS):
            more = (*genome, self._beside(genome[self._random.integers(len(genome))]))
            if len(more) <= MOST_EDITS and not self._evaluator.clashes(more):
                genome = more
        return tuple(sorted(genome))

    def _unions(self) -> list[Genome]:
        """Edits in different places multiply their effects, so two that fall short may land together."""
        evaluator, target, base = self._evaluator, self._evaluator.target, self._evaluator.rate(())
        if target is None or not base:
            return []
        short = [
            it
            for it in self._feasible()
            if not self._overshoots(it) and evaluator.miss(it) < evaluator.miss(()) - TOLERANCE
        ]
        guesses = {
            tuple(sorted(one + other)): evaluator.rate(one) * evaluator.rate(other) / base
            for one, other in combinations(sorted(short, key=self._rank)[:UNION_PARENTS], 2)
            if len(one + other) <= MOST_EDITS
        }
        near = [
            it
            for it, rate in guesses.items()
            if abs(rate - target) <= FAR and self._is_new(it) and not evaluator.clashes(it)
        ]
        return self._untried(sorted(near, key=lambda it: abs(guesses[it] - target) + self._cost(it)), UNIONS)

    def _beside(self, number: int) -> int:
        left, top, right, _ = self._catalogue.edits[number].bounds
        return self._catalogue.draw(self._catalogue.odds(self._need, [(left, top), (right, top)]), self._random)

    def _mate(self, one: Genome, other: Genome, random: np.random.Generator) -> Genome:
        """Mostly a step from the first parent toward the target, the longer the farther off it is."""
        evaluator, catalogue, edits = self._evaluator, self._catalogue, list(one)
        evaluation, need, slot = evaluator.evaluations[one], evaluator.need(one), int(random.integers(len(one)))
        move = random.choice(list(MOVES), p=list(MOVES.values()))
        if move == "resize":
            leaning = catalogue.edits[one[slot]].leaning or int(random.choice([EASIER, HARDER]))
            step = int(random.integers(1, 3)) if evaluation.violation or evaluator.miss(one) > FAR else 1
            is_broken = evaluation.violation and self._overshoots(one)
            edits[slot] = catalogue.like(one[slot], -step if is_broken else need * leaning * step, random)
        elif move == "slide":
            edits[slot] = catalogue.like(one[slot], 0, random)
        elif move == "swap":
            edits[slot] = self._beside(one[slot])
        elif len(one) > 1 and (self._overshoots(one) or move == "replace"):
            del edits[slot]
        elif self._overshoots(one) or move == "replace":
            edits[slot] = catalogue.draw(self._odds, random)
        elif move == "cross":
            edits.append(other[int(random.integers(len(other)))])
        elif need == EASIER:
            edits.append(catalogue.draw(catalogue.odds(need, evaluation.trouble), random))
        else:  # two obstacles together are worse than the two apart
            edits.append(self._beside(one[slot]))
        return tuple(sorted(set(edits[-MOST_EDITS:])))
