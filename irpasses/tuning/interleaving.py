"""Stores the items' copies of a variable element by element, so that one vector access serves neighbouring items.

a0 a1 a2 | b0 b1 b2    =>    a0 b0 | a1 b1 | a2 b2
"""

from collections.abc import Iterable
from functools import partial

from irpasses.ir import I8, ArrayType, Call, Function, Instruction, Module, StructType, Value
from irpasses.ir.code import Code, Term, rewrite
from irpasses.ir.intrinsics import is_copy, is_fill, is_lifetime_marker
from irpasses.ir.pointers import address_root
from irpasses.transforms.copies import expand_copy
from irpasses.tuning.addresses import split_address

_WORD = 4


def element_size(module: Module, uses: Iterable[tuple[Function, Instruction]]) -> int | None:
    """The size of the widest access to a variable, which each of these functions has as an alloca.

    None if it cannot be interleaved: its address is used for more than plain, aligned accesses and copies.
    """
    sizes, alignments = [], []
    for function, variable in uses:
        users, pointers = function.users(), [variable]
        alignments.append(variable.align or 1)
        for pointer in pointers:
            for user in users[pointer]:
                if user.opcode in ("getelementptr", "addrspacecast"):
                    pointers.append(user)
                elif size := _plain_size(module, user, pointer):
                    sizes.append(size)
                elif not (is_copy(user) or is_fill(user) or is_lifetime_marker(user)):
                    return None
    widest = max(sizes, default=min([_WORD, *alignments]))
    return widest if widest <= min(alignments, default=1) else None


def _plain_size(module: Module, access: Instruction, pointer: Value) -> int | None:
    if access.opcode not in ("load", "store") or access.flags or access.operands.count(pointer) != 1:
        return None
    type_ = access.accessed_type
    if not type_ or access.pointer is not pointer or isinstance(type_, StructType | ArrayType):
        return None
    size = module.layout.size_of(type_)
    return size if size.bit_count() == 1 and size <= (access.align or 1) else None


def interleave(module: Module, function: Function, variable: Instruction, first: Value, size: int, items: int) -> None:
    """Move `variable` to the memory where its first element is `first`, and each next one lies `items` further on."""

    def touches(call: Instruction) -> bool:
        return isinstance(call, Call) and any(address_root(argument) is variable for argument in call.arguments)

    function.erase(call for call in function.calls() if is_lifetime_marker(call) and touches(call))
    rewrite(module, function, lambda code, call: expand_copy(code, call, min(size, 8)) if touches(call) else None)
    for access in function.instructions():
        if access.opcode in ("load", "store") and address_root(access.pointer) is variable:
            _move(Code(module, function, access), access, first, size, items)


def _move(code: Code, access: Instruction, first: Value, size: int, items: int) -> None:
    layout, index_type = code.module.layout, code.module.layout.index_type()
    _, constant, scaled = split_address(layout, access.pointer)
    own_size, number = layout.size_of(access.accessed_type or I8), partial(code.number, index_type)
    terms = [(code.term(index).to(index_type, signed=True), scale) for index, scale in scaled]
    offsets: list[Term]
    if own_size == size or all(scale % size == 0 for _, scale in scaled):
        within = constant % size if own_size < size else 0
        offsets = [*(term * (scale * items) for term, scale in terms), number((constant - within) * items + within)]
    else:
        total = sum((term * scale for term, scale in terms), number(constant))
        offsets = [(total & -size) * items, total & size - 1]
    pointer = first
    for offset in offsets:
        pointer = code.builder.gep(I8, pointer, offset.value, inbounds=False)
    access.pointer, access.align = pointer, own_size
