"""Where an SPMD kernel is cut into regions, and which of its values are the same for the whole group."""

from collections import Counter, defaultdict

from irpasses.analysis.cfg import ControlFlow
from irpasses.analysis.effects import CallKind, kind_of
from irpasses.ir import Argument, Block, Builder, Call, Function, Instruction, Module, Value
from irpasses.ir.edit import drop_unreachable_blocks, split_block, split_edge
from irpasses.ir.instructions import TERMINATORS
from irpasses.ir.pointers import address_root
from irpasses.ir.walks import blocks_until, reachable
from irpasses.spmd.barriers import BARRIER
from irpasses.spmd.geometry import query_of

_NOT_PURE = TERMINATORS | {"phi", "alloca", "load", "store", "atomicrmw", "cmpxchg", "fence"}


def is_barrier(instruction: Instruction) -> bool:
    return isinstance(instruction, Call) and instruction.callee == BARRIER


def is_pure(module: Module, instruction: Instruction) -> bool:
    return instruction.opcode not in _NOT_PURE and kind_of(module, instruction) in (None, CallKind.PURE)


def is_plain_load(instruction: Instruction) -> bool:
    return instruction.opcode == "load" and not instruction.flags and not instruction.ordering


class Cuts:
    """Splits blocks so that each region starts at the top of one, a cut, and runs until it meets another.

    Group code takes the uniform branches that lead to barriers. A block is *common* if only those decide whether it
    runs, so that all items run it. A barrier that is not common is reached by all items or none in a valid program,
    but we cannot show that.
    """

    def __init__(self, module: Module, kernel: Function) -> None:
        self.module, self.kernel = module, kernel
        drop_unreachable_blocks(kernel)
        self.exit = self._unify_returns()
        barriers = [split_block(kernel, call) for call in kernel.calls() if is_barrier(call)]
        flow = self._flow(barriers)
        self.varying, divergent_blocks = _varying_values(module, flow)
        deciding = reachable((c for block in barriers for c in flow.controllers[block]), flow.controllers.__getitem__)
        uniform = [b for b in deciding if b not in divergent_blocks and b.terminator.condition not in self.varying]
        self.branches = {split_block(kernel, block.terminator) for block in uniform}
        """The blocks that hold only a branch of group code."""
        edges = [
            split_edge(kernel, b, target)
            for b in self._in_order(self.branches)
            for target in dict.fromkeys(b.successors)
        ]

        flow = self._flow(barriers)
        forks = [block for block in flow.order if len(flow.graph[block]) > 1 and block not in self.branches]
        self.common = set(flow.order) - flow.controlled_by(forks) | {self.exit}
        self.rejoins = {block: self._next_common(block)[0] for block in barriers if block not in self.common}
        """For each barrier that is not common, the block at which all items meet again."""
        arrivals = Counter(after for block in self.common for after in self._next_common(block))
        joins = (block for block, count in arrivals.items() if count > 1)
        cuts = {flow.entry, self.exit, *barriers, *self.branches, *edges, *joins, *self.rejoins.values()}
        self.regions = {cut: blocks_until(cut, cuts) for cut in dict.fromkeys([*flow.order, self.exit]) if cut in cuts}
        """The blocks of each cut's region. Regions may share blocks that are not common."""
        self.group_values: dict[Instruction, Block] = {}
        """What group code computes, each with the cut at which it does."""
        for cut in filter(self.common.__contains__, self.regions):
            self._find_group_values(cut, flow)

    def _in_order(self, blocks: set[Block]) -> list[Block]:
        return [block for block in self.kernel.blocks if block in blocks]

    def _unify_returns(self) -> Block:
        last = Block("exit")
        for block in self.kernel.blocks:
            if block.terminator.opcode == "ret":
                block.terminator.opcode, block.terminator.operands = "br", [last]
        Builder(last).ret()
        self.kernel.blocks.append(last)
        return last

    def _flow(self, barriers: list[Block]) -> ControlFlow:
        """Without the paths that end nowhere, such as that of a failed assertion."""
        before = predecessors(self.kernel)
        alive = set(reachable([self.exit, *barriers], before.__getitem__))
        onward = {block: [target for target in block.successors if target in alive] for block in alive}
        return ControlFlow(self.kernel, {block: targets[0] for block, targets in onward.items() if len(targets) == 1})

    def _next_common(self, block: Block) -> list[Block]:
        reached = (target for inner in blocks_until(block, self.common) for target in inner.successors)
        return [*dict.fromkeys(filter(self.common.__contains__, reached))] or [self.exit]

    def _find_group_values(self, cut: Block, flow: ControlFlow) -> None:
        """Uniform values move ahead of their region if their inputs can, and loads if no write precedes them."""
        blocks, follows_write = set(self.regions[cut]), False
        for block in sorted(blocks & flow.rank.keys(), key=flow.rank.__getitem__):
            for instruction in block.instructions:
                if instruction.opcode == "phi":
                    can_move = block is cut
                elif is_plain_load(instruction):
                    can_move = not follows_write or _is_in_argument(instruction.pointer)
                else:
                    can_move = is_pure(self.module, instruction)
                    follows_write |= not (can_move or instruction.opcode in TERMINATORS or is_barrier(instruction))
                inputs = [] if instruction.opcode == "phi" else instruction.operands
                local = (value for value in inputs if isinstance(value, Instruction) and value.block in blocks)
                is_uniform = block in self.common and instruction not in self.varying
                if can_move and is_uniform and all(value in self.group_values for value in local):
                    self.group_values[instruction] = cut


def predecessors(function: Function) -> dict[Block, list[Block]]:
    found: dict[Block, list[Block]] = defaultdict(list)
    for block in function.blocks:
        for target in block.successors:
            found[target].append(block)
    return found


def _is_in_argument(pointer: Value) -> bool:
    root = address_root(pointer)
    return isinstance(root, Argument) and "byval" in root.attributes


def _varying_values(module: Module, flow: ControlFlow) -> tuple[set[Value], set[Block]]:
    """What may differ between items, and the blocks that only some items may run.

    A plain load from one address gives all items one value, or else the program has a race.
    """
    varying: set[Value] = set()
    pending = [i for block in flow.order for i in block.instructions if i.opcode not in TERMINATORS]
    forks = [block for block in flow.order if len(flow.graph[block]) > 1]

    def differs(instruction: Instruction) -> bool:
        if instruction.block in controlled or not varying.isdisjoint(instruction.operands):
            return True
        if instruction.opcode == "phi":
            values, sources = zip(*instruction.incoming, strict=True)
            return len(set(values)) > 1 and any(source in controlled or source in divergent for source in sources)
        query = query_of(instruction)
        return query.differs_by_item if query else not (is_plain_load(instruction) or is_pure(module, instruction))

    while True:
        divergent = {block for block in forks if block.terminator.condition in varying}
        controlled, known = flow.controlled_by(divergent), len(varying)
        for instruction in pending:
            if differs(instruction):
                varying.add(instruction)
        if len(varying) == known:
            return varying, controlled
        pending = [instruction for instruction in pending if instruction not in varying]
