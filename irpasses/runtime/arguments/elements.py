"""Whether an array holds the elements that a pointer or an accessor names."""

import math

from irpasses.runtime.arguments.arrays import Layout
from irpasses.runtime.arguments.dtypes import Dtype, dtype_of, is_record, mismatch, numbers_in
from irpasses.runtime.arguments.numbers import BFLOAT16, dtype_and_lanes
from irpasses.runtime.errors import ArgumentError, refusal
from irpasses.runtime.signature import Slot


def items_per_element(slot: Slot, path: str, layout: Layout) -> int:
    """How many of the array's items make one element: N for a vector or a struct that is given as N like numbers."""
    wanted, given = dtype_of(slot), layout.dtype
    if given is None:
        return 1
    if wanted is None:
        if given.hasobject or not given.isnative:
            raise refusal(path, f"has the dtype {given}", "pass an array with plain data in native byte order")
        return 1
    number, lanes = dtype_and_lanes(slot.type)
    if number is not None and lanes == 1:
        if given != number and not (slot.type in ("char", "uchar") and given == "S1"):
            raise refusal(path, f"has the dtype {_name(given)}", f"pass an array with the dtype {_name(number)}")
        return 1
    if is_record(given) or (given.kind == "V" and given != BFLOAT16 and number is None):
        if reason := mismatch(given, wanted):
            raise _unlike(slot, path, wanted, f"has the dtype {given}, but {reason}")
        return 1
    count, rest = divmod(wanted.itemsize, max(given.itemsize, 1))
    if rest or numbers_in(wanted) != numbers_in(given):
        raise _unlike(slot, path, wanted, f"has the dtype {_name(given)}")
    if not _holds_elements(layout.shape, count, lanes):
        raise _unlike(slot, path, wanted, f"has the shape {layout.shape}")
    return count


def _holds_elements(shape: tuple[int, ...], count: int, lanes: int) -> bool:
    """Vectors may also come as one run of numbers, unless its shape suggests that they lack their padding."""
    if any(math.prod(shape[first:]) == count for first in range(len(shape) + 1)):
        return True
    return lanes > 1 and math.prod(shape) % count == 0 and (lanes != 3 or len(shape) == 1)


def _name(dtype: Dtype) -> str:
    return "bfloat16" if dtype == BFLOAT16 else str(dtype)


def _unlike(slot: Slot, path: str, wanted: Dtype, cause: str) -> ArgumentError:
    ways = [f"the dtype {wanted}"] * (wanted.kind == "c")
    if wanted.kind == "V" and not wanted.shape:
        ways.append(f"a structured dtype of {wanted.itemsize} bytes, as kernel.dtypes['{path}'] is for {slot.type}")
    number, *others = numbers_in(wanted)
    if not others and (number.kind != "V" or number == BFLOAT16):
        count = wanted.itemsize // number.itemsize
        ways.append(f"the dtype {_name(number)} and the shape (..., {count}), for the {count} of each {slot.type}")
    return refusal(path, cause, f"pass an array with {'; or with '.join(ways)}")
