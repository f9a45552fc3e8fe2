"""Control flow of one function: order, dominators, control dependence and loops."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from irpasses.analysis.graphs import nx
from irpasses.ir import Block, Function, Instruction

EXIT = Block("exit")
"""Follows every return, every `unreachable` and every endless loop."""


@dataclass(eq=False)
class Loop:
    """A strongly connected set of blocks. It is irreducible if it has several entries."""

    blocks: set[Block]
    entries: list[Block]
    exiting: list[Block]
    """The blocks that can leave it."""
    children: list["Loop"] = field(default_factory=list)

    def inner_first(self) -> Iterator["Loop"]:
        for child in self.children:
            yield from child.inner_first()
        yield self


class ControlFlow:
    """A snapshot of the reachable blocks. A block in `shortcuts` is taken to lead only where that says."""

    def __init__(self, function: Function, shortcuts: Mapping[Block, Block] | None = None) -> None:
        self.entry = function.blocks[0]
        self.graph: nx.DiGraph[Block] = nx.DiGraph()
        self.graph.add_nodes_from(function.blocks)
        for block in function.blocks:
            targets = [shortcuts[block]] if shortcuts and block in shortcuts else block.successors
            self.graph.add_edges_from((block, target) for target in targets)
        self.order: list[Block] = list(nx.dfs_postorder_nodes(self.graph, self.entry))[::-1]
        """Reverse post-order."""
        self.rank = {block: rank for rank, block in enumerate(self.order)}
        self.graph.remove_nodes_from([block for block in function.blocks if block not in self.rank])

    def predecessors(self, block: Block) -> list[Block]:
        return list(self.graph.predecessors(block))

    @cached_property
    def dominator(self) -> dict[Block, Block]:
        """The immediate dominator of each block but the entry."""
        found = nx.immediate_dominators(self.graph, self.entry)
        return {block: parent for block, parent in found.items() if block is not self.entry}

    @cached_property
    def post_dominator(self) -> dict[Block, Block]:
        """The immediate post-dominator of each block, which may be `EXIT`."""
        backwards = self.graph.reverse()
        for sink in nx.attracting_components(self.graph):
            backwards.add_edge(EXIT, max(sink, key=self.rank.__getitem__))
        return dict(nx.immediate_dominators(backwards, EXIT))

    @cached_property
    def controllers(self) -> dict[Block, list[Block]]:
        """For each block, the blocks whose branches directly decide whether it runs."""
        controllers: dict[Block, list[Block]] = defaultdict(list)
        for branch in self.order:
            for block in self.graph[branch] if len(self.graph[branch]) > 1 else ():
                while block is not self.post_dominator[branch]:
                    controllers[block].append(branch)
                    block = self.post_dominator[block]
        return controllers

    def controlled_by(self, branches: Iterable[Block]) -> set[Block]:
        """The blocks that depend on one of `branches`, directly or not."""
        found: set[Block] = set()
        deciding = set(branches)
        while fresh := {b for b in self.order if b not in found and not deciding.isdisjoint(self.controllers[b])}:
            found |= fresh
            deciding = fresh
        return found

    @cached_property
    def outer_loops(self) -> list[Loop]:
        return self._loops_in(self.graph)

    @cached_property
    def loops(self) -> list[Loop]:
        """All loops, each before the one that holds it."""
        return [loop for outer in self.outer_loops for loop in outer.inner_first()]

    def back_edges(self, loop: Loop) -> list[Instruction]:
        """The branches that go round `loop` again."""
        sources = dict.fromkeys(source for entry in loop.entries for source in self.graph.predecessors(entry))
        return [source.terminator for source in sources if source in loop.blocks]

    def weight(self, block: Block) -> int:
        """A guess at how often `block` runs, good only for weighing instructions against each other."""
        return 1 << 3 * sum(block in loop.blocks for loop in self.loops)

    def _loops_in(self, graph: "nx.DiGraph[Block]") -> list[Loop]:
        loops = []
        for blocks in nx.strongly_connected_components(graph):
            ordered = sorted(blocks, key=self.rank.__getitem__)
            if len(blocks) > 1 or graph.has_edge(ordered[0], ordered[0]):
                entries = [block for block in ordered if not blocks.issuperset(self.graph.predecessors(block))]
                body = nx.DiGraph((a, b) for a in ordered for b in graph[a] if b in blocks and b not in entries)
                exiting = [block for block in ordered if not blocks.issuperset(self.graph[block])]
                loops.append(Loop(blocks, entries, exiting, self._loops_in(body)))
        return sorted(loops, key=lambda loop: self.rank[loop.entries[0]])
