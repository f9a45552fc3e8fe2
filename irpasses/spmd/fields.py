"""The layout of a struct. Plain data, which passes and the runtime share."""

from typing import NamedTuple


class Field(NamedTuple):
    """A member of a struct. Those of base classes count as its own. Offsets and sizes are in bytes."""

    name: str
    type: str
    """OpenCL's name of a number or a vector, or `struct NAME`; "" for raw bytes: unions, bit-fields and pointers."""
    offset: int
    size: int
    """Of one element, if it is an array."""
    shape: tuple[int, ...] = ()
    fields: tuple["Field", ...] = ()
