"""Rebuilds one region as a function of explicit ids, and a function that will hold the loops over those."""

from collections.abc import Container
from typing import NamedTuple

from irpasses.analysis.flat import ITEM_BODY
from irpasses.ir import (
    VOID,
    Argument,
    Attributes,
    Block,
    Builder,
    Call,
    Function,
    Instruction,
    Module,
    Value,
    int_value,
    integer,
    undef,
)
from irpasses.ir.pointers import address_root
from irpasses.ir.values import Local
from irpasses.spmd.geometry import Geometry, emit_first_global_id, emit_query, query_of
from irpasses.tuning.loops.extents import Extent, restrict_to_extent
from irpasses.tuning.plan import Plan
from irpasses.tuning.vectorize.shapes import SPECULATABLE

_MAX_GROUP_SIZE = 1 << 24
_PLACEHOLDER = "sycl.work_item_loops"
_RECOMPUTED = SPECULATABLE | {"getelementptr", "addrspacecast"}
_DEEPEST_RECOMPUTED = 8


class Region(NamedTuple):
    """The names of a region's functions, which outlast LLVM's passes."""

    item: str
    """Runs one item. It has the parameters of `loops`, and then those of `ItemIds`."""
    loops: str
    """What the kernel calls. Until the loops are emitted, it hands the ends of their ranges to a placeholder."""
    is_logical: bool
    """Whether x goes on past the group's size."""
    calls: int = 1
    weight: int = 1
    """How often group code is guessed to run it."""


class ItemIds(NamedTuple):
    x: Argument
    y: Argument
    z: Argument
    position: Argument
    """In the arrays of `private_memory`."""

    @classmethod
    def of(cls, item: Function) -> "ItemIds":
        return cls(*item.arguments[-len(cls._fields) :])


def placeholder_in(loops: Function) -> Call:
    return next(call for call in loops.calls() if call.callee == _PLACEHOLDER)


def constant_limits(loops: Function) -> list[int | None]:
    return [int_value(limit) for limit in placeholder_in(loops).arguments]


