"""Writes a lowered module in the form that a consumer takes. Back ends are imported when they are used."""

from functools import partial
from importlib import import_module
from typing import Literal, get_args

from irpasses.hardware.target import Target
from irpasses.ir import Module
from irpasses.support.isolation import isolated
from irpasses.targets.features import Unsupported

Form = Literal["ll", "bc", "spirv", "ptx", "cl"]
FORMS: tuple[Form, ...] = get_args(Form)
_BACK_ENDS = {"cl": "opencl_c.program", "ptx": "ptx.program", "spirv": "spirv"}


def emit(module: Module, form: str, *, llvm_version: int | None = None, target: Target | None = None) -> bytes:
    """`module` in `form`; it is left as it is.

    `llvm_version` asks for "ll" text that an older LLVM reads. A module that needs more than `target` is refused.
    """
    from irpasses.ir import llvm

    if form in _BACK_ENDS:
        return _emit_for_device(module, form, target or Target())
    if form == "bc":
        return bytes(llvm.to_native(module).as_bitcode())
    if form != "ll":
        raise ValueError(f"unknown form '{form}': choose one of {', '.join(FORMS)}")
    if llvm_version is None:
        return llvm.to_text(module).encode()
    from irpasses.targets.older_llvm import text_for

    return text_for(module, llvm_version).encode()


def _emit_for_device(module: Module, form: str, target: Target) -> bytes:
    """An error in one of LLVM's code generators ends the process, so they run in a child."""
    from irpasses.ir import llvm

    remedy = "choose another form (--emit, or SYCL_LOWER_FORM), and report this with the input"
    job = partial(_generate, llvm.to_text(module), form, target)
    return isolated(job, module.source_filename, remedy, shows_warnings=False)  # they are about our own hints


def _generate(text: str, form: str, target: Target) -> bytes:
    from irpasses.esimd.emulation import emulated
    from irpasses.ir.text.reader import parse

    module, back_end = parse(text), import_module(f"{__name__}.{_BACK_ENDS[form]}")
    try:
        return bytes(back_end.emit(emulated(module), target))
    except Unsupported as refusal:
        raise refusal.placed_in(module) from None
