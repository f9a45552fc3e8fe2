"""The kept threads that share a launch's groups. pool.ll holds the code that they run."""

import ctypes
import os
import platform
import signal
import threading
from ctypes import CFUNCTYPE, Structure, addressof, byref, c_bool, c_char_p, c_int64, c_ulong, c_void_p
from functools import cache
from pathlib import Path

from irpasses.runtime import cache as disk
from irpasses.runtime.errors import LaunchError
from irpasses.targets.native.machine import link, object_of_text

MAX_THREADS = 1024
FUTEX_CALLS = {"x86_64": 202, "aarch64": 98}
"""Linux's number for the system call, on each processor that the pool runs on."""
_SPIN_NS = 1_000_000
"""Workers stay awake this long after a job, since waking one takes tens of microseconds."""
_STACK_BYTES = 8 << 20
_FAULTS = {signal.SIGSEGV, signal.SIGBUS, signal.SIGFPE, signal.SIGILL}
_WORDS = 16
"""In a pair of cache lines, which processors fetch together."""

libc = ctypes.CDLL(None)


class _Share(Structure):
    _fields_ = [(name, c_int64) for name in ("next", "end", "pool", "thread", "signal", "spin")] + [("_", c_int64 * 10)]


class _State(Structure):
    _fields_ = [
        *((name, c_int64) for name in ("job", "threads", "chunk", "lowest", "failure", "shares")),
        ("_", c_int64 * 10),
        ("state", c_int64),
        ("busy", c_int64),
        ("__", c_int64 * 14),
        *((name, c_int64 * _WORDS) for name in ("done", "to_first", "to_others")),
        ("each", _Share * MAX_THREADS),
    ]


class Routines:
    """ctypes releases the GIL around each."""

    def __init__(self, code: bytes) -> None:
        symbols = ["run_alone", "share", "wait", "worker", "on_interrupt", "next_handler", "main_thread"]
        self._library = found = link(code, symbols)
        self.run_alone = CFUNCTYPE(c_int64, c_char_p, c_int64, c_int64)(found["run_alone"])
        self.share = CFUNCTYPE(c_bool, c_void_p, c_char_p, *[c_int64] * 4)(found["share"])
        self.wait = CFUNCTYPE(c_bool, c_void_p, c_int64)(found["wait"])
        self.worker, self.on_interrupt = c_void_p(found["worker"]), c_void_p(found["on_interrupt"])
        self.next_handler = c_void_p.from_address(found["next_handler"])
        self.main_thread = c_ulong.from_address(found["main_thread"])
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(self))  # workers run this code until the process is gone


@cache
def routines() -> Routines:
    def compile_() -> bytes:
        futex = f"@futex_call = private constant i64 {FUTEX_CALLS[platform.machine()]}\n"
        return object_of_text(futex + Path(__file__).with_suffix(".ll").read_text())

    return disk.cached_and_loaded(("thread pool", platform.machine()), bytes, compile_, Routines)


class Pool:
    """Runs one job at a time, for whoever holds `lock`. Worker 0 runs only while the calling thread does not."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        """Forget all threads: they have ended, or this process is a fork, which has none."""
        self.lock = threading.Lock()
        self._threads: list[c_ulong] = []

    def run(self, job: bytes, first: int, threads: int, chunk: int, own_ns: int) -> tuple[int, int]:
        """The nanoseconds that all threads worked, and the failure. The caller works too, for at most `own_ns`."""
        native = routines()
        try:
            if len(self._threads) < threads:
                threads = self._grow(threads)
            if not native.share(self._address, job, first, threads, chunk, own_ns):
                while not native.wait(self._address, 0):
                    pass
        except BaseException:
            self._cancel()
            raise
        return self._state.busy, self._state.failure

    def _grow(self, count: int) -> int:
        """How many threads there are then, which is fewer if the system allows no more."""
        if not self._threads:
            self._allocate()
        attributes = (c_int64 * _WORDS)()
        libc.pthread_attr_init(attributes)
        libc.pthread_attr_setstacksize(attributes, c_ulong(_STACK_BYTES))
        # A thread inherits the mask. Signals must reach Python's threads, to end their waits.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals() - _FAULTS)
        try:
            for number in range(len(self._threads), count):
                thread = c_ulong()
                if error := libc.pthread_create(
                    byref(thread), attributes, routines().worker, byref(self._share(number))
                ):
                    if not number:
                        raise LaunchError(
                            f"no thread can be started: {os.strerror(error)}", "raise the process's limits"
                        )
                    break
                self._threads.append(thread)
                libc.pthread_setname_np(thread, b"sycl-lower")
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
            libc.pthread_attr_destroy(attributes)
        return len(self._threads)

    def _allocate(self) -> None:
        """Never freed: workers outlive the interpreter's objects."""
        memory = c_void_p()
        if libc.posix_memalign(byref(memory), c_ulong(8 * _WORDS), c_ulong(ctypes.sizeof(_State))) or not memory.value:
            raise MemoryError
        ctypes.memset(memory, 0, _State.each.offset)
        self._address, self._state = memory.value, _State.from_address(memory.value)
        self._state.shares = addressof(self._state.each)
        self._share(1)

    def _share(self, thread: int) -> _Share:
        share: _Share = self._state.each[thread]
        share.pool, share.thread = self._address, thread
        share.spin = _SPIN_NS if 0 < thread < len(os.sched_getaffinity(0)) else 0  # else it would take another's core
        share.signal = addressof(self._state.to_others if thread else self._state.to_first)
        return share

    def _cancel(self) -> None:
        """End the workers wherever they are. They hold no lock, and afterwards none touches the caller's arrays."""
        threads, self._threads = self._threads, []
        for thread in threads:
            libc.pthread_cancel(thread)
        for thread in threads:
            libc.pthread_join(thread, None)


POOL = Pool()
os.register_at_fork(after_in_child=POOL.reset)
