"""Warns of sure races where the launch is not known."""

from collections.abc import Iterator
from contextlib import suppress

from irpasses.analysis.flat import flat_kernels
from irpasses.checks.launch.search import GaveUp, Search, ranges_of
from irpasses.checks.launch.summarise import summarise
from irpasses.checks.report import race_remedy, with_lines
from irpasses.ir import Module

_TYPICAL_NUMBER = 100
_SMALLEST_EXTENT = 2


def race_warnings(module: Module) -> Iterator[str]:
    """For each group variable that two items of a region update. `module` has the flat form."""
    for kernel in flat_kernels(module):
        summary = summarise(kernel)
        for access in summary.accesses:
            variable, place = access.variable, access.place
            is_group_variable = variable.space == "local" and variable.argument is None
            if access.verb == "update" and is_group_variable and _collides(Search(summary, access), kernel.dimensions):
                cause = f"if a group has several items, they update '{variable.name}' together, which is a race"
                yield f"{place}: warning: {with_lines(cause, [place])}\n  remedy: {race_remedy(variable)}"


def _collides(search: Search, dimensions: int) -> bool:
    """Not if a number may keep the items' elements apart."""
    numbers = {("argument", position): (_TYPICAL_NUMBER,) * 2 for position in search.arguments}
    with suppress(GaveUp):
        if not (numbers and search.access.variable.shape):
            return search.collision(ranges_of((1,), (_SMALLEST_EXTENT,) * dimensions) | numbers) is not None
    return False
