"""The memory that a pointer's root stands for, as the source knows it."""

from irpasses.checks.report import Variable
from irpasses.ir import Argument, ArrayType, Function, GlobalRef, Instruction, Module, Space, StructType, Type, Value
from irpasses.ir.pointers import allocated_type
from irpasses.ir.text.tokens import byval_type
from irpasses.ir.types import space_of
from irpasses.scopes.variables import name_and_place, source_name


def variable_at(module: Module, kernel: Function, root: Value) -> Variable | None:
    """None if `root` is not the start of memory whose size is known, now or at the launch."""
    if isinstance(root, Argument) and root in kernel.arguments:
        position = kernel.arguments.index(root)
        if held := byval_type(module, root):
            return _of_type(module, root.name, "private", held)
        return Variable(root.name, "local" if space_of(root.type) == Space.LOCAL else "global", argument=position)
    if isinstance(root, GlobalRef) and (symbol := module.globals.get(root.name)) and symbol.initializer:
        is_constant = symbol.is_constant or symbol.space == Space.CONSTANT
        space = "local" if symbol.space == Space.LOCAL else "constant" if is_constant else "global"
        return _of_type(module, _name_of(module, root.name), space, symbol.value_type)
    if isinstance(root, Instruction) and root.opcode == "alloca" and (type_ := allocated_type(root)):
        return _of_type(module, name_and_place(module, kernel, root)[0], "private", type_)
    return None


def _name_of(module: Module, symbol: str) -> str:
    fields = module.metadata.fields
    described = fields(fields(module.globals[symbol].metadata.get("dbg", "")).get("var", ""))
    return described.get("name") or source_name(symbol)


def _of_type(module: Module, name: str, space: str, type_: Type) -> Variable:
    size, shape = module.layout.size_of(type_), []
    while isinstance(type_, ArrayType):
        shape.append(type_.count)
        type_ = type_.element
    return Variable(name or "(unnamed)", space, size, module.layout.size_of(type_) or 1, tuple(shape))


def stored_size(module: Module, type_: Type) -> int:
    """The bytes that an access touches, which for three lanes are fewer than the type takes up."""
    layout = module.layout
    return layout.size_of(type_) if isinstance(type_, ArrayType | StructType) else -(-layout.bits_of(type_) // 8)
