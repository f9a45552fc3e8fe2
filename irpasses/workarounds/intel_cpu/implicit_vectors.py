"""Given IR, DPC++ runs LLVM's own vectorisers, whose output Intel's CPU runtime runs slowly or cannot read."""

from irpasses.hardware.target import CpuDriver
from irpasses.ir import Function, Module
from irpasses.workarounds.workaround import KernelWorkaround


class ForbidImplicitVectors(KernelWorkaround):
    """Mark DPC++'s kernels `noimplicitfloat`, which keeps LLVM's vectorisers off them."""

    name = "intel-forbid-implicit-vectors"
    needed_by = ((CpuDriver.INTEL, "2025.3"),)

    def apply_to(self, module: Module, kernel: Function) -> None:
        if kernel.attributes.string("sycl-module-id") is not None:
            kernel.attributes["noimplicitfloat"] = ""
