"""Widens loads and stores: to vector accesses and shuffles where the addresses have a pattern, else lane by lane."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from irpasses.ir import I1, I8, Block, Instruction, Type, Value, VectorType, integer
from irpasses.ir.pointers import address_root, is_alloca
from irpasses.tuning.addresses import split_address
from irpasses.tuning.loops.local_memory import VECTOR_BYTES
from irpasses.tuning.vectorize import masked_accesses, masks
from irpasses.tuning.vectorize.access_groups import AccessGroup, access_groups
from irpasses.tuning.vectorize.lanes import Lanes
from irpasses.tuning.vectorize.margins import clamped_address, element_alignment, has_margins
from irpasses.tuning.vectorize.masks import Mask
from irpasses.tuning.vectorize.scattered import access_each_lane
from irpasses.tuning.vectorize.shape import Shape, strided
from irpasses.tuning.vectorize.shuffles import Source, aligned_cover, permute, tight_cover
from irpasses.tuning.vectorize.speculation import LikelyStrides, SpacingTest

_SHORTEST_MASKED = 4
"""In bytes. Without AVX-512, shorter elements get a branch each."""


class Cover(NamedTuple):
    """The vectors that hold what a group accesses. Positions count elements from the leader's first lane."""

    element: Type
    length: int
    starts: list[int]
    positions: list[list[int]]
    """For each member of the group, those of its lanes."""
    may_overrun: bool
    """Whether all of these vectors may be read, whichever lanes run."""
    is_clamped: bool = False
    """Whether that is so only if each is kept inside its variable."""


class _First(NamedTuple):
    """The first lane of an access."""

    address: Value
    of_index: Callable[[Value], Value]


