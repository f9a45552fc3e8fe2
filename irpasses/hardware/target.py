"""The one description of a device, for passes and back ends alike."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Target:
    """By default, an unknown OpenCL device that has all that cannot be emulated."""

    name: str = "the target"
    is_native: bool = False
    """Whether we generate its machine code and run its groups ourselves, so that no driver's limits apply."""
    is_cuda: bool = False
    """Whether CUDA launches its PTX, rather than NVIDIA's OpenCL driver."""
    cpu: str = ""
    cpu_features: str = ""
    """LLVM's name for the processor and for its instruction sets, where we generate the code."""

    vector_bytes: int = 32
    vector_registers: int = 16
    masked_accesses: bool = False
    """Whether code may use `llvm.masked.*`, which SPIR-V and OpenCL C cannot spell."""
    warp_size: int = 32

    doubles: bool = True
    halves: bool = False
    """Without them, half precision is emulated."""
    long_atomics: bool = True
    images: bool = True
    address_bits: int | None = None
    """None for the module's own."""

    is_pocl: bool = False
    may_be_intel: bool = True
