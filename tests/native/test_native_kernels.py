import itertools

import numpy as np
import pytest

import irpasses

SCHEDULES = ["lanes=1 rows=1", "lanes=4", "lanes=64", ""]


def misaligned(values):
    memory = np.zeros(values.nbytes + 64, np.uint8)
    start = 1 - memory.ctypes.data % 64 + 64 * (memory.ctypes.data % 64 > 1)
    array = memory[start : start + values.nbytes].view(values.dtype).reshape(values.shape)
    array[...] = values
    return array


def test_arrays_may_have_any_alignment(each_level, program):
    given = misaligned(np.arange(256, dtype=np.float32).reshape(64, 4))
    out = misaligned(np.zeros_like(given))
    program.scale(given, out, groups=2, group_size=32, schedule="")
    assert (out == 2 * given).all()


def test_large_variables_are_not_on_the_stack(program):
    out = np.zeros((6, 256), np.int32)
    program.large(out, 5, groups=6, group_size=256, schedule="")
    assert (out == 1000 * np.arange(6)[:, None] + np.arange(256)).all()


def test_a_need_for_more_memory_than_there_is(program):
    with pytest.raises(irpasses.LaunchError, match=r"need 17,592,186,\d+,\d+ bytes, but only"):
        program.too_large(np.zeros(1, np.int8), 1, groups=1, group_size=2)


