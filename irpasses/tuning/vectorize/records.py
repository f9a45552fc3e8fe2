"""Accesses to neighbouring fields whose lanes have unrelated addresses: one short vector for each lane, transposed."""

from collections.abc import Sequence

from irpasses.ir import I1, Builder, Instruction, Type, Value, VectorType
from irpasses.ir.numbers import lanes_of
from irpasses.tuning.vectorize.access_groups import AccessGroup
from irpasses.tuning.vectorize.lanes import Lanes


def fields_in_order(lanes: Lanes, group: AccessGroup) -> list[Instruction] | None:
    """The members by address, if they fill a record of 2, 4, 8 or more fields, up to the number of lanes."""
    type_, count = group.leader.accessed_type, len(group.distances)
    if not type_ or type_ == I1 or not lanes.is_packed(type_) or count.bit_count() != 1 or not 1 < count <= lanes.width:
        return None
    size, distances = lanes.module.layout.size_of(type_), sorted(group.distances.values())
    is_dense = distances == [*range(distances[0], distances[0] + count * size, size)]
    return sorted(group.distances, key=group.distances.__getitem__) if is_dense else None


def load_records(builder: Builder, addresses: Sequence[Value], field: Type, count: int, align: int) -> list[Value]:
    """a0 b0 | a1 b1 | a2 b2 | a3 b3    =>    a0 a1 a2 a3 | b0 b1 b2 b3"""
    vectors: list[Value] = [builder.load(VectorType(count, field), address, align) for address in addresses]
    while len(vectors) > count:
        vectors = _of_pairs(builder, vectors, range(2 * lanes_of(vectors[0].type)))
    end = 2 * len(addresses)
    for _ in range(count.bit_length() - 1):
        vectors = [*_of_pairs(builder, vectors, range(0, end, 2)), *_of_pairs(builder, vectors, range(1, end, 2))]
    return vectors


def store_records(builder: Builder, addresses: Sequence[Value], fields: Sequence[Value], align: int) -> None:
    """The inverse of `load_records`."""
    vectors, count, width = [*fields], len(fields), len(addresses)
    zipped = [lane // 2 + lane % 2 * width for lane in range(2 * width)]
    for _ in range(count.bit_length() - 1):
        pairs = zip(vectors[: count // 2], vectors[count // 2 :], strict=True)
        vectors = [builder.shuffle(*pair, half) for pair in pairs for half in (zipped[:width], zipped[width:])]
    for lane, address in enumerate(addresses):
        number, first = divmod(lane * count, width)
        builder.store(builder.shuffle(vectors[number], vectors[number], range(first, first + count)), address, align)


def _of_pairs(builder: Builder, vectors: Sequence[Value], order: Sequence[int]) -> list[Value]:
    return [builder.shuffle(*pair, order) for pair in zip(vectors[::2], vectors[1::2], strict=True)]
