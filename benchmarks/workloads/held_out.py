"""Kernels that were written without sight of the tuning, and have not changed it."""

from math import isqrt

import numpy as np

from benchmarks.workloads.workload import Array, L, T, Workload, generator, random_below


def quickselect(n: int) -> Workload:
    count, width, rank = n // 8192, 1000, 600
    data = random_below(5000, count, width)
    expected = np.partition(data, rank)[:, rank].copy()
    visits = 3  # about how often a key meets a pivot
    return Workload({"in": data, "width": width, "rank": rank}, expected, (count,), (128,), 2 * visits * data.size)


def topk(n: int) -> Workload:
    count, width, places = n // 8192, 3000, 8
    data = random_below(1 << 16, count, width)
    expected = np.sort(np.partition(data, -places)[:, -places:])[:, ::-1].copy()
    return Workload({"in": data, "width": width}, expected, (count,), (64,), places * data.size)


def shearsort(n: int) -> Workload:
    count, mesh, sweeps = n // 8192, 16, 9
    keys = random_below(20000, count, mesh * mesh, dtype=np.int16) - 10000
    return Workload({"in": keys}, np.sort(keys), (1, count), (mesh // 2, mesh), sweeps * mesh * keys.size)


def stockham(n: int) -> Workload:
    count, tones, passes = n // 2048, 243, 5
    data = random_below(9, count, 2 * tones, dtype=np.float64) - 4
    twiddles = np.exp(-2j * np.pi * np.arange(tones) / tones).view(np.float64)
    expected = np.fft.fft(data.view(np.complex128)).view(np.float64)
    operations = 28 * passes * count * tones // 3
    return Workload({"in": data, "twiddles": twiddles}, expected, (count,), (tones // 3,), operations, tolerance=1e-12)


def lifting(n: int) -> Workload:
    def lifted(lines: Array) -> Array:
        """Along the first axis."""
        even, odd = lines[::2], lines[1::2]
        high = odd - ((even + np.concatenate([even[1:], even[-1:]])) >> 1)
        low = even + ((np.concatenate([high[:1], high[:-1]]) + high + 2) >> 2)
        return np.concatenate([low, high])

    tile = 2 * T
    tiles = isqrt(n) // (2 * tile)
    side = tiles * tile
    data = random_below(256, side, side, dtype=np.uint8)
    bands = data.reshape(tiles, tile, tiles, tile).astype(np.int16) - 128
    for axis in (1, 3):
        bands = lifted(bands.swapaxes(0, axis)).swapaxes(0, axis)
    expected = np.ascontiguousarray(bands).reshape(side, side)
    return Workload({"in": data, "n": side}, expected, (tiles, tiles), (T, T), 8 * data.size)


def matrixchain(n: int) -> Workload:
    count, factors = n // 8192, 40
    data = 1 + random_below(2000, count, factors + 1, dtype=np.int32)
    sides = np.ascontiguousarray(data.T, np.int64)
    costs = np.zeros((factors, factors, count), np.int64)
    for first in reversed(range(factors)):
        for last in range(first + 1, factors):
            splits = sides[first] * sides[last + 1] * sides[first + 1 : last + 1]
            splits += costs[first, first:last]
            splits += costs[first + 1 : last + 1, last]
            costs[first, last] = splits.min(axis=0)
    return Workload({"in": data}, costs[0, -1].copy(), (count,), (factors,), 4 * count * (factors**3 - factors) // 6)


def timewarp(n: int) -> Workload:
    count, samples, longest = n // 8192, 100, 160
    query, padded = random_below(64, samples), random_below(64, longest, count)
    lengths = generator.integers(longest // 4, longest + 1, count, np.int32)
    starts = np.insert(lengths.cumsum(dtype=np.int32), 0, 0)
    costs = ((padded - query[0]) ** 2).cumsum(axis=0)
    for sample in query[1:]:
        squares, earlier = (padded - sample) ** 2, np.minimum(costs[1:], costs[:-1])
        costs[0] += squares[0]
        for j in range(1, longest):
            costs[j] = squares[j] + np.minimum(costs[j - 1], earlier[j - 1])
    series = padded.T[np.arange(longest) < lengths[:, None]]
    inputs: dict[str, Array | int] = {"query": query, "starts": starts, "in": series}
    return Workload(inputs, costs[lengths - 1, np.arange(count)], (count,), (samples,), 5 * samples * series.size)


def gaussjordan(n: int) -> Workload:
    count, order = n // 4096, 14
    dominant = random_below(9, count, order, order, dtype=np.float64) - 4 + 64 * np.eye(order)
    shuffle = generator.random((count, order)).argsort()
    matrices = np.take_along_axis(dominant, shuffle[:, :, None], axis=1)
    solutions = random_below(19, count, order, 1, dtype=np.float64) - 9
    data = np.concatenate([matrices, matrices @ solutions], axis=2)
    return Workload({"in": data}, solutions, (1, count), (order, order + 1), count * order**3, tolerance=1e-12)


def utf8(n: int) -> Workload:
    count = n // 12
    alphabets = np.array([0x20] * 6 + [0x400] * 2 + [0x4E00, 0x1F600], np.int32)  # of one to four bytes
    points = generator.choice(alphabets, count) + random_below(80, count, dtype=np.int32)
    data = np.frombuffer(points.astype("<i4").tobytes().decode("utf-32-le").encode(), np.uint8).copy()
    leaders = np.flatnonzero(data & 0xC0 != 0x80)
    starts = leaders.searchsorted(np.arange(0, data.size, L)).astype(np.int32)
    return Workload({"in": data, "starts": starts, "n": data.size}, points, (len(starts),), (L,), 12 * data.size)


def bilateral(n: int) -> Workload:
    side, apron, tile = isqrt(n) // 5 - 3, 2, (8, 32)
    data, taps = random_below(256, side, side), 2 * apron + 1
    padded, sums, weights = np.pad(data, apron, "edge"), np.zeros_like(data), np.zeros_like(data)
    for y, x in np.ndindex(taps, taps):
        shades = padded[y : y + side, x : x + side]
        weight = np.exp(-((y - apron) ** 2 + (x - apron) ** 2) / 8 - (shades - data) ** 2 / 2048)
        sums += weight * shades
        weights += weight
    groups = tuple(-(-side // size) for size in tile)
    return Workload({"in": data, "n": side}, sums / weights, groups, tile, 8 * taps**2 * data.size, tolerance=1e-4)


def attention(n: int) -> Workload:
    length, head, tile = isqrt(n) // 2 - 5, 16, 64
    queries, keys, values = (random_below(9, 3, length, head) - 4) / 2
    scores = np.where(np.tri(length, dtype=bool), queries @ keys.T / isqrt(head), np.float32(-np.inf))
    weights = np.exp(scores - scores.max(axis=1, keepdims=True))
    expected = weights @ values / weights.sum(axis=1, keepdims=True)
    inputs: dict[str, Array | int] = {"queries": queries, "keys": keys, "values": values, "n": length}
    return Workload(inputs, expected, (-(-length // tile),), (tile,), 2 * head * length * (length + 1), tolerance=1e-4)


def listrank(n: int) -> Workload:
    count, links, rounds = n // 4096, 320, 9
    order = generator.permuted(np.tile(np.arange(links, dtype=np.int16), (count, 1)), axis=1)  # from the end
    lists = np.arange(count)[:, None]
    nexts, distances = np.full_like(order, -1), np.empty(order.shape, np.int32)
    nexts[lists, order[:, 1:]] = order[:, :-1]
    distances[lists, order] = np.arange(links)
    return Workload({"in": nexts}, distances, (count,), (links,), 2 * rounds * nexts.size)


KERNELS = (
    quickselect, topk, shearsort, stockham, lifting, matrixchain, timewarp, gaussjordan, utf8, bilateral, attention,
    listrank,
)  # fmt: skip
