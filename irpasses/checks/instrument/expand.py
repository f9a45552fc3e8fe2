"""Turns the markers into calls that can end the launch."""

from irpasses.checks.instrument import markers
from irpasses.checks.instrument.routines import Routines
from irpasses.ir import (
    I1,
    I64,
    VOID,
    Argument,
    Attributes,
    Block,
    Builder,
    Call,
    Function,
    Module,
    Type,
    int_value,
    integer,
)
from irpasses.ir.code import Code, Term
from irpasses.ir.edit import split_block
from irpasses.ir.literals import literal
from irpasses.ir.pointers import GENERIC
from irpasses.passes import Options
from irpasses.spmd.builtins import CHECK_PREFIX, FAILURE
from irpasses.targets.kernels import KernelPass


class ExpandChecks(KernelPass):
    """Call the routine of each marker, once the items run in loops, and leave the kernel if it finds a fault.

    access(state, ...)    =>    if (access_routine(state, ...)) failure()
    """

    name = "expand-checks"

    @classmethod
    def is_wanted(cls, options: Options) -> bool:
        return options.target.is_checked

    def apply_to(self, module: Module, kernel: Function) -> None:
        calls = [call for call in kernel.calls() if call.callee.startswith(CHECK_PREFIX)]
        failed, slots = Block("failed"), dict[Type, Term]()
        kernel.blocks.append(failed)
        code = Code(module, kernel, Builder(failed).emit("unreachable", VOID))
        code.call(FAILURE, VOID, literal(code, b"a check failed"), attributes=("nounwind", "cold"))
        for call in reversed(calls):
            code.anchor = call
            arguments = list(map(code.term, call.arguments))
            if call.callee.startswith(markers.ACCESS):
                arguments[-2:] = _in_memory(arguments[-2], arguments[-1], slots)
            found = code.builder.call(_routine(module, call, arguments), [term.value for term in arguments])
            rest = split_block(kernel, call)
            found.block.terminator.operands = [found, failed, rest]
        kernel.erase(calls)


def _in_memory(step: Term, new: Term, slots: dict[Type, Term]) -> list[Term]:
    code = new.code
    if int_value(step.value) == -1:
        return [code.number(I64, 1), new]
    if new.type not in slots:
        slots[new.type] = code.variable(new.type)
    slots[new.type].store(new)
    return [step, slots[new.type].cast("addrspacecast", GENERIC)]


def _routine(module: Module, marker: Call, arguments: list[Term]) -> Function:
    name = marker.callee.removeprefix(CHECK_PREFIX).partition(".")[0]
    if (symbol := f"sycl.routine.{name}") not in module.functions:
        parameters, attributes = [Argument(term.type) for term in arguments], Attributes(noinline="", nounwind="")
        routine = module.add_function(Function(symbol, I1, parameters, keywords=["internal"], attributes=attributes))
        routine.blocks = [Block()]
        code = Code(module, routine, Builder(routine.blocks[0]).ret(integer(I1, 0)))
        state, *others = map(code.term, parameters)
        getattr(Routines(code, state), name)(*others)
    return module.functions[symbol]
