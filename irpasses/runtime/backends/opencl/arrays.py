"""pyopencl's arrays and buffers, and the order of the launches that use them."""

from typing import Any, NamedTuple

import pyopencl as cl
from pyopencl.array import Array

from irpasses.runtime.arrays import LARGEST_ALIGNMENT, Layout, Location, Reading

_LAUNCHES = "_sycl_lower_launches"
"""An attribute of ours on a pyopencl array: for each queue, the last launch that used it, and whether that wrote."""


class _Copy(NamedTuple):
    buffer: cl.Buffer
    address: int


def read(value: Any) -> Reading | None:
    if isinstance(value, Array):
        memory, offset = value.base_data, value.offset
        described = value.dtype, value.shape, value.strides, offset % LARGEST_ALIGNMENT
        return (_layout, value.context, value.queue, *described), _address(memory) + offset if memory else 0, value
    if isinstance(value, cl.SVMPointer):
        return (_layout, None, None, None, (value.size or 1,), None, 0), _address(value), value
    if isinstance(value, cl.MemoryObjectHolder) and not isinstance(value, cl.Image):
        context = value.get_info(cl.mem_info.CONTEXT)
        return (_layout, context, None, None, (value.size,), None, 0), _address(value), value
    return None


def _layout(context: Any, queue: Any, dtype: Any, shape: Any, strides: Any, misalignment: int) -> Layout:
    return Layout("pyopencl", Location("opencl", context, queue), dtype, shape, strides, True, misalignment)


def _address(memory: Any) -> int:
    """Buffers have none, so each gets a range above all real addresses, in which overlaps show as they do there."""
    if isinstance(memory, cl.SVMPointer):
        return memory.svm_ptr
    if whole := memory.get_info(cl.mem_info.ASSOCIATED_MEMOBJECT):
        return int((whole.int_ptr << 64) + memory.get_info(cl.mem_info.OFFSET))
    return int(memory.int_ptr << 64)


def memory_of(owner: Any, address: int) -> tuple[Any, int]:
    """What OpenCL takes for an array, and the bytes to add to it."""
    if isinstance(owner, Array):
        return owner.base_data, owner.offset
    return (owner.buffer, address - owner.address) if type(owner) is _Copy else (owner, 0)


def copy(queue: cl.CommandQueue, address: int, size: int, owner: Any) -> tuple[int, Any]:
    memory: Any = owner.base_data if isinstance(owner, Array) else owner
    buffer = cl.Buffer(queue.context, cl.mem_flags.READ_WRITE, size)
    events = list(getattr(owner, "events", ()))
    if isinstance(memory, cl.SVMPointer):
        source, start = memory.as_buffer(queue.context), address - memory.svm_ptr
    else:
        source = memory.get_info(cl.mem_info.ASSOCIATED_MEMOBJECT) or memory
        start = address - _address(source)
    cl.enqueue_copy(queue, buffer, source, src_offset=start, byte_count=size, wait_for=events).wait()
    return _address(buffer), _Copy(buffer, _address(buffer))


def events_before(array: Array, is_written: bool, queue: cl.CommandQueue, is_in_order: bool) -> list[cl.Event]:
    """A launch need not wait for the earlier ones of a queue that runs in order, nor a reader for other readers."""
    events = list(array.events)
    for earlier_queue, (event, wrote) in vars(array).get(_LAUNCHES, {}).items():
        if event in events and (not (wrote or is_written) or (is_in_order and earlier_queue == queue)):
            events.remove(event)
    return events


def record(array: Array, is_written: bool, event: cl.Event, queue: cl.CommandQueue, is_in_order: bool) -> None:
    """Whatever writes the array next, pyopencl included, waits for `event`. It keeps one reader of each queue."""
    if is_written:
        array.events[:] = [event]  # it has waited for the others
        vars(array)[_LAUNCHES] = {queue: (event, True)}
        return
    launches = vars(array).setdefault(_LAUNCHES, {})
    earlier, wrote = launches.get(queue, (None, True))
    if not wrote and earlier in array.events:
        event = event if is_in_order else cl.enqueue_marker(queue, [earlier, event])
        array.events.remove(earlier)
    array.events.append(event)
    launches[queue] = event, False
