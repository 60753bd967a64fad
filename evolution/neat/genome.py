"""A network as a list of links, each marked with the innovation that first made it."""

from collections.abc import Iterable
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

MOST_WEIGHT = 8.0
MOST_GENES = 400


class Gene(NamedTuple):
    innovation: int
    source: int
    target: int
    weight: float
    is_enabled: bool


Genome = tuple[Gene, ...]  # by rising innovation number


@dataclass(frozen=True)
class Shape:
    """Nodes are numbered in this order: inputs, the bias, outputs, and then the hidden."""

    inputs: int
    outputs: int

    @property
    def first_output(self) -> int:
        return self.inputs + 1

    @property
    def first_hidden(self) -> int:
        return self.first_output + self.outputs

    @property
    def output_nodes(self) -> range:
        return range(self.first_output, self.first_hidden)

    def hidden_nodes(self, genome: Genome) -> list[int]:
        first = self.first_hidden
        return sorted({node for gene in genome for node in (gene.source, gene.target) if node >= first})

    def check(self, genome: Genome) -> None:
        """Raises a ValueError for a genome that evolution could not have made."""
        if not 0 < len(genome) <= MOST_GENES:
            raise ValueError(f"a network needs from 1 to {MOST_GENES} links")
        if [gene.innovation for gene in genome] != sorted({gene.innovation for gene in genome}):
            raise ValueError("a network's innovation numbers must rise")
        order: TopologicalSorter[int] = TopologicalSorter()
        for gene in genome:
            if gene.source < 0 or gene.source in self.output_nodes or gene.target < self.first_output:
                raise ValueError(f"no link can run from node {gene.source} to node {gene.target}")
            if not abs(gene.weight) <= MOST_WEIGHT:
                raise ValueError(f"a weight must be within {MOST_WEIGHT:g} of 0")
            order.add(gene.target, gene.source)
        try:
            order.prepare()
        except CycleError as error:
            raise ValueError("a network's links must not run in a circle") from error


class Innovations:
    """Numbers one generation's new links and nodes, so that the same change gets the same number."""

    def __init__(self, living: Iterable[Genome], next_link: int, next_node: int) -> None:
        self._links = {(gene.source, gene.target): gene.innovation for genome in living for gene in genome}
        self._splits: dict[int, int] = {}
        self.next_link, self.next_node = next_link, next_node

    def gene(self, source: int, target: int, weight: float) -> Gene:
        if (source, target) not in self._links:
            self._links[source, target] = self.next_link
            self.next_link += 1
        return Gene(self._links[source, target], source, target, weight, True)

    def node_splitting(self, gene: Gene) -> int:
        if gene.innovation not in self._splits:
            self._splits[gene.innovation] = self.next_node
            self.next_node += 1
        return self._splits[gene.innovation]
