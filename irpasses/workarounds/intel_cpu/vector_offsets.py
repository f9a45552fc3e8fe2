"""Intel's CPU runtime can work out the high bits of `(counter << a) + c` in 64-bit lanes as if the counter stayed 0."""

from irpasses.hardware.target import CpuDriver
from irpasses.ir import I64, Builder, Function, Instruction, Module, VectorType
from irpasses.ir.values import Local, zero
from irpasses.spmd.geometry import emit_hidden_false
from irpasses.workarounds.workaround import KernelWorkaround


class HideVectorOffsets(KernelWorkaround):
    """Make the constant in a 64-bit vector's `(v << a) + c` known only at run time.

    ((v << 2) + 32) >> 6    =>    ((v << 2) + (never ? 0 : 32)) >> 6
    """

    name = "intel-hide-vector-offsets"
    needed_by = ((CpuDriver.INTEL, "2025.3"),)

    def apply_to(self, module: Module, kernel: Function) -> None:
        cut = (user.lhs for user in kernel.instructions() if user.opcode in ("lshr", "ashr", "and"))
        for total in dict.fromkeys(value for value in cut if isinstance(value, Instruction) and value.opcode == "add"):
            scaled, offset = total.operands
            is_long_vector = isinstance(total.type, VectorType) and total.type.element == I64
            if is_long_vector and getattr(scaled, "opcode", "") == "shl" and not isinstance(offset, Local):
                builder = Builder.at_entry(kernel)
                total.rhs = builder.select(emit_hidden_false(module, builder), zero(total.type), offset)
