"""How each target numbers the address spaces."""

from typing import NamedTuple

from irpasses.ir import Module, Space
from irpasses.ir.types import space_of

_SPIR = "i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
_NVPTX = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
_AMDGCN = (
    "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48"
    "-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
    "-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
)
_X86 = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"


class AddressMap(NamedTuple):
    numbers: tuple[int, int, int, int, int]
    """Of private, global, constant, local and generic memory: indexed by `Space`."""
    triple: str
    datalayout: str
    kernel_convention: str = "spir_kernel"

    @property
    def is_spir(self) -> bool:
        return self.triple.startswith("spir")

    def space_at(self, number: int) -> int:
        """What a pointer with this number is in SPIR. A number that several spaces share is generic."""
        spaces = [space for space in Space if self.numbers[space] == number]
        return spaces[-1] if spaces else number

    def mangled(self, space: int) -> str:
        """How clang writes `space` in a mangled name."""
        if self.triple.startswith("x86"):
            return f"CL{Space(space).name.lower()}"
        return f"AS{self.numbers[space]}" if self.numbers[space] else ""


MAPS = {
    "spir": AddressMap((0, 1, 2, 3, 4), "spir-unknown-unknown", f"e-p:32:32-{_SPIR}"),
    "spir64": AddressMap((0, 1, 2, 3, 4), "spir64-unknown-unknown", f"e-{_SPIR}"),
    "spirv64": AddressMap((0, 1, 2, 3, 4), "spirv64-unknown-unknown", f"e-{_SPIR}"),
    "nvptx64": AddressMap((0, 1, 4, 3, 0), "nvptx64-nvidia-nvcl", _NVPTX, "ptx_kernel"),
    "amdgcn": AddressMap((5, 1, 4, 3, 0), "amdgcn-amd-amdhsa", _AMDGCN, "amdgpu_kernel"),
    "flat": AddressMap((0, 0, 0, 0, 0), "x86_64-unknown-linux-gnu", _X86),
    "fake": AddressMap((0, 1, 2, 3, 4), "x86_64-unknown-linux-gnu", _X86),  # clang's -ffake-address-space-map
}


def map_name_of(module: Module) -> str:
    """The map that `module` is written in. Without a triple, that is SPIR's."""
    architecture = module.triple.partition("-")[0]
    if architecture.startswith("spir") or architecture in ("", "unknown"):
        return spir_name_for(module)
    if architecture.startswith(("nvptx", "amdgcn")):
        return "nvptx64" if architecture.startswith("nvptx") else "amdgcn"
    spaces = [variable.space for variable in module.globals.values()]
    spaces += [space_of(a.type) or 0 for function in module.functions.values() for a in function.arguments]
    return "fake" if any(spaces) else "flat"


def spir_name_for(module: Module) -> str:
    """The SPIR map whose pointers are as wide as those of `module`."""
    return "spir" if module.layout.index_type().bits == 32 else "spir64"
