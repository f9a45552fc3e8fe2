"""Kernels that were written after the tuning. Some have prompted changes to it since."""

from math import isqrt
from zlib import crc32

import numpy as np

from benchmarks.workloads.workload import Array, L, T, Workload, generator, random_below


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


def radixsort(n: int) -> Workload:
    keys = random_below(1 << 16, n // (8 * 512), 512, dtype=np.uint16)
    return Workload({"in": keys}, np.sort(keys), (len(keys),), (64,), 4 * 10 * keys.size)


def ranksort(n: int) -> Workload:
    count, longest = n // 1024, 96
    lengths = generator.integers(longest // 4, longest + 1, count, np.int32)
    starts = np.insert(lengths.cumsum(dtype=np.int32), 0, 0)
    used = np.arange(longest) < lengths[:, None]
    padded = np.where(used, random_below(1000, count, longest), np.float32(np.inf))
    inputs: dict[str, Array | int] = {"starts": starts, "in": padded[used]}
    return Workload(inputs, np.sort(padded)[used], (count,), (longest,), 2 * int((lengths**2).sum()))


def ntt(n: int) -> Workload:
    points, modulus, generator = 2 * L, 12289, 11
    data = random_below(modulus, n // (8 * points), points, dtype=np.uint32)
    powers = np.array([pow(generator, (modulus - 1) // points * k, modulus) for k in range(points)], np.uint32)
    roots = np.concatenate([powers[:1], *(powers[: L : L >> level] for level in range(9))])
    bit_reversed = [int(f"{k:09b}"[::-1], 2) for k in range(points)]
    matrix = powers[np.outer(np.arange(points), bit_reversed) % points].astype(float)  # the sums are exact in doubles
    expected = ((data @ matrix).astype(np.int64) % modulus).astype(np.uint32)
    return Workload({"in": data, "roots": roots}, expected, (len(data),), (L,), 9 * 3 * data.size)


def walsh(n: int) -> Workload:
    data = random_below(9, n // 2048, 32, 32)
    signs = np.array([[(-1) ** (i & j).bit_count() for j in range(32)] for i in range(32)], np.float32)
    return Workload({"in": data}, signs @ data @ signs, (len(data),), (L,), 10 * data.size)


def viterbi(n: int) -> Workload:
    count, length, states = n // 8192, 20, 48
    data = random_below(256, count, length, dtype=np.uint8)
    moves, emissions = random_below(100, states, states), random_below(100, 256, states)
    costs = [emissions[data[:, 0]]]
    for t in range(1, length):
        least = costs[-1][:, :1] + moves[0]
        for source in range(1, states):
            np.minimum(least, costs[-1][:, source, None] + moves[source], out=least)
        costs.append(least + emissions[data[:, t]])
    path = np.empty_like(data)
    path[:, -1] = costs[-1].argmin(axis=1)
    for t in reversed(range(length - 1)):
        path[:, t] = (costs[t] + moves.T[path[:, t + 1]]).argmin(axis=1)
    inputs: dict[str, Array | int] = {"in": data, "moves": moves, "emissions": emissions, "length": length}
    return Workload(inputs, path, (count,), (states,), 2 * count * (length - 1) * states**2)


def binomial(n: int) -> Workload:
    count, leaves, growth = n // 4096, 128, 1.0002
    spots, strikes = 80 + random_below(40, 2, count, dtype=np.float64)
    ups = 1.01 + 0.03 * generator.random(count)
    rise = (growth - 1 / ups) / (ups - 1 / ups) / growth
    stock = spots * ups ** np.arange(1 - leaves, leaves, 2)[:, None]
    values = np.maximum(strikes - stock, 0)
    for nodes in range(leaves - 1, 0, -1):
        for node in range(nodes):  # a row stays in the cache
            stock[node] *= ups
            held = (1 / growth - rise) * values[node] + rise * values[node + 1]
            values[node] = np.maximum(strikes - stock[node], held)
    inputs: dict[str, Array | int] = {"spots": spots, "strikes": strikes, "ups": ups}
    return Workload(inputs, values[0].copy(), (count,), (leaves,), 3 * count * leaves**2, tolerance=1e-10)


def cholesky(n: int) -> Workload:
    count, order = n // 1024, 12
    factors = np.tril(random_below(9, count, order, order, dtype=np.float64) - 4) + 16 * np.eye(order)
    matrices = factors @ factors.transpose(0, 2, 1)
    return Workload({"in": matrices}, factors, (1, count), (order, order), count * order**3 // 3, tolerance=1e-12)


def components(n: int) -> Workload:
    side, background = isqrt(n) // 4 - 5, T * T
    data, tiles = random_below(2, side, side, dtype=np.uint8), -(-side // T)
    empty = np.pad(data, (0, tiles * T - side)).reshape(tiles, T, tiles, T).transpose(1, 3, 0, 2) == 0
    floor = np.ascontiguousarray(empty * np.int16(background))
    labels = np.maximum(floor, np.arange(T * T, dtype=np.int16).reshape(T, T, 1, 1))
    while True:
        before = labels.copy()
        for cells, least in ((labels, floor), (labels.swapaxes(0, 1), floor.swapaxes(0, 1))):
            for source, target in [(i, i + 1) for i in range(T - 1)] + [(i, i - 1) for i in range(T - 1, 0, -1)]:
                cells[target] = np.maximum(least[target], np.minimum(cells[target], cells[source]))
        if np.array_equal(labels, before):
            break
    expected = labels.transpose(2, 0, 3, 1).reshape(tiles * T, -1)[:side, :side].astype(np.int32)
    rounds = 20  # about what a tile of such a picture needs
    return Workload({"in": data, "n": side}, expected, (tiles, tiles), (T, T), 4 * rounds * data.size)


def motion(n: int) -> Workload:
    patch, shifts = 8, 9
    blocks = isqrt(n) // (4 * patch)
    side = blocks * patch
    frame, before = (random_below(256, size, size, dtype=np.uint8) for size in (side, side + shifts - 1))
    signed, mismatches = frame.astype(np.int16), []
    for y, x in np.ndindex(shifts, shifts):
        differences = np.abs(signed - before[y : y + side, x : x + side]).reshape(blocks, patch, side)
        mismatches.append(differences.sum(axis=1, dtype=np.int16).reshape(blocks, blocks, patch).sum(axis=2))
    expected = np.array(mismatches).argmin(axis=0).astype(np.int32)
    inputs: dict[str, Array | int] = {"frame": frame, "before": before, "n": side}
    return Workload(inputs, expected, (blocks, blocks), (shifts, shifts), 3 * shifts**2 * frame.size)


def crc(n: int) -> Workload:
    count, width = n // 64 - 19, 52
    data = random_below(256, count, width, dtype=np.uint8)
    expected = np.fromiter((crc32(record) for record in data), np.uint32, count)
    return Workload({"in": data, "width": width, "n": count}, expected, (-(-count // L),), (L,), 4 * data.size)


def heat(n: int) -> Workload:
    side, ticks, tile = isqrt(n) // 2 - 7, 3, (16, 32)
    data, sources = random_below(100, side, side), random_below(9, side, side)
    plate = data
    for _ in range(ticks):
        padded = np.pad(plate, 1)
        plate = plate / 2 + (padded[:-2, 1:-1] + padded[2:, 1:-1] + padded[1:-1, :-2] + padded[1:-1, 2:]) / 8 + sources
    groups = tuple(-(-side // (size - 2 * ticks)) for size in tile)
    return Workload({"in": data, "sources": sources, "n": side}, plate, groups, tile, 7 * ticks * data.size)


def runlength(n: int) -> Workload:
    count, runs = n // 8192, 192
    lengths, values = random_below(12, count, runs, dtype=np.uint8), random_below(255, count, runs, dtype=np.uint8)
    totals = lengths.sum(axis=1, dtype=np.int32)
    expected = np.repeat(values.ravel(), lengths.ravel())
    starts = totals.cumsum(dtype=np.int32) - totals
    inputs: dict[str, Array | int] = {"lengths": lengths, "values": values, "starts": starts}
    return Workload(inputs, expected, (count,), (runs,), 8 * (lengths.size + expected.size))


KERNELS = (
    fft, haar, oddeven, mergesort, seams, knapsack, floyd, median, life, dct, tridiagonal, argmax, blelloch, gelu,
    radixsort, ranksort, ntt, walsh, viterbi, binomial, cholesky, components, motion, crc, heat, runlength,
)  # fmt: skip
