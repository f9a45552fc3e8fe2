"""Lets Ctrl-C end a group that the main thread is running, where Python's handler alone would wait for it."""

import signal
import threading
from ctypes import Structure, byref, c_int, c_uint64, c_void_p

from irpasses.runtime.backends.native.pool import libc, routines

_RECHECK_NS = 10_000_000
_SA_SIGINFO, _SA_NODEFER = 4, 0x40000000


class _Action(Structure):
    _fields_ = [("handler", c_void_p), ("mask", c_uint64 * 16), ("flags", c_int), ("restorer", c_void_p)]


class _Watch:
    """Puts pool.ll's `on_interrupt` in front of Python's handler, while that is the one that raises KeyboardInterrupt.

    `signal.signal` removes ours, and notebooks call it for each cell, so launches look again now and then.
    """

    def __init__(self) -> None:
        self.valid_until = 0
        self._pythons: int | None = None

    def renew(self, now: int) -> None:
        if threading.current_thread() is not threading.main_thread():
            return
        self.valid_until, native, action = now + _RECHECK_NS, routines(), _Action()
        native.main_thread.value = threading.get_ident()
        libc.sigaction(signal.SIGINT, None, byref(action))
        if signal.getsignal(signal.SIGINT) is not signal.default_int_handler or action.flags & _SA_SIGINFO:
            return
        self._pythons = self._pythons or action.handler
        if action.handler == self._pythons and (action.handler or 0) > signal.SIG_IGN:  # another's may call ours
            native.next_handler.value = action.handler
            action.handler = native.on_interrupt
            action.flags |= _SA_NODEFER  # ours may not return, so the signal must not be blocked in it
            libc.sigaction(signal.SIGINT, byref(action), None)


WATCH = _Watch()
