"""Tells of the fault that instrumented code has noted."""

import math
from collections.abc import Callable, Sequence

from irpasses.checks.instrument import interface as bits
from irpasses.checks.instrument.interface import Fault, Kind, Site
from irpasses.checks.report import Mistake, Variable, ids, race_remedy


def first_of(stopped: Fault, pending: Fault) -> Fault:
    """A read of unwritten memory is told as a race if another item went on to write there."""
    is_explained = stopped.kind == Kind.RACE and stopped.variable == pending.variable
    return pending if pending.kind and not is_explained else stopped


class Reporter:
    def __init__(
        self,
        sites: Sequence[Site],
        variables: Sequence[Variable],
        groups: tuple[int, ...],
        size: tuple[int, ...],
        is_hierarchical: bool,
    ) -> None:
        """Sizes are in OpenCL's order."""
        self._sites, self._variables, self._groups, self._size = sites, variables, groups, size
        self._is_hierarchical = is_hierarchical

    def mistake(self, fault: Fault, group: int, group_at: Callable[[int], int]) -> Mistake:
        """`group_at` gives the group that ran in an epoch."""
        (place, verb), who = self._sites[fault.site], self._who(fault.item, group)
        if fault.kind == Kind.DIVISION:
            return Mistake(f"{who} divides an integer by zero", "test the divisor first", (place,))
        if fault.kind == Kind.BARRIER:
            cause = f"only {fault.detail} of the {math.prod(self._size)} items reach this barrier, {who} among them"
            return Mistake(
                cause, "move it out of the branches and loops in which items differ, and return after it", (place,)
            )
        variable = self._variables[fault.variable]
        if fault.kind == Kind.RACE:
            return self._race(fault, group, group_at(fault.detail % (1 << 64) >> bits.EPOCH_SHIFT))
        if fault.kind == Kind.UNWRITTEN:
            cause = f"{who} {verb} {variable.element(fault.offset)}, which nothing has written"
            return Mistake(cause, f"write it first: '{variable.name}' starts with no value in each group", (place,))
        if fault.kind == Kind.SUBSCRIPT:
            shape = f"; it has the shape {variable.shape}" * bool(variable.shape[1:])
            what = f"'{variable.name}' at the index {fault.offset} in a dimension of length {fault.detail}{shape}"
        else:
            what = variable.overrun(fault.offset, fault.detail)
        return Mistake(f"{who} {verb} {what}", "correct the index, test it first, or make the array larger", (place,))

    def _race(self, fault: Fault, group: int, other_group: int) -> Mistake:
        variable, site = self._variables[fault.variable], self._sites[fault.site]
        other = self._sites[fault.detail >> bits.SITE_SHIFT & bits.MAX_SITES - 1]
        other_item = self._who(fault.detail >> bits.ITEM_SHIFT & bits.MAX_ITEMS - 1, other_group)
        if other_item == self._who(fault.item, group):
            other_item = "an earlier logical item of the same physical one"
        cause = (
            f"a race on {variable.element(fault.offset)}: {self._who(fault.item, group)} {site.verb} it, "
            f"and {other_item} {other.verb} it at {other.place}"
        )
        ordering = "in two calls of parallel_for_work_item" if self._is_hierarchical else "on two sides of a barrier"
        remedy = race_remedy(variable, other_group != group)
        remedy = remedy if other_group != group else f"put the accesses {ordering}; or {remedy}"
        return Mistake(cause, remedy, (site.place, other.place))

    def _who(self, item: int, group: int) -> str:
        return f"item {ids(_split(item, self._size))} of group {ids(_split(group, self._groups))}"


def _split(number: int, counts: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(number // math.prod(counts[:dimension]) % count for dimension, count in enumerate(counts))
