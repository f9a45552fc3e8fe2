"""How each value of an item function varies across the items that run side by side, its lanes."""

from collections.abc import Mapping

from irpasses.analysis.affine import LinearStep, linear_step
from irpasses.analysis.cfg import ControlFlow
from irpasses.analysis.effects import CallKind, kind_of
from irpasses.ir import (
    I32,
    I64,
    Block,
    Call,
    ConstantExpression,
    GlobalRef,
    Instruction,
    IntType,
    Module,
    PointerType,
    Value,
    int_value,
)
from irpasses.ir.instructions import BINARY
from irpasses.ir.layout import round_up
from irpasses.ir.pointers import allocated_type
from irpasses.ir.values import Local, is_undefined
from irpasses.spmd.geometry import query_of
from irpasses.tuning.addresses import split_address
from irpasses.tuning.vectorize.sections import Section, section_after
from irpasses.tuning.vectorize.shape import BITWISE, UNIFORM, VARYING, Shape, constant_shape, strided

SPECULATABLE = frozenset({"add", "sub", "mul", "shl", "lshr", "ashr", "and", "or", "xor", "sext", "zext", "trunc"})
_INDEX_ARITHMETIC = (*BINARY, "sext", "zext", "trunc", "select", "icmp", "br")
_EXTREMA = ("llvm.smin.", "llvm.smax.", "llvm.umin.", "llvm.umax.", "llvm.abs.")
_SAME_IN_ALL_LANES = (None, CallKind.PURE, CallKind.POINTER_CAST, CallKind.SAME_POINTER)
_DEEPEST_GUARD = 12


class Shapes:
    """Needs loops in simplified and LCSSA form. `given` has the shapes of arguments, and of interleaved variables."""

    def __init__(self, module: Module, flow: ControlFlow, width: int, given: Mapping[Value, Shape]) -> None:
        self.module = module
        self.flow = flow
        self.width = width
        self._shapes = dict(given)
        self._headers = {loop.entries[0] for loop in flow.loops}
        self.divergent: dict[Block, Section] = {}
        """The blocks whose branches may send lanes different ways, each with the section that it leads into."""
        self.masked: set[Block] = set()
        self._joins: set[Block] = set()
        instructions = [i for block in flow.order for i in block.instructions if i not in given]
        while self._propagate(instructions) * len(flow.loops) + self._find_divergence():
            pass
        self.assumed = [i.operands[0] for i in instructions if not self[i].is_varying and self._assumes_no_overflow(i)]
        """These shapes hold only if no signed overflow lies between the lanes of these values."""

    def __getitem__(self, value: Value) -> Shape:
        if value not in self._shapes:
            if isinstance(value, Local):
                return UNIFORM
            self._shapes[value] = self._of_constant(value)
        return self._shapes[value]

    def follows_from_ids(self, value: Value, depth: int = 6) -> bool:
        """Whether a few steps of arithmetic on the ids, and no data, make the lanes of `value` differ."""
        if not self[value].is_varying:
            return True
        if not (isinstance(value, Instruction) and (value.opcode in _INDEX_ARITHMETIC or is_extremum(value)) and depth):
            return False
        return all(self.follows_from_ids(operand, depth - 1) for operand in value.operands)

    def _propagate(self, instructions: list[Instruction]) -> bool:
        changed = False
        for instruction in instructions:
            old = self._shapes.get(instruction)
            if old is not VARYING:
                new = self._infer(instruction)
                self._shapes[instruction] = new = new if old is None else old.meet(new)
                changed |= new != old
        return changed

    def _find_divergence(self) -> bool:
        """Whether there is more of it."""
        forks = (block for block in self.flow.order if len(self.flow.graph[block]) > 1)
        divergent = [block for block in forks if not self[block.terminator].is_uniform]
        if len(divergent) == len(self.divergent):
            return False
        self.divergent = {block: self.divergent.get(block) or section_after(self.flow, block) for block in divergent}
        self.masked = {block for section in self.divergent.values() for block in section.blocks}
        following = {target for block in [*divergent, *self.masked] for target in block.successors}
        self._joins = following - (self._headers & self.masked)
        return True

    def _of_constant(self, value: Value) -> Shape:
        if (number := int_value(value)) is not None:
            return constant_shape(number, self._bits(value))
        if isinstance(value, GlobalRef | ConstantExpression) and isinstance(value.type, PointerType):
            base, offset, scaled = split_address(self.module.layout, value)
            variable = self.module.globals.get(base.name) if isinstance(base, GlobalRef) and not scaled else None
            align = int(variable.placement.get("align", 1)) if variable else 1
            return Shape((), align, offset % align)
        return UNIFORM

    def _bits(self, value: Value) -> int:
        return self.module.layout.bits_of(value.type)

    def _infer(self, instruction: Instruction) -> Shape:
        opcode = instruction.opcode
        if opcode == "phi":
            return self._phi(instruction)
        if opcode == "alloca":
            return strided(padded_size(self.module, instruction), self.width)
        if opcode in ("atomicrmw", "cmpxchg") or kind_of(self.module, instruction) not in _SAME_IN_ALL_LANES:
            return VARYING
        if instruction.ordering or "volatile" in instruction.flags:
            return VARYING
        shapes = [self[operand] for operand in instruction.operands]
        if any(shape.is_varying for shape in shapes):
            return VARYING
        shape = self._arithmetic(instruction, shapes) if _is_index(instruction) else VARYING
        if not shape.is_varying:
            return shape.fitted(self._bits(instruction))
        agree = all(shape.is_uniform for shape in shapes) or (opcode == "icmp" and _lanes_agree(instruction, *shapes))
        return UNIFORM if agree else VARYING

    def _phi(self, phi: Instruction) -> Shape:
        if phi.block in self._joins:
            return VARYING
        values = [value for value, _ in phi.incoming if not is_undefined(value)]
        known = [self[value] for value in values if value in self._shapes or not isinstance(value, Instruction)]
        shape = known[0] if known else UNIFORM
        for other in known:
            shape = shape.meet(other)
        return shape.exact_if(phi.type == I32 and all(other.extends_linearly for other in known))

    def _arithmetic(self, instruction: Instruction, shapes: list[Shape]) -> Shape:
        opcode, left = instruction.opcode, shapes[0]
        if step := linear_step(self.module.layout, instruction):
            return self._sum(instruction, step)
        if opcode == "select" and left.is_uniform:
            return shapes[1].meet(shapes[2]).exact_if(False)
        if opcode == "trunc":
            return left.exact_if("nsw" in instruction.flags and instruction.source.type == I64)
        if opcode in ("sext", "zext"):
            is_linear = left.extends_linearly if is_sign_extension(instruction) else left.is_contained
            return left.exact_if(False) if is_linear or self._assumes_no_overflow(instruction) else VARYING
        if (constant := int_value(instruction.operands[-1])) is None:
            return VARYING
        if opcode in BITWISE:
            return left.bitwise(opcode, constant)
        is_shift = opcode in ("lshr", "ashr") and constant in range(self._bits(instruction))
        if is_shift and (left.is_contained or self._assumes_no_overflow(instruction)):
            return left.shifted_right(constant)
        return VARYING

    def _sum(self, instruction: Instruction, step: LinearStep) -> Shape:
        bits, terms = self._bits(instruction), [value for value, _ in step.scaled]
        if any(isinstance(t.type, IntType) and t.type.bits < bits and not self[t].extends_linearly for t in terms):
            return VARYING
        shape = constant_shape(step.constant, bits)
        for term, factor in step.scaled:
            shape = shape.plus(self[term].times(factor))
        cannot_wrap = instruction.opcode == "xor" or not {"nsw", "disjoint"}.isdisjoint(instruction.flags)
        return shape.exact_if(instruction.type == I32 and cannot_wrap and all(self[t].extends_linearly for t in terms))

    def _assumes_no_overflow(self, instruction: Instruction) -> bool:
        """For a sign extension, in either of LLVM's spellings, whose operand can be tested before the region starts."""
        if instruction.opcode not in ("sext", "zext", "ashr"):
            return False
        source = instruction.operands[0]
        shape = self[source]
        if instruction.opcode == "ashr":
            is_open = int_value(instruction.rhs) in range(shape.modulus.bit_length()) and not shape.is_contained
        else:
            is_open = is_sign_extension(instruction) and not shape.extends_linearly
        return is_open and bool(shape.offsets) and _is_known_at_entry(source, _DEEPEST_GUARD)


