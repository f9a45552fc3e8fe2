"""Marks the scopes of IR that has no markers."""

from irpasses.analysis.flat import GROUP_SCOPE, ITEM_SCOPE, REGION, is_lowered
from irpasses.ir import Module
from irpasses.passes import Pass
from irpasses.scopes import library


class RecogniseScopes(Pass):
    """Mark `group::parallel_for_work_item`, and the kernels that are handed a `group`, by their C++ names.

    define @_ZNK4sycl3_V15groupILi1EE22parallel_for_work_item...()    =>    ... !parallel_for_work_item !work_item_scope
    """

    name = "recognise-scopes"

    def apply(self, module: Module) -> None:
        group_builders = set()
        for function in module.functions.values():
            if library.opens_region(function.name):
                function.metadata.setdefault(REGION, "!{}")
                function.metadata.setdefault(ITEM_SCOPE, "!{}")
            elif library.builds_kernel_parameter(function.name) and library.group_dimensions(function.name):
                group_builders.add(function.name)
        for kernel in module.kernels() if group_builders else ():
            if not is_lowered(kernel) and group_builders.intersection(kernel.references()):
                kernel.metadata.setdefault(GROUP_SCOPE, "!{}")
