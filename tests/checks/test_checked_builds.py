"""What `check=True` finds. Each kernel makes its mistake only if `wrong[0]` is set, which no launch check can see."""

import pickle
import re
from pathlib import Path

import numpy as np
import pytest

import irpasses

PREAMBLE = """#include <assert.h>
#include <sycl_lower.hpp>
using namespace sycl;
template <class T> auto atomic(T &x) { return atomic_ref<T, memory_order::relaxed, memory_scope::device>(x); }
struct Pair { int first; short second; unsigned low : 3, high : 5; };
#define IDS int i = it.get_global_id(0), l = it.get_local_id(0);
#define ITEMS(...) g.parallel_for_work_item([&](h_item<1> it) { IDS __VA_ARGS__ });
#define PARAMETERS const int *wrong, const int *in, int *out, accessor<int, 2> grid, local_accessor<int> scratch
#define GROUP(name, ...) SYCL_LOWER_KERNEL void name(group<1> g, PARAMETERS) { int w = wrong[0]; __VA_ARGS__ }
#define ND(name, ...) SYCL_LOWER_KERNEL void name(nd_item<1> it, PARAMETERS) { int w = wrong[0]; IDS __VA_ARGS__ }
"""
CASES = {
    "GROUP(past_end, ITEMS(out[i + w] = 1;))": "item 7 of group 3 writes out[32], but 'out' has 32 elements",
    "GROUP(before_start, ITEMS(out[i] = in[i - w];))": "item 0 of group 0 reads in[-1]",
    "GROUP(far_away, ITEMS(out[i + (size_t(w) << 40)] = 1;))": "writes out[1099511627776]",
    "GROUP(past_row, ITEMS(grid[g[0]][l + w] = 1;))": "item 7 of group 0 writes 'grid' at the index 8 in a dimension",
    "GROUP(past_row_by_id, ITEMS(grid[{g[0], size_t(l + w)}] = 1;))": "length 8; it has the shape (4, 8)",
    "GROUP(past_tile, int t[2][4]; ITEMS(t[l / 4 + w][l % 4] = 1;) out[g[0]] = t[0][1];)": "writes t[2][0], but",
    "GROUP(past_tile_row, int t[2][8]; ITEMS(t[0][l + w] = 1;) out[g[0]] = t[0][1];)": "'t' at the index 8 in a dim",
    "GROUP(logical, g.parallel_for_work_item(range<1>(8 + w), [&](h_item<1> it) { IDS scratch[l % 8] = l; });)": (
        "item 0 of group 0 writes it, and an earlier logical item"
    ),
    "GROUP(past_local, ITEMS(scratch[l + w] = 1;))": "writes scratch[8], but 'scratch' has 8 elements",
    "GROUP(past_own, ITEMS(int own[3] = {}; own[in[2] + w] = 1; out[i] = own[l % 3];))": "writes own[3]",
    "GROUP(past_table, static constexpr int table[] = {4, 7}; ITEMS(out[i] = table[l % 2 + w];))": "reads table[2]",
    "GROUP(past_chosen, int a[8], b[9]; int *both[] = {a, b}; ITEMS(both[in[0]][l + 40 * w] = 1;) out[g[0]] = a[0];)": (
        "writes a[40]"
    ),
    "GROUP(past_by_copy, ITEMS(if (i == 31) __builtin_memcpy(out + 30, in, 8 + w);))": "writes out[32]",
    "GROUP(past_by_atomic, ITEMS(atomic(out[31 + w])++;))": "atomically updates out[32]",
    "GROUP(summing, int sum = 0; ITEMS(if (w) sum += in[i] + 1; else atomic(sum) += in[i];) out[g[0]] = sum;)": (
        "a race on 'sum': item 1 of group 0 reads it, and item 0 of group 0 writes it at <stdin>:"
    ),
    "GROUP(differing, int last; ITEMS(last = w * l;) out[g[0]] = last;)": "item 1 of group 0 writes it, and item 0",
    "GROUP(shifting, ITEMS(scratch[l] = l;) ITEMS(scratch[l] = scratch[(l + w) % 8];))": "a race on scratch[1]",
    "GROUP(too_early, int t[8]; ITEMS(t[l] = i; out[i] = t[(l + w) % 8];))": "a race on t[1]: item 1 of group 0 writes",
    "GROUP(half_atomic, int n = 0; ITEMS(if (w && l == 5) out[i] = n; else atomic(n)++;))": "atomically updates it",
    "GROUP(overlapping, ITEMS(out[w ? l : i] = i;))": "item 0 of group 1 writes it, and item 0 of group 0 writes it",
    "GROUP(neighbouring, ITEMS(out[i] = i;) ITEMS(grid[g[0]][l] = out[(i + 8 * w) % 32];))": "a race on out[8]",
    "GROUP(bytes, ITEMS(((char *)out)[i >> w] = i;))": "a race on out[0]",
    "GROUP(unwritten, int t[8]; ITEMS(if (l != 3 || !w) t[l] = 1;) ITEMS(out[i] = t[l];))": (
        "item 3 of group 0 reads t[3], which nothing has written"
    ),
    "GROUP(left_over, if (!w || !g[0]) scratch[0] = 1; ITEMS(out[i] = scratch[0];))": "group 1 reads scratch[0], which",
    "GROUP(uncleared, int n; if (!w) n = 0; ITEMS(atomic(n)++;) out[g[0]] = n;)": "updates 'n', which nothing",
    "GROUP(unwritten_own, private_memory<int> own(g); ITEMS(if (l - 2 || !w) own(it) = 1;) ITEMS(out[i] = own(it);))": (
        "item 2 of group 0 reads 'own', which nothing has written"
    ),
    "GROUP(unwritten_number, int n; if (!w) n = 4; ITEMS(out[i] = n;))": "reads 'n', which nothing has written",
    "GROUP(unwritten_row, int t[8]; for (int j = w; j < 8; j++) t[j] = j; ITEMS(out[i] = t[l];))": "reads t[0], which",
    "GROUP(unwritten_sum, ITEMS(int sum; if (!w) sum = 0; sum += in[i]; out[i] = sum;))": "reads 'sum', which",
    "GROUP(dividing_by_choice, ITEMS(out[i] = in[i] / (w && l == 2 ? 0 : 2);))": "item 2 of group 0 divides",
    "GROUP(dividing, ITEMS(out[i] = 100 / (i + 1 - 10 * w);))": "item 1 of group 1 divides an integer by zero",
    "GROUP(dividing_once, out[g[0]] = 100u % unsigned(1 - w);)": "item 0 of group 0 divides",
    "ND(no_barrier, scratch[l] = i; if (!w) it.barrier(); out[i] = scratch[7 - l];)": "a race on scratch[",
    "ND(reused, for (int j = 0; j < 2; j++) { scratch[l] = j; it.barrier(); "
    "out[i] = scratch[0]; if (!w) it.barrier(); })": ("a race on scratch[0]"),
    "ND(local_fence, out[i] = i; if (w) it.barrier(access::fence_space::local_space); else it.barrier(); "
    "grid[i / 8][l] = out[i ^ 1];)": ("a race on out[1]"),
    "ND(leaving, if (w && l > 4) return; it.barrier(); out[i] = 1;)": "only 5 of the 8 items reach this barrier",
    "ND(uneven, for (int j = 0; j < 2 + w * (l == 6); j++) it.barrier();)": "only 1 of the 8 items",
}
VALID = [
    "GROUP(same_value, int found; ITEMS(found = 5; out[i] = found;) grid[0][0] = 3; ITEMS(out[i] += grid[0][0];))",
    "GROUP(bit_fields, Pair p[8]; ITEMS(p[l].low = l; p[l].first = 1;) ITEMS(Pair q = p[7 - l]; out[i] = q.low;))",
    "GROUP(row_end, ITEMS(int *end = &grid[g[0]][8]; end[-1 - l] = i;))",
    "GROUP(flattened, int t[2][4]; ITEMS((&t[0][0])[l] = 1;) ITEMS(out[i] = (&t[1][4])[-1 - l];))",
    "GROUP(guarded_own, private_memory<int> o(g); ITEMS(if (l < 2) o(it) = 1;) ITEMS(out[i] = l < 2 ? o(it) : 0;))",
    "GROUP(printing, ITEMS(out[i] = i;) assert(w == 0);)",
]


