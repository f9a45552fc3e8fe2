"""Runs a job in another process, because LLVM aborts or crashes its process on some input.

The job's exception is a `LoweringError` here, and its death a `Crash`, with `remedy`.
"""

import faulthandler
import os
import pickle
import signal
import sys
from collections.abc import Callable
from tempfile import TemporaryFile
from typing import IO, NoReturn

from irpasses.errors import LoweringError
from irpasses.support.outcomes import Crash, Result, outcome_of, result_of, start_of


def isolated(job: Callable[[], Result], place: str, remedy: str, shows_warnings: bool = True) -> Result:
    """For code that any program may call. `job` must pickle, as a `partial` of a module's function does."""
    if _can_fork():
        return forked(job, place, remedy, shows_warnings)
    from irpasses.support.workers import in_worker

    return in_worker(job, place, remedy, shows_warnings)


def expect_job(module: str) -> None:
    """If `isolated` will need a worker, it starts and imports `module` while the caller goes on."""
    if not _can_fork():
        from irpasses.support.workers import start_worker

        start_worker(module)


def _can_fork() -> bool:
    return len(os.listdir("/proc/self/task")) == 1


def forked(job: Callable[[], Result], place: str, remedy: str, shows_warnings: bool = True) -> Result:
    """For a process with one thread. With more, the child would wait for ever on a lock that another one held."""
    sys.stderr.flush()
    with TemporaryFile() as native_log:
        reading, writing = os.pipe()
        child = os.fork()
        if not child:
            _serve(job, writing, native_log)
        try:
            os.close(writing)
            with open(reading, "rb") as pipe:
                answer = pipe.read()
        except BaseException:
            os.kill(child, signal.SIGKILL)
            raise
        finally:
            status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        log = start_of(native_log)
    if status:
        raise Crash.after(log, status, remedy, place)
    outcome: Result | LoweringError = pickle.loads(answer)
    return result_of(outcome, place, log if shows_warnings else "")


def _serve(job: Callable[[], object], pipe: int, native_log: IO[bytes]) -> NoReturn:
    status = 1
    try:
        sys.stderr = open(os.dup(2), "w", buffering=1, errors="backslashreplace")  # noqa: SIM115
        os.dup2(native_log.fileno(), 2)
        faulthandler.disable()  # the parent reports a crash
        with open(pipe, "wb") as file:
            pickle.dump(outcome_of(job), file)
        status = 0
    finally:
        os._exit(status)
