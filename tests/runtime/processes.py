"""What would hang or kill the process of the tests. The argument names a function."""

import os
import resource
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np

import irpasses

HEADER = "#include <sycl_lower.hpp>\n"


def store(_=None):
    out = np.zeros(1, np.int32)
    irpasses.build(HEADER + "SYCL_LOWER_KERNEL void k(int *out) { *out = 7; }").k(out, groups=1, group_size=1)
    return int(out[0])


def threads_then_fork():
    with ThreadPoolExecutor(4) as pool:
        print(list(pool.map(store, range(4))), flush=True)
    if not os.fork():
        try:
            print(store(), flush=True)
        except irpasses.LoweringError as error:
            print(type(error).__name__, flush=True)
        os._exit(0)
    os.wait()


def large_storage():
    resource.setrlimit(resource.RLIMIT_STACK, (8 << 20, resource.getrlimit(resource.RLIMIT_STACK)[1]))
    source = """SYCL_LOWER_KERNEL void k(sycl::nd_item<1> it, int *data) {
      int own[4096], &mine = data[it.get_local_id(0)];
      for (int i = 0; i < 4096; i++) own[i] = i ^ mine;
      sycl::group_barrier(it.get_group());
      mine = own[data[0] % 4096];
    }"""
    try:
        irpasses.build(HEADER + source).k(np.zeros(1024, np.int32), groups=1, group_size=1024)
    except irpasses.LaunchError as error:
        print(error)


def huge_group_array():
    source = """SYCL_LOWER_KERNEL void k(sycl::group<1> g, int *data) {
      int huge[1L << 38];
      g.parallel_for_work_item([&](sycl::h_item<1> it) { huge[it.get_local_id(0)] = 1; });
      data[0] = huge[data[1]];
    }"""
    try:
        irpasses.build(HEADER + source).k(np.zeros(2, np.int32), groups=1)
    except irpasses.LaunchError as error:
        print(error)


def failed_store():
    try:
        store()
    except irpasses.LoweringError as error:
        print(error)


globals()[sys.argv[1]]()
