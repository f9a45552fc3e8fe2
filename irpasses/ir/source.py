"""Where IR came from in the user's source, as well as debug info can tell."""

from irpasses.ir.instructions import Instruction
from irpasses.ir.module import Function, Module
from irpasses.ir.names import demangle

_LIBRARY_FILES = ("/sycl/", "sycl_lower", "/include/c++/", "/libcxx/")


def display_name(symbol: str) -> str:
    return demangle(symbol).removeprefix("typeinfo name for ").replace("sycl::_V1::", "sycl::")


def place_of(module: Module, function: Function | None = None, instruction: Instruction | None = None) -> str:
    """`file:line:col` with debug info; else the file and the function."""
    node = (instruction and instruction.metadata.get("dbg")) or (function and function.metadata.get("dbg"))
    if node:
        return place_of_node(module, node)
    return f"{module.source_filename}: in '{display_name(function.name)}'" if function else module.source_filename


def place_of_node(module: Module, node: str) -> str:
    """The place of a debug location, variable or scope. Code inlined from a library is placed at its call."""
    metadata = module.metadata
    fields = metadata.fields(node)
    file = fields.get("file") or metadata.fields(fields.get("scope", "")).get("file", "")
    name = metadata.fields(file).get("filename", module.source_filename)
    if "inlinedAt" in fields and (fields.get("line", "0") == "0" or any(part in name for part in _LIBRARY_FILES)):
        return place_of_node(module, fields["inlinedAt"])
    return ":".join([name, *(fields[key] for key in ("line", "column") if key in fields)])
