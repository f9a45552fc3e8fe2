"""Ids and sizes of the launch. Front ends spell them in several ways; passes see one call for each query."""

from enum import Enum
from typing import NamedTuple

from irpasses.ir.builder import Builder
from irpasses.ir.dead_code import erase_dead
from irpasses.ir.edit import expand_constants
from irpasses.ir.instructions import Call, Instruction
from irpasses.ir.module import Function, GlobalVariable, Module
from irpasses.ir.names import qualified_name
from irpasses.ir.types import I32, Space, VectorType
from irpasses.ir.values import Attributes, GlobalRef, Value, int_value, integer


class Geometry(Enum):
    """Each has SPIR-V's name and OpenCL C's."""

    LOCAL_ID = "LocalInvocationId", "get_local_id"
    LOCAL_SIZE = "WorkgroupSize", "get_local_size"
    GLOBAL_ID = "GlobalInvocationId", "get_global_id"
    GLOBAL_SIZE = "GlobalSize", "get_global_size"
    GLOBAL_OFFSET = "GlobalOffset", "get_global_offset"
    GROUP_ID = "WorkgroupId", "get_group_id"
    GROUP_COUNT = "NumWorkgroups", "get_num_groups"

    @property
    def variable(self) -> str:
        return f"__spirv_BuiltIn{self.value[0]}"

    @property
    def function(self) -> str:
        return f"_Z{len(self.variable)}{self.variable}i"


class Query(NamedTuple):
    kind: Geometry
    dimension: int
    """In OpenCL's order: 0 varies fastest, and is SYCL's last."""

    @property
    def differs_by_item(self) -> bool:
        return self.kind in (Geometry.LOCAL_ID, Geometry.GLOBAL_ID)


LINEAR_LOCAL_ID = "__spirv_BuiltInLocalInvocationIndex"
_BY_VARIABLE = {kind.variable: kind for kind in Geometry}
_BY_FUNCTION = {kind.function: kind for kind in Geometry}
_BY_NAME = _BY_VARIABLE | {kind.value[1]: kind for kind in Geometry}
_BY_AXIS_NAME = {
    f"__spirv_{kind.value[0]}_{axis}": Query(kind, dimension)
    for kind in Geometry
    for dimension, axis in enumerate("xyz")
}
_LINEAR_NAMES = (LINEAR_LOCAL_ID, "get_local_linear_id")
_SPELLING = ("insertelement", "getelementptr", "addrspacecast")
"""What may be left of a query's other spellings."""


def query_of(value: Value) -> Query | None:
    """What `value` asks for, if it is a query as `emit_query` and `queries_to_calls` write it."""
    if isinstance(value, Call) and value.callee in _BY_FUNCTION:
        return Query(_BY_FUNCTION[value.callee], int_value(value.arguments[0]) or 0)
    return None


def emit_query(module: Module, builder: Builder, kind: Geometry, dimension: int) -> Call:
    attributes = ("nounwind", "willreturn", "speculatable", "memory(none)")
    function = module.declare(kind.function, module.layout.index_type(), [I32], *attributes)
    function.attributes.discard("convergent")
    function.attributes.update(nounwind="", willreturn="", speculatable="", memory="(none)")
    call = builder.call(function, [integer(I32, dimension)], f"{kind.name.lower()}.{'xyz'[dimension]}")
    if kind is Geometry.LOCAL_SIZE:  # never 0, so that the loop over a logical range of 1 folds away
        call.result_attributes["range"] = f"({call.type} 1, 0)"
    return call


def emit_hidden_false(module: Module, builder: Builder) -> Value:
    """False in every launch, though no compiler can prove it."""
    group, count = (emit_query(module, builder, kind, 0) for kind in (Geometry.GROUP_ID, Geometry.GROUP_COUNT))
    return builder.icmp("eq", group, count)


def emit_linear_local_id(module: Module, builder: Builder, dimensions: int = 3) -> Value:
    linear: Value = emit_query(module, builder, Geometry.LOCAL_ID, dimensions - 1)
    for dimension in reversed(range(dimensions - 1)):
        scaled = builder.binary("mul", linear, emit_query(module, builder, Geometry.LOCAL_SIZE, dimension), "nuw")
        linear = builder.binary("add", scaled, emit_query(module, builder, Geometry.LOCAL_ID, dimension), "nuw")
    return linear


def is_geometry_symbol(name: str) -> bool:
    base = qualified_name(name)
    return base in _BY_NAME or base in _BY_AXIS_NAME or base in _LINEAR_NAMES


