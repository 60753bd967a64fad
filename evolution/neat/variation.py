"""How genomes are made, changed, crossed and compared."""

from dataclasses import dataclass
from math import fsum
from random import Random

from evolution.neat.genome import MOST_GENES, MOST_WEIGHT, Gene, Genome, Innovations, Shape

DECIMALS = 3  # of a weight, which keeps saved generations small
WEIGHT_DISTANCE = 0.4  # what a mean weight difference of 1 counts for, beside one unmatched gene


@dataclass(frozen=True)
class Rates:
    """Chances for each child, but for the two that say otherwise."""

    weights: float = 0.8
    each_weight: float = 1.0  # that a weight changes, when a child's do
    replacement: float = 0.1  # that a changing weight is drawn afresh
    new_node: float = 0.03
    new_link: float = 0.05
    power: float = 1.0  # the most that a weight is nudged by


def _weight(random: Random, spread: float = 1.0, around: float = 0.0) -> float:
    return round(min(max(around + spread * (2 * random.random() - 1), -MOST_WEIGHT), MOST_WEIGHT), DECIMALS)


def minimal(shape: Shape, innovations: Innovations, random: Random) -> Genome:
    """Every input linked to every output, and nothing hidden."""
    links = [(source, target) for target in shape.output_nodes for source in range(shape.first_output)]
    return tuple(innovations.gene(source, target, _weight(random)) for source, target in links)


def with_new_weights(genome: Genome, rates: Rates, random: Random) -> Genome:
    def changed(weight: float) -> float:
        if random.random() >= rates.each_weight:
            return weight
        return _weight(random, rates.power, 0.0 if random.random() < rates.replacement else weight)

    return tuple(Gene(number, source, target, changed(weight), on) for number, source, target, weight, on in genome)


def with_new_node(genome: Genome, innovations: Innovations, random: Random) -> Genome:
    """Splits a link, so that the network at first behaves much as it did."""
    if not (enabled := [gene for gene in genome if gene.is_enabled]):
        return genome
    old = random.choice(enabled)
    node = innovations.node_splitting(old)
    new = innovations.gene(old.source, node, 1.0), innovations.gene(node, old.target, old.weight)
    return tuple(sorted([*(gene._replace(is_enabled=False) if gene is old else gene for gene in genome), *new]))


def _downstream(genome: Genome, node: int) -> set[int]:
    """With the node itself. Disabled links count, since they can wake."""
    found = {node}
    while more := {gene.target for gene in genome if gene.source in found} - found:
        found |= more
    return found


def with_new_link(genome: Genome, shape: Shape, innovations: Innovations, random: Random) -> Genome:
    """Any that is missing or disabled, and makes no cycle."""
    hidden = shape.hidden_nodes(genome)
    present = {(gene.source, gene.target): gene for gene in genome}
    free = [
        (source, target)
        for target in (*shape.output_nodes, *hidden)
        for source in sorted({*range(shape.first_output), *hidden} - _downstream(genome, target))
        if (source, target) not in present or not present[source, target].is_enabled
    ]
    if not free:
        return genome
    link = random.choice(free)
    if old := present.get(link):
        return tuple(gene._replace(is_enabled=True) if gene is old else gene for gene in genome)
    return tuple(sorted([*genome, innovations.gene(*link, _weight(random))]))


def mutated(genome: Genome, shape: Shape, rates: Rates, innovations: Innovations, random: Random) -> Genome:
    has_room = len(genome) + 2 <= MOST_GENES
    if has_room and random.random() < rates.new_node:
        return with_new_node(genome, innovations, random)
    if has_room and random.random() < rates.new_link:
        return with_new_link(genome, shape, innovations, random)
    return with_new_weights(genome, rates, random) if random.random() < rates.weights else genome


def crossed(fitter: Genome, other: Genome, random: Random) -> Genome:
    """Matching genes come from either parent, and the rest from the fitter, whose shape the child has."""
    matches = {gene.innovation: gene for gene in other}

    def inherited(gene: Gene) -> Gene:
        match = matches.get(gene.innovation)
        return Gene(*gene[:3], *match[3:]) if match and random.random() < 0.5 else gene

    return tuple(map(inherited, fitter))


def distance(genome: Genome, weights: dict[int, float]) -> float:
    """From another genome, given as its weights by innovation number. Disjoint and excess genes count alike."""
    gaps = [abs(gene.weight - weights[gene.innovation]) for gene in genome if gene.innovation in weights]
    return len(genome) + len(weights) - 2 * len(gaps) + WEIGHT_DISTANCE * fsum(gaps) / max(len(gaps), 1)
