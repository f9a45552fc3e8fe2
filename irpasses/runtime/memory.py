"""Arguments for pointers and accessors, in global and in local memory."""

import math
import operator
from typing import Any

from irpasses.runtime.arrays import HOST, Layout, Reading, array_reader, is_instance
from irpasses.runtime.backend import ArrayUse
from irpasses.runtime.binding import Binding, Leaf
from irpasses.runtime.elements import check_elements
from irpasses.runtime.errors import refusal, wrong_kind
from irpasses.runtime.numbers import element_alignment, element_size
from irpasses.runtime.signature import Slot


def global_leaf(slot: Slot, path: str, dimensions: int) -> Leaf:
    """For a pointer; or, with `dimensions`, for an accessor, whose shape follows its pointer."""

    def bind(key: Any, binding: Binding) -> None:
        if key is None:
            if dimensions:
                raise wrong_kind(path, None, "an array")
            return binding.add()
        try:
            layout: Layout = key[0](*key[1:])
        except BufferError as error:
            raise refusal(path, f"does not share its memory: {error}", "pass it on the host or a CUDA device") from None
        inner = check_elements(slot, path, layout)
        _check_access(slot, path, layout)
        if not layout.is_contiguous():
            raise refusal(path, "is not C-contiguous", "pass a contiguous copy, such as numpy.ascontiguousarray's")
        binding.locations.setdefault(layout.location, path)
        if 0 not in layout.shape and layout.item_size:
            where = path, len(binding.values), *layout.byte_range()
            binding.arrays.append(ArrayUse(*where, not slot.is_const, layout.location == HOST, layout.library))
        return binding.add(*_extents(slot, path, layout, dimensions, inner))

    return Leaf(path, array_reader(path), bind)


def _check_access(slot: Slot, path: str, layout: Layout) -> None:
    if not slot.is_const and not layout.is_writable:
        remedy = "pass a writable copy, or declare the parameter's elements const"
        raise refusal(path, "is read-only, but the kernel may write to it", remedy)
    if not slot.is_const and layout.needs_gradients:
        remedy = "pass its detach(), or declare the parameter's elements const"
        raise refusal(path, "requires gradients, but the kernel may write to it, which autograd would not see", remedy)
    if layout.location != HOST and layout.misalignment % element_alignment(slot):
        cause = f"does not start at a multiple of {element_alignment(slot)} bytes, as {slot.type} must on its device"
        raise refusal(path, cause, "pass a copy, or a slice that starts at a whole element")


def _extents(slot: Slot, path: str, layout: Layout, dimensions: int, inner: tuple[int, ...]) -> tuple[int, ...]:
    """`inner` is the shape that one element takes up in the array."""
    shape = layout.shape
    if not dimensions:
        return ()
    if layout.dtype is None:
        if dimensions > 1 or not element_size(slot):
            raise refusal(path, "is a buffer, which has no shape", "pass a NumPy array or a pyopencl array")
        return (shape[0] // element_size(slot),)
    if dimensions == 1:
        return (math.prod(shape) // math.prod(inner),)
    if len(shape) < dimensions or math.prod(shape[dimensions:]) != math.prod(inner):
        remedy = f"pass an array of the shape ({', '.join(map(str, ['n'] * dimensions + [*inner]))})"
        raise refusal(path, f"has the shape {shape}, but the accessor has {dimensions} dimensions", remedy)
    return shape[:dimensions]


def local_leaf(slot: Slot, path: str, dimensions: int) -> Leaf:
    """Local memory is given as a count of elements, or as a shape."""
    size = element_size(slot)
    wanted = (
        f"a shape of {dimensions} whole numbers" if dimensions > 1 else "a count of elements, or pyopencl.LocalMemory"
    )

    def read(value: Any) -> Reading:
        if is_instance(value, "pyopencl", "LocalMemory") and dimensions <= (size > 0):
            return ((value.size // (size or 1),), value.size), value.size, None
        if not size:
            remedy = "compile with -g" if dimensions else "pass pyopencl.LocalMemory"
            raise refusal(path, "is local memory whose element size is not known", remedy)
        try:
            shape = tuple(map(operator.index, value if isinstance(value, tuple | list) else [value]))
        except TypeError:
            raise wrong_kind(path, value, wanted) from None
        needed = size * math.prod(shape)
        return (shape, needed), needed, None

    def bind(key: tuple[tuple[int, ...], int], binding: Binding) -> None:
        shape, needed = key
        if not shape or min(shape) < 0 or len(shape) != (dimensions or len(shape)):
            raise refusal(path, f"has the shape {shape}", f"pass {wanted}")
        binding.local_bytes += needed
        binding.add(*shape[:dimensions])

    return Leaf(path, read, bind)
