"""Dtypes, shapes and strides: an array is read as NumPy shows it, or refused."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import irpasses
from irpasses import ArgumentError

ONE = {"groups": 1, "group_size": 1}
POINT = [("x", "f4"), ("y", "f4")]
NUMBERS = np.arange(4, dtype=np.float32)


def result(kernel, *values, dtype=np.float32):
    out = np.zeros(1, dtype)
    kernel(*values, out, **ONE)
    return out[0]


def test_dtypes_spell_a_nested_struct(layouts):
    bodies = np.zeros(2, layouts.weigh.dtypes["bodies"])
    bodies[1]["tag"], bodies[1]["mass"] = 1, 10
    bodies["path"]["x"][1, 1], bodies["spin"][1, 2] = 20, 3000
    assert result(layouts.weigh, bodies, dtype=np.float64) == 3201


def test_dtypes_of_numbers_and_vectors(native_layouts):
    assert native_layouts.keep.dtypes == {"value": np.float32, "small": np.float16, "out": np.float32}
    assert np.zeros(5, native_layouts.second_z.dtypes["vectors"]).shape == (5, 4)


@pytest.mark.parametrize(
    "points",
    [
        NUMBERS.view(POINT),
        NUMBERS.view([("a", "f4"), ("b", "f4")]),
        NUMBERS.view([("xy", "f4", 2)]),
        NUMBERS.view("V8"),
        NUMBERS.view(np.complex64),
        NUMBERS.reshape(2, 2),
    ],
)
def test_arrays_that_have_a_structs_layout(native_layouts, points):
    assert result(native_layouts.second_y, points) == 3


@pytest.mark.parametrize(
    ("points", "message"),
    [
        (np.zeros(2, [("x", "i4"), ("y", "i4")]), "at byte 0 it has x: int32, not x: float32"),
        (np.zeros(2, [("x", "f4"), ("y", ">f4")]), "at byte 4 it has y: >f4"),
        (np.zeros(2, [("y", "f4"), ("x", "f4")]), "'y' is at byte 0, not 4"),
        (np.zeros(2, [("x", "f8")]), "at byte 0 it has x: float64"),
        (np.zeros(2, [*POINT, ("z", "f4")]), "12 bytes, not 8"),
        (np.zeros(2, [("x", "O")]), "Python objects"),
        (np.zeros(2, np.float64), r"(?s)has the dtype float64.*the shape \(\.\.\., 2\)"),
        (np.zeros((2, 3), np.float32), r"has the shape \(2, 3\)"),
    ],
)
def test_arrays_that_have_another_layout(native_layouts, points, message):
    with pytest.raises(ArgumentError, match=message):
        result(native_layouts.second_y, points)


@pytest.mark.parametrize("inner", [[("y", "f4"), ("x", "f4")], [("x", "f4"), ("y", "u4")]])
def test_a_wrong_field_deep_in_a_struct(native_layouts, inner):
    right = native_layouts.weigh.dtypes["bodies"]
    formats = [(inner, 2) if name == "path" else right[name] for name in right.names]
    offsets = [right.fields[name][1] for name in right.names]
    wrong = np.dtype({"names": right.names, "formats": formats, "offsets": offsets, "itemsize": right.itemsize})
    with pytest.raises(ArgumentError, match=r"'path\.y' is at byte 0|path: y: uint32, not path: y: float32"):
        result(native_layouts.weigh, np.zeros(2, wrong), dtype=np.float64)


def test_vectors_of_three_need_their_padding(native_layouts):
    numbers = np.arange(12, dtype=np.float32)
    assert result(native_layouts.second_z, numbers.reshape(3, 4)) == result(native_layouts.second_z, numbers) == 6
    with pytest.raises(ArgumentError, match=r"(?s)has the shape \(4, 3\).*\(\.\.\., 4\)"):
        result(native_layouts.second_z, numbers.reshape(4, 3))


def test_a_mutable_member_is_written_back(layouts):
    values = np.zeros(1, layouts.look.dtypes["values"])
    layouts.look(values, **ONE)
    assert values["reads"] == 1


@pytest.mark.clang
def test_a_record_for_a_struct_that_is_passed_whole():
    source = "typedef struct { int n; float x; } s; kernel void k(s v, global float *out) { *out = v.n * v.x; }"
    kernel = irpasses.build(source, backend="native").k
    assert result(kernel, np.array((2, 1.5), "u4, f4")) == 3
    with pytest.raises(ArgumentError, match="at byte 0 it has f0: float32"):
        result(kernel, np.array((1.5, 2), "f4, i4"))


def test_complex_numbers():
    kernel = irpasses.build(
        """#include <sycl_lower.hpp>
        #include <complex>
        SYCL_LOWER_KERNEL void shift(std::complex<double> by, std::complex<double> *z) { z[1] += by; }""",
        backend="native",
    ).shift
    z = np.array([0, 1 + 2j], kernel.dtypes["z"])
    kernel(10 + 20j, z, **ONE)
    assert z.dtype == np.complex128 and z[1] == 11 + 22j
    with pytest.raises(ArgumentError, match=r"(?s)has the dtype complex64.*dtype complex128"):
        kernel(1, np.zeros(4, np.complex64), **ONE)


def test_a_number_fits_if_it_rounds_to_a_finite_one(layouts):
    out = np.zeros(2, np.float32)
    layouts.keep(3.4028235e38, -65519.0, out, **ONE)
    assert list(out) == [np.finfo(np.float32).max, -65504]
    for values in (3.4028236e38, 0), (0, 65520), (10**400, 0):
        with pytest.raises(ArgumentError, match="does not fit"):
            layouts.keep(*values, out, **ONE)


def test_vectors_at_any_address(layouts):
    for skipped in range(8):
        numbers = np.full(24, 8, np.float32)
        layouts.halve(numbers[skipped : skipped + 16], groups=1, group_size=2)
        assert list(numbers) == [8] * skipped + [4] * 16 + [8] * (8 - skipped)


VIEWS = {
    "contiguous": lambda a: a.ravel()[5:29].reshape(4, 6),
    "window": lambda a: a[1:5, 2:8],
    "transposed": lambda a: a[:6, :4].T,
    "stepped": lambda a: a[::3, ::2],
    "reversed": lambda a: a[7:3:-1, :5:-1],
}


@pytest.mark.parametrize("target", VIEWS)
@pytest.mark.parametrize("source", VIEWS)
def test_accessors_take_views(layouts, source, target):
    numbers = VIEWS[source](np.arange(144, dtype=np.int32).reshape(12, 12))
    got, expected = np.full((2, 12, 12), -1, np.int32)
    VIEWS[target](expected)[...] = numbers
    layouts.copy(numbers, VIEWS[target](got), groups=(2, 2), group_size=(2, 3))
    assert_array_equal(got, expected)


def test_a_broadcast_view_is_read_but_not_written(native_layouts):
    row, out = np.arange(3, dtype=np.int32), np.zeros((2, 3), np.int32)
    native_layouts.copy(np.broadcast_to(row, (2, 3)), out, groups=(1, 1), group_size=(2, 3))
    assert_array_equal(out, [row, row])
    with pytest.raises(ArgumentError, match="shows some elements twice"):
        native_layouts.copy(out, np.lib.stride_tricks.as_strided(row, (2, 3), (0, 4)), groups=(1, 1), group_size=(2, 3))


def test_a_view_steps_over_whole_structs(native_layouts):
    numbers = np.arange(12, dtype=np.float32)
    assert result(native_layouts.sum_x, numbers.reshape(6, 2)[::-2]) == 10 * 1 + 6 * 2 + 2 * 3
    with pytest.raises(ArgumentError, match="do not step over whole elements of 8 bytes"):
        result(native_layouts.sum_x, numbers.reshape(4, 3)[:, :2])


def test_a_view_for_a_kernel_that_walks_a_pointer(native_layouts):
    numbers = np.arange(4, dtype=np.int32)
    assert result(native_layouts.sum_by_pointer, numbers, dtype=np.int32) == 6
    with pytest.raises(ArgumentError, match="'values' is not C-contiguous, but the kernel also reaches"):
        result(native_layouts.sum_by_pointer, numbers[::2], dtype=np.int32)


def test_lowered_ir_takes_no_views():
    from irpasses.runtime.compiling.compiler import compile_source
    from irpasses.runtime.compiling.sources import read_source

    source = "#include <sycl_lower.hpp>\nSYCL_LOWER_KERNEL void k(sycl::accessor<int> a) { a[1] = 1; }"
    kernel = irpasses.build(irpasses.lower(compile_source(read_source(source), {}, [], [], None)), backend="native").k
    with pytest.raises(ArgumentError, match="compiled without strides"):
        kernel(np.zeros(4, np.int32)[::2], **ONE)
