"""OpenCL's library as DPC++ spells it, against NumPy, within the error that OpenCL allows."""

import math

import numpy as np
from device_case import HEADER, Case, Launch

from irpasses.spmd.mangling import Parameter, mangle

COUNT = 256
_SPECIAL = [0.0, -0.0, 1.0, -1.0, 0.5, 2.0, -3.0, 1e-30, 1e-40, 3e38, -1e22, 100.0, np.inf, -np.inf, np.nan, 1e-6]
# The name, the most units in the last place (OpenCL C 1.2, section 7.4), and the reference.
FLOATS = [
    ("acos", 4, np.arccos), ("acosh", 4, np.arccosh), ("asin", 4, np.arcsin), ("asinh", 4, np.arcsinh),
    ("atan", 5, np.arctan), ("atan2", 6, np.arctan2), ("atanh", 5, np.arctanh), ("cbrt", 2, np.cbrt),
    ("cos", 4, np.cos), ("cosh", 4, np.cosh), ("erf", 16, np.frompyfunc(math.erf, 1, 1)), ("exp", 3, np.exp),
    ("exp2", 3, np.exp2), ("expm1", 3, np.expm1), ("fmod", 0, np.fmod), ("hypot", 4, np.hypot), ("log", 3, np.log),
    ("log10", 3, np.log10), ("log1p", 2, np.log1p), ("log2", 3, np.log2), ("pow", 16, np.power), ("sin", 4, np.sin),
    ("sinh", 4, np.sinh), ("sqrt", 3, np.sqrt), ("tan", 5, np.tan), ("tanh", 5, np.tanh), ("trunc", 0, np.trunc),
    ("exp10", 3, lambda x: 10**x), ("rsqrt", 2, lambda x: 1 / np.sqrt(x)),
    ("round", 0, lambda x: np.copysign(np.floor(abs(x) + 0.5), x)),
    ("logb", 0, lambda x: np.where(np.isfinite(x) & (x != 0), np.frexp(x)[1] - 1, np.log2(abs(x)))),
]  # fmt: skip
DOUBLES = ("exp", "exp2", "exp10", "log", "log2", "log10", "fmod", "sqrt", "round")
INTEGERS = [
    ("s_hadd", lambda a, b: (a + b) >> 1), ("u_rhadd", lambda a, b: (a + b + 1) >> 1),
    ("s_mul_hi", lambda a, b: a * b >> 32), ("u_mul_hi", lambda a, b: a * b >> 32),
    ("s_abs_diff", lambda a, b: abs(a - b)), ("u_max", max), ("s_min", min),
    ("u_add_sat", lambda a, b: min(a + b, 2**32 - 1)), ("s_sub_sat", lambda a, b: min(max(a - b, -(2**31)), 2**31 - 1)),
]  # fmt: skip


def _kernel(functions, type_):
    """Calls each (name, parameters) on one value of each row of the input."""
    declarations, body = "", ""
    for row, (name, parameters) in enumerate(functions):
        symbol, types = mangle(f"__spirv_ocl_{name}", parameters), [type_] * len(parameters)
        declarations += f"declare spir_func {type_} @{symbol}({', '.join(types)})\n"
        body += f"""
          %r{row} = call spir_func {type_} @{symbol}({", ".join([f"{type_} %a", f"{type_} %b"][: len(types)])})
          %p{row} = getelementptr [{COUNT} x {type_}], ptr addrspace(1) %out, i64 {row}, i64 %i
          store {type_} %r{row}, ptr addrspace(1) %p{row}"""
    return f"""{declarations}define spir_kernel void @of_{type_}(ptr addrspace(1) %in, ptr addrspace(1) %out) {{
      %i = call spir_func i64 @_Z13get_global_idj(i32 0)
      %pa = getelementptr [{COUNT} x {type_}], ptr addrspace(1) %in, i64 0, i64 %i
      %pb = getelementptr [{COUNT} x {type_}], ptr addrspace(1) %in, i64 1, i64 %i
      %a = load {type_}, ptr addrspace(1) %pa
      %b = load {type_}, ptr addrspace(1) %pb{body}
      ret void
    }}\n"""


def _reals(type_, dtype, functions):
    rng = np.random.default_rng(2)
    data = rng.uniform(-1, 1, (2, COUNT)) * 10.0 ** rng.choice([-3, 0, 0, 1, 1, 2, 8], (2, COUNT))
    data[:, :48] = np.tile(_SPECIAL, 3), np.concatenate([_SPECIAL, np.roll(_SPECIAL, 3), np.roll(_SPECIAL, -4)])
    data = data.astype(dtype)
    arity = [getattr(reference, "nin", 1) for _, _, reference in functions]
    with np.errstate(all="ignore"):
        want = [
            reference(*data[:n].astype(np.longdouble)) for (_, _, reference), n in zip(functions, arity, strict=True)
        ]
    source = _kernel([(name, [Parameter(type_)] * n) for (name, _, _), n in zip(functions, arity, strict=True)], type_)
    ulps = np.array([[ulps] for _, ulps, _ in functions])
    arguments = [data, np.zeros((len(functions), COUNT), dtype)]
    return source, Launch(f"of_{type_}", arguments, {1: np.array(want, np.longdouble)}, COUNT, 64, ulps)


def _integers():
    data = np.random.default_rng(3).integers(0, 2**32, (2, COUNT), np.uint32)
    seen = {"u": data.tolist(), "s": data.view(np.int32).tolist()}
    want = [[reference(a, b) % 2**32 for a, b in zip(*seen[name[0]], strict=True)] for name, reference in INTEGERS]
    source = _kernel([(name, [Parameter("unsigned " * (name[0] == "u") + "int")] * 2) for name, _ in INTEGERS], "i32")
    return source, Launch("of_i32", [data, np.zeros((len(INTEGERS), COUNT), np.uint32)], {1: np.array(want)}, COUNT, 64)


def library():
    doubles = [function for function in FLOATS if function[0] in DOUBLES]
    sources, launches = zip(
        _reals("float", np.float32, FLOATS), _reals("double", np.float64, doubles), _integers(), strict=True
    )
    return Case(HEADER + "".join(sources), list(launches))
