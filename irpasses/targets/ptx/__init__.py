"""PTX, through LLVM's back end. This module has what its launcher must know too, and imports no LLVM."""

from typing import Generic, NamedTuple, TypeVar

from irpasses.hardware.compute_unit import nvidia_unit
from irpasses.hardware.target import Target

INSTALL_EXTRA = "install the extra 'cuda': pip install 'sycl-lower[cuda]'"

PTX_VERSIONS = {70: 64, 75: 64, 80: 70, 86: 71, 87: 74, 89: 78, 90: 78, 100: 86, 103: 88, 110: 90, 120: 87, 121: 88}
"""For each architecture, the oldest version of PTX that has it. `sm_70` is the first with a memory model."""

LOCAL_ALIGNMENT = 128
"""Under CUDA a local argument is a 32-bit offset into dynamic shared memory, in units of so many bytes."""

VARIABLES_NOTE = b"// Bytes of dynamic shared memory for each kernel's variables: "
"""Opens the last line of PTX for CUDA, which goes on in JSON. Local arguments lie after those bytes."""


_Value = TypeVar("_Value")


class HiddenParameters(NamedTuple, Generic[_Value]):
    """What a kernel takes under CUDA, after its own parameters: six 32-bit numbers, and the report's address."""

    dimensions: _Value
    first_group_y: _Value
    first_group_z: _Value
    """A launch with more groups than a grid holds is split. These say where this grid starts."""
    groups_y: _Value
    groups_z: _Value
    offset_x: _Value
    report: _Value


def cuda_target(name: str, major: int, minor: int) -> Target:
    """A GPU of that compute capability. For one that LLVM does not know, the driver compiles older PTX."""
    known = [architecture for architecture in PTX_VERSIONS if architecture <= 10 * major + minor]
    cpu = f"sm_{max(known, default=min(PTX_VERSIONS))}"
    return Target(
        name,
        is_cuda=True,
        cpu=cpu,
        warp_shuffles=True,
        halves=True,
        images=False,
        compute_unit=nvidia_unit(major, minor),
        workarounds=frozenset(),
    )
