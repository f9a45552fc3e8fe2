"""A kernel that calls functions of OpenCL's library, the values to give it, and the comparison of its results."""

from itertools import product

import numpy as np

from irpasses.spmd.mangling import Parameter, mangle

# For each: its parameters (x and y are reals, n is an int; R and N receive a second result), and how many units in the
# last place it may be from an accurate library's result.
FORMULAS = {
    "acospi": ("x", 5), "asinpi": ("x", 5), "atan2pi": ("xy", 6), "atanpi": ("x", 5), "degrees": ("x", 2),
    "fdim": ("xy", 0), "fract": ("xR", 0), "lgamma_r": ("xN", 16), "maxmag": ("xy", 0), "minmag": ("xy", 0),
    "modf": ("xR", 0), "pown": ("xn", 16), "powr": ("xy", 16), "radians": ("x", 2), "remquo": ("xyN", 0),
    "rootn": ("xn", 16), "round": ("x", 0), "sign": ("x", 0), "sincos": ("xR", 4), "tanpi": ("x", 6),
}  # fmt: skip
LIBDEVICE = {
    "acos": ("x", 4), "acosh": ("x", 4), "asin": ("x", 4), "asinh": ("x", 4), "atan": ("x", 5), "atan2": ("xy", 6),
    "atanh": ("x", 5), "cbrt": ("x", 2), "cos": ("x", 4), "cosh": ("x", 4), "cospi": ("x", 4), "erf": ("x", 16),
    "erfc": ("x", 16), "exp": ("x", 3), "exp10": ("x", 3), "exp2": ("x", 3), "expm1": ("x", 3), "fmod": ("xy", 0),
    "frexp": ("xN", 0), "hypot": ("xy", 4), "ilogb": ("x", 0), "ldexp": ("xn", 0), "lgamma": ("x", 16),
    "log": ("x", 3), "log10": ("x", 3), "log1p": ("x", 2), "log2": ("x", 3), "logb": ("x", 0), "nextafter": ("xy", 0),
    "pow": ("xy", 16), "remainder": ("xy", 0), "sin": ("x", 4), "sinh": ("x", 4), "sinpi": ("x", 4), "tan": ("x", 5),
    "tanh": ("x", 5), "tgamma": ("x", 16),
}  # fmt: skip
_SPECIAL = (0.0, -0.0, 0.5, -0.5, 1, -1, 1.5, -1.5, 2, -2, 3, -3, 1e-40, 3e38, np.inf, -np.inf, np.nan)
COUNT = 512


def inputs(dtype):
    """Rows of x, y and n, with every pair of special values."""
    rng = np.random.default_rng(4)
    data = rng.uniform(-1, 1, (3, COUNT)) * 10.0 ** rng.choice([-30, -3, 0, 0, 0, 1, 2, 8, 30], (3, COUNT))
    data[:2, : len(_SPECIAL) ** 2] = np.transpose(list(product(_SPECIAL, repeat=2)))
    data[2] = rng.integers(-7, 8, COUNT)
    return data.astype(dtype)


def module_calling(functions, real):
    """The IR of `library(data, out)`. Each function's first and second results go into two rows of `out`."""
    types = {"x": real, "y": real, "n": "i32", "R": "ptr", "N": "ptr"}
    declarations, body = [], []

    def row(name, array, number):
        body.append(f"%{name} = getelementptr [{COUNT} x {real}], ptr addrspace(1) %{array}, i64 {number}, i64 %i")
        return f"ptr addrspace(1) %{name}"

    def store(value, type_, number):
        if type_ == "i32":
            body.append(f"{value}.real = sitofp i32 {value} to {real}")
        body.append(f"store {real} {value}{'.real' * (type_ == 'i32')}, {row(f'out{number}', 'out', number)}")

    for number, name in enumerate(["x", "y", "whole"]):
        body.append(f"%{name} = load {real}, {row(f'in{number}', 'data', number)}")
    body.append(f"%n = fptosi {real} %whole to i32")
    for number, (name, (letters, _)) in enumerate(functions.items()):
        parameters = [Parameter("int" if c in "nN" else real)._replace(is_pointer=c.isupper()) for c in letters]
        result, symbol = "i32" if name == "ilogb" else real, mangle(name, parameters)
        declarations.append(f"declare spir_func {result} @{symbol}({', '.join(types[c] for c in letters)})")
        body.append(f"%{name} = call spir_func {result} @{symbol}({', '.join(f'{types[c]} %{c}' for c in letters)})")
        store(f"%{name}", result, 2 * number)
        if second := {"R": real, "N": "i32"}.get(letters[-1]):
            body.append(f"%{name}.second = load {second}, ptr %{letters[-1]}")
            if name == "remquo":  # only seven bits of its quotient are specified
                body[-1] = "%quotient = load i32, ptr %N\n%remquo.second = srem i32 %quotient, 128"
            store(f"%{name}.second", second, 2 * number + 1)
    return "\n".join(
        [
            'target triple = "spir64-unknown-unknown"',
            "declare spir_func i64 @_Z13get_global_idj(i32)",
            *declarations,
            "define spir_kernel void @library(ptr addrspace(1) %data, ptr addrspace(1) %out) {",
            f"%R = alloca {real}\n%N = alloca i32\n%i = call spir_func i64 @_Z13get_global_idj(i32 0)",
            *body,
            "ret void\n}",
        ]
    )


def differences(functions, data, got, wanted):
    """A line for each function with a wrong result. The sign of a zero counts."""
    lines = []
    for (name, (_, ulps)), ours, theirs in zip(functions.items(), got, wanted, strict=True):
        with np.errstate(all="ignore"):
            scale = np.maximum(abs(theirs), name.startswith("lgamma"))  # near its zeros, no relative error is promised
            is_close = (ours == theirs) | (abs(ours - theirs) <= ulps * np.spacing(scale))
        has_right_sign = (np.signbit(ours) == np.signbit(theirs)) | name.endswith("mag")  # fmax(0, -0) may be either
        is_right = is_close & has_right_sign | np.isnan(ours) & np.isnan(theirs)
        if len(wrong := np.argwhere(~is_right)):
            cases = [f"{data[:, i]} gives {ours[row, i]!r}, not {theirs[row, i]!r}" for row, i in wrong[:4]]
            lines.append(f"{name} is wrong {len(wrong)} times: {'; '.join(cases)}")
    return lines
