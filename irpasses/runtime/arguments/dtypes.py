"""The NumPy dtypes of a kernel's types, and whether another dtype has the same layout."""

import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np

from irpasses.runtime.arguments.numbers import BFLOAT16, dtype_and_lanes, stored_lanes
from irpasses.runtime.signature import Slot
from irpasses.spmd.fields import Field

Dtype = np.dtype[Any]
_COMPLEX: dict[str, Dtype] = {"struct complex<float>": np.dtype("c8"), "struct complex<double>": np.dtype("c16")}


def dtype_of(element: Slot | Field) -> Dtype | None:
    """A vector's has a shape, which `numpy.zeros(n, dtype)` appends to `n`. None if not even the size is known."""
    number, lanes = dtype_and_lanes(element.type)
    if number is not None:
        return number if lanes == 1 else np.dtype((number, (stored_lanes(lanes),)))
    if element.type in _COMPLEX and element.size == _COMPLEX[element.type].itemsize:
        return _COMPLEX[element.type]
    if element.fields:
        return record_of(element.fields, element.size)
    return np.dtype(f"V{element.size}") if element.size else None


def record_of(fields: Sequence[Field], size: int) -> Dtype:
    names: list[str] = []
    for field in reversed(fields):  # a member hides that of a base class
        names.insert(0, field.name if field.name not in names else f"{field.name}@{field.offset}")
    formats = [_dtype_of_member(field) for field in fields]
    return np.dtype(
        {"names": names, "formats": formats, "offsets": [field.offset for field in fields], "itemsize": size}
    )


def _dtype_of_member(field: Field) -> Dtype:
    element = dtype_of(field)
    return np.dtype("V0") if element is None else np.dtype((element.base, (*field.shape, *element.shape)))


def is_record(dtype: Dtype) -> bool:
    return bool(dtype.names) and dtype != BFLOAT16


def numbers_in(dtype: Dtype) -> set[Dtype]:
    """A complex number counts as its two parts."""
    base = dtype.base
    if is_record(base):
        return set().union(*(numbers_in(base[name]) for name in base.names or ()))
    return {np.dtype(f"{base.byteorder}f{base.itemsize // 2}") if base.kind == "c" else base}


def mismatch(given: Dtype, wanted: Dtype, knows_signs: bool = True) -> str:
    """How a kernel that expects `wanted` would misread `given`; "" if it would not.

    Fields may be grouped and named otherwise, but a name that both have must be in the same place.
    """
    if given.hasobject:
        return "it holds Python objects"
    if given.itemsize != wanted.itemsize:
        return f"it has {given.itemsize} bytes, not {wanted.itemsize}"
    ours, theirs = _byte_codes(wanted, knows_signs), _byte_codes(given, knows_signs)
    clashes = np.flatnonzero((ours != theirs) & (ours != 0) & (theirs != 0))
    if clashes.size:
        return f"at byte {clashes[0]} it has {_describe(given, clashes[0])}, not {_describe(wanted, clashes[0])}"
    return _misplaced(given, wanted, "")


def _byte_codes(dtype: Dtype, knows_signs: bool) -> np.ndarray[Any, Any]:
    """For each byte, a code for its number's type and its place in that number. Raw bytes and padding have 0."""
    base = dtype.base
    codes = np.zeros(base.itemsize, np.int64)
    if is_record(base):
        for name in base.names or ():
            start, own = _offset(base, name), _byte_codes(base[name], knows_signs)
            np.copyto(codes[start : start + own.size], own, where=own != 0)
    elif base == BFLOAT16 or base.name == "bfloat16":
        codes[:] = 1, 2
    elif base.kind not in "SV":
        (number,) = numbers_in(base)
        spelling = number.str if knows_signs else number.str.replace("u", "i").replace("b", "i")
        codes[:] = (zlib.crc32(spelling.encode()) << 8) + np.arange(base.itemsize) % number.itemsize
    return np.tile(codes, dtype.itemsize // max(base.itemsize, 1))


def _offset(record: Dtype, name: str) -> int:
    assert record.fields
    return record.fields[name][1]


def _describe(dtype: Dtype, byte: int) -> str:
    base, byte = dtype.base, byte % dtype.base.itemsize
    for name in (base.names or ()) if is_record(base) else ():
        if 0 <= byte - _offset(base, name) < base[name].itemsize:
            return f"{name}: {_describe(base[name], byte - _offset(base, name))}"
    return str(base)


def _misplaced(given: Dtype, wanted: Dtype, path: str) -> str:
    if given.ndim == wanted.ndim > 1 and given.shape != wanted.shape:
        return f"'{path[:-1]}' has the shape {given.shape}, not {wanted.shape}"
    theirs, ours = given.base, wanted.base
    if ours.kind == "c":
        (part,) = numbers_in(ours)
        ours = np.dtype([("real", part), ("imag", part)])
    for name in (name for name in theirs.names or () if name in (ours.names or ())):
        if _offset(theirs, name) != _offset(ours, name):
            return f"'{path}{name}' is at byte {_offset(theirs, name)}, not {_offset(ours, name)}"
        if reason := _misplaced(theirs[name], ours[name], f"{path}{name}."):
            return reason
    return ""
