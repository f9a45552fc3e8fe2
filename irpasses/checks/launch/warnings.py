"""Warns of sure races where the launch is not known."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from irpasses.analysis.flat import flat_kernels
from irpasses.checks.launch.search import GaveUp, Search
from irpasses.checks.launch.summarise import summarise
from irpasses.checks.report import race_remedy, with_lines
from irpasses.ir import Module

_TYPICAL_NUMBERS = defaultdict[int, tuple[int, int]](lambda: (100, 100))
_SMALLEST_EXTENT = 2


def race_warnings(module: Module) -> Iterator[str]:
    """For each group variable that two items of a region update. `module` has the flat form."""
    for kernel in flat_kernels(module):
        summary, size = summarise(kernel), (_SMALLEST_EXTENT,) * kernel.dimensions
        for access in summary.accesses:
            variable, place = access.variable, access.place
            if access.verb == "update" and variable.space == "local" and variable.argument is None:
                search = Search(summary, access, (1,) * len(size), size)
                if _collides(search) and not (variable.shape and search.arguments):
                    cause = f"if a group has several items, they update '{variable.name}' together, which is a race"
                    yield f"{place}: warning: {with_lines(cause, [place])}\n  remedy: {race_remedy(variable)}"


def _collides(search: Search) -> bool:
    with suppress(GaveUp):
        return search.collision(_TYPICAL_NUMBERS) is not None
    return False
