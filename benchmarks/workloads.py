"""Each kernel's inputs, launch and NumPy reference, for a scale of about `n` elements.

Most inputs are small whole numbers, so that float sums are exact in any order.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import isqrt
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
KERNEL_FOLDER = Path(__file__).parent / "kernels"
SIZES = {"tiny": 1 << 14, "small": 1 << 16, "large": 1 << 22, "huge": 1 << 26}
L, T = 256, 16
JOINT = "joint"
"""The variant, and the folder, of kernels that are also written with the group algorithms."""
_rng = np.random.default_rng(0)


def source_of(kernel: str, variant: str = "") -> Path:
    return KERNEL_FOLDER / (JOINT if variant == JOINT else "") / f"{kernel}.cpp"


@dataclass
class Workload:
    inputs: dict[str, Array | int]
    """By parameter name, in order. The one output, `out`, follows them."""
    expected: Array
    groups: tuple[int, ...]
    group_size: tuple[int, ...]
    operations: int
    """The arithmetic that the algorithm needs; a multiply-add counts as two."""
    tolerance: float = 0
    """The error allowed, as a share of the largest expected value."""

    @property
    def traffic(self) -> int:
        """The bytes that must cross the memory bus: each array once."""
        return sum(array.nbytes for array in (*self.inputs.values(), self.expected) if not isinstance(array, int))

    def fault_in(self, output: Array) -> str | None:
        got, expected = output.ravel(), self.expected.ravel()
        if self.tolerance:
            error = got - expected
            right = np.abs(error, out=error) <= self.tolerance * max(expected.max(), -expected.min())
        else:
            right = got == expected
        first = right.argmin()
        return None if right[first] else f"out[{first}] is {got[first]}, expected {expected[first]}"


def _random(limit: int, *shape: int, dtype: type = np.float32) -> Array:
    return _rng.integers(limit, size=shape, dtype=np.uint16 if limit <= 1 << 16 else np.uint32).astype(dtype)


def saxpy(n: int) -> Workload:
    x, y = _random(9, n), _random(9, n)
    return Workload({"x": x, "y": y}, 2 * x + y, (n // L,), (L,), 2 * n)


def reduce(n: int) -> Workload:
    data = _random(9, n // L, L)
    return Workload({"in": data}, data.sum(axis=1), (n // L,), (L,), n)


def scan(n: int) -> Workload:
    data = _random(100, n // L, L, dtype=np.int32)
    return Workload({"in": data}, data.cumsum(axis=1, dtype=np.int32), (n // L,), (L,), 8 * n)


def matmul(n: int) -> Workload:
    side = isqrt(n) // 4
    a, b = _random(9, side, side), _random(9, side, side)
    return Workload({"a": a, "b": b, "n": side}, a @ b, (side // T,) * 2, (T, T), 2 * side**3)


def transpose(n: int) -> Workload:
    side = isqrt(n)
    data = _random(1000, side, side)
    return Workload({"in": data, "n": side}, data.T.copy(), (side // T,) * 2, (T, T), 0)


def stencil(n: int) -> Workload:
    side = isqrt(n)
    data = _random(100, side + 2, side + 2)
    expected = data[1:-1, :-2] + data[1:-1, 2:] + data[:-2, 1:-1] + data[2:, 1:-1] - 4 * data[1:-1, 1:-1]
    return Workload({"in": data, "pitch": side + 2, "n": side}, expected, (side // T,) * 2, (T, T), 5 * n)


def histogram(n: int) -> Workload:
    chunk = 16 * L
    data = _random(L, n // chunk, chunk, dtype=np.int32)
    expected = np.array([np.bincount(values, minlength=L) for values in data], np.int32)
    return Workload({"in": data, "chunk": chunk}, expected, (n // chunk,), (L,), n)


def spmv(n: int) -> Workload:
    rows = n // 128
    lengths = _random(256, rows, dtype=np.int32)
    starts = np.insert(lengths.cumsum(dtype=np.int32), 0, 0)
    count = int(starts[-1])
    columns, values, x = _random(rows, count, dtype=np.int32), _random(9, count), _random(9, rows)
    expected = np.zeros(rows, np.float32)
    expected[lengths > 0] = np.add.reduceat(values * x[columns], starts[:-1][lengths > 0])
    inputs: dict[str, Array | int] = {"starts": starts, "columns": columns, "values": values, "x": x}
    return Workload(inputs, expected, (rows,), (32,), 2 * count)


def nbody(n: int) -> Workload:
    # Bodies share a few sites, which costs the kernel the same and lets NumPy check every body quickly.
    count, site_count = max(n // 1024, 2 * isqrt(n)), 512
    sites, site_of = _rng.random((site_count, 3), np.float32), _random(site_count, count, dtype=np.intp)
    masses = 1 + _random(9, count)
    offsets = sites[None, :].astype(float) - sites[:, None]
    strengths = np.bincount(site_of, masses, site_count) * ((offsets**2).sum(axis=2) + 0.01) ** -1.5
    expected = (offsets * strengths[..., None]).sum(axis=1)[site_of].astype(np.float32)
    bodies = np.column_stack([sites[site_of], masses])
    return Workload({"in": bodies, "n": count}, expected, (count // 128,), (128,), 19 * count**2, tolerance=1e-4)


def convolution(n: int) -> Workload:
    side, taps = isqrt(n), 5
    data, weights = _random(100, side + taps - 1, side + taps - 1, dtype=np.int16), _random(9, taps, taps)
    expected = np.empty((side, side), np.float32)
    for top in range(0, side, T):  # a band stays in the cache
        windows = ((int(w), data[top + y : top + y + T, x : x + side]) for (y, x), w in np.ndenumerate(weights))
        expected[top : top + T] = sum(weight * window for weight, window in windows)
    inputs: dict[str, Array | int] = {"in": data.astype(np.float32), "weights": weights, "n": side}
    return Workload(inputs, expected, (side // T,) * 2, (T, T), 2 * taps**2 * n)


def kmeans(n: int) -> Workload:
    count = n // 8
    points, centres = _random(100, 8, count), _random(100, 16, 8)
    expected = (points.T @ (-2 * centres.T) + (centres**2).sum(axis=1)).argmin(axis=1).astype(np.int32)
    return Workload({"points": points, "centres": centres, "n": count}, expected, (count // L,), (L,), 3 * 16 * n)


def bitonic(n: int) -> Workload:
    keys = _random(1 << 30, n // (8 * L), 2 * L, dtype=np.int32)
    return Workload({"in": keys}, np.sort(keys), (len(keys),), (L,), 45 * keys.size)


def levenshtein(n: int) -> Workload:
    letters = 64
    pairs = n // letters**2
    a, b = _random(4, pairs, letters, dtype=np.int32), _random(4, pairs, letters, dtype=np.int32)
    row = [np.full(pairs, j, np.int16) for j in range(letters + 1)]
    for i in range(letters):
        above, row = row, [np.full(pairs, i + 1, np.int16)]
        for j, differs in enumerate(np.ascontiguousarray((a[:, i, None] != b).T)):
            row.append(np.minimum(above[j] + differs, np.minimum(above[j + 1], row[j]) + 1))
    return Workload({"a": a, "b": b}, row[-1].astype(np.int32), (pairs,), (letters,), 5 * n)


def layernorm(n: int) -> Workload:
    width = 1024
    data, gain, bias = _random(9, n // width, width), _random(9, width), _random(9, width)
    centred = data - data.mean(axis=1, keepdims=True)
    expected = centred / np.sqrt((centred**2).mean(axis=1, keepdims=True) + 1e-5) * gain + bias
    inputs: dict[str, Array | int] = {"in": data, "gain": gain, "bias": bias, "width": width}
    return Workload(inputs, expected, (n // width,), (L,), 7 * n, tolerance=1e-5)


def fft(n: int) -> Workload:
    points = 256
    data = _random(9, n // (2 * points), 2 * points)
    twiddles = np.exp(-2j * np.pi * np.arange(points // 2) / points).astype(np.complex64).view(np.float32)
    expected = np.fft.fft(data.view(np.complex64)).astype(np.complex64).view(np.float32)
    return Workload({"in": data, "twiddles": twiddles}, expected, (len(data),), (points // 2,), 20 * n, tolerance=1e-5)


def haar(n: int) -> Workload:
    means = data = _random(100, n // (2 * L), 2 * L)
    levels: list[Array] = []
    while means.shape[1] > 1:
        even, odd = means[:, ::2], means[:, 1::2]
        means, levels = (even + odd) / 2, [(even - odd) / 2, *levels]
    return Workload({"in": data}, np.hstack([means, *levels]), (len(data),), (L,), 4 * n)


def oddeven(n: int) -> Workload:
    keys = _random(1 << 16, n // 256, 64)
    return Workload({"in": keys}, np.sort(keys), (len(keys),), (32,), 64 * keys.size)


def mergesort(n: int) -> Workload:
    keys = _random(1 << 16, n // (4 * L), L, dtype=np.int32)
    return Workload({"in": keys}, np.sort(keys), (len(keys),), (L,), 36 * keys.size)


def seams(n: int) -> Workload:
    rows = 30
    costs = _random(256, n // (32 * L), rows, L, dtype=np.uint8)
    best = np.zeros((len(costs), L), np.int32)
    for row in range(rows):
        above = np.pad(best, ((0, 0), (1, 1)), "edge")
        best = costs[:, row] + np.minimum(best, np.minimum(above[:, :-2], above[:, 2:]))
    return Workload({"costs": costs, "rows": rows}, best, (len(costs),), (L,), 3 * costs.size)


def knapsack(n: int) -> Workload:
    count, goods = n // (32 * L), 30
    weights, values = 1 + _random(40, count, goods, dtype=np.int32), _random(100, count, goods, dtype=np.int32)
    best = np.zeros((count, L), np.int32)
    for weight, value in zip(weights.T, values.T, strict=True):
        left = np.arange(L) - weight[:, None]
        best = np.maximum(best, (np.take_along_axis(best, left, 1) + value[:, None]) * (left >= 0))
    inputs: dict[str, Array | int] = {"weights": weights, "values": values, "goods": goods}
    return Workload(inputs, best, (count,), (L,), 2 * goods * best.size)


def floyd(n: int) -> Workload:
    lengths = data = _random(1000, n // (4 * T * T), T, T, dtype=np.int32)
    for k in range(T):
        lengths = np.minimum(lengths, lengths[:, :, k, None] + lengths[:, None, k])
    return Workload({"in": data}, lengths, (1, len(data)), (T, T), 2 * T * data.size)


def _windows(padded: Array) -> list[Array]:
    """The nine views of a picture with a border of one cell."""
    side = len(padded) - 2
    return [padded[y : y + side, x : x + side] for y in range(3) for x in range(3)]


def median(n: int) -> Workload:
    side = isqrt(n) - 21
    data = _random(256, side, side, dtype=np.uint8)
    cells = _windows(np.pad(data, 1, "edge"))
    for end in range(8, 3, -1):  # each pass takes the largest that is left to `end`
        for i in range(end):
            cells[i], cells[i + 1] = np.minimum(cells[i], cells[i + 1]), np.maximum(cells[i], cells[i + 1])
    return Workload({"in": data, "n": side}, cells[4], (-(-side // T),) * 2, (T, T), 30 * data.size)


def life(n: int) -> Workload:
    side = isqrt(n) - 21
    data = _random(2, side, side, dtype=np.uint8)
    around = sum(_windows(np.pad(data, 1, "wrap"))) - data
    expected = ((around == 3) | (around == 2) & (data == 1)).astype(np.uint8)
    return Workload({"in": data, "n": side}, expected, (-(-side // T),) * 2, (T, T), 9 * data.size)


def dct(n: int) -> Workload:
    side, steps = isqrt(n), np.arange(8)
    data = _random(256, side, side, dtype=np.uint8)
    cosines = (np.cos(np.pi * (steps[:, None] + 0.5) * steps / 8) / np.where(steps, 2, 8**0.5)).astype(np.float32)
    along = (data.reshape(-1, 8) - np.float32(128)) @ cosines
    expected = (cosines.T @ along.reshape(-1, 8, side)).reshape(side, side)
    inputs: dict[str, Array | int] = {"in": data, "cosines": cosines, "n": side}
    return Workload(inputs, expected, (side // 8,) * 2, (8, 8), 32 * n, tolerance=1e-5)


def tridiagonal(n: int) -> Workload:
    shape = n // 1024, 128
    lower, upper, solution = (_random(9, *shape, dtype=np.float64) / scale for scale in (32, -32, 1))
    lower[:, 0] = upper[:, -1] = 0
    right = lower * np.roll(solution, 1, 1) + solution + upper * np.roll(solution, -1, 1)
    inputs: dict[str, Array | int] = {"lower": lower, "upper": upper, "right": right}
    return Workload(inputs, solution, shape[:1], shape[1:], 7 * 14 * solution.size, tolerance=1e-12)


def argmax(n: int) -> Workload:
    data = _random(1 << 12, n // 1024 - 1, width := 1001)
    return Workload({"in": data, "width": width}, data.argmax(axis=1).astype(np.int32), (len(data),), (128,), data.size)


def blelloch(n: int) -> Workload:
    data = _random(100, n // (8 * L) - 1, 2 * L, dtype=np.float64)
    count, expected = data.size - 77, data.cumsum(axis=1) - data
    return Workload({"in": data.ravel()[:count], "n": count}, expected.ravel()[:count], (len(data),), (L,), 2 * count)


def gelu(n: int) -> Workload:
    x = _random(1000, n - 333) / np.float32(125) - 4
    expected = 0.5 * x * (1 + np.tanh(0.7978846 * (x + 0.044715 * x * x * x)))
    return Workload({"in": x, "n": len(x)}, expected, (-(-len(x) // L),), (L,), 20 * n, tolerance=1e-6)


_TEXTBOOK = (saxpy, reduce, scan, matmul, transpose, stencil, histogram, spmv)
_FURTHER = (nbody, convolution, kmeans, bitonic, levenshtein, layernorm)
_HELD_OUT = (
    fft, haar, oddeven, mergesort, seams, knapsack, floyd, median, life, dct, tridiagonal, argmax, blelloch, gelu,
)  # fmt: skip
WORKLOADS: dict[str, Callable[[int], Workload]] = {make.__name__: make for make in _TEXTBOOK + _FURTHER + _HELD_OUT}
SETS = {
    "eight": [make.__name__ for make in _TEXTBOOK],
    "tuned": [make.__name__ for make in _TEXTBOOK + _FURTHER],
    "held-out": [make.__name__ for make in _HELD_OUT],
}
"""The cost models were fitted with the `tuned` kernels in view, and before the `held-out` ones were written."""
FIRST_EIGHT = SETS["eight"]
