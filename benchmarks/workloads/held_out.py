"""Kernels that were written without sight of the tuning, and have not changed it."""

from math import isqrt
from zlib import crc32

import numpy as np

from benchmarks.workloads.workload import Array, L, T, Workload, generator, random_below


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
    radixsort, ranksort, ntt, walsh, viterbi, binomial, cholesky, components, motion, crc, heat, runlength,
)  # fmt: skip
