"""Selects that depend on the thread alone. Knowing their tables lets chains of them collapse.

A sorting network gains the most: a thread keeps one end of each pair and passes on the other, so that a step with
its exchange is a minimum, a maximum and one shuffle.
"""

from typing import NamedTuple

import numpy as np

from irpasses.ir import I1, Instruction, IntType, Value
from irpasses.tuning.gpu.tables import Flags
from irpasses.tuning.gpu.thread_tables import ThreadTables


class _Choice(NamedTuple):
    threads: Flags
    theirs: Value
    others: Value

    def flipped(self) -> "_Choice":
        return _Choice(~self.threads, self.others, self.theirs)


class Choices:
    def __init__(self, tables: ThreadTables) -> None:
        self.tables, self.code = tables, tables.code
        self._made: dict[Value, _Choice] = {}
        self._orders: dict[tuple[Value, Value], tuple[str, tuple[Value, Value], bool]] = {}
        """For the two extrema of a pair: its comparison, the pair, and whether the maximum is the first."""

    def select(self, condition: Value, if_true: Value, if_false: Value) -> Value:
        if (threads := self.tables.flags_of(condition)) is not None:
            return self._choose(threads, if_true, if_false)
        return self._extremum(condition, if_true, if_false) or self.code.select(condition, if_true, if_false)

    def _choose(self, threads: Flags, theirs: Value, others: Value) -> Value:
        leaves: dict[Value, Flags] = {}
        for value, where in (theirs, threads), (others, ~threads):
            inner = self._made.get(value)
            for leaf, own in (
                [(inner.theirs, inner.threads), (inner.others, ~inner.threads)] if inner else [(value, where)]
            ):
                if (own & where).any():
                    leaves[leaf] = leaves.get(leaf, False) | own & where
        if len(leaves) <= 2:
            (theirs, threads), others = next(iter(leaves.items())), next(reversed(leaves))
        if not threads[0]:
            threads, theirs, others = ~threads, others, theirs
        if (theirs, others) in self._orders and not threads.all():
            chosen = self._either_end(threads, *self._orders[theirs, others])
        else:
            chosen = self.code.select(self.tables.flag(threads), theirs, others)
        if chosen not in (theirs, others):
            self._made[chosen] = _Choice(threads, theirs, others)
        return chosen

    def _extremum(self, condition: Value, if_true: Value, if_false: Value) -> Value | None:
        """(a < b) == ascending ? a : b    =>    ascending ? min(a, b) : max(a, b)"""
        inverts = np.zeros(self.tables.count, bool)
        while isinstance(condition, Instruction) and condition.opcode == "xor":
            known = [self.tables.flags_of(operand) for operand in condition.operands]
            if (flags := known[0] if known[1] is None else known[1]) is None:
                return None
            inverts, condition = inverts ^ flags, condition.operands[known[1] is None]
        if not (
            isinstance(condition, Instruction) and condition.opcode == "icmp" and isinstance(if_true.type, IntType)
        ):
            return None
        if condition.predicate in ("eq", "ne") or {*condition.operands} != {if_true, if_false}:
            return None
        takes_least = (condition.predicate[1] == "l") == (condition.lhs == if_true)
        pair = self._unordered(*condition.operands)
        least, most = (self._intrinsic(f"{condition.predicate[0]}{end}", pair) for end in ("min", "max"))
        self._orders[least, most] = f"{condition.predicate[0]}lt", pair, False
        self._orders[most, least] = f"{condition.predicate[0]}lt", pair, True
        return self._choose(inverts ^ takes_least, least, most)

    def _either_end(self, threads: Flags, predicate: str, pair: tuple[Value, Value], is_most: bool) -> Value:
        """Both ends of a pair then take one comparison and two selects, not two extrema and two selects."""
        is_less = self.code.emit("icmp", I1, *pair, flags=(predicate,))
        differs = self.code.emit("xor", I1, is_less, self.tables.flag(threads))
        return self.code.select(differs, *(pair if is_most else pair[::-1]))

    def operands_of(self, callee: str, operands: list[Value]) -> list[Value]:
        """Those of a call, with fewer selects if their order does not matter."""
        is_extremum = callee.startswith(("llvm.smin.", "llvm.smax.", "llvm.umin.", "llvm.umax."))
        return [*self._unordered(*operands[:2]), *operands[2:]] if is_extremum else operands

    def _unordered(self, left: Value, right: Value) -> tuple[Value, Value]:
        """{p ? x : a, p ? b : x}    =>    {x, p ? b : a}"""
        if left in self._made and right in self._made:
            for first in (self._made[left], self._made[left].flipped()):
                for second in (self._made[right], self._made[right].flipped()):
                    if first.theirs == second.others and (first.threads == second.threads).all():
                        return first.theirs, self._choose(first.threads, second.theirs, first.others)
        return left, right

    def _intrinsic(self, name: str, pair: tuple[Value, Value]) -> Value:
        code, type_ = self.code, pair[0].type
        function = code.module.declare(f"llvm.{name}.{type_}", type_, [type_, type_])
        return code.once((name, *pair), lambda: code.builder.call(function, pair))
