"""Tells the host of a failed assertion, through a buffer that the kernel gets as a further argument."""

from irpasses.ir import I8, I32, Argument, Call, Function, Instruction, Module, PointerType, Space, Value
from irpasses.ir.code import Code, Term, nothing, rewrite
from irpasses.ir.literals import literal
from irpasses.passes import Options
from irpasses.spmd.builtins import REPORT_BYTES, REPORT_TEXT_OFFSET
from irpasses.targets.builtins import atomics
from irpasses.targets.failures import FAILING, failure_message
from irpasses.targets.kernels import KernelPass


class AddReport(KernelPass):
    """Add an argument, through which the first item to fail an assertion or to trap writes a report."""

    name = "add-report"

    @classmethod
    def is_wanted(cls, options: Options) -> bool:
        return options.target.takes_report

    def apply_to(self, module: Module, kernel: Function) -> None:
        kernel.arguments.append(Argument(PointerType(Space.GLOBAL), "report"))
        report_failures(module, kernel, kernel.arguments[-1], Space.CONSTANT)


def report_failures(module: Module, kernel: Function, buffer: Value, text_space: Space) -> None:
    def rule(code: Code, call: Instruction) -> Term | None:
        if not isinstance(call, Call) or call.callee not in FAILING:
            return None
        report, text = code.term(buffer), failure_message(module, call)[: REPORT_BYTES - REPORT_TEXT_OFFSET]

        def copy_byte(index: Term) -> list[Term]:
            byte = literal(code, text, text_space).plus_bytes(index).load(I8)
            report.plus_bytes(index + REPORT_TEXT_OFFSET).store(byte).flags = ("volatile",)  # or LLVM unrolls a copy
            return []

        def write() -> list[Term]:
            code.count(code.int32(0), code.int32(len(text)), 1, copy_byte)
            code.builder.insert(call.copy())  # it prints, in case no one waits for the kernel
            return []

        code.choose(atomics.update("xchg", report, code.number(I32, 1), atomics.Ordering()).test("eq", 0), write)
        if call.block.terminator.opcode == "unreachable":
            call.block.terminator.opcode = "ret"
        return nothing(code)

    rewrite(module, kernel, rule)
