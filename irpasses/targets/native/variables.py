"""Program-scope variables have an object file of their own, so that the code of all kernels shares one copy."""

from irpasses.analysis.program_variables import exported_variables
from irpasses.ir import llvm
from irpasses.ir.symbols import remove_unused
from irpasses.ir.text.reader import parse
from irpasses.targets.native.machine import host_triple, object_of_text
from irpasses.targets.native.program import adapt_to_host, take_host_layout


def object_of_variables(text: str) -> bytes:
    """Defines the variables that a lowered module exports."""
    module = parse(text)
    exported = exported_variables(module)
    remove_unused(module, [symbol.name for symbol in module.symbols() if symbol not in exported])
    module.triple = host_triple()
    take_host_layout(module)
    adapt_to_host(module)
    return object_of_text(llvm.to_text(module))
