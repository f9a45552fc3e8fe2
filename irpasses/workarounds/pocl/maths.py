"""Faults of PoCL's maths library."""

import re

from irpasses.hardware.target import CpuDriver
from irpasses.ir import I64, Call, Function, Instruction, Module, VectorType
from irpasses.ir.code import Code, Term, rewrite
from irpasses.ir.names import qualified_name
from irpasses.ir.numbers import is_float
from irpasses.ir.types import scalar_of
from irpasses.spmd.geometry import Geometry, emit_query
from irpasses.spmd.mangling import mangle, parameters_of
from irpasses.workarounds.workaround import KernelWorkaround

_REDUCES_ITS_ARGUMENT = re.compile(r"(half_|native_)?(sin|cos|tan|sincos)")
_TRANSCENDENTAL = re.compile(
    r"(half_|native_)?(a?(sin|cos|tan)(h|pi)?|atan2(pi)?|sincos|(exp|log)(2|10|m1|1p)?|pow[nr]?|rootn|cbrt|erfc?|[lt]gamma)"
)
_GROUP_ID_BITS = 40
"""No launch has more groups, but no compiler knows that."""


class ScalariseTrigonometry(KernelWorkaround):
    """Compute `sin`, `cos` and `tan` lane by lane, since one large argument spoils the other lanes' results.

    sin(v)    =>    (sin(v.x), sin(v.y), ...)
    """

    name = "pocl-scalarise-trigonometry"
    needed_by = ((CpuDriver.POCL, "7.1"),)

    def apply_to(self, module: Module, kernel: Function) -> None:
        rewrite(module, kernel, _by_lane)


class HideMathsArguments(KernelWorkaround):
    """Keep the optimiser from knowing the arguments of transcendental functions.

    tanh(x)    =>    tanh(x ^ (group_id >> 40))

    They convert their argument to an integer. For a constant that does not fit, such as NaN, that is undefined, and
    the code after the call is dropped.
    """

    name = "pocl-hide-maths-arguments"
    needed_by = ((CpuDriver.POCL, "7.1"),)

    def apply_to(self, module: Module, kernel: Function) -> None:
        calls = [call for call in kernel.calls() if _TRANSCENDENTAL.fullmatch(qualified_name(call.callee))]
        if not calls:
            return
        entry = Code.at_entry(module, kernel)
        zero = entry.term(emit_query(module, entry.builder, Geometry.GROUP_ID, 0)).to(I64) >> _GROUP_ID_BITS
        for call in calls:
            code = Code(module, kernel, call)
            for position, argument in enumerate(call.arguments):
                if is_float(argument.type):
                    bits = code.term(argument).encoding()
                    noise = code.term(zero.value).to(scalar_of(bits.type)).splat(bits.type)
                    call.operands[position] = (bits ^ noise).cast("bitcast", argument.type).value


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
