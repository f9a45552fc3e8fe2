"""Numbers, vectors and element types between NumPy and OpenCL."""

import math
import operator
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from irpasses.runtime.errors import ArgumentError, refusal, wrong_kind
from irpasses.runtime.signature import NUMBER_TYPE, Slot

BFLOAT16 = np.dtype([("bfloat16", "u2")])
"""NumPy has no such type, so this stands for that of any library."""
DTYPES: dict[str, np.dtype[Any]] = {
    name: np.dtype(code)
    for name, code in (
        ("bool", "?"), ("char", "i1"), ("uchar", "u1"), ("short", "i2"), ("ushort", "u2"), ("int", "i4"),
        ("uint", "u4"), ("long", "i8"), ("ulong", "u8"), ("half", "f2"), ("float", "f4"), ("double", "f8"),
    )
} | {"bfloat": BFLOAT16}  # fmt: skip


def dtype_and_lanes(type_name: str) -> tuple[np.dtype[Any] | None, int]:
    match = NUMBER_TYPE.fullmatch(type_name)
    return (DTYPES[match[1]], int(match[2] or 1)) if match else (None, 1)


def stored_lanes(lanes: int) -> int:
    return 4 if lanes == 3 else lanes


def element_size(slot: Slot) -> int:
    """In bytes; 0 if it is not known."""
    dtype, lanes = dtype_and_lanes(slot.type)
    return slot.size if dtype is None else dtype.itemsize * stored_lanes(lanes)


def element_alignment(slot: Slot) -> int:
    """In bytes; 1 for a struct, or where it is not known."""
    return 1 if dtype_and_lanes(slot.type)[0] is None else element_size(slot)


def packed_dtype(slot: Slot) -> np.dtype[Any] | None:
    """The dtype in which a back end packs the slot's Python number; None where it gets something else."""
    dtype, lanes = dtype_and_lanes(slot.type)
    if slot.kind != "number" or lanes > 1 or slot.type in ("half", "bfloat"):
        return None
    return np.dtype(np.uint8) if slot.type == "bool" else dtype


def limits(dtype: np.dtype[Any]) -> tuple[Any, Any]:
    """The lowest and the highest finite value."""
    if dtype.kind == "f":
        return float(np.finfo(dtype).min), float(np.finfo(dtype).max)
    return (0, 1) if dtype.kind == "b" else (int(np.iinfo(dtype).min), int(np.iinfo(dtype).max))


def scalar_check(path: str, dtype: np.dtype[Any], knows_sign: bool = True) -> Callable[[Any], int | float]:
    """A function that gives a value as a Python number, if it fits `dtype`."""

    def does_not_fit(value: object, low: float, high: float) -> ArgumentError:
        return refusal(path, f"is {value}, which does not fit {dtype}", f"pass a number from {low} to {high}")

    low, high = limits(dtype)
    if dtype.kind == "f":
        # Up to half a step above the highest value, a number still rounds to it.
        overflow = high + (high - float(np.nextafter(dtype.type(high), dtype.type(0)))) / 2

        def real(value: Any) -> float:
            if type(value) is float and low <= value <= high:
                return value
            if not isinstance(value, (int, float, np.floating, np.integer)):
                raise wrong_kind(path, value, "a real number")
            value = int(value) if isinstance(value, int) else float(value)
            if overflow <= abs(value) < math.inf or (type(value) is int and abs(value) > sys.float_info.max):
                raise does_not_fit(value, low, high)
            return float(value)

        return real

    highest = high if knows_sign or dtype.kind == "b" else high - low

    def whole(value: Any) -> int:
        if type(value) is int and low <= value <= high:
            return value
        try:
            number = operator.index(bool(value) if type(value) is np.bool_ else value)
        except TypeError:
            raise wrong_kind(path, value, "a whole number") from None
        if not low <= number <= highest:
            raise does_not_fit(number, low, highest)
        return number if number <= high else number - (highest + 1)

    return whole


def _bfloat_check(path: str) -> Callable[[Any], int]:
    """It gives the bits of the nearest bfloat16, which are the upper half of a float's."""
    as_float = scalar_check(path, DTYPES["float"])

    def bits(value: Any) -> int:
        real = as_float(float(value) if type(value).__name__ == "bfloat16" else value)
        if math.isfinite(real):
            last_place = max(math.frexp(real)[1], -125) - 8
            real = as_float(math.copysign(math.ldexp(round(math.ldexp(real, -last_place)), last_place), real))
        return int(np.float32(real).view(np.uint32)) >> 16

    return bits


def bytes_check(path: str, type_name: str, knows_sign: bool = True) -> Callable[[Any], bytes]:
    """The same for a number or a vector, given as its bytes."""
    dtype, lanes = dtype_and_lanes(type_name)
    assert dtype is not None
    is_bfloat = dtype == BFLOAT16
    check = _bfloat_check(path) if is_bfloat else scalar_check(path, dtype, knows_sign)

    def packed(value: Any) -> bytes:
        if isinstance(value, np.ndarray | np.void) and value.dtype.names:  # pyopencl's vector types
            value = value.item()[:lanes]
        values = [value] if lanes == 1 else value
        if not isinstance(values, list | tuple | np.ndarray) or np.shape(values) != (lanes,):
            raise wrong_kind(path, value, f"a sequence of {lanes} numbers" if lanes > 1 else "a number")
        return np.array([*map(check, values), 0][: stored_lanes(lanes)], np.uint16 if is_bfloat else dtype).tobytes()

    return packed
