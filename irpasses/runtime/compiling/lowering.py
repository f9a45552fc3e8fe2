"""The pipeline as Python calls it. A cached build never imports this, and so never loads LLVM."""

from dataclasses import replace
from functools import partial
from typing import get_args

from irpasses import pipeline
from irpasses.analysis.calls import CallGraph
from irpasses.analysis.effects import CallKind, kind_of_builtin
from irpasses.analysis.flat import FlatKernel
from irpasses.analysis.program_variables import is_program_variable
from irpasses.checks.launch.summarise import summarise
from irpasses.checks.launch.summary import Summary
from irpasses.errors import LoweringError
from irpasses.frontend import reading
from irpasses.frontend.clang.wrappers import WrapKernels
from irpasses.ir import Function, Module, llvm
from irpasses.ir.names import qualified_name
from irpasses.ir.symbols import remove_unused
from irpasses.ir.text.reader import parse
from irpasses.passes import Device, Options, Pass, Remark
from irpasses.runtime.compiling import reflection
from irpasses.runtime.compiling.sources import SourceLike, read_source
from irpasses.runtime.signature import Front
from irpasses.scopes.variables import attach_debug_variables
from irpasses.spmd.entries import TunedEntry
from irpasses.spmd.geometry import opencl_order, queries_to_calls
from irpasses.support.forks import delaying_forks
from irpasses.support.isolation import expect_job, isolated
from irpasses.targets.inlining import require_size
from irpasses.targets.symbols import is_reserved
from irpasses.tuning.aliasing import mark_read_only_arrays
from irpasses.tuning.entry_attributes import read_entries


def lower(ir: SourceLike, *, device: Device = "any", group_size: tuple[int, ...] | int | None = None) -> str:
    """The lowered text of `ir`, which is IR text, bitcode, or the path of either. The options are sycl-lower's."""
    if device not in get_args(Device):
        raise LoweringError(f"there is no tuning {device!r}", f"choose one of {', '.join(get_args(Device))}")
    source = read_source(ir, "llvm")
    with delaying_forks():
        module = llvm.read(checked_text(source.content, source.name), source.name)
        pipeline.run(module, Options(device, group_size=(group_size,) if isinstance(group_size, int) else group_size))
        return llvm.to_text(module)


def checked_text(content: bytes, name: str) -> bytes:
    """`content` as IR text. Corrupt bitcode can crash LLVM, so another process reads that."""
    if b"\0" not in content:
        return content
    return isolated(partial(reading.as_text, content, name), name, "check that the file is whole")


def lower_front(ir: bytes, name: str, options: Options) -> Front:
    """The rest is run too, untuned: it completes the signatures, and refuses what cannot be lowered."""
    module = llvm.read(ir, name)
    pipeline.run(module, options, pipeline.FRONT)
    text = llvm.to_text(module)
    pipeline.run(module, options, pipeline.BACK)
    return Front(text, reflection.signatures(module), all(_is_doubtful(module, k) for k in module.kernels()))


def _is_doubtful(module: Module, kernel: Function) -> bool:
    """Whether it recurses, calls through a pointer, or uses what is neither defined nor known as a builtin."""
    functions = reflection.functions_of(module, kernel)
    symbols = {name for function in functions for name in function.references()}
    undefined = [name for name in symbols & module.globals.keys() if module.globals[name].initializer is None]
    undefined += (name for name in symbols & module.functions.keys() if module.functions[name].is_declaration)
    unknown = (qualified_name(name) for name in undefined if kind_of_builtin(name) is CallKind.UNKNOWN)
    return (
        any(not (name.startswith("llvm.") or is_reserved(name)) for name in unknown)
        or any(not call.callee for function in functions for call in function.calls())
        or not symbols.isdisjoint(CallGraph(module).recursive())
    )


def summary_of(front: Front, kernel: str) -> Summary:
    module = parse(front.ir)
    queries_to_calls(module, module.functions[kernel])
    for function in FlatKernel(module, module.functions[kernel]).functions:
        attach_debug_variables(function)
    return summarise(FlatKernel(module, module.functions[kernel]))


def lower_back(front: Front, options: Options) -> tuple[Module, tuple[TunedEntry, ...]]:
    """With a tuned kernel, the module holds only the entries that its launches need, the best first.

    An entry without a group size suits every one. For a driver, kernels with program-scope variables stay together.
    """
    expect_job("irpasses.targets.native.machine" if options.target.is_native else "irpasses.pipeline")
    module, kernel = parse(front.ir), options.tuned_kernel
    if shares_binary := kernel in front.kernels_with_variables and not options.target.is_native:
        _keep_kernels(module, {*front.kernels_with_variables})
    if shares_binary or not kernel:
        pipeline.run(module, options, pipeline.BACK)
        return module, ()
    _export_variables(module, {name for signature in front.kernels for name in signature.variables})
    size = opencl_order(options.group_size) if options.group_size else ()
    # IR that sycl-lower has tuned brings its entries along. They were made for a driver.
    given = [] if options.target.is_native else [entry for entry in read_entries(module) if entry.of == kernel]
    given = [entry for entry in given if size in ((), entry.group_size)]
    _keep_kernels(module, {kernel, *(entry.symbol for entry in given)})
    pipeline.run(module, replace(options, device="any") if given else options, pipeline.BACK)
    entries = read_entries(module)
    if options.with_rivals or not size or not any(entry.suits_every_count for entry in entries):
        entries += (TunedEntry.untuned(kernel, size),)
        if size and options.device == "gpu":  # this binary serves only such launches
            require_size(module, module.functions[kernel], size)
            if options.distinct_arrays:
                mark_read_only_arrays(module, module.functions[kernel])
    _keep_kernels(module, {entry.symbol for entry in entries})
    return module, entries


def remarks(ir: bytes, name: str, options: Options) -> list[Remark]:
    """Those about the tuned kernel."""

    def after_each(step: Pass, module: Module, seconds: float) -> None:
        if options.tuned_kernel and isinstance(step, WrapKernels):  # from here on, kernels have their final names
            _keep_kernels(module, {options.tuned_kernel})

    module = llvm.read(ir, name)
    said = pipeline.run(module, options, after_each=after_each)
    if options.target.is_native and not read_entries(module):  # its back end tunes what is not hierarchical
        steps: list[Pass] = []
        pipeline.generate(llvm.to_text(module), replace(options, form="native"), lambda step, *_: steps.append(step))
        said += steps[-1].remarks
    return said


def _export_variables(module: Module, used: set[str]) -> None:
    """The kernels that are about to be dropped use them too, so no pass may take this one's uses for all."""
    for variable in filter(is_program_variable, module.globals.values()):
        variable.make_internal()
        if variable.name in used:
            variable.keywords.remove("internal")


def _keep_kernels(module: Module, names: set[str]) -> None:
    others = [kernel.name for kernel in module.kernels() if kernel.name not in names]
    helpers = [symbol.name for symbol in module.symbols() if symbol.is_discardable and symbol.name not in names]
    remove_unused(module, others + helpers)
