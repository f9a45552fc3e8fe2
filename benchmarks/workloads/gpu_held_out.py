"""The last kernels that were new when they ran on a GPU. docs/performance.md has those first results too."""

from itertools import pairwise
from math import isqrt
from zlib import adler32

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from benchmarks.workloads.workload import Array, Workload, generator, random_below


def batcher(n: int) -> Workload:
    count, wires, comparisons = n // 4096, 256, 3839
    scores = random_below(4096, count, wires)
    expected = scores.argsort(kind="stable").astype(np.int32)
    return Workload({"in": scores}, expected, (count,), (wires // 2,), comparisons * count)


def bwt(n: int) -> Workload:
    count, length, usual_rounds = n // 16384, 96, 3
    text = np.frombuffer(b"ACGT", np.uint8)[random_below(4, count, length, dtype=np.uint8)]
    text[:, -1] = ord("$")
    rotations = sliding_window_view(np.hstack([text, text[:, :-1]]), length, axis=1).copy()
    order = rotations.view(f"S{length}")[..., 0].argsort()
    expected = np.take_along_axis(rotations[..., -1], order, axis=1)
    return Workload({"in": text}, expected, (count,), (length,), 2 * usual_rounds * length * text.size)


def fft2d(n: int) -> Workload:
    count, side = n // 2048, 16
    data = random_below(9, count, side, 2 * side) - 4
    twiddles = np.exp(-2j * np.pi * np.arange(side // 2) / side).astype(np.complex64).view(np.float32)
    expected = np.ascontiguousarray(np.fft.fft2(data.view(np.complex64)), np.complex64).view(np.float32)
    inputs: dict[str, Array | int] = {"in": data, "twiddles": twiddles}
    return Workload(inputs, expected, (count, 1), (side, side // 2), 20 * data.size, tolerance=1e-5)


def polar(n: int) -> Workload:
    count, stages, length = n // 2048, 9, 300
    channels = 1 << stages
    weights = sum((np.arange(channels) >> bit & 1) * 2 ** (bit / 4) for bit in range(stages))
    reliable = np.sort(np.argsort(weights)[-length:])
    messages = random_below(256, count, length, dtype=np.uint8)
    slots, code = np.full(channels, -1, np.int32), np.zeros((count, channels), np.uint8)
    slots[reliable], code[:, reliable] = np.arange(length), messages
    for stage in range(stages):
        pairs = code.reshape(-1, 2, 1 << stage)
        pairs[:, 0] ^= pairs[:, 1]
    inputs: dict[str, Array | int] = {"in": messages, "slots": slots, "length": length}
    return Workload(inputs, code, (count,), (channels // 2,), stages * code.size // 2)


def gotoh(n: int) -> Workload:
    count, bases, length, match, mismatch, opening, extension = n // 16384, 80, 110, 2, -3, 5, 2
    genome = random_below(4, count, length, dtype=np.uint8)
    skips = random_below(25, count, bases) == 0
    reads = np.take_along_axis(genome, np.minimum(10 + np.arange(bases) + skips.cumsum(axis=1), length - 1), axis=1)
    reads ^= random_below(10, count, bases) == 0
    scores, across = np.zeros((bases + 1, count), np.int32), np.zeros((bases, count), np.int32)
    best = np.zeros(count, np.int32)
    for column in genome.T:
        across = np.maximum(across - extension, scores[1:] - opening)
        paired = scores[:-1] + np.where(column == reads.T, match, mismatch)
        without_down, down = np.maximum(np.maximum(paired, 0), across), np.zeros(count, np.int32)
        for row in range(bases):
            down = np.maximum(down - extension, scores[row] - opening)
            scores[row + 1] = np.maximum(without_down[row], down)
        best = np.maximum(best, scores.max(axis=0))
    inputs: dict[str, Array | int] = {"reads": reads, "genome": genome, "length": length}
    return Workload(inputs, best, (count,), (bases,), 11 * length * reads.size)


def cyk(n: int) -> Workload:
    count, size = n // 16384, 24
    s, noun_phrase, verb_phrase, adjunct, noun, verb, preposition, article = (1 << bit for bit in range(8))
    rules = [
        (s, noun_phrase, verb_phrase),
        (s, adjunct, s),
        (noun_phrase, article, noun),
        (noun_phrase, noun_phrase, adjunct),
        (verb_phrase, verb, noun_phrase),
        (verb_phrase, verb_phrase, adjunct),
        (adjunct, preposition, noun_phrase),
        (noun, noun, noun),
    ]
    words = random_below(256, count, size, dtype=np.int32) & ~(s | adjunct) | noun
    chart = [words]
    for length in range(2, size + 1):
        symbols = np.zeros((count, size - length + 1), np.int32)
        for split in range(1, length):
            left, right = chart[split - 1][:, : symbols.shape[1]], chart[length - split - 1][:, split:]
            for parent, first, second in rules:
                symbols |= np.int32(parent) * ((left & first != 0) & (right & second != 0))
        chart.append(symbols)
    expected = np.stack([symbols[:, 0] for symbols in chart], axis=1)
    operations = count * 4 * len(rules) * (size**3 - size) // 6
    return Workload({"words": words, "grammar": np.array(rules, np.int32)}, expected, (count,), (size,), operations)


def lzmatch(n: int) -> Workload:
    size, matchers, lookback, longest = n // 64 - 11, 192, 32, 18
    phrases = ord("a") + random_below(16, 12, 6, dtype=np.uint8)
    text = phrases[random_below(len(phrases), size // 6 + 1, dtype=np.uint8)].ravel()[:size]
    expected = np.zeros(size, np.uint16)
    for distance in range(1, lookback + 1):
        same = np.pad(text[distance:] == text[:-distance], (distance, longest))
        lengths, going = np.zeros_like(expected), np.ones(size, bool)
        for offset in range(longest):
            going &= same[offset : offset + size]
            lengths += going
        expected = np.where(lengths > expected >> 8, lengths << 8 | distance, expected)
    return Workload({"in": text, "n": size}, expected, (-(-size // matchers),), (matchers,), 2 * lookback * size)


def adler(n: int) -> Workload:
    count, checkers = n // 2048, 128
    starts = np.pad((64 + random_below(3937, count, dtype=np.int32)).cumsum(dtype=np.int32), (1, 0))
    data = random_below(256, int(starts[-1]), dtype=np.uint8)
    expected = np.array([adler32(data[start:end].tobytes()) for start, end in pairwise(starts)], np.uint32)
    return Workload({"in": data, "starts": starts}, expected, (count,), (checkers,), 3 * data.size)


def trisolve(n: int) -> Workload:
    count, order, columns = n // 8192, 20, 12
    matrices = np.tril(generator.uniform(-1, 1, (count, order, order))) + 4 * np.eye(order)
    sides = generator.uniform(-1, 1, (count, order, columns))
    inputs: dict[str, Array | int] = {"matrices": matrices, "sides": sides}
    expected = np.linalg.solve(matrices, sides)
    return Workload(inputs, expected, (count, 1), (order, columns), order * sides.size, tolerance=1e-12)


def matrixexp(n: int) -> Workload:
    count, side, products = n // 4096, 10, 9
    data = (random_below(65, count, side, side) - 32) / 64
    term = total = np.broadcast_to(np.eye(side), data.shape)
    for power in range(1, 24):
        term = term @ data / power
        total = total + term
    operations = 2 * products * side * data.size
    return Workload({"in": data}, total.astype(np.float32), (count, 1), (side, side), operations, tolerance=2e-5)


def welford(n: int) -> Workload:
    count, width, surveyors = n // 4096, 1000, 96
    data = generator.uniform(10, 30, (count, width))
    expected = np.stack([data.mean(axis=1), data.var(axis=1)], axis=1)
    return Workload({"in": data, "width": width}, expected, (count,), (surveyors,), 7 * data.size, tolerance=1e-12)


def harris(n: int) -> Workload:
    def window_sums(values: Array) -> Array:
        rows = values[:-2] + values[1:-1] + values[2:]
        return np.asarray(rows[:, :-2] + rows[:, 1:-1] + rows[:, 2:])

    height, width, tile = isqrt(n) // 2 - 5, isqrt(n) // 2 + 9, (10, 24)
    data = random_below(256, height, width, dtype=np.uint8)
    padded = np.pad(data, 2, "edge").astype(np.float32)
    dx, dy = padded[:, 2:] - padded[:, :-2], padded[2:] - padded[:-2]
    dx, dy = dx[:-2] + 2 * dx[1:-1] + dx[2:], dy[:, :-2] + 2 * dy[:, 1:-1] + dy[:, 2:]
    xx, xy, yy = window_sums(dx * dx), window_sums(dx * dy), window_sums(dy * dy)
    expected = xx * yy - xy * xy - np.float32(0.04) * (xx + yy) ** 2
    groups = (-(-height // tile[0]), -(-width // tile[1]))
    inputs: dict[str, Array | int] = {"in": data, "height": height, "width": width}
    return Workload(inputs, expected, groups, tile, 73 * data.size, tolerance=1e-5)


def summedarea(n: int) -> Workload:
    count, side = n // 2048, 28
    data = random_below(256, count, side, side, dtype=np.uint8)
    expected = data.cumsum(axis=1, dtype=np.int32).cumsum(axis=2, dtype=np.int32)
    return Workload({"in": data}, expected, (count,), (side,), 2 * data.size)


def bfs(n: int) -> Workload:
    count, vertices, degree, explorers = n // 8192, 500, 3, 64
    edges = random_below(vertices, count, vertices, degree, dtype=np.int32)
    hops = np.full((count, vertices), vertices, np.int32)
    hops[:, 0] = depth = 0
    while (frontier := hops == depth).any():
        depth += 1
        graphs, sources = frontier.nonzero()
        reached = graphs[:, None], edges[graphs, sources]
        hops[reached] = np.minimum(hops[reached], depth)
    return Workload({"in": edges}, hops, (count,), (explorers,), edges.size)


KERNELS = (
    batcher, bwt, fft2d, polar, gotoh, cyk, lzmatch, adler, trisolve, matrixexp, welford, harris, summedarea, bfs,
)  # fmt: skip
