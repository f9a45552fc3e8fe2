"""Calls that must give the right values."""

import io
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import irpasses

ONE = {"groups": 1, "group_size": 1}


def floats(*values):
    return np.array(values, np.float32)


def test_arguments_by_position_and_by_name(program):
    x, y = floats(1, 2, 3, 4), floats(10, 20, 30, 40)
    program.saxpy(2, x, y, groups=2, group_size=2)
    program.saxpy(np.float32(0.5), y=y, x=x, groups=[1], group_size=(4,))
    assert_array_equal(y, [12.5, 25, 37.5, 50])


def test_a_const_argument_may_be_read_only(program):
    x, y = floats(3), floats(1)
    x.flags.writeable = False
    program.saxpy(1, x, y, **ONE)
    assert y == 4


def test_an_event_has_times_and_can_be_waited_for(program):
    y = floats(0)
    first = program.saxpy(1, floats(1), y, **ONE)
    second = program.saxpy(1, floats(1), y, wait_for=[first], **ONE)
    second.wait()
    assert second.profile.end >= second.profile.start >= first.profile.end > 0 and y == 2


def test_zero_groups_do_nothing(program):
    y = floats(5)
    program.saxpy(1, floats(), y, groups=0, group_size=4).wait()
    assert y == 5


def test_sizes_are_in_sycl_order(program):
    out = np.zeros((2, 6, 4), np.int32)
    program.positions(out, groups=(1, 2, 1), group_size=(2, 3, 4))
    z, y, x = np.indices(out.shape)
    assert_array_equal(out, 100 * z + 10 * (y % 3) + x)


def test_numbers_at_their_limits(program):
    out = np.zeros(6, np.int64)
    program.numbers(out, True, -128, 2**32 - 1, -(2**63), np.int64(1), (100, 3, 4), **ONE)
    assert_array_equal(out, [1, -128, 2**32 - 1, -(2**63), 1, 88])


@pytest.mark.parametrize("view", [slice(None), slice(0, 1)])
def test_arrays_with_one_start_alias_on_the_device(program, view):
    data, out = np.zeros(3, np.int32), np.zeros(1, np.int32)
    program.write_then_read(data[view], data, out, **ONE)
    assert (out[0], data[0]) == (42, 41)


def test_disjoint_views_are_each_copied_back(program):
    data = np.array([0, 6, 0], np.int32)
    program.write_then_read(data[:1], data[1:2], data[2:], **ONE)
    assert_array_equal(data, [41, 6, 7])


def test_a_struct_whole_or_field_by_field(program):
    data, weights = np.array([0, 5, 10, 90], np.int32), np.array([[1, 2], [3, 4]], np.int8)
    record = np.array((4, 50), [("low", "i4"), ("high", "i4")])[()]
    assert program.nested.parameters[:5] == ("j.shift", "j.data", "j.clamp.low", "j.clamp.high", "j.weights[0][0]")
    for arguments in (
        lambda out: [(1, data, (4, 50), weights, out)],
        lambda out: [{"out": out, "shift": 1, "data": data, "clamp": record, "weights": [[1, 2], [3, 4]]}],
        lambda out: [1, data, 4, 50, 1, 2, 3, 4, out],
    ):
        out = np.zeros(4, np.int32)
        program.nested(*arguments(out), groups=1, group_size=4)
        assert_array_equal(out, [4, 12, 33, 200])


def test_arrays_of_structs_and_vectors(program):
    particles, out = np.array([(0.5, 2), (2, 5)], [("mass", "f4"), ("count", "i4")]), np.zeros((2, 4), np.float32)
    program.weigh(particles, out, groups=2, group_size=1)
    assert_array_equal(out, [[1, 2, 3, 4], [10, 20, 30, 40]])


def test_a_local_accessor_takes_a_shape(program):
    data = np.arange(12, dtype=np.int32).reshape(4, 3)
    expected = data[:, ::-1].copy()
    program.mirror(data, (2, 3), groups=(2, 1), group_size=(2, 3))
    assert_array_equal(data, expected)


def test_templates_go_by_their_arguments(program):
    data = np.array([3], np.int32)
    program.twice_int(data, **ONE)
    program["maths::twice<int>"](data, **ONE)
    assert data == 12 and "twice<float>" in program and "twice" not in program


def test_a_lambda_takes_its_captures(program):
    out = np.zeros(3, np.int32)
    program.count_up(out=out, step=5, range={"low": 1, "high": 0}, groups=1, group_size=3)
    assert_array_equal(out, [1, 6, 11])


def test_a_stream_keeps_lines_whole_and_regions_in_order(program):
    out = io.StringIO()
    program.talk(out, groups=1, group_size=3)
    first, *items, last = out.getvalue().split("\n")
    assert first == "a group of {3}"
    assert sorted(items) == [f"item {i}: -1.25" for i in range(3)]
    assert last == "0xffffffff   7 {1.00, 2.00} é"


def test_a_format_that_group_code_sets_holds_for_all_items(program):
    out = io.StringIO()
    program.talk_in_hex(out, groups=1, group_size=3)
    assert sorted(out.getvalue().splitlines()) == ["fa 0.5", "fb 0.5", "fc 0.5"]


