"""Builds the coarsened copy of a kernel, and makes it an entry point or the kernel's body."""

import re
from math import prod

from irpasses.analysis.effects import BARRIER
from irpasses.analysis.flat import IS_LEADER, FlatKernel
from irpasses.analysis.points_to import PointsTo
from irpasses.coarsen import atomics, private
from irpasses.coarsen.plan import Plan
from irpasses.coarsen.regions import Region, RegionBuilder, Storage
from irpasses.ir import (
    I1,
    I8,
    I32,
    ArrayType,
    Attributes,
    Block,
    Builder,
    Call,
    ConstantExpression,
    Function,
    GlobalVariable,
    Module,
    Space,
    Type,
    Value,
    integer,
)
from irpasses.ir.edit import clone_function, erase_dead_pointers, substitute_globals
from irpasses.ir.geometry import Geometry, emit_query, query_of
from irpasses.scopes.promote import add_local_variable

ENTRY_OF, GROUP_SIZE, LAUNCH_SIZE = "sycl-lower-entry-of", "sycl-lower-group-size", "sycl-lower-launch-size"
_VECTOR_BYTES = 128
_ARRAY_BUDGET = 16 << 10


def capacity_of(kernel: FlatKernel) -> int | None:
    """The largest group that the per-item arrays hold when its size is not known; None if there are no arrays."""
    size = private.bytes_per_item(kernel)
    return next((items for items in (1024, 512) if items * size <= _ARRAY_BUDGET), 256) if size else None


def _is_own_variable(variable: GlobalVariable) -> bool:
    return variable.space == Space.LOCAL and variable.linkage == "internal" and not variable.attributes


def pad_local_variables(module: Module, functions: list[Function]) -> list[str]:
    """Give these functions their own local variables, with room for a partly used vector at both ends."""
    names = dict.fromkeys(name for function in functions for name in function.references())
    moved: dict[str, Value] = {}
    padded = []
    for variable in filter(None, map(module.globals.get, names)):
        if _is_own_variable(variable):
            margin = max(_VECTOR_BYTES, int(variable.placement.get("align", 0)))
            type_ = ArrayType(module.layout.size_of(variable.value_type) + 2 * margin, I8)
            own = add_local_variable(module, variable.name, type_, margin).ref
            moved[variable.name] = ConstantExpression(
                own.type, "getelementptr", (own, integer(I32, margin)), ("inbounds",), I8
            )
            padded.append(own.name)
    for instruction in (instruction for function in functions for instruction in function.instructions()):
        instruction.operands = [substitute_globals(operand, moved) for operand in instruction.operands]
    return padded


def _copy(module: Module, function: Function, name: str) -> Function:
    """Without debug info: one instruction will stand for many items."""
    scope = function.metadata.pop("dbg", None)
    twin = clone_function(module, function, name)
    function.metadata.update({"dbg": scope} if scope else {})
    for instruction in twin.instructions():
        instruction.records = ()
        instruction.metadata.pop("dbg", None)
    return twin


