"""Edits that replace or delete the symbols of a module."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from irpasses.ir.module import SYMBOL, Function, Module
from irpasses.ir.names import spell, unquote
from irpasses.ir.types import ArrayType
from irpasses.ir.values import Aggregate, ConstantExpression, GlobalRef, Value
from irpasses.ir.walks import reachable


def substitute_globals(value: Value, replacements: Mapping[str, Value]) -> Value:
    """`value` with the globals of these names replaced, inside constants too."""
    if isinstance(value, GlobalRef):
        return replacements.get(value.name, value)
    if isinstance(value, Aggregate | ConstantExpression):
        return replace(value, operands=tuple(substitute_globals(part, replacements) for part in value.operands))
    return value


def substitute_in_body(function: Function, replacements: Mapping[str, Value]) -> None:
    for instruction in function.instructions():
        instruction.operands = [substitute_globals(operand, replacements) for operand in instruction.operands]


def redirect(function: Function, targets: Mapping[str, GlobalRef]) -> None:
    """Make `function` mention `targets` in place of the symbols they are listed under. Does not parse the body."""
    if function.body_text is None:
        substitute_in_body(function, targets)
    else:
        function.body_text = SYMBOL.sub(
            lambda match: str(targets.get(unquote(match[1] or ""), match[0])), function.body_text
        )


def redirect_initializers(module: Module, replacements: Mapping[str, Value]) -> None:
    for variable in module.globals.values():
        variable.initializer = variable.initializer and substitute_globals(variable.initializer, replacements)


def remove_unused(module: Module, candidates: Iterable[str]) -> None:
    """Delete those of `candidates` that no other symbol leads to."""
    doomed = set(candidates)
    symbols = {symbol.name: symbol for symbol in module.symbols()}
    elsewhere = [*module.verbatim, *(text for text in module.metadata.nodes.values() if "@" in text)]
    doomed -= {unquote(name) for text in elsewhere for name in SYMBOL.findall(text)}
    roots = [name for name in symbols if name not in doomed]
    doomed.difference_update(reachable(roots, lambda name: doomed.intersection(symbols[name].references())))
    for name in doomed:
        module.functions.pop(name, None)
        module.globals.pop(name, None)
    unused_comdats = {f"${spell(name)}" for name in doomed}
    unused_comdats -= {symbol.placement.get("comdat", "")[1:-1] for symbol in module.symbols()}
    module.verbatim = [line for line in module.verbatim if line.rpartition(" = comdat")[0] not in unused_comdats]


def keep_rows(module: Module, name: str, rows: Sequence[Value]) -> None:
    """Leave only `rows` in one of LLVM's tables, such as `llvm.used`. An empty table goes."""
    if not rows:
        del module.globals[name]
        return
    table = module.globals[name]
    table.value_type = ArrayType(len(rows), rows[0].type)
    table.initializer = Aggregate(table.value_type, tuple(rows))
