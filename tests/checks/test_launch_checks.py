"""What is refused before a launch, each beside a twin that runs."""

import re
import subprocess
from random import Random

import numpy as np
import pytest

import irpasses
from irpasses.checks.launch import verdicts
from irpasses.checks.launch.intervals import OPERATIONS

PARAMETERS = "const int *in, int *out, accessor<int, 2> grid, local_accessor<int> scratch, int n"
IDS = "int i = it.get_global_id(0), l = it.get_local_id(0);"
BODIES = {
    "copy": "ITEMS(out[i] = in[i];)",
    "guarded": "ITEMS(if (i < n) out[i] = 1;)",
    "guarded_with_one_too_many": "ITEMS(if (i <= n) out[i] = 1;)",
    "leaving": "ITEMS(if (i >= n || l == 3) return; out[i] = 1;)",
    "left": "ITEMS(if (i >= n) out[i] = in[i - 1];)",
    "clamped": "ITEMS(out[i] = in[min(i + 1, n)];)",
    "modulo": "ITEMS(out[i] = in[i % n];)",
    "rows": "ITEMS(for (int j = 0; j < n; j++) out[i * n + j] = j;)",
    "falling": "ITEMS(for (int j = 7; j >= n; j--) out[i] = in[j];)",
    "walking": "ITEMS(const int *p = in; for (int j = 0; j != n; j++, p += 2) out[i] = *p;)",
    "striding": "ITEMS(for (size_t j = i; j < n; j += it.get_global_range(0)) out[j] = 1;)",
    "logical": "int tile[20]; g.parallel_for_work_item(range<1>(n), "
    "[&](h_item<1> it) { tile[it.get_local_id(0)] = 1; }); out[g[0]] = tile[in[0]];",
    "group_loop": "for (int j = 0; j < n; j++) ITEMS(grid[j][i] = j;)",
    "staged": "ITEMS(scratch[l + n] = in[i];) out[g[0]] = scratch[n];",
    "own": "ITEMS(int own[4] = {}; own[n] = i; out[i] = own[in[i]];)",
    "chosen": "ITEMS(switch (n) { case 1: out[i + 1] = 1; break; case 5: grid[0][i] = 2; })",
    "atomic": "ITEMS(atomic_ref<int, memory_order::relaxed, memory_scope::device>(out[n])++;)",
    "summing": "int sum = 0; ITEMS(if (l < n) sum += in[i];) out[g[0]] = sum;",
    "summing_some": "int sum = 0; ITEMS(if (l < n) sum = sum + (in[i] ? out[i] : 2);) out[g[0]] = sum;",
    "binning": "int bins[8] = {}; ITEMS(bins[l % n]++;) out[g[0]] = bins[0];",
    "largest": "int most = 0; ITEMS(if (l < n) most = max(most, in[i]);) out[g[0]] = most;",
    "totalling": "if (g[0] < n) out[0] += in[g[0]];",
    "by_data": "ITEMS(if (in[i]) out[i + 1000] = 1;)",
    "until_zero": "ITEMS(for (int j = 0; j < 1000; j++) { if (!in[j]) break; out[i] = 1; })",
    "skipping": "ITEMS(for (int j = 0;; j++) { if (j < n) continue; out[i + j - n] = 1; if (!in[0]) break; })",
    "after_loop": "ITEMS(int j = -5; while (j < n) j++; out[i] = in[j];)",
    "wrapping": "ITEMS(out[i] = in[(unsigned char)(i + n) / 8];)",
    "flagging": "int flags = 0; ITEMS(flags |= 2;) out[g[0]] = flags;",
}
ND_BODIES = {
    "nd_summing": "scratch[l] = 0; it.barrier(); if (l < n) scratch[0] += in[i];",
    "nd_agreeing": "scratch[0] = 0; it.barrier(); int old = scratch[0]; it.barrier(); scratch[0] = old + 1;",
    "nd_in_turn": "scratch[l] = 0; for (int j = 0; j < 8; j++) { it.barrier(); if (l == j) scratch[0] += in[i]; }",
}
SOURCE = "\n".join(
    [
        "#include <sycl_lower.hpp>\nusing namespace sycl;",
        f"#define ITEMS(...) g.parallel_for_work_item([&](h_item<1> it) {{ {IDS} __VA_ARGS__ }});",
        *(f"SYCL_LOWER_KERNEL void {name}(group<1> g, {PARAMETERS}) {{ {body} }}" for name, body in BODIES.items()),
        *(
            f"SYCL_LOWER_KERNEL void {name}(nd_item<1> it, {PARAMETERS}) {{ {IDS} {b} }}"
            for name, b in ND_BODIES.items()
        ),
    ]
)


