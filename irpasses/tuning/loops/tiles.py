"""Builds the functions that run a region's items several at a time."""

from irpasses.ir import Argument, Block, Builder, Function, Module, Value
from irpasses.ir.edit import prepend_entry
from irpasses.transforms.cloning import clone_function
from irpasses.tuning.loops import atomics
from irpasses.tuning.loops.item_loops import Tile, WorkItemLoops
from irpasses.tuning.loops.plan import fewest_for_masked_vector, is_faster_as_scalars
from irpasses.tuning.loops.regions import ItemIds, Region, constant_limits
from irpasses.tuning.loops.tiling import Tiling, choose_tiling, items_to_transpose, lanes_for_rest
from irpasses.tuning.plan import Work
from irpasses.tuning.variant import Variant
from irpasses.tuning.vectorize.lanes import Lockstep
from irpasses.tuning.vectorize.scalarise import scalarise
from irpasses.tuning.vectorize.shape import Shape, strided
from irpasses.tuning.vectorize.widen import widen


class RegionTiles:
    """Holds names, since LLVM's passes run between its two steps."""

    def __init__(self, module: Module, variant: Variant, region: Region, is_unrolled: bool, unit: int) -> None:
        """Structs are copied `unit` bytes at a time."""
        self.module = module
        self.variant = variant
        self.region = region
        self.is_unrolled, self.unit = is_unrolled, unit
        self.limits = constant_limits(module.functions[region.loops])[: variant.dimensions]
        self.tiling, self.work = Tiling(), Work()
        self.vector = self._rest = region.item
        self._rest_lanes, self._rest_takes_end, self._fewest_in_rest = 1, False, 1

    def widen(self) -> None:
        module, plan, item = self.module, self.variant.plan, self.module.functions[self.region.item]
        for argument in item.arguments:  # it has served the item's own simplification
            argument.attributes.discard("noalias")
        # An item that runs alone keeps its own vectors.
        runs_alone = 1 in (plan.schedule.lanes, self.limits[0], plan.group_size and plan.group_size[0])
        if not runs_alone and 0 not in self.limits:
            scalarise(module, item, self.unit)
            self.tiling = choose_tiling(module, item, self.limits, plan, self.is_unrolled)
        if (plan.schedule.batch or 1) > 1:
            if (count := items_to_transpose(module, item, self.limits[0], plan)) > 1:
                vector, _ = widen(module, item, self._lockstep(item, count)._replace(packs=False))
                self.vector, self.tiling = vector.name, Tiling(count)
        elif self.tiling.lanes > 1:
            vector, self.work = widen(module, item, self._lockstep(item, self.tiling.lanes))
            if is_faster_as_scalars(self.work, plan):
                self.tiling, self.work = Tiling(), Work(repeated=self.work.shared + self.work.repeated)
            else:
                self.vector, self.tiling = vector.name, self.tiling.affordable(vector)
                self._widen_rest(item)
        atomics.expand_uncontended(item)

    def _lockstep(self, item: Function, width: int, is_partial: bool = False) -> Lockstep:
        ids, plan = ItemIds.of(item), self.variant.plan
        position = strided(1, width, min(width, plan.row_alignment))
        return Lockstep(
            width,
            {ids.x: strided(1, width, width), ids.position: position},
            plan.target,
            padded=self.variant.padded,
            may_write_back=self.tiling.rows == 1,  # a row in lockstep may have changed it meanwhile
            aligns_accesses=self.is_unrolled,
            is_partial=is_partial,
            position=None if is_partial and plan.capacity else ids.position,  # those arrays have no spare elements
        )

    def _widen_rest(self, item: Function) -> None:
        """The items that are left over in a row: shorter vectors, masked ones, or else one at a time."""
        left = self.limits[0] and self.limits[0] % self.tiling.lanes
        if left is not None and left < 2:
            return
        plan = self.variant.plan
        lanes = lanes_for_rest(left, self.tiling.lanes, plan.target, any(limit != 1 for limit in self.limits[1:]))
        is_partial = not left or left % lanes > 0
        own = _stopping_at_end(self.module, item) if is_partial else item
        rest, work = widen(self.module, own, self._lockstep(own, lanes, is_partial))
        atomics.expand_uncontended(rest)
        if is_partial:
            atomics.expand_uncontended(own)
        stores = sum(instruction.opcode == "store" for instruction in item.instructions())
        fewest = fewest_for_masked_vector(work, lanes, stores, plan) if is_partial else 1
        if fewest <= (left or min(lanes, self.tiling.lanes - 1)):
            self._rest, self._rest_lanes, self._rest_takes_end = rest.name, lanes, is_partial
            self._fewest_in_rest = 1 if left else fewest

    def emit_loops(self) -> None:
        module, plan, (lanes, rows) = self.module, self.variant.plan, self.tiling
        whole = Tile(module.functions[self.vector], lanes)
        if rows > 1:
            ids, along_y = ItemIds.of(whole.function), len(self.limits) > 1 and self.limits[1] != 1
            moving: dict[Value, Shape] = (
                {ids.y: strided(1, rows, rows), ids.position: strided(plan.pitch or 0, rows)}
                if along_y
                else dict.fromkeys([ids.x, ids.position], strided(lanes, rows))
            )
            repeated, _ = widen(module, whole.function, Lockstep(rows, moving, plan.target, packs=False))
            atomics.expand_uncontended(whole.function)
            whole = Tile(repeated, lanes, rows) if along_y else Tile(repeated, lanes * rows)
        atomics.expand_uncontended(whole.function)
        rest = Tile(module.functions[self._rest], self._rest_lanes, 1, self._rest_takes_end, self._fewest_in_rest)
        WorkItemLoops(module, self.region, plan, self.variant.dimensions).emit(whole, rest, self.is_unrolled)


def _stopping_at_end(module: Module, item: Function) -> Function:
    """item(x)    =>    if (x < end) item(x)"""
    copy = clone_function(module, item, f"{item.name}.rest")
    x, start, done = ItemIds.of(copy).x, copy.blocks[0], Block("done")
    end = Argument(x.type, "end")
    copy.arguments.insert(copy.arguments.index(x), end)
    x.attributes.discard("range")
    builder = prepend_entry(copy)
    builder.branch(builder.icmp("ult", x, end), start, done)
    Builder(done).ret()
    copy.blocks.append(done)
    return copy
