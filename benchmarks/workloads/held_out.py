"""Kernels that were written without sight of the tuning, and have not changed it."""

from base64 import b64encode
from math import isqrt
from string import ascii_lowercase, ascii_uppercase, digits

import numpy as np

from benchmarks.workloads.workload import Array, Workload, generator, random_below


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
    bucketsort, radixselect, hartley, winograd, semiglobal, heldkarp, base64, demosaic, conjgrad, gramschmidt,
    suppress, dilate, segscan, maxsubarray,
)  # fmt: skip