def queries_to_calls(module: Module, function: Function) -> None:
    """Rewrite every spelling of a query to a call with a constant dimension.

    load <3 x i64>, @__spirv_BuiltInWorkgroupId; extractelement 1    =>    call __spirv_BuiltInWorkgroupId(1)
    """
    if not any(map(is_geometry_symbol, function.references())):
        return
    expand_constants(function)
    replacements: dict[Value, Value] = {}
    for instruction in function.instructions():
        builder = Builder(instruction)
        if instruction.opcode == "load":
            answer = _answer_load(module, builder, instruction)
        elif isinstance(instruction, Call) and instruction.callee in module.functions:
            declared = module.functions[instruction.callee].is_declaration
            answer = _answer_call(module, builder, instruction) if declared else None
        else:
            continue
        if answer:
            replacements[instruction] = answer
    for instruction in function.instructions():
        if instruction.opcode == "extractelement" and instruction.aggregate in replacements:
            member, index = replacements[instruction.aggregate], int_value(instruction.lane)
            while isinstance(member, Instruction) and member.opcode == "insertelement":
                if int_value(member.lane) == index:
                    replacements[instruction] = member.inserted
                member = member.aggregate
    function.replace(replacements)
    erase_dead(function, lambda instruction: not query_of(instruction) and instruction.opcode not in _SPELLING)


def _answer_load(module: Module, builder: Builder, load: Instruction) -> Value | None:
    pointer, offset = load.pointer, 0
    scaled: list[tuple[Value, int]] = []
    while isinstance(pointer, Instruction) and pointer.opcode in ("getelementptr", "addrspacecast"):
        if pointer.element_type:
            constant, variable = module.layout.gep_offset(pointer.element_type, pointer.gep_indices)
            offset, scaled = offset + constant, scaled + variable
        pointer = pointer.operands[0]
    name = pointer.name if isinstance(pointer, GlobalRef) else ""
    if name == LINEAR_LOCAL_ID:
        return builder.resize(emit_linear_local_id(module, builder), load.type)
    if name not in _BY_VARIABLE:
        return None
    kind = _BY_VARIABLE[name]
    if isinstance(load.type, VectorType):
        answers = (emit_query(module, builder, kind, dimension) for dimension in range(min(load.type.count, 3)))
        return builder.join(load.type, (builder.resize(answer, load.type.element) for answer in answers))
    dimension = offset // module.layout.size_of(module.globals[name].value_type.member(0))
    index = builder.binary("add", scaled[0][0], dimension) if scaled else integer(I32, dimension)
    return builder.resize(_answer(module, builder, kind, index), load.type)


def _answer_call(module: Module, builder: Builder, call: Call) -> Value | None:
    name = qualified_name(call.callee)
    if name in _LINEAR_NAMES:
        return builder.resize(emit_linear_local_id(module, builder), call.type)
    if name in _BY_AXIS_NAME:
        return builder.resize(emit_query(module, builder, *_BY_AXIS_NAME[name]), call.type)
    if name in _BY_NAME and call.arguments:
        return builder.resize(_answer(module, builder, _BY_NAME[name], call.arguments[0]), call.type)
    return None


def _answer(module: Module, builder: Builder, kind: Geometry, dimension: Value) -> Value:
    # OpenCL C defines a dimension beyond the third: sizes are 1 and ids are 0.
    beyond = kind in (Geometry.LOCAL_SIZE, Geometry.GLOBAL_SIZE, Geometry.GROUP_COUNT)
    answer: Value = integer(module.layout.index_type(), beyond)
    known = int_value(dimension)
    if known is not None:
        return emit_query(module, builder, kind, known) if 0 <= known < 3 else answer
    for axis in range(3):
        answer = builder.select(builder.icmp("eq", dimension, axis), emit_query(module, builder, kind, axis), answer)
    return answer


def queries_to_loads(module: Module, function: Function) -> None:
    """Rewrite queries to loads of SPIR-V's built-in variables, the spelling that every consumer knows."""
    replacements: dict[Value, Value] = {}
    for call in function.calls():
        if query := query_of(call):
            name, vector = query.kind.variable, VectorType(3, call.type)
            if name not in module.globals:
                placement = Attributes(align=f" {module.layout.align_of(vector)}")
                module.globals[name] = GlobalVariable(
                    name, vector, is_constant=True, keywords=["external"], space=Space.GLOBAL, placement=placement
                )
            builder, variable = Builder(call), module.globals[name]
            answer = builder.extract_member(builder.load(variable.value_type, variable.ref), query.dimension)
            answer.name = call.name
            replacements[call] = builder.resize(answer, call.type)
    function.replace(replacements)


def emit_is_first_item(module: Module, builder: Builder, dimensions: int) -> Value:
    ids: Value = emit_query(module, builder, Geometry.LOCAL_ID, 0)
    for dimension in range(1, dimensions):
        ids = builder.binary("or", ids, emit_query(module, builder, Geometry.LOCAL_ID, dimension))
    return builder.icmp("eq", ids, 0, "is_leader")


def emit_first_global_id(module: Module, builder: Builder, dimension: int) -> Value:
    """The global id of the group's first item."""
    group, size, offset = (
        emit_query(module, builder, kind, dimension)
        for kind in (Geometry.GROUP_ID, Geometry.LOCAL_SIZE, Geometry.GLOBAL_OFFSET)
    )
    return builder.binary("add", builder.binary("mul", group, size, "nuw"), offset, "nuw")


def opencl_order(group_size: tuple[int, ...]) -> tuple[int, int, int]:
    """A size in SYCL's order, as x, y and z."""
    x, y, z, *_ = *reversed(group_size), 1, 1
    return x, y, z
