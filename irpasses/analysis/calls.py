"""Who calls whom. Taking a function's address counts as calling it, and no body is parsed."""

from collections.abc import Callable, Iterable

from irpasses.analysis.graphs import nx
from irpasses.ir import Module
from irpasses.ir.walks import reachable


class CallGraph:
    """Nodes are the names of functions and of global variables, whose initialisers may lead to functions."""

    def __init__(self, module: Module) -> None:
        self.graph: nx.DiGraph[str] = nx.DiGraph()
        self.graph.add_nodes_from(symbol.name for symbol in module.symbols())
        self.graph.add_edges_from((symbol.name, name) for symbol in module.symbols() for name in symbol.references())

    def reachable(self, roots: Iterable[str], stop: Callable[[str], bool] = lambda name: False) -> list[str]:
        """`roots` and all they lead to, in a stable order. A symbol where `stop` holds is listed but not entered."""
        return reachable(roots, lambda name: () if stop(name) else self.graph[name])

    def reaching(self, targets: Iterable[str]) -> set[str]:
        """`targets` and all that lead to one of them."""
        return {name for layer in nx.bfs_layers(self.graph.reverse(copy=False), list(targets)) for name in layer}

    def recursive(self) -> set[str]:
        cycles = (part for part in nx.strongly_connected_components(self.graph) if len(part) > 1)
        return {name for part in cycles for name in part} | set(nx.nodes_with_selfloops(self.graph))
