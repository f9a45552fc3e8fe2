"""Writes the device code of every variant into a folder that benchmarks/opencl.py can run."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

from benchmarks import dpcpp
from benchmarks.opencl import MANIFEST, TWINS, Entry, twins_source
from benchmarks.results import DPCPP, progress
from benchmarks.workloads import KERNEL_FOLDER, SETS, SIZES, WORKLOADS
from irpasses import LoweringError, pipeline
from irpasses.hardware.target import CpuDriver, Target
from irpasses.ir import Module, llvm
from irpasses.ir.symbols import remove_unused
from irpasses.passes import Device, Form, Options
from irpasses.pipeline import emit
from irpasses.runtime.compiling.compiler import compile_source
from irpasses.runtime.compiling.reflection import signatures
from irpasses.runtime.compiling.sources import read_source
from irpasses.targets.symbols import kernel_symbol
from irpasses.tuning.entry_attributes import read_entries

_MODES: tuple[Device, ...] = ("any", "cpu", "gpu")


def clang_ir(source: Path) -> bytes:
    """The bitcode that `irpasses.build` gets from stock clang."""
    return compile_source(read_source(source), {}, [], [], None)


def dpcpp_lowering(kernel: str) -> Module:
    """A hierarchical kernel as DPC++ lowers and optimises it, after only our address-space passes."""
    together = next(names for names in reversed(SETS.values()) if kernel in names)
    module = llvm.read(dpcpp.stock(together, *dpcpp.OPTIMISED_IR).read_bytes(), kernel)
    remove_unused(module, {symbol.name for symbol in module.symbols()} - {dpcpp.kernel_name(kernel, "hier")})
    passes = [step for step in pipeline.PASSES if step.__module__.startswith("irpasses.addrspace.")]
    pipeline.run(module, Options(), passes)
    return module


def _theirs(form: Form, entry: Entry) -> bytes:
    module = dpcpp_lowering(entry.kernel)
    (kernel,) = module.kernels()
    entry.symbol = kernel_symbol(kernel.name, form)
    entry.parameters = [argument.name.removeprefix("_arg_") for argument in kernel.arguments]
    # The other forms are for a GPU, where the help that Intel's CPU runtime needs would slow this baseline.
    return emit(module, form, target=Target(workarounds=frozenset([CpuDriver.INTEL] if form == "spirv" else [])))


def _ours(mode: Device, target: Target, form: Form, entry: Entry) -> bytes:
    """What a call of `irpasses.build(..., device=mode)` chooses from: the kernel and its tuned entries."""
    source = KERNEL_FOLDER / f"{entry.kernel}.cpp"
    module = llvm.read(clang_ir(source), str(source))
    pipeline.run(module, Options(mode, target, group_size=tuple(entry.launch_size[::-1]), distinct_arrays=True))
    entry.symbol = kernel_symbol(signatures(module)[0].symbol, form)
    entry.tuned = [tuned._replace(symbol=kernel_symbol(tuned.symbol, form)) for tuned in read_entries(module)]
    return emit(module, form, target=target)


def write_folder(
    folder: Path, kernels: Sequence[str], variants: Sequence[str], forms: Sequence[Form], target: Target
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for index_type in TWINS.values():
        (folder / f"twins-{index_type}.cl").write_text(twins_source(index_type))
    makers: list[tuple[str, Form, Callable[[Form, Entry], bytes]]] = [(DPCPP, forms[0], _theirs)] * (DPCPP in variants)
    for mode in (mode for mode in _MODES if mode in variants):
        ours = partial(_ours, mode, target)
        makers += [(mode if form == forms[0] else f"{mode} ({form})", form, ours) for form in forms]
    entries = []
    for kernel in kernels:
        progress(f"preparing {kernel}")
        workload = WORKLOADS[kernel](SIZES["tiny"])
        plain = Entry(kernel, "", "", kernel, list(workload.group_size[::-1]), [*workload.inputs, "out"])
        entries += [replace(plain, variant=name, file=f"twins-{index_type}.cl") for name, index_type in TWINS.items()]
        for variant, form, make in makers:
            entries.append(entry := replace(plain, variant=variant, file=f"{kernel}-{variant.split()[0]}.{form}"))
            try:
                (folder / entry.file).write_bytes(make(form, entry))
            except LoweringError as error:
                entry.fault = str(error)
                progress(f"{kernel}, {variant} FAILED: {error}")
    (folder / MANIFEST).write_text(json.dumps([asdict(entry) for entry in entries], indent=1) + "\n")
