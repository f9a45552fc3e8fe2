"""Writes the known accesses of local arrays: as moves between registers where they are forwarded, else to memory."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from irpasses.ir import I8, I32, I64, ArrayType, IntType, Type, Value, VectorType, integer, undef
from irpasses.scopes.variables import add_local_variable
from irpasses.spmd.warps import emit_shuffle
from irpasses.tuning.gpu.accesses import Access, Accesses, runs
from irpasses.tuning.gpu.choices import Choices
from irpasses.tuning.gpu.forwarding import WIDEST_ACCESS, Chunk, Forwarding, Lane, Source, is_number
from irpasses.tuning.gpu.group_program import GroupProgram, Node
from irpasses.tuning.gpu.padding import Padding, choose_padding
from irpasses.tuning.gpu.tables import Flags, Numbers
from irpasses.tuning.gpu.thread_code import TRUE


class LocalArrays:
    """`offset_of(node, lane)` computes the offset of a known pointer as the kernel does."""

    def __init__(
        self,
        choices: Choices,
        program: GroupProgram,
        forwarding: Forwarding,
        threads: int,
        warp: int,
        offset_of: Callable[[Node, int], Value],
    ) -> None:
        self.choices, self.tables, self.code = choices, choices.tables, choices.code
        self.forwarding, self.offset_of = forwarding, offset_of
        self.width, self.groups = min(threads, warp), max(warp // threads, 1)
        self.accesses = Accesses(self.code)
        self.registers: dict[Lane, Value] = {}
        self.paddings = {name: self._padding(name, size) for name, size in program.arrays.items()}
        self.variables: dict[str, Value] = {}

    def variable(self, name: str) -> Value:
        """The thread code's own copy, which is aligned for the widest access."""
        if name not in self.variables:
            module = self.code.module
            align = max(int(module.globals[name].placement.get("align", 1)), WIDEST_ACCESS)
            type_ = ArrayType(self.paddings[name].size, I8)
            self.variables[name] = add_local_variable(module, name, type_, align).ref
            self.code.zeros[self.variables[name]] = WIDEST_ACCESS.bit_length() - 1
        return self.variables[name]

    def _padding(self, name: str, size: int) -> Padding:
        size_of, patterns, seen = self.code.module.layout.size_of, [], set()
        may_move = name not in self.forwarding.irregular
        for lane in (*self.forwarding.chunks, *sorted(self.forwarding.stores, key=lambda s: (s[0].serial, s[1]))):
            access, (chunk, start) = lane[0], self.forwarding.chunks.get(lane, (None, 0))
            if access.pointer.array != name or (chunk and chunk in seen):
                continue
            seen.add(chunk)
            (offsets, care), width = self._addresses(lane), size_of(access.accessed_type)
            may_move &= bool((offsets[care] % WIDEST_ACCESS + width <= WIDEST_ACCESS).all())
            span = _span(chunk, start, width) if chunk else range(width)
            patterns.append((self._in_one_warp(offsets, care) - start + span.start, span.stop - span.start))
        return choose_padding(size, patterns, self.groups, may_move)

    def _addresses(self, lane: Lane) -> tuple[Numbers, Flags]:
        offsets, care = self.forwarding.addresses[lane[0]]
        return offsets[lane[1]], care[lane[1]]

    def _in_one_warp(self, offsets: Numbers, care: Flags) -> Numbers:
        first = int(care.argmax()) // self.width * self.width
        return offsets[first : first + self.width][care[first : first + self.width]]

    # Registers

    def _fetch(self, wanted: Sequence[tuple[Sequence[Source], Type]]) -> list[Value]:
        """Each thread's values, from its own registers or by shuffles."""
        shuffles: list[list[Source]] = []
        for source in (source for sources, _ in wanted for source in sources if not source.is_own):
            shared = next((own for own in shuffles if all(self._may_share(source, other) for other in own)), None)
            shuffles.append([source]) if shared is None else shared.append(source)
        received: dict[int, Value] = {}
        for shared in shuffles:
            type_ = shared[0].register[0].accessed_type
            given = self._choose([(source.givers, self._held(source, type_)) for source in shared], type_)
            takers, owners = shared[0].takers, shared[0].owners
            for source in shared[1:]:
                takers, owners = takers | source.takers, np.where(source.takers, source.owners, owners)
            value = self._shuffle(given, owners, takers)
            received |= dict.fromkeys(map(id, shared), value)

        def part(source: Source, type_: Type) -> tuple[Flags, Value]:
            return source.takers, self._cast("bitcast", received.get(id(source)) or self._held(source, type_), type_)

        return [self._choose([part(source, type_) for source in sources], type_) for sources, type_ in wanted]

    @staticmethod
    def _may_share(first: Source, second: Source) -> bool:
        """In one shuffle, each thread gives one value and takes one."""
        is_alike = first.register[0].accessed_type == second.register[0].accessed_type
        return is_alike and not (first.takers & second.takers).any() and not (first.givers & second.givers).any()

    def _held(self, source: Source, type_: Type) -> Value:
        return self._cast("bitcast", self.registers[source.register], type_)

    def _cast(self, opcode: str, value: Value, type_: Type) -> Value:
        return value if value.type == type_ else self.code.emit(opcode, type_, value)

    def _choose(self, parts: Sequence[tuple[Flags, Value]], type_: Type) -> Value:
        if not parts:
            return undef(type_)
        care, chosen = parts[0]
        for threads, value in parts[1:]:
            care = care | threads
            chosen = self.choices.select(self.tables.flag(threads, care), value, chosen)
        return chosen

    def _shuffle(self, value: Value, owners: Numbers, takers: Flags) -> Value:
        code, owner = self.code, self.tables.source_thread(owners, takers, self.width)
        number = self._cast("bitcast", value, IntType(code.module.layout.bits_of(value.type)))

        def word(part: Value) -> Value:
            shuffle = code.once((part, owner), lambda: emit_shuffle(code.module, code.builder, part, owner, self.width))
            code.transactions[shuffle] = 1
            return shuffle

        if number.type != I64:
            moved = self._cast("trunc", word(self._cast("zext", number, I32)), number.type)
            return self._cast("bitcast", moved, value.type)
        pair = self._cast("bitcast", value, VectorType(2, I32))
        halves = [word(code.emit("extractelement", I32, pair, integer(I32, half))) for half in range(2)]
        return self._cast("bitcast", code.once((*halves,), lambda: code.builder.join(pair.type, halves)), value.type)

    # Memory

    def _access(self, lane: Lane, shift: int = 0) -> Access:
        """At `shift` bytes from the lane's address, in the same chunk."""
        access, code, (offsets, care) = lane[0], self.code, self._addresses(lane)
        name, index_type = access.pointer.array or "", code.module.layout.index_type()
        padding = self.paddings[name]
        offset = self.tables.formula(padding.moved(offsets), care, index_type)
        if offset is None:
            offset = self.offset_of(access.pointer, lane[1])
            if padding.period:
                gaps = code.emit("udiv", index_type, offset, integer(index_type, padding.period))
                offset = code.add(offset, code.emit("mul", index_type, gaps, integer(index_type, WIDEST_ACCESS)))
        pointer = code.add(code.add(self.variable(name), offset), integer(index_type, shift))
        common = int(np.bitwise_or.reduce(offsets[care] + shift)) | WIDEST_ACCESS
        samples = padding.in_warp(self._in_one_warp(offsets, care) + shift, self.groups)
        return Access(pointer, access.accessed_type, common & -common, samples)

    def load(self, loads: Sequence[Node], lane: int, runs_here: Callable[[], Value]) -> list[Value]:
        """The loads share one mask, which `runs_here` tests."""
        forwarded = [load for load in loads if (load, lane) in self.forwarding.sources]
        fetched = iter(self._fetch([(self.forwarding.sources[load, lane], load.type) for load in forwarded]))
        return [next(fetched) if load in forwarded else self._read(load, lane, runs_here) for load in loads]

    def _read(self, load: Node, lane: int, runs_here: Callable[[], Value]) -> Value:
        """Where it can, it loads whatever the conditions, so that lanes under different ones share the load."""
        if (load, lane) not in self.forwarding.chunks:
            return undef(load.type)
        code, (chunk, offset) = self.code, self.forwarding.chunks[load, lane]
        span = _span(chunk, offset, code.module.layout.size_of(load.type))
        condition = code.all_of(
            [self.tables.flag(self._addresses((load, lane))[1]), TRUE if chunk.is_settled else runs_here()]
        )

        def read() -> list[Value]:
            return self.accesses.vector([self._access((load, lane), span.start - offset)] * len(span))

        return code.once((chunk, span, condition), lambda: code.either(condition, read))[span.index(offset)]

    def store(self, stores: Sequence[tuple[Lane, Value, Value]]) -> None:
        """Each comes with its value and its condition. No two stores write the same byte."""
        code = self.code
        neighbours: dict[Value, dict[object, dict[int, tuple[Lane, Value]]]] = defaultdict(lambda: defaultdict(dict))
        for lane, value, condition in stores:
            if not (care := self._addresses(lane)[1]).any():
                continue
            (kept,) = self._fetch([(self.forwarding.sources.get(lane, []), value.type)])
            self.registers[lane] = self.choices.select(condition, value, kept)
            if lane in self.forwarding.stores:
                wanted, runs_here = self._addresses(lane)[0][care], code.all_of([self.tables.flag(care), condition])
                pattern = lane[0].pointer.array, value.type, (wanted - wanted[0]).tobytes(), care.tobytes()
                neighbours[runs_here][pattern][int(wanted[0])] = lane, value
        for condition, patterns in neighbours.items():
            code.either(condition, partial(self._write, list(patterns.values())))

    def _write(self, patterns: list[dict[int, tuple[Lane, Value]]]) -> list[Value]:
        for by_offset in patterns:
            accesses = {at: self._access(lane)._replace(value=value) for at, (lane, value) in by_offset.items()}
            type_ = next(iter(accesses.values())).type
            for run in runs(accesses, self.code.module.layout.size_of(type_), partial(_is_aligned, accesses)):
                self.accesses.vector([accesses[offset] for offset in run])
        return []


def _is_aligned(accesses: dict[int, Access], start: int, width: int) -> bool:
    return accesses[start].align >= width and is_number(accesses[start].type)


def _span(chunk: Chunk, offset: int, size: int) -> range:
    """The offsets of the elements that are loaded together with the one at `offset`."""
    if not chunk.is_settled:
        return next(run for run in runs(chunk.used, size, lambda start, width: start % width == 0) if offset in run)
    first, last, width = min(chunk.used), max(chunk.used), size
    while first // width != last // width:
        width *= 2
    return range(first // width * width, first // width * width + width, size)
