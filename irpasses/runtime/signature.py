"""What a call must know about a kernel. These are plain data, so that the cache can give them without LLVM."""

import re
from typing import Literal, NamedTuple

from irpasses.spmd.entries import TunedEntry
from irpasses.spmd.fields import Field

Kind = Literal["number", "global", "local", "image", "sampler", "struct", "unknown"]
NUMBER_TYPE = re.compile(r"(bool|u?char|u?short|u?int|u?long|half|bfloat|float|double)(2|3|4|8|16)?")


class Slot(NamedTuple):
    """One OpenCL argument."""

    path: str
    kind: Kind
    type: str = ""
    """The OpenCL name of the number or the element, `struct NAME`, or "" where unknown."""
    size: int = 0
    is_const: bool = False
    knows_sign: bool = True
    special_class: str = ""
    fields: tuple[Field, ...] = ()
    """Those of the element. For a struct that is passed whole, each of its numbers, without names."""
    needs_contiguous: bool = False
    """Whether the kernel reaches an accessor's elements without its strides too."""


class Signature(NamedTuple):
    symbol: str
    """The kernel's name in the IR."""
    names: tuple[str, ...]
    """Other names by which Python finds it, the best first."""
    slots: tuple[Slot, ...]
    dimensions: int | None = None
    is_hierarchical: bool = False
    required_size: tuple[int, ...] = ()
    """The only group size that it takes, as x, y and z."""
    local_bytes: int = 0
    private_bytes: int = 0
    variables: tuple[str, ...] = ()
    """The program-scope variables that it uses."""


class Front(NamedTuple):
    """A module after the passes that are the same for every device."""

    ir: str
    kernels: tuple[Signature, ...]
    seems_unusable: bool
    """Whether each kernel has something that back ends usually refuse."""

    @property
    def kernels_with_variables(self) -> list[str]:
        return [kernel.symbol for kernel in self.kernels if kernel.variables]


class Binary(NamedTuple):
    """Entry points as their back end has compiled them."""

    code: bytes
    entries: tuple[TunedEntry, ...]
