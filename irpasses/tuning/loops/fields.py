"""Gives each field of a group's array of structs an array of its own, so that neighbouring items need no shuffles.

t[l].a + t[l].b    =>    t.a[l] + t.b[l]
"""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from math import gcd
from typing import NamedTuple

from irpasses.ir import I8, ArrayType, Call, Function, GlobalVariable, Instruction, IntType, Module, Value, int_value
from irpasses.ir.code import Code, Term, rewrite
from irpasses.ir.dead_code import erase_dead_pointers
from irpasses.ir.pointers import address_root
from irpasses.ir.values import Local, globals_in
from irpasses.transforms.copies import expand_copy
from irpasses.tuning.addresses import split_address
from irpasses.tuning.loops.local_memory import VECTOR_BYTES, add_padded_variable
from irpasses.tuning.loops.tiling import WORD

_LARGEST_STRUCT, _MOST_FIELDS = 128, 16
_LARGEST_FACTOR = 1 << 16


class _Access(NamedTuple):
    function: Function
    instruction: Instruction
    constant: int
    scaled: list[tuple[Value, int]]
    size: int


def split_fields(module: Module, functions: list[Function], variable: GlobalVariable) -> list[str]:
    """Gives the padded variables that replace this padded one, if any. Only `functions` may mention it."""
    uses = [*_uses(functions, variable)]
    if variable.placement.get("align") != f" {VECTOR_BYTES}" or not _is_only_accessed(uses, variable):
        return []
    stride = gcd(*(scale for _, pointer in uses for _, scale in _terms(module, pointer)[1]))
    if not 1 < stride <= _LARGEST_STRUCT:
        return []
    sizes = {module.layout.size_of(use.accessed_type) for use, _ in uses if use.accessed_type}
    for function in functions:
        rewrite(module, function, partial(_expand, variable, 2 * WORD if sizes == {2 * WORD} else WORD))
    accesses = [
        _Access(function, access, *_terms(module, access.pointer), module.layout.size_of(access.accessed_type))
        for function in functions
        for access in function.instructions()
        if access.accessed_type and address_root(access.pointer) == variable.ref
    ]
    spans = {(access.constant % stride, access.constant % stride + access.size) for access in accesses}
    fields = [pair for pair in pairwise(sorted({*sum(spans, ())})) if any(a <= pair[0] < b for a, b in spans)]
    are_whole = all(end <= stride and (end - start).bit_count() == 1 for start, end in fields)
    if not (are_whole and 1 < len(fields) <= _MOST_FIELDS and all(_may_split(a, stride, fields) for a in accesses)):
        return []
    count = -(-(module.layout.size_of(variable.value_type) - 2 * VECTOR_BYTES) // stride)
    arrays = {
        (a, b): add_padded_variable(module, f"{variable.name}.{a}", count * (b - a), VECTOR_BYTES) for a, b in fields
    }
    for function in functions:
        moved = {a.instruction: _move(module, a, stride, arrays) for a in accesses if a.function is function}
        function.replace({load: value for load, value in moved.items() if value})
        function.erase(store for store, value in moved.items() if not value)
        erase_dead_pointers(function)
    return [next(globals_in(array)).name for array in arrays.values()]


def _uses(functions: list[Function], variable: GlobalVariable) -> Iterator[tuple[Instruction, Value]]:
    """Those of its addresses, other than to compute another."""
    for instruction in (instruction for function in functions for instruction in function.instructions()):
        for operand in instruction.operands if address_root(instruction) is instruction else ():
            root = address_root(operand)
            if not isinstance(root, Local) and variable.ref in globals_in(root):
                yield instruction, operand


def _is_only_accessed(uses: list[tuple[Instruction, Value]], variable: GlobalVariable) -> bool:
    def is_plain(user: Instruction, pointer: Value) -> bool:
        if isinstance(user, Call):
            length = int_value(user.arguments[2]) if user.callee.startswith(("llvm.memcpy", "llvm.memset")) else None
            return length is not None and length <= _MOST_FIELDS * _alignment(user) and not int_value(user.arguments[3])
        is_access = user.opcode in ("load", "store") and not (user.flags or user.ordering)
        return is_access and user.pointer is pointer and user.operands.count(pointer) == 1

    return all(is_plain(*use) and address_root(use[1]) == variable.ref for use in uses)


def _alignment(copy: Call) -> int:
    pointers = copy.argument_attributes[: 1 if "memset" in copy.callee else 2]
    length = int_value(copy.arguments[2]) or 1
    return min(WORD, length & -length, *(int(attributes.get("align", 1)) for attributes in pointers))


def _expand(variable: GlobalVariable, unit: int, code: Code, call: Instruction) -> Term | None:
    touches = isinstance(call, Call) and any(address_root(argument) == variable.ref for argument in call.arguments)
    return expand_copy(code, call, unit) if touches else None


def _terms(module: Module, pointer: Value) -> tuple[int, list[tuple[Value, int]]]:
    """From the start of the unpadded variable. An index's own constant factors count as its scale."""
    index_type = module.layout.index_type()

    def term(index: Value, scale: int) -> tuple[Value, int]:
        if isinstance(index, Instruction) and index.opcode in ("shl", "mul") and index.type == index_type:
            number = int_value(index.rhs) or 0
            if 0 < number < (_LARGEST_FACTOR if index.opcode == "mul" else _LARGEST_FACTOR.bit_length()):
                return term(index.lhs, scale * (number if index.opcode == "mul" else 1 << number))
        return index, scale

    _, constant, scaled = split_address(module.layout, pointer)
    return constant - VECTOR_BYTES, [term(*pair) for pair in scaled]


def _may_split(access: _Access, stride: int, fields: list[tuple[int, int]]) -> bool:
    """Only an integer can be put together from several fields."""
    start, type_ = access.constant % stride, access.instruction.accessed_type
    return (start, start + access.size) in fields or type_ == IntType(8 * access.size)


def _move(module: Module, access: _Access, stride: int, arrays: dict[tuple[int, int], Value]) -> Value | None:
    """Gives what replaces a load."""
    instruction, type_ = access.instruction, access.instruction.accessed_type or I8
    code, (element, offset) = Code(module, access.function, instruction), divmod(access.constant, stride)
    parts = []
    for (start, end), pointer in arrays.items():
        if not offset <= start < offset + access.size:
            continue
        size, shift = end - start, 8 * (start - offset)
        for index, scale in access.scaled:
            pointer = code.builder.gep(ArrayType(scale // stride * size, I8), pointer, index, inbounds=False)
        place = code.term(code.builder.gep(ArrayType(size, I8), pointer, element, inbounds=False))
        own = type_ if size == access.size else IntType(8 * size)
        if instruction.opcode == "load":
            parts.append(place.load(own, size) if own is type_ else place.load(own, size).to(type_) << shift)
        else:
            value = code.term(instruction.stored_value)
            place.store(value if own is type_ else (value >> shift).to(own), size)
    return sum(parts[1:], parts[0]).value if parts else None
