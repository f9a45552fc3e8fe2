"""What a pass is, and what it may know about the run."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import ClassVar, Literal, NamedTuple

from irpasses.hardware.register_files import DEFAULT_GPU
from irpasses.hardware.target import Target
from irpasses.ir import Module

Device = Literal["any", "cpu", "gpu"]
Form = Literal["ll", "bc", "spirv", "ptx", "cl", "native"]


@dataclass(frozen=True)
class Options:
    device: Device = "any"
    """The kind of device to tune for."""
    target: Target = Target()  # noqa: RUF009 (it is frozen)
    schedule: str = ""
    """The choices of tuning that are made already, as `tuning.schedule.Schedule` prints them."""
    group_size: tuple[int, ...] | None = None
    """The group size to tune for, in SYCL's order. Named kernels stay right at every size."""
    distinct_arrays: bool = False
    """Whether entry points may assume that no array which they write overlaps another argument."""
    single_dimensions: int = 0
    """In how many dimensions, from x on, the launches have just one group. A native entry point may leave those out."""
    tuned_kernel: str | None = None
    """The only kernel to tune; all of them if None."""
    with_rivals: bool = False
    """Whether to add entry points that are not estimated to gain, for a runtime that times them."""
    strided_accessors: bool = False
    """Whether each global accessor of our header takes its strides, in elements, after its shape."""
    for_dpcpp: bool = False
    """Whether DPC++'s runtime launches the result: it knows no further entry points, but takes run-time `alloca`s."""
    gpu: str = DEFAULT_GPU
    """The Intel GPU whose register file ESIMD pins must fit."""
    whole_program: bool = False
    """Whether the module holds all of a program's device code, so that no other file calls its functions."""
    address_map: str | None = None
    """The numbering of address spaces to write, a key of `addrspace.maps.MAPS`; the input's if None."""
    form: Form = "ll"
    """What the back end writes, while its passes run."""


class Remark(NamedTuple):
    place: str
    pass_name: str
    message: str

    def __str__(self) -> str:
        return f"{self.place}: remark: {self.message} [{self.pass_name}]"


@dataclass
class Pass(ABC):
    """One rewrite of a module. The first line of its docstring is what `--list-passes` shows."""

    name: ClassVar[str]
    options: Options = field(default_factory=Options)
    remarks: list[Remark] = field(default_factory=list)

    @classmethod
    def is_wanted(cls, options: Options) -> bool:
        return True

    @abstractmethod
    def apply(self, module: Module) -> None: ...

    def remark(self, place: str, message: str) -> None:
        self.remarks.append(Remark(place, self.name, message))
