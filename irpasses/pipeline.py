"""Every pass in order: those that lower a module, and then those of each back end."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from time import perf_counter
from typing import NamedTuple

from irpasses.addrspace.convergence import MarkConvergent
from irpasses.addrspace.inference import InferAddressSpaces
from irpasses.addrspace.kernel_info import DescribeKernelArguments
from irpasses.addrspace.remap import ToSpirSpaces, ToTargetSpaces
from irpasses.checks.instrument.hiding import HideFromOptimiser
from irpasses.checks.instrument.regions import PrepareChecks
from irpasses.esimd.accesses import LowerPinAccesses
from irpasses.esimd.annotations import ReadEsimdAnnotations
from irpasses.esimd.markers import SpreadEsimdMarkers
from irpasses.esimd.registers import CheckRegisters
from irpasses.esimd.stale_reads import RepairStaleReads
from irpasses.frontend.clang.array_uses import DescribeArrayUses
from irpasses.frontend.clang.images import BindImages
from irpasses.frontend.clang.inlining import InlineKernels
from irpasses.frontend.clang.markers import MarkAnnotations
from irpasses.frontend.clang.outlining import OutlineKernels
from irpasses.frontend.clang.scope_choice import ChooseScopes
from irpasses.frontend.clang.standard_library import AdaptStandardLibrary
from irpasses.frontend.clang.wrappers import WrapKernels
from irpasses.frontend.dpcpp.optimised import RefuseOptimised
from irpasses.frontend.dpcpp.raising import RaiseLowered
from irpasses.hardware.target import CpuDriver, Target
from irpasses.ir import Module, llvm
from irpasses.ir.text.reader import parse
from irpasses.passes import Form, Options, Pass, Remark
from irpasses.pfwi.barriers import PlaceBarriers
from irpasses.pfwi.check import CheckLowering
from irpasses.pfwi.finish import FinishKernels, InlineRegions
from irpasses.pfwi.guard import GuardSideEffects
from irpasses.scopes.flatten import FlattenGroupCode
from irpasses.scopes.hidden import RefuseHiddenRegions
from irpasses.scopes.outline import OutlineRegions
from irpasses.scopes.private_memory import SplitPrivateMemory
from irpasses.scopes.promote import PromoteGroupVariables
from irpasses.scopes.recognise import RecogniseScopes
from irpasses.scopes.spread import SpreadScopes
from irpasses.support.isolation import isolated
from irpasses.targets import CRASH_REMEDY
from irpasses.targets.cpu_collectives import ExpandCollectives
from irpasses.targets.native.rounding import FixRounding
from irpasses.targets.spmd_entries import CoarsenSpmd
from irpasses.tuning.coarsen import Coarsen
from irpasses.tuning.gpu.batch import BatchGroups
from irpasses.tuning.gpu.distribute import DistributeItems
from irpasses.tuning.prefetch import PrefetchGroups
from irpasses.workarounds.id_arithmetic import HideIdArithmetic
from irpasses.workarounds.intel_cpu.guarded_values import KeepGuardedValues
from irpasses.workarounds.intel_cpu.implicit_vectors import ForbidImplicitVectors
from irpasses.workarounds.intel_cpu.local_padding import PadChosenVariables
from irpasses.workarounds.intel_cpu.optnone import RestoreOptnone
from irpasses.workarounds.intel_cpu.private_variables import KeepVariablesApart
from irpasses.workarounds.intel_cpu.scalar_loops import KeepLoopsScalar
from irpasses.workarounds.intel_cpu.streams import KeepStreamsScalar
from irpasses.workarounds.intel_cpu.vector_offsets import HideVectorOffsets
from irpasses.workarounds.pocl.phis import DefinePhis

Passes = Sequence[type[Pass]]
Observer = Callable[[Pass, Module, float], None]
"""Is told of each finished pass, its result, and the seconds that it took."""

FRONT: Passes = [
    ToSpirSpaces,
    # Front ends: annotations, outlining and kernel wrappers.
    ReadEsimdAnnotations,
    MarkAnnotations,
    WrapKernels,
    OutlineKernels,
    AdaptStandardLibrary,
    ChooseScopes,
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
    HideFromOptimiser,
    FlattenGroupCode,
    SplitPrivateMemory,
    OutlineRegions,
    RefuseHiddenRegions,
    PromoteGroupVariables,
    GuardSideEffects,
    PlaceBarriers,
    CheckLowering,
    # What is left of the kernels of our header.
    InlineKernels,
    DescribeArrayUses,
]
"""These read none of the options that describe a device or a launch, so their result serves all."""

BACK: Passes = [
    PrepareChecks,
    FixRounding,
    Coarsen,
    InlineRegions,
    ExpandCollectives,
    CoarsenSpmd,
    InlineRegions,
    PrefetchGroups,
    # The workarounds that IR needs too, since DPC++ may hand it to a CPU driver.
    KeepVariablesApart,
    KeepGuardedValues,
    HideVectorOffsets,
    HideIdArithmetic,
    PadChosenVariables,
    RestoreOptnone,
    ForbidImplicitVectors,
    KeepStreamsScalar,
    KeepLoopsScalar,
    DefinePhis,
    FinishKernels,
    BindImages,
    # Address spaces.
    InferAddressSpaces,
    # GPU tuning, which needs to know the space of each access.
    DistributeItems,
    BatchGroups,
    DescribeKernelArguments,
    MarkConvergent,
    ToTargetSpaces,
]
PASSES: Passes = [*FRONT, *BACK]


class BackEnd(NamedTuple):
    passes: Passes
    write: Callable[[Module, Options], bytes]
    adapt: Callable[[Target], Target] = lambda target: target
    """What a device can do in this form."""
    with_pocl_version: Callable[[bytes, bytes], bytes] | None = None
    """Joins two programs into one, of which PoCL builds the second. Other drivers then pay nothing for its faults."""


# A back end is imported when it is used, so that the others cost no time.


def _core(*before_builtins: type[Pass]) -> Passes:
    from irpasses.esimd.emulation import EmulateEsimd
    from irpasses.targets.builtins.sub_groups import LowerSubGroups
    from irpasses.targets.core import CheckFeatures, LowerBuiltins
    from irpasses.targets.inlining import InlineHelpers
    from irpasses.targets.kernels import DropUnused
    from irpasses.targets.reports import AddReport

    builtins: Passes = [AddReport, *before_builtins, LowerSubGroups, LowerBuiltins]
    return [EmulateEsimd, InlineHelpers, *builtins, CheckFeatures, DropUnused]


def _for_drivers() -> Passes:
    from irpasses.workarounds.pocl import control_flow, exits, loads, maths, merging

    return [
        KeepGuardedValues,
        HideIdArithmetic,
        maths.ScalariseTrigonometry,
        maths.HideMathsArguments,
        exits.GiveSwitchesDefaults,
        merging.MergeBarriers,
        loads.PinLoads,
        exits.HideTripCounts,
        control_flow.HoistQueries,
        control_flow.WritePrivateArrays,
        control_flow.DoubleBarriers,
    ]


def _legalisation() -> Passes:
    from irpasses.targets.kernels import DropUnused
    from irpasses.targets.legalise import passes
    from irpasses.workarounds.intel_cpu.local_addresses import PublishLocalAddresses

    return [
        passes.EmulateHalves,
        passes.CopyTables,
        passes.ExpandCopies,
        passes.SplitValues,
        passes.MoveConstants,
        passes.NarrowPointers,
        KeepVariablesApart,
        passes.TagPointers,
        PublishLocalAddresses,
        passes.LowerAtomics,
        passes.LegaliseIntegers,
        passes.Contract,
        DefinePhis,
        passes.DropIdleCasts,
        DropUnused,
        passes.ShapeMemory,
    ]


def _opencl_c() -> BackEnd:
    from irpasses.targets.opencl_c.indices import RestoreIntIndices
    from irpasses.targets.opencl_c.program import with_pocl_version, write

    passes: Passes = [*_core(), *_for_drivers(), RestoreIntIndices, *_legalisation()]
    return BackEnd(
        passes, write, lambda target: replace(target, address_bits=target.address_bits or 64), with_pocl_version
    )


def _spirv() -> BackEnd:
    from irpasses.targets.kernels import DropUnused
    from irpasses.targets.spirv import PrepareSpirv, write
    from irpasses.workarounds.intel_cpu.extrema import ExpandExtrema
    from irpasses.workarounds.intel_cpu.loop_rotation import RotateLoops
    from irpasses.workarounds.pocl.local_names import NameLocalVariables

    last: Passes = [ExpandExtrema, NameLocalVariables, PrepareSpirv, DropUnused]
    return BackEnd([*_core(), RotateLoops, *_for_drivers(), *_legalisation(), *last], write)


def _ptx() -> BackEnd:
    from irpasses.targets.kernels import DropUnused
    from irpasses.targets.ptx.failures import ReportFailures
    from irpasses.targets.ptx.program import LowerToNvvm, WidenPointers, write

    return BackEnd(
        [*_core(ReportFailures), WidenPointers, LowerToNvvm, DropUnused],
        write,
        lambda target: replace(target, name="the PTX form", images=False, address_bits=64),
    )


def _native() -> BackEnd:
    from irpasses.checks.instrument.expand import ExpandChecks
    from irpasses.checks.instrument.instrument import InstrumentKernel
    from irpasses.targets.native import builtins, images, maths, processor, program
    from irpasses.tuning.loops.form_regions import FormRegions

    emulate_esimd, inline_helpers, *lower_builtins = _core()
    passes: Passes = [
        emulate_esimd,
        program.RequireGroupSize,
        inline_helpers,
        program.AimAtHost,
        builtins.LowerFailures,
        *lower_builtins,
        images.LowerImages,
        builtins.WriteOutLibrary,
        FixRounding,
        InstrumentKernel,
        # For kernels that coarsening has not seen, or has left alone.
        FormRegions,
        program.LoopOverItems,
        InlineRegions,
        PrefetchGroups,
        ExpandChecks,
        maths.LowerMaths,
        processor.AdaptToProcessor,
    ]
    return BackEnd(passes, program.write)


BACK_ENDS: dict[Form, Callable[[], BackEnd]] = {"cl": _opencl_c, "spirv": _spirv, "ptx": _ptx, "native": _native}


def all_passes() -> Passes:
    """Each pass once."""
    return list(dict.fromkeys([*PASSES, *(step for load in BACK_ENDS.values() for step in load().passes)]))


def run(module: Module, options: Options, passes: Passes = PASSES, after_each: Observer | None = None) -> list[Remark]:
    """Run those of `passes` that `options` want on `module`, in place."""
    remarks: list[Remark] = []
    for pass_type in passes:
        if pass_type.is_wanted(options):
            step, start = pass_type(options, remarks), perf_counter()
            step.apply(module)
            if after_each:
                after_each(step, module, perf_counter() - start)
    return remarks


def generate(text: str, options: Options, after_each: Observer | None = None) -> bytes:
    """What the back end of `options.form` makes of a lowered module, as `llvm.to_text` gives it.

    An error in one of LLVM's code generators ends the process; `emit` guards against that.
    """
    from irpasses.targets.features import Unsupported

    back_end = BACK_ENDS[options.form]()

    def write_for(workarounds: frozenset[CpuDriver]) -> bytes:
        module = parse(text)
        own = replace(options, target=replace(back_end.adapt(options.target), workarounds=workarounds))
        run(module, own, back_end.passes, after_each)
        return back_end.write(module, own)

    workarounds, pocl = options.target.workarounds, frozenset({CpuDriver.POCL})
    try:
        if back_end.with_pocl_version and workarounds > pocl:
            return back_end.with_pocl_version(write_for(workarounds - pocl), write_for(pocl))
        return write_for(workarounds)
    except Unsupported as refusal:
        raise refusal.placed_in(parse(text)) from None


def emit(module: Module, form: Form, *, llvm_version: int | None = None, target: Target | None = None) -> bytes:
    """The lowered `module` in `form`; it is left as it is.

    `llvm_version` asks for "ll" text that an older LLVM reads. A module that needs more than `target` is refused.
    """
    if form in BACK_ENDS:
        job = partial(generate, llvm.to_text(module), Options(target=target or Target(), form=form))
        return isolated(job, module.source_filename, CRASH_REMEDY, shows_warnings=False)  # they are about our hints
    if form == "bc":
        return bytes(llvm.to_native(module).as_bitcode())
    if form != "ll":
        raise ValueError(f"unknown form '{form}': choose one of ll, bc, {', '.join(BACK_ENDS)}")
    if llvm_version is None:
        return llvm.to_text(module).encode()
    from irpasses.targets.older_llvm import text_for

    return text_for(module, llvm_version).encode()
