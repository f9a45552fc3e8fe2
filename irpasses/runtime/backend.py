"""What a back end provides: it compiles a lowered module, loads the result, and launches and times its kernels.

The runtime checks a call, and prepares a launch, once for each combination of sizes and array layouts. So a back end
does all that it can in `prepare`, and as little as it can in the `Launch` that this returns.
"""

from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple, Protocol

from irpasses.hardware.target import Target
from irpasses.ir import Module
from irpasses.passes import Device as Tuning
from irpasses.passes import Options
from irpasses.runtime.signature import Slot
from irpasses.spmd.entries import TunedEntry

BackendName = Literal["native", "opencl", "cuda"]
Library = Literal["numpy", "torch", "cupy", "cuda_array_interface", "dlpack", "pyopencl"]
"""How an array was read, which tells how to order a launch with the work that produces it."""


class Profile(Protocol):
    """In nanoseconds."""

    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


class Event(Protocol):
    @property
    def profile(self) -> Profile: ...
    def wait(self) -> object: ...


class FinishedEvent:
    """The event of a launch that was over when the call returned."""

    __slots__ = ("end", "start")

    def __init__(self, start: int, end: int) -> None:
        self.start = start
        self.end = end

    @property
    def profile(self) -> "FinishedEvent":
        return self

    def wait(self) -> None:
        pass


class Device(NamedTuple):
    """The limits of a launch, under the names that `pyopencl.Device` has for them."""

    name: str
    max_work_group_size: int
    max_work_item_sizes: tuple[int, ...]
    local_mem_size: int
    max_compute_units: int


class ArrayUse(NamedTuple):
    """An array argument that is not empty. It spans `size` bytes from its address plus `start`."""

    path: str
    position: int
    """Where its address is among a launch's values."""
    start: int
    """Zero, or negative for a reversed view."""
    size: int
    is_written: bool
    is_on_host: bool
    library: Library


class Grid(NamedTuple):
    """Sizes are in OpenCL's order, x first, and as long as the launch has dimensions. None of them is zero."""

    groups: tuple[int, ...]
    """Divided by the entry's batch already."""
    launch_size: tuple[int, ...]
    local_bytes: int
    """Of all local arguments together."""
    offset: int = 0
    """The global offset along x. Only a GPU's entries have one: see `TunedEntry.launched`."""


Launch = Callable[[list[Any], list[Any], Sequence[Any], Any], Event]
"""`launch(values, owners, wait_for, queue)`. It may change the lists, and may be called from several threads at once.

`values` has one checked value for each `Slot`:

    number whose `numbers.packed_dtype` is not None     an int or a float that fits it
    any other number, a vector, a struct                its bytes
    global                                              an address; 0 for None and for an empty array
    local                                               a count of bytes, which may be 0
    image, sampler                                      an `images.Image`, an `images.Sampler`

`owners` has, for each `ArrayUse`, the object that holds its memory. `wait_for` has only events of the back end's
`event_type`. `queue` is the caller's, or None. Host arrays must hold their results when the launch returns; a device
that cannot reach them copies the ranges of `spans.merged`. A fault of the running kernel is a `KernelError`.
"""


class Executable(Protocol):
    """One entry point, loaded."""

    @property
    def max_items(self) -> int:
        """The most items that it can be launched with in a group."""

    @property
    def local_bytes(self) -> int:
        """What its own variables take of `Device.local_mem_size`."""

    def prepare(self, grid: Grid, arrays: Sequence[ArrayUse]) -> Launch:
        """`grid` is within the limits above and the device's. Any other that it exceeds is a `LaunchError`."""


class Backend(Protocol):
    """One device. Opening it and loading code should not import LLVM or the passes, so that cached builds are quick.

    It may also have `launch_nothing`, the `Launch` of no groups, if that must give an event of its own type; and
    `is_capturing(arrays, owners)`, if a launch may be recorded for later instead of being run.
    """

    @property
    def name(self) -> BackendName: ...
    @property
    def device(self) -> Device: ...
    @property
    def event_type(self) -> type: ...

    @property
    def tuning(self) -> Tuning:
        """The value of `Options.device` that suits it."""

    @property
    def target(self) -> Target:
        """Read only when code must be compiled."""

    @property
    def identity(self) -> tuple[str, ...]:
        """All that compiled code depends on, for the cache's key."""

    def compile(self, module: Module, options: Options) -> bytes:
        """The code of every kernel in `module`, which was lowered with `options`. The cache keeps it."""

    def load(self, code: bytes, entry: TunedEntry, slots: Sequence[Slot]) -> Executable:
        """If this raises a `LoweringError` for code from the cache, the code is compiled again."""

    def elapsed(self, event: Any) -> int | None:
        """The nanoseconds that a launch took, without waiting; None if it has not ended, or was not timed."""

    def copy(self, address: int, size: int, owner: Any) -> tuple[int, Any]:
        """The address and the owner of a new copy of some of the device's memory. It is not asked of host memory."""

    def transfer(self, address: int, host: Any, owner: Any, to_host: bool) -> None:
        """Copy between the device's memory and a NumPy array of bytes, after all that uses that memory, and wait."""
