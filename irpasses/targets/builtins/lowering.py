"""Reduces every builtin that a self-contained kernel uses to the core."""

import re

from irpasses.ir import Call, Function, Instruction, Module
from irpasses.ir.code import Code, Term, rewrite
from irpasses.ir.dead_code import erase_dead
from irpasses.ir.names import qualified_name
from irpasses.ir.numbers import HALF, lanes_of
from irpasses.ir.types import scalar_of
from irpasses.passes import Form
from irpasses.spmd.builtins import CHECK_PREFIX, FAILURE
from irpasses.spmd.geometry import query_of
from irpasses.spmd.mangling import parameters_of
from irpasses.spmd.overloads import has_overloads, tested_space
from irpasses.spmd.warps import SHUFFLE, WARP_BARRIER
from irpasses.targets.builtins import arithmetic, atomics, conversions, groups, images, library, printing
from irpasses.targets.builtins.refusals import refusal_of_call
from irpasses.targets.builtins.rules import Rule, Site
from irpasses.targets.features import Unsupported
from irpasses.targets.inlining import required_size

_PARTS = (library, arithmetic, conversions, atomics, groups, images, printing)
_RULES: list[tuple[re.Pattern[str], Rule]] = [rule for part in _PARTS for rule in part.TABLE]
_NAMES_ITS_LANES = re.compile(r"(?:convert_[a-z]+|vloada?(?:_half)?)(\d+)")
_OVERLOADED_TYPES = re.compile(r"(?:\.(?:v\d+)?(?:[if]|bf|p)\d+)+$")
_KEPT_NATIVELY = re.compile(
    r"llvm\.(?:(?:vector|experimental\.noalias)\..*|stepvector|prefetch|assume|ptrmask|is\.fpclass|fpto[su]i\.sat"
    r"|[su](?:min|max|cmp|(?:add|sub|mul)\.(?:sat|with\.overflow))|abs|ct(?:pop|lz|tz)|fsh[lr]|bswap|bitreverse"
    r"|fma|fabs|sqrt|copysign|floor|ceil|trunc|rint|m(?:in|ax)num)"
)


def lower_builtins(module: Module, kernel: Function, form: Form) -> None:
    def lower(code: Code, instruction: Instruction) -> Term | None:
        if instruction.opcode == "frem":
            return library.library("fmod", *map(code.term, instruction.operands))
        return _lower_call(code, instruction, form) if isinstance(instruction, Call) else None

    for block in kernel.blocks:  # no driver can trap, so after a trap or a failed assertion the item ends
        if form != "native" and block.terminator.opcode == "unreachable" and any(isinstance(i, Call) for i in block):
            block.terminator.opcode = "ret"
    rewrite(module, kernel, lower)
    erase_dead(kernel)


def _lower_call(code: Code, call: Call, form: Form) -> Term | None:
    symbol = call.callee
    if query_of(call) or tested_space(code.module, call) is not None:
        call.attributes["memory"] = "(none)"
        return None
    if symbol.startswith("llvm.") and has_overloads(symbol):
        return None
    if (form == "ptx" and symbol.startswith("llvm.nvvm.")) or (form == "cl" and symbol in (SHUFFLE, WARP_BARRIER)):
        return None
    if not symbol:
        raise Unsupported(
            "a call through a pointer, or inline assembly, cannot run on an OpenCL device",
            "call functions by name",
            lambda instruction: isinstance(instruction, Call) and not instruction.callee,
        )
    name = _OVERLOADED_TYPES.sub("", symbol) if symbol.startswith("llvm.") else qualified_name(symbol)
    if form == "native" and _is_kept_natively(code, call, name):
        return None
    if symbol in code.module.functions and code.module.functions[symbol].is_declaration:
        for pattern, rule in _RULES:
            if match := pattern.fullmatch(name):
                site = Site(code, call, match, form)
                if _is_reshaped(call, name):
                    raise site.refuse("has vectors that a CPU's ABI has reshaped", "compile the source for spir64")
                return rule(site)
    raise refusal_of_call(symbol)


def _is_kept_natively(code: Code, call: Call, name: str) -> bool:
    if name.startswith("llvm.masked."):  # unless the items are still to be vectorised
        return required_size(code.module, code.function) == [1, 1, 1]
    return name.startswith((FAILURE, CHECK_PREFIX)) or (
        bool(_KEPT_NATIVELY.fullmatch(name)) and scalar_of(call.type) != HALF
    )


def _is_reshaped(call: Call, name: str) -> bool:
    """Whether a vector is passed or returned as a scalar, or in memory."""
    pairs = zip(parameters_of(call.callee), call.arguments, strict=False)
    if any(
        not declared.is_pointer and declared.lanes > 1 and declared.lanes != lanes_of(a.type) for declared, a in pairs
    ):
        return True
    named = _NAMES_ITS_LANES.match(name)
    lanes = int(named[1]) if named else lanes_of(call.arguments[0].type) if name == "ilogb" else None
    return lanes not in (None, lanes_of(call.type)) or any("sret" in passing for passing in call.argument_attributes)
