"""The core builtins in NVIDIA's intrinsics, and the PTX of a module."""

import math
from collections.abc import Callable
from dataclasses import replace

from irpasses.addrspace.inference import infer
from irpasses.addrspace.maps import MAPS
from irpasses.addrspace.remap import from_spir
from irpasses.hardware.target import Target
from irpasses.ir import (
    I1,
    I32,
    I64,
    VOID,
    ArrayType,
    Call,
    Constant,
    Function,
    Instruction,
    Module,
    Space,
    StructType,
    llvm,
)
from irpasses.ir.code import Code, Term, rewrite
from irpasses.ir.edit import expand_constants
from irpasses.ir.layout import DataLayout
from irpasses.ir.names import qualified_name
from irpasses.ir.numbers import DOUBLE, FLOAT, is_float
from irpasses.ir.pointers import GENERIC
from irpasses.ir.types import scalar_of, space_of
from irpasses.spmd.barriers import BARRIER
from irpasses.spmd.geometry import Geometry, query_of
from irpasses.spmd.overloads import tested_space
from irpasses.targets.builtins.atomics import DEVICE_SCOPE, Ordering
from irpasses.targets.builtins.printing import PRINTF, literal, string_at
from irpasses.targets.codegen import machine_for, optimise
from irpasses.targets.core import reduced_to_core
from irpasses.targets.inlining import required_size
from irpasses.targets.kernels import drop_unused, each_instruction, for_each_kernel
from irpasses.targets.legalise.arrays import shape_memory
from irpasses.targets.ptx.formulas import write_out
from irpasses.targets.symbols import kernel_symbol

_TARGET = MAPS["nvptx64"]
_ARCHITECTURE, _VERSION = "sm_70", "+ptx64"
"""The first with a memory model for atomics. The driver compiles it for newer ones."""
_WIDEST_ACCESS = 16
_WINDOWS: dict[int, str] = {Space.GLOBAL: "global", Space.LOCAL: "shared", Space.PRIVATE: "local"}


def emit(source: Module, target: Target) -> bytes:
    module = reduced_to_core(source, "ptx", replace(target, name="the PTX form", images=False, address_bits=64))
    if module.layout.index_type() != I64:
        for_each_kernel(module, lambda module, kernel: expand_constants(kernel))
        shape_memory(module)  # after which nothing depends on the size of a pointer
        module.datalayout = MAPS["spir64"].datalayout
        module.layout = DataLayout(module.datalayout)
    infer(module, module.kernels())
    for_each_kernel(module, each_instruction(_approximate), write_out_library, each_instruction(_lower), _describe)
    drop_unused(module)
    for variable in module.globals.values():
        variable.make_internal()
    from_spir(module, _TARGET)
    native, machine = llvm.to_native(module), machine_for(_TARGET.triple, 3, _ARCHITECTURE, _VERSION)
    optimise(native, machine)
    return str(machine.emit_assembly(native)).encode()


def write_out_library(module: Module, kernel: Function) -> None:
    while rewrite(module, kernel, write_out):
        pass


def _describe(module: Module, kernel: Function) -> None:
    if sizes := required_size(module, kernel):
        kernel.attributes.set_string("nvvm.reqntid", ",".join(map(str, sizes)))
    for argument in kernel.arguments:
        # The driver places a local argument as loosely as the parameter allows, which without this is at any byte.
        if space_of(argument.type) == Space.LOCAL:
            argument.attributes["align"] = f" {max(int(argument.attributes.get('align', 1)), _WIDEST_ACCESS)}"
    del module.functions[kernel.name]
    kernel.name = kernel_symbol(kernel.name, "ptx")
    module.functions[kernel.name] = kernel


def _hardware(name: str) -> Callable[[Term], Term]:
    return lambda x: x.code.by_lane(lambda lane: x.code.call(f"llvm.nvvm.{name}", FLOAT, lane), x)


