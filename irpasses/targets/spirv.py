"""SPIR-V for OpenCL, through LLVM's back end. It needs no generic pointers."""

import re
from dataclasses import replace

from irpasses.addrspace.maps import MAPS
from irpasses.hardware.target import Target
from irpasses.ir import (
    Builder,
    Call,
    Function,
    GlobalVariable,
    Instruction,
    IntType,
    Module,
    Space,
    Value,
    VectorType,
    llvm,
)
from irpasses.ir.code import Code, Term
from irpasses.ir.numbers import bits_of
from irpasses.ir.symbols import redirect
from irpasses.ir.walks import looking_through
from irpasses.spmd.geometry import Geometry, queries_to_loads
from irpasses.targets.codegen import machine_for, set_option
from irpasses.targets.core import reduced_to_core
from irpasses.targets.kernels import drop_unused, each_instruction, for_each_kernel
from irpasses.targets.legalise.steps import legalise

_EXTREMUM = re.compile(r"_Z3(min|max)([csilhtjm])\2")


def emit(source: Module, target: Target) -> bytes:
    module = reduced_to_core(source, "spirv", target)
    legalise(module, "spirv", target)
    bits = max(target.address_bits or 0, module.layout.index_type().bits)
    for kind in Geometry:
        module.globals[kind.variable] = GlobalVariable(
            kind.variable, VectorType(3, IntType(bits)), is_constant=True, keywords=["external"], space=Space.GLOBAL
        )
    for_each_kernel(
        module, each_instruction(_avoid_mishandled), queries_to_loads, _own_local_variables, _point_at_first_elements
    )
    drop_unused(module)
    # Operations on sub-groups pass through as they came, and only they need more than SPIR-V 1.2.
    version = "1.3" if any("GroupNonUniform" in name or "sub_group_" in name for name in module.functions) else "1.2"
    module.triple = f"spirv{bits}v{version}-unknown-unknown"
    module.datalayout = MAPS["spir" if bits == 32 else "spir64"].datalayout
    set_option("--spirv-ext=+SPV_INTEL_subgroups")
    return bytes(machine_for(module.triple, 0).emit_object(llvm.to_native(module)))


def _avoid_mishandled(code: Code, instruction: Instruction) -> Term | None:
    operands = list(map(code.term, instruction.operands))
    if instruction.align:  # The back end passes an alloca's alignment on as a signed byte.
        instruction.align = min(instruction.align, 64)
    if instruction.opcode == "select" and isinstance(instruction.type, VectorType):
        # Before SPIR-V 1.4, vectors are selected by a vector.
        return code.repeat(instruction, instruction.type, operands[0].splat(instruction.type))
    if instruction.opcode in ("zext", "sext") and getattr(operands[0].value, "opcode", "") == "trunc":
        # The back end would merge the two casts into a mask that it cannot select.
        whole = looking_through(["trunc"], operands[0].value)
        spare = bits_of(instruction.type) - bits_of(operands[0].type)
        shifted = code.term(whole).to(instruction.type) << spare
        return shifted.op("lshr" if instruction.opcode == "zext" else "ashr", spare)
    extremum = _EXTREMUM.fullmatch(instruction.callee) if isinstance(instruction, Call) else None
    if extremum:  # Intel's runtime would call the vector form even for one value, and then crashes on it as an index.
        predicate = ("s" if extremum[2] in "csil" else "u") + ("lt" if extremum[1] == "min" else "gt")
        return operands[0].test(predicate, operands[1]).select(operands[0], operands[1])
    return None


def _own_local_variables(module: Module, kernel: Function) -> None:
    """PoCL takes a variable for local only if it is named KERNEL.NAME. Any other it shares between running groups."""
    used = module.variables_of(kernel)
    copies = {v.name: replace(v, name=f"{kernel.name}.{v.name}") for v in used if v.space == Space.LOCAL}
    redirect(kernel, {name: module.add_global(copy).ref for name, copy in copies.items()})


def _point_at_first_elements(module: Module, kernel: Function) -> None:
    """The back end guesses a variable's type from its uses, and would shrink an array to the element that they reach.

    The format of `printf` must be a pointer to a byte as well.
    """
    instructions, builder = list(kernel.instructions()), Builder.at_entry(kernel)
    arrays = [variable for variable in module.variables_of(kernel) if variable.initializer]
    starts: dict[Value, Value] = {array.ref: builder.gep(array.value_type, array.ref, 0, 0) for array in arrays}
    for instruction in instructions:
        instruction.operands = [starts.get(operand, operand) for operand in instruction.operands]
