"""Runs kernels in a child process for each OpenCL driver: they cannot share one, and may crash or hang."""

import os
import subprocess
import sys
from multiprocessing.connection import Connection, Pipe
from tempfile import TemporaryDirectory, TemporaryFile
from typing import NamedTuple

import numpy as np

from tests import toolchain

_SERVER = "tests.differential.device"
_PATIENCE = 60
# Oclgrind takes two items' writes of the same value for harmless unless it is told otherwise.
_OCLGRIND = ("oclgrind", "--data-races", "--uniform-writes", "--max-errors", "1000000", "--local-mem-size", "262144")
_LONGEST_REPORT = 1200
_ENVIRONMENTS = {
    "intel": toolchain.dpcpp_environment,
    "pocl": toolchain.pocl_environment,
    "wheel": toolchain.wheel_environment,
    "oclgrind": toolchain.pocl_environment,
    "gpu": os.environ.copy,
}
DRIVERS = tuple(_ENVIRONMENTS)


class Launch(NamedTuple):
    symbol: str
    global_size: tuple[int, ...]
    local_size: tuple[int, ...]
    memory: tuple[np.ndarray, ...]
    buffers: tuple[int, ...]
    numbers: tuple[np.generic, ...]


class DeviceError(Exception):
    pass


class Device:
    def __init__(self, name):
        self.name = name
        self._child = None

    def _start(self):
        env = _ENVIRONMENTS[self.name]()
        env["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, sys.path))
        self._pipe, theirs = Pipe()
        self._log, self._folder = TemporaryFile(), TemporaryDirectory()  # noqa: SIM115
        self._child = subprocess.Popen(
            [*(_OCLGRIND if self.name == "oclgrind" else ()), sys.executable, "-m", _SERVER, str(theirs.fileno())],
            cwd=self._folder.name,  # PoCL leaves graphs there when it aborts
            env=env | {"POCL_KERNEL_CACHE": "0", "OCLGRIND_NUM_THREADS": "1"},
            pass_fds=[theirs.fileno()],
            stderr=self._log,
        )
        theirs.close()

    def close(self):
        if self._child:
            self._child.kill()
            self._child.wait()
            self._pipe.close()
            self._log.close()
            self._folder.cleanup()
            self._child = None

    def _ask(self, request):
        if not self._child:
            self._start()
        self._pipe.send(request)
        try:
            answer = self._pipe.recv() if self._pipe.poll(_PATIENCE) else "the driver hangs"
        except (EOFError, ConnectionError):
            answer = "the driver crashed"
        self._log.seek(0)
        said = self._log.read().decode(errors="replace")
        self._log.seek(0)
        self._log.truncate()
        if isinstance(answer, str):
            self.close()
            raise DeviceError(f"{answer}\n{said[:_LONGEST_REPORT].strip()}")
        return answer, said.strip()[:_LONGEST_REPORT] if self.name == "oclgrind" else ""

    def load(self, code, form):
        self._ask((code, form))
        self._loaded = code, form

    def run(self, launch):
        """The memory afterwards, and what Oclgrind has reported."""
        if not self._child:
            self.load(*self._loaded)
        return self._ask(tuple(launch))


def _serve(pipe):
    import pyopencl as cl

    from irpasses.errors import LoweringError
    from irpasses.runtime.backends.opencl import devices, driver

    device = devices.default_device()
    context = cl.Context([device])
    queue = cl.CommandQueue(context)

    def run(program, launch):
        buffers = [cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=array) for array in launch.memory]
        kernel = cl.Kernel(program, launch.symbol)
        for position, argument in enumerate([*(buffers[index] for index in launch.buffers), *launch.numbers]):
            kernel.set_arg(position, argument)
        cl.enqueue_nd_range_kernel(queue, kernel, launch.global_size, launch.local_size)
        results = [np.empty_like(array) for array in launch.memory]
        for result, buffer in zip(results, buffers, strict=True):
            cl.enqueue_copy(queue, result, buffer)
        return results

    while request := pipe.recv():
        try:
            if isinstance(request[0], bytes):
                program, answer = driver.build_program(context, device, *request), None
            else:
                answer = run(program, Launch(*request))
        except (cl.Error, LoweringError) as error:
            answer = str(error)[:2000]
        pipe.send(answer)


if __name__ == "__main__":
    _serve(Connection(int(sys.argv[1])))
