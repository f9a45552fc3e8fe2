"""Who calls whom. Taking a function's address counts as calling it, and no body is parsed."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from graphlib import CycleError, TopologicalSorter

from irpasses.analysis.graphs import nx
from irpasses.ir import Module
from irpasses.ir.walks import reachable


class CallGraph:
    """Nodes are the names of functions and of global variables, whose initialisers may lead to functions."""

    def __init__(self, module: Module) -> None:
        self.callees = {symbol.name: [*dict.fromkeys(symbol.references())] for symbol in module.symbols()}
        self.callers: dict[str, list[str]] = defaultdict(list)
        for caller, callees in self.callees.items():
            for callee in callees:
                self.callers[callee].append(caller)

    def reachable(self, roots: Iterable[str], stop: Callable[[str], bool] = lambda name: False) -> list[str]:
        """`roots` and all they lead to, in a stable order. A symbol where `stop` holds is listed but not entered."""
        return reachable(roots, lambda name: () if stop(name) else self.callees.get(name, ()))

    def reaching(self, targets: Iterable[str]) -> set[str]:
        """`targets` and all that lead to one of them."""
        return set(reachable(targets, self.callers.__getitem__))

    def recursive(self) -> set[str]:
        try:
            TopologicalSorter(self.callees).prepare()
        except CycleError:  # rare, so networkx may go on loading
            graph = nx.DiGraph((caller, callee) for caller, callees in self.callees.items() for callee in callees)
            cycles = (part for part in nx.strongly_connected_components(graph) if len(part) > 1)
            return {name for part in cycles for name in part} | set(nx.nodes_with_selfloops(graph))
        return set()
