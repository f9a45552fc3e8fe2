"""Turns a function for one item into one for several, which run in lockstep as its lanes.

The result holds the control flow twice. The first copy is the item's own, without masks, and serves while all lanes
agree at each branch. Where they do not, it hands over to a masked, linear copy of the section that the branch controls,
which hands back where the lanes meet again.
"""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from irpasses.analysis.cfg import ControlFlow, Loop
from irpasses.analysis.graphs import nx
from irpasses.ir import I1, VOID, Argument, Attributes, Block, Builder, Function, Module, Value
from irpasses.ir.pointers import address_root, is_alloca
from irpasses.ir.values import Local
from irpasses.tuning.plan import Work
from irpasses.tuning.vectorize import masks
from irpasses.tuning.vectorize.lanes import Lanes
from irpasses.tuning.vectorize.masks import FALSE, TRUE, Mask
from irpasses.tuning.vectorize.operations import OperationWidener
from irpasses.tuning.vectorize.shapes import VARYING, Section, Shapes


class Lockstep(NamedTuple):
    width: int
    strides: Mapping[int, int]
    """By parameter position: how much the argument grows from lane to lane. The others are the same in all lanes."""
    packs: bool = False
    """Whether lanes are packed into vectors."""
    padded: Collection[str] = ()


def widen(module: Module, item: Function, lockstep: Lockstep) -> tuple[Function, Work]:
    """Add the function that runs `item` for several lanes. Its arguments are the first lane's."""
    arguments = [Argument(argument.type, argument.name) for argument in item.arguments]
    wide = Function(f"{item.name}.wide", VOID, arguments, keywords=["internal"], attributes=Attributes(item.attributes))
    flow = ControlFlow(item)
    allocas = [instruction for instruction in item.instructions() if instruction.opcode == "alloca"]
    are_static = all(
        a.block is flow.entry and not any(isinstance(count, Local) for count in a.operands) for a in allocas
    )
    if are_static and all(len(loop.entries) == 1 for loop in flow.loops):
        work = _Widener(module, item, flow, wide, lockstep).run()
    else:
        work = _call_in_turn(item, wide, lockstep)
    return module.add_function(wide), work


def _call_in_turn(item: Function, wide: Function, lockstep: Lockstep) -> Work:
    wide.blocks = [Block()]
    builder = Builder(wide.blocks[0])
    for lane in range(lockstep.width):
        arguments: list[Value] = [*wide.arguments]
        for position, stride in lockstep.strides.items():
            arguments[position] = builder.binary("add", arguments[position], lane * stride)
        builder.call(item, arguments)
    builder.ret()
    return Work(0, item.size)


class _Widener:
    def __init__(self, module: Module, item: Function, flow: ControlFlow, wide: Function, lockstep: Lockstep) -> None:
        self.flow = flow
        strides: dict[Value, int] = {item.arguments[position]: step for position, step in lockstep.strides.items()}
        self.shapes = Shapes(module, item, flow, strides)
        self.lanes = lanes = Lanes(module, item, wide, self.shapes, lockstep.width, lockstep.packs)
        self.operations = OperationWidener(lanes, lockstep.padded)
        self.unmasked = {block: Block(block.name) for block in flow.order}
        self.incoming = {phi: lanes.variable(lanes.part_types(phi)) for block in flow.order for phi in block.phis}
        self.masks = {
            block: lanes.variable(lanes.spread_types(I1)) for block in flow.order if block in self.shapes.masked
        }
        self.headers = {loop.entries[0]: loop for loop in flow.loops}
        on_data = [block for block in self.shapes.divergent if not self.shapes.follows_from_ids(block.terminator)]
        self.unpredictable = flow.controlled_by(on_data)
        uneven = {block for loop in flow.loops if self.shapes.is_left_unevenly(loop) for block in loop.blocks}
        uneven |= flow.controlled_by(block for block in on_data if block in self.unpredictable)
        self.work = Work(uneven=sum(flow.weight(block) * len(block.instructions) for block in uneven))

    def run(self) -> Work:
        sections = self.shapes.sections()
        starts: dict[int, tuple[Block, Section]] = {}
        for block in self.flow.order:
            self.lanes.enter(self.unmasked[block])
            self._body(block, None)
            if section := sections.get(block):
                self._divergent_branch(block, section, starts.setdefault(id(section), (Block("masked"), section))[0])
            else:
                self._uniform_terminator(block)
        for start, section in starts.values():
            self.lanes.enter(start)
            self._linearise(section.blocks, None)
            self.lanes.builder.jump(self.unmasked[section.exit]) if section.exit else self.lanes.builder.ret()
        self.lanes.seal(self.unmasked[self.flow.entry])
        return self.work

    def _body(self, block: Block, mask: Mask | None) -> None:
        for phi in block.phis:
            self.lanes.define(phi, self.lanes.read(self.incoming[phi]))
        weight = self.flow.weight(block)
        for instruction in block.instructions[len(block.phis) : -1]:
            is_shared = self.operations.widen(instruction, mask)
            if mask is None:
                self.work += Work(shared=weight) if is_shared else Work(repeated=weight)
            if not is_shared and instruction.opcode in ("load", "store"):
                is_own = is_alloca(address_root(instruction.operands[-1]))
                self.work += Work(scalarised=weight * (is_own if mask is None else block in self.unpredictable))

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
        # On a GPU a masked instruction costs no more than a plain one, and a warp would run both copies.
        agreement = masks.agreement(lanes, block.terminator.operands[0]) if lanes.packs else ()
        for agreed, target in zip(agreement, block.successors, strict=False):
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
