"""The coarsening pass."""

from irpasses.ir import Module
from irpasses.passes import Pass


class Coarsen(Pass):
    """Let each physical item run several of the group's items, in lockstep: all of them on a CPU, a few on a GPU.

    region(); barrier; region()    =>    if (leader) { for (x += 8) region<8>(x); for (x += 8) region<8>(x) }
    """

    name = "coarsen"

    def apply(self, module: Module) -> None:
        if self.options.device != "any":
            from irpasses.tuning.coarsening import coarsen  # a twentieth of a small run's time

            coarsen(self, module)
