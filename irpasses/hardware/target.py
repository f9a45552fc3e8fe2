"""The one description of a device, for passes and back ends alike."""

from dataclasses import dataclass
from enum import StrEnum

from irpasses.hardware.compute_unit import ComputeUnit


class CpuDriver(StrEnum):
    """The OpenCL drivers that `irpasses.workarounds` has passes for."""

    INTEL = "Intel's CPU runtime"
    POCL = "PoCL"


def workarounds_for(platform: str, is_cpu: bool) -> frozenset[CpuDriver]:
    """For an OpenCL device of the platform of this name."""
    is_there = {CpuDriver.INTEL: "Intel" in platform, CpuDriver.POCL: platform == "Portable Computing Language"}
    return frozenset(driver for driver in CpuDriver if is_cpu and is_there[driver])


@dataclass(frozen=True)
class Target:
    """By default, an unknown OpenCL device that has all that cannot be emulated."""

    name: str = "the target"
    is_native: bool = False
    """Whether we generate its machine code and run its groups ourselves, so that no driver's limits apply."""
    is_checked: bool = False
    """Whether native code checks its own accesses, barriers and divisions."""
    takes_report: bool = False
    """Whether OpenCL kernels take a last argument, in which they tell of a failed assertion."""
    is_cuda: bool = False
    """Whether CUDA launches its PTX, rather than NVIDIA's OpenCL driver."""
    cpu: str = ""
    cpu_features: str = ""
    """LLVM's name for the processor and for its instruction sets, where we generate the code."""

    vector_bytes: int = 64
    """Where the CPU is not known: code for the widest loses little on narrower ones, but not the other way round."""
    vector_registers: int = 16
    masked_accesses: bool = False
    """Whether code may use `llvm.masked.*`, which SPIR-V and OpenCL C cannot spell."""
    gathers: bool = False
    """Whether gathers and scatters are instructions that are worth using."""
    most_lanes: int = 16
    """The longest vector that code may have. OpenCL's is 16; LLVM splits one that exceeds a register."""
    warp_size: int = 32
    warp_shuffles: bool = False
    """Whether code may use NVIDIA's shuffles and barriers within a warp (`spmd.warps`)."""
    compute_unit: ComputeUnit = ComputeUnit()  # noqa: RUF009 (a tuple)

    doubles: bool = True
    halves: bool = False
    """Without them, half precision is emulated."""
    long_atomics: bool = True
    images: bool = True
    address_bits: int | None = None
    """None for the module's own."""

    workarounds: frozenset[CpuDriver] = frozenset(CpuDriver)
    """The drivers whose faults the code must avoid. An unknown device may have any of them."""

    @property
    def sub_group_size(self) -> int:
        """Where sub-groups are ours, and not a driver's."""
        return self.warp_size if self.warp_shuffles else 1

    @property
    def threads_may_leave(self) -> bool:
        """Whether barriers and shuffles do not wait for threads that have ended, as NVIDIA's do not."""
        return self.warp_shuffles

    def has(self, cpu_feature: str) -> bool:
        return f"+{cpu_feature}" in self.cpu_features.split(",")
