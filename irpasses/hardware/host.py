"""The CPU that this process runs on."""

from functools import cache

import llvmlite.binding as binding

from irpasses.hardware.target import Target


@cache
def host_target() -> Target:
    return native_target(binding.get_host_cpu_name(), binding.get_host_cpu_features().flatten())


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
