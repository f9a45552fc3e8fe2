"""How each value of an item function varies across the items that run side by side, its lanes."""

from collections.abc import Mapping
from typing import NamedTuple

from irpasses.analysis.cfg import ControlFlow, Loop
from irpasses.analysis.effects import CallKind, kind_of
from irpasses.analysis.graphs import nx
from irpasses.ir import I32, I64, Block, Function, Instruction, IntType, Module, PointerType, Value, int_value
from irpasses.ir.instructions import BINARY
from irpasses.ir.layout import round_up
from irpasses.ir.pointers import allocated_type
from irpasses.ir.values import is_undefined

_INDEX_ARITHMETIC = (*BINARY, "sext", "zext", "trunc", "select", "icmp", "br")
_MAX_STRIDE = 1 << 24
_SAME_IN_ALL_LANES = (None, CallKind.PURE, CallKind.POINTER_CAST, CallKind.SAME_POINTER)


class Shape(NamedTuple):
    stride: int | None
    """From one lane to the next, in bytes for a pointer. None if the lanes are unrelated."""
    is_exact: bool = False
    """For an `i32`: it does not wrap between lanes, so it is kept in 64 bits and may be sign-extended."""


UNIFORM, VARYING = Shape(0), Shape(None)


class Section(NamedTuple):
    """Blocks that some lanes may run and others not. All lanes meet again at `exit`, or return."""

    blocks: set[Block]
    exit: Block | None


