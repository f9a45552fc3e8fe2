"""Tells the host of a failed assertion. CUDA's own way would leave the device unusable for the rest of the process."""

from irpasses.ir import I8, I32, Call, Function, Instruction, Module, Space
from irpasses.ir.code import Code, Term, nothing, rewrite
from irpasses.ir.literals import literal
from irpasses.passes import Options
from irpasses.targets.builtins import atomics
from irpasses.targets.failures import FAILING, failure_message
from irpasses.targets.kernels import KernelPass
from irpasses.targets.ptx import REPORT_BYTES, REPORT_TEXT_OFFSET
from irpasses.targets.ptx.launch import add_hidden_parameters, hidden_parameters


class ReportFailures(KernelPass):
    """Add CUDA's hidden parameters; the first item to fail an assertion or to trap writes a report through one."""

    name = "cuda-report-failures"

    @classmethod
    def is_wanted(cls, options: Options) -> bool:
        return options.target.is_cuda

    def apply_to(self, module: Module, kernel: Function) -> None:
        add_hidden_parameters(kernel)
        rewrite(module, kernel, _report)


def _report(code: Code, call: Instruction) -> Term | None:
    if not isinstance(call, Call) or call.callee not in FAILING:
        return None
    report = code.term(hidden_parameters(code.function).report)
    text = failure_message(code.module, call)[: REPORT_BYTES - REPORT_TEXT_OFFSET]

    def copy_byte(index: Term) -> list[Term]:
        byte = literal(code, text, Space.GLOBAL).plus_bytes(index).load(I8)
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
