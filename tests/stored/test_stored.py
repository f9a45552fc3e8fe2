"""IR that users have kept from commit e2021aa still runs. Never regenerate these files.

They come from stored.cpp, with clang 22 and that commit's header and `sycl-lower`:

    compiled.bc       the manual's clang command, with -g
    any.ll            that, lowered
    cpu.ll, gpu.ll    compiled without -g, and lowered with --device and --group-size=32
"""

import lzma
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import irpasses

UNTUNED, TUNED = ["compiled.bc", "any.ll"], ["cpu.ll", "gpu.ll"]
pytestmark = pytest.mark.parametrize("backend", ["native", pytest.param("opencl", marks=pytest.mark.opencl)])


@cache
def built(name, backend):
    return irpasses.build(lzma.decompress(Path(__file__).with_name(f"{name}.xz").read_bytes()), backend=backend)


@pytest.mark.parametrize("name", UNTUNED + TUNED)
def test_accessors_and_private_memory(name, backend):
    for groups, size in [((3, 4), (1, 32)), ((3, 3), (1, 32)), ((3, 2), (2, 5))]:  # gpu.ll runs batches of 4 groups
        data = np.random.default_rng(0).integers(0, 99, np.multiply(groups, size), np.int32)
        rows = data.reshape(-1, size[1]).copy()
        built(name, backend).differences(data, size, groups=groups, group_size=size)
        assert (data.reshape(rows.shape) == np.roll(rows, -1, axis=1) - rows).all()


@pytest.mark.parametrize("name", UNTUNED + TUNED)
def test_structs_and_a_group_array(name, backend):
    samples, sums = np.zeros((5, 32), np.dtype([("count", "i1"), ("weight", "f4")], align=True)), np.zeros(5, "f4")
    samples["count"], samples["weight"] = np.random.default_rng(0).integers(-2, 5, (2, 5, 32))
    built(name, backend).totals(samples, sums, (-3, 9.0), groups=5, group_size=32)
    assert (sums == np.clip(samples["count"] * samples["weight"], -3, 9).sum(axis=1)).all()


@pytest.mark.parametrize("name", UNTUNED)
def test_streams_images_and_captures(name, backend):
    program, stream, total = built(name, backend), irpasses.Stream(), np.zeros(1, np.int32)
    program.greet(stream, groups=2, group_size=32)
    assert stream.text == "group of 32\n" * 2
    image, green = np.random.default_rng(0).random((2, 4, 4), np.float32), np.zeros((2, 4), np.float32)
    program.shift(image, irpasses.Sampler("clamp_to_edge"), green, groups=(1, 1), group_size=(2, 4))
    assert (green == image[:, [1, 2, 3, 3], 1]).all()
    program.count(total=total, step=3, groups=3, group_size=32)
    assert total[0] == 3 * sum(range(96))
