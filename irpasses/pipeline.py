"""The one ordered list of passes."""

from collections.abc import Callable, Sequence
from time import perf_counter

from irpasses.esimd.accesses import LowerPinAccesses
from irpasses.esimd.annotations import ReadEsimdAnnotations
from irpasses.esimd.markers import SpreadEsimdMarkers
from irpasses.esimd.registers import CheckRegisters
from irpasses.esimd.stale_reads import RepairStaleReads
from irpasses.ir import Module
from irpasses.passes import Options, Pass, Remark

PASSES: list[type[Pass]] = [
    # Front ends: annotations, outlining and kernel wrappers.
    ReadEsimdAnnotations,
    # ESIMD.
    SpreadEsimdMarkers,
    LowerPinAccesses,
    RepairStaleReads,
    CheckRegisters,
    # Scopes and item regions.
    # Address spaces.
]


def run(
    module: Module,
    options: Options,
    passes: Sequence[type[Pass]] = PASSES,
    after_each: Callable[[Pass, float], None] | None = None,
) -> list[Remark]:
    """Lower `module` in place. `after_each` is told of each finished pass and the seconds that it took."""
    remarks: list[Remark] = []
    for pass_type in passes:
        step, start = pass_type(options, remarks), perf_counter()
        step.apply(module)
        if after_each:
            after_each(step, perf_counter() - start)
    return remarks
