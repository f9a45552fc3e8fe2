"""Decides which loads of local memory can take their values from the registers of the threads that stored them.

A store that no remaining load can see is dropped, and so is a barrier that then orders nothing.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from irpasses.ir import FloatType, IntType, Module, Type
from irpasses.ir.walks import reachable
from irpasses.spmd.barriers import Fence
from irpasses.tuning.gpu.carrying import carry_arrays
from irpasses.tuning.gpu.group_program import GroupProgram, Guard, Loop, Node, Step, Varies, nodes_in
from irpasses.tuning.gpu.layout import Layout
from irpasses.tuning.gpu.nodes import may_be_local, pointers_of
from irpasses.tuning.gpu.tables import Flags, Numbers, signed

WIDEST_ACCESS = 16
_MOST_SOURCES, _MOST_SHUFFLES = 6, 4
"""For one lane of one load."""
_MOST_SHUFFLES_PER_STORE = 3
"""A value that is fetched more often is cheaper in memory, where one load brings 16 bytes."""
_UNKNOWN, _UNWRITTEN = -1, -2
_BEYOND_LOCAL = Fence.GLOBAL.value | Fence.IMAGE.value

Lane = tuple[Node, int]
"""One lane of a load or a store."""


class Source(NamedTuple):
    """The threads `takers` want what `register` holds in the threads `owners`."""

    register: Lane
    takers: Flags
    owners: Numbers
    is_own: bool
    """Whether each takes from itself."""

    @property
    def givers(self) -> Flags:
        return np.bincount(self.owners[self.takers], minlength=len(self.owners)) > 0


@dataclass(eq=False)
class Chunk:
    """Aligned bytes that each thread loads at once, for several lanes or several loads."""

    is_settled: bool
    """Whether nothing writes the array between the same two barriers, so that reading too much causes no race."""
    used: set[int] = field(default_factory=set)
    """The offsets of the elements that are asked for."""


class Addresses(NamedTuple):
    """Of a known access, by lane and thread."""

    offsets: Numbers
    care: Flags


@dataclass
class Forwarding:
    steps: list[Step]
    """The program's, with what carries arrays round its loops."""
    addresses: dict[Node, Addresses] = field(default_factory=dict)
    sources: dict[Lane, list[Source]] = field(default_factory=dict)
    """For a load that is forwarded. For a store under a condition, where the values come from that it may leave."""
    chunks: dict[Lane, tuple[Chunk, int]] = field(default_factory=dict)
    """For a load that stays: its chunk, and its offset there."""
    stores: set[Lane] = field(default_factory=set)
    """Those that stay."""
    barriers: set[Node] = field(default_factory=set)
    irregular: set[str] = field(default_factory=set)
    """The arrays with an access whose address is not known."""
    exchanges: Varies = Varies.NEVER
    """Who may disagree on whether a shuffle or a barrier runs."""


def is_number(type_: Type) -> bool:
    """Whether shuffles and vectors can carry it."""
    return isinstance(type_, IntType | FloatType) and type_.bits in (8, 16, 32, 64)


def forward(module: Module, program: GroupProgram, layout: Layout, shuffle_width: int, together: Varies) -> Forwarding:
    """Shuffles reach `shuffle_width` threads, and may stand in loops that vary no more than `together`."""
    in_memory, not_carried = set[str](), set[Node]()
    while True:
        own = program._replace(steps=carry_arrays(program.steps, not_carried))
        attempt = _Forwarder(module, own, layout, shuffle_width, together, in_memory)
        costly = {
            name
            for name, shuffles in attempt.shuffles.items()
            if len(shuffles) > _MOST_SHUFFLES_PER_STORE * attempt.stored[name]
            or (attempt.arrays[name].is_read and layout.thread_count <= shuffle_width)  # they would spare no store
        }
        if not (costly or attempt.not_carried):
            return attempt.finish()
        in_memory, not_carried = in_memory | costly, not_carried | attempt.not_carried


