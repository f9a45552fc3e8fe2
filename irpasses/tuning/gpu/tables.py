"""Integer arithmetic at compile time, for all items of a group at once."""

import operator
import re
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

Table = NDArray[np.uint64]
"""A value for each item, zero-extended; or a single one that all items have."""
Numbers = NDArray[np.int64]
Flags = NDArray[np.bool_]

_UNSIGNED: dict[str, Callable[..., Table]] = {
    "add": operator.add,
    "ptradd": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "shl": operator.lshift,
    "lshr": operator.rshift,
    "udiv": lambda a, b: a // _not_zero(b),
    "urem": lambda a, b: a % _not_zero(b),
    "select": lambda condition, a, b: a * condition + b * (1 - condition),
    "umin": np.minimum,
    "umax": np.maximum,
    "usub.sat": lambda a, b: a - np.minimum(a, b),
    **dict.fromkeys(("zext", "trunc", "freeze"), lambda a: a),
    "eq": operator.eq,
    "ne": operator.ne,
    **{f"u{test}": getattr(operator, test) for test in ("lt", "le", "gt", "ge")},
}
_SIGNED: dict[str, Callable[..., Numbers]] = {
    "ashr": operator.rshift,
    "sdiv": lambda a, b: (a - np.fmod(a, _not_zero(b))) // _not_zero(b),
    "srem": lambda a, b: np.fmod(a, _not_zero(b)),
    "sext": lambda a: a,
    "smin": np.minimum,
    "smax": np.maximum,
    "abs": lambda a, _=None: np.abs(a),
    **{f"s{test}": getattr(operator, test) for test in ("lt", "le", "gt", "ge")},
}
_ON_DIGITS: dict[str, Callable[[str], int]] = {
    "ctpop": lambda digits: digits.count("1"),
    "ctlz": lambda digits: len(digits) - len(digits.lstrip("0")),
    "cttz": lambda digits: len(digits) - len(digits.rstrip("0")),
    "bitreverse": lambda digits: int(digits[::-1], 2),
}
_FUNCTION = re.compile(r"llvm\.([a-z.]+)\.i\d+")


def _not_zero(divisor: NDArray[np.integer]) -> NDArray[np.integer]:
    """Only an item that does not run the division can have a zero."""
    return np.where(divisor == 0, 1, divisor)


def table_of(number: int, bits: int = 64) -> Table:
    return np.array([number & (1 << bits) - 1], np.uint64)


def signed(table: Table, bits: int) -> Numbers:
    return (table << np.uint64(64 - bits)).view(np.int64) >> (64 - bits)


def operation_of_function(name: str) -> str:
    """The operation that `evaluate` may know a function by."""
    match = _FUNCTION.fullmatch(name)
    return match[1] if match else ""


def evaluate(operation: str, operands: Sequence[Table], operand_bits: int, bits: int) -> Table | None:
    """`operation` is an opcode, a comparison's predicate or an intrinsic. What would be poison is some number."""
    result: NDArray[np.integer]
    if operation in _UNSIGNED:
        result = _UNSIGNED[operation](*operands)
    elif operation in _SIGNED:
        with np.errstate(over="ignore"):
            result = _SIGNED[operation](*(signed(operand, operand_bits) for operand in operands))
    elif operation in _ON_DIGITS:
        numbers = [_ON_DIGITS[operation](f"{number:0{bits}b}") for number in operands[0].ravel().tolist()]
        result = np.array(numbers, np.uint64).reshape(operands[0].shape)
    else:
        return None
    table = result.astype(np.uint64) & np.uint64((1 << bits) - 1)
    return table[:1] if table.ndim == 1 and len(table) > 1 and (table == table[0]).all() else table


def rows_of(sample: Table, items: int) -> Numbers:
    """A sample with all its three rows, and a column for each item."""
    return np.broadcast_to(sample.view(np.int64), (3, items))
