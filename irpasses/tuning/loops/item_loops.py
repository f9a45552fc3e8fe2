"""Completes a region's driver: the calls, and the loops round them, that run a physical item's share of the ids."""

from collections.abc import Callable
from typing import NamedTuple

from irpasses.ir import Block, Builder, Call, Function, Module, Value, int_value, integer
from irpasses.ir.loop_hints import hint_unrolling
from irpasses.spmd.geometry import Geometry, emit_query
from irpasses.tuning.plan import Plan

_LONG = 1 << 30
_MOST_UNROLLED = 2


class Tile(NamedTuple):
    """A function that runs `width` by `height` items."""

    function: Function
    width: int
    height: int = 1


def stand_in(driver: Function) -> Call:
    return driver.calls()[-1]


def constant_limits(driver: Function) -> list[int | None]:
    return [int_value(limit) for limit in stand_in(driver).arguments[-4:-1]]


class Driver:
    def __init__(self, module: Module, driver: Function, plan: Plan, dimensions: int) -> None:
        self.module = module
        self.driver = driver
        self.plan = plan
        call = stand_in(driver)
        self.limits = call.arguments[-4:-1][:dimensions]
        self.zero = integer(module.layout.index_type(), 0)
        driver.erase([call, call.block.terminator])
        self.builder = Builder(call.block)

    def run_own_lanes(self, wide: Function) -> None:
        plan = self.plan
        ids: list[Value] = [
            emit_query(self.module, self.builder, Geometry.LOCAL_ID, d) for d in range(len(self.limits))
        ]
        for own, extent in zip(ids, plan.launch_size or (), strict=False):
            assert isinstance(own, Call)
            own.result_attributes["range"] = f"({own.type} 0, {extent})"
        if plan.stride == 1 and plan.lanes:
            ids[plan.dimension] = self.builder.binary("mul", ids[plan.dimension], plan.lanes, "nuw", "nsw")
        self._call(wide, ids, self.zero)
        self.builder.ret()

    def run_all(self, tile: Tile, item: Function, is_logical: bool) -> None:
        self._nest(tile, item, self._split(self.limits[0], tile.width, is_logical), [])
        self.builder.ret()

    def _call(self, function: Function, ids: list[Value], index: Value) -> None:
        self.builder.call(function, [*self.driver.arguments, *[*ids, self.zero, self.zero][:3], index])

    def _size(self, dimension: int) -> Value:
        if self.plan.group_size:
            return integer(self.zero.type, self.plan.group_size[dimension])
        return emit_query(self.module, self.builder, Geometry.LOCAL_SIZE, dimension)

    def _split(self, limit: Value, width: int, is_logical: bool) -> tuple[Value, Value]:
        """How many items of a row go in whole tiles, and how many are left over."""
        whole = self._masked(limit, -width)
        if not is_logical or (self.plan.group_size and self.plan.group_size[0] >= width):
            return whole, self._masked(limit, width - 1)
        # Ids a group's size apart are one physical item's rounds, which may depend on each other.
        whole = self.builder.select(self.builder.icmp("ult", self._size(0), width), self.zero, whole)
        return whole, self.builder.binary("sub", limit, whole)

    def _nest(self, tile: Tile, item: Function, split: tuple[Value, Value], outer_ids: list[Value]) -> None:
        """Loop over the dimensions that `outer_ids` leaves open: whole tiles along x, then the items left over."""
        dimension = len(self.limits) - 1 - len(outer_ids)
        limit = self.limits[dimension]
        if dimension:
            step = tile.height if dimension == 1 else 1
            self._loop(limit, step, lambda own: self._nest(tile, item, split, [own, *outer_ids]))
            return
        row: Value = self.zero
        for inner, own in reversed(list(enumerate(outer_ids))):
            row = self.builder.binary("mul", self.builder.binary("add", row, own), self._size(inner))

        def run(function: Function, x: Value) -> None:
            self._call(function, [x, *outer_ids], self.builder.binary("add", row, x))

        whole, left = split
        assert tile.height == 1 or int_value(left) == 0
        self._loop(whole, tile.width, lambda x: run(tile.function, x))
        # Counting from 0 shows the device's compiler that this loop is too short to vectorise.
        self._loop(left, 1, lambda count: run(item, self.builder.binary("add", whole, count, "nuw")))

    def _masked(self, value: Value, bits: int) -> Value:
        known = int_value(value)
        return self.builder.binary("and", value, bits) if known is None else integer(value.type, known & bits)

    def _loop(self, end: Value, step: int, body: Callable[[Value], None]) -> None:
        if int_value(end) == 0:
            return
        if int_value(end) == step:
            body(self.zero)
            return
        before, head, after = self.builder.block, Block("items"), Block()
        self.builder.branch(self.builder.icmp("ne", end, 0), head, after)
        self.driver.blocks.append(head)
        self.builder = Builder(head)
        counter = self.builder.phi(end.type, name="id")
        body(counter)
        following = self.builder.binary("add", counter, step, "nuw")
        counter.incoming = [(self.zero, before), (following, self.builder.block)]
        back = self.builder.branch(self.builder.icmp("ult", following, end), head, after)
        self.driver.blocks.append(after)
        self.builder = Builder(after)
        # Unrolled, a whole tile would be hoisted into registers that do not exist.
        if (int_value(end) or _LONG) > _MOST_UNROLLED * step:
            hint_unrolling(self.module, [back], "disable")
