"""Runs the pipeline on a compiler's module. Importing this costs time, so it waits until there is a module to lower."""

import sys
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from irpasses import pipeline
from irpasses.analysis.flat import GROUP_SCOPE
from irpasses.checks.launch.warnings import race_warnings
from irpasses.errors import LoweringError
from irpasses.esimd.registers import overlaps, used_pins
from irpasses.frontend.reading import read_in_time
from irpasses.ir import VOID, Builder, Call, Function, Module
from irpasses.ir.source import place_of
from irpasses.launcher.aspects import record_aspects
from irpasses.launcher.scanning import DEFERRAL_MARK
from irpasses.launcher.settings import Settings
from irpasses.passes import Device, Form, Options
from irpasses.pipeline import emit
from irpasses.support.files import read_input
from irpasses.support.isolation import forked
from irpasses.transforms.inlining import ignoring_always_inline

Result = TypeVar("Result")
_LINKED = "the linked device code"
_DEVICE_OF_ARCHITECTURE: dict[str, Device] = {"spir64_x86_64": "cpu", "spir64_gen": "gpu"}


def _with_module(path: Path, name: str, work: Callable[[Module], Result]) -> Result:
    remedy = "report this as a bug, with the source"
    return forked(lambda: work(read_in_time(read_input(str(path)), name)), name, remedy)


def options_for(triple: str, settings: Settings, whole_program: bool = False) -> Options:
    """An ahead-of-time image is tuned for its kind of device, unless the user named one."""
    architecture = triple.partition("-")[0]
    if not architecture.startswith("spir"):
        raise LoweringError(
            f"cannot lower hierarchical kernels that were compiled for {architecture}",
            "compile for a SPIR target, such as spir64; sycl-lower --emit=ptx turns that into PTX",
        )
    device = settings.device or _DEVICE_OF_ARCHITECTURE.get(architecture, "any")
    return Options(device=device, group_size=settings.group_size, gpu=settings.gpu, whole_program=whole_program)


def _lower(module: Module, settings: Settings, whole_program: bool = False, for_dpcpp: bool = True) -> None:
    options = replace(options_for(module.triple, settings, whole_program), for_dpcpp=for_dpcpp)
    # Our inliner would reach the file's other kernels too, which DPC++ then optimises differently, and maybe worse.
    with ignoring_always_inline(module) if for_dpcpp else nullcontext():
        remarks = pipeline.run(module, options, pipeline.FRONT)
        sys.stderr.writelines(f"{warning}\n" for warning in race_warnings(module))
        remarks += pipeline.run(module, options, pipeline.BACK)
    if settings.remarks:
        sys.stderr.writelines(f"{remark}\n" for remark in remarks)


def _text_for_dpcpp(module: Module, version: int) -> bytes:
    # Source locations are offsets into the memory of the front end, which has exited.
    for function in module.functions.values():
        function.metadata.pop("srcloc", None)
    return emit(module, "ll", llvm_version=version)


def in_form(path: Path, name: str, settings: Settings, form: Form) -> bytes:
    def work(module: Module) -> bytes:
        _lower(module, settings, for_dpcpp=False)
        return emit(module, form)

    return _with_module(path, name, work)


def for_dpcpp(path: Path, name: str, settings: Settings, version: int) -> bytes:
    def work(module: Module) -> bytes:
        record_aspects(module)
        _lower(module, settings)
        return _text_for_dpcpp(module, version)

    return _with_module(path, name, work)


def deferred(path: Path, name: str, version: int) -> bytes:
    """The module unlowered, with a mark in each kernel and exported function that fails a link without us."""

    def work(module: Module) -> bytes:
        record_aspects(module)
        mark = module.declare(DEFERRAL_MARK, VOID, [], "nounwind")
        for function in module.definitions():
            if not function.is_discardable:
                Builder(next(i for i in function.blocks[0] if i.opcode != "alloca")).call(mark)
        return _text_for_dpcpp(module, version)

    return _with_module(path, name, work)


def _is_optimised_group_function(function: Function) -> bool:
    is_exported = not (function.is_discardable or function.is_kernel)
    return is_exported and GROUP_SCOPE in function.metadata and "optnone" not in function.attributes


def whole_program(path: Path, settings: Settings, version: int) -> tuple[str, bytes]:
    """The triple and the text of a linked module, lowered and without its marks."""

    def work(module: Module) -> tuple[str, bytes]:
        for function in module.definitions():
            if DEFERRAL_MARK in function.references():
                function.erase(i for i in function.instructions() if isinstance(i, Call) and i.callee == DEFERRAL_MARK)
            elif _is_optimised_group_function(function):
                raise LoweringError(
                    "this group function has already been lowered and optimised by DPC++",
                    "compile its file through sycl-lower-cc too",
                    place_of(module, function),
                )
        module.functions.pop(DEFERRAL_MARK, None)
        _lower(module, settings, whole_program=True)
        return module.triple, _text_for_dpcpp(module, version)

    return _with_module(path, _LINKED, work)


def check_linked_pins(path: Path) -> None:
    def work(module: Module) -> None:
        for fault, _ in overlaps(used_pins(module)):
            remedy = "give the pins of all files bytes of their own, or the offset 0 for any registers"
            raise LoweringError(f"{fault}, and their files are linked into one device image", remedy)

    _with_module(path, _LINKED, work)
