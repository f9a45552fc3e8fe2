"""At -O0 DPC++ turns the device's optimiser off, and Intel's CPU runtime then needs `optnone` for sub-groups."""

from irpasses.analysis.effects import CallKind, kind_of_builtin
from irpasses.analysis.flat import WAS_OPTNONE
from irpasses.hardware.target import CpuDriver
from irpasses.ir import Function, Module
from irpasses.spmd.geometry import is_geometry_symbol
from irpasses.workarounds.workaround import KernelWorkaround


class RestoreOptnone(KernelWorkaround):
    """Give `optnone` back to a kernel that came with it and uses collectives or sub-groups."""

    name = "intel-restore-optnone"
    needed_by = ((CpuDriver.INTEL, "2025.3"),)

    def apply_to(self, module: Module, kernel: Function) -> None:
        kinds = (kind_of_builtin(name) for name in kernel.references() if not is_geometry_symbol(name))
        was_optnone = kernel.attributes.string(WAS_OPTNONE) is not None
        if was_optnone and any(kind in (CallKind.COLLECTIVE, CallKind.ITEM_QUERY) for kind in kinds):
            kernel.attributes.update(noinline="", optnone="")