def is_extremum(instruction: Instruction) -> bool:
    return isinstance(instruction, Call) and instruction.callee.startswith(_EXTREMA)


def is_sign_extension(value: Instruction) -> bool:
    return value.opcode == "sext" or (value.opcode == "zext" and "nneg" in value.flags)


def _is_known_at_entry(value: Value, depth: int) -> bool:
    if not isinstance(value, Instruction) or query_of(value):
        return True
    return value.opcode in SPECULATABLE and depth > 0 and all(_is_known_at_entry(v, depth - 1) for v in value.operands)


def _is_index(value: Instruction) -> bool:
    return (isinstance(value.type, PointerType) or value.type in (I32, I64)) and value.opcode not in ("call", "load")


def _lanes_agree(comparison: Instruction, left: Shape, right: Shape) -> bool:
    """As in `id < 128`: the lanes lie in one aligned block, and the bound does not cut it."""
    relation = comparison.predicate[1:]
    if not isinstance(comparison.lhs.type, IntType) or relation not in ("lt", "ge", "gt", "le"):
        return False
    moving, bound = (right, left) if left.is_uniform else (left, right)
    block = moving.enclosing_block()
    is_exclusive = (relation in ("lt", "ge")) == (moving is left)
    if not (block and bound.is_uniform and bound.modulus >= block):
        return False
    return bound.remainder % block == (0 if is_exclusive else block - 1)


def padded_size(module: Module, alloca: Instruction) -> int:
    """The distance between the lanes' copies of an item's variable."""
    held = allocated_type(alloca)
    return round_up(max(module.layout.size_of(held), 1) if held else 1, alloca.align or 1)
