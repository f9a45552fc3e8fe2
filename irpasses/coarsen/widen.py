"""Turns a function for one item into one for several, which run in lockstep as its lanes.

The result holds the control flow twice. The first copy is the item's own, without masks, and serves while all lanes
agree at each branch. Where they do not, it hands over to a masked, linear copy of the section that the branch controls,
which hands back where the lanes meet again.
"""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from irpasses.analysis.cfg import ControlFlow, Loop
from irpasses.analysis.graphs import nx
from irpasses.coarsen import masks
from irpasses.coarsen.lanes import Lanes
from irpasses.coarsen.masks import FALSE, TRUE, Mask
from irpasses.coarsen.operations import OperationWidener
from irpasses.coarsen.shapes import VARYING, Section, Shapes
from irpasses.ir import I1, VOID, Block, Function, Module, Value
from irpasses.ir.values import Local

_ROUNDS_PER_LOOP = 8
"""A guess, which only weighs instructions against each other."""


class Work(NamedTuple):
    """Instructions on the unmasked path, weighted by the loops that they stand in."""

    shared: int
    """Done once for all lanes."""
    repeated: int
    """Done once for each lane."""


def widen(
    module: Module,
    item: Function,
    wide: Function,
    strides: Mapping[Value, int],
    width: int,
    packs: bool,
    padded: Collection[str],
) -> Work:
    """Give `wide` a body. Its arguments are the first lane's; those in `strides` grow by that much from lane to lane."""
    return _Widener(module, item, wide, strides, width, packs, padded).run()


def can_widen(item: Function) -> bool:
    is_reducible = all(len(loop.entries) == 1 for loop in ControlFlow(item).loops)
    return is_reducible and all(
        i.opcode != "alloca" or (i.block is item.blocks[0] and not any(isinstance(op, Local) for op in i.operands))
        for i in item.instructions()
    )


