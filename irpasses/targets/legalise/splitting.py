"""Takes apart structs, arrays and the vectors that OpenCL has no type for."""

from collections.abc import Iterator
from functools import reduce

from irpasses.analysis.cfg import ControlFlow
from irpasses.ir import (
    I1,
    I8,
    Aggregate,
    ArrayType,
    Call,
    Constant,
    Function,
    Instruction,
    IntType,
    Module,
    StructType,
    Type,
    Value,
    VectorType,
    int_value,
    undef,
)
from irpasses.ir.code import Code, Term
from irpasses.ir.dead_code import erase_dead
from irpasses.ir.layout import DataLayout
from irpasses.ir.numbers import bits_of, constant_members, lanes_of
from irpasses.ir.types import scalar_of
from irpasses.targets.builtins.arithmetic import lane_at
from irpasses.targets.builtins.library import LEGAL_LANES

_LANE_TYPES = ("i1", "i8", "i16", "i32", "i64", "float", "double")


def split_values(module: Module, kernel: Function) -> None:
    """%s = load {i32, float}, %p; %f = extractvalue %s, 1    =>    %f = load float, %p + 4"""
    # A second round is for the three-lane vectors that the first finds inside structs.
    whole: set[Instruction] = set()
    while any(_must_split(instruction) and instruction not in whole for instruction in kernel.instructions()):
        _Splitter(module, kernel, whole).run()
        erase_dead(kernel)


def _is_compound(type_: Type) -> bool:
    if isinstance(type_, VectorType):
        return type_.count not in LEGAL_LANES or type_.element.text not in _LANE_TYPES
    return isinstance(type_, StructType | ArrayType)


def _must_split(instruction: Instruction) -> bool:
    opcode, types = instruction.opcode, [instruction.type, *(operand.type for operand in instruction.operands)]
    if isinstance(instruction, Call):
        return False
    if opcode in ("extractelement", "insertelement") and int_value(instruction.lane) is None:
        return True
    # A three-lane vector is four wide in OpenCL, and a vector of i1 has no encoding there.
    has_odd_encoding = any(isinstance(t, VectorType) and (t.count == 3 or t.element == I1) for t in types)
    sees_encoding = opcode in ("load", "store") or (opcode == "bitcast" and lanes_of(types[0]) != lanes_of(types[1]))
    return (has_odd_encoding and sees_encoding) or any(map(_is_compound, types))


def _leaves(layout: DataLayout, type_: Type, offset: int = 0) -> Iterator[tuple[Type, int]]:
    """The values that a compound one is taken apart into, each with its offset."""
    if not _is_compound(type_):
        yield type_, offset
        return
    for member, start in layout.members(type_):
        yield from _leaves(layout, member, offset + start)


