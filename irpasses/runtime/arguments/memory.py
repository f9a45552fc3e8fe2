"""Arguments for pointers and accessors, in global and in local memory."""

import math
import operator
from functools import partial
from typing import Any

from irpasses.runtime.arguments.arrays import HOST, Layout, Readers, Reading, array_reader, is_instance, row_major
from irpasses.runtime.arguments.binding import Binding, Leaf
from irpasses.runtime.arguments.elements import items_per_element
from irpasses.runtime.arguments.numbers import element_alignment, element_size
from irpasses.runtime.backend import ArrayUse
from irpasses.runtime.errors import ArgumentError, refusal, wrong_kind
from irpasses.runtime.signature import Slot


class NeedsStrides(ArgumentError):
    """The array would suit an accessor that takes strides."""


def global_leaf(slot: Slot, path: str, dimensions: int, has_strides: bool = False) -> Leaf:
    """For a pointer; or, with `dimensions`, for an accessor, whose shape and strides follow its pointer."""

    def bind(key: Any, binding: Binding) -> None:
        if key is None:
            if dimensions:
                raise wrong_kind(path, None, "an array")
            return binding.add()
        try:
            layout: Layout = key[0](*key[1:])
        except BufferError as error:
            raise refusal(path, f"does not share its memory: {error}", "pass it on the host or a CUDA device") from None
        count = items_per_element(slot, path, layout)
        _check_access(slot, path, layout)
        extents = _extents(slot, path, layout, dimensions, count)
        strides = row_major(extents) if layout.is_contiguous() else _strides(slot, path, layout, extents, has_strides)
        binding.locations.setdefault(layout.location, path)
        if 0 not in layout.shape and layout.item_size:
            where = path, len(binding.values), *layout.byte_range()
            binding.arrays.append(ArrayUse(*where, not slot.is_const, layout.location == HOST, layout.library))
        else:
            binding.empty_arrays.append(len(binding.values))
        return binding.add(*extents, *strides * has_strides)

    return Leaf(path, Readers(partial(array_reader, path)), bind)


def _strides(slot: Slot, path: str, layout: Layout, extents: tuple[int, ...], has_strides: bool) -> tuple[int, ...]:
    """Of an array that is not contiguous, in elements."""

    def not_contiguous(reason: str, kind: type[ArgumentError] = ArgumentError) -> ArgumentError:
        remedy = "pass a contiguous copy, such as numpy.ascontiguousarray's or a tensor's contiguous()"
        return kind(f"the argument '{path}' is not C-contiguous, {reason}", remedy)

    dimensions, size = len(extents), element_size(slot) or layout.item_size
    if not dimensions:
        raise not_contiguous("and only an accessor takes strides")
    if layout.shape[:dimensions] != extents:
        raise not_contiguous(f"and has more dimensions than the accessor's {dimensions}")
    steps = [stride * (extent > 1) for extent, stride in zip(extents, layout.byte_strides, strict=False)]
    if not layout.is_contiguous(dimensions) or any(step % size for step in steps):
        raise not_contiguous(f"and its strides do not step over whole elements of {size} bytes")
    if not slot.is_const and _may_repeat_elements(extents, steps, size):
        raise not_contiguous("and shows some elements twice, but the kernel may write to it")
    if not has_strides:
        raise not_contiguous("and the kernel was compiled without strides", NeedsStrides)
    if slot.needs_contiguous:
        raise not_contiguous("but the kernel also reaches its elements through a pointer")
    return tuple(step // size for step in steps)


def _may_repeat_elements(extents: tuple[int, ...], steps: list[int], size: int) -> bool:
    """Not if each dimension steps over all that the finer ones cover, as in any slice or transpose."""
    covered = size
    for step, extent in sorted(zip(map(abs, steps), extents, strict=True)):
        if extent > 1 and step < covered:
            return True
        covered += step * (extent - 1)
    return False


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


def _extents(slot: Slot, path: str, layout: Layout, dimensions: int, count: int) -> tuple[int, ...]:
    """`count` of the array's items make one element."""
    shape = layout.shape
    if not dimensions:
        return ()
    if layout.dtype is None:
        if dimensions > 1 or not element_size(slot):
            raise refusal(path, "is a buffer, which has no shape", "pass a NumPy array or a pyopencl array")
        return (shape[0] // element_size(slot),)
    if dimensions == 1:
        return (math.prod(shape) // count,)
    if len(shape) < dimensions or math.prod(shape[dimensions:]) != count:
        remedy = f"pass an array of the shape ({', '.join(map(str, ['n'] * dimensions + [count] * (count > 1)))})"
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

    return Leaf(path, Readers.of_any_type(read), bind)
