"""The values of an item function in its widened form: one scalar, one vector, or a scalar for each lane."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from irpasses.hardware.target import Target
from irpasses.ir import (
    I8,
    I32,
    I64,
    Aggregate,
    Block,
    Builder,
    Call,
    Function,
    Instruction,
    PointerType,
    Type,
    Value,
    VectorType,
    integer,
    undef,
)
from irpasses.ir.values import Constant, Local, is_undefined
from irpasses.tuning.vectorize.shape import Shape
from irpasses.tuning.vectorize.shapes import Shapes

_PACKABLE = frozenset({"i1", "i8", "i16", "i32", "i64", "half", "float", "double"})
_DEFERRED = ("getelementptr", "addrspacecast", "sext", "zext", "trunc")
_POISON_FLAGS = ("nsw", "nuw", "nusw", "inbounds", "exact", "disjoint", "nneg", "samesign")
_DROPPED_METADATA = ("range", "noundef", "llvm.loop", "alias.scope", "noalias")
"""The scopes of `restrict` go with the hints that declare them, or they would span all rounds of a loop."""


class Lockstep(NamedTuple):
    """How several items are to run side by side."""

    width: int
    arguments: Mapping[Value, Shape]
    """Of the parameters that differ between lanes."""
    target: Target
    packs: bool = True
    """Whether lanes are packed into vectors. If not, each lane is a row whose code has vectors already."""
    padded: Collection[str] = ()
    """Variables that only this physical item uses, and that have a vector's room before and after them."""
    may_write_back: bool = True
    """Whether a store to one of those may write back what it read for idle lanes."""
    aligns_accesses: bool = False
    """Whether those are accessed only in aligned vectors, which SROA can turn into registers."""
    is_partial: bool = False
    """Whether the first branch is known to leave some lanes idle."""
    position: Value | None = None
    """The parameter that indexes the arrays with an element for each item, if idle lanes have one too."""


@dataclass
class Guard:
    """What the masked block that is being emitted asks for."""

    is_needed: bool = True
    """Whether it must be skipped where no lane runs it, since it would then do harm or waste time."""
    mask_costs: bool = False
    """Whether it has a step that would be much faster without the mask."""
    in_bounds: Collection[Instruction] = ()
    """Its accesses whose addresses are valid in idle lanes too."""

    def may_stray(self, access: Instruction) -> bool:
        """Whether `access` may run with an address that no item has asked for."""
        return not self.is_needed and access not in self.in_bounds


