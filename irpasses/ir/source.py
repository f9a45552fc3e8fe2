"""Where IR came from in the user's source, as well as debug info can tell."""

from posixpath import commonprefix, join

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
    name = _path_of(module, file)
    if "inlinedAt" in fields and (fields.get("line", "0") == "0" or _is_library(name, module.source_filename)):
        return place_of_node(module, fields["inlinedAt"])
    return ":".join([name, *(fields[key] for key in ("line", "column") if key in fields)])


def _path_of(module: Module, file: str) -> str:
    """Clang splits an absolute path where it parts from the compiler's working directory."""
    metadata = module.metadata
    fields = metadata.fields(file)
    name, directory = fields.get("filename", module.source_filename), fields.get("directory", "")
    unit_files = (metadata.fields(unit).get("file", "") for unit in metadata.named.get("llvm.dbg.cu", ()))
    is_in_working_directory = any(metadata.fields(own).get("directory") == directory for own in unit_files)
    return name if is_in_working_directory else join(directory, name)


def _is_library(path: str, main_file: str) -> bool:
    """Folders that hold the user's own file say nothing, whatever they are called."""
    shared = commonprefix([path, main_file]).rpartition("/")[0]
    return path != main_file and any(part in path.removeprefix(shared) for part in _LIBRARY_FILES)
