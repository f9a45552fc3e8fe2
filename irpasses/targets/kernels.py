"""Passes of the back ends, which work on each kernel so that a refusal can name it."""

from abc import abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager

from irpasses.ir import Function, Instruction, Module
from irpasses.ir.code import Code, Term, rewrite
from irpasses.ir.symbols import remove_unused
from irpasses.passes import Pass
from irpasses.targets.features import Unsupported


@contextmanager
def working_on_kernel(kernel: Function) -> Iterator[None]:
    try:
        yield
    except Unsupported as refusal:
        refusal.kernel = kernel.name
        raise


class KernelPass(Pass):
    def apply(self, module: Module) -> None:
        for kernel in module.kernels():
            with working_on_kernel(kernel):
                self.apply_to(module, kernel)

    @abstractmethod
    def apply_to(self, module: Module, kernel: Function) -> None: ...


class InstructionPass(KernelPass):
    def apply_to(self, module: Module, kernel: Function) -> None:
        rewrite(module, kernel, self.replacement)

    @abstractmethod
    def replacement(self, code: Code, instruction: Instruction) -> Term | None:
        """As the rule of `ir.code.rewrite`."""


class DropUnused(Pass):
    """Delete the symbols that no kernel uses."""

    name = "drop-unused"

    def apply(self, module: Module) -> None:
        kernels = module.kernels()
        remove_unused(module, [symbol.name for symbol in module.symbols() if symbol not in kernels])
