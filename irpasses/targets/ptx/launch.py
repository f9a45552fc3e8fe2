"""How a kernel meets its launcher, CUDA or NVIDIA's OpenCL driver: its parameters, and where an item learns its ids."""

from collections.abc import Callable
from functools import partial

from irpasses.ir import (
    I8,
    I32,
    I64,
    Argument,
    ArrayType,
    Attributes,
    Call,
    Function,
    GlobalVariable,
    Instruction,
    Module,
    PointerType,
    Space,
)
from irpasses.ir.code import Code, Term, rewrite
from irpasses.ir.edit import expand_constants
from irpasses.ir.names import qualified_name
from irpasses.ir.types import space_of
from irpasses.spmd.geometry import Geometry, query_of
from irpasses.targets.ptx import LOCAL_ALIGNMENT, HiddenParameters

VARIABLE_BYTES = "sycl-lower-variable-bytes"
"""The attribute of a kernel whose local variables are in dynamic shared memory."""
_MOST_STATIC_BYTES = 48 << 10
_DYNAMIC_SHARED_MEMORY = "sycl_lower_shared"
_HIDDEN_TYPES = HiddenParameters(I32, I32, I32, I32, I32, I32, PointerType(Space.GLOBAL))
_WIDEST_ACCESS = 16

_Placement = tuple[Term, Term, Term]
"""Either launcher may split a launch into grids. In one dimension: this grid's first group and first item, and the
number of groups in the whole launch."""


def launch_by_opencl(module: Module, kernel: Function) -> None:
    def placement(code: Code, dimension: int) -> _Placement:
        first_group, first_item, groups = (_read(code, f"envreg{first + dimension}") for first in (0, 3, 6))
        return first_group, first_item, groups

    rewrite(module, kernel, partial(_answer, placement=placement, dimensions=lambda code: _read(code, "envreg9")))
    for argument in _local_arguments(kernel):
        # The driver places a local argument as loosely as the parameter allows, which without this is at any byte.
        argument.attributes["align"] = f" {max(int(argument.attributes.get('align', 1)), _WIDEST_ACCESS)}"


def add_hidden_parameters(kernel: Function) -> None:
    kernel.arguments += map(Argument, _HIDDEN_TYPES)


def hidden_parameters(kernel: Function) -> HiddenParameters[Argument]:
    return HiddenParameters(*kernel.arguments[-len(_HIDDEN_TYPES) :])


def launch_by_cuda(module: Module, kernel: Function) -> None:
    """`kernel` has its hidden parameters."""
    hidden = hidden_parameters(kernel)

    def placement(code: Code, dimension: int) -> _Placement:
        if dimension == 0:
            return code.number(I64, 0), code.term(hidden.offset_x).to(I64), _read(code, "nctaid.x")
        along = (hidden.first_group_y, hidden.groups_y) if dimension == 1 else (hidden.first_group_z, hidden.groups_z)
        first_group, groups = (code.term(parameter).to(I64) for parameter in along)
        return first_group, first_group * _read(code, f"ntid.{'xyz'[dimension]}"), groups

    for parameter in hidden[:-1]:
        parameter.attributes["range"] = f"(i32 0, {-(2**31)})"  # so that ids may be worked out in 32 bits
    rewrite(module, kernel, partial(_answer, placement=placement, dimensions=lambda code: code.term(hidden.dimensions)))
    for argument in _local_arguments(kernel):
        code, offset = Code.at_entry(module, kernel), Argument(I32, argument.name)
        start = code.term(_dynamic_shared_memory(module).ref).step(ArrayType(LOCAL_ALIGNMENT, I8), code.term(offset))
        kernel.replace_uses({argument: start.value})
        kernel.arguments[kernel.arguments.index(argument)] = offset
    _move_large_variables(module, kernel)


def _move_large_variables(module: Module, kernel: Function) -> None:
    """Only dynamic shared memory reaches the device's limit."""
    offsets, end = {}, 0
    for variable in module.variables_of(kernel):
        if variable.space == Space.LOCAL and variable.name != _DYNAMIC_SHARED_MEMORY:
            align = max(
                int(variable.placement.get("align", module.layout.align_of(variable.value_type))), _WIDEST_ACCESS
            )
            offsets[variable.ref] = start = -(-end // align) * align
            end = start + module.layout.size_of(variable.value_type)
    if end > _MOST_STATIC_BYTES:
        expand_constants(kernel)
        memory = Code.at_entry(module, kernel).term(_dynamic_shared_memory(module).ref)
        kernel.replace_uses({variable: memory.plus_bytes(offset).value for variable, offset in offsets.items()})
        kernel.attributes.set_string(VARIABLE_BYTES, str(end))


def _local_arguments(kernel: Function) -> list[Argument]:
    return [argument for argument in kernel.arguments if space_of(argument.type) == Space.LOCAL]


def _dynamic_shared_memory(module: Module) -> GlobalVariable:
    aligned = Attributes(align=f" {LOCAL_ALIGNMENT}")
    declared = GlobalVariable(
        _DYNAMIC_SHARED_MEMORY, ArrayType(0, I8), keywords=["external"], space=Space.LOCAL, placement=aligned
    )
    return module.globals.setdefault(declared.name, declared)


def _read(code: Code, register: str) -> Term:
    return code.call(f"llvm.nvvm.read.ptx.sreg.{register}", I32).to(I64)


def _answer(
    code: Code, call: Instruction, placement: Callable[[Code, int], _Placement], dimensions: Callable[[Code], Term]
) -> Term | None:
    if not isinstance(call, Call):
        return None
    if qualified_name(call.callee) == "get_work_dim":
        return dimensions(code).to(call.type)
    if not (query := query_of(call)):
        return None
    kind, dimension = query
    item, size, group = (_read(code, f"{name}.{'xyz'[dimension]}") for name in ("tid", "ntid", "ctaid"))
    first_group, first_item, groups = placement(code, dimension)
    answers = {
        Geometry.LOCAL_ID: item,
        Geometry.LOCAL_SIZE: size,
        Geometry.GROUP_ID: first_group + group,
        Geometry.GROUP_COUNT: groups,
        Geometry.GLOBAL_ID: first_item + group * size + item,
        Geometry.GLOBAL_SIZE: groups * size,
        Geometry.GLOBAL_OFFSET: first_item - first_group * size,
    }
    return answers[kind].to(call.type)
