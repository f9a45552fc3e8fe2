"""Program-scope variables last between launches, and all kernels of a program share them."""

import numpy as np
import pytest

import irpasses

SOURCE = """
#include <sycl_lower.hpp>
static int counts[2] = {5, 100};
int cursor;
SYCL_LOWER_KERNEL void add(sycl::group<1> g, int amount) { counts[cursor] += amount; }
SYCL_LOWER_KERNEL void advance(sycl::group<1> g) { cursor++; }
SYCL_LOWER_KERNEL void read(sycl::nd_item<1> it, sycl::accessor<int> out) {
  out[it.get_global_id()] = counts[it.get_global_id(0)];
}
"""


def counts_of(program):
    out = np.zeros(2, np.int32)
    program.read(out, groups=1, group_size=2)
    return list(out)


@pytest.mark.parametrize("check", [False, True])
def test_kernels_and_group_sizes_share_them_and_programs_do_not(backend, check):
    program, other = (irpasses.build(SOURCE, backend=backend, check=check) for _ in range(2))
    assert counts_of(program) == [5, 100]
    program.add(1, groups=1, group_size=1)
    program.add(10, groups=1, group_size=8)
    program.advance(groups=1, group_size=1)
    program.add(3, groups=1, group_size=1)
    assert counts_of(program) == [16, 103]
    assert counts_of(other) == [5, 100]


def test_one_may_start_with_the_address_of_another():
    source = SOURCE.replace("int cursor;", "int *cursor = counts + 1;").replace("counts[cursor]", "*cursor")
    program = irpasses.build(source, backend="native")
    program.add(1, groups=1)
    assert counts_of(program) == [5, 101]


def test_tuning_would_change_them():
    with pytest.raises(irpasses.LaunchError, match="could change the program-scope variable"):
        irpasses.build(SOURCE, backend="native").add.tune(1, groups=1)


@pytest.mark.opencl
def test_code_that_would_have_a_copy_of_its_own_is_refused():
    import pyopencl.array

    program = irpasses.build(SOURCE, backend="opencl")
    assert counts_of(program) == [5, 100]
    with pytest.raises(irpasses.LaunchError, match="cannot reach the program-scope variable"):
        program.read(np.zeros(4, np.int32)[::2], groups=1, group_size=2)
    with pytest.raises(irpasses.LaunchError, match="no array may start inside a buffer"):
        program.read(pyopencl.array.zeros(program.queue, 3, np.int32)[1:], groups=1, group_size=2)