_exp2, _log2 = _hardware("ex2.approx.f32"), _hardware("lg2.approx.f")
_APPROXIMATIONS: dict[str, Callable[..., Term]] = {
    "native_cos": _hardware("cos.approx.f"),
    "native_exp": lambda x: _exp2(x * math.log2(math.e)),
    "native_exp10": lambda x: _exp2(x * math.log2(10)),
    "native_exp2": _exp2,
    "native_log": lambda x: _log2(x) * math.log(2),
    "native_log10": lambda x: _log2(x) * math.log10(2),
    "native_log2": _log2,
    "native_powr": lambda x, y: _exp2(y * _log2(x)),
    "native_rsqrt": _hardware("rsqrt.approx.f"),
    "native_sin": _hardware("sin.approx.f"),
    "native_sqrt": _hardware("sqrt.approx.f"),
    "rsqrt": _hardware("rsqrt.approx.f"),  # within the two units that OpenCL allows
}


def _approximate(code: Code, call: Instruction) -> Term | None:
    if isinstance(call, Call) and scalar_of(call.type) == FLOAT and qualified_name(call.callee) in _APPROXIMATIONS:
        return _APPROXIMATIONS[qualified_name(call.callee)](*map(code.term, call.arguments))
    return None


def _lower(code: Code, instruction: Instruction) -> Term | None:
    if instruction.ordering:
        ordering = Ordering.of(instruction)
        scope = ('syncscope("block")',) if ordering.is_within_group else (DEVICE_SCOPE,) if ordering.scope else ()
        instruction.ordering = scope + instruction.ordering[len(ordering.scope) :]
    if not isinstance(instruction, Call):
        return None
    if query := query_of(instruction):
        return _answer(code, *query).to(instruction.type)
    if instruction.callee == BARRIER:
        return code.call("llvm.nvvm.barrier.cta.sync.aligned.all", VOID, code.int32(0))
    if qualified_name(instruction.callee) == "get_work_dim":
        return code.call("llvm.nvvm.read.ptx.sreg.envreg9", I32)
    if instruction.callee == PRINTF:
        return _print(code, instruction)
    if (space := tested_space(code.module, instruction)) is not None:
        pointer = code.term(instruction.arguments[0])
        is_inside = code.call(f"llvm.nvvm.isspacep.{_WINDOWS[space]}", I1, pointer)
        return is_inside.select(
            pointer.cast("addrspacecast", instruction.type), code.term(Constant(instruction.type, "null"))
        )
    return None


def _answer(code: Code, kind: Geometry, dimension: int) -> Term:
    """NVIDIA's OpenCL driver may split a launch into several grids. `envreg` registers say where this one starts."""

    def read(register: str) -> Term:
        return code.call(f"llvm.nvvm.read.ptx.sreg.{register}", I32).to(I64)

    item, size, group = (read(f"{name}.{'xyz'[dimension]}") for name in ("tid", "ntid", "ctaid"))
    first_group, first_item, groups = (read(f"envreg{first + dimension}") for first in (0, 3, 6))
    answers = {
        Geometry.LOCAL_ID: item,
        Geometry.LOCAL_SIZE: size,
        Geometry.GROUP_ID: first_group + group,
        Geometry.GROUP_COUNT: groups,
        Geometry.GLOBAL_ID: first_item + group * size + item,
        Geometry.GLOBAL_SIZE: groups * size,
        Geometry.GLOBAL_OFFSET: first_item - first_group * size,
    }
    return answers[kind]


def _print(code: Code, call: Call) -> Term:
    """`vprintf` takes the values in a struct, and floats as doubles."""
    values = [term.to(DOUBLE) if is_float(term.type) else term for term in map(code.term, call.arguments[1:])]
    packed = StructType(tuple(value.type for value in values))
    buffer = code.variable(ArrayType(len(values) + 1, I64))
    for value, offset in zip(values, code.module.layout.offsets(packed), strict=False):
        buffer.plus_bytes(offset).store(value)
    format_ = literal(code, string_at(code.module, call.arguments[0]) or b"", Space.GLOBAL)
    return code.call("vprintf", I32, format_.cast("addrspacecast", GENERIC), buffer.cast("addrspacecast", GENERIC))
