"""The one walk over a graph that exists only as a function. networkx needs the graph built, and is slow to import."""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)


def reachable(roots: Iterable[Node], following: Callable[[Node], Iterable[Node]]) -> list[Node]:
    """`roots` and all that they lead to, breadth first."""
    found = list(dict.fromkeys(roots))
    seen = set(found)
    for node in found:
        for other in following(node):
            if other not in seen:
                seen.add(other)
                found.append(other)
    return found
