"""Keeps the collectives of our header from CPU drivers, so that their kernels can be tuned like any others."""

from irpasses.analysis.flat import BEING_FINISHED, SOURCE_NAME
from irpasses.hardware.target import CpuDriver, Target
from irpasses.ir import Function, Module
from irpasses.passes import Options, Pass
from irpasses.spmd.geometry import queries_to_calls, queries_to_loads

_SIGNS = ("__spirv_Group", "Subgroup")


def has_sub_groups_of_one(kernel: Function, target: Target) -> bool:
    """In every form."""
    is_free = kernel.attributes.string(SOURCE_NAME) and "intel_reqd_sub_group_size" not in kernel.metadata
    return bool(is_free) and target.workarounds == {CpuDriver.POCL}


class ExpandCollectives(Pass):
    """For a known CPU driver, write a group's reductions and scans with barriers. On PoCL, sub-groups get one item.

    sum = __spirv_GroupIAdd(x)    =>    slots[id] = x; barrier; ...; sum = slots[...]

    PoCL makes each shuffle of barriers, and a few of those in a loop take it minutes to compile.
    """

    name = "expand-collectives"

    @classmethod
    def is_wanted(cls, options: Options) -> bool:
        return len(options.target.workarounds) == 1

    def apply(self, module: Module) -> None:
        for kernel in module.kernels():
            if kernel.attributes.string(SOURCE_NAME) and any(s in name for name in kernel.references() for s in _SIGNS):
                self._expand(module, kernel)

    def _expand(self, module: Module, kernel: Function) -> None:
        from irpasses.targets.builtins.groups import expand_collectives
        from irpasses.targets.builtins.sub_groups import LowerSubGroups

        queries_to_calls(module, kernel)
        if has_sub_groups_of_one(kernel, self.options.target):
            LowerSubGroups(self.options).apply_to(module, kernel)
        expand_collectives(module, kernel)
        if kernel.attributes.string(BEING_FINISHED) is None:
            queries_to_loads(module, kernel)
