"""The local memory that tuning adds. It must not take a kernel past a device's limit, which is not known here."""

from irpasses.analysis.flat import FlatKernel
from irpasses.ir import I8, I32, ArrayType, ConstantExpression, GlobalVariable, Module, Space, Type, Value, integer
from irpasses.ir.layout import round_up
from irpasses.ir.symbols import substitute_in_body
from irpasses.ir.values import globals_in
from irpasses.scopes.variables import add_local_variable

VECTOR_BYTES = 128
_LEAST_LIMIT, _LIMIT_STEP = 32 << 10, 16 << 10
"""What OpenCL promises, and what every device's limit is a multiple of."""


def local_variables(kernel: FlatKernel) -> list[GlobalVariable]:
    used = {v.name: v for function in kernel.functions for v in kernel.module.variables_of(function)}
    return [variable for variable in used.values() if variable.space == Space.LOCAL]


def local_bytes(kernel: FlatKernel) -> int:
    return sum(kernel.module.layout.size_of(variable.value_type) for variable in local_variables(kernel))


def spare_bytes(kernel: FlatKernel) -> int:
    """What any device that can run `kernel` has left, but for local arguments."""
    used = sum(round_up(kernel.module.layout.size_of(v.value_type), VECTOR_BYTES) for v in local_variables(kernel))
    return max(max(round_up(local_bytes(kernel), _LIMIT_STEP), _LEAST_LIMIT) - used, 0)


def pad_local_variables(kernel: FlatKernel, spare: float) -> list[str]:
    """Give it its own local variables, with room for a partly used vector at both ends, as far as memory is spare."""
    moved, padded = dict[str, Value](), list[str]()
    for variable in local_variables(kernel):
        margin = max(VECTOR_BYTES, int(variable.placement.get("align", 0)))
        if variable.linkage == "internal" and not variable.attributes and (spare := spare - 2 * margin) >= 0:
            size = kernel.module.layout.size_of(variable.value_type)
            moved[variable.name] = start = add_padded_variable(kernel.module, variable.name, size, margin)
            padded += (own.name for own in globals_in(start))
    for function in kernel.functions:
        substitute_in_body(function, moved)
    return padded


def add_padded_variable(module: Module, name: str, size: int, margin: int) -> Value:
    """Gives the address of the bytes between the margins."""
    own = add_local_variable(module, name, ArrayType(size + 2 * margin, I8), margin).ref
    return ConstantExpression(own.type, "getelementptr", (own, integer(I32, margin)), ("inbounds",), I8)


def local_shapes(kernel: FlatKernel) -> list[list[int]]:
    """The extents of each local array, innermost first."""
    return [_shape(variable.value_type) for variable in local_variables(kernel)]


def _shape(type_: Type) -> list[int]:
    return [*_shape(type_.element), max(type_.count, 1)] if isinstance(type_, ArrayType) else []
