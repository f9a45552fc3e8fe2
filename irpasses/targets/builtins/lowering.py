"""Reduces every builtin that a flat kernel uses to the core."""

import re

from irpasses.ir import Call, Function, Instruction, Module
from irpasses.ir.dead_code import erase_dead
from irpasses.ir.geometry import query_of
from irpasses.ir.names import qualified_name
from irpasses.ir.overloads import has_overloads, tested_space
from irpasses.ir.source import display_name
from irpasses.targets.builtins import arithmetic, atomics, conversions, groups, images, library, printing
from irpasses.targets.builtins.rules import DeviceForm, Rule, Site
from irpasses.targets.code import Code, Term, rewrite
from irpasses.targets.features import Unsupported, mentioning

_PARTS = (library, arithmetic, conversions, atomics, groups, images, printing)
_RULES: list[tuple[re.Pattern[str], Rule]] = [rule for part in _PARTS for rule in part.TABLE]
_OVERLOADED_TYPES = re.compile(r"(?:\.(?:v\d+)?(?:[if]|bf|p)\d+)+$")


def lower_builtins(module: Module, kernel: Function, form: DeviceForm) -> None:
    def lower(code: Code, instruction: Instruction) -> Term | None:
        if instruction.opcode == "frem":
            return library.library("fmod", *map(code.term, instruction.operands))
        return _lower_call(code, instruction, form) if isinstance(instruction, Call) else None

    for block in kernel.blocks:  # no device can trap, so after a trap or a failed assertion the item ends
        if block.terminator.opcode == "unreachable" and any(isinstance(i, Call) for i in block):
            block.terminator.opcode = "ret"
    rewrite(module, kernel, lower)
    erase_dead(kernel)


def _lower_call(code: Code, call: Call, form: DeviceForm) -> Term | None:
    symbol = call.callee
    if query_of(call) or tested_space(code.module, call) is not None:
        call.attributes["memory"] = "(none)"
        return None
    if symbol.startswith("llvm.") and has_overloads(symbol):
        return None
    if not symbol:
        raise Unsupported(
            "a call through a pointer, or inline assembly, cannot run on an OpenCL device",
            "call functions by name",
            lambda instruction: isinstance(instruction, Call) and not instruction.callee,
        )
    name = _OVERLOADED_TYPES.sub("", symbol) if symbol.startswith("llvm.") else qualified_name(symbol)
    if symbol in code.module.functions and code.module.functions[symbol].is_declaration:
        for pattern, rule in _RULES:
            if match := pattern.fullmatch(name):
                return rule(Site(code, call, match, form))
    raise Unsupported(
        f"'{display_name(symbol)}' is neither a known builtin nor a function that can be inlined",
        "define it in this module, or link its definition in first",
        mentioning(symbol),
    )
