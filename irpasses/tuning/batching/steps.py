"""Counts the kinds of steps that a function would take, as it is or once widened."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from irpasses.analysis.cfg import ControlFlow
from irpasses.analysis.effects import CallKind, kind_of
from irpasses.analysis.trip_counts import block_frequencies
from irpasses.ir import Call, Function, Instruction, Module, PointerType, Space, Value
from irpasses.ir.instructions import DIVISIONS
from irpasses.ir.pointers import address_root, is_alloca
from irpasses.ir.types import space_of
from irpasses.spmd.geometry import query_of
from irpasses.tuning.loops.tiling import WIDEST_STRUCT, WORD
from irpasses.tuning.vectorize.lanewise import symbol_with_lanes
from irpasses.tuning.vectorize.shape import Shape
from irpasses.tuning.vectorize.shapes import Shapes
from irpasses.tuning.vectorize.speculation import LikelyStrides

_FREE = ("phi", "getelementptr", "addrspacecast", "alloca")
_PER_CALL, _PER_DIVISION = 20, 6
"""In plain instructions."""
_WIDEST_SPREAD = 4
_EDGE_SHARE = 1 / 4
"""Of the vectors, how many a clamp or a wrap cuts."""


class Steps(NamedTuple):
    """How many there are of each kind, or what each kind costs."""

    vector: float = 0
    scalar: float = 0
    masked: float = 0
    """Instructions that some lanes may skip."""
    divergent: float = 0
    """Tests of whether all lanes take the same way."""
    mispredicted: float = 0
    """Scalar branches on data."""
    shuffled: float = 0
    unaligned: float = 0
    """Loads of a group array that may span two earlier stores, and must then wait for both."""
    strided: float = 0
    gathered: float = 0
    """Both count lanes."""
    transposed: float = 0
    """Words."""
    missing: float = 0
    """Cache lines, of variables that together exceed the first-level cache."""
    streamed: float = 0
    """Words of global memory."""
    rows: float = 0
    """Starts of a work-item loop."""

    def plus(self, other: "Steps", times: float = 1) -> "Steps":
        return Steps(*(own + times * added for own, added in zip(self, other, strict=True)))

    def cost(self, prices: "Steps") -> float:
        return sum(count * price for count, price in zip(self, prices, strict=True))


def is_variable(pointer: Value) -> bool:
    """Whether it points into the memory of a group or of an item."""
    return isinstance(pointer.type, PointerType) and space_of(address_root(pointer).type) in (
        Space.LOCAL,
        Space.PRIVATE,
    )


class ItemLanes:
    """A function whose lanes are items. `given` is as for `Shapes`."""

    def __init__(
        self, module: Module, function: Function, width: int, vector_bytes: int, given: Mapping[Value, Shape]
    ) -> None:
        self.module, self.width, self.vector_bytes = module, width, vector_bytes
        self.shapes = Shapes(module, ControlFlow(function), width, given)
        self.frequencies = block_frequencies(self.shapes.flow)
        self._likely = LikelyStrides(self.shapes, False)

    def _instructions(self) -> Iterator[tuple[Instruction, float]]:
        for block, often in self.frequencies.items():
            for instruction in block:
                is_hint_or_region = kind_of(self.module, instruction) in (CallKind.HINT, CallKind.UNKNOWN)
                if not (instruction.opcode in _FREE or is_hint_or_region or query_of(instruction)):
                    yield instruction, often

    def scalar_steps(self) -> Steps:
        """For one lane."""
        total = Steps()
        for instruction, often in self._instructions():
            is_fork = instruction is instruction.block.terminator and instruction.block in self.shapes.divergent
            is_on_data = is_fork and not self.shapes.follows_from_ids(instruction)
            steps = Steps(scalar=_length(instruction), mispredicted=is_on_data, streamed=self._streamed(instruction))
            total = total.plus(steps, often)
        return total

    def vector_steps(self) -> Steps:
        total = Steps()
        for instruction, often in self._instructions():
            steps = self._of_access(instruction) if instruction.opcode in ("load", "store") else self._of(instruction)
            is_masked, streamed = instruction.block in self.shapes.masked, self.width * self._streamed(instruction)
            total = total.plus(steps._replace(masked=is_masked, streamed=streamed), often)
        return total

    def _streamed(self, access: Instruction) -> float:
        if not access.accessed_type or is_variable(access.pointer) or self.shapes[access.pointer].is_uniform:
            return 0
        return self.module.layout.size_of(access.accessed_type) / WORD

    def _registers(self, size: int) -> float:
        return max(self.width * size / self.vector_bytes, 1)

    def _of(self, instruction: Instruction) -> Steps:
        if not self.shapes[instruction].is_varying:
            return Steps(scalar=_length(instruction))
        if instruction is instruction.block.terminator:
            return Steps(divergent=1)
        if instruction.accessed_type:
            return Steps(gathered=2 * self.width)
        if isinstance(instruction, Call) and not symbol_with_lanes(self.module, instruction, 2):
            return Steps(scalar=_PER_CALL * self.width)
        return Steps(vector=_length(instruction) * self._registers(self.module.layout.size_of(instruction.type)))

    def _of_access(self, access: Instruction) -> Steps:
        pointer, size = access.pointer, self.module.layout.size_of(access.accessed_type or access.type)
        shape, registers = self.shapes[pointer], self._registers(size)
        if shape.is_uniform:
            return Steps(scalar=1)
        is_shared_load = access.opcode == "load" and space_of(address_root(pointer).type) == Space.LOCAL
        if shape.stride in (size, -size) or (shape.offsets and is_alloca(address_root(pointer))):
            is_aligned = shape.modulus >= size * self.width and shape.remainder % (size * self.width) == 0
            return Steps(vector=registers, unaligned=registers * (is_shared_load and not is_aligned))
        if shape.offsets and max(shape.offsets) - min(shape.offsets) <= _WIDEST_SPREAD * size * self.width:
            return Steps(shuffled=registers)
        if shape.is_varying and self._likely.of_pointer(pointer) in (size, -size):
            at_edges = _EDGE_SHARE * self.width
            return Steps(vector=registers, divergent=1, unaligned=registers * is_shared_load, gathered=at_edges)
        return Steps(strided=self.width) if shape.offsets else Steps(gathered=self.width)


class GroupLanes(ItemLanes):
    """A function whose lanes are groups."""

    along: Shapes | None = None
    """How its values vary between items."""

    def _of_access(self, access: Instruction) -> Steps:
        pointer, size = access.pointer, self.module.layout.size_of(access.accessed_type or access.type)
        if not is_variable(pointer) and self.shapes[pointer].stride != WORD:
            steps = super()._of_access(access)
            is_record = self.along and 0 < (self.along[pointer].stride or 0) <= WIDEST_STRUCT
            if not (steps.strided or steps.gathered):
                return steps
            return Steps(transposed=self.width * size / WORD) if is_record else Steps(gathered=self.width)
        if self.shapes[pointer].is_varying:
            return Steps(gathered=self.width, missing=self.width)
        return Steps(vector=self._registers(size), missing=self.width * size / 64)


def _length(instruction: Instruction) -> int:
    if isinstance(instruction, Call) and not instruction.callee.startswith("llvm."):
        return _PER_CALL
    return _PER_DIVISION if instruction.opcode in (*DIVISIONS, "fdiv") else 1
