"""Supplied, measured and searched schedules, and what happens when one does not compile."""

from pathlib import Path

import numpy as np
import pytest

import irpasses
from irpasses.runtime import sizes
from irpasses.runtime.backend import FinishedEvent
from irpasses.runtime.backends.native.backend import NativeBackend
from irpasses.runtime.backends.opencl.backend import OpenCLBackend
from irpasses.runtime.scheduling import search, trials
from irpasses.tuning.schedule import plain

SOURCE = """#include <sycl_lower.hpp>
SYCL_LOWER_KERNEL void add(sycl::group<1> g, const int *in, int *out) {
  g.parallel_for_work_item([&](sycl::h_item<1> it) { out[it.get_global_id(0)] += in[it.get_global_id(0)]; });
}
SYCL_LOWER_KERNEL void shadow(int schedule, int *out) { *out = schedule; }"""
SIZES = {"groups": 2, "group_size": 32}
PLAIN = str(plain("cpu"))
MILLISECOND = 1_000_000


@pytest.fixture
def build(tmp_path, monkeypatch):
    from irpasses.runtime.compiling.compiler import compile_source
    from irpasses.runtime.compiling.sources import read_source

    ir = compile_source(read_source(SOURCE), {}, [], [], None)
    monkeypatch.setenv("SYCL_LOWER_CACHE", str(tmp_path))
    return lambda backend="native", device=None: irpasses.build(ir, backend=backend, device=device)


def arrays():
    return np.arange(64, dtype=np.int32), np.zeros(64, np.int32)


def test_a_supplied_schedule(build):
    program, (numbers, out) = build(), arrays()
    program.add(numbers, out, schedule="lanes=2", **SIZES)
    program.add(numbers, out, schedule=irpasses.Schedule(lanes=4), **SIZES)
    assert (out == 2 * numbers).all()
    assert "'lanes=2 " in program.add.remarks(schedule="lanes=2") and "(estimated)" in program.add.remarks(32)
    with pytest.raises(irpasses.LoweringError, match="no choice 'lanes=3'"):
        program.add(numbers, out, schedule="lanes=3", **SIZES)


def test_a_parameter_may_be_called_schedule(build):
    out = np.zeros(1, np.int32)
    build().shadow(out=out, schedule=5, groups=1, group_size=1)
    assert out == 5


def test_tuning_keeps_the_arrays_and_is_remembered(build, backend, monkeypatch, capsys):
    monkeypatch.setattr(search, "candidates", lambda tuning: [plain(tuning), irpasses.Schedule(lanes=2)])
    numbers, out = arrays()
    best = build(backend).add.tune(numbers, out, **SIZES)
    assert not out.any() and "tuning add" in capsys.readouterr().err
    remarks = build(backend).add.remarks(group_size=32)
    assert f"the schedule is 'lanes={best.lanes} " in remarks and "(measured)" in remarks


@pytest.mark.opencl
def test_tuning_copies_device_arrays(build, monkeypatch):
    import pyopencl.array

    monkeypatch.setattr(search, "candidates", lambda tuning: [irpasses.Schedule()])
    program = build(None)
    data = pyopencl.array.arange(program.queue, 128, dtype=np.int32)
    program.add.tune(data[:64], data[64:], **SIZES)
    assert (data.get() == np.arange(128)).all()


@pytest.mark.parametrize("error", [irpasses.LoweringError("too wide", ""), KeyError("too wide")])
def test_a_schedule_that_does_not_compile_gives_way(build, error, monkeypatch):
    compile_it = NativeBackend.compile

    def only_plain(self, module, options):
        if options.schedule != PLAIN:
            raise error
        return compile_it(self, module, options)

    monkeypatch.setattr(NativeBackend, "compile", only_plain)
    kernel, (numbers, out) = build().add, arrays()
    with pytest.warns(UserWarning, match="'add' runs with a plainer schedule, since .*too wide"):
        kernel(numbers, out, **SIZES)
    assert (out == numbers).all() and "a schedule was given up" in kernel.remarks()
    with pytest.raises(irpasses.LoweringError, match="too wide"):
        kernel(numbers, out, schedule="lanes=4", **SIZES)


def test_real_calls_settle_the_schedule_and_each_runs_once(build, monkeypatch):
    times = iter([100] * 4 + [10] + [10 if turn else 100 for turn in trials._ORDER])
    monkeypatch.setattr(NativeBackend, "elapsed", lambda self, event: next(times) * MILLISECOND)
    kernel, (numbers, out) = build().add, arrays()
    for _ in range(30):
        kernel(numbers, out, **SIZES)
    assert (out == 30 * numbers).all()
    remarks = build().add.remarks(32)
    assert "the schedule is 'lanes=1 " in remarks and "(measured)" in remarks