def test_a_full_stream_says_so(program):
    out = irpasses.Stream(capacity=2)
    with pytest.warns(UserWarning, match="'out' was cut short"):
        program.talk(out, **ONE)
    assert out.text == "a group of "


def test_a_special_class_is_initialised_and_finalised(program):
    total = np.zeros(1, np.int32)
    program.count((total, 100), groups=2, group_size=3)
    assert total == 6 * 100 + sum(range(6))


def test_atomics(program):
    whole, real = np.zeros(3, np.int32), floats(0, 0)
    program.atomics(whole, real, groups=4, group_size=4)
    assert [*whole, *real] == [-15, 0xFFFF, -16, 120, 15]


def test_maths(program):
    x, out = floats(1, 3, 7, 30), np.zeros((4, 4), np.float32)
    program.functions(x, out, groups=1, group_size=4)
    expected = np.stack([np.sqrt(x), x**1.5, 2 * x, [1, 2, 3, 4]], axis=1)
    assert_allclose(out, np.log(expected + 1).clip(0, 3) + 5, rtol=1e-6)


def test_threads_do_not_mix_their_arguments(program):
    def call(a):
        y = floats(0)
        program.saxpy(a, floats(1), y, **ONE)
        return y[0]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(call, range(200))) == list(range(200))


def test_an_image_chosen_at_run_time(backend):
    program = irpasses.build(
        """
        #include <sycl_lower.hpp>
        using picture = sycl::accessor<sycl::uint4, 2, sycl::access_mode::read, sycl::target::image>;
        SYCL_LOWER_KERNEL void pick(sycl::nd_item<1> it, picture a, picture b, sycl::sampler s, unsigned *out) {
          int i = it.get_global_id(0);
          const picture &chosen = i % 2 ? b : a;
          out[i] = chosen.read(sycl::int2(i - 1, 1), s).y() + 1000 * chosen.get_range()[0];
        }""",
        backend=backend,
    )
    a, b = np.arange(24, dtype=np.uint8).reshape(2, 3, 4), np.full((2, 1, 4), 99, np.uint8)
    out = np.zeros(4, np.uint32)
    program.pick(a, b, irpasses.Sampler(), out, groups=1, group_size=4)
    assert_array_equal(out, [3013, 1099, 3017, 1099])


@pytest.mark.clang
@pytest.mark.parametrize(
    ("suffix", "dtype", "step", "wanted"),
    [
        ("f", "u1", "0.4f", [202, 102, 255]),
        ("f", "f2", "0.5f", [100.5, 0.5, 200.5]),
        ("ui", "u1", "99", [199, 99, 255]),
    ],
)
def test_opencl_c_reads_and_writes_arrays_as_images(backend, suffix, dtype, step, wanted):
    program = irpasses.build(
        f"""kernel void mirror(read_only image2d_t in, write_only image2d_t out) {{
          int x = get_global_id(0);
          write_image{suffix}(out, (int2)(2 - x, 0), read_image{suffix}(in, (int2)(x, 0)) + {step});
        }}""",
        language="opencl",
        backend=backend,
    )
    pixels = np.repeat(np.array([[200, 0, 100]], dtype)[..., None], 4, 2)
    program.mirror(pixels, pixels, groups=3, group_size=1)
    assert_array_equal(pixels[0].T, [wanted] * 4)
    pixels.flags.writeable = False
    with pytest.raises(irpasses.ArgumentError, match="'out' is read-only"):
        program.mirror(pixels, pixels, groups=3, group_size=1)


def test_views_that_overlap_alias(program):
    data, out = np.zeros(3, np.int32), np.zeros(1, np.int32)
    for first, expected in (data[2:], 1), (data[1:], 42):
        program.write_then_read(first[:1], data[1:2], out, **ONE)
        assert out == expected


def test_a_required_group_size_is_the_default_and_the_only_one(backend):
    source = """#include <sycl_lower.hpp>
        [[sycl::reqd_work_group_size(2, 3)]] SYCL_LOWER_KERNEL void k(sycl::group<2> g, size_t *out) {
          out[0] = g.get_local_range(0), out[1] = g.get_local_range(1);
        }"""
    kernel, out = irpasses.build(source, backend=backend).k, np.zeros(2, np.uint64)
    kernel(out, groups=(1, 1))
    assert list(out) == [2, 3]
    with pytest.raises(irpasses.LaunchError, match=r"use \(2, 3\), which the kernel requires"):
        kernel(out, groups=(1, 1), group_size=(3, 2))


def test_a_built_kernel_knows_its_program_and_its_limits(program, backend):
    kernel = program.saxpy
    assert (kernel.program, kernel.backend, kernel.dimensions, program.nested.num_args) == (program, backend, 1, 10)
    assert 64 <= kernel.work_group_size() <= program.device.max_work_group_size
    assert kernel.compile_work_group_size() == (0, 0, 0) and kernel.max_num_work_groups(1 << 24) == 0


def test_none_and_an_empty_array_are_null(backend):
    source = "#include <sycl_lower.hpp>\nSYCL_LOWER_KERNEL void k(const float *x, int *out) { *out = 1 + !x; }"
    kernel, out = irpasses.build(source, backend=backend).k, np.zeros(1, np.int32)
    for x, expected in (None, 2), (floats(), 2), (floats(0), 1):
        kernel(x, out, **ONE)
        assert out == expected
