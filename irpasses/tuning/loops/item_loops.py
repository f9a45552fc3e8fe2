"""Emits a region's work-item loops: whole tiles of items, then those that are left over in each row."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from irpasses.ir import Function, Module, int_value
from irpasses.ir.code import Code, Term
from irpasses.ir.loop_hints import Unrolling, forbid_vectors, hint_unrolling
from irpasses.spmd.geometry import Geometry, emit_query
from irpasses.tuning.loops.regions import Region, placeholder_in
from irpasses.tuning.plan import Plan

_SCALAR_UNROLLING = 4
_SHORT_ITEM, _SHORT_ROW = 16, 2000
"""In instructions, before LLVM has tidied them."""


class Tile(NamedTuple):
    """A function that runs `width` by `height` items."""

    function: Function
    width: int = 1
    height: int = 1
    takes_end: bool = False
    """Whether it is told where the row ends, and leaves the lanes from there on idle."""
    fewest: int = 1
    """Fewer items than this are faster one by one."""


class WorkItemLoops:
    def __init__(self, module: Module, region: Region, plan: Plan, dimensions: int) -> None:
        self.function = module.functions[region.loops]
        self.region = region
        self.plan = plan
        self.placeholder = placeholder_in(self.function)
        self.code = Code(module, self.function, self.placeholder)
        self.limits = [*map(self.code.term, self.placeholder.arguments[:dimensions])]
        self._item = Tile(module.functions[region.item])
        self.zero = self.limits[0].like(0)

    def emit(self, whole: Tile, rest: Tile, is_unrolled: bool) -> None:
        def loops(whole: Tile, rest: Tile) -> list[Term]:
            self._nest(whole, rest, self._split(whole.width), [], is_unrolled)
            return []

        if self.region.is_logical and not self.plan.group_size and whole.width > 1:
            # Ids a group's size apart are one physical item's rounds, which may depend on each other.
            is_narrow = self._size(0).test("ult", whole.width)
            self.code.choose(is_narrow, partial(loops, self._item, self._item), partial(loops, whole, rest))
        else:
            loops(whole, rest)
        self.placeholder.erase()

    def _size(self, dimension: int) -> Term:
        if self.plan.group_size:
            return self.zero.like(self.plan.group_size[dimension] if dimension else self.plan.pitch or 0)
        return self.code.term(emit_query(self.code.module, self.code.builder, Geometry.LOCAL_SIZE, dimension))

    def _split(self, width: int) -> tuple[Term, Term]:
        """How many items of a row go in whole tiles, and how many are left over."""
        limit = self.limits[0]
        if (known := int_value(limit.value)) is not None:
            return limit.like(known & -width), limit.like(known & width - 1)
        return limit & -width, limit & width - 1

    def _nest(self, whole: Tile, rest: Tile, split: tuple[Term, Term], outer: list[Term], is_unrolled: bool) -> None:
        """Loop over the dimensions for which `outer` has no id yet."""
        dimension = len(self.limits) - 1 - len(outer)
        # Unrolled, the loads of a whole tile would be hoisted into registers that do not exist.
        unrolling: Unrolling = "full" if is_unrolled else "disable"
        if dimension:
            step, limit = whole.height if dimension == 1 else 1, self.limits[dimension]
            self._loop(limit, step, lambda id_: self._nest(whole, rest, split, [id_, *outer], is_unrolled), unrolling)
            return
        row = self.zero
        for inner, id_ in reversed(list(enumerate(outer))):
            row = (row + id_) * self._size(inner)

        def run(tile: Tile, x: Term) -> None:
            ids = [*(self.limits[:1] if tile.takes_end else ()), *[x, *outer, self.zero, self.zero][:3], row + x]
            self.code.builder.call(tile.function, [*self.function.arguments, *(term.value for term in ids)])

        in_tiles, left = split
        assert whole.height == 1 or int_value(left.value) == 0
        along_x = unrolling if is_unrolled else self._unrolling_of_row(whole, int_value(in_tiles.value))
        self._loop(in_tiles, whole.width, lambda x: run(whole, x), along_x, whole.width == 1)

        def run_rest(tile: Tile) -> list[Term]:
            # Counting from 0 shows a driver's compiler that this loop is too short to vectorise.
            self._loop(left, tile.width, lambda count: run(tile, in_tiles.op("add", count, "nuw")), unrolling)
            return []

        if rest.fewest > 1:
            self.code.choose(left.test("ult", rest.fewest), partial(run_rest, self._item), partial(run_rest, rest))
        elif whole.width > 1:
            run_rest(rest)

    def _unrolling_of_row(self, tile: Tile, items: int | None) -> Unrolling:
        if tile.width == 1:
            return _SCALAR_UNROLLING if tile.function.size <= _SHORT_ITEM else "disable"
        # What depends on x alone, such as the tests at an edge, then leaves the loop over the rows.
        is_short = items is not None and items // tile.width * tile.function.size <= _SHORT_ROW
        return "full" if is_short and len(self.limits) > 1 and tile.height == 1 else "disable"

    def _loop(
        self, end: Term, step: int, body: Callable[[Term], None], unrolling: Unrolling, is_scalar: bool = False
    ) -> None:
        known = int_value(end.value)
        # A driver's optimiser may reshape a loop before it would unroll it, and then leave it as it is.
        is_written_out = unrolling == "full" and not self.plan.target.is_native
        if known is not None and known >= 0 and (known <= step or is_written_out):
            for first in range(0, known, step):
                body(self.zero.like(first))
            return

        def round_(counter: Term) -> list[Term]:
            body(counter)
            following = counter.op("add", step, "nuw")
            hint_unrolling(self.code.module, [self.code.anchor], unrolling)
            if is_scalar and not self.plan.target.is_native:
                forbid_vectors(self.code.module, self.code.anchor)
            return [following.test("ult", end), following]

        def rounds() -> list[Term]:
            self.code.loop([self.zero], round_)
            return []

        rounds() if known else self.code.choose(end.test("ne", 0), rounds)
