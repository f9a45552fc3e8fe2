"""An entry point may assume that arrays are distinct only for a launch in which they are."""

import numpy as np

import irpasses
from irpasses import pipeline
from irpasses.hardware.host import host_target
from irpasses.ir import llvm
from irpasses.passes import Options
from irpasses.runtime.compiling.compiler import compile_source
from irpasses.runtime.compiling.sources import read_source

SOURCE = """
#include <sycl_lower.hpp>
SYCL_LOWER_KERNEL void shift(sycl::group<1> g, const int *in, int *out) {
  for (int round = 0; round < 3; ++round)
    g.parallel_for_work_item([&](sycl::h_item<1> it) { out[32 * round + it.get_local_id(0)] = in[32] + 1; });
}
SYCL_LOWER_KERNEL void count(sycl::group<1> g, const int *in, int *out) {
  using counter = sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>;
  g.parallel_for_work_item([&](sycl::h_item<1> it) { counter(*out) += in[it.get_global_id(0)]; });
}
"""


def test_overlapping_arrays_after_distinct_ones():
    shift = irpasses.build(SOURCE, backend="native").shift
    data, out = np.zeros(96, np.int32), np.zeros(96, np.int32)
    shift(data, out, groups=1, group_size=1)
    assert list(out[::32]) == [1, 1, 1]
    shift(data, data, groups=1, group_size=1)
    assert list(data[::32]) == [1, 1, 2]


def test_only_kernels_whose_groups_keep_apart_get_noalias():
    module = llvm.read(compile_source(read_source(SOURCE), {}, [], [], None))
    pipeline.run(module, Options("cpu", host_target(), group_size=(16,), distinct_arrays=True))
    marked = [kernel.name for kernel in module.kernels() if "noalias" in kernel.arguments[1].attributes]
    assert marked == ["shift__16x1x1"]