@pytest.mark.parametrize("schedule", SCHEDULES[::3])
@pytest.mark.parametrize(("name", "dtype"), [("short", "i2"), ("int", "i4"), ("unsigned int", "u4"), ("long", "i8")])
def test_division_is_exact_and_never_traps(program, name, dtype, schedule):
    low, high = int(np.iinfo(dtype).min), int(np.iinfo(dtype).max)
    pairs = list(
        itertools.product(
            [0, 1, 3, 7, high // 3, high - 1, high, low], [0, 1, 2, 3, -1 if low else 5, high, high - 1, low + 1]
        )
    )
    a, b = np.array(pairs, dtype).T.copy()
    quotient, rest = np.zeros_like(a), np.zeros_like(a)
    program[f"divide<{name}>"](a, b, quotient, rest, groups=1, group_size=64, schedule=schedule)
    for (x, y), got in zip(pairs, zip(quotient.tolist(), rest.tolist(), strict=True), strict=True):
        if y and (x, y) != (low, -1):
            whole = abs(x) // abs(y) * (1 if (x < 0) == (y < 0) else -1)
            assert got == (whole, x - whole * y)


def test_printf_goes_to_sys_stdout(program, capsys):
    program.say(1.5, groups=300, group_size=3, schedule="")
    assert sorted(capsys.readouterr().out.splitlines()) == sorted(f"{n}: 1.5 é" for n in range(900))


@pytest.mark.parametrize("schedule", SCHEDULES[::3])
def test_a_failed_assertion_ends_the_launch_before_the_access_that_it_guards(program, schedule):
    places, table, out = np.full((3, 5, 8), 2), np.arange(4, dtype=np.int32), np.zeros(15, np.int32)
    for _ in range(4):  # the first launches use the pool, and later ones the calling thread
        places[2, 1, 6] = 2
        program.look_up(places, table, out, groups=(3, 5), group_size=(1, 8), schedule=schedule)
        assert (out == 2).all()
        places[2, 1, 6] = 1 << 50
        with pytest.raises(
            irpasses.KernelError, match=r"kernels.cpp:\d+: .*`place < 4`.* in group \(2, 1\) of 'look_up"
        ):
            program.look_up(places, table, out, groups=(3, 5), group_size=(1, 8), schedule=schedule)


@pytest.mark.parametrize("schedule", SCHEDULES[::3])
def test_items_that_return_early_do_not_hold_up_the_others(program, schedule):
    data = np.arange(40, dtype=np.int32)
    program.leave_early(data, 40, 21, groups=1, group_size=40, schedule=schedule)
    assert data.tolist() == [*(3 * np.roll(np.arange(21), -1) + 3), *range(21, 40)]


@pytest.mark.parametrize("schedule", SCHEDULES[::3])
def test_values_cross_barriers(program, schedule):
    for rounds in range(4):
        data = np.arange(5, 5 + 120, dtype=np.int32)
        a, b, lists = data.copy(), np.arange(120), np.zeros((2, 4, 120), int)
        for turn in range(rounds):
            lists[data & 1, turn, np.arange(120)] += a
            a, b = b, a
        wanted = 100 * a + b + lists[0, 0] - lists[1, 1] + 7 * ((data + rounds) & 1)
        program.swap_across_barriers(data, rounds, groups=(2, 1), group_size=(3, 20), schedule=schedule)
        assert (data == wanted).all()


def test_maths_is_accurate_and_the_same_at_every_number_of_lanes(each_level, program):
    random = np.random.default_rng(0)
    special = [
        0,
        -0.0,
        np.inf,
        -np.inf,
        np.nan,
        1e-45,
        88.72,
        88.73,
        -103.9,
        -104,
        127.99,
        128,
        -149,
        -150,
        38.53,
        1e30,
    ]
    patterns = random.integers(0, 2**32, 20_000, np.uint32).view(np.float32)
    x = np.concatenate([np.float32(special), patterns, random.uniform(-160, 160, 45_520).astype(np.float32)])
    results = [np.zeros((10, x.size), np.float32) for _ in SCHEDULES]
    for out, schedule in zip(results, SCHEDULES, strict=True):
        program.maths(x, out, groups=x.size // 128, group_size=128, schedule=schedule)
        np.testing.assert_array_equal(out, results[0])
    with np.errstate(all="ignore"):
        x = x.astype(float)
        references = [(np.exp(x), 3), (2**x, 3), (10**x, 3), (1 / np.sqrt(x), 2), (np.sin(x), 4), (np.log(x), 3)]
        for got, (exact, ulps) in zip(results[0], references, strict=False):
            rounded = exact.astype(np.float32)
            is_close = abs(got - exact) <= ulps * np.spacing(abs(rounded)).astype(float)
            assert not x[~(is_close | (got == rounded) | np.isnan(got) & np.isnan(exact))].size


def texels(pixels, sampler, at):
    """What the OpenCL specification says, one coordinate at a time."""

    def axis(place, size):
        if sampler.addressing == "repeat":
            place -= np.floor(place)
        if sampler.addressing == "mirrored_repeat":
            place = abs(place - 2 * np.rint(place / 2))
        place = place * (size if sampler.normalized else 1) - 0.5 * (sampler.filtering == "linear")
        first, share = int(np.floor(place)), place % 1 * (sampler.filtering == "linear")
        for index, weight in ((first, 1 - share), (first + 1, share)):
            if sampler.addressing != "clamp":
                index = index % size if sampler.addressing == "repeat" else min(max(index, 0), size - 1)
            yield index, weight

    height, width, channels = pixels.shape
    total = np.zeros(4)
    for (x, across), (y, down) in itertools.product(axis(at[0], width), list(axis(at[1], height))):
        own = pixels[y, x] if 0 <= x < width and 0 <= y < height else [0] * channels
        total += across * down * np.array([*own, *[0, 0, 0, 1][channels:]])
    return total


@pytest.mark.parametrize(("dtype", "channels", "scale"), [("f4", 4, 1), ("f2", 2, 1), ("u1", 1, 255), ("u2", 4, 65535)])
def test_images_are_sampled_in_every_mode(program, dtype, channels, scale):
    random = np.random.default_rng(1)
    pixels = random.integers(0, 250, (3, 5, channels)).astype(dtype)
    for addressing, filtering, normalized in itertools.product(
        ["clamp", "clamp_to_edge", "repeat", "mirrored_repeat"], ["nearest", "linear"], [False, True]
    ):
        if normalized or "repeat" not in addressing:
            sampler, out = irpasses.Sampler(addressing, filtering, normalized), np.zeros((32, 4), np.float32)
            at = random.uniform(-1, 2, (32, 2)).astype(np.float32) * (1 if normalized else 4)
            program.sample(pixels, sampler, at, out, groups=1, group_size=32, schedule="")
            np.testing.assert_allclose(
                out, [texels(pixels / scale, sampler, a.astype(float)) for a in at], 1e-4, 1e-3 / scale
            )


def test_an_unknown_processor_is_refused(program, monkeypatch):
    monkeypatch.setenv("SYCL_LOWER_CPU", "x86-64-v9")
    with pytest.raises(irpasses.LoweringError, match="SYCL_LOWER_CPU is 'x86-64-v9'"):
        program.say(1.5, groups=1, group_size=1)


@pytest.mark.filterwarnings("ignore:.*plainer schedule")
def test_an_abort_of_llvm_does_not_end_the_process():
    """For AVX-512, LLVM 22 aborts on this sum of numbers that it knows to be small."""
    program = irpasses.build(
        """#include <sycl_lower.hpp>
        SYCL_LOWER_KERNEL void sums(sycl::group<1> g, const unsigned *in, unsigned *out) {
          unsigned t[44];
          g.parallel_for_work_item([&](sycl::h_item<1> it) { t[it.get_local_id(0)] = in[it.get_local_id(0)] & 127; });
          for (int half = 22; half; half /= 2)
            g.parallel_for_work_item([&](sycl::h_item<1> it) {
              if (int l = it.get_local_id(0); l < half) t[l] = (t[l] + t[l + half]) & 127;
            });
          g.parallel_for_work_item([&](sycl::h_item<1> it) {
            out[it.get_local_id(0)] = t[(it.get_local_id(0) + 2) % 44];
          });
        }""",
        backend="native",
    )
    expected, out = np.arange(44, dtype=np.uint32), np.zeros(44, np.uint32)
    program.sums(expected, out, groups=1, group_size=44)
    for half in 22, 11, 5, 2, 1:
        expected[:half] = (expected[:half] + expected[half : 2 * half]) & 127
    assert (out == np.roll(expected, -2)).all()


@pytest.mark.parametrize("schedule", [*SCHEDULES, "lanes=8 rows=2"])
def test_a_flag_is_set_by_any_item_and_by_no_other(each_level, program, schedule):
    data, found = np.zeros((41, 40), np.int32), np.zeros(41, np.int32)
    np.fill_diagonal(data, 1)
    program.any_positive(data, found, groups=41, group_size=40, schedule=schedule)
    assert found.tolist() == [5] * 40 + [-1]