class _Splitter:
    def __init__(self, module: Module, kernel: Function, whole: set[Instruction]) -> None:
        self.module, self.kernel, self.layout = module, kernel, module.layout
        self.whole = whole
        """Each `cmpxchg` and the use of its pair, which stay until atomics become calls."""
        self.leaves: dict[Value, list[Value]] = {}
        self.replacements: dict[Value, Value] = {}

    def run(self) -> None:
        order = [i for block in ControlFlow(self.kernel).order for i in block if _must_split(i) and i not in self.whole]
        phis = [instruction for instruction in order if instruction.opcode == "phi"]
        for phi in phis:
            self.leaves[phi] = [self._at(phi).builder.phi(leaf) for leaf, _ in _leaves(self.layout, phi.type)]
        for instruction in order:
            if instruction.opcode != "phi":
                self._at(instruction)
                results = getattr(self, f"_{instruction.opcode}", self._lanewise)(instruction)
                if _is_compound(instruction.type):
                    self.leaves[instruction] = [term.value for term in results]
                elif results:
                    self.replacements[instruction] = self.code.join(instruction.type, results).value
        for phi in phis:
            for value, block in phi.incoming:
                for leaf, arriving in zip(self.leaves[phi], self._parts(value), strict=True):
                    assert isinstance(leaf, Instruction)
                    leaf.operands += arriving.value, block
        self.kernel.replace_uses(self.replacements)
        self.kernel.erase(order)

    def _at(self, anchor: Instruction) -> Code:
        self.code = Code(self.module, self.kernel, anchor)
        return self.code

    def _parts(self, value: Value) -> list[Term]:
        if not _is_compound(value.type):
            return [self.code.term(value)]
        if isinstance(value, Aggregate | Constant):
            return [part for member in constant_members(value) for part in self._parts(member)]
        return list(map(self.code.term, self.leaves[value]))

    def _lanes(self, value: Value) -> list[Term]:
        if isinstance(value.type, VectorType) and isinstance(value, Aggregate | Constant):
            return list(map(self.code.term, constant_members(value)))
        return self._parts(value) if _is_compound(value.type) else self.code.term(value).lanes()

    def _lanewise(self, instruction: Instruction) -> list[Term]:
        split = self._lanes if isinstance(instruction.type, VectorType) else self._parts
        operands = [split(operand) for operand in instruction.operands]
        types = [scalar_of(instruction.type)] * lanes_of(instruction.type)
        if not isinstance(instruction.type, VectorType):
            types = [leaf for leaf, _ in _leaves(self.layout, instruction.type)]
        return [
            self.code.repeat(instruction, type_, *(parts[index % len(parts)] for parts in operands))
            for index, type_ in enumerate(types)
        ]

    def _span(self, instruction: Instruction) -> slice:
        """Which leaves the indices of an `extractvalue` or `insertvalue` lead to."""
        type_, first = instruction.aggregate.type, 0
        for index in instruction.indices:
            first += sum(len(list(_leaves(self.layout, type_.member(earlier)))) for earlier in range(index))
            type_ = type_.member(index)
        return slice(first, first + len(list(_leaves(self.layout, type_))))

    def _extractvalue(self, instruction: Instruction) -> list[Term]:
        return self._parts(instruction.aggregate)[self._span(instruction)]

    def _insertvalue(self, instruction: Instruction) -> list[Term]:
        parts = self._parts(instruction.aggregate)
        parts[self._span(instruction)] = self._parts(instruction.inserted)
        return parts

    def _extractelement(self, instruction: Instruction) -> list[Term]:
        lanes, index = self._lanes(instruction.aggregate), instruction.lane
        known = int_value(index)
        return [lane_at(lanes, self.code.term(index)) if known is None else lanes[known % len(lanes)]]

    def _insertelement(self, instruction: Instruction) -> list[Term]:
        lanes = self._lanes(instruction.aggregate)
        new, index = self.code.term(instruction.inserted), self.code.term(instruction.lane)
        if (known := int_value(index.value)) is None:
            return [index.test("eq", position).select(new, lane) for position, lane in enumerate(lanes)]
        return [new if position == known else lane for position, lane in enumerate(lanes)]

    def _shufflevector(self, instruction: Instruction) -> list[Term]:
        first, second, mask = map(self._lanes, instruction.operands)
        lanes, unknown = first + second, self.code.term(undef(scalar_of(instruction.type)))
        return [unknown if (index := int_value(choice.value)) is None else lanes[index] for choice in mask]

    def _bitcast(self, instruction: Instruction) -> list[Term]:
        return self._spliced(self._lanes(instruction.source), instruction.type)

    def _spliced(self, lanes: list[Term], type_: Type) -> list[Term]:
        """The lanes of `type_` that hold the same bits as `lanes`."""
        old, new, results = bits_of(lanes[0].type), bits_of(type_), []
        for low in range(0, new * lanes_of(type_), new):
            pieces = []
            for index in range(low // old, min((low + new - 1) // old + 1, len(lanes))):
                piece, shift = lanes[index].encoding(), index * old - low
                piece = (piece >> -shift if shift < 0 else piece).to(IntType(new))
                pieces.append(piece << shift if shift > 0 else piece)
            results.append(reduce(Term.__or__, pieces).cast("bitcast", scalar_of(type_)))
        return results

    def _pieces(self, type_: Type) -> list[tuple[Type, int]]:
        """What is loaded or stored for a value of `type_`, and where."""
        if not isinstance(type_, VectorType):
            return list(_leaves(self.layout, type_))
        if self.layout.bits_of(type_.element) % 8:
            return [(I8, offset) for offset in range(-(-self.layout.bits_of(type_) // 8))]
        return [(type_.element, lane * self.layout.bits_of(type_.element) // 8) for lane in range(type_.count)]

    def _access(self, model: Instruction, type_: Type, offset: int, *value: Term) -> Term:
        access = self.code.repeat(model, type_, *value, self.code.term(model.pointer).plus_bytes(offset))
        assert isinstance(access.value, Instruction)
        access.value.align, access.value.metadata = min(model.align or 1, offset & -offset or 1 << 30), {}
        return access

    def _load(self, load: Instruction) -> list[Term]:
        loaded = [self._access(load, type_, offset) for type_, offset in self._pieces(load.type)]
        is_packed = isinstance(load.type, VectorType) and loaded[0].type != load.type.element
        return self._spliced(loaded, load.type) if is_packed else loaded

    def _store(self, store: Instruction) -> list[Term]:
        value = store.stored_value
        pieces = self._pieces(value.type)
        parts = self._lanes(value) if isinstance(value.type, VectorType) else self._parts(value)
        if isinstance(value.type, VectorType) and pieces[0][0] != value.type.element:
            parts = self._spliced(parts, VectorType(len(pieces), I8))
        for part, (_, offset) in zip(parts, pieces, strict=True):
            self._access(store, store.type, offset, part)
        return []

    def _cmpxchg(self, instruction: Instruction) -> list[Term]:
        """From here on a `cmpxchg` gives only the old value, as OpenCL's does."""
        pair = self.code.builder.insert(instruction.copy())
        self.whole.update((pair, first := self.code.builder.extract_member(pair, 0)))
        old = self.code.term(first)
        return [old, old.test("eq", self.code.term(instruction.expected))]