class _Array:
    """For each byte: the lane of the last store to it, the thread that holds it, and where that value starts."""

    def __init__(self, size: int) -> None:
        self.writer, self.owner, self.start = np.full(size, -1), np.full(size, _UNWRITTEN), np.zeros(size, int)
        self.is_read, self.version, self.is_dirty = False, 0, False
        """A chunk stays valid while the version does. Other threads' stores show only after the next barrier."""
        self.across_rounds: set[int] = set()
        """The stores that a load in another round of a loop may see."""

    def change(self) -> None:
        self.version, self.is_dirty = self.version + 1, True

    def writers(self) -> set[int]:
        return set(np.unique(self.writer).tolist()) - {-1}


class _Forwarder:
    def __init__(
        self,
        module: Module,
        program: GroupProgram,
        layout: Layout,
        shuffle_width: int,
        together: Varies,
        in_memory: set[str],
    ) -> None:
        self.module, self.program, self.layout = module, program, layout
        self.shuffle_width, self.together, self.in_memory = shuffle_width, together, in_memory
        self.result = Forwarding(program.steps)
        self.arrays = {name: _Array(size) for name, size in program.arrays.items()}
        self.threads = np.arange(layout.thread_count)
        self.registers: list[Lane] = []
        self.beneath: dict[int, set[int]] = defaultdict(set)
        """The stores that show through where a store's condition fails."""
        self.needed: set[int] = set()
        self.not_carried: set[Node] = set()
        self.chunks: dict[object, Chunk] = {}
        self.unsettled = self._written_around()
        self.shuffles: dict[str, set[object]] = defaultdict(set)
        self.stored: dict[str, int] = defaultdict(int)
        self._visit(program.steps, Varies.NEVER)

    def _visit(self, steps: list[Step], varies: Varies) -> None:
        for step in steps:
            if isinstance(step, Guard):
                self._visit(step.body, Varies.BY_ITEM)
            elif isinstance(step, Loop):
                written = self._written_in(step)
                dirty = [array for array in self.arrays.values() if array.is_dirty]
                self._cross_rounds(written, dirty)
                self._visit(step.body, max(varies, step.varies))
                self._cross_rounds(written, dirty)
            elif step.opcode == "barrier":
                for array in self.arrays.values():
                    array.version, array.is_dirty = array.version + array.is_dirty, False
            elif step.is_known_access:
                self._known_access(step, varies)
            else:
                self._unknown_access(step)

    def _touched(self, node: Node) -> list[tuple[str, bool, bool]]:
        return [
            (name, reads, writes)
            for pointer, reads, writes in pointers_of(self.module, node)
            if may_be_local(pointer)
            for name in ([pointer.array] if pointer.array else self.arrays)
        ]

    def _written_in(self, loop: Loop) -> dict[str, Flags]:
        """The bytes of each array that it may change. A border that it only reads can stay where it is."""
        written: dict[str, Flags] = {}
        for node in nodes_in(loop.body):
            for name in (name for name, _, writes in self._touched(node) if writes):
                own = written.setdefault(name, np.zeros(self.program.arrays[name], bool))
                if node.is_known_access:
                    offsets, care = self._addresses(node)
                    own[offsets[care, None] + np.arange(self.module.layout.size_of(node.accessed_type))] = True
                else:
                    own[:] = True
        return written

    def _cross_rounds(self, written: dict[str, Flags], dirty: list[_Array]) -> None:
        """At either end of a loop, which may run any number of times."""
        for array in dirty:
            array.change()
        for name, changed in written.items():
            array = self.arrays[name]
            array.across_rounds |= array.writers()
            array.owner[changed] = _UNKNOWN
            array.change()

    def _unknown_access(self, node: Node) -> None:
        for name, reads, writes in self._touched(node):
            array = self.arrays[name]
            self.result.irregular.add(name)
            if reads:
                array.is_read = True
                self.needed |= array.writers()
            if writes:
                array.owner[:] = _UNKNOWN
                array.change()

    def _addresses(self, access: Node) -> Addresses:
        pointer, size = access.pointer, self.module.layout.size_of(access.accessed_type)
        assert pointer.table is not None and pointer.array and access.mask
        offsets = self.layout.spread(signed(pointer.table, self.module.layout.index_type().bits))
        if access.varies == Varies.BY_ITEM:
            care = self.layout.members(access.mask.items)
        else:
            offsets, care = offsets[:1], self.layout.threads_of(access.mask.items)[None]
        return Addresses(offsets, care & (offsets >= 0) & (offsets <= self.program.arrays[pointer.array] - size))

    def _known_access(self, access: Node, varies: Varies) -> None:
        pointer, size = access.pointer, self.module.layout.size_of(access.accessed_type)
        array = self.arrays[pointer.array or ""]
        offsets, care = self.result.addresses[access] = self._addresses(access)
        lanes = np.flatnonzero(care.any(axis=1)).tolist()
        spans = [offsets[lane, care[lane], None] + np.arange(size) for lane in lanes]
        width = self.shuffle_width if varies <= self.together and pointer.array not in self.in_memory else 1
        if access.opcode == "store":
            self._store(access, array, dict(zip(lanes, spans, strict=True)), width, varies)
            return
        for lane, span in zip(lanes, spans, strict=True):
            if self._forward((access, lane), array, span, width, varies):
                continue
            if access.stands_for:
                self.not_carried.add(access.stands_for)
            else:
                array.is_read = True
                self.needed |= set(array.writer[span].ravel().tolist()) - {-1}
                self._add_to_chunk(access, lane, array, size)

    def _forward(self, lane: Lane, array: _Array, span: Numbers, width: int, varies: Varies) -> bool:
        """`span` has the bytes that each thread wants."""
        access, size = lane[0], span.shape[1]
        care = self.result.addresses[access].care[lane[1]]
        writers, owners = array.writer[span], array.owner[span]
        is_unwritten = (owners == _UNWRITTEN).all(axis=1)
        is_whole = ((writers == writers[:, :1]) & (owners >= 0) & (array.start[span] == span[:, :1])).all(axis=1)
        is_near = owners[:, 0] // width == self.threads[care] // width
        if not (is_number(access.accessed_type) and (is_unwritten | is_whole & is_near).all()):
            return False
        writer, owner = np.full(len(care), -1), np.zeros(len(care), int)
        writer[care], owner[care] = np.where(is_unwritten, -1, writers[:, 0]), owners[:, 0]
        numbers = sorted(set(writer.tolist()) - {-1})
        from_others = set(writer[owner != self.threads].tolist()) - {-1}
        if len(numbers) > _MOST_SOURCES or len(from_others) > _MOST_SHUFFLES:
            return False
        sources = [Source(self.registers[n], writer == n, owner, n not in from_others) for n in numbers]
        remote = [source for source in sources if not source.is_own]
        if any(self.module.layout.size_of(source.register[0].accessed_type) != size for source in sources):
            return False
        self.result.sources[lane] = sources
        if remote:
            self.result.exchanges = max(self.result.exchanges, varies)
            keys = ((source.register, source.owners[source.takers].tobytes()) for source in remote)
            self.shuffles[access.pointer.array or ""].update(keys)
        return True

    def _store(self, store: Node, array: _Array, spans: dict[int, Numbers], width: int, varies: Varies) -> None:
        assert store.mask
        care, is_conditional = self.result.addresses[store].care, bool(store.mask.conditions)
        everything = np.concatenate([span.ravel() for span in spans.values()] or [np.zeros(0, int)])
        overlaps = len(np.unique(everything)) < len(everything)
        self.stored[store.pointer.array or ""] += 0 if store.stands_for else len(spans)
        array.change()
        for lane, span in spans.items():
            number = len(self.registers)
            self.registers.append((store, lane))
            is_held = is_number(store.accessed_type)
            if is_conditional:
                self.beneath[number] = set(array.writer[span].ravel().tolist()) - {-1}
                is_held = not overlaps and self._forward((store, lane), array, span, width, varies)
            array.writer[span], array.start[span] = number, span[:, :1]
            array.owner[span] = self.threads[care[lane], None] if is_held else _UNKNOWN

    def _add_to_chunk(self, load: Node, lane: int, array: _Array, size: int) -> None:
        offsets, care = (table[lane] for table in self.result.addresses[load])
        wanted, width = offsets[care], WIDEST_ACCESS if is_number(load.accessed_type) else 1
        while width > 1 and ((wanted - wanted[0]) % width).any():
            width //= 2
        offset = int(wanted[0]) % width if width > size and wanted[0] % size == 0 else 0
        assert load.mask
        is_settled = load.pointer.array not in self.unsettled[load]
        key = (
            array,
            array.version,
            load.type,
            (wanted - offset).tobytes(),
            care.tobytes(),
            is_settled or (load.mask.conditions, lane if load.mask.conditions else 0),
        )
        chunk = self.chunks.setdefault(key, Chunk(is_settled))
        chunk.used.add(offset)
        self.result.chunks[load, lane] = chunk, offset

    # Barriers

    def _written_around(self) -> dict[Node, set[str]]:
        """For each step, the arrays that are written between the barriers before and after it."""
        intervals: dict[Node, int] = {}
        written: list[set[str]] = [set()]

        def visit(steps: list[Step]) -> None:
            for step in steps:
                if not isinstance(step, Node):
                    first = written[-1]
                    visit(step.body)
                    last = written[-1]
                    first |= last  # the end of one round runs with the start of the next
                    written[:] = [first if own is last else own for own in written]
                elif step.opcode == "barrier":
                    written.append(set())
                else:
                    intervals[step] = len(written) - 1
                    written[-1].update(
                        name for name, _, writes in self._touched(step) if writes and not step.stands_for
                    )

        visit(self.program.steps)
        return {step: written[interval] for step, interval in intervals.items()}

    def finish(self) -> Forwarding:
        seen = self.needed.union(*(array.across_rounds for array in self.arrays.values() if array.is_read))
        lanes = (self.registers[number] for number in reachable(seen, self.beneath.__getitem__))
        self.result.stores = {lane for lane in lanes if not lane[0].stands_for}
        self._remaining = {access for access, _ in (*self.result.stores, *self.result.chunks)}
        self._keep_barriers()
        return self.result

    def _accesses(self, node: Node) -> set[tuple[str, bool]]:
        """Those that remain, each with whether it writes."""
        if node.is_known_access and node not in self._remaining:
            return set()
        unnamed = [
            pointer for pointer, _, _ in pointers_of(self.module, node) if may_be_local(pointer) and not pointer.array
        ]
        return {(name, writes) for name, _, writes in self._touched(node)} | ({("", True)} if unnamed else set())

    def _keep_barriers(self) -> None:
        """A barrier stays if what follows it conflicts with something since the last one that stayed."""
        before: set[tuple[str, bool]] = set()
        after: set[tuple[str, bool]] = set()
        candidate: Node | None = None
        for step in self.program.steps:
            if isinstance(step, Node) and step.opcode == "barrier":
                before, after, candidate = before | after, set(), step
                if step.number & _BEYOND_LOCAL:
                    self.result.barriers.add(step)
                    before = set()
                continue
            own = set().union(*map(self._accesses, nodes_in([step])))
            after |= own
            if candidate and any(
                (name, True) in before or (writes and (name, False) in before) for name, writes in own
            ):
                self.result.barriers.add(candidate)
                before = set()
            if isinstance(step, Loop):
                self._keep_in_loop(step, Varies.NEVER)

    def _keep_in_loop(self, loop: Loop, varies: Varies) -> None:
        """Its barriers may order what stands before or after it too."""
        varies = max(varies, loop.varies)
        for step in loop.body:
            if isinstance(step, Loop):
                self._keep_in_loop(step, varies)
            elif isinstance(step, Node) and step.opcode == "barrier":
                self.result.barriers.add(step)
                self.result.exchanges = max(self.result.exchanges, varies)
