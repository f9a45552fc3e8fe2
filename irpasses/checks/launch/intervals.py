"""Evaluates formulas on intervals. The result holds every value that they can take, and is exact on single numbers."""

import operator
from collections.abc import Callable, Mapping, Sequence

from irpasses.checks.launch.summary import Node

Interval = tuple[int, int]
"""The lowest and the highest value."""
Box = Mapping[int, Interval]
"""An interval for each leaf, by its position among the nodes."""


class Impossible(Exception):
    """No values in the box meet the conditions."""


def _at_corners(function: Callable[[int, int], int], a: Interval, b: Interval) -> Interval:
    corners = function(a[0], b[0]), function(a[0], b[1]), function(a[1], b[0]), function(a[1], b[1])
    return min(corners), max(corners)


def _quotient(a: int, b: int) -> int:
    """Rounded towards zero."""
    return a // b if (a < 0) == (b < 0) else -(-a // b)


def _divide(a: Interval, b: Interval) -> Interval:
    if b[0] <= 0 <= b[1]:
        return -max(map(abs, a)), max(map(abs, a))
    return _at_corners(_quotient, a, b)


def _remainder(a: Interval, b: Interval) -> Interval:
    low, high = _divide(a, b)
    if b[0] == b[1] and low == high:
        return a[0] - low * b[0], a[1] - low * b[0]
    largest = max(*map(abs, b), 1) - 1
    return max(min(a[0], 0), -largest), min(max(a[1], 0), largest)


def _bitwise(function: Callable[[int, int], int]) -> Callable[[Interval, Interval], Interval]:
    """Of numbers that are not negative. The high bits, on which each interval's ends agree, are exact."""

    def evaluate(a: Interval, b: Interval) -> Interval:
        open_bits = (1 << ((a[0] ^ a[1]) | (b[0] ^ b[1])).bit_length()) - 1
        low = function(a[0], b[0]) & ~open_bits
        if function is operator.and_ and open_bits:
            return low, min(low | open_bits, a[1], b[1])
        return low, low | open_bits

    return evaluate


def _select(condition: Interval, a: Interval, b: Interval) -> Interval:
    return a if condition[0] else (min(a[0], b[0]), max(a[1], b[1])) if condition[1] else b


def _power_of_two(a: Interval) -> Interval:
    return 1 << min(a[0], 64), 1 << min(a[1], 64)


OPERATIONS: dict[str, Callable[..., Interval]] = {
    "add": lambda a, b: (a[0] + b[0], a[1] + b[1]),
    "multiply": lambda a, b: _at_corners(operator.mul, a, b),
    "divide": _divide,
    "floor_divide": lambda a, b: _at_corners(operator.floordiv, a, b),
    "remainder": _remainder,
    "power_of_two": _power_of_two,
    "and": _bitwise(operator.and_),
    "or": _bitwise(operator.or_),
    "xor": _bitwise(operator.xor),
    "min": lambda a, b: (min(a[0], b[0]), min(a[1], b[1])),
    "max": lambda a, b: (max(a[0], b[0]), max(a[1], b[1])),
    "at_most": lambda a, b: (int(a[1] <= b[0]), int(a[0] <= b[1])),
    "equal": lambda a, b: (int(a[0] == a[1] == b[0] == b[1]), int(a[0] <= b[1] and b[0] <= a[1])),
    "select": _select,
    "given": lambda condition, a: a,
}


def _wrapped(a: Interval, bits: int, is_signed: bool) -> Interval:
    lowest = -(is_signed << bits - 1)
    turns = a[0] - lowest >> bits
    if turns != a[1] - lowest >> bits:
        return lowest, lowest + (1 << bits) - 1
    return a[0] - (turns << bits), a[1] - (turns << bits)


class Evaluation:
    """The nodes' intervals in one box, where the conditions that it was told to assume hold."""

    def __init__(self, nodes: Sequence[Node], box: Box) -> None:
        self._nodes, self._box = nodes, box
        self._known: dict[int, Interval] = {}

    def of(self, position: int) -> Interval:
        if found := self._known.get(position):
            return found
        operation, operands, number = self._nodes[position]
        if function := OPERATIONS.get(operation):
            found = function(*map(self.of, operands))
        elif not operands:
            found = (number, number) if operation == "constant" else self._box[position]
        elif operation == "iteration":
            found = _common(self._box[position], (0, self.of(operands[0])[1]))
        else:
            found = _wrapped(self.of(operands[0]), number, operation == "signed")
        self._known[position] = found
        return found

    def assume(self, condition: int) -> None:
        self._narrow(condition, 1, 1)

    def _narrow(self, position: int, low: int, high: int) -> None:
        """Also narrows the operands, where that is easy."""
        before = self.of(position)
        if low <= before[0] and before[1] <= high:
            return
        low, high = self._known[position] = _common(before, (low, high))
        operation, operands, number = self._nodes[position]
        if len(operands) == 1:
            inner = self.of(operands[0])
            if operation in ("signed", "unsigned") and _wrapped(inner, number, operation == "signed") == inner:
                self._narrow(operands[0], low, high)
        elif len(operands) == 2:
            (left, right), (a, b) = operands, map(self.of, operands)
            if operation == "add":
                self._narrow(left, low - b[1], high - b[0])
                self._narrow(right, low - a[1], high - a[0])
            elif operation == "multiply" and b[0] == b[1] > 0:
                self._narrow(left, -(-low // b[0]), high // b[0])
            elif operation == "given":
                self._narrow(right, low, high)
            elif operation == "at_most" and low:
                self._narrow(left, a[0], b[1])
                self._narrow(right, a[0], b[1])
            elif operation == "equal" and low:
                self._narrow(left, *b)
                self._narrow(right, *a)


def _common(a: Interval, b: Interval) -> Interval:
    low, high = max(a[0], b[0]), min(a[1], b[1])
    if low > high:
        raise Impossible
    return low, high
