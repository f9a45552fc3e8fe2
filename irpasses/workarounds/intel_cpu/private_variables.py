"""Private variables for Intel's CPU runtime, whose vectoriser gives each lane its own copy of a variable.

It misses a use of the address that is the same for all items, such as a cast to a number or an arm of a choice.
That use keeps the one original, and writes through it are lost. The runtime also keeps a variable for each item across
a barrier only if it sees a direct use beyond that barrier. And it loads at an index that a vector's items share even
where none runs, as when a test has found the index out of bounds.
"""

from irpasses.analysis.affine import RESIZES
from irpasses.analysis.cfg import ControlFlow
from irpasses.hardware.target import CpuDriver
from irpasses.ir.builder import Builder
from irpasses.ir.instructions import Call, Instruction
from irpasses.ir.module import Function, Module
from irpasses.ir.pointers import address_root, chosen_roots, is_alloca, leaked_root
from irpasses.ir.text.tokens import parse_type
from irpasses.ir.types import I1, I8, VectorType
from irpasses.ir.values import Argument, Value, int_value, integer
from irpasses.ir.walks import looking_through, reachable
from irpasses.spmd.barriers import BARRIER
from irpasses.workarounds.workaround import KernelWorkaround

_STEPS = ("zext", "sext", "trunc", "add", "sub", "mul", "shl", "or", "xor")


class KeepVariablesApart(KernelWorkaround):
    """Let each item work out for itself the address of a variable that a choice of pointers may lead into.

    *(c ? &m : &w) += i    =>    volatile zero = 0; *(c ? &m + zero : &w + zero) += i; ...; volatile m = 0, w = 0
    """

    name = "intel-keep-variables-apart"
    needed_by = ((CpuDriver.INTEL, "2025.3"),)

    def apply_to(self, module: Module, kernel: Function) -> None:
        if _is_vectorised(module, kernel) and BARRIER not in kernel.references():
            return
        variables = [variable for variable in kernel.blocks[0] if is_alloca(variable)]
        users = kernel.instructions() if variables else []
        counters = _counters(kernel) if variables else set()
        untraced = {root for user in users for root in _untraced_roots(module, user, counters)}
        untraced -= {user.pointer for user in users if _has_hidden_offset(module, user)}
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


def _is_vectorised(module: Module, kernel: Function) -> bool:
    """As coarsened kernels are. The runtime's vectoriser leaves those alone."""
    hint = kernel.metadata.get("vec_type_hint")
    return hint is not None and isinstance(parse_type(module, module.metadata.items(hint)[0]), VectorType)


def _has_hidden_offset(module: Module, step: Instruction) -> bool:
    """As after an earlier run of this pass: a step over whole variables, by a volatile number."""
    if not (step.opcode == "getelementptr" and isinstance(step.pointer, Instruction) and is_alloca(step.pointer)):
        return False
    sizes = {module.layout.size_of(whole.element_type or I8) for whole in (step, step.pointer)}
    return len(sizes) == 1 and "volatile" in getattr(step.gep_indices[0], "flags", ())


def _untraced_roots(module: Module, user: Instruction, counters: set[Value]) -> list[Value]:
    root = address_root(user)
    if user.opcode == "getelementptr" and isinstance(root, Instruction) and is_alloca(root):
        size = module.layout.size_of(root.element_type or I8)
        return [root] if any(_is_chosen(i) or _may_be_far(i, size, counters) for i in user.gep_indices) else []
    if leaked := leaked_root(user):
        return [leaked]
    roots = chosen_roots(user)
    walks_one_variable = len(roots) == 1 and user in map(address_root, user.operands)
    return [] if walks_one_variable else roots


def _inputs(value: Value) -> list[Value]:
    return value.operands if isinstance(value, Instruction) else []


def _is_chosen(index: Value) -> bool:
    """Whether a condition chooses `index`, with a constant on offer. LLVM makes that a choice between pointers."""
    if not isinstance(index, Instruction):
        return False
    variable = [operand for operand in index.operands if int_value(operand) is None]
    if index.opcode in ("phi", "select"):
        return len(variable) < len(index.operands) and not (index.opcode == "phi" and _is_induction(index))
    is_step = len(variable) == 1 and index.opcode in _STEPS
    return is_step and (variable[0].type == I1 or _is_chosen(variable[0]))


def _is_induction(phi: Instruction) -> bool:
    return phi in reachable(
        phi.operands, lambda value: [] if getattr(value, "opcode", "") == "load" else _inputs(value)
    )


def _counters(kernel: Function) -> set[Value]:
    """The phis whose loop ends when they reach a constant."""
    counters: set[Value] = set()
    for loop in ControlFlow(kernel).loops:
        tests = (block.terminator.operands[0] for block in loop.exiting)
        comparisons = (test for test in tests if isinstance(test, Instruction) and test.opcode == "icmp")
        tested = {looking_through(RESIZES, test.lhs) for test in comparisons if int_value(test.rhs) is not None}
        counters.update(phi for phi in loop.entries[0].phis if not tested.isdisjoint([phi, *phi.operands]))
    return counters


def _may_be_far(index: Value, size: int, counters: set[Value]) -> bool:
    """Whether only a test can keep `index` near a variable of `size` bytes. The runtime may load before that test."""

    def is_masked(value: Value) -> bool:
        is_mask = isinstance(value, Instruction) and value.opcode in ("and", "urem")
        return is_mask and 0 < (int_value(_inputs(value)[1]) or 0) <= size

    sources = reachable([index], lambda value: [] if is_masked(value) else _inputs(value))
    return any(
        isinstance(value, Argument | Call)
        or (getattr(value, "opcode", "") in ("load", "phi") and value not in counters)
        for value in sources
    )
