"""How a job in another process ends: with a result, an error, or the death of that process."""

import gc
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, TypeVar

from irpasses.errors import LoweringError

Result = TypeVar("Result")

_RECURSION_LIMIT = 10_000
_LONGEST_LOG = 2000


class Crash(LoweringError):
    """The process of a job died."""

    last_words = ""
    """What it said before, or else how it died."""

    @classmethod
    def after(cls, log: str, status: int, remedy: str, place: str) -> "Crash":
        ending = "it took too long" if status == -signal.SIGALRM else status < 0 and signal.strsignal(-status)
        last_words = log.strip() or ending or f"exit status {status}"
        crash = cls(f"LLVM gave up on this input: {last_words}", remedy, place)
        crash.last_words = last_words
        return crash


def collect_seldom() -> None:
    """For a process of our own. Imports and IR are long-lived objects, which the default would scan over and over."""
    gc.set_threshold(500_000)


@contextmanager
def not_collecting() -> Iterator[None]:
    """The same for a while in the caller's process, where torch makes a full scan take a tenth of a second."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def outcome_of(job: Callable[[], Result]) -> Result | LoweringError:
    """In the job's process."""
    collect_seldom()
    sys.setrecursionlimit(_RECURSION_LIMIT)
    try:
        return job()
    except Exception as error:
        return LoweringError.of(error)


def result_of(outcome: Result | LoweringError, place: str, warnings: str) -> Result:
    """In the caller's process."""
    if isinstance(outcome, LoweringError):
        outcome.place = outcome.place or place
        raise outcome
    sys.stderr.write(warnings)
    return outcome


def start_of(log: IO[bytes]) -> str:
    log.seek(0)
    return log.read(_LONGEST_LOG).decode(errors="replace")
