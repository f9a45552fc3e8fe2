"""What consumers must be told about kernels and barriers."""

import re

from irpasses.ir import Argument, Function, Module, Space
from irpasses.ir.names import qualified_name
from irpasses.ir.types import space_of
from irpasses.passes import Pass

ARGUMENT_SPACES = "kernel_arg_addr_space"
_COLLECTIVE = re.compile(
    r"barrier|(?:async_)?work_group_\w+|sub_group_\w+|wait_group_events|__spirv_(?:ControlBarrier|Group\w+|Subgroup[A-Z]\w+INTEL)"
)


class DescribeKernelArguments(Pass):
    """Make `kernel_arg_addr_space` hold SPIR's number for each kernel argument."""

    name = "kernel-arg-spaces"

    def apply(self, module: Module) -> None:
        for kernel in module.kernels():
            # DPC++ goes on to drop the arguments of its kernels, and does without the list.
            if "spirv.Source" not in module.metadata.named or ARGUMENT_SPACES in kernel.metadata:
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


class MarkConvergent(Pass):
    """Mark barriers, collectives and their callers `convergent`, so that no optimiser moves them into branches."""

    name = "mark-convergent"

    def apply(self, module: Module) -> None:
        mark_convergent(module)


def mark_convergent(module: Module) -> None:
    unmarked = [function for function in module.functions.values() if "convergent" not in function.attributes]
    for function in unmarked:
        if function.is_declaration and _COLLECTIVE.fullmatch(qualified_name(function.name)):
            function.attributes["convergent"] = ""
    convergent = [function.name for function in module.functions.values() if "convergent" in function.attributes]
    callers: dict[str, list[Function]] = {}
    for function in unmarked if convergent else ():
        for name in function.references():
            callers.setdefault(name, []).append(function)
    for name in convergent:
        for caller in callers.get(name, ()):
            if "convergent" not in caller.attributes:
                caller.attributes["convergent"] = ""
                caller.attributes.discard("nosync")
                convergent.append(caller.name)
