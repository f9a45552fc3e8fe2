"""The usual call, as straight-line code that is written for each kernel, as `dataclasses` writes methods.

A launch can take less time than a loop over its arguments. So this code only asks whether all is plainly in order;
anything else, and every error, is left to the general path.
"""

from collections.abc import Callable, Sequence
from textwrap import indent
from typing import Any

import numpy as np
import pyopencl as cl
from pyopencl.array import Array

from irpasses.runtime.numbers import dtype_and_lanes, limits
from irpasses.runtime.signature import Slot
from irpasses.runtime.transfers import SETTING_ARGUMENTS

Shortcut = Callable[[cl.Kernel, tuple[int, ...], tuple[int, ...], Sequence[Any]], cl.Event | None]
"""Takes the OpenCL kernel, the global and local sizes and the values. It gives None if it has done nothing."""

_NUMBER = "if type(v{n}) not in {types} or not {low} <= v{n} <= {high}: return None\na{n} = v{n}"
# Arrays that own their data overlap only if they are the same object.
_POINTER = """
kind = type(v{n})
if kind is Buffer: a{n} = v{n}
elif kind is Array:
    if v{n}.dtype is not dtype{n} or v{n}.offset or not v{n}.flags.c_contiguous: return None
    if v{n}.queue is not queue and v{n}.context != context: return None
    a{n} = v{n}.base_data
    wait_for += v{n}.events
elif kind is ndarray:
    flags = v{n}.flags
    if v{n}.dtype is not dtype{n} or not (flags.{flag} and flags.owndata and v{n}.size) {repeated}: return None
    a{n} = None
else: return None"""
_UPLOAD = "if type(v{n}) is ndarray: a{n} = Buffer(context, COPY_HOST_PTR, 0, v{n})"
_DOWNLOAD = """
if type(v{n}) is Array: v{n}.events[:] = [event]
elif type(v{n}) is ndarray: enqueue_copy(queue, v{n}, a{n}, wait_for=[event])"""
_LAUNCH = """
try:
{uploads}
    with lock:
        native.set_args({arguments})
        event = enqueue(queue, native, global_size, local_size, None, wait_for or None)
except Error: return None"""


def shortcut(slots: Sequence[Slot], queue: cl.CommandQueue) -> Shortcut | None:
    """None unless every parameter is a plain number or a pointer to plain numbers."""
    names: dict[str, Any] = {"Array": Array, "Buffer": cl.Buffer, "ndarray": np.ndarray, "Error": cl.Error}
    names |= {"COPY_HOST_PTR": cl.mem_flags.COPY_HOST_PTR, "enqueue_copy": cl.enqueue_copy}
    names |= {
        "queue": queue,
        "context": queue.context,
        "lock": SETTING_ARGUMENTS,
        "enqueue": cl.enqueue_nd_range_kernel,
    }
    checks: list[str] = []
    pointers: list[int] = []
    for n, slot in enumerate(slots):
        dtype, lanes = dtype_and_lanes(slot.type)
        if dtype is None or lanes > 1 or slot.special_class or not slot.path.isidentifier():
            return None
        if slot.kind == "global":
            names[f"dtype{n}"] = dtype
            repeated = "".join(f" or v{n} is v{other}" for other in pointers)
            checks.append(_POINTER.format(n=n, flag="c_contiguous" if slot.is_const else "carray", repeated=repeated))
            pointers.append(n)
        elif slot.kind == "number" and slot.type != "half":
            low, high = limits(dtype)
            checks.append(
                _NUMBER.format(n=n, types="(int, float)" if dtype.kind == "f" else "(int,)", low=low, high=high)
            )
        else:
            return None
    values, arguments = (", ".join(f"{prefix}{n}" for n in range(len(slots))) for prefix in "va")
    uploads = indent("\n".join(_UPLOAD.format(n=n) for n in pointers), "    ")
    downloads = [_DOWNLOAD.format(n=n) for n in pointers if not slots[n].is_const]
    unpacking = f"if len(values) != {len(slots)}: return None\n[{values}] = values\nwait_for = []"
    body = [unpacking, *checks, _LAUNCH.format(uploads=uploads, arguments=arguments), *downloads, "return event"]
    exec("def call(native, global_size, local_size, values):\n" + indent("\n".join(body), "    "), names)
    call: Shortcut = names["call"]
    return call
