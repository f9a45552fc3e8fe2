"""The kernels that the tuning was written for. The first eight are those of textbooks."""

from math import isqrt

import numpy as np

from benchmarks.workloads.workload import Array, L, T, Workload, generator, random_below


def saxpy(n: int) -> Workload:
    x, y = random_below(9, n), random_below(9, n)
    return Workload({"x": x, "y": y}, 2 * x + y, (n // L,), (L,), 2 * n)


def reduce(n: int) -> Workload:
    data = random_below(9, n // L, L)
    return Workload({"in": data}, data.sum(axis=1), (n // L,), (L,), n)


def scan(n: int) -> Workload:
    data = random_below(100, n // L, L, dtype=np.int32)
    return Workload({"in": data}, data.cumsum(axis=1, dtype=np.int32), (n // L,), (L,), 8 * n)


def matmul(n: int) -> Workload:
    side = isqrt(n) // 4
    a, b = random_below(9, side, side), random_below(9, side, side)
    return Workload({"a": a, "b": b, "n": side}, a @ b, (side // T,) * 2, (T, T), 2 * side**3)


def transpose(n: int) -> Workload:
    side = isqrt(n)
    data = random_below(1000, side, side)
    return Workload({"in": data, "n": side}, data.T.copy(), (side // T,) * 2, (T, T), 0)


def stencil(n: int) -> Workload:
    side = isqrt(n)
    data = random_below(100, side + 2, side + 2)
    expected = data[1:-1, :-2] + data[1:-1, 2:] + data[:-2, 1:-1] + data[2:, 1:-1] - 4 * data[1:-1, 1:-1]
    return Workload({"in": data, "pitch": side + 2, "n": side}, expected, (side // T,) * 2, (T, T), 5 * n)


def histogram(n: int) -> Workload:
    chunk = 16 * L
    data = random_below(L, n // chunk, chunk, dtype=np.int32)
    expected = np.array([np.bincount(values, minlength=L) for values in data], np.int32)
    return Workload({"in": data, "chunk": chunk}, expected, (n // chunk,), (L,), n)


def spmv(n: int) -> Workload:
    rows = n // 128
    lengths = random_below(256, rows, dtype=np.int32)
    starts = np.insert(lengths.cumsum(dtype=np.int32), 0, 0)
    count = int(starts[-1])
    columns, values, x = random_below(rows, count, dtype=np.int32), random_below(9, count), random_below(9, rows)
    expected = np.zeros(rows, np.float32)
    expected[lengths > 0] = np.add.reduceat(values * x[columns], starts[:-1][lengths > 0])
    inputs: dict[str, Array | int] = {"starts": starts, "columns": columns, "values": values, "x": x}
    return Workload(inputs, expected, (rows,), (32,), 2 * count)


def nbody(n: int) -> Workload:
    # Bodies share a few sites, which costs the kernel the same and lets NumPy check every body quickly.
    count, site_count = max(n // 1024, 2 * isqrt(n)), 512
    sites, site_of = generator.random((site_count, 3), np.float32), random_below(site_count, count, dtype=np.intp)
    masses = 1 + random_below(9, count)
    offsets = sites[None, :].astype(float) - sites[:, None]
    strengths = np.bincount(site_of, masses, site_count) * ((offsets**2).sum(axis=2) + 0.01) ** -1.5
    expected = (offsets * strengths[..., None]).sum(axis=1)[site_of].astype(np.float32)
    bodies = np.column_stack([sites[site_of], masses])
    return Workload({"in": bodies, "n": count}, expected, (count // 128,), (128,), 19 * count**2, tolerance=1e-4)


def convolution(n: int) -> Workload:
    side, taps = isqrt(n), 5
    data, weights = random_below(100, side + taps - 1, side + taps - 1, dtype=np.int16), random_below(9, taps, taps)
    expected = np.empty((side, side), np.float32)
    for top in range(0, side, T):  # a band stays in the cache
        windows = ((int(w), data[top + y : top + y + T, x : x + side]) for (y, x), w in np.ndenumerate(weights))
        expected[top : top + T] = sum(weight * window for weight, window in windows)
    inputs: dict[str, Array | int] = {"in": data.astype(np.float32), "weights": weights, "n": side}
    return Workload(inputs, expected, (side // T,) * 2, (T, T), 2 * taps**2 * n)


def kmeans(n: int) -> Workload:
    count = n // 8
    points, centres = random_below(100, 8, count), random_below(100, 16, 8)
    expected = (points.T @ (-2 * centres.T) + (centres**2).sum(axis=1)).argmin(axis=1).astype(np.int32)
    return Workload({"points": points, "centres": centres, "n": count}, expected, (count // L,), (L,), 3 * 16 * n)


def bitonic(n: int) -> Workload:
    keys = random_below(1 << 30, n // (8 * L), 2 * L, dtype=np.int32)
    return Workload({"in": keys}, np.sort(keys), (len(keys),), (L,), 45 * keys.size)


def levenshtein(n: int) -> Workload:
    letters = 64
    pairs = n // letters**2
    a, b = random_below(4, pairs, letters, dtype=np.int32), random_below(4, pairs, letters, dtype=np.int32)
    row = [np.full(pairs, j, np.int16) for j in range(letters + 1)]
    for i in range(letters):
        above, row = row, [np.full(pairs, i + 1, np.int16)]
        for j, differs in enumerate(np.ascontiguousarray((a[:, i, None] != b).T)):
            row.append(np.minimum(above[j] + differs, np.minimum(above[j + 1], row[j]) + 1))
    return Workload({"a": a, "b": b}, row[-1].astype(np.int32), (pairs,), (letters,), 5 * n)


def layernorm(n: int) -> Workload:
    width = 1024
    data, gain, bias = random_below(9, n // width, width), random_below(9, width), random_below(9, width)
    centred = data - data.mean(axis=1, keepdims=True)
    expected = centred / np.sqrt((centred**2).mean(axis=1, keepdims=True) + 1e-5) * gain + bias
    inputs: dict[str, Array | int] = {"in": data, "gain": gain, "bias": bias, "width": width}
    return Workload(inputs, expected, (n // width,), (L,), 7 * n, tolerance=1e-5)


KERNELS = (
    saxpy,
    reduce,
    scan,
    matmul,
    transpose,
    stencil,
    histogram,
    spmv,
    nbody,
    convolution,
    kmeans,
    bitonic,
    levenshtein,
    layernorm,
)
