"""Builds the copies of a kernel in which one physical item runs the whole group."""

from functools import reduce
from math import inf, prod

from irpasses.analysis.flat import IS_LEADER, FlatKernel
from irpasses.analysis.points_to import PointsTo
from irpasses.ir import (
    I1,
    I8,
    ArrayType,
    Builder,
    Call,
    Function,
    Instruction,
    Module,
    Value,
    integer,
)
from irpasses.ir.dead_code import erase_dead_pointers
from irpasses.ir.debug_info import strip_debug_info
from irpasses.scopes.variables import add_local_variable
from irpasses.spmd.barriers import BARRIER
from irpasses.spmd.entries import entry_name
from irpasses.spmd.geometry import Geometry, emit_query, query_of
from irpasses.transforms.cloning import clone_function
from irpasses.tuning.interleaving import element_size
from irpasses.tuning.loops import atomics, private
from irpasses.tuning.loops.local_memory import VECTOR_BYTES, pad_local_variables, spare_bytes
from irpasses.tuning.loops.regions import Region, RegionBuilder
from irpasses.tuning.plan import Plan
from irpasses.tuning.vectorize.shapes import padded_size

_User = tuple[RegionBuilder, Instruction]
"""A region, and its alloca for a per-item variable."""
_MOST_COPIED_FIELDS = 16
_INTERLEAVED_ITEMS = 16
"""Their words fill a cache line."""


def _copy(module: Module, function: Function, name: str) -> Function:
    """Without debug info: one instruction will stand for many items."""
    scope = function.metadata.pop("dbg", None)
    twin = clone_function(module, function, name)
    function.metadata.update({"dbg": scope} if scope else {})
    strip_debug_info(module, twin)
    return twin


def make_variants(kernel: FlatKernel, plans: list[Plan]) -> list["Variant"]:
    # Variants inside the kernel never run together, so they share its variables.
    reserved = (plans[0].capacity or 0) * private.bytes_per_item(kernel)
    padded = [] if plans[0].launch_size else pad_local_variables(kernel, spare_bytes(kernel) - reserved)
    arrays: dict[tuple[int, private.Field], Value] = {}
    return [Variant(kernel, plan, padded, arrays) for plan in plans]


class Variant:
    def __init__(
        self, kernel: FlatKernel, plan: Plan, padded: list[str], arrays: dict[tuple[int, private.Field], Value]
    ) -> None:
        module = kernel.module
        self.plan = plan
        self.dimensions = kernel.dimensions
        self.padded = padded
        self._arrays = arrays
        function = _copy(module, kernel.function, entry_name(kernel.function.name, plan.group_size or ()))
        self.name = function.name
        for call, body in FlatKernel(module, function).regions.items():
            assert isinstance(call, Call)
            call.callee = _copy(module, body, f"{body.name}.item").name
        copy = FlatKernel(module, function)
        if plan.launch_size:
            self.padded = pad_local_variables(copy, inf if plan.target.is_native else spare_bytes(copy))
        self.regions = self._rebuild_regions(copy)
        _run_alone(function)
        for name in [self.name, *(name for region in self.regions for name in (region.item, region.loops))]:
            self._fix_geometry(module, module.functions[name])
            _drop_dimensions(module, module.functions[name], plan.dropped_dimensions)
        erase_dead_pointers(function)

    def _rebuild_regions(self, kernel: FlatKernel) -> list[Region]:
        module, points_to, variables = kernel.module, PointsTo(kernel), private.per_item_variables(kernel)
        written = {
            call: {storage for i in body.instructions() for storage in points_to.written(i)} if variables else set()
            for call, body in kernel.regions.items()
        }
        for function in kernel.functions:
            atomics.mark_uncontended(module, points_to, function)
        calls = [call for call in kernel.regions if isinstance(call, Call)]
        regions = [RegionBuilder(module, self.plan, kernel.dimensions, call, set(variables)) for call in calls]
        for number, variable in enumerate(variables):
            users = [(region, region.copies[variable]) for region in regions if variable in region.copies]
            uses = [(region.item, own) for region, own in users]
            size = element_size(module, uses) if self.plan.row_alignment > 1 else None
            may_copy = private.fits_registers(kernel, points_to, variable)
            fields = [*private.fields_of(module.layout, variable.element_type or I8)] if may_copy else []
            if not may_copy or (size and len(fields) > _MOST_COPIED_FIELDS):
                self._keep_in_memory(kernel, number, variable, users, size)
                continue
            arrays = {field: self._array(kernel, number, field) for field in fields}
            for region, own in users:
                passed = {field: region.passed(array, True) for field, array in arrays.items()}
                private.copy_in_and_out(region.item, own, passed, region.ids.position, variable in written[region.call])
        return [region.finish() for region in regions]

    def _keep_in_memory(
        self, kernel: FlatKernel, number: int, variable: Instruction, users: list[_User], size: int | None
    ) -> None:
        """Interleaved in elements of `size`, if there is one."""
        module, block = kernel.module, min(self.plan.row_alignment, _INTERLEAVED_ITEMS)
        array = self._array(kernel, number, private.Field(0, ArrayType(padded_size(module, variable), I8)))
        for region, own in users:
            passed = region.passed(array, bool(size))
            private.point_into_array(module, region.item, own, passed, region.ids.position, size, block)

    def _array(self, kernel: FlatKernel, number: int, field: private.Field) -> Value:
        plan, module, builder = self.plan, kernel.module, Builder.at_entry(kernel.function)
        if plan.group_size and not plan.capacity:
            count = (plan.pitch or 0) * prod(plan.group_size[1:])
            return builder.alloca(ArrayType(count, field.type), "own", VECTOR_BYTES)
        if plan.capacity is None:
            sizes: list[Value] = [emit_query(module, builder, Geometry.LOCAL_SIZE, d) for d in range(kernel.dimensions)]
            items = reduce(lambda left, right: builder.binary("mul", left, right), sizes)
            with_idle_lanes = builder.binary("add", items, plan.target.most_lanes)
            array = builder.alloca(field.type, "own", VECTOR_BYTES)
            array.operands = [with_idle_lanes]
            return array
        # Local, since a runtime may set private memory aside for every item that is launched.
        if (number, field) not in self._arrays:
            type_ = ArrayType(plan.capacity, field.type)
            self._arrays[number, field] = add_local_variable(module, "own", type_, VECTOR_BYTES).ref
        return self._arrays[number, field]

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
            elif query.kind is Geometry.GLOBAL_OFFSET and self.plan.launch_size:
                replacements[call] = integer(call.type, 0)
        function.replace(replacements)


def _drop_dimensions(module: Module, function: Function, count: int) -> None:
    """Batches and prefetches take groups along x, so a column of groups becomes a row."""
    replacements: dict[Value, Value] = {}
    for call in function.calls() if count else ():
        if (query := query_of(call)) and query.kind in (Geometry.GROUP_ID, Geometry.GROUP_COUNT):
            if query.dimension < count:
                replacements[call] = integer(call.type, int(query.kind is Geometry.GROUP_COUNT))
            else:
                replacements[call] = emit_query(module, Builder(call), query.kind, query.dimension - count)
    function.replace(replacements)


def _run_alone(function: Function) -> None:
    calls = [call for call in function.calls() if call.callee in (BARRIER, IS_LEADER)]
    function.replace_uses({call: integer(I1, 1) for call in calls if call.callee == IS_LEADER})
    function.erase(calls)
    atomics.expand_uncontended(function)
