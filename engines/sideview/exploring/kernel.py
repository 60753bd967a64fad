"""The explorer's one kernel. A second would compile the whole game again, which adds seconds to a first launch."""

from engines.compiling import entry
from engines.graph import Integers
from engines.records import Table, assign
from engines.sideview.data import NONE
from engines.sideview.exploring.expanding import expand
from engines.sideview.exploring.linking import Graph, add_node, link
from engines.sideview.exploring.trials import ORIGIN, Bench

ADD_NODE, EXPAND, LINK = range(3)


@entry
def work_on_node(
    states: Table, task: int, bench: Bench, graph: Graph, row: int, scripts: Table, chosen: Integers, finds: Table
) -> int:
    """EXPAND fills `finds` and returns their count. It alone leaves the graph as it is, so many can run at once."""
    if task == ADD_NODE:
        return add_node(graph, bench, int(bench.trial.place), bench.trial.stage)
    assign(states[ORIGIN], graph.snapshots[row])
    if task == EXPAND:
        return expand(bench, graph.nodes[row], scripts, chosen, finds)
    link(graph, bench, graph.nodes[row], scripts, finds)
    return NONE
