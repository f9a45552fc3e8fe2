"""Gives memory the shape that C gives it: each object is an array of one scalar type, and pointers step through it."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from irpasses.analysis.graphs import nx
from irpasses.ir import (
    I8,
    I64,
    VOID,
    Aggregate,
    ArrayType,
    Builder,
    Call,
    Constant,
    FloatType,
    GlobalVariable,
    Instruction,
    IntType,
    Module,
    PointerType,
    Space,
    StructType,
    Type,
    Value,
    int_value,
    integer,
    undef,
)
from irpasses.ir.code import Code, Term, rewrite
from irpasses.ir.dead_code import erase_dead
from irpasses.ir.layout import DataLayout
from irpasses.ir.numbers import constant_members, float_bits, float_with_bits
from irpasses.ir.pointers import allocated_type
from irpasses.ir.source import display_name
from irpasses.ir.text.tokens import byval_type
from irpasses.ir.types import scalar_of
from irpasses.ir.values import is_undefined
from irpasses.targets.features import Unsupported, is_atomic, mentioning
from irpasses.targets.legalise.constants import MAX_TABLE_BYTES

_DERIVING = {"getelementptr": slice(1), "phi": slice(None, None, 2), "select": slice(1, 3), "freeze": slice(1)}


def pointees(module: Module) -> dict[Value, Type]:
    """For each pointer, the scalar that is most often accessed through it or through those it shares an origin with."""
    families: nx.utils.UnionFind[Value] = nx.utils.UnionFind()
    uses: list[tuple[Value, Type]] = []
    for instruction in (instruction for kernel in module.kernels() for instruction in kernel.instructions()):
        if isinstance(instruction.type, PointerType) and instruction.opcode in _DERIVING:
            origins = instruction.operands[_DERIVING[instruction.opcode]]
            families.union(instruction, *(origin for origin in origins if not isinstance(origin, Constant)))
        elif type_ := instruction.accessed_type:
            uses.append((instruction.pointer, scalar_of(type_)))
        elif isinstance(instruction, Call) and is_atomic(instruction):
            held = instruction.arguments[-1].type if instruction.type == VOID else instruction.type
            uses.append((instruction.arguments[0], held))
    counts: dict[Value, Counter[Type]] = defaultdict(Counter)
    for pointer, type_ in uses:
        counts[families[pointer]][type_ if isinstance(type_, IntType | FloatType) else I64] += 1
    chosen: dict[Value, Type] = defaultdict(lambda: I8)
    for pointer in families:
        if seen := counts[families[pointer]]:
            chosen[pointer] = seen.most_common(1)[0][0]
    return chosen


def shape_memory(module: Module) -> None:
    """%p = gep [16 x [17 x float]], @t, 0, %i, %j    =>    %p = gep float, @t, %i * 17 + %j"""
    layout, elements = module.layout, pointees(module)

    def as_array(pointer: Value, size: int) -> ArrayType:
        return ArrayType(max(1, -(-size // layout.size_of(elements[pointer]))), elements[pointer])

    def linearise(code: Code, instruction: Instruction) -> Term | None:
        if instruction.opcode == "getelementptr":
            return _single_step(code, instruction, elements[instruction])
        if instruction.opcode != "alloca":
            return None
        if not (held := allocated_type(instruction)):
            raise Unsupported(
                "an array's size is known only at run time",
                "give it a constant size",
                lambda i: i.opcode == "alloca" and bool(i.operands),
            )
        array = as_array(instruction, layout.size_of(held))
        align = max(instruction.align or 1, layout.align_of(array))
        return code.term(Builder.at_entry(code.function).alloca(array, instruction.name, align))

    for variable in module.globals.values():
        if variable.initializer is not None:
            _shape_variable(layout, variable, as_array(variable.ref, layout.size_of(variable.value_type)))
    for kernel in module.kernels():
        for argument in kernel.arguments:
            if held := byval_type(module, argument):
                size, align = layout.size_of(held), int(argument.attributes.get("align", layout.align_of(held)))
                unit = min(align, size & -size or 1, 8)
                word = elements[argument] if layout.size_of(elements[argument]) == unit else IntType(8 * unit)
                argument.attributes["byval"] = f"({StructType((ArrayType(max(size // unit, 1), word),))})"
        rewrite(module, kernel, linearise)
        erase_dead(kernel)


def _single_step(code: Code, step: Instruction, element: Type) -> Term:
    assert step.element_type
    layout, inbounds = code.module.layout, "inbounds" in step.flags
    distance, scaled = layout.gep_offset(step.element_type, step.gep_indices)
    written, scaled = scaled, [_factored(index, scale, layout.size_of(element)) for index, scale in scaled]
    if any(amount % layout.size_of(element) for amount in (distance, *(scale for _, scale in scaled))):
        element = I8
    unit, flags, index_type = layout.size_of(element), ("nsw",) * (inbounds and scaled == written), layout.index_type()
    indices = [(code.term(index).to(index_type, signed=True), scale // unit) for index, scale in scaled]
    terms = [index if factor == 1 else index.op("mul", factor, *flags) for index, factor in indices]
    if distance:
        terms.append(code.number(index_type, distance // unit))
    pointer = step.pointer
    for term in terms:  # partial sums of pointers stay apart, as loops can hoist and reuse them
        pointer = code.builder.gep(element, pointer, term.value, inbounds=inbounds)
    if isinstance(pointer, Instruction) and terms:
        pointer.name = step.name
    return code.term(pointer)


def _factored(index: Value, scale: int, unit: int) -> tuple[Value, int]:
    """LLVM likes to count in bytes and shift the index; take the shift back out where that gives whole elements."""
    if scale % unit and isinstance(index, Instruction) and index.opcode in ("shl", "mul") and index.type == I64:
        amount = int_value(index.rhs)
        if amount is not None and (index.opcode == "mul" or 0 <= amount < 32):
            return index.lhs, scale * (amount if index.opcode == "mul" else 1 << amount)
    return index, scale


def _shape_variable(layout: DataLayout, variable: GlobalVariable, array: ArrayType) -> None:
    assert variable.initializer
    align = max(int(variable.placement.get("align", layout.align_of(variable.value_type))), layout.align_of(array))
    variable.placement["align"] = f" {align}"
    if is_undefined(variable.initializer) or variable.space == Space.LOCAL:
        variable.value_type, variable.initializer = array, undef(array)
        return
    data, unit = bytearray(layout.size_of(array)), layout.size_of(array.element)
    for offset, encoded in _encoded(layout, variable, variable.initializer, 0):
        data[offset : offset + len(encoded)] = encoded
    words = [int.from_bytes(data[offset : offset + unit], "little") for offset in range(0, len(data), unit)]
    members = [
        float_with_bits(array.element, word) if isinstance(array.element, FloatType) else integer(array.element, word)
        for word in words
    ]
    variable.value_type, variable.initializer = array, Aggregate(array, tuple(members))


def _encoded(layout: DataLayout, variable: GlobalVariable, value: Value, offset: int) -> Iterator[tuple[int, bytes]]:
    if not isinstance(value, Aggregate | Constant):
        cause = f"the initial value of '{display_name(variable.name)}' holds an address"
        raise Unsupported(
            cause,
            f"store indices, or make it a constant of at most {MAX_TABLE_BYTES:,} bytes",
            mentioning(variable.name),
        )
    if is_undefined(value) or getattr(value, "text", "") in ("zeroinitializer", "null"):
        return
    if isinstance(value, Constant) and isinstance(value.type, IntType | FloatType):
        bits = float_bits(value) if isinstance(value.type, FloatType) else int_value(value) or 0
        yield offset, (bits % (1 << value.type.bits)).to_bytes(-(-value.type.bits // 8), "little")
        return
    for member, (_, start) in zip(constant_members(value), layout.members(value.type), strict=True):
        yield from _encoded(layout, variable, member, offset + start)
