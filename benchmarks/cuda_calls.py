"""What a call costs on CUDA tensors, beside Triton's, CuPy's and a torch operator: python -m benchmarks.cuda_calls"""

from collections.abc import Callable
from statistics import median
from time import perf_counter

import cupy
import numpy as np
import torch
import triton
import triton.language as tl

import irpasses

ROUNDS, CALLS, SIZE = 51, 200, 256
OURS = """#include <sycl_lower.hpp>
SYCL_LOWER_KERNEL void saxpy(sycl::group<1> g, const float *x, float *y, float a) {
  g.parallel_for_work_item([&](sycl::h_item<1> it) { y[it.get_global_id(0)] += a * x[it.get_global_id(0)]; });
}"""
CUPYS = """extern "C" __global__ void saxpy(const float *x, float *y, float a) {
  y[blockIdx.x * blockDim.x + threadIdx.x] += a * x[blockIdx.x * blockDim.x + threadIdx.x];
}"""


@triton.jit  # type: ignore[untyped-decorator]
def tritons(x, y, a, size: tl.constexpr):  # type: ignore[no-untyped-def]
    at = tl.program_id(0) * size + tl.arange(0, size)
    tl.store(y + at, tl.load(y + at) + a * tl.load(x + at))


def microseconds(call: Callable[[], object]) -> float:
    """For each of many calls in a row, until the GPU has finished the last."""
    start = perf_counter()
    for _ in range(CALLS):
        call()
    torch.cuda.synchronize()
    return 1e6 * (perf_counter() - start) / CALLS


def main() -> None:
    ours, cupys = irpasses.build(OURS).saxpy, cupy.RawKernel(CUPYS, "saxpy")
    x, y = torch.zeros(SIZE, device="cuda"), torch.zeros(SIZE, device="cuda")
    cupy_x, cupy_y, a = cupy.zeros(SIZE, "f4"), cupy.zeros(SIZE, "f4"), np.float32(2)
    calls: dict[str, Callable[[], object]] = {
        "ours, torch tensors": lambda: ours(x, y, 2.0, groups=1, group_size=SIZE),
        "Triton": lambda: tritons[(1,)](x, y, 2.0, SIZE),
        "torch's add_": lambda: y.add_(x, alpha=2.0),
        "ours, CuPy arrays": lambda: ours(cupy_x, cupy_y, 2.0, groups=1, group_size=SIZE),
        "CuPy's RawKernel": lambda: cupys((1,), (SIZE,), (cupy_x, cupy_y, a)),
    }
    rounds = [list(map(microseconds, calls.values())) for _ in range(ROUNDS)]
    print(torch.cuda.get_device_name())
    for name, samples in zip(calls, zip(*rounds, strict=True), strict=True):
        print(f"{name}: {median(samples):.1f} us")


if __name__ == "__main__":
    main()
