"""Lets a program fork while its other threads compile.

Compiling imports modules and takes locks, ours and Python's. A child that inherited one of them would wait for ever.
"""

import logging  # noqa: F401 (it takes its lock at a fork, and must do so after our wait)
import os
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Condition, get_ident
from typing import Any

_busy: list[int] = []
"""The threads in `delaying_forks`, once for each time that they have entered it."""
_changed = Condition()
_locks: list[Any] = []


@contextmanager
def delaying_forks() -> Iterator[None]:
    """Meanwhile, a fork of another thread waits. Any number of threads may be in it."""
    with _changed:
        _busy.append(get_ident())
    try:
        yield
    finally:
        with _changed:
            _busy.remove(get_ident())
            _changed.notify_all()


def hold_at_forks(lock: Any) -> None:
    """For a lock that other libraries take too."""
    with _changed:
        _locks.append(lock)


def _wait_for_others() -> None:
    _changed.acquire()
    _changed.wait_for(lambda: set(_busy) <= {get_ident()})
    for lock in _locks:
        lock.acquire()


def _go_on() -> None:
    for lock in _locks:
        lock.release()
    _changed.release()


os.register_at_fork(before=_wait_for_others, after_in_parent=_go_on, after_in_child=_go_on)
