"""Runs a back end's steps on each kernel, so that a refusal names the kernel."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from irpasses.ir import Function, Instruction, Module
from irpasses.ir.code import Code, Term, rewrite
from irpasses.ir.symbols import remove_unused
from irpasses.targets.features import Unsupported

Step = Callable[[Module, Function], object]


@contextmanager
def working_on_kernel(kernel: Function) -> Iterator[None]:
    try:
        yield
    except Unsupported as refusal:
        refusal.kernel = kernel.name
        raise


def for_each_kernel(module: Module, *steps: Step) -> None:
    for kernel in module.kernels():
        with working_on_kernel(kernel):
            for step in steps:
                step(module, kernel)


def each_instruction(rule: Callable[[Code, Instruction], Term | None]) -> Step:
    return lambda module, kernel: rewrite(module, kernel, rule)


def drop_unused(module: Module) -> None:
    remove_unused(module, [symbol.name for symbol in module.symbols() if symbol not in module.kernels()])
