"""The usual call, as straight-line code that is written for each kernel, as `dataclasses` writes methods.

A launch can take less time than a loop over its arguments. So this code only asks whether all is plainly in order;
anything else, and every error, is left to the general path.
"""

from collections.abc import Callable, Iterable, Sequence
from textwrap import indent
from typing import Any

import numpy as np
import pyopencl as cl
from pyopencl.array import Array

from irpasses.runtime.numbers import dtype_and_lanes, limits
from irpasses.runtime.signature import Slot
from irpasses.runtime.transfers import SETTING_ARGUMENTS

UsualCall = Callable[[Sequence[Any]], cl.Event | None]
"""Takes the values. It gives None if it has done nothing."""
Shortcut = Callable[[cl.Kernel, tuple[int, ...], tuple[int, ...]], UsualCall]
"""Takes the OpenCL kernel, and the global and local sizes."""

_SHORTCUT = """
def shortcut(native, global_size, local_size):
    set_args = native.set_args
    def call(values):
        try: [{values}] = values
        except ValueError: return None
        wait_for = None
{checks}
        try:
{uploads}
            with lock:
                set_args({arguments})
                event = enqueue(queue, native, global_size, local_size, None, wait_for)
        except Error: return None
{afterwards}
        return event
    return call"""
_NUMBER = "if type(v{n}) not in {types} or not {low} <= v{n} <= {high}: return None"
# NumPy arrays that own their data overlap only if they are the same object.
_POINTER = """
kind{n} = type(v{n})
if kind{n} is Array:
    if v{n}.dtype is not dtype{n} or v{n}.offset or not v{n}.flags.c_contiguous: return None
    if v{n}.queue is not queue and v{n}.context != context: return None
    a{n} = v{n}.base_data
    if v{n}.events != passed{n}: wait_for = [*(wait_for or ()), *v{n}.events]
elif kind{n} is Buffer: a{n} = v{n}
elif kind{n} is ndarray:
    flags = v{n}.flags
    if v{n}.dtype is not dtype{n} or not (flags.{flag} and flags.owndata and v{n}.size) {repeated}: return None
else: return None"""
_UPLOAD = "if kind{n} is ndarray: a{n} = Buffer(context, COPY_HOST_PTR, 0, v{n})"
# A queue that runs in order need not wait for its own launches, nor for what they waited for: `passed` holds these.
_AFTER_READ = """
if wait_for and is_in_order and kind{n} is Array:
    passed{n}[:] = filter(wait_for.__contains__, v{n}.events)"""
_AFTER_WRITE = """
if kind{n} is Array:
    v{n}.events[:] = (event,)
    if is_in_order: passed{n}[:] = (event,)
elif kind{n} is ndarray: enqueue_copy(queue, v{n}, a{n}, wait_for=[event])"""
_NAMES = {
    "Array": Array,
    "Buffer": cl.Buffer,
    "COPY_HOST_PTR": cl.mem_flags.COPY_HOST_PTR,
    "Error": cl.Error,
    "enqueue": cl.enqueue_nd_range_kernel,
    "enqueue_copy": cl.enqueue_copy,
    "lock": SETTING_ARGUMENTS,
    "ndarray": np.ndarray,
}


def shortcut(slots: Sequence[Slot], queue: cl.CommandQueue) -> Shortcut | None:
    """None unless every parameter is a plain number or a pointer to plain numbers."""
    is_in_order = not queue.properties & cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE
    names: dict[str, Any] = {**_NAMES, "queue": queue, "context": queue.context, "is_in_order": is_in_order}
    checks: list[str] = []
    pointers: list[int] = []
    for n, slot in enumerate(slots):
        dtype, lanes = dtype_and_lanes(slot.type)
        if dtype is None or lanes > 1 or slot.special_class or not slot.path.isidentifier():
            return None
        if slot.kind == "global":
            names |= {f"dtype{n}": dtype, f"passed{n}": []}
            repeated = "".join(f" or v{n} is v{other}" for other in pointers)
            checks.append(_POINTER.format(n=n, flag="c_contiguous" if slot.is_const else "carray", repeated=repeated))
            pointers.append(n)
        elif slot.kind == "number" and slot.type != "half":
            (low, high), types = limits(dtype), "(int, float)" if dtype.kind == "f" else "(int,)"
            checks.append(_NUMBER.format(n=n, types=types, low=low, high=high))
        else:
            return None
    text = _SHORTCUT.format(
        values=", ".join(f"v{n}" for n in range(len(slots))),
        checks=_nested(checks, 2),
        uploads=_nested((_UPLOAD.format(n=n) for n in pointers), 3),
        arguments=", ".join(f"a{n}" if n in pointers else f"v{n}" for n in range(len(slots))),
        afterwards=_nested(((_AFTER_READ if slots[n].is_const else _AFTER_WRITE).format(n=n) for n in pointers), 2),
    )
    exec(text, names)
    written: Shortcut = names["shortcut"]
    return written


def _nested(statements: Iterable[str], depth: int) -> str:
    return indent("\n".join(statements), depth * "    ")
