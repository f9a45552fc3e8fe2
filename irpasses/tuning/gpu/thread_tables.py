"""Turns a table with a number or a flag for each thread into a few instructions on the thread's id."""

import numpy as np

from irpasses.ir import I1, I32, IntType, Value, integer
from irpasses.spmd.geometry import Geometry, emit_query
from irpasses.tuning.gpu.tables import Flags, Numbers
from irpasses.tuning.gpu.thread_code import FALSE, TRUE, ThreadCode

_WORD = 32
_LARGEST_TERM = 1 << 24
_Terms = tuple[int, ...]
"""What each bit of the thread's id adds."""


class ThreadTables:
    """Tables are given with the threads that `care`. Any other may get any value."""

    def __init__(self, code: ThreadCode, threads: int) -> None:
        self.code, self.count, self._threads = code, threads, np.arange(threads)
        self._bits = self._threads[:, None] >> np.arange(threads.bit_length() - 1) & 1
        own = emit_query(code.module, code.entry, Geometry.LOCAL_ID, 0)
        own.result_attributes["range"] = f"({own.type} 0, {threads})"
        self.id = code.entry.resize(own, I32)
        self._alive = np.ones(threads, bool)
        self._made: dict[object, Value] = {}
        self._flags: dict[Value, Flags] = {TRUE: np.ones(threads, bool), FALSE: np.zeros(threads, bool)}
        self._fits: dict[tuple[bytes, bytes], tuple[_Terms, int] | None] = {}

    def keep_only(self, threads: Flags) -> Value:
        """Gives the test for them. No other may go on, so none cares about any later flag."""
        test, self._alive = self.flag(threads), threads
        self._made = {key: made for key, made in self._made.items() if made is not test}
        return test

    def flag(self, flags: Flags, care: Flags | None = None) -> Value:
        key = flags.tobytes(), None if care is None else care.tobytes()
        if key not in self._made:
            self._made[key] = self._flag(flags, self._alive if care is None else care & self._alive)
        return self._made[key]

    def _flag(self, flags: Flags, care: Flags) -> Value:
        wanted = flags[care]
        if wanted.all() or not wanted.any():
            return TRUE if wanted.all() else FALSE
        if not care.all():
            simple = (bit == holds for bit in self._bits.T for holds in (0, 1))
            flags = next(
                (bit for bit in (*simple, self._threads >= (flags & care).argmax()) if (bit[care] == wanted).all()),
                flags & care,
            )
        key = flags.tobytes()
        if key not in self._made:
            self._made[key] = self._test(flags)
            self._flags[self._made[key]] = flags
        return self._made[key]

    def flags_of(self, value: Value) -> Flags | None:
        """The table, if `flag` has made `value`."""
        return self._flags.get(value)

    def _test(self, flags: Flags) -> Value:
        builder, count = self.code.entry, int(flags.sum())
        if flags[:count].all():
            return builder.icmp("ult", self.id, count)
        if flags[-count:].all():
            return builder.icmp("uge", self.id, len(flags) - count)
        members = self._threads[flags]
        ones, zeros = int(np.bitwise_and.reduce(members)), ~int(np.bitwise_or.reduce(members))
        if ((self._threads & (ones | zeros) == ones) == flags).all():
            return builder.icmp("eq", builder.binary("and", self.id, ones | zeros), ones)
        words = [sum(1 << int(n) for n in np.flatnonzero(flags[at : at + _WORD])) for at in range(0, len(flags), _WORD)]
        word: Value = integer(I32, words[0])
        for number, following in enumerate(words[1:], 1):
            if following != words[number - 1]:
                word = builder.select(builder.icmp("uge", self.id, number * _WORD), integer(I32, following), word)
        if "bit" not in self._made:
            self._made["bit"] = builder.binary("shl", integer(I32, 1), builder.binary("and", self.id, _WORD - 1))
        return builder.icmp("ne", builder.binary("and", self._made["bit"], word), 0)

    def formula(self, numbers: Numbers, care: Flags, type_: IntType) -> Value | None:
        """If `numbers` is a constant plus a term for each bit of the id, as most indices are."""
        wanted = numbers[care]
        first = int(wanted[0]) if len(wanted) else 0
        if type_ == I1:
            return self.flag(numbers != 0, care)
        key = (wanted - first).tobytes(), care.tobytes()
        if key not in self._fits:
            self._fits[key] = self._fit(wanted - first, care)
        if not (fit := self._fits[key]):
            return None
        terms, constant = fit
        return self.code.plus(self._sum(terms, type_) if any(terms) else None, first + constant, type_)

    def _fit(self, wanted: Numbers, care: Flags) -> tuple[_Terms, int] | None:
        threads, bits = self._threads[care], self._bits[care]
        if not wanted.any():
            return (), 0
        if wanted.min() < -_LARGEST_TERM or wanted.max() > _LARGEST_TERM:
            return None
        # One slope for all bits is the cheapest, and is shared by the most tables.
        terms = wanted[1] // (threads[1] - threads[0]) << np.arange(bits.shape[1])
        if ((bits - bits[0]) @ terms != wanted).any():
            terms = np.rint(np.linalg.lstsq(bits - bits[0], wanted, rcond=None)[0]).astype(np.int64)
        if ((bits - bits[0]) @ terms != wanted).any() or np.abs(terms).max() > _LARGEST_TERM:
            return None
        return tuple(terms.tolist()), -int(bits[0] @ terms)

    def _sum(self, terms: _Terms, type_: IntType) -> Value:
        if (terms, type_) in self._made:
            return self._made[terms, type_]
        builder, total, start = self.code.entry, None, 0
        for end in range(1, len(terms) + 1):
            if end < len(terms) and terms[end] == 2 * terms[end - 1]:
                continue
            if terms[start]:
                field = builder.binary("and", builder.binary("lshr", self.id, start), (1 << end - start) - 1)
                part = builder.binary("mul", field, terms[start], "nsw")
                total = builder.binary("add", total, part, "nsw") if total else part
            start = end
        assert total
        made = self._made[terms, type_] = builder.resize(total, type_, signed=True)
        common = int(np.bitwise_or.reduce(terms))
        self.code.zeros[made] = (common & -common).bit_length() - 1
        return made

    def number(self, numbers: Numbers, care: Flags, type_: IntType) -> Value:
        """Any table: bit by bit if it has no formula."""
        if found := self.formula(numbers, care, type_):
            return found
        total: Value = integer(type_, 0)
        for bit in range(type_.bits if numbers.min() < 0 else int(numbers.max()).bit_length()):
            is_set = self.flag(numbers >> bit & 1 == 1, care)
            total = self.code.add(total, self.code.select(is_set, integer(type_, 1 << bit), integer(type_, 0)))
        return total

    def source_thread(self, sources: Numbers, care: Flags, width: int) -> Value:
        """The operand of a shuffle among `width` threads, which ignores its higher bits."""
        key = "source", sources[care].tobytes(), care.tobytes()
        return self.code.once(key, lambda: self._source_thread(sources, care, width))

    def _source_thread(self, sources: Numbers, care: Flags, width: int) -> Value:
        own, wanted = self._threads[care], sources[care]
        for opcode, distances in ("add", wanted - own), ("xor", wanted ^ own):
            if len(set(wanted % width)) > 1 and len(found := set(distances % width)) == 1:
                return self.code.emit(opcode, I32, self.id, integer(I32, int(found.pop())))
        return self.number(sources % width, care, I32)