class RegionBuilder:
    def __init__(
        self, module: Module, plan: Plan, dimensions: int, call: Call, per_item_variables: Container[Value]
    ) -> None:
        self.module = module
        self.plan = plan
        self.call = call
        self.item = item = module.functions[call.callee]
        self.index_type = module.layout.index_type()
        self.ids = ItemIds(*(Argument(self.index_type, name) for name in ItemIds._fields))
        arguments = [Argument(argument.type, argument.name) for argument in item.arguments]
        attributes = Attributes(item.attributes)
        self.loops = Function(f"{item.name}.loops", VOID, arguments, keywords=["internal"], attributes=attributes)
        self.loops.blocks = [Block()]
        self.builder = Builder(self.loops.blocks[0])
        self._hoisted: dict[Value, Value] = {}
        self.copies = self._recompute_arguments(per_item_variables)
        """The alloca that stands, so far, for each per-item variable that the region is given."""
        self.extents: list[Extent | None] = [None] * dimensions
        for d in reversed(range(dimensions)):  # the outermost loop first
            self.extents[d] = restrict_to_extent(module, item, d, plan.group_size and plan.group_size[d])

    def finish(self) -> Region:
        item, extents = self.item, self.extents
        limits = [self._limit(extent, d) for d, extent in enumerate(extents)]
        self._take_ids([bool(extent and extent.is_logical) for extent in extents])
        item.attributes.discard(f'"{ITEM_BODY}"', "convergent")
        item.attributes["alwaysinline"] = ""
        one = integer(self.index_type, 1)
        self.builder.call(self.module.declare(_PLACEHOLDER, VOID, [self.index_type] * 3), [*limits, one, one][:3])
        self.builder.ret()
        self.call.callee = self.module.add_function(self.loops).name
        return Region(item.name, self.loops.name, bool(extents[0] and extents[0].is_logical))

    def passed(self, array: Value, is_only_way_in: bool) -> Value:
        """How the item function sees an array of the kernel."""
        if not isinstance(array, Local):
            return array
        self.call.add_argument(array)
        self.loops.arguments.append(Argument(array.type))
        self.item.arguments.append(Argument(array.type, attributes=Attributes(noalias="") if is_only_way_in else None))
        return self.item.arguments[-1]

    def _recompute_arguments(self, variables: Container[Value]) -> dict[Value, Instruction]:
        """Let the region work out for itself what follows from constants and ids, so that the optimiser sees it."""
        entry, copies = Builder.at_entry(self.item), dict[Value, Instruction]()

        def is_recomputable(value: Value, depth: int) -> bool:
            if value in variables or not isinstance(value, Local) or query_of(value):
                return True
            if not (isinstance(value, Instruction) and value.opcode in _RECOMPUTED):
                return False
            is_per_item = address_root(value) in variables
            return is_per_item or (depth > 0 and all(is_recomputable(v, depth - 1) for v in value.operands))

        def recomputed(value: Value) -> Value:
            if not isinstance(value, Instruction):
                return value
            if value in variables:
                if value not in copies:
                    copies[value] = Builder.at_entry(self.item).alloca(value.element_type or VOID, align=value.align)
                return copies[value]
            twin = value.copy()
            twin.operands = [recomputed(operand) for operand in value.operands]
            return entry.insert(twin)

        replacements: dict[Value, Value] = {}
        for position, (parameter, passed) in enumerate(zip(self.item.arguments, self.call.arguments, strict=True)):
            if is_recomputable(passed, _DEEPEST_RECOMPUTED):
                replacements[parameter], self.call.operands[position] = recomputed(passed), undef(passed.type)
        self.item.replace_uses(replacements)
        return copies

    def _in_loops(self, value: Value) -> Value:
        if isinstance(value, Argument):
            return self.loops.arguments[self.item.arguments.index(value)]
        if not isinstance(value, Instruction):
            return value
        if value not in self._hoisted:
            twin = value.copy()
            twin.operands = [self._in_loops(operand) for operand in value.operands]
            twin.flags = value.flags if query_of(value) else ()
            self._hoisted[value] = self.builder.insert(twin)
        return self._hoisted[value]

    def _limit(self, extent: Extent | None, dimension: int) -> Value:
        builder = self.builder
        size = emit_query(self.module, builder, Geometry.LOCAL_SIZE, dimension)
        if not extent:
            return size
        # Under another condition, as in `k < 32 && id < 1 << k`, the bound may be poison where no item acts.
        bound: Value = builder.emit("freeze", extent.bound.type, self._in_loops(extent.bound))
        bound = builder.resize(bound, self.index_type, extent.is_signed)
        if extent.is_signed:
            bound = builder.select(builder.icmp("slt", bound, 0), integer(self.index_type, 0), bound)
        return bound if extent.is_logical else builder.select(builder.icmp("ult", bound, size), bound, size)

    def _take_ids(self, are_logical: list[bool]) -> None:
        for dimension, is_logical in enumerate(are_logical):
            if not is_logical:
                limit = self.plan.group_size[dimension] if self.plan.group_size else _MAX_GROUP_SIZE
                self.ids[dimension].attributes["range"] = f"({self.index_type} 0, {limit})"
        replacements: dict[Value, Value] = {}
        for call in self.item.calls():
            query = query_of(call)
            if query and query.kind is Geometry.LOCAL_ID:
                replacements[call] = self.ids[query.dimension]
            elif query and query.kind is Geometry.GLOBAL_ID:
                builder = Builder(call)
                first = emit_first_global_id(self.module, builder, query.dimension)
                replacements[call] = builder.binary("add", first, self.ids[query.dimension], "nuw", "nsw")
        self.item.replace(replacements)
        self.item.arguments += self.ids
