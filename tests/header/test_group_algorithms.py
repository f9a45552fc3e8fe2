from itertools import accumulate
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

VALUES = np.random.default_rng(2).integers(-99, 100, 700, np.int32)


@pytest.fixture(scope="module")
def program(build):
    return build(Path(__file__).with_name("algorithms.cpp"))


def exclusive(operation, first, x):
    return operation.accumulate(np.r_[first, x].astype(int))[:-1]


@pytest.mark.parametrize(
    ("name", "size"),
    [
        ("in_group_code", 64),
        ("in_group_code", 5),
        ("in_two_dimensions", (3, 4)),
        ("in_items", 24),
        ("in_a_sub_group", 16),
    ],
)
def test_joint_algorithms(program, name, size):
    for n in (0, 1, 7, 256, 257, 700):
        x, out = VALUES[:n], np.zeros(3 * n + 8, np.int32)
        program[name](VALUES, n, out, groups=(1,) * np.size(size), group_size=size)
        rows = [x.cumsum(), exclusive(np.maximum, 7, x), exclusive(np.add, 0, np.bitwise_xor.accumulate(x.cumsum()))]
        sums = [x.sum(), x.min(initial=1000), x.sum() - 5, 2 * x.sum() + 1]
        assert_array_equal(out, np.concatenate([*rows, sums, [any(x > 98), not any(x > 98), all(x > -99), n]]))


def test_floats_are_added_in_one_order_at_every_group_size(program):
    x = np.random.default_rng(3).standard_normal((2, 600), np.float32)
    first, second = np.empty((2, *x.shape), np.float32)
    program.normalise(x, 600, first, groups=2, group_size=128)
    program.normalise(x, 600, second, groups=2, group_size=3)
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


@pytest.mark.parametrize("size", [(3, 7), (9, 31)])
def test_over_a_group(program, size):
    out = np.zeros((np.prod(size), 10), np.int64)
    program.over_group(VALUES, out, groups=(1, 1), group_size=size)
    assert_array_equal(out, over(VALUES[: len(out)]))


def test_over_sub_groups_of_whatever_size(program):
    out, places = np.zeros((43, 10), np.int64), np.zeros((43, 6), np.int32)
    program.over_sub_group(VALUES, out, places, groups=1, group_size=43)
    for number in set(places[:, 0]):
        (members,) = np.nonzero(places[:, 0] == number)
        x, lanes = VALUES[members], np.arange(len(members))
        assert_array_equal(out[members], over(x))
        shuffled = [x[np.where((i >= 0) & (i < len(x)), i, lanes)] for i in (lanes + 1, lanes - 2, lanes ^ 1)]
        assert_array_equal(places[members, 1:].T, [lanes, [len(x)] * len(x), *shuffled])
