"""Whether an array holds the elements that a pointer or an accessor names."""

import math

from irpasses.runtime.arrays import Layout
from irpasses.runtime.errors import refusal
from irpasses.runtime.numbers import dtype_and_lanes, element_size, stored_lanes
from irpasses.runtime.signature import Slot


def check_elements(slot: Slot, path: str, layout: Layout) -> tuple[int, ...]:
    """Gives the shape that one element takes up in the array."""
    (dtype, lanes), given = dtype_and_lanes(slot.type), layout.dtype
    if given is None:
        return ()
    if dtype is None:
        is_plain = not given.hasobject and given.isnative
        suits = is_plain and (not slot.size or (given.kind, given.itemsize) == ("V", slot.size))
        struct = f"a structured dtype of {slot.size} bytes, as {slot.type} has"
        wanted = struct if slot.size else "plain data in native byte order"
    elif lanes > 1 and given.names:
        suits, wanted = given[0] == dtype and given.itemsize == element_size(slot), f"the dtype {dtype}"
    else:
        is_whole = math.prod(layout.shape) % stored_lanes(lanes) == 0
        suits = (given == dtype or (slot.type in ("char", "uchar") and given == "S1")) and is_whole
        wanted = f"the dtype {dtype}" + f", {stored_lanes(lanes)} numbers for each {slot.type}" * (lanes > 1)
    if not suits:
        raise refusal(path, f"has the dtype {given}", f"pass an array with {wanted}")
    count = element_size(slot) // given.itemsize
    return (count,) * (count > 1)
