"""Runs a job in a child process, because LLVM aborts or crashes its process on some input."""

import faulthandler
import gc
import os
import pickle
import signal
import sys
from collections.abc import Callable
from tempfile import TemporaryFile
from typing import IO, NoReturn, TypeVar

from irpasses.errors import LoweringError

Result = TypeVar("Result")

_RECURSION_LIMIT = 10_000
_LONGEST_LOG = 2000


def collect_seldom() -> None:
    """For a process of our own. Imports and IR are long-lived objects, which the default would scan over and over."""
    gc.set_threshold(500_000)


def isolated(job: Callable[[], Result], place: str, remedy: str, shows_warnings: bool = True) -> Result:
    """The result of `job`. Its exception, or its death, is a `LoweringError` here; `remedy` goes with a death."""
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
        native_log.seek(0)
        log = native_log.read()
    if status:
        raise LoweringError(f"LLVM gave up on this input: {last_words(log, status)}", remedy, place)
    outcome: Result | LoweringError = pickle.loads(answer)
    if isinstance(outcome, LoweringError):
        outcome.place = outcome.place or place
        raise outcome
    if shows_warnings:
        sys.stderr.write(log[:_LONGEST_LOG].decode(errors="replace"))
    return outcome


def last_words(log: bytes, status: int) -> str:
    """What a process said before it died, or else how it died."""
    ending = "it took too long" if status == -signal.SIGALRM else status < 0 and signal.strsignal(-status)
    return log[:_LONGEST_LOG].decode(errors="replace").strip() or ending or f"exit status {status}"


def _serve(job: Callable[[], object], pipe: int, native_log: IO[bytes]) -> NoReturn:
    status = 1
    try:
        sys.stderr = open(os.dup(2), "w", buffering=1, errors="backslashreplace")  # noqa: SIM115
        os.dup2(native_log.fileno(), 2)
        faulthandler.disable()  # the parent reports a crash
        collect_seldom()
        sys.setrecursionlimit(_RECURSION_LIMIT)
        try:
            outcome = job()
        except Exception as error:
            outcome = LoweringError.of(error)
        with open(pipe, "wb") as file:
            pickle.dump(outcome, file)
        status = 0
    finally:
        os._exit(status)
