"""The pass that tunes for GPUs."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from irpasses.ir import Module
from irpasses.passes import Pass

if TYPE_CHECKING:
    from irpasses.tuning.gpu.plan import Plan


class DistributeItems(Pass):
    """For a GPU, add an entry point in which each thread runs several items, and group arrays live in registers.

    a[id] = x; barrier; y = a[id ^ 1] + a[id ^ 4]    =>    y0 = x1 + shuffle(x0, id ^ 2); y1 = x0 + shuffle(x1, id ^ 2)
    """

    name = "distribute-items"
    plans: Sequence["Plan"] = ()
    """Those of the entry points, for whoever fits the cost model."""

    def apply(self, module: Module) -> None:
        if self.options.device == "gpu":
            from irpasses.tuning.gpu.entry_points import add_entry_points  # NumPy is slow to import

            self.plans = add_entry_points(self, module)
