"""Emits a section's blocks one after another, each under the mask of the lanes that reach it.

A block is skipped if no lane does, unless it is short and harmless. Such a test of the data would be mispredicted.

if (v < t[i]) t[i] = v;    =>    t[i:16] = v < t[i:16] ? v : t[i:16];
"""

from collections.abc import Hashable, Iterator
from itertools import islice
from typing import NamedTuple

from irpasses.analysis.affine import AffineAnalysis
from irpasses.analysis.cfg import Loop
from irpasses.analysis.effects import CallKind, kind_of
from irpasses.analysis.graphs import nx
from irpasses.ir import I1, Block, Builder, Call, Instruction, Value
from irpasses.ir.walks import computed_from
from irpasses.spmd.geometry import query_of
from irpasses.tuning.addresses import split_address
from irpasses.tuning.vectorize import masks
from irpasses.tuning.vectorize.blocks import BlockWidener
from irpasses.tuning.vectorize.lanes import Guard
from irpasses.tuning.vectorize.lanewise import LANEWISE, may_trap, symbol_with_lanes
from irpasses.tuning.vectorize.masks import FALSE, Mask
from irpasses.tuning.vectorize.sections import Section

_LONGEST_UNGUARDED, _FARTHEST_DOMINATOR = 16, 4
_FREE = ("phi", "getelementptr", "addrspacecast")
_CHEAP = LANEWISE - {"fdiv", "frem"}


class _Test(NamedTuple):
    """Whether any lane runs a block or a loop. It is emitted last, when it is known where lanes enter the copy."""

    place: Block
    mask: Mask
    body: Block
    following: Block


class _Round(NamedTuple):
    """Of a loop that its lanes leave together, so that their mask stays as it is and its exits are plain branches."""

    loop: Loop
    mask: Mask
    done: Block


