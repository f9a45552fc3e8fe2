"""Writes loads and stores through any pointer. Neighbouring ones become one access of up to 16 bytes."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import NamedTuple

from irpasses.ir import Instruction, Space, Type, Value, VectorType
from irpasses.ir.types import space_of
from irpasses.tuning.gpu.forwarding import WIDEST_ACCESS, is_number
from irpasses.tuning.gpu.tables import Numbers
from irpasses.tuning.gpu.thread_code import FALSE, TRUE, ThreadCode

_BANKS, _BANK_BYTES, _LINE_BYTES, _SECTOR_BYTES = 32, 4, 128, 32
_GATHER = 16
"""The transactions that are guessed for addresses that depend on data."""
_MISALIGNED = 0.05
"""How often a test of alignment is guessed to fail."""


class Access(NamedTuple):
    pointer: Value
    type: Type
    align: int
    samples: Numbers | None
    """Likely addresses, for the threads of a warp that take part."""
    value: Value | None = None
    """What a store writes."""


def bank_cycles(addresses: Numbers, size: int) -> int:
    """How long local memory takes to serve a warp. It serves wide accesses part of the warp at a time."""
    pairs = addresses[: len(addresses) // 4 * 4].reshape(-1, 2, 2)
    is_shared = (pairs[:, 0] == pairs[:, 1]).all() or (pairs[:, :, 0] == pairs[:, :, 1]).all()
    threads = min(_BANKS, _BANKS * _BANK_BYTES * (1 + bool(is_shared)) // size) or 1
    starts = (addresses // _BANK_BYTES).tolist()
    parts = (set(starts[first : first + threads]) for first in range(0, len(starts), threads))
    return sum(max(Counter(word % _BANKS for word in words).values()) for words in parts)


def _transactions(access: Access, size: int) -> float:
    if access.samples is None:
        return 2 if space_of(access.pointer.type) == Space.LOCAL else _GATHER
    if space_of(access.pointer.type) == Space.LOCAL:
        return bank_cycles(access.samples, size)
    lines, sectors = (len(set((access.samples // unit).tolist())) for unit in (_LINE_BYTES, _SECTOR_BYTES))
    # Each sector of a store goes to the next cache, however little of it is written.
    return max(lines, size // _BANK_BYTES * len(access.samples) / _BANKS, 0 if access.value is None else sectors / 2)


def runs(offsets: Collection[int], size: int, is_aligned: Callable[[int, int], bool]) -> list[range]:
    """Covers `offsets` with ranges that are each one element, or a vector that `is_aligned(start, bytes)`."""
    found: list[range] = []
    for start in sorted(offsets):
        if found and start in found[-1]:
            continue
        width = WIDEST_ACCESS
        while width > size and not (
            all(at in offsets for at in range(start, start + width, size)) and is_aligned(start, width)
        ):
            width //= 2
        found.append(range(start, start + max(width, size), size))
    return found


class Accesses:
    def __init__(self, code: ThreadCode) -> None:
        self.code = code

    def emit(self, accesses: Sequence[Access]) -> list[Value]:
        """All loads, or all stores that may be reordered. Gives what each loads."""
        code, size_of = self.code, self.code.module.layout.size_of
        neighbours: dict[tuple[Value | None, Type], dict[int, Access]] = defaultdict(dict)
        for access in accesses:
            base, offset = code.split(access.pointer)
            neighbours[base, access.type][offset] = access
        single, tested = list[Access](), list[list[Access]]()
        for (_, type_), by_offset in neighbours.items():
            for run in runs(by_offset, size_of(type_), partial(self._may_be_aligned, by_offset)):
                members = [by_offset[offset] for offset in run]
                tested.append(members) if len(members) > 1 else single.extend(members)
        tests = [self._is_aligned(run[0], size_of(run[0].type) * len(run)) for run in tested]
        members = [access for run in tested for access in run]
        # Both arms give vectors, or LLVM would take the wide loads apart and merge the arms.
        vectors = code.either(
            code.all_of(tests),
            lambda: [vector for run in tested for vector in self._access(run)],
            lambda: [vector for run in tested for vector in self._one_by_one(run)],
            (1, _MISALIGNED),
        )
        loaded = [value for vector in vectors for value in self._elements(vector)]
        loaded += [value for access in single for value in self._access([access])]
        values = {(a.pointer, a.type): value for a, value in zip([*members, *single], loaded, strict=False)}
        return [values[access.pointer, access.type] for access in accesses if access.value is None]

    def _one_by_one(self, run: Sequence[Access]) -> list[Value]:
        values = [value for access in run for value in self._access([access])]
        return [self.code.builder.join(VectorType(len(run), run[0].type), values)] if values else []

    def _elements(self, vector: Value) -> list[Value]:
        assert isinstance(vector.type, VectorType)
        return [self.code.builder.extract_member(vector, index) for index in range(vector.type.count)]

    def _is_aligned(self, access: Access, width: int) -> Value:
        return TRUE if access.align >= width else self.code.is_aligned(access.pointer, width)

    def _may_be_aligned(self, by_offset: dict[int, Access], start: int, width: int) -> bool:
        access = by_offset[start]
        if not is_number(access.type) or space_of(access.pointer.type) not in (Space.GLOBAL, Space.LOCAL):
            return False
        if access.samples is None:
            return self._is_aligned(access, width) == TRUE
        return not (access.samples % width).any() and self._is_aligned(access, width) != FALSE

    def vector(self, run: Sequence[Access]) -> list[Value]:
        """One access for all of `run`, which is aligned as a whole. Gives what each loads."""
        loaded = self._access(run)
        return self._elements(loaded[0]) if loaded and len(run) > 1 else loaded

    def _access(self, run: Sequence[Access]) -> list[Value]:
        first, builder = run[0], self.code.builder
        size = self.code.module.layout.size_of(first.type) * len(run)
        type_, align = (VectorType(len(run), first.type), size) if len(run) > 1 else (first.type, first.align)
        values = [access.value for access in run if access.value is not None]
        made: Instruction
        if values:
            made = builder.store(builder.join(type_, values) if len(run) > 1 else values[0], first.pointer, align)
        else:
            made = builder.load(type_, first.pointer, align)
        if space_of(first.pointer.type) != Space.PRIVATE:
            self.code.transactions[made] = _transactions(first, size)
        return [] if values else [made]
