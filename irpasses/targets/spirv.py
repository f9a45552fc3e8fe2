"""SPIR-V for OpenCL, through LLVM's back end. It needs no generic pointers."""

import struct

from irpasses.addrspace.maps import MAPS
from irpasses.ir import (
    VOID,
    Block,
    Builder,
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
from irpasses.ir.code import Code, Term, rewrite
from irpasses.ir.layout import round_up
from irpasses.ir.numbers import bits_of
from irpasses.ir.walks import looking_through
from irpasses.passes import Options, Pass
from irpasses.spmd.geometry import Geometry, queries_to_loads
from irpasses.support.isolation import forked
from irpasses.targets import CRASH_REMEDY
from irpasses.targets.builtins.printing import PRINTF
from irpasses.targets.codegen import machine_for, set_option

_RELAXED_PRINTF = "SPV_EXT_relaxed_printf_string_address_space"
_OP_EXTENSION = 10
_MERGED = {"zext": ("trunc", "sext"), "sext": ("trunc",)}


class PrepareSpirv(Pass):
    """Spell ids as SPIR-V's built-in variables, and avoid the code that LLVM's SPIR-V back end mishandles."""

    name = "prepare-spirv"

    def apply(self, module: Module) -> None:
        ids = VectorType(3, IntType(_address_bits(module, self.options)))
        for kind in Geometry:
            module.globals[kind.variable] = GlobalVariable(
                kind.variable, ids, is_constant=True, keywords=["external"], space=Space.GLOBAL
            )
        for kernel in module.kernels():
            rewrite(module, kernel, _avoid_mishandled)
            while rewrite(module, kernel, _part_casts):
                pass
            queries_to_loads(module, kernel)
            _point_at_first_elements(module, kernel)


def write(module: Module, options: Options) -> bytes:
    bits = _address_bits(module, options)
    # Operations on sub-groups pass through as they came, and only they need more than SPIR-V 1.2.
    version = "1.3" if any("GroupNonUniform" in name or "sub_group_" in name for name in module.functions) else "1.2"
    module.triple = f"spirv{bits}v{version}-unknown-unknown"
    module.datalayout = MAPS["spir" if bits == 32 else "spir64"].datalayout
    if PRINTF in module.functions:
        _end_with_empty_function(module)
    set_option(f"--spirv-ext=+SPV_INTEL_subgroups,+{_RELAXED_PRINTF}")
    machine, native = machine_for(module.triple, 0), llvm.to_native(module)
    # The back end keeps its numbering in a static, so a second run in one process may give two things the same id.
    binary = forked(
        lambda: bytes(machine.emit_object(native)), module.source_filename, CRASH_REMEDY, shows_warnings=False
    )
    return binary.replace(_extension_instruction(_RELAXED_PRINTF), b"", 1)


def _extension_instruction(name: str) -> bytes:
    text = name.encode().ljust(round_up(len(name) + 1, 4), b"\0")
    return struct.pack("<HH", _OP_EXTENSION, 1 + len(text) // 4) + text


def _end_with_empty_function(module: Module) -> None:
    """The back end looks up the type of each format among the registers of the last function, whichever that is.

    It would abort on a `bool` there. Any other type makes it ask for `_RELAXED_PRINTF`, which we never need.
    """
    last = module.add_function(Function("last", VOID, [], keywords=["internal", "spir_func"]))
    last.blocks = [Builder(Block()).ret().block]


def _address_bits(module: Module, options: Options) -> int:
    return max(options.target.address_bits or 0, module.layout.index_type().bits)


def _avoid_mishandled(code: Code, instruction: Instruction) -> Term | None:
    operands = list(map(code.term, instruction.operands))
    if instruction.align:  # The back end passes an alloca's alignment on as a signed byte.
        instruction.align = min(instruction.align, 64)
    if instruction.opcode == "select" and isinstance(instruction.type, VectorType):
        # Before SPIR-V 1.4, vectors are selected by a vector.
        return code.repeat(instruction, instruction.type, operands[0].splat(instruction.type))
    return None


def _part_casts(code: Code, extension: Instruction) -> Term | None:
    """The back end would merge an extension and the cast before it into a mask that it cannot select.

    zext (trunc x to i8) to i32    =>    x << 24 >> 24
    """
    if extension.opcode not in _MERGED or getattr(extension.source, "opcode", "") not in _MERGED[extension.opcode]:
        return None
    whole = looking_through(["trunc"], extension.source)
    spare = bits_of(extension.type) - bits_of(extension.source.type)
    resized = code.term(whole).to(extension.type, signed=getattr(whole, "opcode", "") == "sext")
    return (resized << spare).op("lshr" if extension.opcode == "zext" else "ashr", spare)


def _point_at_first_elements(module: Module, kernel: Function) -> None:
    """The back end guesses a variable's type from its uses, and would shrink an array to the element that they reach.

    The format of `printf` must be a pointer to a byte as well.
    """
    instructions, builder = list(kernel.instructions()), Builder.at_entry(kernel)
    arrays = [variable for variable in module.variables_of(kernel) if variable.initializer]
    starts: dict[Value, Value] = {array.ref: builder.gep(array.value_type, array.ref, 0, 0) for array in arrays}
    for instruction in instructions:
        instruction.operands = [starts.get(operand, operand) for operand in instruction.operands]
