"""The optimiser assumes that no mistake is made, and so would delete some before they can be checked."""

from irpasses.checks.instrument.markers import DIVISOR, SUBSCRIPT, hidden, hide_addresses
from irpasses.ir import ArrayType, Builder, FloatType, Function, Instruction, IntType, Module, Value, int_value, integer
from irpasses.ir.instructions import DIVISIONS
from irpasses.ir.intrinsics import is_copy, is_fill, is_lifetime_marker
from irpasses.ir.pointers import GENERIC
from irpasses.passes import Options, Pass
from irpasses.scopes.variables import attach_debug_variables


class HideFromOptimiser(Pass):
    """For a checked build, hide divisors, the subscripts of inner arrays, and variables that start with no value.

    x = alloca i32; y = load x; udiv a, b    =>    x = alloca i32; y = load unwritten(x); udiv a, divisor(b)
    """

    name = "hide-from-optimiser"

    @classmethod
    def is_wanted(cls, options: Options) -> bool:
        return options.target.is_checked

    def apply(self, module: Module) -> None:
        for function in module.definitions():
            users = function.users()
            for own in function.instructions():
                if own.opcode in DIVISIONS and not int_value(own.rhs):
                    own.rhs = hidden(module, Builder(own), DIVISOR, own.rhs)
                elif (extent := _inner_extent(own)) and _is_only_accessed(own, users):
                    index = own.operands[2]
                    own.operands[2] = hidden(module, Builder(own), SUBSCRIPT, index, integer(index.type, extent))
            if addresses := _unwritten_addresses(function, users):
                attach_debug_variables(function)
                hide_addresses(module, function, addresses)


def _inner_extent(step: Instruction) -> int:
    """For a subscript that may be outside a row or a member. A member of one element may stand for any number."""
    array = step.element_type
    if step.opcode != "getelementptr" or not isinstance(array, ArrayType) or len(step.gep_indices) != 2:
        return 0
    is_inner = isinstance(step.pointer, Instruction) and step.pointer.opcode == "getelementptr"
    known = int_value(step.gep_indices[1])
    return array.count * (is_inner and array.count > 1 and (known is None or not 0 <= known < array.count))


def _is_only_accessed(address: Instruction, users: dict[Value, list[Instruction]]) -> bool:
    """Arithmetic on the address of an element may lead anywhere in the variable."""

    def accesses(user: Instruction) -> bool:
        if user.opcode == "getelementptr":
            return int_value(user.gep_indices[0]) == 0 and user.gep_indices[1:] != [] and _is_only_accessed(user, users)
        return user.accessed_type is not None and user.pointer is address

    return all(map(accesses, users[address]))


def _unwritten_addresses(function: Function, users: dict[Value, list[Instruction]]) -> list[Instruction]:
    """Clang casts each variable to a generic pointer once, and starts its lifetime where it is declared."""
    found = []
    for cast in function.blocks[0]:
        if cast.opcode == "addrspacecast" and cast.type == GENERIC and isinstance(cast.source, Instruction):
            type_, start = cast.source.element_type, next(filter(is_lifetime_marker, users[cast.source]), None)
            while isinstance(type_, ArrayType):
                type_ = type_.element
            if (
                start
                and users[cast]
                and isinstance(type_, IntType | FloatType)
                and not _fills(users[cast][0], cast, start)
            ):
                found.append(cast)
    return found


def _fills(user: Instruction, address: Value, start: Instruction) -> bool:
    target = user.pointer if user.opcode == "store" else user.operands[0] if is_copy(user) or is_fill(user) else None
    return target is address and user.block is start.block
