"""Failed assertions. A kernel that has one is given a buffer, which is read back after it."""

from typing import Any

import numpy as np
import pyopencl as cl

from irpasses.runtime.errors import failure_in
from irpasses.spmd.builtins import REPORT_BYTES

_COMPLETE = cl.command_execution_status.COMPLETE


class Report:
    """Of one launch."""

    def __init__(self, context: cl.Context) -> None:
        self._bytes = np.zeros(REPORT_BYTES, np.uint8)
        self.buffer = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=self._bytes)

    def finish(self, queue: cl.CommandQueue, launch: cl.Event, waits: bool) -> cl.Event:
        """The event for the caller."""
        self.download = cl.enqueue_copy(queue, self._bytes, self.buffer, wait_for=[launch], is_blocking=False)
        if not waits:
            return _ReportingEvent(queue, launch, self)
        self.wait()
        return launch

    def wait(self) -> None:
        self.download.wait()
        if self._bytes[0]:
            raise failure_in(self._bytes.data)


class _ReportingEvent(cl.UserEvent):
    """Stands for the launch's own event, whose `wait` cannot be replaced. It ends just after that."""

    def __init__(self, queue: cl.CommandQueue, launch: cl.Event, report: Report) -> None:
        super().__init__(queue.context)
        self._launch, self._report = launch, report
        report.download.set_callback(_COMPLETE, lambda status: self.set_status(min(status, _COMPLETE)))
        queue.flush()

    def wait(self) -> None:
        super().wait()
        self._report.wait()

    def get_profiling_info(self, param: Any) -> Any:
        return self._launch.get_profiling_info(param)

    @property
    def command_queue(self) -> Any:  # type: ignore[override]
        return self._launch.command_queue
