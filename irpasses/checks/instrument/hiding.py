"""The optimiser assumes that no mistake is made, and so would delete some before they can be checked."""

from irpasses.checks.instrument.markers import DIVISOR, hidden, hide_addresses
from irpasses.ir import ArrayType, Builder, FloatType, Function, Instruction, IntType, Module, Value, int_value
from irpasses.ir.instructions import DIVISIONS
from irpasses.ir.intrinsics import is_copy, is_fill, is_lifetime_marker
from irpasses.ir.pointers import GENERIC
from irpasses.passes import Options, Pass
from irpasses.scopes.variables import attach_debug_variables


class HideFromOptimiser(Pass):
    """For a checked build, hide each divisor, and the address of each number or array that starts with no value.

    x = alloca i32; y = load x; udiv a, b    =>    x = alloca i32; y = load unwritten(x); udiv a, divisor(b)
    """

    name = "hide-from-optimiser"

    @classmethod
    def is_wanted(cls, options: Options) -> bool:
        return options.target.is_checked

    def apply(self, module: Module) -> None:
        for function in module.definitions():
            for division in function.instructions():
                if division.opcode in DIVISIONS and not int_value(division.rhs):
                    division.rhs = hidden(module, Builder(division), DIVISOR, division.rhs)
            if addresses := _unwritten_addresses(function):
                attach_debug_variables(function)
                hide_addresses(module, function, addresses)


def _unwritten_addresses(function: Function) -> list[Instruction]:
    """Clang casts each variable to a generic pointer once, and starts its lifetime where it is declared."""
    users, found = function.users(), []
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
