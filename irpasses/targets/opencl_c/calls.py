"""The core builtins in OpenCL C."""

from irpasses.ir import I64, VOID, Call, Instruction, Value, int_value
from irpasses.ir.names import qualified_name
from irpasses.ir.types import space_of
from irpasses.spmd.barriers import BARRIER
from irpasses.spmd.geometry import query_of
from irpasses.spmd.mangling import Parameter, parameters_of
from irpasses.spmd.warps import SHUFFLE, WARP_BARRIER
from irpasses.targets.builtins.atomics import Ordering
from irpasses.targets.builtins.groups import GLOBAL_MEMORY, LOCAL_MEMORY
from irpasses.targets.builtins.images import CONSTANT_SAMPLER
from irpasses.targets.builtins.printing import PRINTF
from irpasses.targets.opencl_c.expressions import Expressions
from irpasses.targets.opencl_c.syntax import Binding, CType, Expression, c_type, call, string_literal

_NOTHING = CType("void")
_FENCE_FLAGS = {LOCAL_MEMORY: "CLK_LOCAL_MEM_FENCE", GLOBAL_MEMORY: "CLK_GLOBAL_MEM_FENCE"}
_ADDRESSING = ("NONE", "CLAMP_TO_EDGE", "CLAMP", "REPEAT", "MIRRORED_REPEAT")
_UNSIGNED_RESULTS = ("abs", "abs_diff", "read_imageui", "get_work_dim", "get_image_array_size")
_SIGNED_RESULTS = ("read_imagei", "ilogb")


class KernelExpressions(Expressions):
    strings: dict[str, bytes]
    """The text of each format of `printf`, by the name of its variable."""

    def compute(self, instruction: Value) -> Expression:
        if isinstance(instruction, Call):
            return self._call(instruction)
        if isinstance(instruction, Instruction) and instruction.opcode == "fence":
            if Ordering.of(instruction).is_within_group:
                return call("mem_fence", _NOTHING, " | ".join(_FENCE_FLAGS.values()))
            return call(self.prelude.device_fence(), _NOTHING)
        return super().compute(instruction)

    def _call(self, site: Call) -> Expression:
        arguments = site.arguments
        if query := query_of(site):
            size = call(query.kind.value[1], CType("ulong" if site.type == I64 else "size_t"), query.dimension)
            return size.cast(c_type(site.type))
        if site.callee == BARRIER:
            flags = [flag for bit, flag in _FENCE_FLAGS.items() if (int_value(arguments[2]) or 0) & bit]
            return call("barrier", _NOTHING, " | ".join(flags) or "0")
        if site.callee == SHUFFLE:
            return call(self.prelude.shuffle(), CType("uint"), *(self.signed(value, False) for value in arguments))
        if site.callee == WARP_BARRIER:
            return call(self.prelude.warp_barrier(), _NOTHING, self.signed(arguments[0], False))
        if site.callee == PRINTF:
            return call(
                PRINTF, CType("int"), string_literal(self.strings[str(arguments[0])]), *map(self.of, arguments[1:])
            )
        if site.callee.startswith("llvm.fmuladd"):
            return call(self.prelude.multiply_add(c_type(site.type)), c_type(site.type), *map(self.of, arguments))
        return self._library_call(site, qualified_name(site.callee))

    def _library_call(self, site: Call, name: str) -> Expression:
        if name.startswith("atom_"):
            family = "extended" if name.removeprefix("atom_") in ("min", "max", "and", "or", "xor") else "base"
            self.prelude.enable(f"cl_khr_int64_{family}_atomics")
        parameters = parameters_of(site.callee)
        arguments = [self._argument(*pair) for pair in zip(site.arguments, parameters, strict=True)]
        signed = name in _SIGNED_RESULTS or (name not in _UNSIGNED_RESULTS and not parameters[0].is_unsigned)
        result = _NOTHING if site.type == VOID else c_type(site.type, signed)
        return call(name, result, *arguments)

    def _argument(self, value: Value, parameter: Parameter) -> Expression:
        if parameter.base.startswith("ocl_"):
            if value not in self.named:
                c_type(value.type)  # refuses
            return self.of(value)
        if not parameter.is_pointer:
            return self.signed(value, not parameter.is_unsigned)
        return self.of(value, CType(parameter.base.replace("unsigned ", "u"), parameter.lanes, space_of(value.type)))


def sampler_flags(site: Call) -> Expression:
    """The initial value of a constant sampler, from clang's encoding."""
    assert site.callee == CONSTANT_SAMPLER
    bits = int_value(site.arguments[0]) or 0
    flags = [
        f"CLK_NORMALIZED_COORDS_{'TRUE' if bits & 1 else 'FALSE'}",
        f"CLK_ADDRESS_{_ADDRESSING[bits >> 1 & 7]}",
        f"CLK_FILTER_{'LINEAR' if bits & 0x20 else 'NEAREST'}",
    ]
    return Expression(" | ".join(flags), CType("const sampler_t"), Binding.LOOSE)
