"""Intel's CPU runtime calls the vector form of `min` and `max` even for one value, and crashes on it as an index."""

import re

from irpasses.hardware.target import CpuDriver
from irpasses.ir import Call, Function, Instruction, Module
from irpasses.ir.code import Code, Term, rewrite
from irpasses.workarounds.workaround import KernelWorkaround

_EXTREMUM = re.compile(r"_Z3(min|max)([csilhtjm])\2")


class ExpandExtrema(KernelWorkaround):
    """Write the minimum or maximum of two integers as a select.

    min(a, b)    =>    a < b ? a : b
    """

    name = "intel-expand-extrema"
    needed_by = ((CpuDriver.INTEL, "2025.3"),)

    def apply_to(self, module: Module, kernel: Function) -> None:
        rewrite(module, kernel, _expand)


def _expand(code: Code, call: Instruction) -> Term | None:
    if not (isinstance(call, Call) and (extremum := _EXTREMUM.fullmatch(call.callee))):
        return None
    a, b = map(code.term, call.arguments)
    predicate = ("s" if extremum[2] in "csil" else "u") + ("lt" if extremum[1] == "min" else "gt")
    return a.test(predicate, b).select(a, b)
