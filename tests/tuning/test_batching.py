"""Groups in lockstep, against values that NumPy works out."""

from pathlib import Path

import numpy as np
import pytest

import irpasses

SIZE = 24
IDS = np.arange(SIZE)
BATCHES = pytest.mark.parametrize("schedule", [None, "batch=4", "batch=16"])


@pytest.fixture(scope="module")
def program():
    return irpasses.build(Path(__file__).with_name("batching.cpp"), backend="native")


def numbers(*shape):
    return np.random.default_rng(0).integers(100, size=shape, dtype=np.int32)


@BATCHES
@pytest.mark.parametrize("groups", [1, 16, 1003])
def test_arrays_that_swap_and_groups_that_fill_no_batch(program, schedule, groups):
    data = numbers(groups + 16, SIZE)
    expected, rows = data.copy(), data[:groups]
    for _ in range(5):
        rows = rows[:, IDS * 5 % SIZE] - rows[:, IDS * IDS % SIZE]
    expected[:groups] += rows
    program.swapped(data, 5, groups=groups, group_size=SIZE, schedule=schedule)
    assert (data == expected).all()


@BATCHES
def test_structs_and_groups_that_take_different_ways(program, schedule):
    data, columns = numbers(3, 21, SIZE, 2), np.arange(21)
    moved = data.copy()
    for round_ in range(2):
        moving = columns % 3 > round_
        moved[:, moving] = moved[:, moving][:, :, np.argsort(IDS * 7 % SIZE)]
    program.pairs(data, groups=(3, 21), group_size=(1, SIZE), schedule=schedule)
    assert (data == moved[..., ::-1] + [21, 0]).all()


@pytest.mark.parametrize("schedule", [None, "batch=8"])
@pytest.mark.parametrize("groups", [(3, 37, 1), (37, 1, 1), (37, 1, 2)])
def test_groups_that_form_a_column(program, schedule, groups):
    size, out = np.array([2, 1, 2]), np.zeros((np.prod(groups), 4, 4, 3), np.uint64)
    program.places(out, groups=groups, group_size=tuple(size), schedule=schedule)
    ids, local_ids = np.array([*np.ndindex(groups)])[:, None], np.array([*np.ndindex(*size)])
    assert (out == np.stack(np.broadcast_arrays(ids, groups, ids * size + local_ids, groups * size), 2)).all()


def test_a_column_of_groups_fills_the_batches(program):
    data = numbers(1 << 12, SIZE)
    expected = data[:, IDS * 5 % SIZE] - data[:, IDS * IDS % SIZE]
    program.column(data, groups=(len(data), 1), group_size=(1, SIZE))
    assert (data == expected).all() and "lockstep" in program.column.remarks()


def test_a_copy_that_overlaps_itself_is_not_repeated(program):
    data = numbers(5, SIZE)
    expected = data[:, np.minimum(IDS + 1, SIZE - 1)] + 1
    program.shifted(data, SIZE - 1, groups=5, group_size=SIZE, schedule="batch=4")
    assert (data == expected).all()


@BATCHES
def test_an_array_that_cannot_be_interleaved(program, schedule):
    data = numbers(999, SIZE)
    expected = data[:, IDS * 5 % SIZE]
    for round_ in range(6):
        terms = IDS * IDS, IDS * round_, (IDS + round_) * 11
        expected[:, IDS * 7 % SIZE] += sum(data[:, term % SIZE] for term in terms)
    program.linked(data, 6, groups=999, group_size=SIZE, schedule=schedule)
    assert (data == expected).all()
    assert ("lockstep" in program.linked.remarks(schedule=schedule)) == bool(schedule)


def test_only_a_launch_that_fills_the_batches_gets_them(program):
    for groups in 2, 1 << 14:
        program.swapped(numbers(groups, SIZE), 1, groups=groups, group_size=SIZE)
        assert ("lockstep" in program.swapped.remarks()) == (groups > 2)
