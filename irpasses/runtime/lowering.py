"""The pipeline as Python calls it. A cached build never imports this, and so never loads LLVM."""

from collections.abc import Callable
from functools import partial
from typing import get_args

from irpasses import pipeline
from irpasses.errors import LoweringError
from irpasses.frontend import reading
from irpasses.frontend.clang.wrappers import WrapKernels
from irpasses.ir import Module, llvm
from irpasses.ir.symbols import remove_unused
from irpasses.passes import Device, Options, Pass
from irpasses.runtime import reflection
from irpasses.runtime.signature import Binary
from irpasses.runtime.sources import SourceLike, read_source
from irpasses.spmd.entries import TunedEntry
from irpasses.spmd.geometry import opencl_order
from irpasses.support.isolation import isolated
from irpasses.tuning.entry_attributes import read_entries


def lower(ir: SourceLike, *, device: Device = "any", group_size: tuple[int, ...] | int | None = None) -> str:
    """The lowered text of `ir`, which is IR text, bitcode, or the path of either. The options are sycl-lower's."""
    if device not in get_args(Device):
        raise LoweringError(f"there is no tuning {device!r}", f"choose one of {', '.join(get_args(Device))}")
    source = read_source(ir, "llvm")
    module = llvm.read(checked_text(source.content, source.name), source.name)
    pipeline.run(module, Options(device, group_size=(group_size,) if isinstance(group_size, int) else group_size))
    return llvm.to_text(module)


def checked_text(content: bytes, name: str) -> bytes:
    """`content` as IR text. Corrupt bitcode can crash LLVM, so another process reads that."""
    if b"\0" not in content:
        return content
    return isolated(partial(reading.as_text, content, name), name, "check that the file is whole")


def make_binary(ir: bytes, name: str, options: Options, encode: Callable[[Module], bytes]) -> Binary:
    """With a tuned kernel, the result holds only what launches of that kernel at that group size need."""
    module = llvm.read(ir, name)

    def after_each(step: Pass, module: Module, seconds: float) -> None:
        if options.tuned_kernel and isinstance(step, WrapKernels):  # from here on, kernels have their final names
            _keep_kernels(module, {options.tuned_kernel})

    pipeline.run(module, options, after_each=after_each)
    entries = read_entries(module)
    if options.tuned_kernel and options.group_size:
        if all(entry.batch > 1 or entry.groups_per_unit for entry in entries):  # none suits every count of groups
            entries += (TunedEntry.untuned(options.tuned_kernel, opencl_order(options.group_size)),)
        _keep_kernels(module, {entry.symbol for entry in entries})
    kernels = reflection.signatures(module)
    return Binary(encode(module) if kernels or entries else b"", kernels, entries)


def _keep_kernels(module: Module, names: set[str]) -> None:
    others = [kernel.name for kernel in module.kernels() if kernel.name not in names]
    helpers = [symbol.name for symbol in module.symbols() if symbol.is_discardable and symbol.name not in names]
    remove_unused(module, others + helpers)
