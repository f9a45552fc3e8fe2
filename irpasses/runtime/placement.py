"""Which back end runs a call: the one that the program names, else the one where the arguments are."""

import os
from collections.abc import Mapping
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, get_args

from irpasses.errors import LoweringError
from irpasses.runtime.arguments.arrays import HOST, Location, is_from_pyopencl
from irpasses.runtime.backend import Backend, BackendName
from irpasses.runtime.backends.opencl.probe import FORM_VARIABLE, GpuProbe
from irpasses.runtime.errors import ArgumentError, LaunchError, refusal

if TYPE_CHECKING:
    from irpasses.runtime.backends.native.backend import NativeBackend
    from irpasses.runtime.backends.opencl.backend import OpenCLBackend


class Placement:
    """A program's back ends, each opened when it is first needed."""

    def __init__(
        self,
        name: BackendName | None = None,
        queue: Any = None,
        form: str | None = None,
        check: bool = False,
        text: bytes = b"",
    ) -> None:
        """With `check`, calls run natively, for the back end that has their arrays, and reports quote `text`."""
        if name not in (None, *get_args(BackendName)):
            raise LoweringError(f"there is no back end {name!r}", f"choose one of {', '.join(get_args(BackendName))}")
        if queue is not None and not is_from_pyopencl(type(queue)):
            raise TypeError(f"queue is a pyopencl.CommandQueue, not {type(queue).__name__}")
        if queue is not None or form:
            if name not in (None, "opencl"):
                raise LoweringError(f"the back end '{name}' takes no queue and no form", "they are for OpenCL")
            name = "opencl"
        self.name, self.form, self._queue = None if check and name == "native" else name, form, queue
        self.check, self._text = check, text
        self._checked: dict[Backend, Backend] = {}
        self._by_queue: dict[Any, OpenCLBackend] = {}
        is_asked_for = os.environ.get("PYOPENCL_CTX") or os.environ.get(FORM_VARIABLE)
        self._host_name = name or ("native" if check else "opencl" if is_asked_for else None)
        self._probe = None if self._host_name else GpuProbe()
        if self._host_name:
            _ = self.default  # what was asked for and is missing is an error of the build

    @property
    def default(self) -> Backend:
        """Where a call with host arrays runs."""
        return self._runner_for(self._host)

    @cached_property
    def _host(self) -> Backend:
        if self._host_name == "opencl" or (self._probe and self._probe.found_gpu()):
            return self.opencl
        return _open_cuda(0) if self._host_name == "cuda" else self._open_native()

    @property
    def opencl(self) -> "OpenCLBackend":
        return self._on_queue(self._queue)

    def choose(self, locations: Mapping[Location, str], queue: Any, event: Location | None) -> Backend:
        """`locations` name an argument each. `event` is that of a pyopencl event which the call waits for."""
        return self._runner_for(self._home_of(locations, queue, event))

    def _runner_for(self, home: Backend) -> Backend:
        if self.check and home not in self._checked:
            from irpasses.runtime.backends.checked.backend import CheckedBackend

            self._checked.setdefault(home, CheckedBackend(self._open_native(), home, self._text))
        return self._checked.get(home, home)

    def _home_of(self, locations: Mapping[Location, str], queue: Any, event: Location | None) -> Backend:
        _refuse_two_devices(locations)
        location, path = next(((place, path) for place, path in locations.items() if place != HOST), (HOST, ""))
        if location != HOST and self.name not in (None, location.kind):
            remedy = "move it, or build the program without a backend, a queue or a form"
            raise refusal(path, f"is on {location}, but the program was built for '{self.name}'", remedy)
        is_elsewhere = location.kind == "cuda" or self.name in ("native", "cuda")
        if queue is not None and (is_elsewhere or not is_from_pyopencl(type(queue))):
            remedy = "leave it out: it takes only a pyopencl queue, and CUDA uses the current stream"
            raise LaunchError("the queue is not one of this program's back end", remedy)
        if location.kind == "cuda":
            try:
                return _open_cuda(location.device)
            except LoweringError as error:
                raise refusal(path, f"is on {location}, but {error.cause}", error.remedy) from None
        if self.name == "cuda":
            return self._host
        if queue is None and location == HOST and (self.name or not event):
            return self._host
        return self._opencl_for(location if location != HOST or queue is not None else event or HOST, path, queue)

    def _open_native(self) -> "NativeBackend":
        from irpasses.runtime.backends.native.backend import open_backend

        opened: NativeBackend = vars(self).setdefault("_native", open_backend())  # threads must agree on one
        return opened

    def _opencl_for(self, location: Location, path: str, queue: Any) -> "OpenCLBackend":
        from irpasses.runtime.backends.opencl.devices import shared_queue_in

        if self._queue is not None:
            own = self._queue
        elif queue is not None:
            own = shared_queue_in(queue.context) or queue
        else:
            own = shared_queue_in(location.device) or location.queue or self.opencl.queue
        if queue is not None and (queue.context, queue.device) != (own.context, own.device):
            raise LaunchError("the queue belongs to another context or device", "build the program with that queue")
        if path and location.device not in (None, own.context):
            raise refusal(path, "belongs to another context", "make it in the program's, or build with its queue")
        return self._on_queue(own)

    def _on_queue(self, queue: Any) -> "OpenCLBackend":
        """None stands for the shared queue of the default device."""
        if queue not in self._by_queue:
            from irpasses.runtime.backends.opencl import devices
            from irpasses.runtime.backends.opencl.backend import OpenCLBackend

            opened = OpenCLBackend(queue, self.form) if queue else self._on_queue(devices.default_queue())
            self._by_queue.setdefault(queue, opened)
        return self._by_queue[queue]


@cache
def _open_cuda(index: int) -> Backend:
    from irpasses.runtime.backends.cuda.backend import open_backend

    return open_backend(index)


def _refuse_two_devices(locations: Mapping[Location, str]) -> None:
    """Host arrays may join those of OpenCL, whose devices have always been given copies."""
    has_cuda = any(location.kind == "cuda" for location in locations)
    distinct = {place[:2]: (place, path) for place, path in locations.items() if has_cuda or place.device}
    if len(distinct) > 1:
        (first, first_path), (second, second_path), *_ = distinct.values()
        other = "in another context" if first.kind == second.kind == "opencl" else f"on {second}"
        cause = f"the argument '{first_path}' is on {first}, but '{second_path}' is {other}"
        raise ArgumentError(cause, "move all arrays to one device")
