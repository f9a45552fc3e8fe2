"""The CPU that this process runs on."""

import os
from functools import cache

import llvmlite.binding as binding

from irpasses.errors import LoweringError
from irpasses.hardware.target import Target

CPU_VARIABLE = "SYCL_LOWER_CPU"
_LEVELS = {
    "x86-64": "sse sse2",
    "x86-64-v2": "sse3 ssse3 sse4.1 sse4.2 popcnt cx16",
    "x86-64-v3": "avx avx2 fma f16c bmi bmi2 lzcnt movbe",
    "x86-64-v4": "avx512f avx512bw avx512cd avx512dq avx512vl",
}
"""What each adds to the one before it."""


def host_target() -> Target:
    """With only the instructions of the level that SYCL_LOWER_CPU names, if it is set."""
    return _host_at(os.environ.get(CPU_VARIABLE, ""))


def host_levels() -> list[str]:
    """The values of SYCL_LOWER_CPU that this processor runs."""
    return [level for level in _LEVELS if all(map(_host_at("").has, _features_of(level)))]


def _features_of(level: str) -> list[str]:
    return " ".join([*_LEVELS.values()][: [*_LEVELS].index(level) + 1]).split()


@cache
def _host_at(level: str) -> Target:
    if not level:
        return native_target(binding.get_host_cpu_name(), binding.get_host_cpu_features().flatten())
    if level not in host_levels():
        remedy = " or ".join(["unset it", *(f"set it to {known}" for known in host_levels())])
        raise LoweringError(f"{CPU_VARIABLE} is {level!r}, which this processor cannot run", remedy)
    return named_target(level)


def named_target(name: str) -> Target:
    """The host, or one of x86's levels, whether this processor runs it or not."""
    if name == "host":
        return host_target()
    if name not in _LEVELS:
        raise LoweringError(f"there is no processor {name!r}", f"choose host, or one of {', '.join(_LEVELS)}")
    return native_target(name, ",".join(f"+{feature}" for feature in _features_of(name)))


def native_target(cpu: str, features: str) -> Target:
    """`features` is LLVM's list, such as "+avx2,-avx512f"."""
    present = {feature[1:] for feature in features.split(",") if feature.startswith("+")}
    has_avx512 = {"avx512f", "avx512bw", "avx512vl"} <= present
    return Target(
        name=cpu,
        is_native=True,
        cpu=cpu,
        cpu_features=features,
        vector_bytes=64 if has_avx512 else 32 if "avx2" in present else 16,
        vector_registers=32 if has_avx512 or "neon" in present else 16,
        masked_accesses=True,
        gathers=has_avx512,
        most_lanes=64,
        halves=True,
        address_bits=64,
        workarounds=frozenset(),
    )