@pytest.fixture(scope="module")
def program():
    return irpasses.build(SOURCE, backend="native", device="any")


def launch(kernel, n, groups=4, out=None):
    out = np.zeros(32, "i4") if out is None else out
    kernel(np.zeros(32, "i4"), out, np.zeros((3, 32), "i4"), 10, n, groups=groups, group_size=8)


@pytest.mark.parametrize(
    ("name", "groups", "right", "wrong", "cause"),
    [
        ("guarded", 5, 32, 33, "item 0 of group 4 would write out[32], but 'out' has 32 elements"),
        ("guarded_with_one_too_many", 5, 31, 32, "would write out[32]"),
        ("leaving", 1000, 32, 40, "item 0 of group 4 would write out[32]"),
        ("left", 4, 1, 0, "item 0 of group 0 would read in[-1]"),
        ("clamped", 4, 31, 32, "item 7 of group 3 would read in[32]"),
        ("rows", 2, 2, 3, "of group 1 would write out[3"),
        ("falling", 4, 0, -1, "would read in[-1]"),
        ("walking", 4, 16, 17, "would read in[32]"),
        ("striding", 1, 32, 35, "item 0 of group 0 would write out[32]"),
        ("logical", 4, 20, 21, "would write tile[20], but 'tile' has 20 elements"),
        ("group_loop", 4, 3, 4, "would write grid[3][0], but 'grid' has the shape (3, 32)"),
        ("staged", 4, 2, 3, "item 7 of group 0 would write scratch[10]"),
        ("own", 4, 3, 4, "would write own[4], but 'own' has 4 elements"),
        ("chosen", 4, 5, 1, "item 7 of group 3 would write out[32]"),
        ("atomic", 4, 31, 32, "would write out[32]"),
        ("summing", 4, 1, 8, "items 0 and 1 of group 0 would both update 'sum'"),
        ("summing_some", 4, 1, 2, "would both update 'sum'"),
        ("binning", 4, 8, 4, "items 0 and 4 of group 0 would both update bins[0]"),
        ("largest", 4, 1, 2, "would both update 'most'"),
        ("totalling", 4, 1, 4, "groups 0 and 1 would both update out[0]"),
        ("nd_summing", 4, 1, 2, "items 0 and 1 of group 0 would both update scratch[0]"),
    ],
)
def test_a_number_that_makes_a_sure_mistake_is_refused(program, name, groups, right, wrong, cause):
    launch(program[name], right, groups)
    with pytest.raises(irpasses.LaunchError, match=re.escape(cause)):
        launch(program[name], wrong, groups)
    launch(program[name], right, groups)


@pytest.mark.parametrize(
    ("name", "n"),
    [
        *(("modulo", 1000), ("by_data", 0), ("until_zero", 0), ("skipping", 100), ("after_loop", 3), ("wrapping", 250)),
        *(("flagging", 0), ("nd_in_turn", 0), ("nd_agreeing", 0), ("rows", -4), ("logical", 0)),
    ],
)
def test_what_only_looks_wrong_runs(program, name, n):
    launch(program[name], n)


def test_the_report_names_the_line_and_nothing_is_written(program):
    out, line = np.ones(32, "i4"), SOURCE.splitlines()[3]
    with pytest.raises(irpasses.KernelError) as caught:
        launch(program.copy, 0, groups=5, out=out)
    assert re.fullmatch(
        rf"<stdin>:4:\d+: error: item 0 of group 4 would read in\[32\], but 'in' has 32 elements\n"
        rf"    4 \| {re.escape(line)}\n  remedy: .*fewer groups.*",
        str(caught.value),
    )
    assert out.all()