def test_real_calls_can_settle_on_groups_in_lockstep_for_launches_that_fill_them(build, monkeypatch):
    times = iter([100] * 4 + [200, 10] + [10 if turn else 100 for turn in trials._ORDER])
    monkeypatch.setattr(NativeBackend, "elapsed", lambda self, event: next(times) * MILLISECOND)
    kernel, numbers, out = build().add, np.arange(1 << 18, dtype=np.int32), np.zeros(1 << 18, np.int32)
    for _ in range(30):
        kernel(numbers, out, groups=1 << 13, group_size=32)
    assert (out == 30 * numbers).all() and "groups in lockstep" in kernel.remarks()
    kernel(numbers, out, **SIZES)
    assert "groups in lockstep" not in kernel.remarks()


@pytest.mark.opencl
def test_a_gpu_times_its_entry_points_for_each_size_of_launch(build, monkeypatch):
    untuned, prepare = [], sizes.prepare

    def noting_untuned(request, entry, executable):
        launch = prepare(request, entry, executable)
        return launch if entry.symbol != "add" else lambda *call: untuned.append(launch(*call)) or untuned[-1]

    monkeypatch.setattr(sizes, "prepare", noting_untuned)
    monkeypatch.setattr(OpenCLBackend, "elapsed", lambda self, event: (1 if event in untuned else 9) * MILLISECOND)
    kernel, (numbers, out) = build("opencl", "gpu").add, arrays()
    for _ in range(20):
        kernel(numbers, out, **SIZES)
    assert (out == 20 * numbers).all()
    later = build("opencl", "gpu").add
    later(numbers, out, **SIZES)
    assert "the schedule is 'lanes=1' (measured)" in later.remarks()
    later(numbers, out, groups=1, group_size=32)
    assert "(estimated)" in later.remarks()


def trial(model_times, rivals, calls, rules=trials.ON_A_CPU, is_capturing=False):
    """The launches that so many calls made, and the verdicts."""
    used, verdicts = [], []

    def launch(name, times):
        return lambda *call: used.append(name) or FinishedEvent(0, times[len(used) % len(times)] * MILLISECOND)

    call = trials.Trial(
        launch("model", model_times),
        lambda: {name: launch(name, times) for name, times in rivals.items()},
        rules,
        lambda event: event.end,
        lambda owners: is_capturing,
        lambda launch, winner: verdicts.append(winner),
    )
    for _ in range(calls):
        call([], [], (), None)
    return used, verdicts


@pytest.mark.parametrize(
    ("model", "rival", "calls", "rival_launches", "verdicts"),
    [
        pytest.param([0.01], [0.001], 100_000, 0, [None], id="too short to time"),
        pytest.param([1], [0.1], 400, 0, [], id="not yet worth a compile"),
        pytest.param([9000], [1], 4, 0, [], id="a few long launches"),
        pytest.param([100], [900], 50, 1, [""], id="a slow rival runs once"),
        pytest.param([100], [95], 50, 1, [""], id="within noise"),
        pytest.param([100, 10], [100, 10], 80, 5, [""], id="calls that alternate"),
        pytest.param([100], [50], 50, 42, ["rival"], id="a faster rival"),
    ],
)
def test_a_trial(model, rival, calls, rival_launches, verdicts):
    used, given = trial(model, {"rival": rival}, calls)
    assert (len(used), used.count("rival"), given) == (calls, rival_launches, verdicts)


def test_rivals_that_need_no_compile_run_at_once_but_not_in_a_graph():
    rivals = {"slow": [3], "fastest": [0.9], "fast": [0.95]}
    used, verdicts = trial([1], rivals, 24, trials.ON_A_GPU)
    assert (used[3:7], used[-1], verdicts) == (["model", *rivals], "fastest", ["fastest"])
    assert used.count("slow") == used.count("fast") == 2
    assert trial([1], rivals, 20, trials.ON_A_GPU, is_capturing=True) == (["model"] * 20, [])


@pytest.mark.parametrize("interrupted", [5, 6, 7])
def test_one_interrupted_launch_does_not_decide(interrupted):
    times = [0.5] * 30
    times[interrupted] = 9
    assert trial([1], {"rival": times}, 20, trials.ON_A_GPU)[1] == ["rival"]


def test_remarks_are_about_one_kernel_hierarchical_or_not():
    program = irpasses.build(Path(__file__).with_name("kernels.cpp"), backend="native")
    assert "[place-barriers]" in program.talk.remarks(4) and "[place-barriers]" not in program.saxpy.remarks(4)
    assert "groups of 2x8" in program.mirror.remarks((2, 8))
