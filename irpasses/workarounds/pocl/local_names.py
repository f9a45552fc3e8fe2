"""PoCL takes a variable for local only if it is named KERNEL.NAME. Any other it shares between running groups."""

from dataclasses import replace

from irpasses.hardware.target import CpuDriver
from irpasses.ir import Function, Module, Space
from irpasses.ir.symbols import redirect
from irpasses.workarounds.workaround import KernelWorkaround


class NameLocalVariables(KernelWorkaround):
    """Give each kernel its own local variables, named after it.

    @tile    =>    @kernel.tile
    """

    name = "pocl-name-local-variables"
    needed_by = ((CpuDriver.POCL, "3.0 and 7.1"),)

    def apply_to(self, module: Module, kernel: Function) -> None:
        used = module.variables_of(kernel)
        copies = {v.name: replace(v, name=f"{kernel.name}.{v.name}") for v in used if v.space == Space.LOCAL}
        redirect(kernel, {name: module.add_global(copy).ref for name, copy in copies.items()})