class _Widener:
    def __init__(
        self,
        module: Module,
        item: Function,
        wide: Function,
        strides: Mapping[Value, int],
        width: int,
        packs: bool,
        padded: Collection[str],
    ) -> None:
        self.flow = flow = ControlFlow(item)
        self.shapes = Shapes(module, item, flow, strides)
        self.lanes = lanes = Lanes(module, item, wide, self.shapes, width, packs)
        self.operations = OperationWidener(lanes, padded)
        self.unmasked = {block: Block(block.name) for block in flow.order}
        self.incoming = {phi: lanes.variable(lanes.part_types(phi)) for block in flow.order for phi in block.phis}
        self.masks = {
            block: lanes.variable(lanes.spread_types(I1)) for block in flow.order if block in self.shapes.masked
        }
        self.headers = {loop.entries[0]: loop for loop in flow.loops}

    def run(self) -> Work:
        sections = self.shapes.sections()
        starts: dict[int, tuple[Block, Section]] = {}
        work = [0, 0]
        for block in self.flow.order:
            self.lanes.enter(self.unmasked[block])
            weight = _ROUNDS_PER_LOOP ** sum(block in loop.blocks for loop in self.flow.loops)
            for is_shared in self._body(block, None):
                work[not is_shared] += weight
            if section := sections.get(block):
                self._divergent_branch(block, section, starts.setdefault(id(section), (Block("masked"), section))[0])
            else:
                self._uniform_terminator(block)
        for start, section in starts.values():
            self.lanes.enter(start)
            self._linearise(section.blocks, None)
            self.lanes.builder.jump(self.unmasked[section.exit]) if section.exit else self.lanes.builder.ret()
        self.lanes.seal(self.unmasked[self.flow.entry])
        return Work(*work)

    def _body(self, block: Block, mask: Mask | None) -> list[bool]:
        for phi in block.phis:
            self.lanes.define(phi, self.lanes.read(self.incoming[phi]))
        return [self.operations.widen(i, mask) for i in block.instructions[:-1] if i.opcode != "phi"]

    def _hand_phis(self, source: Block, target: Block, mask: Mask | None) -> None:
        lanes = self.lanes
        for phi in target.phis:
            parts = lanes.as_parts_of(phi, next(value for value, block in phi.incoming if block is source))
            if mask is not None and self.shapes[phi] == VARYING and target not in self.headers:
                parts = masks.select(lanes, mask, parts, lanes.read(self.incoming[phi]))
            lanes.write(self.incoming[phi], parts)

    def _uniform_terminator(self, block: Block) -> None:
        for target in dict.fromkeys(block.successors):
            self._hand_phis(block, target, None)
        operands = block.terminator.operands[-1:] if len(self.flow.graph[block]) == 1 else block.terminator.operands
        operands = [self.unmasked[op] if isinstance(op, Block) else self.lanes.first(op) for op in operands]
        self.lanes.builder.emit(block.terminator.opcode, VOID, *operands)

    def _divergent_branch(self, block: Block, section: Section, masked_copy: Block) -> None:
        lanes = self.lanes
        # Whichever way each lane goes, these are the values that it takes along.
        for target in block.successors:
            self._hand_phis(block, target, None)
        for agreed, target in zip(masks.agreement(lanes, block.terminator.operands[0]), block.successors, strict=True):
            otherwise = Block()
            lanes.builder.branch(agreed, self.unmasked[target], otherwise)
            lanes.resume(otherwise)
        for member in (member for member in self.flow.order if member in section.blocks):
            lanes.write(self.masks[member], masks.constant_mask(lanes, FALSE))
        for target, mask in self._edges(block, masks.constant_mask(lanes, TRUE)):
            if target in section.blocks:
                lanes.write(self.masks[target], mask)
        lanes.builder.jump(masked_copy)

    def _edges(self, block: Block, mask: Mask) -> list[tuple[Block, Mask]]:
        if len(block.successors) < 2:
            return [(target, mask) for target in block.successors]
        lanes = self.lanes
        # A select, since the condition may be poison in a lane that does not run.
        taken = masks.select(lanes, mask, lanes.spread(block.terminator.operands[0]), masks.constant_mask(lanes, FALSE))
        return list(zip(block.successors, (taken, masks.combine(lanes, "xor", mask, taken)), strict=True))

    def _linearise(self, blocks: set[Block], loop: Loop | None) -> None:
        """Emit `blocks` one after another, each loop in one piece, and each block only if some lane has reached it."""
        inner = [
            self.headers[b]
            for b in self.flow.order
            if b in blocks and b in self.headers and self.headers[b] is not loop
        ]
        owner = {block: block for block in blocks} | {
            b: child.entries[0] for child in reversed(inner) for b in child.blocks
        }
        graph: nx.DiGraph[Block] = nx.DiGraph()
        graph.add_nodes_from(owner.values())
        edges = ((owner[block], owner[target]) for block in blocks for target in block.successors if target in blocks)
        graph.add_edges_from((a, b) for a, b in edges if a is not b and not (loop and b is loop.entries[0]))
        for block in nx.lexicographical_topological_sort(graph, key=self.flow.rank.__getitem__):
            if self.headers.get(block, loop) is loop:
                self._masked_block(block)
                continue
            lanes, again, done = self.lanes, Block("again"), Block()
            lanes.builder.jump(again)
            lanes.enter(again)
            self._linearise(self.headers[block].blocks, self.headers[block])
            lanes.builder.branch(masks.fold(lanes, "or", lanes.read(self.masks[block])), again, done)
            lanes.enter(done)

    def _masked_block(self, block: Block) -> None:
        lanes, body, following = self.lanes, Block(block.name), Block()
        mask = lanes.read(self.masks[block])
        lanes.write(self.masks[block], masks.constant_mask(lanes, FALSE))
        lanes.builder.branch(masks.fold(lanes, "or", mask), body, following)
        lanes.enter(body)
        self._body(block, mask)
        for target, edge in self._edges(block, mask):
            self._hand_phis(block, target, edge)
            if target in self.masks:
                lanes.write(self.masks[target], masks.combine(lanes, "or", lanes.read(self.masks[target]), edge))
        lanes.builder.jump(following)
        lanes.enter(following)
