"""A generation in its species, and the next one bred from it. It is plain data, so it can be saved as JSON."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import fsum
from random import Random
from typing import NamedTuple

import numpy as np

from evolution.neat.genome import Genome, Innovations, Shape
from evolution.neat.variation import Rates, crossed, distance, minimal, mutated

SURVIVING_SHARE = 0.2  # of a species, which alone breeds
UNMATED_SHARE = 0.25  # of the children
INTERSPECIES_CHANCE = 0.001
PATIENCE = 15  # generations for which a species may fail to improve
SPARED_SPECIES = 2  # the best, however long they have stood still
THRESHOLD_STEP, LEAST_THRESHOLD = 0.3, 0.3


class Species(NamedTuple):
    number: int
    record: float | None = None  # its best fitness so far
    idle: int = 0  # generations since then


class Lineage(NamedTuple):
    """What a run remembers besides its genomes."""

    species: tuple[Species, ...]
    threshold: float  # the distance within which a genome joins a species
    next_species: int
    next_link: int
    next_node: int


class Population(NamedTuple):
    genomes: list[Genome]
    homes: list[int]  # each genome's species, by its number
    lineage: Lineage


@dataclass(frozen=True)
class Neat:
    shape: Shape
    size: int = 150
    rates: Rates = field(default_factory=Rates)
    threshold: float = 3.0
    species_wanted: int | None = None  # if set, the threshold drifts to keep about this many

    def first(self, random: Random, founders: Sequence[Genome] = ()) -> Population:
        """Minimal networks, or else all the founders and enough of their mutants."""
        genes = [gene for genome in founders for gene in genome]
        next_link = max((gene.innovation + 1 for gene in genes), default=0)
        next_node = max([self.shape.first_hidden, *(max(gene.source, gene.target) + 1 for gene in genes)])
        innovations, genomes = Innovations(founders, next_link, next_node), list(founders)
        while len(genomes) < self.size:
            genomes.append(
                mutated(random.choice(founders), self.shape, self.rates, innovations, random)
                if founders
                else minimal(self.shape, innovations, random)
            )
        return self._speciated(
            genomes, {}, Lineage((), self.threshold, 1, innovations.next_link, innovations.next_node)
        )

    def next(self, last: Population, fitness: Sequence[float], random: Random) -> Population:
        ranked = sorted(range(len(fitness)), key=lambda member: -fitness[member])
        members: dict[int, list[int]] = {}  # the best species first, and its best member
        for member in ranked:
            members.setdefault(last.homes[member], []).append(member)
        known = {species.number: species for species in last.lineage.species}
        aged = [_aged(known[number], fitness[own[0]]) for number, own in members.items()]
        living = [it for rank, it in enumerate(aged) if rank < SPARED_SPECIES or it.idle < PATIENCE]
        # Fitness sharing: a species earns children by its mean, so that growing large does not help it.
        least = min(fitness)
        claims = [fsum(fitness[n] - least for n in members[it.number]) / len(members[it.number]) for it in living]
        innovations = Innovations(last.genomes, last.lineage.next_link, last.lineage.next_node)
        children: list[Genome] = []
        for species, count in zip(living, _apportioned(claims, self.size), strict=True):
            own = members[species.number]
            parents = own[: int(SURVIVING_SHARE * len(own)) + 1]
            keeps_champion = count > 1 or own[0] == ranked[0]
            children += [last.genomes[own[0]]] * keeps_champion
            for _ in range(count - keeps_champion):
                child = _child(last.genomes, fitness, parents, random)
                children.append(mutated(child, self.shape, self.rates, innovations, random))
        lineage = Lineage(
            tuple(living), self._drifted(last), last.lineage.next_species, innovations.next_link, innovations.next_node
        )
        models = {it.number: last.genomes[random.choice(members[it.number])] for it in living}
        return self._speciated(children, models, lineage)

    def _drifted(self, last: Population) -> float:
        count, threshold = len(last.lineage.species), last.lineage.threshold
        excess = int(np.sign(count - (self.species_wanted or count)))
        return max(round(threshold + THRESHOLD_STEP * excess, 6), LEAST_THRESHOLD)

    def _speciated(self, genomes: list[Genome], models: dict[int, Genome], lineage: Lineage) -> Population:
        """Each joins the first species whose model it is near, or founds one."""

        def weights(genome: Genome) -> dict[int, float]:
            return {gene.innovation: gene.weight for gene in genome}

        marks = {number: weights(model) for number, model in models.items()}
        species, homes, unused = list(lineage.species), [], lineage.next_species
        for genome in genomes:
            home = next((it for it, mark in marks.items() if distance(genome, mark) < lineage.threshold), unused)
            if home == unused:
                marks[home], unused = weights(genome), unused + 1
                species.append(Species(home))
            homes.append(home)
        peopled = tuple(it for it in species if it.number in homes)
        return Population(genomes, homes, lineage._replace(species=peopled, next_species=unused))


def _aged(species: Species, best: float) -> Species:
    has_improved = species.record is None or best > species.record
    return Species(species.number, best) if has_improved else species._replace(idle=species.idle + 1)


def _apportioned(claims: list[float], total: int) -> list[int]:
    """Whole shares that add up to the total. The first claimant gets at least one."""
    running = np.cumsum(claims if any(claims) else [1.0] * len(claims))
    counts: list[int] = np.diff(np.maximum(np.rint(running / running[-1] * total), 1), prepend=0).astype(int).tolist()
    return counts


def _child(genomes: list[Genome], fitness: Sequence[float], parents: list[int], random: Random) -> Genome:
    one = random.choice(parents)
    if random.random() < UNMATED_SHARE:
        return genomes[one]
    other = random.randrange(len(genomes)) if random.random() < INTERSPECIES_CHANCE else random.choice(parents)
    fitter, weaker = (one, other) if fitness[one] >= fitness[other] else (other, one)
    return crossed(genomes[fitter], genomes[weaker], random)
