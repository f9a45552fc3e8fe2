"""The driver's own compile. It runs in another process, since some compilers crash, and a driver cannot be forked."""

import atexit
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import RLock, Timer

import pyopencl as cl

from irpasses.errors import LoweringError
from irpasses.passes import Form
from irpasses.runtime import devices
from irpasses.support.outcomes import Crash

_IDLE_SECONDS = 10
"""It waits for more work, since PoCL takes a second to start; but not long, since it holds memory of a GPU."""


@contextmanager
def driver_compiler(queue: cl.CommandQueue, form: Form, place: str) -> Iterator[Callable[[bytes], bytes]]:
    """A function that gives the driver's binary of some code. The process starts up while the caller lowers."""
    with _process_for(queue.device, os.getpid()).reserved() as process:
        yield partial(process.compile, queue, form, place)


@cache
def _process_for(device: cl.Device, owner: int) -> "_DriverProcess":
    """A fork of `owner` neither shares nor ends its process."""
    return _DriverProcess(device, owner)


class _DriverProcess:
    def __init__(self, device: cl.Device, owner: int) -> None:
        self._device, self._lock, self._resources = device, RLock(), ExitStack()
        self._child: subprocess.Popen[bytes] | None = None
        self._idle = Timer(_IDLE_SECONDS, self._stop)
        atexit.register(lambda: self._resources.close() if os.getpid() == owner else None)

    @contextmanager
    def reserved(self) -> Iterator["_DriverProcess"]:
        with self._lock:
            self._idle.cancel()
            try:
                if not self._child or self._child.poll() is not None:
                    self._start()
                yield self
            except BaseException:  # an answer may still be on its way
                self._stop()
                raise
            self._idle = Timer(_IDLE_SECONDS, self._stop)
            self._idle.daemon = True
            self._idle.start()

    def _start(self) -> None:
        self._stop()
        enter = self._resources.enter_context
        self._log = Path(enter(TemporaryDirectory(prefix="sycl-lower-")), "log")
        ours, theirs = Pipe()
        self._pipe, self._is_ready = enter(ours), False
        with theirs, self._log.open("ab") as log:
            arguments = [str(theirs.fileno()), str(self._log.parent), *devices.identity(self._device)]
            self._child = enter(
                subprocess.Popen(
                    [sys.executable, "-P", "-m", __name__, *arguments],
                    env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
                    pass_fds=[theirs.fileno()],
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                )
            )
        self._resources.callback(self._child.kill)

    def _stop(self) -> None:
        with self._lock:
            self._resources.close()

    def compile(self, queue: cl.CommandQueue, form: Form, place: str, code: bytes) -> bytes:
        assert self._child
        try:
            self._is_ready = self._is_ready or self._pipe.recv()
            self._log.write_bytes(b"")
            self._pipe.send((code, form, place))
            outcome: bytes | LoweringError = self._pipe.recv()
        except (EOFError, ConnectionError):
            if not self._is_ready:  # a GPU may admit only one process
                return _binary(queue.context, self._device, code, form, place)
            status = self._child.wait()
            said = Crash.after(self._log.read_text(errors="replace")[:2000], status, "", place).last_words
            raise devices.build_failure(self._device, form, f"its compiler crashed: {said}", place) from None
        if isinstance(outcome, LoweringError):
            raise outcome
        return outcome


def _binary(context: cl.Context, device: cl.Device, code: bytes, form: Form, place: str) -> bytes:
    """PoCL compiles a kernel only when it is launched, or when its binary is asked for."""
    program = devices.build_program(context, device, code, form, place)
    return bytes(program.binaries[program.devices.index(device)])


def _serve(descriptor: str, folder: str, *identity: str) -> None:
    pipe = Connection(int(descriptor))
    device = next(device for _, device in devices.all_devices() if devices.identity(device) == identity)
    context = cl.Context([device])
    os.chdir(folder)  # PoCL leaves graphs behind when it aborts
    pipe.send(True)
    while request := pipe.recv():
        try:
            pipe.send(_binary(context, device, *request))
        except Exception as error:
            pipe.send(LoweringError.of(error))


if __name__ == "__main__":
    _serve(*sys.argv[1:])
