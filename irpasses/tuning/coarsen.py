"""The coarsening pass."""

from irpasses.ir import Module
from irpasses.passes import Pass


class Coarsen(Pass):
    """For a CPU, let one physical item run the whole group, in vectorised work-item loops.

    region(); barrier; region()    =>    if (leader) { for (x += 8) region<8>(x); for (x += 8) region<8>(x) }
    """

    name = "coarsen"

    def apply(self, module: Module) -> None:
        if self.options.device == "cpu":
            from irpasses.tuning.coarsening import coarsen  # a twentieth of a small run's time

            coarsen(self, module)