def test_the_remedy_of_a_race_names_both_ways_out(program):
    with pytest.raises(irpasses.LaunchError, match=r"joint_reduce.*atomic_ref"):
        launch(program.summing, 8)


def test_none_and_an_empty_array_have_no_elements(program):
    grid = np.zeros((3, 32), "i4")
    for nothing in (None, np.zeros(0, "i4")):
        program.guarded(nothing, nothing, grid, 1, 0, groups=4, group_size=8)
        with pytest.raises(irpasses.LaunchError, match="'out' has 0 elements"):
            program.guarded(nothing, nothing, grid, 1, 1, groups=4, group_size=8)


def test_a_reversed_view_is_measured_from_its_start(program):
    arrays = np.zeros(32, "i4"), np.zeros(32, "i4"), np.zeros((3, 32), "i4")[::-1]
    program.group_loop(*arrays, 1, 3, groups=4, group_size=8)
    with pytest.raises(irpasses.LaunchError, match=re.escape("grid[3][0]")):
        program.group_loop(*arrays, 1, 4, groups=4, group_size=8)


def test_a_number_that_keeps_changing_needs_few_verdicts_and_is_still_checked(program, monkeypatch):
    judged, judge, out = [], verdicts.Verdicts.mistake, np.zeros(3000, "i4")
    monkeypatch.setattr(verdicts.Verdicts, "mistake", lambda *given: judged.append(1) or judge(*given))
    for n in range(3000):
        launch(program.atomic, n, out=out)
    assert len(judged) < 50
    with pytest.raises(irpasses.LaunchError):
        launch(program.atomic, 3000, out=out)


def test_opencl_c_is_checked_too(clang, tmp_path):
    (source := tmp_path / "é k.cl").write_bytes(
        b"kernel void k(global int *x) {\r\n  x[get_global_id(0)] = 1;\r\n}\r\n"
    )
    kernel = irpasses.build(source, backend="native").k
    kernel(np.zeros(16, "i4"), groups=2, group_size=8)
    with pytest.raises(irpasses.LaunchError, match=r"would write x\[15\], but 'x' has 15 elements"):
        kernel(np.zeros(15, "i4"), groups=2, group_size=8)


@pytest.mark.parametrize("name", ["multiply", "divide", "remainder", "and", "or", "xor", "at_most", "equal"])
def test_an_interval_holds_every_result_and_is_exact_on_numbers(name):
    random, operation = Random(name), OPERATIONS[name]
    exact = {
        "multiply": int.__mul__,
        "divide": lambda a, b: int(a / b),
        "remainder": lambda a, b: a - int(a / b) * b,
        "and": int.__and__,
        "or": int.__or__,
        "xor": int.__xor__,
        "at_most": int.__le__,
        "equal": int.__eq__,
    }[name]
    for _ in range(3000):
        left, right = (sorted(random.randint(-40 * (name not in "and xor"), 40) for _ in range(3)) for _ in range(2))
        if right[1]:
            low, high = operation((left[0], left[2]), (right[0], right[2]))
            assert low <= (result := exact(left[1], right[1])) <= high
            assert operation((left[1],) * 2, (right[1],) * 2) == (result, result)


@pytest.mark.parametrize(("name", "warns"), [("summing", True), ("flagging", False), ("atomic", False)])
def test_the_launcher_warns_of_a_race(clang, tmp_path, name, warns):
    lines = [line for line in SOURCE.splitlines() if "KERNEL" not in line or f" {name}(" in line]
    (source := tmp_path / "k.cpp").write_text("\n".join(lines))
    command = ["sycl-lower-cc", clang, "-fsycl", "-fsycl-device-only", source, "-o", tmp_path / "k.bc"]
    said = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert bool(re.search(r"k\.cpp:4:\d+: warning: .* 'sum'.*\n.*sum \+= in.*\n.*joint_reduce", said)) == warns
    assert bool(said) == warns
