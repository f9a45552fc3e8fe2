"""Intel's CPU runtime takes a local variable for unaliased if only addresses inside it become numbers."""

from irpasses.hardware.target import CpuDriver
from irpasses.ir import Builder, Function, Module, Space
from irpasses.ir.types import space_of
from irpasses.workarounds.workaround import KernelWorkaround


class PublishLocalAddresses(KernelWorkaround):
    """If a local address becomes a number, let the address of each local variable escape.

    n = ptrtoint (@tile + i)    =>    volatile published = ptrtoint @tile; n = ptrtoint (@tile + i)
    """

    name = "intel-publish-local-addresses"
    needed_by = ((CpuDriver.INTEL, "2025.3"),)

    def apply_to(self, module: Module, kernel: Function) -> None:
        casts = (instruction for instruction in kernel.instructions() if instruction.opcode == "ptrtoint")
        if all(space_of(cast.source.type) != Space.LOCAL for cast in casts):
            return
        builder, number = Builder.at_entry(kernel), module.layout.index_type()
        slot = builder.alloca(number, "published")
        for variable in module.variables_of(kernel):
            if variable.space == Space.LOCAL:
                builder.store(builder.cast("ptrtoint", variable.ref, number), slot).flags = ("volatile",)
