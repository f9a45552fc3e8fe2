import os
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import irpasses

PRELUDE = f"""
import os, signal, sys, threading, time, numpy as np, irpasses
program = irpasses.build({str(Path(__file__).with_name("kernels.cpp"))!r}, backend="native")
def meet(groups, wanted, arrived=None):
    arrived = np.zeros(1, np.int32) if arrived is None else arrived
    program.meet(arrived, wanted, groups=groups, group_size=1)
    return arrived[0]
"""


def printed_by(script, threads):
    environment = os.environ | {"SYCL_LOWER_THREADS": str(threads)}
    command = [sys.executable, "-W", "ignore", "-c", PRELUDE + textwrap.dedent(script)]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.split()


def visit_once(program, groups, rounds):
    visits = np.zeros(groups, np.uint32)
    event = program.visit(visits, rounds, groups=groups, group_size=(1, 1, 1))
    return (visits == 1).all() and event.profile.start < event.profile.end


@pytest.mark.parametrize("threads", [1, 3, 40])
def test_each_group_runs_once_whatever_the_last_launch_took(program, monkeypatch, threads):
    monkeypatch.setenv("SYCL_LOWER_THREADS", str(threads))
    for groups in [(1, 1, 1), (1, 1, 2), (3, 1, 5), (2, 7, 1), (5, 11, 13)]:
        for rounds in [0, 0, 0, 20_000, 20_000, 0, 0, 500_000, 0]:
            assert visit_once(program, groups, rounds)


def test_several_threads_launch_at_once(program):
    with ThreadPoolExecutor(4) as callers:
        assert all(callers.map(lambda n: visit_once(program, (2, 3, 40), n % 3 * 30_000), range(200)))


def test_groups_run_at_once_before_and_after_a_fork():
    script = """
        print(meet(5, 5), flush=True)
        if not os.fork():
            print(meet(4, 4), flush=True)
            os._exit(0)
        print(os.wait()[1], meet(3, 3))
    """
    assert printed_by(script, threads=5) == ["5", "4", "0", "3"]


def test_a_fork_while_another_thread_compiles():
    script = """
        os.environ["SYCL_LOWER_CACHE"] = ""
        def visit(size):
            program.visit(np.zeros((1, 1, 1), np.uint32), 0, groups=(1, 1, 1), group_size=(1, 1, size))
        thread = threading.Thread(target=visit, args=[1])
        thread.start()
        while "irpasses.targets.native.program" not in sys.modules:
            time.sleep(0.001)
        if not os.fork():
            signal.alarm(30)
            print(meet(1, 1), flush=True)
            os._exit(0)
        print(os.wait()[1])
    """
    assert printed_by(script, 1) == ["1", "0"]


def test_fewer_threads_run_where_the_system_refuses_memory_for_all():
    script = """
        import resource
        kernel, out = irpasses.build('''#include <sycl_lower.hpp>
          SYCL_LOWER_KERNEL void k(sycl::group<1> g, int *out) {
            volatile int large[1 << 26];
            large[out[4]] = 7;
            out[g.get_group_id(0)] = large[out[4]];
          }''', backend="native").k, np.zeros(5, np.int32)
        kernel(out, groups=1)
        used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (used + (400 << 20), resource.RLIM_INFINITY))
        kernel(out, groups=4)
        print(*out[:4])
    """
    assert printed_by(script, 4) == ["7"] * 4


def test_python_runs_during_a_launch():
    script = """
        arrived = np.zeros(1, np.int32)
        def join_in():
            while not arrived[0]:
                time.sleep(0.001)
            arrived[0] = 2
        threading.Thread(target=join_in).start()
        print(meet(1, 2, arrived))
    """
    assert printed_by(script, threads=1) == ["2"]


@pytest.mark.parametrize("warm_up", [0, 5], ids=["first launch", "after short launches"])
def test_ctrl_c_ends_a_launch_that_never_would(warm_up):
    script = f"""
        for _ in range({warm_up}):
            meet(2, 0)
        signal.signal(signal.SIGINT, signal.default_int_handler)  # as a notebook does for each cell
        time.sleep(0.02)
        arrived = np.zeros(1, np.int32)
        def interrupt():
            while not arrived[0]:
                time.sleep(0.001)
            os.kill(os.getpid(), signal.SIGINT)
        threading.Thread(target=interrupt).start()
        try:
            meet(2, 3, arrived)
        except KeyboardInterrupt:
            print("interrupted", meet(2, 0), meet(2, 0))
    """
    assert printed_by(script, threads=2) == ["interrupted", "2", "2"]


@pytest.mark.parametrize("value", ["0", "many", "5000"])
def test_a_bad_number_of_threads_is_refused(program, monkeypatch, value):
    monkeypatch.setenv("SYCL_LOWER_THREADS", value)
    with pytest.raises(irpasses.LaunchError, match=f"SYCL_LOWER_THREADS is '{value}'"):
        visit_once(program, (1, 1, 1), 0)
