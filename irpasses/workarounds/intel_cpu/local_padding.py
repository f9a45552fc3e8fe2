"""Local variables for Intel's CPU runtime, which moves each to a buffer of the running group.

If one instruction names a variable twice, as a phi does that swaps two tiles on some paths only, the runtime misses
other uses of it. Those then go to memory that all groups share. It has no such trouble with an offset from a variable.
"""

from irpasses.hardware.target import CpuDriver
from irpasses.ir import (
    I8,
    ArrayType,
    ConstantExpression,
    GlobalRef,
    GlobalVariable,
    Module,
    Space,
    StructType,
    Value,
    integer,
    undef,
)
from irpasses.ir.pointers import chosen_roots, leaked_root
from irpasses.ir.symbols import redirect_initializers, substitute_in_body
from irpasses.workarounds.workaround import Workaround

_CACHE_LINE = 64


class PadChosenVariables(Workaround):
    """Put padding before each local variable that a pointer may or may not lead to.

    phi [@tile, a], [@tile, b], [@other, c]    =>    phi [@tile + 64, a], [@tile + 64, b], [@other + 64, c]
    """

    name = "intel-pad-chosen-variables"
    needed_by = ((CpuDriver.INTEL, "2025.3"),)

    def apply(self, module: Module) -> None:
        code = [instruction for kernel in self.kernels(module) for instruction in kernel.instructions()]
        roots = [root for instruction in code for root in (*chosen_roots(instruction), leaked_root(instruction))]
        named = {root.name for root in roots if isinstance(root, GlobalRef)}
        variables = [
            v for v in module.globals.values() if v.name in named and v.space == Space.LOCAL and v.is_discardable
        ]
        starts = {variable.name: _pad(module, variable) for variable in variables}
        if not starts:
            return
        redirect_initializers(module, starts)
        for function in module.mentioning(list(starts)):
            substitute_in_body(function, starts)


def _pad(module: Module, variable: GlobalVariable) -> Value:
    """Gives the new address of its contents."""
    size = max(int(variable.placement.get("align", 0)), module.layout.align_of(variable.value_type), _CACHE_LINE)
    variable.value_type = StructType((ArrayType(size, I8), variable.value_type))
    variable.initializer = undef(variable.value_type)
    variable.metadata.pop("dbg", None)
    offset = integer(module.layout.index_type(), size)
    return ConstantExpression(variable.ref.type, "getelementptr", (variable.ref, offset), ("inbounds",), I8)
