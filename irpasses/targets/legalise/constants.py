"""Constants that neither OpenCL C 1.2 nor SPIR-V without generic pointers can hold where LLVM has them."""

from irpasses.ir import Builder, Function, GlobalVariable, Module, Space, Value
from irpasses.ir.edit import expand_constants
from irpasses.ir.pointers import is_alloca
from irpasses.ir.symbols import remove_unused
from irpasses.ir.types import space_of
from irpasses.ir.walks import reachable
from irpasses.transforms.retype import renumber

MAX_TABLE_BYTES = 16 << 10


def move_constants(module: Module) -> None:
    """OpenCL C 1.2 has constants only in constant memory."""
    _move(module, [v for v in module.globals.values() if v.space not in (Space.LOCAL, Space.CONSTANT)], Space.CONSTANT)


def copy_tables(module: Module) -> None:
    """An address is a number that only the running kernel knows, so each item fills in its own copy of a table of them.

    @names = constant [@a, @b]; load @names[i]    =>    names = alloca; store [@a, @b], names; load names[i]
    """
    tables = {name: variable for name, variable in module.globals.items() if _is_table(module, variable)}
    if tables:
        _move(module, [*tables.values()], Space.PRIVATE)
        for kernel in module.kernels():
            _fill_in(kernel, tables)
        remove_unused(module, tables)


def _is_table(module: Module, variable: GlobalVariable) -> bool:
    targets = variable.references()
    is_small = bool(targets) and module.layout.size_of(variable.value_type) <= MAX_TABLE_BYTES
    return is_small and variable.is_constant and all(name in module.globals for name in targets)


def _fill_in(kernel: Function, tables: dict[str, GlobalVariable]) -> None:
    def tables_in(user: Function | GlobalVariable) -> list[GlobalVariable]:
        return [tables[name] for name in user.references() if name in tables]

    used, builder = reachable(tables_in(kernel), tables_in), Builder.at_entry(kernel)
    for table in used:
        assert table.initializer
        builder.store(table.initializer, table.ref, int(table.placement.get("align", 1)))
    expand_constants(kernel)
    builder = Builder.at_entry(kernel)
    kernel.replace_uses({t.ref: builder.alloca(t.value_type, "table", int(t.placement.get("align", 1))) for t in used})


def _move(module: Module, variables: list[GlobalVariable], home: Space) -> None:
    """Whatever could point to them becomes generic."""
    left = {variable.space for variable in variables}
    if not left:
        return
    homes: dict[Value, int] = {v.ref: home if v in variables else v.space for v in module.globals.values()}
    for kernel in module.kernels():
        roots: list[Value] = [*kernel.arguments, *filter(is_alloca, kernel.instructions())]
        homes.update((root, space) for root in roots if (space := space_of(root.type)) is not None)
    renumber(module, lambda space: Space.GENERIC if space in left else space, homes)