class MaskedCopy:
    def __init__(self, blocks: BlockWidener, section: Section, exit_: Block | None) -> None:
        """`exit_` is where the lanes go on together."""
        self._blocks, self._section = blocks, section
        self._lanes = lanes = blocks.lanes
        self._flow = flow = lanes.shapes.flow
        self._masks = {b: lanes.variable(lanes.varying_types(I1)) for b in flow.order if b in section.blocks}
        self._affine = AffineAnalysis(lanes.module.layout)
        self._block_tests: dict[Block, _Test] = {}
        self._loop_tests: dict[Loop, _Test] = {}
        self._rounds: dict[Block, _Round] = {}
        self._guarded: set[Block] = set()
        self._left_at: set[Block] = set()
        self._start = Block("masked")
        self.pays_for_masks = False
        """Whether it is much slower than code without masks, even where all lanes run."""
        with lanes.apart(self._start):
            self._linearise(section.blocks, None)
            lanes.builder.jump(exit_) if exit_ else lanes.builder.ret()

    def enter_from(self, block: Block, edges: list[tuple[Block, Mask]]) -> None:
        """Go on in this copy, once all lanes have run `block` and handed on its values."""
        assert not any(block in own.loop.blocks for own in self._rounds.values())
        lanes, reached = self._lanes, dict(edges)
        for member, variable in self._masks.items():
            lanes.write(variable, reached.get(member) or masks.constant_mask(lanes, FALSE))
        lanes.builder.jump(self._start)
        self._left_at.add(block)

    def finish(self) -> None:
        # What has run before the lanes came here must not run again, or its values would be lost.
        passed = {earlier for block in self._left_at for earlier in self._with_dominators(block)}
        guarded = self._guarded | passed
        for loop, test in self._loop_tests.items():
            starts_at_header = loop.blocks.isdisjoint(self._left_at)
            self._emit(test, starts_at_header)
            guarded -= {loop.entries[0]} if starts_at_header else set()
        for block, test in self._block_tests.items():
            self._emit(test, block in guarded)

    def _with_dominators(self, block: Block | None) -> Iterator[Block]:
        while block:
            yield block
            block = self._flow.dominator.get(block)

    def _emit(self, test: _Test, is_needed: bool) -> None:
        self._lanes.builder = builder = Builder(test.place)
        if is_needed:
            builder.branch(masks.fold(self._lanes, "or", test.mask), test.body, test.following)
        else:
            builder.jump(test.body)

    def _linearise(self, blocks: set[Block], loop: Loop | None) -> None:
        """Each loop comes in one piece."""
        headers = self._blocks.headers
        inner = [headers[b] for b in self._flow.order if b in blocks and headers.get(b, loop) is not loop]
        owner = {block: block for block in blocks}
        owner |= {block: child.entries[0] for child in reversed(inner) for block in child.blocks}
        graph: nx.DiGraph[Block] = nx.DiGraph()
        graph.add_nodes_from(owner.values())
        edges = ((owner[block], owner[target]) for block in blocks for target in block.successors if target in blocks)
        graph.add_edges_from((a, b) for a, b in edges if a is not b and not (loop and b is loop.entries[0]))
        for block in nx.lexicographical_topological_sort(graph, key=self._flow.rank.__getitem__):
            if headers.get(block, loop) is not loop:
                self._loop(headers[block])
            elif block in self._rounds:
                self._block_of_every_round(block)
            else:
                self._block(block)

    def _loop(self, loop: Loop) -> None:
        lanes, header, again, done = self._lanes, loop.entries[0], Block("again"), Block()
        if always := self._in_every_round(loop):
            mask = self._take_mask(header)
            self._rounds |= dict.fromkeys(always, _Round(loop, mask, done))
        else:
            mask = lanes.read(self._masks[header])
        self._loop_tests[loop] = _Test(lanes.builder.block, mask, again, done)
        lanes.enter(again)
        self._linearise(loop.blocks, loop)
        if always:
            lanes.builder.jump(again)
        else:
            lanes.builder.branch(masks.fold(lanes, "or", lanes.read(self._masks[header])), again, done)
        lanes.enter(done)

    def _in_every_round(self, loop: Loop) -> set[Block]:
        """The blocks that all of the loop's lanes run in each round; none unless those all leave it together."""
        divergent, (latch, *others) = self._lanes.shapes.divergent, self._flow.back_edges(loop)
        always = loop.blocks.intersection(self._with_dominators(latch.block))
        always -= {block for child in loop.children for block in child.blocks}
        is_uneven = any(loop.entries[0] in divergent[block].blocks for block in loop.blocks if block in divergent)
        return always if always.issuperset(loop.exiting) and loop.exiting and not (is_uneven or others) else set()

    def _take_mask(self, block: Block) -> Mask:
        mask = self._lanes.read(self._masks[block])
        self._lanes.write(self._masks[block], masks.constant_mask(self._lanes, FALSE))
        return mask

    def _block(self, block: Block) -> None:
        lanes, body, following, mask = self._lanes, Block(block.name), Block(), self._take_mask(block)
        self._block_tests[block] = _Test(lanes.builder.block, mask, body, following)
        lanes.enter(body)
        guard = Guard(is_needed=False, in_bounds=self._in_bounds(block)) if self._is_short(block) else Guard()
        self._body(block, mask, guard)
        if guard.is_needed:
            self._guarded.add(block)
        self._follow(block, masks.edges(lanes, block, mask))
        lanes.builder.jump(following)
        lanes.enter(following)

    def _block_of_every_round(self, block: Block) -> None:
        lanes, (loop, mask, done) = self._lanes, self._rounds[block]
        self._body(block, mask, Guard())
        if block not in loop.exiting:
            self._follow(block, masks.edges(lanes, block, mask))
            return
        sides = {target: Block() for target in block.successors}
        lanes.builder.branch(lanes.first(block.terminator.condition), *sides.values())
        outside, inside = sorted(sides, key=loop.blocks.__contains__)
        with lanes.apart(sides[outside]):
            self._follow(block, [(outside, mask)])
            lanes.builder.jump(done)
        lanes.resume(sides[inside])
        self._follow(block, [(inside, mask)])

    def _body(self, block: Block, mask: Mask, guard: Guard) -> None:
        self._lanes.guard = guard
        self._blocks.body(block, mask)
        self._lanes.guard = Guard()
        self.pays_for_masks |= guard.mask_costs

    def _follow(self, block: Block, edges: list[tuple[Block, Mask]]) -> None:
        lanes = self._lanes
        for target, edge in edges:
            self._blocks.hand_phis(block, target, edge)
            if (variable := self._masks.get(target)) and target not in self._rounds:
                lanes.write(variable, masks.combine(lanes, "or", lanes.read(variable), edge))

    def _is_short(self, block: Block) -> bool:
        steps = [instruction for instruction in block.instructions[:-1] if instruction.opcode not in _FREE]
        return self._lanes.packs and len(steps) <= _LONGEST_UNGUARDED and all(map(self._is_cheap, steps))

    def _is_cheap(self, instruction: Instruction) -> bool:
        module = self._lanes.module
        if isinstance(instruction, Call):
            is_intrinsic = instruction.callee.startswith("llvm.") and symbol_with_lanes(module, instruction, 2)
            return bool(is_intrinsic or query_of(instruction)) or kind_of(module, instruction) is CallKind.HINT
        if instruction.opcode in ("load", "store"):
            return not (instruction.flags or instruction.ordering)
        return instruction.opcode in _CHEAP and not may_trap(instruction)

    def _in_bounds(self, block: Block) -> set[Instruction]:
        """Its accesses to what all lanes have used before the section, or to their own elements of an array."""
        lanes, section = self._lanes, self._section.blocks

        def place(access: Instruction) -> Hashable:
            return self._affine.of(access.pointer), access.accessed_type

        def is_at_position(access: Instruction) -> bool:
            _, constant, scaled = split_address(lanes.module.layout, access.pointer)
            return not constant and [index for index, _ in scaled] == [lanes.lockstep.position]

        def is_computed(pointer: Value) -> bool:
            """Another block of the section may have been skipped."""
            inputs = computed_from([pointer], lambda step: step.block is block)
            sources = {value.block for value in inputs if isinstance(value, Instruction)}
            return section.isdisjoint(sources - {block})

        before = islice((b for b in self._with_dominators(block) if b not in section), _FARTHEST_DOMINATOR)
        used = {place(access) for earlier in before for access in earlier if access.accessed_type}
        accesses = (access for access in block if access.accessed_type and is_computed(access.pointer))
        return {access for access in accesses if place(access) in used or is_at_position(access)}
