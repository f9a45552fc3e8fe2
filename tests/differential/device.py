"""A child process for each device: drivers cannot share one, and LLVM, a driver or a kernel may crash or hang."""

import os
import signal
import subprocess
import sys
from multiprocessing.connection import Pipe
from tempfile import TemporaryDirectory, TemporaryFile

from irpasses.errors import LoweringError

from .back_ends import environment_of

_WORKER = f"{__package__}.worker"
_PATIENCE = 300
# Oclgrind takes two items' writes of the same value for harmless unless it is told otherwise.
_OCLGRIND = ("oclgrind", "--data-races", "--uniform-writes", "--max-errors", "1000000", "--local-mem-size", "262144")
_LONGEST_REPORT = 1200


class DeviceError(Exception):
    pass


class Device:
    def __init__(self, back_end):
        self._back_end, self._is_simulated = back_end, back_end.startswith("oclgrind")
        self._child = None
        self.report = ""
        """What Oclgrind has said of the last request."""

    def _start(self):
        self._pipe, theirs = Pipe()
        self._log, self._folder = TemporaryFile(), TemporaryDirectory()  # noqa: SIM115
        self._child = subprocess.Popen(
            [*_OCLGRIND * self._is_simulated, sys.executable, "-m", _WORKER, str(theirs.fileno())],
            cwd=self._folder.name,  # PoCL leaves graphs there when it aborts
            env=environment_of(self._back_end) | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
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

    def call(self, function, *arguments):
        """The result of the function of this name in `worker`."""
        if not self._child:
            self._start()
        try:
            self._pipe.send((function, arguments))
            answer = self._pipe.recv() if self._pipe.poll(_PATIENCE) else DeviceError("it hangs")
        except (EOFError, ConnectionError):
            status = self._child.wait()
            answer = DeviceError(signal.strsignal(-status) if status < 0 else f"exit status {status}")
        self._log.seek(0)
        said = self._log.read().decode(errors="replace").strip()[:_LONGEST_REPORT]
        self._log.seek(0)
        self._log.truncate()
        if isinstance(answer, DeviceError):
            self.close()
            raise DeviceError(f"{answer}\n{said}")
        if isinstance(answer, LoweringError):
            raise answer
        self.report = said if self._is_simulated else ""
        return answer
