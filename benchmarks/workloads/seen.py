"""Kernels that were written after the tuning. Some have prompted changes to it since."""

from base64 import b64encode
from math import isqrt
from string import ascii_lowercase, ascii_uppercase, digits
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


def bucketsort(n: int) -> Workload:
    count, buckets, dealt = n // 8192, 128, 4
    keys = random_below(1 << 16, count, buckets * dealt) / (1 << 16)
    return Workload({"in": keys}, np.sort(keys), (count,), (buckets,), 8 * keys.size)


def radixselect(n: int) -> Workload:
    count, sifters, sifted, rank, passes = n // 8192, 192, 8, 1100, 4
    keys = random_below(1 << 24, count, sifters * sifted, dtype=np.uint32)
    expected = np.partition(keys, rank)[:, rank].copy()
    return Workload({"in": keys, "rank": rank}, expected, (count,), (sifters,), 3 * passes * keys.size)


def hartley(n: int) -> Workload:
    count, reals, stages = n // 8192, 1024, 10
    data = random_below(9, count, reals) - 4
    angles = 2 * np.pi * np.arange(reals // 2) / reals
    cosines, sines = np.cos(angles).astype(np.float32), np.sin(angles).astype(np.float32)
    spectrum = np.fft.fft(data)
    expected = (spectrum.real - spectrum.imag).astype(np.float32)
    inputs: dict[str, Array | int] = {"in": data, "cosines": cosines, "sines": sines}
    return Workload(inputs, expected, (count,), (reals // 2,), 5 * stages * data.size // 2, tolerance=1e-5)


def winograd(n: int) -> Workload:
    side, planes, quads = isqrt(n) // 4, 6, 8
    data, taps = random_below(16, planes, side + 2, side + 2), random_below(7, planes, 3, 3) - 3
    expected = np.zeros((side, side), np.float32)
    for plane, y, x in np.ndindex(planes, 3, 3):
        expected += taps[plane, y, x] * data[plane, y : y + side, x : x + side]
    transform = np.array([[2, 0, 0], [1, 1, 1], [1, -1, 1], [0, 0, 2]], np.float32) / 2
    inputs: dict[str, Array | int] = {"in": data, "filters": transform @ taps @ transform.T, "n": side}
    tiles = side // (2 * quads)
    return Workload(inputs, expected, (tiles, tiles), (quads, quads), (16 * planes + 6) * expected.size)


def semiglobal(n: int) -> Workload:
    count, width, disparities, slope, jump = n // 16384, 120, 32, 6, 40
    right, shifts = random_below(248, count, width, dtype=np.uint8), np.arange(disparities)
    depths = random_below(disparities, count, width // 20, dtype=np.int32).repeat(20, axis=1)
    left = np.take_along_axis(right, np.maximum(np.arange(width) - depths, 0), axis=1)
    left += random_below(8, count, width, dtype=np.uint8)
    paths, expected = np.zeros((count, disparities), np.int32), np.empty_like(left)
    for x in range(width):
        padded = np.pad(paths, ((0, 0), (1, 1)), "edge")
        near = np.minimum(paths, np.minimum(padded[:, :-2], padded[:, 2:]) + slope)
        mismatches = np.abs(left[:, x, None].astype(np.int32) - right[:, np.maximum(x - shifts, 0)])
        paths = mismatches + np.minimum(near - paths.min(axis=1, keepdims=True), jump)
        expected[:, x] = paths.argmin(axis=1)
    inputs: dict[str, Array | int] = {"left": left, "right": right, "width": width}
    return Workload(inputs, expected, (count,), (disparities,), 9 * disparities * left.size)


def heldkarp(n: int) -> Workload:
    count, stops = n // 16384, 8
    data = 1 + random_below(1000, count, stops + 1, stops + 1, dtype=np.int32)
    legs = np.ascontiguousarray(data.transpose(1, 2, 0))
    onward = [legs[stops]]  # for each subset, the shortest ways through it to each site
    for subset in range(1, 1 << stops):
        members = [stop for stop in range(stops) if subset >> stop & 1]
        onward.append(np.min([onward[subset ^ 1 << last][last] + legs[last] for last in members], axis=0))
    operations = count * stops * (stops - 1) * 2 ** (stops - 1)
    return Workload({"in": data}, onward[-1][stops].copy(), (count,), (1 << stops,), operations)


def base64(n: int) -> Workload:
    count, encoders = n // 1024, 160
    data = random_below(256, count, 3 * encoders, dtype=np.uint8)
    alphabet = np.array(list(f"{ascii_uppercase}{ascii_lowercase}{digits}+/".encode()), np.uint8)
    expected = np.frombuffer(b64encode(data.tobytes()), np.uint8).copy()
    return Workload({"in": data, "alphabet": alphabet}, expected, (count,), (encoders,), 3 * expected.size)


def demosaic(n: int) -> Workload:
    side, tile = isqrt(n) // 2, (4, 64)
    data = random_below(1 << 16, side, side, dtype=np.uint16)
    padded = np.pad(data, 1, "reflect").astype(np.int32)
    parity = (np.arange(-1, side + 1) % 2).astype(np.uint8)
    colours, expected = parity[:, None] + parity, np.empty((side, side, 3), np.uint16)
    for colour in range(3):
        known = padded * (colours == colour)
        if colour == 1:
            sums = 4 * known[1:-1, 1:-1] + known[:-2, 1:-1] + known[2:, 1:-1] + known[1:-1, :-2] + known[1:-1, 2:]
        else:
            down = known[:-2] + 2 * known[1:-1] + known[2:]
            sums = down[:, :-2] + 2 * down[:, 1:-1] + down[:, 2:]
        expected[:, :, colour] = (sums + 2) >> 2
    return Workload({"in": data, "n": side}, expected, (side // tile[0], side // tile[1]), tile, 7 * data.size)


def conjgrad(n: int) -> Workload:
    count, cells = n // 8192, 64
    diagonals = 4 + random_below(5, count, cells, dtype=np.float64)
    solutions = random_below(19, count, cells, dtype=np.float64) - 9
    padded = np.pad(solutions, ((0, 0), (1, 1)))
    rights = diagonals * solutions - padded[:, :-2] - padded[:, 2:]
    steps = 20  # about how many it takes to settle
    inputs: dict[str, Array | int] = {"diagonals": diagonals, "rights": rights}
    return Workload(inputs, solutions, (count,), (cells,), 13 * steps * rights.size, tolerance=1e-7)


def gramschmidt(n: int) -> Workload:
    count, coordinates, vectors = n // 16384, 16, 12
    data = random_below(9, count, coordinates, vectors, dtype=np.float64) - 4 + 24 * np.eye(coordinates, vectors)
    basis, triangle = np.linalg.qr(data)
    expected = np.ascontiguousarray(basis * np.sign(triangle.diagonal(axis1=1, axis2=2))[:, None])
    operations = 2 * vectors * data.size
    return Workload({"in": data}, expected, (1, count), (coordinates, vectors), operations, tolerance=1e-11)


def suppress(n: int) -> Workload:
    count, most = n // 8192, 200
    lengths = generator.integers(most // 10, most + 1, count, np.int32)
    lows = random_below(100, 2, most, count)
    highs = lows + 20 + random_below(40, 2, most, count)
    areas, present = (highs - lows).prod(axis=0), np.arange(most)[:, None] < lengths
    kept, pairs = present.copy(), 0
    for best in range(most - 1):
        rest = slice(best + 1, None)
        sides = np.minimum(highs[:, best, None], highs[:, rest]) - np.maximum(lows[:, best, None], lows[:, rest])
        shared = np.maximum(sides, 0).prod(axis=0)
        kept[rest] &= ~(kept[best] & (4 * shared > areas[best] + areas[rest]))
        pairs += int((lengths - best - 1)[kept[best]].sum())
    boxes = np.ascontiguousarray(np.concatenate([lows, highs]).T[present.T])
    starts = np.insert(lengths.cumsum(dtype=np.int32), 0, 0)
    return Workload({"in": boxes, "starts": starts}, kept.T[present.T].astype(np.uint8), (count,), (96,), 15 * pairs)


def dilate(n: int) -> Workload:
    height, width, reach, tile = isqrt(n) // 2 - 7, isqrt(n) // 2 + 13, 3, (12, 32)
    data = random_below(4096, height, width)
    padded = np.pad(data, reach)
    across, expected = np.zeros_like(padded[:, :width]), np.zeros_like(data)
    for x in range(2 * reach + 1):
        np.maximum(across, padded[:, x : x + width], out=across)
    for y in range(2 * reach + 1):
        np.maximum(expected, across[y : y + height], out=expected)
    groups = (-(-height // tile[0]), -(-width // tile[1]))
    return Workload({"in": data, "height": height, "width": width}, expected, groups, tile, 4 * reach * data.size)


def segscan(n: int) -> Workload:
    count, addends, rounds = n // 4096, 384, 9
    data, heads = random_below(16, count, addends), random_below(50, count, addends) == 0
    sums = data.cumsum(axis=1)
    expected = sums - np.maximum.accumulate((sums - data) * heads, axis=1)
    return Workload({"in": data, "heads": heads.astype(np.uint8)}, expected, (count,), (addends,), rounds * data.size)


def maxsubarray(n: int) -> Workload:
    count, pieces, length = n // 4096, 128, 16
    data = random_below(201, count, pieces * length, dtype=np.int32) - 100
    sums = data.cumsum(axis=1, dtype=np.int32)
    expected = (sums - np.minimum.accumulate(np.minimum(sums, 0), axis=1)).max(axis=1)
    return Workload({"in": data}, expected, (count,), (pieces,), 5 * data.size)


KERNELS = (
    fft, haar, oddeven, mergesort, seams, knapsack, floyd, median, life, dct, tridiagonal, argmax, blelloch, gelu,
    radixsort, ranksort, ntt, walsh, viterbi, binomial, cholesky, components, motion, crc, heat, runlength,
    quickselect, topk, shearsort, stockham, lifting, matrixchain, timewarp, gaussjordan, utf8, bilateral, attention,
    listrank, bucketsort, radixselect, hartley, winograd, semiglobal, heldkarp, base64, demosaic, conjgrad, gramschmidt,
    suppress, dilate, segscan, maxsubarray,
)  # fmt: skip
