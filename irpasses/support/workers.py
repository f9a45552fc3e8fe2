"""Fresh Python processes that run jobs for a process that cannot be forked, one job at a time each.

A worker waits for more work, since it takes a while to start; but not long, since it may hold memory of a GPU.
"""

import atexit
import os
import pickle
import select
import socket
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from importlib import import_module
from tempfile import TemporaryFile
from typing import Any

from irpasses.errors import LoweringError
from irpasses.support.outcomes import Crash, Result, collect_seldom, outcome_of, result_of, start_of

IDLE_SECONDS = 10
_GONE = (EOFError, ConnectionError, pickle.UnpicklingError)
_idle: defaultdict[int, list["_Worker"]] = defaultdict(list)
"""By the process that owns them: a fork neither uses nor ends its parent's. Lists need no lock to push and pop."""


def start_worker(*modules: str) -> None:
    """Has a worker start up and import `modules` while the caller does something else."""
    worker = _take(modules)
    _idle[os.getpid()].append(worker)


def in_worker(job: Callable[[], Result], place: str, remedy: str, shows_warnings: bool = True) -> Result:
    """The result of `job`, which must pickle. Its exception is a `LoweringError` here, and its death a `Crash`."""
    request = pickle.dumps((dict(os.environ), pickle.dumps(job)))
    worker = _take()
    try:
        if not worker.accepts(request):  # it ended just now, after idling
            worker.stop()
            worker = _Worker()
            worker.accepts(request)
        outcome: Result | LoweringError = worker.outcome(remedy, place)
    except BaseException:  # an answer may still be on its way
        worker.stop()
        raise
    log = worker.take_log()
    _idle[os.getpid()].append(worker)
    return result_of(outcome, place, log if shows_warnings else "")


class _Worker:
    def __init__(self, modules: Sequence[str] = ()) -> None:
        self._log = TemporaryFile("a+b", buffering=0)  # noqa: SIM115
        self._socket, theirs = socket.socketpair()
        for end in (self._socket, theirs):
            end.setblocking(True)  # whatever the program's default timeout
        self._answers = self._socket.makefile("rb")
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, str(theirs.fileno()), str(IDLE_SECONDS), *modules],
                env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=self._log,
                stderr=self._log,
                start_new_session=True,  # Ctrl-C is for the caller to act on
            )

    def accepts(self, request: bytes) -> bool:
        try:
            self._socket.sendall(request, socket.MSG_NOSIGNAL)
            return bool(pickle.load(self._answers))
        except _GONE:
            return False

    def outcome(self, remedy: str, place: str) -> Any:
        try:
            return pickle.load(self._answers)
        except _GONE:
            status = self.process.wait()
            raise Crash.after(self.take_log(), status, remedy, place) from None

    def take_log(self) -> str:
        log = start_of(self._log)
        self._log.truncate(0)
        return log

    def stop(self) -> None:
        with self._log, self._socket, self._answers, self.process:
            self.process.kill()


def _take(modules: Sequence[str] = ()) -> _Worker:
    with suppress(IndexError):
        while (worker := _idle[os.getpid()].pop()).process.poll() is not None:
            worker.stop()
        return worker
    return _Worker(modules)


@atexit.register
def _stop_idle() -> None:
    for worker in _idle.pop(os.getpid(), []):
        worker.stop()


def _serve(descriptor: str, idle_seconds: str, *modules: str) -> None:
    collect_seldom()
    for module in modules:
        import_module(module)
    os.set_inheritable(int(descriptor), False)  # a program that a job starts must not keep our death from showing
    with socket.socket(fileno=int(descriptor)) as caller, caller.makefile("rb") as requests:
        waiting = select.poll()
        waiting.register(caller, select.POLLIN)
        while waiting.poll(1000 * float(idle_seconds)) and requests.peek(1):
            environment, job = pickle.load(requests)
            caller.sendall(pickle.dumps(True))
            os.environ.clear()
            os.environ.update(environment)
            caller.sendall(pickle.dumps(outcome_of(partial(_run, job))))


def _run(job: bytes) -> object:
    return pickle.loads(job)()


if __name__ == "__main__":
    _serve(*sys.argv[1:])
