"""Covers elements at known distances with a few vectors, and moves elements between vectors."""

from collections.abc import Collection, Sequence

from irpasses.ir import Builder, Value
from irpasses.ir.numbers import lanes_of

Source = tuple[int, int]
"""The number of a vector, and a lane of it."""


def aligned_cover(elements: Collection[int], length: int, phase: int) -> list[int]:
    """The starts of the aligned vectors that hold `elements`. Element 0 lies `phase` after an aligned one."""
    return sorted({element - (element + phase) % length for element in elements})


def tight_cover(elements: Collection[int], length: int) -> list[int]:
    """The starts of few vectors that hold `elements`, and nothing beyond the outermost if those lie that far apart."""
    starts, last = list[int](), max(max(elements) - length + 1, min(elements))
    for element in sorted(elements):
        if not starts or element >= starts[-1] + length:
            starts.append(min(element, last))
    return starts


def permute(builder: Builder, vectors: Sequence[Value], sources: Sequence[Source | None]) -> Value:
    """A vector of the lanes that `sources` name. Where that is None, any will do."""
    length, count = lanes_of(vectors[0].type), len(sources)
    used = list(dict.fromkeys(source[0] for source in sources if source))
    if list(sources) == [(used[0], lane) for lane in range(length)]:
        return vectors[used[0]]
    result: Value | None = None
    for pair in (used[start : start + 2] for start in range(0, len(used), 2)):
        own = [source if source and source[0] in pair else None for source in sources]
        order = [pair.index(s[0]) * length + s[1] if s else lane % length for lane, s in enumerate(own)]
        part = builder.shuffle(vectors[pair[0]], vectors[pair[-1]], order)
        blend = [lane + count * bool(source) for lane, source in enumerate(own)]
        result = builder.shuffle(result, part, blend) if result else part
    assert result
    return result
