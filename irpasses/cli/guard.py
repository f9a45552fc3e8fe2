"""Turns every way in which a run can end into an exit status and at most one error."""

import os
import signal
import sys
from collections.abc import Callable
from pathlib import Path
from types import FrameType
from typing import NoReturn

from irpasses.errors import LoweringError
from irpasses.support.outcomes import collect_seldom

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class Stopped(BaseException):
    """A signal, raised so that children and temporary files are cleared away on the way out."""


def _stop(number: int, _frame: FrameType | None) -> NoReturn:
    for other in STOP_SIGNALS:  # a second Ctrl-C must not cut the clearing short
        signal.signal(other, signal.SIG_IGN)
    raise Stopped(number)


def _end_children() -> None:
    """A signal can come while a child is being started, before anything owns it."""
    for listing in Path("/proc/self/task").glob("*/children"):
        for child in map(int, listing.read_text().split()):
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)


def _die_of(number: int) -> int:
    """Shells and make tell an interrupted command from a failed one by how it died."""
    signal.signal(number, signal.SIG_DFL)
    os.kill(os.getpid(), number)
    return 128 + number


def guarded(program: str, job: Callable[[], int]) -> int:
    collect_seldom()
    for number in STOP_SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, _stop)
    try:
        return job()
    except Stopped as stop:
        _end_children()
        return _die_of(stop.args[0])
    except BrokenPipeError:
        return _die_of(signal.SIGPIPE)
    except Exception as error:
        refusal = LoweringError.of(error)
        refusal.place = refusal.place or program
        print(refusal, file=sys.stderr)
        return 1
