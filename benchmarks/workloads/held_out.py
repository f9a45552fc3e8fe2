"""Kernels that were written without sight of the tuning, and have not shaped it."""

from math import isqrt

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from benchmarks.workloads.workload import Array, Workload, generator, random_below


def samplesort(n: int) -> Workload:
    count, size, samplers, usual_comparisons = n // 16384, 1024, 128, 45
    keys = random_below(50000, count, size, dtype=np.int32)
    return Workload({"in": keys}, np.sort(keys), (count,), (samplers,), usual_comparisons * keys.size)


def nucleus(n: int) -> Workload:
    count, size, weighers, bits, whole = n // 4096, 1024, 256, 14, 1 << 19
    odds = np.exp(generator.uniform(0, 8, (count, size)))
    weights, mass = (whole * odds / odds.sum(axis=1, keepdims=True)).astype(np.int32), whole * 9 // 10
    falling = np.sort(weights)[:, ::-1]
    cuts = np.take_along_axis(falling, (falling.cumsum(axis=1) < mass).sum(axis=1, keepdims=True), axis=1)
    expected = np.where(weights >= cuts, weights, 0)
    return Workload({"in": weights, "mass": mass}, expected, (count,), (weighers,), 2 * bits * weights.size)


def leecosine(n: int) -> Workload:
    count, stages = n // 2048, 8
    length = 1 << stages
    data = random_below(17, count, length) - 8
    angles = [np.pi * (np.arange(1 << stage) + 0.5) / (2 << stage) for stage in range(stages)]
    secants = np.pad(0.5 / np.cos(np.concatenate(angles)), (1, 0)).astype(np.float32)
    cosines = np.cos(np.pi / length * np.outer(np.arange(length) + 0.5, np.arange(length)))
    inputs: dict[str, Array | int] = {"in": data, "secants": secants}
    expected = (data @ cosines).astype(np.float32)
    return Workload(inputs, expected, (count,), (length // 2,), 2 * stages * data.size, tolerance=2e-4)


def radon(n: int) -> Workload:
    def line_sums(strip: Array) -> Array:
        if (rows := strip.shape[1]) == 1:
            return strip
        upper, lower = line_sums(strip[:, : rows // 2]), line_sums(strip[:, rows // 2 :])
        lines = [upper[:, rise // 2] + np.roll(lower[:, rise // 2], -rise // 2, axis=1) for rise in range(rows)]
        return np.stack(lines, axis=1)

    count, side, stages = n // 2048, 32, 5
    data = random_below(256, count, side, side, dtype=np.int32)
    return Workload({"in": data}, line_sums(data), (count, 1), (8, side), stages * data.size)


def stepfit(n: int) -> Workload:
    count, size, steps = n // 16384, 128, 5
    data = (random_below(41, count, size // 16) - 20).repeat(16, axis=1) + random_below(9, count, size) - 4
    totals = data.cumsum(axis=1, dtype=np.float64)
    gains = totals**2 / np.arange(1, size + 1)
    for _ in range(steps - 1):
        for last in reversed(range(1, size)):
            last_step = (totals[:, last, None] - totals[:, :last]) ** 2 / np.arange(last, 0, -1)
            gains[:, last] = np.maximum(gains[:, last], (gains[:, :last] + last_step).max(axis=1))
    operations = 5 * (steps - 1) * size * data.size // 2
    return Workload({"in": data}, gains.astype(np.float32), (count,), (size,), operations, tolerance=1e-5)


def increasing(n: int) -> Workload:
    count, size = n // 16384, 160
    values = random_below(1000, count, size, dtype=np.int32)
    lengths = np.ones_like(values)
    for last in range(1, size):
        lengths[:, last] += (lengths[:, :last] * (values[:, :last] < values[:, last, None])).max(axis=1)
    return Workload({"in": values}, lengths, (count,), (size,), size * values.size)


def reedsolomon(n: int) -> Workload:
    count, length, syndromes, words_each = n // 2048 - 3, 204, 16, 8
    powers = [1]
    while len(powers) < 256 + syndromes:
        powers.append(powers[-1] << 1 ^ (0x11D if powers[-1] & 0x80 else 0))
    field, logs = np.array(powers, np.uint8), np.zeros(256, np.int32)
    logs[field[:255]] = np.arange(255)
    words = random_below(256, count, length, dtype=np.uint8)
    words[-1] = 0  # one word without errors
    expected = np.zeros((count, syndromes), np.uint8)
    for degree, column in enumerate(words.T[::-1, :, None]):
        expected ^= field[(logs[column] + degree * np.arange(syndromes)) % 255] * (column != 0)
    inputs: dict[str, Array | int] = {"in": words, "field": field, "n": count}
    return Workload(inputs, expected, (-(-count // words_each), 1), (words_each, syndromes), 2 * syndromes * words.size)


def pitch(n: int) -> Workload:
    count, frame, periods, shortest = n // 1024, 160, 128, 32
    size = count * frame + shortest + periods
    phase = (2 * np.pi / generator.uniform(40, 150, size // 800 + 1)).repeat(800)[:size].cumsum()
    sound = (12000 * np.sin(phase) + 6000 * np.sin(2 * phase) + generator.uniform(-2000, 2000, size)).astype(np.int16)
    frames = sliding_window_view(sound.astype(np.int32), frame)
    sums = [np.abs(frames[::frame][:count] - frames[shortest + lag :: frame][:count]).sum(1) for lag in range(periods)]
    expected = (shortest + np.argmin(sums, axis=0)).astype(np.int16)
    return Workload({"in": sound}, expected, (count,), (periods,), 3 * periods * frame * count)


def jacobi(n: int) -> Workload:
    count, side, sweeps = n // 16384, 16, 8
    halves = generator.uniform(-1, 1, (count, side, side))
    data = halves + halves.transpose(0, 2, 1)
    operations = 6 * sweeps * (side - 1) * data.size
    expected = np.linalg.eigvalsh(data)
    return Workload({"in": data}, expected, (count, 1), (side // 2, side // 2), operations, tolerance=1e-10)


def durandkerner(n: int) -> Workload:
    count, degree, usual_sweeps = n // 2048, 48, 5
    coefficients = generator.uniform(-0.02, 0.02, (count, degree))
    coefficients[:, -1] -= 1
    guesses = np.exp(2j * np.pi * np.arange(degree) / degree)
    roots = np.tile(guesses, (count, 1))
    for _ in range(8):  # Newton's steps: each root is close to its guess
        value, slope = np.ones_like(roots), np.zeros_like(roots)
        for coefficient in coefficients.T:
            value, slope = value * roots + coefficient[:, None], slope * roots + value
        roots -= value / slope
    inputs: dict[str, Array | int] = {"in": coefficients, "guesses": guesses.view(np.float64)}
    operations = 15 * usual_sweeps * degree * roots.size
    return Workload(inputs, roots.view(np.float64), (count,), (degree,), operations, tolerance=1e-12)


def ssim(n: int) -> Workload:
    def means(values: Array) -> Array:
        rows = sliding_window_view(values, window, axis=0).mean(axis=2, dtype=np.float64)
        return np.asarray(sliding_window_view(rows, window, axis=1).mean(axis=2))

    height, width, window, tile = isqrt(n) // 2 - 3, isqrt(n) // 2 + 11, 5, 16
    truth = random_below(192, height, width)
    copy = truth + random_below(64, height, width)
    a, b = means(truth), means(copy)
    variances, covariance = means(truth**2 + copy**2) - a * a - b * b, means(truth * copy) - a * b
    scores = (2 * a * b + 6.5) * (2 * covariance + 58.5) / ((a * a + b * b + 6.5) * (variances + 58.5))
    for axis in range(2):
        scores = np.add.reduceat(scores, np.arange(0, scores.shape[axis], tile), axis)
    inputs: dict[str, Array | int] = {"truth": truth, "copy": copy, "height": height, "width": width}
    return Workload(inputs, scores.astype(np.float32), scores.shape, (tile, tile), 80 * truth.size, tolerance=1e-5)


def cityblock(n: int) -> Workload:
    rows, columns, axes, tile = isqrt(n) // 4 - 3, isqrt(n) // 4 + 13, 90, (8, 32)
    starts, ends = random_below(100, rows, axes), random_below(100, columns, axes)
    expected = np.stack([np.abs(ends - start).sum(axis=1) for start in starts])
    inputs: dict[str, Array | int] = {"from": starts, "to": ends, "rows": rows, "columns": columns, "axes": axes}
    return Workload(inputs, expected, (-(-rows // tile[0]), -(-columns // tile[1])), tile, 3 * axes * expected.size)


def raster(n: int) -> Workload:
    side, count, tile = isqrt(n) // 2, 512, 16
    reach = side // 8
    facets = random_below(side - reach, count, 1, 2, dtype=np.int32) + random_below(reach, count, 3, 2, dtype=np.int32)
    u, v = (facets[:, 1] - facets[:, 0]).T, (facets[:, 2] - facets[:, 0]).T
    backwards = u[0] * v[1] < u[1] * v[0]
    facets[backwards] = facets[backwards, ::-1]
    expected = np.full((side, side), count, np.int32)
    for number in reversed(range(count)):
        corners = facets[number]
        left, top = corners.min(axis=0)
        y, x = np.arange(top, top + reach)[:, None], np.arange(left, left + reach)
        edges = zip(corners, np.roll(corners, -1, axis=0), strict=True)
        covered = np.all([(b[0] - a[0]) * (y - a[1]) > (b[1] - a[1]) * (x - a[0]) for a, b in edges], axis=0)
        ys, xs = covered.nonzero()
        expected[top + ys, left + xs] = number
    groups = (side // tile, side // tile)
    return Workload({"facets": facets, "width": side}, expected, groups, (tile, tile), 60 * expected.size)


KERNELS = (
    samplesort, nucleus, leecosine, radon, stepfit, increasing, reedsolomon, pitch, jacobi, durandkerner, ssim,
    cityblock, raster,
)  # fmt: skip
