"""The address spaces of a kernel's arguments, as OpenCL runtimes ask for them."""

from irpasses.analysis.dpcpp import is_from_dpcpp
from irpasses.ir import Argument, Function, Module, Space
from irpasses.ir.types import space_of
from irpasses.passes import Pass

ARGUMENT_SPACES = "kernel_arg_addr_space"


class DescribeKernelArguments(Pass):
    """Make `kernel_arg_addr_space` hold SPIR's number for each kernel argument."""

    name = "kernel-arg-spaces"

    def apply(self, module: Module) -> None:
        for kernel in module.kernels():
            # DPC++ goes on to drop the arguments of its kernels, and does without the list.
            if not is_from_dpcpp(module) or ARGUMENT_SPACES in kernel.metadata:
                describe_arguments(module, kernel)


def describe_arguments(module: Module, kernel: Function) -> None:
    """Bring the list of a kernel in SPIR's numbering up to date."""
    spaces = [f"i32 {_described_space(argument)}" for argument in kernel.arguments]
    if ARGUMENT_SPACES not in kernel.metadata or module.metadata.items(kernel.metadata[ARGUMENT_SPACES]) != spaces:
        kernel.metadata[ARGUMENT_SPACES] = module.metadata.add_tuple(*spaces)


def _described_space(argument: Argument) -> int:
    if "byval" in argument.attributes:
        return 0
    is_memory_object = argument.type.text.startswith(('target("spirv.Image"', 'target("spirv.Pipe"'))
    space = space_of(argument.type) or 0
    return int(Space.GLOBAL) if is_memory_object or space == Space.GENERIC else space
