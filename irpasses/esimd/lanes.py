"""A `simd` may have any length, and an OpenCL vector may not. Vectors of other lengths are split into their lanes."""

from collections.abc import Callable
from math import gcd
from typing import ClassVar

from irpasses.analysis.cfg import ControlFlow
from irpasses.ir import I8, I64, Aggregate, ArrayType, Builder, Call, Constant, Function, Instruction, IntType, Module
from irpasses.ir.instructions import BINARY, CASTS, COMPARISONS
from irpasses.ir.types import Type, VectorType, scalar_of
from irpasses.ir.values import Value, int_value, integer, undef

_LENGTHS = (2, 3, 4, 8, 16)
_LANE_WISE = (BINARY | CASTS | COMPARISONS | {"fneg", "freeze", "select"}) - {"bitcast"}


def _is_odd(type_: Type) -> bool:
    return isinstance(type_, VectorType) and type_.count not in _LENGTHS


def _holds_odd(type_: Type) -> bool:
    return _is_odd(type_) or any(map(_holds_odd, type_.parts))


def _length(type_: Type) -> int:
    return type_.count if isinstance(type_, VectorType) else 1


def split_odd_vectors(module: Module, function: Function) -> None:
    """%c = add <32 x i32> %a, %b    =>    %c0 = add i32 %a0, %b0;  ...;  %c31 = add i32 %a31, %b31"""
    _Splitter(module, function).run()


