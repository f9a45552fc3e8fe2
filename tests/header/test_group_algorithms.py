from functools import cache
from itertools import accumulate
from pathlib import Path

import numpy as np
import pytest
from differential.warps import emulate_warps
from numpy.testing import assert_allclose, assert_array_equal

import irpasses
from irpasses import pipeline
from irpasses.hardware.target import Target
from irpasses.ir import llvm
from irpasses.passes import Options
from irpasses.runtime.compiling.compiler import compile_source
from irpasses.runtime.compiling.sources import read_source
from irpasses.targets.builtins.sub_groups import LowerSubGroups
from irpasses.targets.inlining import InlineHelpers

FOLDER = Path(__file__).parent
VALUES = np.random.default_rng(2).integers(-99, 100, 700, np.int32)


@pytest.fixture(scope="module")
def joint(build):
    return build(FOLDER / "joint.cpp")


@cache
def with_emulated_warps():
    """The collectives as a device with NVIDIA's warps gets them, but with barriers in place of the shuffles."""
    module = llvm.read(compile_source(read_source(FOLDER / "collectives.cpp", None), {}, [], [], None))
    options = Options(form="ptx", target=Target(warp_shuffles=True, workarounds=frozenset()))
    pipeline.run(module, options, [*pipeline.PASSES, InlineHelpers, LowerSubGroups])
    for kernel in module.kernels():
        emulate_warps(module, kernel)
    return irpasses.build(llvm.to_text(module), backend="native", device="any")


@pytest.fixture(scope="module")
def collectives(build):
    return build(FOLDER / "collectives.cpp")


def exclusive(operation, first, x):
    return operation.accumulate(np.r_[first, x].astype(int))[:-1]


@pytest.mark.parametrize(
    ("name", "size"), [("in_group_code", 64), ("in_two_dimensions", (3, 4)), ("in_items", 24), ("in_a_sub_group", 16)]
)
def test_joint_algorithms(joint, name, size):
    for n in (0, 1, 7, 256, 257, 700):
        x, out = VALUES[:n], np.zeros(n + 3, np.int32)
        joint[name](VALUES, n, out, groups=(1,) * np.size(size), group_size=size)
        latest = [*accumulate(x, lambda a, b: b if b > 50 else a)]
        assert out.tolist() == [*exclusive(np.add, 7, latest), x.min(initial=2**31 - 1), 2 * x.sum() + 1, all(x > -99)]


def test_floats_are_added_in_one_order_at_every_group_size(joint):
    x = np.random.default_rng(3).standard_normal((2, 600), np.float32)
    first, second = np.empty((2, *x.shape), np.float32)
    joint.normalise(x, 600, first, groups=2, group_size=128)
    joint.normalise(x, 600, second, groups=2, group_size=3)
    assert_array_equal(first, second)
    assert_allclose(first, (x * x).cumsum(1) / (x * x).sum(1, keepdims=True), rtol=1e-5)


def over(x):
    def then(shift, value):
        return (shift * (value | 1) + value) % 2**32

    x = x.astype(int)
    votes = any(x > 90) + 2 * all(x > -90) + 4 * (1 not in x)
    columns = [x.sum(), min(x.min(), 50), -x.min(), np.bitwise_xor.accumulate(x), x.cumsum() + 2**40]
    columns += [exclusive(np.maximum, -32768, x), [*accumulate(x.tolist(), then, initial=3)][:-1]]
    columns += [[*accumulate(x.tolist(), then, initial=0)][-1], votes, x[-1] + 100]
    return np.transpose(np.broadcast_arrays(*columns))


def check_group(program, size):
    out = np.zeros((np.prod(size), 10), np.int64)
    program.over_group(VALUES, out, groups=(1, 1), group_size=size)
    assert_array_equal(out, over(VALUES[: len(out)]))


def check_sub_groups(program, size):
    """Gives their number."""
    out, places = np.zeros((size, 10), np.int64), np.zeros((size, 6), np.int32)
    program.over_sub_group(VALUES, out, places, groups=1, group_size=size)
    for number in set(places[:, 0]):
        (members,) = np.nonzero(places[:, 0] == number)
        x, lanes = VALUES[members], np.arange(len(members))
        assert_array_equal(out[members], over(x))
        shuffled = [x[np.where((i >= 0) & (i < len(x)), i, lanes)] for i in (lanes + 1, lanes - 2, lanes ^ 1)]
        assert_array_equal(places[members, 1:].T, [lanes, [len(x)] * len(x), *shuffled])
    return places[:, 0].max() + 1


def test_over_a_group(collectives):
    check_group(collectives, (9, 31))


def test_over_sub_groups_of_whatever_size(collectives):
    check_sub_groups(collectives, 43)


def test_with_warps():
    check_group(with_emulated_warps(), (1, 75))
    assert check_sub_groups(with_emulated_warps(), 64) == 2
