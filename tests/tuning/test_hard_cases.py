"""Kernels at the edges of the vectoriser's rules, against values that Python works out."""

import numpy as np
import pytest

import irpasses

SIZE = 32
DATA = np.random.default_rng(0).integers(100, size=4096).astype(np.int32)


def run(item_code, *, group_code="", number=0, schedule=""):
    """`group_code` stands just before the region, and so may be the head of a loop."""
    text = f"""
#include <sycl_lower.hpp>
SYCL_LOWER_KERNEL void k(sycl::group<1> g, const int *in, const long *keys, unsigned *out, unsigned number) {{
  {group_code} g.parallel_for_work_item([&](sycl::h_item<1> it) {{ size_t l = it.get_local_id(0); {item_code} }});
}}"""
    out, keys = np.zeros(SIZE, np.uint32), DATA.astype(np.int64) + 2**33
    kernel = irpasses.build(text, backend="native").k
    kernel(DATA, keys, out, number, groups=1, group_size=SIZE, schedule=schedule).wait()
    return out.tolist()


@pytest.mark.parametrize("schedule", ["lanes=16", "lanes=8 rows=2"])
def test_lanes_that_skip_the_only_exit_of_a_loop(schedule):
    code = "int i = 0; for (;; ++i) { if (in[32 * i + l] % 3 == 0) continue; if (in[i] < 30) break; } out[l] = i;"
    leaves = (DATA.reshape(-1, SIZE) % 3 != 0) & (DATA[: len(DATA) // SIZE, None] < 30)
    assert run(code, schedule=schedule) == leaves.argmax(axis=0).tolist()


def test_gather_from_a_group_array_by_indices_that_are_offset_from_far_away():
    fill = "int tile[100]; for (int k = 0; k < 100; ++k) tile[k] = in[k];"
    assert run("out[l] = tile[keys[l] - (1l << 33)];", group_code=fill) == DATA[DATA[:SIZE]].tolist()


def test_bound_on_the_id_that_is_poison_where_it_is_not_tested():
    found = run("if (k < 32 && l < (1u << k)) out[l] += k;", group_code="for (int k = 0; k < 40; ++k)")
    assert found == [sum(k for k in range(32) if item < 1 << k) for item in range(SIZE)]


def test_long_group_loop_that_scales_a_value():
    found = run("out[l] += s;", group_code="for (unsigned i = 0, s = number; i < 50000; ++i, s *= 3)", number=1)
    assert found == [(3**50000 - 1) // 2 % 2**32] * SIZE


def test_bound_whose_steps_each_use_the_last_twice():
    bound = 7
    for _ in range(15):
        bound ^= bound << 13 & 2**32 - 1
        bound ^= bound >> 17
    code = f"unsigned h = number; {'h ^= h << 13; h ^= h >> 17;' * 15} if (l < (h & 31)) out[l] = 1;"
    assert run(code, number=7) == [item < bound % 32 for item in range(SIZE)]


def test_condition_whose_steps_each_use_the_last_twice():
    step = "{{ bool c = (a & (l != {0})) | (b & (l < {0})); b = (a | (l > {0})) & (b | (l == {0})); a = c; }}"
    code = f"bool a = l < number, b = l > 3; {''.join(map(step.format, range(30)))} if (a) out[l] = 1;"
    ids = np.arange(SIZE)
    a, b = ids < 9, ids > 3
    for k in range(30):
        a, b = a & (ids != k) | b & (ids < k), (a | (ids > k)) & (b | (ids == k))
    assert run(code, number=9) == a.tolist()


def test_section_with_many_divergent_branches():
    code = "".join(f"if (in[l + {k}] < 2) return; out[l] += in[{k}];" for k in range(70))
    rounds = [np.append(DATA[item : item + 70] < 2, True).argmax() for item in range(SIZE)]
    assert run(code, schedule="lanes=16") == [DATA[:count].sum() for count in rounds]


@pytest.mark.parametrize("schedule", ["", "lanes=1", "batch=4"])
@pytest.mark.parametrize("types", ["int, char", "short, long", "double, double", "float, int", "char, char"])
def test_group_array_of_structs_that_are_copied_whole(types, schedule):
    declared = "struct S {{ {} a; {} b; }} first[32], second[32];".format(*types.split(","))
    fill = """g.parallel_for_work_item([&](sycl::h_item<1> it) {
      size_t l = it.get_local_id(0);
      first[l].a = in[l], first[l].b = in[l + 32];
    });
    first[5] = {};
    g.parallel_for_work_item([&](sycl::h_item<1> it) { size_t l = it.get_local_id(0); second[l] = first[31 - l]; });"""
    found = run("out[l] = 100 * second[l].a + second[in[l] % 32].b;", group_code=declared + fill, schedule=schedule)
    a, b = (np.where(np.arange(SIZE) == 5, 0, half)[::-1] for half in DATA[:64].reshape(2, -1))
    assert found == (100 * a + b[DATA[:SIZE] % SIZE]).tolist()