def name_of(line):
    return re.match(r"\w+\((\w+)", line)[1]


SOURCE = PREAMBLE + "\n".join([*CASES, *VALID])


@pytest.fixture(scope="module")
def program():
    return irpasses.build(SOURCE, check=True)


def launch(kernel, wrong, out=None):
    """Gives the output, and what lies on either side of it."""
    padded = np.zeros(96, "i4")
    arrays = np.array([wrong], "i4"), np.arange(32, dtype="i4"), padded[32:64] if out is None else out
    try:
        kernel(*arrays, np.zeros((4, 8), "i4"), 8, groups=4, group_size=8).wait()
    finally:
        assert not padded[:32].any() and not padded[64:].any()
    return padded[32:64]


@pytest.mark.parametrize(("line", "cause"), [*CASES.items()], ids=[*map(name_of, CASES)])
def test_the_mistake_is_told_at_its_line_and_its_twin_runs(program, line, cause):
    kernel, number = program[name_of(line)], SOURCE.splitlines().index(line) + 1
    launch(kernel, 0)
    with pytest.raises(irpasses.KernelError, match=re.escape(cause)) as caught:
        launch(kernel, 1)
    first, quoted, remedy = str(caught.value).splitlines()
    assert first.startswith(f"<stdin>:{number}:") and quoted == f"{number:5} | {line}" and "remedy" in remedy


