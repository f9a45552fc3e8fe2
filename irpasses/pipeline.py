"""The one ordered list of passes."""

from collections.abc import Callable, Sequence
from time import perf_counter

from irpasses.addrspace.convergence import MarkConvergent
from irpasses.addrspace.inference import InferAddressSpaces
from irpasses.addrspace.kernel_info import DescribeKernelArguments
from irpasses.addrspace.remap import ToSpirSpaces, ToTargetSpaces
from irpasses.esimd.accesses import LowerPinAccesses
from irpasses.esimd.annotations import ReadEsimdAnnotations
from irpasses.esimd.markers import SpreadEsimdMarkers
from irpasses.esimd.registers import CheckRegisters
from irpasses.esimd.stale_reads import RepairStaleReads
from irpasses.frontend.clang.images import BindImages
from irpasses.frontend.clang.inlining import InlineKernels
from irpasses.frontend.clang.markers import MarkAnnotations
from irpasses.frontend.clang.outlining import OutlineKernels
from irpasses.frontend.clang.wrappers import WrapKernels
from irpasses.frontend.dpcpp.optimised import RefuseOptimised
from irpasses.frontend.dpcpp.raising import RaiseLowered
from irpasses.ir import Module
from irpasses.passes import Options, Pass, Remark
from irpasses.pfwi.barriers import PlaceBarriers
from irpasses.pfwi.check import CheckLowering
from irpasses.pfwi.finish import InlineRegions
from irpasses.pfwi.guard import GuardSideEffects
from irpasses.scopes.flatten import FlattenGroupCode
from irpasses.scopes.hidden import RefuseHiddenRegions
from irpasses.scopes.outline import OutlineRegions
from irpasses.scopes.private_memory import SplitPrivateMemory
from irpasses.scopes.promote import PromoteGroupVariables
from irpasses.scopes.recognise import RecogniseScopes
from irpasses.scopes.spread import SpreadScopes
from irpasses.tuning.coarsen import Coarsen
from irpasses.tuning.gpu.batch import BatchGroups

PASSES: list[type[Pass]] = [
    ToSpirSpaces,
    # Front ends: annotations, outlining and kernel wrappers.
    ReadEsimdAnnotations,
    MarkAnnotations,
    WrapKernels,
    OutlineKernels,
    # ESIMD.
    SpreadEsimdMarkers,
    LowerPinAccesses,
    RepairStaleReads,
    CheckRegisters,
    # Scopes and item regions.
    RefuseOptimised,
    RecogniseScopes,
    SpreadScopes,
    RaiseLowered,
    FlattenGroupCode,
    SplitPrivateMemory,
    OutlineRegions,
    RefuseHiddenRegions,
    PromoteGroupVariables,
    GuardSideEffects,
    PlaceBarriers,
    CheckLowering,
    Coarsen,
    InlineRegions,
    # What is left of the kernels of our header.
    InlineKernels,
    BindImages,
    # Address spaces.
    InferAddressSpaces,
    BatchGroups,  # weighs global accesses, so it needs to see them
    DescribeKernelArguments,
    MarkConvergent,
    ToTargetSpaces,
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
