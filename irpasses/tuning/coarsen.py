"""The coarsening pass."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from irpasses.ir import Module
from irpasses.passes import Pass

if TYPE_CHECKING:
    from irpasses.tuning.batching.cost import Estimate


class Coarsen(Pass):
    """For a CPU, let one physical item run the whole group, in vectorised work-item loops.

    region(); barrier; region()    =>    if (leader) { for (x += 8) region<8>(x); for (x += 8) region<8>(x) }
    """

    name = "coarsen"
    estimates: Sequence["Estimate"] = ()
    """Of the kernels whose groups could run in lockstep."""

    def apply(self, module: Module) -> None:
        if self.options.device == "cpu":
            from irpasses.tuning.coarsening import coarsen  # a twentieth of a small run's time

            self.estimates = coarsen(self, module)
