"""SPIR-V, through LLVM's back end."""

from irpasses.ir import Module, llvm
from irpasses.targets.codegen import generate


def emit_spirv(module: Module) -> bytes:
    native = llvm.to_native(module)
    native.triple = "spirv64v1.2-unknown-unknown"
    return generate(native.as_bitcode(), module.source_filename, native.triple, "object")
