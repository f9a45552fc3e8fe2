"""Calls that must be refused before anything is launched."""

import io

import numpy as np
import pytest

from irpasses import ArgumentError, LaunchError

ONE = {"groups": 1, "group_size": 1}
X = np.ones(8, np.float32)


@pytest.mark.parametrize(
    ("y", "message"),
    [
        (np.ones(8), "'y' has the dtype float64"),
        (np.ones(8, ">f4"), "'y' has the dtype >f4"),
        (np.ones(16, np.float32)[::2], "'y' is not C-contiguous"),
        (np.ones((2, 4), np.float32).T, "'y' is not C-contiguous"),
        (np.frombuffer(bytes(32), np.float32), "'y' is read-only"),
        ([1.0], "'y' has the type list"),
    ],
)
def test_unsuitable_arrays(program, y, message):
    with pytest.raises(ArgumentError, match=message):
        program.saxpy(1, X, y, **ONE)
    assert (X == 1).all()


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("flag", 2, "does not fit bool"),
        ("tiny", 128, "does not fit int8"),
        ("word", -1, "does not fit uint32"),
        ("word", np.int64(2**32), "does not fit uint32"),
        ("wide", 2**63, "does not fit int64"),
        ("wide", 1.5, "has the type float"),
        ("v", (1, 2), "sequence of 3 numbers"),
    ],
)
def test_numbers_that_do_not_fit(program, name, value, message):
    values = {"out": np.zeros(6, np.int64), "flag": 0, "tiny": 0, "word": 0, "wide": 0, "c": 0, "v": (0, 0, 0)}
    with pytest.raises(ArgumentError, match=f"(?s)'{name}'.*{message}"):
        program.numbers(**values | {name: value}, **ONE)


@pytest.mark.parametrize(("a", "message"), [(1e39, "does not fit float32"), ("1", "type str"), (1j, "type complex")])
def test_reals_that_do_not_fit(program, a, message):
    with pytest.raises(ArgumentError, match=message):
        program.saxpy(a, X, X.copy(), **ONE)


@pytest.mark.parametrize(
    ("positional", "named", "message"),
    [
        ((1, X), {}, "takes 3 arguments, but lacks 'y'"),
        ((1, X, X, X), {}, "takes 3 arguments, but 4 were given"),
        ((1, X), {"z": X}, "has no parameter 'z'"),
        ((1, X), {"x": X}, "two values for 'x'"),
    ],
)
def test_wrong_argument_lists(program, positional, named, message):
    with pytest.raises(ArgumentError, match=message):
        program.saxpy(*positional, **named, **ONE)


def test_a_struct_with_parts_missing(program):
    with pytest.raises(ArgumentError, match="'range' is not given as its 2 parts"):
        program.count_up(np.zeros(1, np.int32), (1, 2, 3), 1, **ONE)


def test_an_array_of_the_wrong_shape_or_struct(program):
    with pytest.raises(ArgumentError, match="accessor has 3 dimensions"):
        program.positions(np.zeros((2, 2), np.int32), groups=(1, 1, 1))
    with pytest.raises(ArgumentError, match="structured dtype of 8 bytes"):
        program.weigh(np.zeros(1), np.zeros(4, np.float32), **ONE)


@pytest.mark.parametrize(
    ("groups", "group_size", "message"),
    [
        (1, 0, "group_size is 0"),
        (-1, 1, "groups is -1"),
        (1.0, 1, "groups is 1.0"),
        ((1, 1), (1, 1), "groups has 2 dimensions"),
        (1, 1 << 24, "beyond the limit of"),
        (1 << 63, 2, "too many items"),
    ],
)
def test_bad_sizes(program, groups, group_size, message):
    program.saxpy(1, X, X.copy(), **ONE)
    with pytest.raises(LaunchError, match=message):
        program.saxpy(1, X, X.copy(), groups=groups, group_size=group_size)


def test_too_much_local_memory(program):
    with pytest.raises(LaunchError, match=f"at most {program.device.local_mem_size}"):
        program.mirror(np.zeros((1, 1), np.int32), (1 << 24, 1 << 24), groups=(1, 1), group_size=(1, 1))


def test_an_unknown_kernel(program):
    with pytest.raises(AttributeError, match=r"no kernel 'saxpi'; it has .*saxpy"):
        _ = program.saxpi


def test_a_stream_needs_an_open_text_file(unplaced):
    closed = io.StringIO()
    closed.close()
    for file, cause in [(io.BytesIO(), "has the type BytesIO"), (closed, "is closed")]:
        with pytest.raises(ArgumentError, match=cause):
            unplaced.talk(file, groups=1)
