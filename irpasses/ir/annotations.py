"""What `[[clang::annotate("text", arguments...)]]` says of functions and global variables."""

from collections.abc import Collection
from typing import NamedTuple

from irpasses.ir.module import Module
from irpasses.ir.names import unquote
from irpasses.ir.symbols import keep_rows, remove_unused
from irpasses.ir.types import StructType
from irpasses.ir.values import Aggregate, Constant, Value, globals_in, int_value

TABLE = "llvm.global.annotations"


class Annotation(NamedTuple):
    symbol: str
    text: str
    arguments: tuple[Value, ...]
    place: str
    """`file:line` of the annotated declaration."""


def annotations(module: Module) -> list[Annotation]:
    return [_read(module, entry) for entry in _entries(module)]


def drop_annotations(module: Module, texts: Collection[str]) -> None:
    """Remove the annotations with these texts, which would else keep the address of their symbols taken."""
    entries = _entries(module)
    kept = tuple(entry for entry in entries if _read(module, entry).text not in texts)
    if len(kept) == len(entries):
        return
    table = module.globals[TABLE]
    mentioned = [module.globals[name] for name in table.references() if name in module.globals]
    mentioned += [module.globals[name] for data in mentioned for name in data.references() if name in module.globals]
    keep_rows(module, TABLE, kept)
    remove_unused(module, [data.name for data in mentioned if data.is_constant and data.linkage == "private"])


def _entries(module: Module) -> list[Aggregate]:
    table = module.globals.get(TABLE)
    rows = table.initializer.operands if table and isinstance(table.initializer, Aggregate) else ()
    return [row for row in rows if isinstance(row, Aggregate) and len(row.operands) >= 4]


def _read(module: Module, entry: Aggregate) -> Annotation:
    symbol, text, file, line, *rest = entry.operands
    arguments = _pointee(module, rest[0]) if rest else None
    return Annotation(
        next((ref.name for ref in globals_in(symbol)), ""),
        _string(module, text),
        _members(arguments) if arguments else (),
        f"{_string(module, file) or module.source_filename}:{int_value(line)}",
    )


def _pointee(module: Module, pointer: Value) -> Value | None:
    names = (ref.name for ref in globals_in(pointer))
    return next((module.globals[name].initializer for name in names if name in module.globals), None)


def _string(module: Module, pointer: Value) -> str:
    data = _pointee(module, pointer)
    return unquote(data.text).removesuffix("\0") if isinstance(data, Constant) and data.text.endswith('"') else ""


def _members(struct: Value) -> tuple[Value, ...]:
    if isinstance(struct, Aggregate):
        return struct.operands
    fields = struct.type.fields if isinstance(struct.type, StructType) else ()
    return tuple(Constant(field, "zeroinitializer") for field in fields)
