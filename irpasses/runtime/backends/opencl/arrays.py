"""pyopencl's arrays and buffers, and the order of the launches that use them."""

from typing import Any, NamedTuple

import pyopencl as cl
from pyopencl.array import Array

from irpasses.runtime.arguments.arrays import LARGEST_ALIGNMENT, Layout, Location, Reader, Reading

_CONTEXT, _SIZE, _WHOLE = cl.mem_info.CONTEXT, cl.mem_info.SIZE, cl.mem_info.ASSOCIATED_MEMOBJECT
_MOST_EVENTS = 8
_LAUNCHES = "_sycl_lower_launches"
"""An attribute of ours on a pyopencl array: for each queue, the last launch that used it, and whether that wrote."""


class _Copy(NamedTuple):
    buffer: cl.Buffer
    address: int


def reader_of(kind: type) -> Reader | None:
    if issubclass(kind, Array):
        return _read_array
    if issubclass(kind, cl.SVMPointer):
        return _read_shared_memory
    return _read_buffer if issubclass(kind, cl.MemoryObjectHolder) and not issubclass(kind, cl.Image) else None


def _read_array(array: Array) -> Reading:
    memory, offset = array.base_data, array.offset
    key = _layout, array.context, array.queue, array.dtype, array.shape, array.strides, offset % LARGEST_ALIGNMENT
    if isinstance(memory, cl.SVMPointer):
        return key, memory.svm_ptr + offset, array
    return key, 0 if memory is None else _address(memory) + offset, array


def _read_shared_memory(memory: cl.SVMPointer) -> Reading:
    return (_layout, None, None, None, (memory.size or 1,), None, 0), memory.svm_ptr, memory


def _read_buffer(buffer: cl.MemoryObjectHolder) -> Reading:
    key = _layout, buffer.get_info(_CONTEXT), None, None, (buffer.get_info(_SIZE),), None, 0
    return key, _address(buffer), buffer


def _layout(context: Any, queue: Any, dtype: Any, shape: Any, strides: Any, misalignment: int) -> Layout:
    return Layout("pyopencl", Location("opencl", context, queue), dtype, shape, strides, True, misalignment)


def _address(memory: Any) -> int:
    """Buffers have none, so each gets a range above all real addresses, in which overlaps show as they do there."""
    if whole := memory.get_info(_WHOLE):
        return int((whole.int_ptr << 64) + memory.get_info(cl.mem_info.OFFSET))
    return int(memory.int_ptr << 64)


def memory_of(owner: Any, address: int) -> tuple[Any, int]:
    """What OpenCL takes for an array, and the bytes to add to it."""
    if isinstance(owner, Array):
        return owner.base_data, owner.offset
    return (owner.buffer, address - owner.address) if type(owner) is _Copy else (owner, 0)


def copy(queue: cl.CommandQueue, address: int, size: int, owner: Any) -> tuple[int, Any]:
    buffer = cl.Buffer(queue.context, cl.mem_flags.READ_WRITE, size)
    source, start, events = _locate(queue, address, owner)
    cl.enqueue_copy(queue, buffer, source, src_offset=start, byte_count=size, wait_for=events).wait()
    return _address(buffer), _Copy(buffer, _address(buffer))


def transfer(queue: cl.CommandQueue, address: int, host: Any, owner: Any, to_host: bool) -> None:
    buffer, start, events = _locate(queue, address, owner)
    if to_host:
        cl.enqueue_copy(queue, host, buffer, src_offset=start, wait_for=events)
    else:
        cl.enqueue_copy(queue, buffer, host, dst_offset=start, wait_for=events)


def _locate(queue: cl.CommandQueue, address: int, owner: Any) -> tuple[cl.Buffer, int, list[cl.Event]]:
    """The whole buffer that holds an address, the offset in it, and the work on it that is not done."""
    memory: Any = owner.base_data if isinstance(owner, Array) else owner.buffer if type(owner) is _Copy else owner
    events = list(getattr(owner, "events", ()))
    if isinstance(memory, cl.SVMPointer):
        return memory.as_buffer(queue.context), address - memory.svm_ptr, events
    whole = memory.get_info(cl.mem_info.ASSOCIATED_MEMOBJECT) or memory
    return whole, address - _address(whole), events


def events_before(array: Array, is_written: bool, queue: cl.CommandQueue, is_in_order: bool) -> list[cl.Event]:
    """A launch need not wait for the earlier ones of a queue that runs in order, nor a reader for other readers."""
    events = list(array.events)
    for earlier_queue, (event, wrote) in vars(array).get(_LAUNCHES, {}).items():
        if event in events and (not (wrote or is_written) or (is_in_order and earlier_queue is queue)):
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
    if len(array.events) > _MOST_EVENTS:  # views share the list, but not our attribute
        array.events[:] = [cl.enqueue_marker(queue, array.events)]
