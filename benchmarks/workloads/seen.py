"""Kernels that were written after the tuning, and have prompted changes to it since."""

from math import isqrt

import numpy as np

from benchmarks.workloads.workload import Array, L, T, Workload, random_below


def fft(n: int) -> Workload:
    points = 256
    data = random_below(9, n // (2 * points), 2 * points)
    twiddles = np.exp(-2j * np.pi * np.arange(points // 2) / points).astype(np.complex64).view(np.float32)
    expected = np.fft.fft(data.view(np.complex64)).astype(np.complex64).view(np.float32)
    return Workload({"in": data, "twiddles": twiddles}, expected, (len(data),), (points // 2,), 20 * n, tolerance=1e-5)


def haar(n: int) -> Workload:
    means = data = random_below(100, n // (2 * L), 2 * L)
    levels: list[Array] = []
    while means.shape[1] > 1:
        even, odd = means[:, ::2], means[:, 1::2]
        means, levels = (even + odd) / 2, [(even - odd) / 2, *levels]
    return Workload({"in": data}, np.hstack([means, *levels]), (len(data),), (L,), 4 * n)


def oddeven(n: int) -> Workload:
    keys = random_below(1 << 16, n // 256, 64)
    return Workload({"in": keys}, np.sort(keys), (len(keys),), (32,), 64 * keys.size)


def mergesort(n: int) -> Workload:
    keys = random_below(1 << 16, n // (4 * L), L, dtype=np.int32)
    return Workload({"in": keys}, np.sort(keys), (len(keys),), (L,), 36 * keys.size)


def seams(n: int) -> Workload:
    rows = 30
    costs = random_below(256, n // (32 * L), rows, L, dtype=np.uint8)
    best = np.zeros((len(costs), L), np.int32)
    for row in range(rows):
        above = np.pad(best, ((0, 0), (1, 1)), "edge")
        best = costs[:, row] + np.minimum(best, np.minimum(above[:, :-2], above[:, 2:]))
    return Workload({"costs": costs, "rows": rows}, best, (len(costs),), (L,), 3 * costs.size)


def knapsack(n: int) -> Workload:
    count, goods = n // (32 * L), 30
    weights, values = (
        1 + random_below(40, count, goods, dtype=np.int32),
        random_below(100, count, goods, dtype=np.int32),
    )
    best = np.zeros((count, L), np.int32)
    for weight, value in zip(weights.T, values.T, strict=True):
        left = np.arange(L) - weight[:, None]
        best = np.maximum(best, (np.take_along_axis(best, left, 1) + value[:, None]) * (left >= 0))
    inputs: dict[str, Array | int] = {"weights": weights, "values": values, "goods": goods}
    return Workload(inputs, best, (count,), (L,), 2 * goods * best.size)


def floyd(n: int) -> Workload:
    lengths = data = random_below(1000, n // (4 * T * T), T, T, dtype=np.int32)
    for k in range(T):
        lengths = np.minimum(lengths, lengths[:, :, k, None] + lengths[:, None, k])
    return Workload({"in": data}, lengths, (1, len(data)), (T, T), 2 * T * data.size)


def _windows(padded: Array) -> list[Array]:
    """The nine views of a picture with a border of one cell."""
    side = len(padded) - 2
    return [padded[y : y + side, x : x + side] for y in range(3) for x in range(3)]


def median(n: int) -> Workload:
    side = isqrt(n) - 21
    data = random_below(256, side, side, dtype=np.uint8)
    cells = _windows(np.pad(data, 1, "edge"))
    for end in range(8, 3, -1):  # each pass takes the largest that is left to `end`
        for i in range(end):
            cells[i], cells[i + 1] = np.minimum(cells[i], cells[i + 1]), np.maximum(cells[i], cells[i + 1])
    return Workload({"in": data, "n": side}, cells[4], (-(-side // T),) * 2, (T, T), 30 * data.size)


def life(n: int) -> Workload:
    side = isqrt(n) - 21
    data = random_below(2, side, side, dtype=np.uint8)
    around = sum(_windows(np.pad(data, 1, "wrap"))) - data
    expected = ((around == 3) | (around == 2) & (data == 1)).astype(np.uint8)
    return Workload({"in": data, "n": side}, expected, (-(-side // T),) * 2, (T, T), 9 * data.size)


def dct(n: int) -> Workload:
    side, steps = isqrt(n), np.arange(8)
    data = random_below(256, side, side, dtype=np.uint8)
    cosines = (np.cos(np.pi * (steps[:, None] + 0.5) * steps / 8) / np.where(steps, 2, 8**0.5)).astype(np.float32)
    along = (data.reshape(-1, 8) - np.float32(128)) @ cosines
    expected = (cosines.T @ along.reshape(-1, 8, side)).reshape(side, side)
    inputs: dict[str, Array | int] = {"in": data, "cosines": cosines, "n": side}
    return Workload(inputs, expected, (side // 8,) * 2, (8, 8), 32 * n, tolerance=1e-5)


def tridiagonal(n: int) -> Workload:
    shape = n // 1024, 128
    lower, upper, solution = (random_below(9, *shape, dtype=np.float64) / scale for scale in (32, -32, 1))
    lower[:, 0] = upper[:, -1] = 0
    right = lower * np.roll(solution, 1, 1) + solution + upper * np.roll(solution, -1, 1)
    inputs: dict[str, Array | int] = {"lower": lower, "upper": upper, "right": right}
    return Workload(inputs, solution, shape[:1], shape[1:], 7 * 14 * solution.size, tolerance=1e-12)


def argmax(n: int) -> Workload:
    data = random_below(1 << 12, n // 1024 - 1, width := 1001)
    return Workload({"in": data, "width": width}, data.argmax(axis=1).astype(np.int32), (len(data),), (128,), data.size)


def blelloch(n: int) -> Workload:
    data = random_below(100, n // (8 * L) - 1, 2 * L, dtype=np.float64)
    count, expected = data.size - 77, data.cumsum(axis=1) - data
    return Workload({"in": data.ravel()[:count], "n": count}, expected.ravel()[:count], (len(data),), (L,), 2 * count)


def gelu(n: int) -> Workload:
    x = random_below(1000, n - 333) / np.float32(125) - 4
    expected = 0.5 * x * (1 + np.tanh(0.7978846 * (x + 0.044715 * x * x * x)))
    return Workload({"in": x, "n": len(x)}, expected, (-(-len(x) // L),), (L,), 20 * n, tolerance=1e-6)


KERNELS = (
    fft, haar, oddeven, mergesort, seams, knapsack, floyd, median, life, dct, tridiagonal, argmax, blelloch, gelu,
)  # fmt: skip
