"""Rebuilds one region as a function of explicit ids, and a driver that will call it."""

from collections.abc import Mapping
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
    integer,
    undef,
)
from irpasses.ir.pointers import address_root
from irpasses.ir.values import Local
from irpasses.spmd.geometry import Geometry, emit_first_global_id, emit_query, query_of
from irpasses.tuning.loops import private
from irpasses.tuning.loops.extents import Extent, restrict_to_extent
from irpasses.tuning.loops.private import Field
from irpasses.tuning.plan import Plan

_MAX_GROUP_SIZE = 1 << 24


class Storage(NamedTuple):
    """What a per-item variable has become."""

    arrays: dict[Field, Value]
    writers: set[Instruction]
    """The calls of the regions that may write it."""
    is_copied: bool
    """Whether regions work on a copy. If not, there is one array of whole variables."""


class Region(NamedTuple):
    """The names of a region's functions."""

    weight: int
    """How often group code is guessed to run it."""
    item: str
    """Runs one item. Its last parameters are x, y, z and the index into per-item arrays."""
    driver: str
    """What the kernel calls. So far it ends in a stand-in call of `item`, with the ends of the ranges as x, y and z."""
    is_logical: bool
    """Whether x goes on past the group's size."""


class RegionBuilder:
    def __init__(self, module: Module, plan: Plan, dimensions: int, call: Call, item: Function) -> None:
        self.module = module
        self.plan = plan
        self.dimensions = dimensions
        self.call = call
        self.item = item
        self.index_type = module.layout.index_type()
        attributes = Attributes(item.attributes)
        self.driver = Function(f"{item.name}.items", VOID, [], keywords=["internal"], attributes=attributes)
        self.driver.arguments = [Argument(argument.type, argument.name) for argument in item.arguments]
        self.driver.blocks = [Block()]
        self.builder = Builder(self.driver.blocks[0])

    def build(self, storage: Mapping[Value, Storage], weight: int) -> Region:
        item, plan = self.item, self.plan
        copies = self._move_addresses_in(storage)
        extents: list[Extent | None] = [None] * self.dimensions
        for d in reversed(range(self.dimensions)) if plan.runs_all else ():  # the outermost loop first
            extents[d] = restrict_to_extent(self.module, item, d, plan.group_size and plan.group_size[d])
        limits = [self._limit(extent, d) for d, extent in enumerate(extents)]
        index = Argument(self.index_type, "item")
        for variable, own in copies.items():
            arrays = {field: self._passed(array) for field, array in storage[variable].arrays.items()}
            if storage[variable].is_copied:
                private.copy_in_and_out(item, own, arrays, index, self.call in storage[variable].writers)
            else:
                [(whole, array)] = arrays.items()
                builder = Builder(own)
                item.replace({own: builder.cast("addrspacecast", builder.gep(whole.type, array, index), own.type)})
        self._take_ids([bool(extent and extent.is_logical) for extent in extents])
        item.arguments.append(index)
        item.attributes.discard(f'"{ITEM_BODY}"', "convergent")
        item.attributes["alwaysinline"] = ""
        zero = integer(self.index_type, 0)
        self.builder.call(item, [*self.driver.arguments, *[*limits, zero, zero][:3], zero])
        self.builder.ret()
        self.call.callee = self.module.add_function(self.driver).name
        return Region(weight, item.name, self.driver.name, bool(extents[0] and extents[0].is_logical))

    def _passed(self, value: Value) -> Value:
        """How the item function sees a value of the kernel."""
        if not isinstance(value, Local):
            return value
        self.call.add_argument(value)
        self.driver.arguments.append(Argument(value.type))
        self.item.arguments.append(Argument(value.type))
        return self.item.arguments[-1]

    def _move_addresses_in(self, storage: Mapping[Value, Storage]) -> dict[Value, Instruction]:
        """Let the region name its variables itself, so that the optimiser can tell them apart."""
        entry, copies = Builder.at_entry(self.item), dict[Value, Instruction]()

        def rebuilt(pointer: Value) -> Value | None:
            if pointer in storage and isinstance(pointer, Instruction):
                if pointer not in copies:
                    copies[pointer] = Builder.at_entry(self.item).alloca(
                        pointer.element_type or VOID, align=pointer.align
                    )
                return copies[pointer]
            if not isinstance(pointer, Local):
                return pointer
            if not (
                isinstance(pointer, Instruction)
                and private.is_constant_step(pointer)
                and (base := rebuilt(pointer.operands[0]))
            ):
                return None
            step = pointer.copy()
            step.operands[0] = base
            return entry.insert(step)

        replacements: dict[Value, Value] = {}
        for position, (parameter, passed) in enumerate(zip(self.item.arguments, self.call.arguments, strict=True)):
            root = address_root(passed)
            if (root in storage or not isinstance(root, Local)) and (own := rebuilt(passed)):
                replacements[parameter] = own
                self.call.operands[position] = undef(passed.type) if root in storage else passed
        self.item.replace_uses(replacements)
        return copies

    def _size(self, builder: Builder, dimension: int) -> Value:
        return emit_query(self.module, builder, Geometry.LOCAL_SIZE, dimension)

    def _in_driver(self, value: Value) -> Value:
        if isinstance(value, Argument):
            return self.driver.arguments[self.item.arguments.index(value)]
        if not isinstance(value, Instruction):
            return value
        twin = value.copy()
        twin.operands = [self._in_driver(operand) for operand in value.operands]
        twin.flags = value.flags if query_of(value) else ()
        return self.builder.insert(twin)

    def _limit(self, extent: Extent | None, dimension: int) -> Value:
        builder, size = self.builder, self._size(self.builder, dimension)
        if not extent:
            return size
        bound = builder.resize(self._in_driver(extent.bound), self.index_type, extent.is_signed)
        if extent.is_signed:
            bound = builder.select(builder.icmp("slt", bound, 0), integer(self.index_type, 0), bound)
        return bound if extent.is_logical else builder.select(builder.icmp("ult", bound, size), bound, size)

    def _take_ids(self, are_logical: list[bool]) -> None:
        ids = [Argument(self.index_type, axis) for axis in "xyz"]
        for dimension, argument in enumerate(ids[: self.dimensions]):
            if not are_logical[dimension]:
                limit = self.plan.group_size[dimension] if self.plan.group_size else _MAX_GROUP_SIZE
                argument.attributes["range"] = f"({self.index_type} 0, {limit})"
        replacements: dict[Value, Value] = {}
        for call in self.item.calls():
            query = query_of(call)
            if query and query.kind is Geometry.LOCAL_ID:
                replacements[call] = ids[query.dimension]
            elif query and query.kind is Geometry.GLOBAL_ID:
                builder = Builder(call)
                first = emit_first_global_id(self.module, builder, query.dimension)
                replacements[call] = builder.binary("add", first, ids[query.dimension], "nuw", "nsw")
        self.item.replace(replacements)
        self.item.arguments += ids