class Lanes:
    """Emits into `function`. Values cross blocks through allocas, which leaves building SSA form to SROA.

    A value's *parts* are what is kept of it: a vector or each lane if it is varying, else its first lane.
    """

    def __init__(self, item: Function, function: Function, shapes: Shapes, lockstep: Lockstep) -> None:
        self.module = shapes.module
        self.function = function
        self.shapes = shapes
        self.lockstep = lockstep
        self.guard = Guard()
        self.width, self.packs = lockstep.width, lockstep.packs
        self._variables = Builder(Block("entry"))
        function.blocks = [self._variables.block]
        self.builder = self._variables
        self._slots: list[Instruction] = []
        self._homes: dict[Value, list[Instruction]] = {}
        self._fixed: dict[Value, Value] = dict(zip(item.arguments, function.arguments, strict=True))
        self._cache: dict[tuple[Value, str | int], list[Value]] = {}

    # Blocks

    def enter(self, block: Block) -> None:
        """Go on in `block`, which anything may jump to."""
        self._cache = {}
        self.resume(block)

    def resume(self, block: Block) -> None:
        self.function.blocks.append(block)
        self.builder = Builder(block)

    def seal(self, first: Block) -> None:
        if self.shapes.divergent:  # or, once inlined in a loop, what idle lanes hold would be carried round it
            for slot in self._slots:
                self._variables.store(undef(slot.element_type or I8), slot)
        self._variables.jump(first)

    @contextmanager
    def apart(self, block: Block) -> Iterator[None]:
        """Emit from `block` on, and then come back."""
        builder, cache = self.builder, self._cache
        self.enter(block)
        yield
        self.builder, self._cache = builder, cache

    @contextmanager
    def _side_path(self, block: Block, join: Block) -> Iterator[None]:
        cache = dict(self._cache)
        self.resume(block)
        yield
        self.builder.jump(join)
        self._cache = cache

    def either(self, condition: Value, *paths: Callable[[], Sequence[Value]]) -> list[Value]:
        """`paths[0]()` if `condition` holds, else `paths[1]()`."""
        blocks, join, results = [Block(), Block()], Block(), []
        self.builder.branch(condition, *blocks)
        for block, path in zip(blocks, paths, strict=True):
            with self._side_path(block, join):
                values = path()
                results.append([(value, self.builder.block) for value in values])
        self.resume(join)
        return [self.builder.phi(pairs[0][0].type, *pairs) for pairs in zip(*results, strict=True)]

    # Parts

    def is_packed(self, type_: Type) -> bool:
        return self.packs and type_.text in _PACKABLE

    def is_deferred(self, value: Value) -> bool:
        """Addresses are computed where they are used, and only for the lanes that are asked for."""
        return isinstance(value, Instruction) and value.opcode in _DEFERRED and self.shapes[value].is_varying

    def varying_types(self, type_: Type) -> list[Type]:
        return [VectorType(self.width, type_)] if self.is_packed(type_) else [type_] * self.width

    def part_types(self, value: Value) -> list[Type]:
        shape = self.shapes[value]
        return self.varying_types(value.type) if shape.is_varying else [I64 if shape.is_exact else value.type]

    def variable(self, types: Sequence[Type]) -> list[Instruction]:
        slots = [self._variables.alloca(type_) for type_ in types]
        self._slots += slots
        return slots

    def read(self, variable: list[Instruction]) -> list[Value]:
        return [self.builder.load(slot.element_type or I8, slot) for slot in variable]

    def write(self, variable: list[Instruction], parts: Sequence[Value]) -> None:
        for slot, part in zip(variable, parts, strict=True):
            self.builder.store(part, slot)

    def _home(self, value: Value) -> list[Instruction]:
        if value not in self._homes:
            self._homes[value] = self.variable(self.part_types(value))
        return self._homes[value]

    def define(self, value: Value, parts: Sequence[Value]) -> None:
        self._cache[value, "parts"] = list(parts)
        self.write(self._home(value), parts)

    def define_lanes(self, value: Value, scalars: Sequence[Value]) -> None:
        self._cache.update({(value, index): [scalar] for index, scalar in enumerate(scalars)})
        self.define(value, [self.pack(scalars)] if self.is_packed(value.type) else scalars)

    def allocate(self, alloca: Instruction, type_: Type) -> None:
        self._fixed[alloca] = self._variables.alloca(type_, alloca.name, alloca.align)

    def _cached(self, value: Value, form: str | int, make: Callable[[], list[Value]]) -> list[Value]:
        if (value, form) not in self._cache:
            made = make()
            self._cache[value, form] = made
        return self._cache[value, form]

    def _parts(self, value: Value) -> list[Value]:
        if not isinstance(value, Local) or value in self._fixed:
            return [self._fixed.get(value, value)]
        return self._cached(value, "parts", lambda: self.read(self._home(value)))

    # Views

    def first(self, value: Value, wide: bool = False) -> Value:
        """The first lane of a value that is not varying; an `i32` in 64 bits if `wide`."""
        part = self._parts(value)[0]
        return self.builder.resize(part, I64 if wide else I32, signed=True) if value.type == I32 else part

    def lane(self, value: Value, index: int) -> Value:
        return self._cached(value, index, lambda: [self._make_lane(value, index)])[0]

    def _make_lane(self, value: Value, index: int) -> Value:
        offsets = self.shapes[value].offsets
        if offsets is not None and not (offsets and offsets[index]):
            return self.first(value)
        if offsets and isinstance(value.type, PointerType):
            offset = integer(self.module.layout.index_type(), offsets[index])
            return self.builder.gep(I8, self.first(value), offset, inbounds=False)
        if offsets:
            return self.builder.binary("add", self.first(value), offsets[index])
        if self.is_deferred(value) or self._adds_one_number(value):
            assert isinstance(value, Instruction)
            return self.repeat(value, [self.lane(operand, index) for operand in value.operands], plain=True)
        return self.member(self._parts(value), index)

    def _adds_one_number(self, value: Value) -> bool:
        """The other operand's lanes may be known before a loop, and an address can take the sum."""
        if not (self.packs and isinstance(value, Instruction) and (value.opcode == "add" or "disjoint" in value.flags)):
            return False
        return any(self.shapes[operand].is_uniform for operand in value.operands)

    def vector(self, value: Value) -> Value:
        return self._cached(value, "vector", lambda: [self._make_vector(value)])[0]

    def _make_vector(self, value: Value) -> Value:
        shape = self.shapes[value]
        if shape.is_uniform:
            return self.splat(self.first(value))
        if shape.offsets:
            return self.builder.binary("add", self.splat(self.first(value)), self.constants(value.type, shape.offsets))
        if self.is_deferred(value):
            assert isinstance(value, Instruction)
            if not self.is_packed(value.operands[0].type):
                return self.pack([self.lane(value, index) for index in range(self.width)])
            return self.builder.cast(value.opcode, self.vector(value.operands[0]), VectorType(self.width, value.type))
        return self._parts(value)[0]

    def as_varying(self, value: Value) -> list[Value]:
        """The parts that `value` would have if it were varying."""
        if is_undefined(value):
            return [undef(type_) for type_ in self.varying_types(value.type)]
        return [self.vector(value)] if self.is_packed(value.type) else [self.lane(value, i) for i in range(self.width)]

    def as_parts_of(self, phi: Instruction, value: Value) -> list[Value]:
        shape = self.shapes[phi]
        return self.as_varying(value) if shape.is_varying else [self.first(value, shape.is_exact)]

    # Plain vectors

    def repeat(self, instruction: Instruction, operands: Sequence[Value], plain: bool = False) -> Instruction:
        """`instruction` on other operands. If `plain`, without the promises that only its own lane makes."""
        twin = instruction.copy()
        twin.operands = list(operands)
        twin.metadata = {kind: node for kind, node in twin.metadata.items() if kind not in _DROPPED_METADATA}
        if plain:
            twin.flags = tuple(flag for flag in twin.flags if flag not in _POISON_FLAGS)
        if isinstance(twin, Call):
            twin.tail = ""
        return self.builder.insert(twin)

    def member(self, parts: Sequence[Value], index: int) -> Value:
        return parts[index] if len(parts) > 1 else self.builder.extract_member(parts[0], index)

    def pack(self, scalars: Sequence[Value]) -> Value:
        return self.builder.join(VectorType(self.width, scalars[0].type), scalars)

    def shuffle(self, vector: Value, order: Sequence[int]) -> Value:
        return self.builder.shuffle(vector, undef(vector.type), order)

    def splat(self, scalar: Value) -> Value:
        type_ = VectorType(self.width, scalar.type)
        if isinstance(scalar, Constant):
            return Aggregate(type_, (scalar,) * self.width)
        return self.shuffle(self.builder.insert_member(undef(type_), scalar, 0), [0] * self.width)

    def constants(self, type_: Type, numbers: Iterable[int]) -> Value:
        members = tuple(integer(type_, number) for number in numbers)
        return Aggregate(VectorType(len(members), type_), members)
