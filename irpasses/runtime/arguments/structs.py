"""Arguments for structs that are passed whole, as OpenCL C and DPC++ pass them."""

from collections.abc import Callable
from typing import Any

import numpy as np

from irpasses.runtime.arguments.dtypes import mismatch, record_of
from irpasses.runtime.arguments.numbers import bytes_check
from irpasses.runtime.errors import refusal, wrong_kind
from irpasses.runtime.signature import Slot


def struct_check(slot: Slot) -> Callable[[Any], bytes]:
    """Takes its bytes, a record, or its numbers in order."""
    # In IR a byte may be padding, and no integer has a sign.
    layout = record_of([field for field in slot.fields if field.size > 1], slot.size)
    checks = [bytes_check(slot.path, field.type, knows_sign=False) for field in slot.fields if field.type]

    def packed(value: Any) -> bytes:
        if isinstance(value, bytes) or (isinstance(value, np.ndarray | np.void) and value.dtype.kind == "V"):
            data = value if isinstance(value, bytes) else value.tobytes()
            if len(data) != slot.size:
                raise refusal(slot.path, f"has {len(data)} bytes", f"pass a struct of {slot.size} bytes")
            if not isinstance(value, bytes) and (reason := mismatch(_whole(value), layout, knows_signs=False)):
                remedy = "pass a record of the struct's layout; for a union, its tobytes()"
                raise refusal(slot.path, f"has the dtype {value.dtype}, but {reason}", remedy)
            return data
        values = value if isinstance(value, list | tuple) else [value]
        if not len(values) == len(slot.fields) == len(checks):
            wanted = f"a NumPy record of {slot.size} bytes, or its {len(slot.fields)} numbers"
            raise wrong_kind(slot.path, value, wanted)
        whole = bytearray(slot.size)
        for field, check, part in zip(slot.fields, checks, values, strict=True):
            data = check(part)
            whole[field.offset : field.offset + len(data)] = data
        return bytes(whole)

    return packed


def _whole(records: np.ndarray[Any, Any] | np.void) -> np.dtype[Any]:
    return np.dtype((records.dtype, (records.size,)))
