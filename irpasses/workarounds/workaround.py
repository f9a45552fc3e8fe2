"""What a workaround is."""

from abc import abstractmethod
from typing import ClassVar

from irpasses.analysis.flat import BEING_FINISHED
from irpasses.hardware.target import CpuDriver
from irpasses.ir import Function, Module
from irpasses.passes import Options, Pass


class Workaround(Pass):
    """A pass that keeps the meaning of the code, and runs only for a target that may have a driver which needs it."""

    needed_by: ClassVar[tuple[tuple[CpuDriver, str], ...]]
    """Each driver, with the versions in which the fault was seen."""

    @classmethod
    def is_wanted(cls, options: Options) -> bool:
        return any(driver in options.target.workarounds for driver, _ in cls.needed_by)

    def kernels(self, module: Module) -> list[Function]:
        """A back end answers for every kernel. IR output leaves those that this run did not lower as they came."""
        if self.options.form != "ll":
            return module.kernels()
        return [kernel for kernel in module.kernels() if kernel.attributes.string(BEING_FINISHED) is not None]


class KernelWorkaround(Workaround):
    def apply(self, module: Module) -> None:
        for kernel in self.kernels(module):
            self.apply_to(module, kernel)

    @abstractmethod
    def apply_to(self, module: Module, kernel: Function) -> None: ...
