"""Arguments for pointers and accessors, in global and in local memory."""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
import pyopencl as cl
from pyopencl.array import Array

from irpasses.runtime.errors import refusal, wrong_kind
from irpasses.runtime.numbers import dtype_and_lanes, element_size, stored_lanes
from irpasses.runtime.signature import Slot
from irpasses.runtime.transfers import HostArray, Launch

Binder = Callable[[Any, Launch], None]
"""Checks a value, and appends its OpenCL arguments to the launch."""


def global_binder(slot: Slot, path: str, dimensions: int, context: cl.Context) -> Binder:
    """For a pointer; or, with `dimensions`, for an accessor, whose shape follows its pointer."""
    dtype, lanes = dtype_and_lanes(slot.type)
    exact, is_written = dtype if lanes == 1 else None, not slot.is_const

    def bind(value: Any, launch: Launch) -> None:
        if isinstance(value, (np.ndarray, Array)):
            if value.dtype is not exact:
                _check_dtype(slot, path, value)
            if not value.flags.c_contiguous:
                raise refusal(path, "is not C-contiguous", "pass a contiguous copy, such as numpy.ascontiguousarray's")
        if isinstance(value, Array):
            if value.offset or value.context != context:
                where = "starts inside its buffer" if value.offset else "belongs to another context"
                raise refusal(path, where, "pass an array of its own, made on the program's queue")
            launch.values.append(value.base_data)
            launch.wait_for += value.events
            if is_written:
                launch.written.append(value)
        elif isinstance(value, np.ndarray):
            if is_written and not value.flags.writeable:
                remedy = "pass a writable copy, or declare the parameter's elements const"
                raise refusal(path, "is read-only, but the kernel may write to it", remedy)
            if value.size:
                launch.host_arrays.append(HostArray(path, value, len(launch.values), is_written))
            launch.values.append(None)
        elif isinstance(value, cl.Buffer | cl.SVMPointer) or (value is None and not dimensions):
            if isinstance(value, cl.Buffer) and value.context != context:
                raise refusal(path, "belongs to another context", "make it in the program's context")
            launch.values.append(value)
        else:
            raise wrong_kind(path, value, "a NumPy array, a pyopencl array or a buffer")
        if dimensions:
            launch.values += _shape(slot, path, value, dimensions)

    return bind


def _check_dtype(slot: Slot, path: str, array: Any) -> None:
    (dtype, lanes), given = dtype_and_lanes(slot.type), array.dtype
    if dtype is None:
        is_plain = not given.hasobject and given.isnative
        suits = is_plain and (not slot.size or (given.kind, given.itemsize) == ("V", slot.size))
        struct = f"a structured dtype of {slot.size} bytes, as {slot.type} has"
        wanted = struct if slot.size else "plain data in native byte order"
    elif lanes > 1 and given.names:
        suits, wanted = given[0] == dtype and given.itemsize == element_size(slot), f"the dtype {dtype}"
    else:
        suits = (given == dtype or (slot.type, given) == ("char", "S1")) and array.size % stored_lanes(lanes) == 0
        wanted = f"the dtype {dtype}" + f", {stored_lanes(lanes)} numbers for each {slot.type}" * (lanes > 1)
    if not suits:
        raise refusal(path, f"has the dtype {given}", f"pass an array with {wanted}")


def _shape(slot: Slot, path: str, value: Any, dimensions: int) -> tuple[int, ...]:
    size = element_size(slot)
    if not isinstance(value, np.ndarray | Array):
        if dimensions > 1 or not size:
            raise wrong_kind(path, value, "a NumPy array or a pyopencl array, which has a shape")
        return (value.size // size,)
    shape, per_element = tuple(value.shape), size // value.dtype.itemsize
    if dimensions == 1:
        return (value.size // max(per_element, 1),)
    expected = [per_element] * (per_element > 1)
    if len(shape) < dimensions or list(shape[dimensions:]) != expected:
        remedy = f"pass an array of the shape ({', '.join(map(str, ['n'] * dimensions + expected))})"
        raise refusal(path, f"has the shape {shape}, but the accessor has {dimensions} dimensions", remedy)
    return shape[:dimensions]


def local_binder(slot: Slot, path: str, dimensions: int) -> Binder:
    """Local memory is given as a count of elements, or as a shape."""
    size = element_size(slot)
    wanted = (
        f"a shape of {dimensions} whole numbers" if dimensions > 1 else "a count of elements, or pyopencl.LocalMemory"
    )

    def bind(value: Any, launch: Launch) -> None:
        shape: tuple[int, ...]
        if isinstance(value, cl.LocalMemory) and dimensions <= (size > 0):
            shape, needed = (value.size // (size or 1),), value.size
        elif not size:
            remedy = "compile with -g" if dimensions else "pass pyopencl.LocalMemory"
            raise refusal(path, "is local memory whose element size is not known", remedy)
        else:
            try:
                shape = tuple(map(operator.index, value if isinstance(value, tuple | list) else [value]))
            except TypeError:
                raise wrong_kind(path, value, wanted) from None
            if not shape or min(shape) < 0 or len(shape) != (dimensions or len(shape)):
                raise refusal(path, f"has the shape {shape}", f"pass {wanted}")
            needed = size * math.prod(shape)
        launch.local_bytes += needed
        # OpenCL has no empty local memory; and a need beyond 32 bits is refused before this is used.
        launch.values.append(cl.LocalMemory(min(max(needed, 1), 1 << 32)))
        launch.values += shape if dimensions else ()

    return bind
