"""Builds the coarsened copies of a kernel."""

from functools import reduce
from math import prod

from irpasses.analysis.cfg import ControlFlow
from irpasses.analysis.flat import IS_LEADER, FlatKernel
from irpasses.analysis.points_to import PointsTo
from irpasses.ir import (
    I1,
    I8,
    ArrayType,
    Builder,
    Call,
    Function,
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
from irpasses.tuning.gpu.registers import mirror_own_elements
from irpasses.tuning.gpu.unrolling import unroll_halving_loops
from irpasses.tuning.loops import atomics, private
from irpasses.tuning.loops.local_memory import VECTOR_BYTES, pad_local_variables
from irpasses.tuning.loops.regions import Region, RegionBuilder, Storage
from irpasses.tuning.plan import Plan
from irpasses.tuning.vectorize.shapes import padded_size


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
    padded = [] if plans[0].launch_size else pad_local_variables(kernel, reserved)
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
        if not plan.runs_all:
            mirror_own_elements(FlatKernel(module, function))
        copy = FlatKernel(module, function)
        if plan.runs_all and plan.launch_size:
            self.padded = pad_local_variables(copy)
        self.regions = self._rebuild_regions(copy)
        if plan.runs_all:
            _run_alone(function)
        else:
            unroll_halving_loops(module, function)
        for own in [
            function,
            *FlatKernel(module, function).regions.values(),
            *(module.functions[r.item] for r in self.regions),
        ]:
            self._fix_geometry(module, own)
        erase_dead_pointers(function)

    def _rebuild_regions(self, kernel: FlatKernel) -> list[Region]:
        module, plan, points_to = kernel.module, self.plan, PointsTo(kernel)
        written = {
            call: {s for i in body.instructions() for s in points_to.written(i)}
            for call, body in kernel.regions.items()
        }
        for function in kernel.functions if plan.runs_all else ():
            atomics.mark_uncontended(module, points_to, function)
        storage: dict[Value, Storage] = {}
        for number, variable in enumerate(private.per_item_variables(kernel)):
            is_copied = private.fits_registers(kernel, points_to, variable)
            whole = private.Field(0, ArrayType(padded_size(module, variable), I8))
            fields = private.fields_of(module.layout, variable.element_type or I8) if is_copied else [whole]
            arrays = {field: self._array(kernel, number, field) for field in fields}
            storage[variable] = Storage(arrays, {call for call in written if variable in written[call]}, is_copied)
        calls = [(call, body) for call, body in kernel.regions.items() if isinstance(call, Call)]
        flow = ControlFlow(kernel.function)
        builders = [RegionBuilder(module, plan, kernel.dimensions, call, body) for call, body in calls]
        return [builder.build(storage, flow.weight(builder.call.block)) for builder in builders]

    def _array(self, kernel: FlatKernel, number: int, field: private.Field) -> Value:
        plan, module, builder = self.plan, kernel.module, Builder.at_entry(kernel.function)
        if plan.group_size and not plan.capacity:
            count = prod(plan.group_size) if plan.lanes is None else plan.lanes
            return builder.alloca(ArrayType(count, field.type), "own", VECTOR_BYTES)
        if plan.capacity is None:
            sizes: list[Value] = [emit_query(module, builder, Geometry.LOCAL_SIZE, d) for d in range(kernel.dimensions)]
            items = reduce(lambda left, right: builder.binary("mul", left, right), sizes)
            array = builder.alloca(field.type, "own", VECTOR_BYTES)
            array.operands = [items]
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


def _run_alone(function: Function) -> None:
    calls = [call for call in function.calls() if call.callee in (BARRIER, IS_LEADER)]
    function.replace_uses({call: integer(I1, 1) for call in calls if call.callee == IS_LEADER})
    function.erase(calls)
    atomics.expand_uncontended(function)