class MemoryWidener:
    def __init__(self, lanes: Lanes) -> None:
        self.lanes = lanes
        self._groups: dict[Block, dict[Instruction, AccessGroup]] = {}
        self._scattered: set[Instruction] = set()

    def widen(self, access: Instruction, mask: Mask | None) -> bool:
        """Whether it became vector accesses, at least where a run-time test allows."""
        lanes, type_ = self.lanes, access.accessed_type or I8
        if not lanes.is_packed(type_) or type_ == I1 or lanes.shapes[access.pointer].is_uniform:
            self._define([access], access_each_lane(lanes, AccessGroup(access, {access: 0}), mask))
            return False
        if access.block not in self._groups:
            self._groups[access.block] = access_groups(lanes, access.block)
        group = self._groups[access.block][access]
        if access is group.leader:
            self._define(list(group.distances), self._widen_group(group, mask))
        return group.leader not in self._scattered

    def _define(self, members: list[Instruction], parts: Sequence[Value]) -> None:
        each = len(parts) // len(members)
        for number, load in enumerate(members if parts else ()):
            self.lanes.define(load, parts[number * each : (number + 1) * each])

    def _widen_group(self, group: AccessGroup, mask: Mask | None) -> list[Value]:
        lanes, pointer = self.lanes, group.leader.pointer
        shape, likely = lanes.shapes[pointer], LikelyStrides(lanes.shapes, mask is not None)
        if shape.is_varying and (stride := likely.of_pointer(pointer)):
            shape = strided(stride, lanes.width)
        cover = self._cover(group, shape, mask) if shape.offsets else None
        self._scattered.discard(group.leader)
        if not cover:
            self._scattered.add(group.leader)
            lanes.guard.mask_costs |= bool(shape.offsets)
            return access_each_lane(lanes, group, mask)
        emit = self._load if group.leader.opcode == "load" else self._store
        if not lanes.shapes[pointer].is_varying:
            return emit(group, cover, _First(lanes.first(pointer), partial(lanes.first, wide=True)), mask)
        test = SpacingTest(lanes, likely, pointer)
        first = _First(test.address, test.first_lane)
        return lanes.either(
            test.holds, lambda: emit(group, cover, first, mask), lambda: access_each_lane(lanes, group, mask)
        )

    def _cover(self, group: AccessGroup, shape: Shape, mask: Mask | None) -> Cover | None:
        """None if that would be slower than an access for each lane, or would touch memory that it must not.

        The guard learns what the cover asks of it.
        """
        lanes, lockstep, leader = self.lanes, self.lanes.lockstep, group.leader
        target, element = lockstep.target, leader.accessed_type or I8
        size = lanes.module.layout.size_of(element)
        offsets = [[distance + offset for offset in shape.offsets or ()] for distance in group.distances.values()]
        if any(offset % size for own in offsets for offset in own):
            return None
        positions = [[offset // size for offset in own] for own in offsets]
        elements = {position for own in positions for position in own}
        span, is_padded = max(elements) - min(elements) + 1, has_margins(lanes, leader.pointer)
        is_dense, longest = span == len(elements), min(max(target.vector_bytes // size, 2), target.most_lanes)
        length = min(1 << (span - 1).bit_length(), longest)
        is_aligned = is_padded and shape.modulus >= length * size and shape.remainder % size == 0
        if span == lanes.width == len(elements) and not (is_aligned and lockstep.aligns_accesses):
            length, starts = span, [min(elements)]
        elif is_aligned:
            starts = aligned_cover(elements, length, shape.remainder // size)
        else:
            length = min(length, span) if target.is_native and not is_padded else length
            starts = tight_cover(elements, length)
        reach = starts[-1] + length - starts[0]
        # Without a mask, what lies between two lanes is inside their array. OpenCL would call its reading a race.
        stays_inside = mask is None and reach == span and (is_dense or target.is_native)
        if is_dense and reach == span == len(positions) * lanes.width and shape.stride == size and self._is_own(leader):
            # Only an item's own variable has a size to clamp to.
            may_stray, has_size = lanes.guard.may_stray(leader), is_alloca(address_root(leader.pointer))
            lanes.guard.is_needed |= may_stray and not has_size
            return Cover(element, length, starts, positions, may_overrun=True, is_clamped=may_stray and has_size)
        is_near = mask is None or reach * size <= VECTOR_BYTES
        may_overrun = stays_inside or (is_padded and (is_near or length * size <= VECTOR_BYTES))
        if leader.opcode == "load":
            needs_mask = not may_overrun
        else:
            is_whole = mask is None and len(elements) == len(starts) * length
            may_overrun = may_overrun and is_padded and lockstep.may_write_back
            needs_mask = not (is_whole or may_overrun)
        overlaps = len(elements) < len(positions) * lanes.width and (needs_mask or leader.opcode == "store")
        is_slow = len(starts) > max(len(positions) * lanes.width // 2, 2)
        if overlaps or is_slow or (needs_mask and not target.masked_accesses):
            return None
        if needs_mask and mask is not None and size < _SHORTEST_MASKED and not target.gathers:
            lanes.guard.is_needed = lanes.guard.mask_costs = True
        is_clamped = may_overrun and mask is not None and (not is_near or lanes.guard.may_stray(leader))
        return Cover(element, length, starts, positions, may_overrun, is_clamped)

    def _is_own(self, access: Instruction) -> bool:
        """Whether idle lanes too have their own private elements there, and a blend beats a mask."""
        lockstep = self.lanes.lockstep
        root, _, scaled = split_address(self.lanes.module.layout, access.pointer)
        return is_alloca(root) or any(index is lockstep.position for index, _ in scaled)

    def _address(self, group: AccessGroup, first: _First, cover: Cover, start: int) -> Value:
        lanes = self.lanes
        if cover.is_clamped:
            return clamped_address(lanes, group.leader, first.of_index, start, cover.length)
        index = integer(lanes.module.layout.index_type(), start)
        return lanes.builder.gep(cover.element, first.address, index, inbounds=False) if start else first.address

    def _alignment(self, group: AccessGroup) -> int:
        return min(element_alignment(self.lanes, access) for access in group.distances)

    def _running(self, sources: list[Source | None], mask: Mask | None) -> Value:
        """The mask of a vector whose elements belong to these members and lanes."""
        lanes = self.lanes
        if mask is None:
            return lanes.constants(I1, [source is not None for source in sources])
        return masks.rearranged(lanes, mask, [source[1] if source else None for source in sources])

    def _load(self, group: AccessGroup, cover: Cover, first: _First, mask: Mask | None) -> list[Value]:
        lanes, type_, align = self.lanes, VectorType(cover.length, cover.element), self._alignment(group)
        vectors: list[Value] = []
        for start in cover.starts:
            address = self._address(group, first, cover, start)
            if cover.may_overrun:
                vectors.append(lanes.builder.load(type_, address, align))
            else:
                vectors.append(self._load_part(cover, start, address, align, mask))
        places = {start + k: (n, k) for n, start in enumerate(cover.starts) for k in range(cover.length)}
        return [permute(lanes.builder, vectors, [places[position] for position in own]) for own in cover.positions]

    def _load_part(self, cover: Cover, start: int, address: Value, align: int, mask: Mask | None) -> Value:
        lanes, sources = self.lanes, _owners(cover, start)
        if mask is None and (count := _leading(sources)):
            part = lanes.builder.load(VectorType(count, cover.element), address, align)
            return lanes.shuffle(part, [min(k, count - 1) for k in range(cover.length)])
        type_ = VectorType(cover.length, cover.element)
        return masked_accesses.load(lanes, type_, address, align, self._running(sources, mask))

    def _store(self, group: AccessGroup, cover: Cover, first: _First, mask: Mask | None) -> list[Value]:
        lanes, align = self.lanes, self._alignment(group)
        values = [lanes.vector(store.stored_value) for store in group.distances]
        for start in cover.starts:
            sources, address = _owners(cover, start), self._address(group, first, cover, start)
            vector = permute(lanes.builder, values, sources)
            if mask is None and None not in sources:
                lanes.builder.store(vector, address, align)
            elif mask is None and not cover.may_overrun and (count := _leading(sources)):
                lanes.builder.store(lanes.shuffle(vector, [*range(count)]), address, align)
            elif cover.may_overrun:
                old = lanes.builder.load(vector.type, address, align)
                lanes.builder.store(lanes.builder.select(self._running(sources, mask), vector, old), address, align)
            else:
                masked_accesses.store(lanes, vector, address, align, self._running(sources, mask))
        return []


def _owners(cover: Cover, start: int) -> list[Source | None]:
    """The member and the lane that access each element of the vector at `start`."""
    owners = {position: (n, lane) for n, own in enumerate(cover.positions) for lane, position in enumerate(own)}
    return [owners.get(start + k) for k in range(cover.length)]


def _leading(sources: list[Source | None]) -> int:
    """How many elements are accessed, if those are the first ones; else 0. A shorter vector then needs no mask."""
    count = len(sources) - sources.count(None)
    return count if None not in sources[:count] else 0
