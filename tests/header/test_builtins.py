"""Calls each builtin of functions.def for each type, on ordinary and special values. One kernel has all of a type's."""

import re
from functools import cache
from itertools import product

import builtin_oracle as oracle
import numpy as np
import pytest

from irpasses.include import INCLUDE_DIR

REALS = {"float16": "half", "float32": "float", "float64": "double"}
INTEGERS = {f"{sign}int{bits}": f"{sign}int{bits}_t" for sign in ("", "u") for bits in (8, 16, 32, 64)}
SECOND_TYPES = {
    "fract": "Value",
    "modf": "Value",
    "sincos": "Value",
    "frexp": "Int",
    "lgamma_r": "Int",
    "remquo": "Int",
}
EXPONENTS = [0, 1, -1, 2, 3, -2, -3, 7, -20, 2049, -2049, 16777217]
SOURCE = """#include <sycl/sycl.hpp>
using namespace sycl;
template <class Value, class T> Value load(const T *lanes) {
  if constexpr (__is_arithmetic(Value)) return *lanes;
  else return {lanes[0], lanes[1]};
}
template <class T, class Value> void store(T *lanes, const Value &value) {
  if constexpr (__is_arithmetic(Value)) *lanes = value;
  else lanes[0] = value[0], lanes[1] = value[1];
}
template <class Value, class Int, int Lanes, class T, class Out>
SYCL_LOWER_KERNEL void run(nd_item<1> it, const T *xs, const T *ys, const T *zs, const int *ns, Out *out) {
  size_t i = it.get_global_id(0) * Lanes, count = it.get_global_range(0) * Lanes;
  Value x = load<Value>(xs + i), y = load<Value>(ys + i), z = load<Value>(zs + i);
  Int n = load<Int>(ns + i);
  out += i;
  BODY
}
template void run<VALUE, INT, LANES>(nd_item<1>, const ELEMENT *, const ELEMENT *, const ELEMENT *, const int *, OUT *);
"""


def builtins_of(dtype):
    return oracle.REALS | oracle.of_type(dtype) if dtype in REALS else oracle.integers(dtype)


def arguments_of(builtin):
    return builtin.arguments if isinstance(builtin, oracle.Real) else "xyz"[: builtin.__code__.co_argcount]


@cache
def inputs(dtype):
    """Every pair of the values is x and y once."""
    if dtype in REALS:
        info = np.finfo(dtype)
        values = [0.0, -0.0, 1, -1, 0.5, -2.5, 2, 3, 0.3, -0.7, 1.7, 23.4, -101.3, 1e-3, -1e-7]
        values += [info.tiny, info.max, np.inf, -np.inf, np.nan]
    else:
        info = np.iinfo(dtype)
        values = [
            0,
            1,
            2,
            7,
            100,
            info.max,
            info.max - 1,
            info.max // 2 + 1,
            info.max // 3,
            info.min // 5,
            info.min,
            info.min and -1,
        ]
    x, y = np.array(list(product(values, repeat=2)), dtype).T.copy()
    random = np.random.default_rng(1)
    return {"x": x, "y": y, "z": random.permutation(x), "n": np.resize(np.array(EXPONENTS, "i4"), len(x))}


def statement(name, builtin):
    function, _, is_second = name.partition(" ")
    arguments = ", ".join(arguments_of(builtin))
    if function not in SECOND_TYPES:
        return f"store(out, sycl::{function}({arguments}));"
    call = f"{SECOND_TYPES[function]} second; auto first = sycl::{function}({arguments}, &second);"
    return f"{{ {call} store(out, {'second' if is_second else 'first'}); }}"


@cache
def results(build, dtype, shape=None):
    """For each builtin, what it gives on numbers, or on the lanes of a `vec` or an `marray` of two."""
    builtins, element, lanes = builtins_of(dtype), (REALS | INTEGERS)[dtype], 2 if shape else 1
    body = " out += count;\n  ".join(statement(name, builtin) for name, builtin in builtins.items())
    defines = {"ELEMENT": element, "LANES": lanes, "OUT": "double" if dtype in REALS else element}
    defines |= {"VALUE": f"{shape}<{element},2>" if shape else element, "INT": f"{shape}<int,2>" if shape else "int"}
    given = inputs(dtype)
    out = np.empty((len(builtins), len(given["x"])), "f8" if dtype in REALS else dtype)
    kernel = build(SOURCE.replace("BODY", body), defines=defines).run
    kernel(*given.values(), out, groups=out.shape[1] // 8 // lanes, group_size=8)
    return dict(zip(builtins, out, strict=True))


def cases(dtype, builtin, got):
    """Each distinct tuple of arguments, with its result."""
    columns = [inputs(dtype)[letter].tolist() for letter in arguments_of(builtin)]
    return {repr(row[:-1]): (row[:-1], row[-1]) for row in zip(*columns, got.tolist(), strict=True)}.values()


def test_every_row_of_the_table_is_tested():
    table = (INCLUDE_DIR / "sycl_lower/functions.def").read_text().partition("\n\n")[2]
    rows = re.findall(r"(?:STANDARD|DEVICE)\(\w+, (\w+)\)|FORMULA\((?:[^,]+, ){3}(\w+),", table)
    assert {"".join(row) for row in rows} - {*builtins_of("float32"), *builtins_of("int32")} == {"nan"}


@pytest.mark.parametrize("dtype", REALS)
def test_reals(build, dtype):
    wrong = []
    for name, builtin in builtins_of(dtype).items():
        for arguments, got in cases(dtype, builtin, results(build, dtype)[name]):
            want, got = oracle.wanted(builtin, arguments), abs(got) % 8 if name == "remquo second" else got
            is_int = name == "ilogb" or (name.endswith("second") and SECOND_TYPES[name.split()[0]] == "Int")
            if want is not None and not (got == want if is_int else oracle.is_close(got, want, builtin, dtype)):
                wrong.append(f"{name}{arguments} is {got}, not {want}")
    assert not wrong, "\n".join(wrong)


@pytest.mark.parametrize("dtype", INTEGERS)
def test_integers(build, dtype):
    modulus = 1 << np.iinfo(dtype).bits
    for name, builtin in builtins_of(dtype).items():
        for arguments, got in cases(dtype, builtin, results(build, dtype)[name]):
            want = builtin(*arguments)
            assert want is None or (got - want) % modulus == 0, f"{name}{arguments} is {got}, not {want}"


@pytest.mark.parametrize(
    ("dtype", "shape"),
    [("float32", "vec"), ("int8", "vec"), ("uint64", "marray")],
)
def test_each_lane_gives_what_a_number_does(build, dtype, shape):
    for name, got in results(build, dtype, shape).items():
        truth = -1 if shape == "vec" and name.startswith(("is", "signbit")) else 1
        want = results(build, dtype)[name]
        np.testing.assert_array_equal(got, want * truth if dtype in REALS else want, name)
