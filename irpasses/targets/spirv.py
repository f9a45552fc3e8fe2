"""SPIR-V 1.2 for OpenCL, through LLVM's back end. It needs no extension and no generic pointers."""

from dataclasses import replace

from irpasses.addrspace.maps import MAPS
from irpasses.ir import Function, GlobalVariable, IntType, Module, Space, VectorType, llvm
from irpasses.ir.edit import redirect
from irpasses.ir.geometry import Geometry, queries_to_loads
from irpasses.targets.codegen import machine_for
from irpasses.targets.features import Features
from irpasses.targets.legalise.steps import drop_unused, for_each_kernel, legalise, reduced_to_core


def emit(source: Module, features: Features) -> bytes:
    module = reduced_to_core(source, "spirv", features)
    legalise(module, "spirv")
    bits = max(features.address_bits or 0, module.layout.index_type().bits)
    for kind in Geometry:
        module.globals[kind.variable] = GlobalVariable(
            kind.variable, VectorType(3, IntType(bits)), is_constant=True, keywords=["external"], space=Space.GLOBAL
        )
    for_each_kernel(module, queries_to_loads, _own_local_variables)
    drop_unused(module)
    module.triple, module.datalayout = (
        f"spirv{bits}v1.2-unknown-unknown",
        MAPS["spir" if bits == 32 else "spir64"].datalayout,
    )
    import os

    if os.environ.get("DUMP"):
        open(os.environ["DUMP"], "w").write(llvm.to_text(module))
    return bytes(machine_for(module.triple, 0).emit_object(llvm.to_native(module)))


def _own_local_variables(module: Module, kernel: Function) -> None:
    """PoCL takes a variable for local only if it is named KERNEL.NAME. Any other it shares between running groups."""
    used = [module.globals[name] for name in dict.fromkeys(kernel.references()) if name in module.globals]
    copies = {v.name: replace(v, name=f"{kernel.name}.{v.name}") for v in used if v.space == Space.LOCAL}
    redirect(kernel, {name: module.add_global(copy).ref for name, copy in copies.items()})