class _Splitter:
    def __init__(self, module: Module, function: Function) -> None:
        self.module, self.function, self.layout = module, function, module.layout
        self.split: dict[Value, list[Value]] = {}
        self.replacements: dict[Value, Value] = {}

    def run(self) -> None:
        order = ControlFlow(self.function).order
        instructions = [instruction for block in order for instruction in block.instructions]
        phis = [phi for phi in instructions if phi.opcode == "phi" and _is_odd(phi.type)]
        for phi in phis:
            self.split[phi] = [Builder(phi).phi(phi.type.member(0)) for _ in range(_length(phi.type))]
        done = [instruction for instruction in instructions if instruction.opcode != "phi" and self._visit(instruction)]
        for phi in phis:
            sources = {block: self.lanes(Builder(block.terminator), value) for value, block in phi.incoming}
            for lane, part in enumerate(self.split[phi]):
                assert isinstance(part, Instruction)
                part.incoming = [(sources[block][lane], block) for _, block in phi.incoming]
        self.function.erase([*done, *phis])
        # Only unreachable code still uses a vector that was split.
        self.function.replace_uses(self.replacements | {vector: undef(vector.type) for vector in self.split})

    def _visit(self, instruction: Instruction) -> bool:
        """Whether `instruction` is replaced."""
        builder = Builder(instruction)
        if instruction.element_type and _holds_odd(instruction.element_type):
            self._count_bytes(builder, instruction, instruction.element_type)
        if not any(_is_odd(value.type) for value in (instruction, *instruction.operands)):
            return False
        rule = self._RULES.get("lane-wise" if self._is_lane_wise(instruction) else instruction.opcode)
        if rule is None:  # it stays whole, for the emitter to refuse
            instruction.operands = [
                self._joined(builder, operand.type, self.split[operand]) if operand in self.split else operand
                for operand in instruction.operands
            ]
            return False
        lanes = rule(self, builder, instruction)
        if _is_odd(instruction.type):
            self.split[instruction] = lanes
        elif lanes:
            self.replacements[instruction] = self._joined(builder, instruction.type, lanes)
        return True

    def lanes(self, builder: Builder, value: Value) -> list[Value]:
        if not isinstance(value.type, VectorType):
            return [value]
        if isinstance(value, Aggregate):
            return list(value.operands)
        if isinstance(value, Constant):
            return [Constant(value.type.element, value.text)] * value.type.count
        return self.split.get(value) or [builder.extract_member(value, lane) for lane in range(value.type.count)]

    @staticmethod
    def _joined(builder: Builder, type_: Type, lanes: list[Value]) -> Value:
        if not isinstance(type_, VectorType):
            return lanes[0]
        whole: Value = undef(type_)
        for index, lane in enumerate(lanes):
            whole = builder.insert_member(whole, lane, index)
        return whole

    def _count_bytes(self, builder: Builder, pointer: Instruction, element: Type) -> None:
        if pointer.opcode == "alloca":
            pointer.element_type = ArrayType(self.layout.size_of(element), I8)
            return
        constant, scaled = self.layout.gep_offset(element, pointer.operands[1:])
        offset: Value = integer(I64, constant)
        for index, scale in scaled:
            offset = builder.binary(
                "add", builder.binary("mul", builder.resize(index, I64, signed=True), scale), offset
            )
        pointer.element_type, pointer.operands = I8, [pointer.operands[0], offset]

    @staticmethod
    def _is_lane_wise(instruction: Instruction) -> bool:
        """Such an intrinsic is named for its one vector type, as `llvm.fabs.v32f32` is."""
        if isinstance(instruction, Call):
            name = instruction.callee.split(".")
            return len(name) == 3 and name[0] == "llvm" and name[2].startswith(f"v{_length(instruction.type)}")
        return instruction.opcode in _LANE_WISE

    def _lane_wise(self, builder: Builder, instruction: Instruction) -> list[Value]:
        columns = [self.lanes(builder, operand) for operand in instruction.operands]
        results: list[Value] = []
        for lane in range(_length(instruction.type)):
            twin = instruction.copy()
            twin.type, twin.records = scalar_of(instruction.type), ()
            twin.operands = [column[lane % len(column)] for column in columns]
            if isinstance(twin, Call):
                name = twin.callee.replace(f".v{_length(instruction.type)}", ".")
                twin.callee = self.module.declare(name, twin.type, [a.type for a in twin.arguments]).name
            results.append(builder.insert(twin))
        return results

    def _memory(self, builder: Builder, access: Instruction) -> list[Value]:
        is_load, pointer = access.opcode == "load", access.operands[-1]
        vector = access.type if is_load else access.operands[0].type
        element = vector.member(0)
        align = gcd(access.align or self.layout.align_of(vector), self.layout.size_of(element))
        places = [builder.gep(element, pointer, lane) for lane in range(_length(vector))]
        if is_load:
            return [builder.load(element, place, align) for place in places]
        for lane, place in zip(self.lanes(builder, access.operands[0]), places, strict=True):
            builder.store(lane, place, align)
        return []

    def _extract(self, builder: Builder, extract: Instruction) -> list[Value]:
        lanes, index = self.lanes(builder, extract.operands[0]), extract.operands[1]
        if (known := int_value(index)) is not None:
            return [lanes[known % len(lanes)]]
        result = lanes[0]
        for position, lane in enumerate(lanes[1:], start=1):
            result = builder.select(builder.icmp("eq", index, position), lane, result)
        return [result]

    def _insert(self, builder: Builder, insert: Instruction) -> list[Value]:
        whole, part, index = insert.operands
        lanes = enumerate(self.lanes(builder, whole))
        if (known := int_value(index)) is not None:
            return [part if position == known else lane for position, lane in lanes]
        return [builder.select(builder.icmp("eq", index, position), part, lane) for position, lane in lanes]

    def _shuffle(self, builder: Builder, shuffle: Instruction) -> list[Value]:
        left, right, mask = (self.lanes(builder, operand) for operand in shuffle.operands)
        return [(left + right)[int_value(index) or 0] for index in mask]

    def _bitcast(self, builder: Builder, cast: Instruction) -> list[Value]:
        """Devices are little-endian: the first lane holds the lowest bits."""
        old, new = scalar_of(cast.operands[0].type), scalar_of(cast.type)
        source, target = IntType(self.layout.bits_of(old)), IntType(self.layout.bits_of(new))
        grain = gcd(source.bits, target.bits)
        pieces = [
            builder.resize(builder.binary("lshr", bits, shift) if shift else bits, IntType(grain))
            for lane in self.lanes(builder, cast.operands[0])
            for bits in [builder.cast("bitcast", lane, source)]
            for shift in range(0, source.bits, grain)
        ]
        results = []
        for first in range(0, len(pieces), target.bits // grain):
            bits = builder.resize(pieces[first], target)
            for step in range(1, target.bits // grain):
                shifted = builder.binary("shl", builder.resize(pieces[first + step], target), step * grain)
                bits = builder.binary("or", bits, shifted)
            results.append(builder.cast("bitcast", bits, new))
        return results

    _RULES: ClassVar[dict[str, Callable[["_Splitter", Builder, Instruction], list[Value]]]] = {
        "lane-wise": _lane_wise,
        "load": _memory,
        "store": _memory,
        "extractelement": _extract,
        "insertelement": _insert,
        "shufflevector": _shuffle,
        "bitcast": _bitcast,
    }
