"""Private variables for Intel's CPU runtime, whose vectoriser gives each lane its own copy of a variable.

It misses a use of the address that is the same for all items, such as a cast to a number or an arm of a choice.
That use keeps the one original, and writes through it are lost. The runtime also keeps a variable for each item across
a barrier only if it sees a direct use beyond that barrier.
"""

from irpasses.ir.builder import Builder
from irpasses.ir.instructions import Instruction
from irpasses.ir.module import Function, Module
from irpasses.ir.pointers import address_root, chosen_roots, is_alloca, leaked_root
from irpasses.ir.types import I1, I8
from irpasses.ir.values import Value, int_value, integer

_STEPS = ("select", "zext", "sext", "trunc", "add", "sub", "mul", "shl", "or", "xor")


def keep_variables_apart(module: Module, kernel: Function) -> None:
    """Let each item work out for itself the address of a variable that a choice of pointers may lead into.

    *(c ? &m : &w) += i    =>    volatile zero = 0; *(c ? &m + zero : &w + zero) += i; ...; volatile m = 0, w = 0
    """
    variables = [variable for variable in kernel.blocks[0] if is_alloca(variable)]
    users = kernel.instructions() if variables else []
    untraced = {root for user in users for root in _untraced_roots(user)}
    if untraced.isdisjoint(variables):
        return
    entry, index = Builder.at_entry(kernel), module.layout.index_type()
    zero = entry.alloca(index, "zero")
    entry.store(integer(index, 0), zero).flags = ("volatile",)
    own: dict[Value, Value] = {}
    for variable in variables:
        if variable in untraced and variable.element_type and module.layout.size_of(variable.element_type):
            builder = Builder.after(variable)
            offset = builder.load(index, zero)  # one for each, or LLVM would add it after the choice
            offset.flags = ("volatile",)
            own[variable] = builder.gep(variable.element_type, variable, offset)
    for user in users:
        user.operands = [own.get(operand, operand) for operand in user.operands]
    for end in (user for user in users if user.opcode == "ret"):
        for original in own:
            Builder(end).store(integer(I8, 0), original).flags = ("volatile",)


def _untraced_roots(user: Instruction) -> list[Value]:
    if user.opcode == "getelementptr":  # LLVM makes `&m[c ? 1 : 0]` a choice between two pointers
        return [address_root(user)] if any(map(_is_one_of_two, user.operands[1:])) else []
    if leaked := leaked_root(user):
        return [leaked]
    roots = chosen_roots(user)
    walks_one_variable = len(roots) == 1 and user in map(address_root, user.operands)
    return [] if walks_one_variable else roots


def _is_one_of_two(index: Value) -> bool:
    """Whether a condition chooses `index` from two constants."""
    if not isinstance(index, Instruction):
        return False
    variable = [operand for operand in index.operands if int_value(operand) is None]
    is_step = len(variable) == 1 and index.opcode in _STEPS
    return is_step and (variable[0].type == I1 or _is_one_of_two(variable[0]))
