# mypy: ignore-errors
"""Four of the kernels in Triton, as its users would write them: each may use any algorithm, and is autotuned."""

from collections.abc import Callable

import triton
import triton.language as tl

from benchmarks.workloads.workload import L

_CONFIGS = [triton.Config({"ROWS": rows}, num_warps=warps) for rows, warps in ((1, 1), (1, 4), (4, 4), (8, 4), (8, 8))]


def _autotuned(kernel):
    return triton.autotune(_CONFIGS, ["count"], warmup=1, rep=5)(triton.jit(kernel))


@triton.jit
def _tile(ROWS: tl.constexpr, WIDTH: tl.constexpr):
    return (tl.program_id(0) * ROWS + tl.arange(0, ROWS))[:, None] * WIDTH + tl.arange(0, WIDTH)[None, :]


@_autotuned
def _reduce(data, out, count, WIDTH: tl.constexpr, ROWS: tl.constexpr):
    tl.store(out + tl.program_id(0) * ROWS + tl.arange(0, ROWS), tl.sum(tl.load(data + _tile(ROWS, WIDTH)), 1))


@_autotuned
def _scan(data, out, count, WIDTH: tl.constexpr, ROWS: tl.constexpr):
    tl.store(out + _tile(ROWS, WIDTH), tl.cumsum(tl.load(data + _tile(ROWS, WIDTH)), 1))


@_autotuned
def _sort(data, out, count, WIDTH: tl.constexpr, ROWS: tl.constexpr):
    tl.store(out + _tile(ROWS, WIDTH), tl.sort(tl.load(data + _tile(ROWS, WIDTH)), 1))


@_autotuned
def _layernorm(data, gain, bias, out, count, WIDTH: tl.constexpr, ROWS: tl.constexpr):
    x, columns = tl.load(data + _tile(ROWS, WIDTH)), tl.arange(0, WIDTH)[None, :]
    centred = x - tl.sum(x, 1)[:, None] / WIDTH
    scale = tl.rsqrt(tl.sum(centred * centred, 1)[:, None] / WIDTH + 1e-5)
    tl.store(out + _tile(ROWS, WIDTH), centred * scale * tl.load(gain + columns) + tl.load(bias + columns))


def _launch(kernel, width, *arrays):
    count = arrays[0].numel() // width
    kernel[lambda config: (count // config["ROWS"],)](*arrays, count, width)


PEERS: dict[str, Callable[..., None]] = {
    "reduce": lambda data, out: _launch(_reduce, L, data, out),
    "scan": lambda data, out: _launch(_scan, L, data, out),
    "bitonic": lambda data, out: _launch(_sort, 2 * L, data, out),
    "layernorm": lambda data, gain, bias, width, out: _launch(_layernorm, width, data, gain, bias, out),
}
"""Each takes the kernel's arguments as tensors."""