class Shapes:
    """Needs loops in simplified and LCSSA form."""

    def __init__(self, module: Module, function: Function, flow: ControlFlow, strides: Mapping[Value, int]) -> None:
        self.module = module
        self.flow = flow
        self._shapes: dict[Value, Shape] = {value: Shape(stride) for value, stride in strides.items()}
        self._headers = {loop.entries[0] for loop in flow.loops}
        self.divergent: list[Block] = []
        """The blocks whose branches may send lanes different ways."""
        self._joins: set[Block] = set()
        instructions = [instruction for block in flow.order for instruction in block.instructions]
        changed = True
        while changed:
            changed = False
            for instruction in instructions:
                old, new = self._shapes.get(instruction), self._infer(instruction)
                if old != (new := new if old is None else _meet(old, new)):
                    self._shapes[instruction], changed = new, True
            self._find_divergence()

    def __getitem__(self, value: Value) -> Shape:
        return self._shapes.get(value, UNIFORM)

    def follows_from_ids(self, value: Value, depth: int = 6) -> bool:
        """Whether a few steps of arithmetic on the ids, and no data, make the lanes of `value` differ."""
        if self[value] != VARYING:
            return True
        if not (isinstance(value, Instruction) and value.opcode in _INDEX_ARITHMETIC and depth):
            return False
        return all(self.follows_from_ids(operand, depth - 1) for operand in value.operands)

    def is_left_unevenly(self, loop: Loop) -> bool:
        """Whether lanes may leave `loop` many rounds apart. They do not if each counts on from its id to one bound."""
        for test in (block.terminator.operands[0] for block in loop.exiting if block in self.divergent):
            moving = [value for value in getattr(test, "operands", ()) if self[value] != UNIFORM]
            if len(moving) != 1 or self[moving[0]] == VARYING or getattr(moving[0], "block", None) not in loop.blocks:
                return True
        return False

    def _find_divergence(self) -> None:
        self.divergent = [
            block for block in self.flow.order if len(self.flow.graph[block]) > 1 and self[block.terminator] != UNIFORM
        ]
        self.masked = self.flow.controlled_by(self.divergent)
        following = {target for block in [*self.divergent, *self.masked] for target in block.successors}
        self._joins = following - (self._headers & self.masked)

    def sections(self) -> dict[Block, Section]:
        """The section that each divergent branch leads into."""
        graph = self.flow.graph.subgraph(self.masked).to_undirected()
        for branch in self.divergent:
            nx.add_path(graph, [target for target in branch.successors if target in self.masked])
        sections = {}
        for blocks in nx.connected_components(graph):
            exits = {target for block in blocks for target in block.successors} - blocks
            section = Section(blocks, next(iter(exits), None))
            sections.update({branch: section for branch in self.divergent if not blocks.isdisjoint(branch.successors)})
        return sections

    def _infer(self, instruction: Instruction) -> Shape:
        opcode = instruction.opcode
        if opcode == "phi":
            return self._phi(instruction)
        if opcode == "alloca":
            return Shape(padded_size(self.module, instruction))
        shapes = [self[operand] for operand in instruction.operands]
        if opcode in ("atomicrmw", "cmpxchg") or kind_of(self.module, instruction) not in _SAME_IN_ALL_LANES:
            return VARYING
        if instruction.ordering or "volatile" in instruction.flags:
            return VARYING
        if all(shape == UNIFORM for shape in shapes):
            return UNIFORM
        if VARYING in shapes or not isinstance(instruction.type, PointerType | IntType):
            return VARYING
        shape = self._linear(instruction, shapes) if _is_index(instruction) else VARYING
        return shape if shape.stride and abs(shape.stride) < _MAX_STRIDE else VARYING

    def _phi(self, phi: Instruction) -> Shape:
        if phi.block in self._joins:
            return VARYING
        values = [value for value, _ in phi.incoming if not is_undefined(value)]
        known = [self[value] for value in values if value in self._shapes or not isinstance(value, Instruction)]
        shape = known[0] if known else UNIFORM
        for other in known:
            shape = _meet(shape, other)
        return shape

    def _linear(self, instruction: Instruction, shapes: list[Shape]) -> Shape:
        opcode, operands, flags = instruction.opcode, instruction.operands, instruction.flags
        strides = [shape.stride or 0 for shape in shapes]
        are_exact = all(shape.is_exact or shape == UNIFORM for shape in shapes)
        stays_exact = instruction.type == I32 and are_exact and ("nsw" in flags or "disjoint" in flags)
        constant = int_value(operands[-1])
        if opcode == "addrspacecast":
            return shapes[0]
        if opcode == "add" or (opcode == "or" and "disjoint" in flags):
            return Shape(strides[0] + strides[1], stays_exact)
        if opcode == "sub":
            return Shape(strides[0] - strides[1], stays_exact)
        if opcode == "xor" and constant == -1:
            return Shape(-strides[0], shapes[0].is_exact)
        if opcode in ("mul", "shl") and constant is not None and (opcode == "mul" or 0 <= constant < 24):
            return Shape(strides[0] * (constant if opcode == "mul" else 1 << constant), stays_exact)
        if opcode == "trunc":
            return Shape(strides[0], "nsw" in flags and operands[0].type == I64)
        if opcode == "sext" or (opcode == "zext" and "nneg" in flags):
            return Shape(strides[0]) if are_exact else VARYING
        if instruction.element_type:
            _, scaled = self.module.layout.gep_offset(instruction.element_type, operands[1:])
            index_type = self.module.layout.index_type()
            if all(index.type == index_type or self[index].is_exact or self[index] == UNIFORM for index, _ in scaled):
                return Shape(strides[0] + sum((self[index].stride or 0) * scale for index, scale in scaled))
        return VARYING


def _is_index(value: Value) -> bool:
    return isinstance(value.type, PointerType) or value.type in (I32, I64)


def _meet(first: Shape, second: Shape) -> Shape:
    return Shape(first.stride, first.is_exact and second.is_exact) if first.stride == second.stride else VARYING


def padded_size(module: Module, alloca: Instruction) -> int:
    """The distance between the lanes' copies of an item's variable."""
    held = allocated_type(alloca)
    return round_up(max(module.layout.size_of(held), 1) if held else 1, alloca.align or 1)
