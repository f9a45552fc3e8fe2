"""In PoCL's `sin`, `cos` and `tan` of a vector, one large argument spoils the results of the other lanes."""

import re

from irpasses.hardware.target import CpuDriver
from irpasses.ir import Call, Function, Instruction, Module, VectorType
from irpasses.ir.code import Code, Term, rewrite
from irpasses.ir.names import qualified_name
from irpasses.spmd.mangling import mangle, parameters_of
from irpasses.workarounds.workaround import KernelWorkaround

_REDUCES_ITS_ARGUMENT = re.compile(r"(half_|native_)?(sin|cos|tan|sincos)")


class ScalariseTrigonometry(KernelWorkaround):
    """Compute `sin`, `cos` and `tan` lane by lane.

    sin(v)    =>    (sin(v.x), sin(v.y), ...)
    """

    name = "pocl-scalarise-trigonometry"
    needed_by = ((CpuDriver.POCL, "7.1"),)

    def apply_to(self, module: Module, kernel: Function) -> None:
        rewrite(module, kernel, _by_lane)


def _by_lane(code: Code, call: Instruction) -> Term | None:
    if not (isinstance(call, Call) and isinstance(call.type, VectorType)):
        return None
    if not _REDUCES_ITS_ARGUMENT.fullmatch(name := qualified_name(call.callee)):
        return None
    symbol = mangle(name, [parameter._replace(lanes=1) for parameter in parameters_of(call.callee)])
    (angles, *cosines), element = map(code.term, call.arguments), call.type.element
    results = [
        code.call(symbol, element, angle, *(pointer.step(element, n) for pointer in cosines), attributes=["nounwind"])
        for n, angle in enumerate(angles.lanes())
    ]
    return code.join(call.type, results)
