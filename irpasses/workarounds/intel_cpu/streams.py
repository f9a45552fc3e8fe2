"""The loop vectoriser of Intel's CPU runtime drops characters in the loops with which DPC++'s stream copies text."""

from irpasses.analysis.cfg import ControlFlow
from irpasses.analysis.flat import HAS_STREAM
from irpasses.hardware.target import CpuDriver
from irpasses.ir import I8, Function, Module
from irpasses.workarounds.workaround import KernelWorkaround


class KeepStreamsScalar(KernelWorkaround):
    """Make the byte stores in the loops of a kernel with DPC++'s stream volatile. SPIR-V carries no weaker hint."""

    name = "intel-keep-streams-scalar"
    needed_by = ((CpuDriver.INTEL, "2025.3"),)

    def apply_to(self, module: Module, kernel: Function) -> None:
        if kernel.attributes.string(HAS_STREAM) is None:
            return
        for block in (block for loop in ControlFlow(kernel).outer_loops for block in loop.blocks):
            for store in block.instructions:
                is_plain = store.opcode == "store" and not store.ordering and "volatile" not in store.flags
                if is_plain and store.accessed_type == I8:
                    store.flags = ("volatile", *store.flags)
