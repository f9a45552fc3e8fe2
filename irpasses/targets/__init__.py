"""Writes a lowered module in the form that a consumer takes. Back ends are imported when they are used."""

from typing import Literal, get_args

from irpasses.ir import Module

Form = Literal["ll", "bc", "spirv", "ptx", "cl"]
FORMS: tuple[Form, ...] = get_args(Form)


def emit(module: Module, form: str, *, llvm_version: int | None = None) -> bytes:
    """`module` in `form`; it is left as it is. `llvm_version` asks for "ll" text that an older LLVM reads."""
    from irpasses.ir import llvm

    match form:
        case "ll" if llvm_version is not None:
            from irpasses.targets.older_llvm import text_for

            return text_for(module, llvm_version).encode()
        case "ll":
            return llvm.to_text(module).encode()
        case "bc":
            return bytes(llvm.to_native(module).as_bitcode())
        case "spirv":
            from irpasses.targets.spirv import emit_spirv

            return emit_spirv(module)
    raise ValueError(f"unknown form '{form}': choose one of {', '.join(FORMS)}")
