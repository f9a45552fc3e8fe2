"""Program-scope variables, which keep their values between launches and are shared by all kernels of a program."""

from irpasses.ir import Function, GlobalVariable, Module, Space
from irpasses.ir.walks import reachable


def is_program_variable(variable: GlobalVariable) -> bool:
    return variable.space == Space.GLOBAL and not variable.is_constant and variable.initializer is not None


def exported_variables(module: Module) -> list[GlobalVariable]:
    return [own for own in module.globals.values() if is_program_variable(own) and not own.is_discardable]


def program_variables_of(module: Module, kernel: Function) -> tuple[str, ...]:
    """Those that it reaches, through functions and initialisers."""
    symbols = {symbol.name: symbol for symbol in module.symbols()}
    names = reachable([kernel.name], lambda name: symbols[name].references())
    return tuple(name for name in names if name in module.globals and is_program_variable(module.globals[name]))