class Variant:
    def __init__(self, kernel: FlatKernel, plan: Plan) -> None:
        module = kernel.module
        self.plan = plan
        self.original = kernel.function.name
        self.capacity = capacity_of(kernel)
        used = (name for function in kernel.functions for name in function.references())
        self.superseded = [name for name in used if name in module.globals and _is_own_variable(module.globals[name])]
        self.superseded += (body.name for body in kernel.regions.values())
        self.padded = pad_local_variables(module, kernel.functions) if plan.group_size is None else []
        suffix = "x".join(map(str, plan.group_size)) if plan.group_size else "loops"
        function = _copy(module, kernel.function, f"{re.sub(r'[^A-Za-z0-9_]', '_', self.original)}__{suffix}")
        self.name = function.name
        for call, body in FlatKernel(module, function).regions.items():
            assert isinstance(call, Call)
            call.callee = _copy(module, body, f"{body.name}.item").name
        copy = FlatKernel(module, function)
        if plan.runs_all and plan.group_size:
            self.padded = pad_local_variables(module, copy.functions)
        self.regions = self._rebuild_regions(copy)
        if plan.runs_all:
            _run_alone(function)
        for own in [
            function,
            *FlatKernel(module, function).regions.values(),
            *(module.functions[r.item] for r in self.regions),
        ]:
            self._fix_geometry(module, own)
        erase_dead_pointers(function)

    def _rebuild_regions(self, kernel: FlatKernel) -> list[Region]:
        module, plan, points_to = kernel.module, self.plan, PointsTo(kernel)
        for instruction in [*kernel.group_code, *kernel.item_code] if plan.runs_all else ():
            if atomics.uncontended(module, points_to, instruction):
                atomics.mark(instruction)
        written = {
            call: {s for i in body.instructions() for s in points_to.written(i)}
            for call, body in kernel.regions.items()
        }
        storage: dict[Value, Storage] = {}
        for variable in private.per_item_variables(kernel):
            arrays = {
                field: self._array(kernel, field.type)
                for field in private.fields_of(module.layout, variable.element_type or I8)
            }
            storage[variable] = Storage(arrays, {call for call in written if variable in written[call]})
        calls = [(call, body) for call, body in kernel.regions.items() if isinstance(call, Call)]
        return [RegionBuilder(module, plan, kernel.dimensions, call, body).build(storage) for call, body in calls]

    def _array(self, kernel: FlatKernel, element: Type) -> Value:
        plan = self.plan
        if not plan.runs_all:
            return Builder.at_entry(kernel.function).alloca(ArrayType(plan.lanes, element), "own")
        # Local, since CPU runtimes may set private memory aside for every item that is launched.
        count = prod(plan.group_size) if plan.group_size else self.capacity or 0
        return add_local_variable(kernel.module, "own", ArrayType(count, element), _VECTOR_BYTES).ref

    def _fix_geometry(self, module: Module, function: Function) -> None:
        """A smaller launch must not show in the sizes that the program sees."""
        replacements: dict[Value, Value] = {}
        for call in function.calls():
            if not (self.plan.group_size and (query := query_of(call))):
                continue
            size, builder = integer(call.type, self.plan.group_size[query.dimension]), Builder(call)
            if query.kind is Geometry.LOCAL_SIZE:
                replacements[call] = size
            elif query.kind is Geometry.GLOBAL_SIZE:
                replacements[call] = builder.binary(
                    "mul", emit_query(module, builder, Geometry.GROUP_COUNT, query.dimension), size, "nuw"
                )
            elif query.kind is Geometry.GLOBAL_OFFSET:
                replacements[call] = integer(call.type, 0)
        function.replace_uses(replacements)
        function.erase(call for call in replacements if isinstance(call, Call))

    def install(self, module: Module) -> None:
        kernel, variant, plan = module.functions[self.original], module.functions[self.name], self.plan
        if plan.group_size and plan.launch_size:
            variant.keywords = [word for word in kernel.keywords if word != "internal"]
            variant.attributes.set_string(ENTRY_OF, self.original)
            variant.attributes.set_string(GROUP_SIZE, ",".join(map(str, plan.group_size)))
            variant.attributes.set_string(LAUNCH_SIZE, ",".join(map(str, plan.launch_size)))
            variant.metadata.pop("work_group_size_hint", None)
            variant.metadata["reqd_work_group_size"] = module.metadata.add_tuple(
                *(f"i32 {n}" for n in plan.launch_size)
            )
        else:
            self._run_from_leader(module, kernel, variant)
        if plan.runs_all:  # tells CPU runtimes that the code is vectorised already
            (variant if plan.group_size else kernel).metadata["vec_type_hint"] = (
                f"!{{<{plan.lanes} x float> undef, i32 0}}"
            )

    def _run_from_leader(self, module: Module, kernel: Function, variant: Function) -> None:
        """if (group fits the arrays) { if (leader) variant() } else the SPMD code"""
        variant.keywords, variant.metadata = ["internal"], {}
        variant.attributes = Attributes((key, rest) for key, rest in variant.attributes.items() if "sycl" not in key)
        variant.attributes["alwaysinline"] = ""
        for body in FlatKernel(module, variant).regions.values():
            body.attributes["alwaysinline"] = ""
        flat, entry, done = FlatKernel(module, kernel), Block(), Block("done")
        builder, blocks = Builder(entry), [entry]
        if self.capacity:
            items: Value = integer(module.layout.index_type(), 1)
            for dimension in range(flat.dimensions):
                items = builder.binary("mul", items, emit_query(module, builder, Geometry.LOCAL_SIZE, dimension))
            for variable in flat.variables:
                variable.erase()
                builder.insert(variable)
            blocks.append(Block("fits"))
            builder.branch(builder.icmp("ule", items, self.capacity), blocks[-1], kernel.blocks[0])
        # One test for each dimension is the form from which Intel's runtime learns to run the leader only.
        for dimension in range(flat.dimensions):
            builder = Builder(blocks[-1])
            blocks.append(Block())
            builder.branch(
                builder.icmp("eq", emit_query(module, builder, Geometry.LOCAL_ID, dimension), 0), blocks[-1], done
            )
        builder = Builder(blocks[-1])
        builder.call(variant, kernel.arguments)
        builder.jump(done)
        Builder(done).ret()
        kernel.blocks = [*blocks, done, *(kernel.blocks if self.capacity else ())]


def _run_alone(function: Function) -> None:
    calls = [call for call in function.calls() if call.callee in (BARRIER, IS_LEADER)]
    function.replace_uses({call: integer(I1, 1) for call in calls if call.callee == IS_LEADER})
    function.erase(calls)
    atomics.expand_marked(function)
