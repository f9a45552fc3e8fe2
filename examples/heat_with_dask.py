"""Applies a stencil to a Dask array on two worker processes, which need no compiler. Needs dask[array,distributed]."""

from pathlib import Path

import dask.array as da
import numpy as np
from dask.distributed import Client, LocalCluster

import irpasses

TILE, RATE, STEPS = 16, 0.2, 3


def step(block, kernel):
    result = np.empty(block.shape, block.dtype)
    groups = [-(-extent // TILE) for extent in block.shape]
    kernel(np.ascontiguousarray(block), result, RATE, groups=groups, group_size=(TILE, TILE))
    return result


def step_in_numpy(plate):
    padded = np.pad(plate, 1, mode="edge")
    return plate + RATE * (padded[:-2, 1:-1] + padded[2:, 1:-1] + padded[1:-1, :-2] + padded[1:-1, 2:] - 4 * plate)


if __name__ == "__main__":
    heat = irpasses.build(Path(__file__).with_name("heat.cpp"), defines={"TILE": TILE}).heat
    expected = np.random.default_rng(0).random((500, 700), np.float32)
    plate = da.from_array(expected, chunks=250)
    for _ in range(STEPS):
        # The kernel travels in the graph. Each worker compiles it for its own device, once.
        plate = plate.map_overlap(step, depth=1, boundary="nearest", meta=expected[:0, :0], kernel=heat)
        expected = step_in_numpy(expected)

    cluster = LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0")
    with cluster, Client(cluster):
        np.testing.assert_allclose(plate.compute(), expected, atol=1e-5)
    print(f"{STEPS} steps on {plate.npartitions} blocks match NumPy.")