@pytest.mark.parametrize("name", [*map(name_of, VALID)])
def test_what_only_looks_wrong_runs(program, name):
    launch(program[name], 0)


def test_a_failed_assertion_is_still_told(program):
    with pytest.raises(irpasses.KernelError, match="w == 0"):
        launch(program.printing, 1)


def test_the_manual():
    page = (Path(__file__).parents[2] / "docs" / "debugging.md").read_text()
    code = "".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL))
    exec(code.replace("\nexcept ", "\n    raise SystemExit('it ran')\nexcept "), {})


def test_arrays_that_overlap_share_their_accesses(program):
    data, others = np.zeros(33, "i4"), (np.zeros((4, 8), "i4"), 8)
    program.before_start(np.zeros(1, "i4"), data[:32], data[:32], *others, groups=4, group_size=8)
    with pytest.raises(irpasses.KernelError, match="a race on"):
        program.before_start(np.zeros(1, "i4"), data[:32], data[1:], *others, groups=4, group_size=8)


def test_a_race_shows_both_lines_with_ids_in_sycls_order(tmp_path, monkeypatch):
    (tmp_path / "sycl").mkdir()  # as the library's folder is called
    (source := tmp_path / "sycl" / "é k.cpp").write_text(
        "#include <sycl_lower.hpp>\nSYCL_LOWER_KERNEL void k(sycl::group<2> g, int *out) {\n  int tile[2][4];\n"
        "  g.parallel_for_work_item([&](sycl::h_item<2> it) {\n"
        "    int y = it.get_local_id(0), x = it.get_local_id(1);\n"
        "    tile[y][x] = x;\n    if (g[0] && y) out[x] = tile[0][x];\n  });\n}\n"
    )
    monkeypatch.setenv("SYCL_LOWER_CHECK", "1")
    (tmp_path / "beside").mkdir()
    monkeypatch.chdir(tmp_path / "beside")  # clang then splits the source's path
    kernel = pickle.loads(pickle.dumps(irpasses.build(source).k))
    with pytest.raises(irpasses.KernelError) as caught:
        kernel(np.zeros(4, "i4"), groups=(2, 1), group_size=(2, 4))
    assert str(caught.value).splitlines()[:3] == [
        f"{source}:7:29: error: a race on tile[0][0]: item (1, 0) of group (1, 0) reads it, "
        f"and item (0, 0) of group (1, 0) writes it at {source}:6:16",
        "    7 | if (g[0] && y) out[x] = tile[0][x];",
        "    6 | tile[y][x] = x;",
    ]
    irpasses.build(source, check=False).k(np.zeros(4, "i4"), groups=(2, 1), group_size=(2, 4))


@pytest.mark.opencl
def test_device_arrays_are_copied_and_keep_their_values_after_a_fault(program):
    import pyopencl.array

    whole = pyopencl.array.to_device(program.queue, np.full(40, 7, "i4"))
    with pytest.raises(irpasses.KernelError, match=re.escape("out[32]")):
        launch(program.past_end, 1, whole[4:36])
    assert (whole.get() == 7).all()
    launch(program.past_end, 0, whole[4:36])
    assert whole.get().tolist() == [7] * 4 + [1] * 32 + [7] * 4
