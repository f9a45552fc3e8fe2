"""The applications in Numba: parallel, with fast maths, and with inner loops that it can vectorise where possible."""

import numpy as np
from numba import njit, prange

from benchmarks.workloads import Array

RADIUS = 3
_FAR = np.float32(1e30)
_compiled = njit(parallel=True, fastmath=True, error_model="numpy")


@_compiled
def bilateral(image: Array, out: Array, near: np.float32, alike: np.float32) -> None:
    height, width = image.shape
    for y in prange(height):
        sums, weights = np.zeros(width, np.float32), np.zeros(width, np.float32)
        own, padded = image[y], np.empty(width + 2 * RADIUS, np.float32)
        for dy in range(-RADIUS, RADIUS + 1):
            row = image[min(max(np.int64(y) + dy, 0), height - 1)]
            padded[:RADIUS], padded[RADIUS:-RADIUS], padded[-RADIUS:] = row[0], row, row[-1]
            for dx in range(-RADIUS, RADIUS + 1):
                others, distance = padded[RADIUS + dx :], -near * np.float32(dy * dy + dx * dx)
                for x in range(width):
                    gap = others[x] - own[x]
                    weight = np.exp(distance - alike * gap * gap)
                    sums[x] += weight * others[x]
                    weights[x] += weight
        for x in range(width):
            out[y, x] = sums[x] / weights[x]


@_compiled
def warping(series: Array, query: Array, distances: Array) -> None:
    for own in prange(len(series)):
        row = np.full(len(query), _FAR)
        for i in range(series.shape[1]):
            value, diagonal, left = series[own, i], _FAR if i else np.float32(0), _FAR
            for j in range(len(query)):
                above, gap = row[j], value - query[j]
                row[j] = left = gap * gap + min(left, min(above, diagonal))
                diagonal = above
        distances[own] = row[-1]


@_compiled
def lennard_jones(atoms: Array, forces: Array, box: float, cut_off: float) -> None:
    xs, ys, zs, per_box = atoms[:, 0].copy(), atoms[:, 1].copy(), atoms[:, 2].copy(), 1 / box
    for own in prange(len(atoms)):
        along_x = along_y = along_z = 0.0
        for other in range(len(atoms)):
            x, y, z = xs[own] - xs[other], ys[own] - ys[other], zs[own] - zs[other]
            x, y, z = x - box * np.rint(x * per_box), y - box * np.rint(y * per_box), z - box * np.rint(z * per_box)
            squared = x * x + y * y + z * z
            inverse = 1 / squared if 0 < squared < cut_off * cut_off else 0.0
            sixth = inverse * inverse * inverse
            strength = 24 * sixth * (2 * sixth - 1) * inverse
            along_x, along_y, along_z = along_x + strength * x, along_y + strength * y, along_z + strength * z
        forces[own, 0], forces[own, 1], forces[own, 2] = along_x, along_y, along_z
