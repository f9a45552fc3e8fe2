"""Writes one thread's instructions, each only once, and keeps addresses as a base and a constant."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from functools import reduce
from typing import Any, TypeVar

from irpasses.ir import (
    I1,
    I8,
    Block,
    Builder,
    Call,
    Function,
    Instruction,
    IntType,
    Module,
    PointerType,
    Type,
    Value,
    int_value,
    integer,
)
from irpasses.ir.values import Attributes, is_undefined, zero

TRUE: Value = integer(I1, 1)
FALSE: Value = integer(I1, 0)
_POISON_FLAGS = frozenset({"nsw", "nuw", "nusw", "inbounds", "exact", "disjoint", "nneg", "samesign"})
_ALL_BITS = 64
_Result = TypeVar("_Result")
_MISSING = object()


def _trailing_zeros(number: int) -> int:
    return (number & -number).bit_length() - 1 if number else _ALL_BITS


class TooLarge(Exception):
    pass


class ThreadCode:
    """An operation may run for a lane that is masked off, so none carries a promise that would make it poison."""

    def __init__(self, module: Module, function: Function, most_operations: float) -> None:
        """It replaces the body of `function`."""
        self.module, self.function, self._room = module, function, most_operations
        self.entry = Builder(Block("entry"))
        """For what depends on the thread alone."""
        self.builder = Builder(Block())
        function.blocks = [self.entry.block, self.builder.block]
        self.weight = 1.0
        self.weights = dict.fromkeys(function.blocks, self.weight)
        """How often each block is guessed to run."""
        self.transactions: dict[Instruction, float] = {}
        """What each access or shuffle costs a warp, in cycles of the load and store unit."""
        self.zeros: dict[Value, int] = {}
        """How many low bits are known to be clear."""
        self._known: dict[Hashable, Any] = {}
        self._journal: list[tuple[Hashable, Any]] = []
        self._sums: dict[Value, tuple[Value, Value]] = {}

    # What has been computed

    def recall(self, key: Hashable) -> Any:
        return self._known.get(key)

    def remember(self, key: Hashable, value: _Result) -> _Result:
        """Until the end of the branch or the loop that is being written."""
        self._journal.append((key, self._known.get(key, _MISSING)))
        self._known[key] = value
        return value

    def once(self, key: Hashable, make: Callable[[], _Result]) -> _Result:
        known: _Result | None = self._known.get(key)
        if known is not None:
            return known
        self._room -= 1
        if self._room < 0:
            raise TooLarge
        return self.remember(key, make())

    @contextmanager
    def scope(self, weight: float = 1) -> Iterator[None]:
        start, outer = len(self._journal), self.weight
        self.weight *= weight
        yield
        self.weight = outer
        while len(self._journal) > start:
            key, old = self._journal.pop()
            if old is _MISSING:
                del self._known[key]
            else:
                self._known[key] = old

    # Control flow

    def enter(self, block: Block) -> None:
        self.function.blocks.append(block)
        self.weights[block] = self.weight
        self.builder = Builder(block)

    def seal(self) -> None:
        self.builder.ret()
        self.entry.jump(self.function.blocks[1])

    def either(
        self,
        condition: Value,
        then: Callable[[], Sequence[Value]],
        otherwise: Callable[[], Sequence[Value]] | None = None,
        weights: tuple[float, float] = (1, 1),
    ) -> list[Value]:
        """The results of one of two pieces of code. Without `otherwise` they may be zero."""
        if condition == TRUE:
            return list(then())
        arms, join, ends = [Block(), Block()], Block(), []
        self.builder.branch(condition, arms[0], arms[1] if otherwise else join)
        results: list[Sequence[Value]] = []
        skipping = self.builder.block
        for block, arm, weight in zip(arms, (then, otherwise), weights, strict=True):
            if arm is None:
                # For `undef`, LLVM would put the result of some other load, and so wait for that.
                results.append([zero(value.type) for value in results[0]])
                ends.append(skipping)
                continue
            with self.scope(weight):
                self.enter(block)
                results.append(arm())
                ends.append(self.builder.jump(join).block)
        self.enter(join)
        merged: dict[tuple[Value, Value], Value] = {}
        for pair in zip(results[0], results[1], strict=True):
            if pair not in merged:
                is_same = pair[0] == pair[1]
                merged[pair] = pair[0] if is_same else self.builder.phi(pair[0].type, *zip(pair, ends, strict=True))
        return [merged[pair] for pair in zip(results[0], results[1], strict=True)]

    # Operations

    def emit(self, opcode: str, type_: Type, *operands: Value, flags: tuple[str, ...] = ()) -> Value:
        key = (opcode, type_.text, operands, flags)
        return self.once(key, lambda: self.builder.emit(opcode, type_, *operands, flags=flags))

    def repeat(self, instruction: Instruction, operands: Sequence[Value]) -> Instruction:
        """A copy of `instruction` on other operands."""
        twin = instruction.copy()
        twin.operands, twin.name, twin.flags = list(operands), "", plain_flags(instruction.flags)
        twin.metadata = {kind: node for kind, node in twin.metadata.items() if kind == "fpmath"}
        if isinstance(twin, Call):
            twin.tail = ""
            callee = self.module.functions[twin.callee]
            promises: list[Attributes] = [twin.result_attributes, *twin.argument_attributes, callee.result_attributes]
            for attributes in (*promises, *(argument.attributes for argument in callee.arguments)):
                attributes.discard("noundef")
        return self.builder.insert(twin)

    def select(self, condition: Value, if_true: Value, if_false: Value) -> Value:
        if condition == TRUE or if_true == if_false or is_undefined(if_false):
            return if_true
        if condition == FALSE or is_undefined(if_true):
            return if_false
        if (if_true, if_false) == (TRUE, FALSE):
            return condition
        return self.emit("select", if_true.type, condition, if_true, if_false)

    def all_of(self, conditions: Sequence[Value]) -> Value:
        """A condition may be poison where an earlier one fails."""
        return reduce(lambda a, b: self.select(a, b, FALSE), dict.fromkeys(conditions), TRUE)

    def any_of(self, conditions: Sequence[Value]) -> Value:
        return reduce(lambda a, b: b if a == FALSE else self.select(a, TRUE, b), dict.fromkeys(conditions), FALSE)

    def negated(self, condition: Value) -> Value:
        known = int_value(condition)
        return self.emit("xor", I1, condition, TRUE) if known is None else integer(I1, 1 - known)

    # Integers and addresses

    def split(self, value: Value) -> tuple[Value | None, int]:
        """`value` as a base, if it has one, plus a constant."""
        if (parts := self._sums.get(value)) and (offset := int_value(parts[1])) is not None:
            return parts[0], offset
        number = int_value(value)
        return (value, 0) if number is None else (None, number)

    def zeros_of(self, value: Value) -> int:
        number = int_value(value)
        return self.zeros.get(value, 0) if number is None else _trailing_zeros(number)

    def _sum(self, left: Value, right: Value) -> Value:
        if isinstance(left.type, PointerType):
            total: Value = self.once(("ptradd", left, right), lambda: self.builder.gep(I8, left, right, inbounds=False))
        else:
            total = self.emit("add", left.type, left, right)
        self._sums[total], self.zeros[total] = (left, right), min(self.zeros_of(left), self.zeros_of(right))
        return total

    def plus(self, base: Value | None, offset: int, type_: Type) -> Value:
        number = integer(self.module.layout.index_type() if isinstance(type_, PointerType) else type_, offset)
        return number if base is None else base if int_value(number) == 0 else self._sum(base, number)

    def add(self, left: Value, right: Value) -> Value:
        (a, first), (b, second) = self.split(left), self.split(right)
        return self.plus(self._sum(a, b) if a and b else a or b, first + second, left.type)

    def arithmetic(self, opcode: str, type_: IntType, operands: Sequence[Value]) -> Value | None:
        """Moves constant terms outwards, so that lanes with neighbouring indices share one base."""
        if opcode == "add":
            return self.add(operands[0], operands[1])
        (base, offset), number = self.split(operands[0]), int_value(operands[-1])
        if opcode == "sub":
            other, less = self.split(operands[1])
            return self.plus(
                self.emit("sub", type_, base or integer(type_, 0), other) if other else base, offset - less, type_
            )
        if opcode == "mul" and number is None:
            product = self.emit("mul", type_, *operands)
            self.zeros[product] = sum(map(self.zeros_of, operands))
            return product
        if base is None or (number is None and len(operands) > 1):
            return None
        number, zeros = number or 0, self.zeros_of(base)
        if opcode == "shl" and 0 <= number < type_.bits:
            opcode, number = "mul", 1 << number
        if opcode == "mul":
            return self._scaled(
                "mul", type_, (base, integer(type_, number)), zeros + _trailing_zeros(number), offset * number
            )
        if opcode == "xor" and number == -1:
            return self._scaled("xor", type_, (base, operands[1]), 0, -offset)
        if opcode == "trunc":
            return self._scaled("trunc", type_, (base,), zeros, offset)
        # A constant that fits in the base's clear bits causes no carry.
        assert isinstance(base.type, IntType)
        zeros = min(zeros, base.type.bits - 1)
        low = offset % (1 << zeros)
        if opcode in ("sext", "zext"):
            return self._scaled(opcode, type_, (self.plus(base, offset - low, base.type),), zeros, low)
        if opcode == "and" or (opcode in ("lshr", "ashr") and 0 <= number < type_.bits):
            high = (self.plus(base, offset - low, type_), operands[1])
            if opcode == "and":
                return self._scaled(opcode, type_, high, max(zeros, _trailing_zeros(number)), low & number)
            return self._scaled(opcode, type_, high, max(zeros - number, 0), low >> number)
        return None

    def _scaled(self, opcode: str, type_: Type, operands: tuple[Value, ...], zeros: int, offset: int) -> Value:
        base = self.emit(opcode, type_, *operands)
        self.zeros[base] = zeros
        return self.plus(base, offset, type_)

    def is_aligned(self, pointer: Value, alignment: int) -> Value:
        """Tests only the terms that may be misaligned, which are mostly the same for many accesses."""
        index_type, pending = self.module.layout.index_type(), [pointer]
        total: Value = integer(index_type, 0)
        while pending:
            term = pending.pop()
            if 1 << self.zeros_of(term) >= alignment:
                continue
            if term in self._sums:
                pending += self._sums[term]
            else:
                total = self.add(total, term if term.type == index_type else self.emit("ptrtoint", index_type, term))
        base, offset = self.split(total)
        if base is None:
            return integer(I1, offset % alignment == 0)
        low = self.emit("and", index_type, base, integer(index_type, alignment - 1))
        return self.emit("icmp", I1, low, integer(index_type, -offset % alignment), flags=("eq",))


def plain_flags(flags: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(flag for flag in flags if flag not in _POISON_FLAGS)
