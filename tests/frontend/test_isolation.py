"""Jobs in other processes, for callers with and without threads."""

import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from operator import getitem

import pytest

from irpasses import LoweringError
from irpasses.support import workers
from irpasses.support.isolation import forked, isolated
from irpasses.support.outcomes import Crash
from irpasses.support.workers import in_worker


def run(job):
    return in_worker(job, "in.ll", "try again")


@pytest.mark.parametrize("runner", [forked, in_worker])
@pytest.mark.parametrize(
    ("job", "message"),
    [
        (partial(signal.raise_signal, signal.SIGKILL), "in.ll: error: LLVM gave up on this input: Killed"),
        (partial(exec, "import os; os.write(2, b'no more'); os._exit(3)", {}), "gave up on this input: no more\n"),
        (partial(getitem, {}, "key"), "in.ll: error: internal error: KeyError"),
    ],
)
def test_any_end_of_a_job_is_one_error(runner, job, message):
    with pytest.raises(LoweringError, match=message):
        runner(job, "in.ll", "try again")


def test_a_process_with_threads_is_not_forked(monkeypatch):
    monkeypatch.delattr(os, "fork")
    with ThreadPoolExecutor(3) as pool:
        sizes = pool.map(lambda size: len(isolated(partial(bytes, size), "", "")), [1, 2, 3_000_000])
        assert list(sizes) == [1, 2, 3_000_000]


def test_a_worker_is_kept_and_sees_todays_environment(monkeypatch):
    worker = run(os.getpid)
    monkeypatch.setenv("SET_LATER", "yes")
    assert run(partial(os.getenv, "SET_LATER")) == "yes"
    assert run(os.getpid) == worker


def test_a_crash_shows_nothing_of_the_job_before(capsys):
    run(partial(os.write, 2, b"a warning"))
    assert capsys.readouterr().err == "a warning"
    with pytest.raises(Crash) as raised:
        run(partial(os._exit, 7))
    assert raised.value.last_words == "exit status 7"


def test_a_worker_that_ends_as_it_is_taken_is_replaced(monkeypatch):
    monkeypatch.setattr(workers, "IDLE_SECONDS", 0)
    ended = workers._Worker()
    assert ended.process.wait(60) == 0
    monkeypatch.undo()
    monkeypatch.setattr(workers, "_take", lambda: ended)
    assert run(partial(abs, -3)) == 3


def test_an_interrupt_ends_the_worker():
    worker = run(os.getpid)
    before = signal.signal(signal.SIGUSR1, signal.default_int_handler)
    threading.Timer(0.2, signal.pthread_kill, [threading.get_ident(), signal.SIGUSR1]).start()
    with pytest.raises(KeyboardInterrupt):
        run(partial(time.sleep, 60))
    signal.signal(signal.SIGUSR1, before)
    assert not os.path.exists(f"/proc/{worker}")


def test_a_fork_has_its_own_worker_and_none_outlives_its_owner():
    code = """if True:
        import os, sys
        from irpasses.support.workers import in_worker
        print(in_worker(os.getpid, "", ""), flush=True)
        if os.fork():
            os.wait()
        print(in_worker(os.getpid, "", ""), flush=True)
    """
    first, in_child, again = subprocess.check_output([sys.executable, "-c", code], text=True, timeout=60).split()
    assert first == again != in_child
    assert not any(os.path.exists(f"/proc/{worker}") for worker in (first, in_child))
