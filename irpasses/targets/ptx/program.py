"""The core builtins in NVIDIA's intrinsics, and the PTX of a module."""

import json

from irpasses.addrspace.inference import infer
from irpasses.addrspace.maps import MAPS
from irpasses.addrspace.remap import from_spir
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
from irpasses.ir.literals import literal, string_at
from irpasses.ir.numbers import DOUBLE, is_float
from irpasses.ir.pointers import GENERIC
from irpasses.passes import Options, Pass
from irpasses.spmd.barriers import BARRIER
from irpasses.spmd.overloads import tested_space
from irpasses.targets.builtins.atomics import DEVICE_SCOPE, Ordering
from irpasses.targets.builtins.printing import PRINTF
from irpasses.targets.codegen import machine_for, optimise
from irpasses.targets.inlining import required_size
from irpasses.targets.kernels import KernelPass
from irpasses.targets.legalise.arrays import shape_memory
from irpasses.targets.ptx import PTX_VERSIONS, VARIABLES_NOTE
from irpasses.targets.ptx.launch import VARIABLE_BYTES, launch_by_cuda, launch_by_opencl
from irpasses.targets.ptx.maths import link_libdevice, lower_maths
from irpasses.targets.symbols import kernel_symbol

_OPENCL = MAPS["nvptx64"]
_CUDA = _OPENCL._replace(triple="nvptx64-nvidia-cuda")
_WINDOWS: dict[int, str] = {Space.GLOBAL: "global", Space.LOCAL: "shared", Space.PRIVATE: "local"}


class WidenPointers(Pass):
    """Make pointers 64 bits wide, and give each its address space where it has only one."""

    name = "ptx-widen-pointers"

    def apply(self, module: Module) -> None:
        if module.layout.index_type() != I64:
            for kernel in module.kernels():
                expand_constants(kernel)
            shape_memory(module)  # after which nothing depends on the size of a pointer
            module.datalayout = MAPS["spir64"].datalayout
            module.layout = DataLayout(module.datalayout)
        infer(module, module.kernels())


class LowerToNvvm(KernelPass):
    """Spell the core builtins in NVIDIA's intrinsics and libdevice's functions."""

    name = "ptx-lower-builtins"

    def apply_to(self, module: Module, kernel: Function) -> None:
        lower_maths(module, kernel)
        (launch_by_cuda if self.options.target.is_cuda else launch_by_opencl)(module, kernel)
        rewrite(module, kernel, _lower)
        _describe(module, kernel)


def write(module: Module, options: Options) -> bytes:
    target = options.target
    for variable in module.globals.values():
        if variable.initializer is not None:
            variable.make_internal()
    from_spir(module, _CUDA if target.is_cuda else _OPENCL)
    architecture = int(target.cpu.removeprefix("sm_") or min(PTX_VERSIONS))
    machine = machine_for(module.triple, 3, f"sm_{architecture}", f"+ptx{PTX_VERSIONS[architecture]}")
    native = llvm.to_native(module)
    link_libdevice(native)
    optimise(native, machine)
    ptx = str(machine.emit_assembly(native)).encode()
    sizes = {kernel.name: int(kernel.attributes.string(VARIABLE_BYTES) or 0) for kernel in module.kernels()}
    return ptx + VARIABLES_NOTE + json.dumps(sizes).encode() + b"\n" if target.is_cuda else ptx


def _describe(module: Module, kernel: Function) -> None:
    if sizes := required_size(module, kernel):
        kernel.attributes.set_string("nvvm.reqntid", ",".join(map(str, sizes)))
    del module.functions[kernel.name]
    kernel.name = kernel_symbol(kernel.name, "ptx")
    module.functions[kernel.name] = kernel


def _lower(code: Code, instruction: Instruction) -> Term | None:
    if instruction.ordering:
        ordering = Ordering.of(instruction)
        scope = ('syncscope("block")',) if ordering.is_within_group else (DEVICE_SCOPE,) if ordering.scope else ()
        instruction.ordering = scope + instruction.ordering[len(ordering.scope) :]
    if not isinstance(instruction, Call):
        return None
    if instruction.callee == BARRIER:
        return code.call("llvm.nvvm.barrier.cta.sync.aligned.all", VOID, code.int32(0))
    if instruction.callee == PRINTF:
        return _print(code, instruction)
    if (space := tested_space(code.module, instruction)) is not None:
        pointer = code.term(instruction.arguments[0])
        is_inside = code.call(f"llvm.nvvm.isspacep.{_WINDOWS[space]}", I1, pointer)
        return is_inside.select(
            pointer.cast("addrspacecast", instruction.type), code.term(Constant(instruction.type, "null"))
        )
    return None


def _print(code: Code, call: Call) -> Term:
    """`vprintf` takes the values in a struct, and floats as doubles."""
    values = [term.to(DOUBLE) if is_float(term.type) else term for term in map(code.term, call.arguments[1:])]
    packed = StructType(tuple(value.type for value in values))
    buffer = code.variable(ArrayType(len(values) + 1, I64))
    for value, offset in zip(values, code.module.layout.offsets(packed), strict=False):
        buffer.plus_bytes(offset).store(value)
    format_ = literal(code, string_at(code.module, call.arguments[0]) or b"", Space.GLOBAL)
    return code.call("vprintf", I32, format_.cast("addrspacecast", GENERIC), buffer.cast("addrspacecast", GENERIC))
