"""`build`: from a source to a program on a device."""

import os
from collections.abc import Mapping, Sequence
from functools import cache
from typing import get_args

import pyopencl as cl

from irpasses.errors import LoweringError
from irpasses.ir import Module
from irpasses.passes import Device, Options
from irpasses.runtime import devices
from irpasses.runtime.cache import cached, digest
from irpasses.runtime.compiler import compile_source
from irpasses.runtime.driver_process import driver_compiler
from irpasses.runtime.program import Program
from irpasses.runtime.signature import Binary
from irpasses.runtime.sources import Language, SourceLike, read_source

PathLike = str | os.PathLike[str]


def build(
    source: SourceLike,
    queue: cl.CommandQueue | None = None,
    *,
    device: Device | None = None,
    defines: Mapping[str, object] | None = None,
    include_dirs: Sequence[PathLike] | PathLike = (),
    options: Sequence[str] = (),
    language: Language | None = None,
    clang: PathLike | None = None,
    form: str | None = None,
) -> Program:
    """Compile, lower and load the kernels of `source`: C++, OpenCL C or LLVM IR, as a path or as text.

    Without a `queue`, a device is chosen, and all programs for it share one queue. `device` overrides the tuning,
    which else suits the device. `defines`, `include_dirs` and `options` go to clang. `form` is what the driver gets.
    """
    if device not in (None, *get_args(Device)):
        remedy = f"choose one of {', '.join(get_args(Device))}; to choose an OpenCL device, pass a queue"
        raise LoweringError(f"there is no tuning {device!r}", remedy)
    if isinstance(options, str) or not isinstance(defines, Mapping | None):
        raise TypeError("options is a list of clang's arguments, and defines maps names to values")
    text = read_source(source, language)
    ir = text.content
    if text.language != "llvm":
        folders = [include_dirs] if isinstance(include_dirs, str | os.PathLike) else include_dirs
        ir = compile_source(
            text, defines or {}, [os.fspath(folder) for folder in folders], options, os.fspath(clang) if clang else None
        )
    queue = queue or _shared_queue(devices.default_device())
    target, tuning = queue.device, device or devices.tuning_for(queue.device)
    chosen_form = devices.best_form(target, form)
    key = digest(ir), chosen_form, devices.identity(target)

    def binary_for(kernel: str | None, group_size: tuple[int, ...] | None) -> Binary:
        def compute() -> Binary:
            with driver_compiler(queue, chosen_form, text.name) as compile_code:
                from irpasses.runtime import lowering

                def encode(module: Module) -> bytes:
                    return compile_code(devices.binary_for(module, target, chosen_form))

                readable = lowering.checked_text(ir, text.name) if text.language == "llvm" else ir
                return lowering.make_binary(readable, text.name, wanted, encode)

        # Tuning waits for the first call, which tells the group size.
        wanted = Options(device=tuning if kernel else "any", group_size=group_size, tuned_kernel=kernel)
        return cached((key, wanted), Binary, compute)

    binary = binary_for(None, None)
    if not binary.kernels:
        remedy = "mark a function with SYCL_LOWER_KERNEL, and instantiate it if it is a template"
        raise LoweringError("the source has no kernel", remedy, text.name)
    return Program.load(queue, binary, chosen_form, tuning, binary_for)


@cache
def _shared_context(device: cl.Device) -> cl.Context:
    """Kept by itself, because a queue of Intel's runtime does not keep its context alive."""
    return cl.Context([device])


@cache
def _shared_queue(device: cl.Device) -> cl.CommandQueue:
    return cl.CommandQueue(_shared_context(device), properties=cl.command_queue_properties.PROFILING_ENABLE)
