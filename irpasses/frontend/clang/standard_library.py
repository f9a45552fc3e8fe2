"""Fits the standard library's code to a device, which has neither exceptions nor recursion."""

import re

from irpasses.analysis.calls import CallGraph
from irpasses.ir import I32, VOID, Builder, Call, Function, Module, Space, integer, llvm, undef
from irpasses.ir.code import Code
from irpasses.ir.literals import literal
from irpasses.ir.names import qualified_name
from irpasses.ir.pointers import GENERIC
from irpasses.ir.source import place_of
from irpasses.ir.symbols import redirect, remove_unused
from irpasses.passes import Pass
from irpasses.spmd.builtins import ASSERT_FAIL
from irpasses.transforms.cloning import clone_function
from irpasses.transforms.inlining import mark_for_inlining

# Both libc++ and libstdc++ throw through functions of such names.
_THROWER = re.compile(r"std::(?:\w+::)*__throw_(\w+?)(?:_fmt)?")
_LIBRARY = ("std::", "__gnu_cxx::")
# libstdc++'s calls itself for a range wider than the engine's. Standard engines give 24 bits or more at a time.
_RECURSIVE, _DEPTH = "std::uniform_int_distribution::operator()", 2
_TOO_DEEP = "_ZSt19__throw_range_errorv"
_PLACE = re.compile(r"(.*?)(?::(\d+)(?::\d+)?)?", re.DOTALL)


class AdaptStandardLibrary(Pass):
    """Turn the standard library's throws into failed assertions at the user's line, and unroll its recursion.

    array.at(i)    =>    if (i >= size) __assert_fail("no std::out_of_range is thrown", "k.cpp", 12); array[i]
    """

    name = "adapt-standard-library"

    def apply(self, module: Module) -> None:
        for function in module.definitions():
            if _is_shallowly_recursive(function):
                _unroll(module, function)
        thrown = {name: exception for name in module.functions if (exception := _thrown_by(name))}
        if not thrown:
            return
        for name in thrown:
            declared = module.functions[name]
            declared.blocks, declared.keywords, declared.metadata = [], list(declared.convention), {}
            declared.placement.clear()
        _inline_library(module, list(thrown))
        for function in module.mentioning(thrown):
            for call in function.calls():
                if call.callee in thrown:
                    _fail(Code(module, function, call), call, thrown[call.callee])
        remove_unused(module, [*thrown, *(s.name for s in module.symbols() if s.is_discardable), *_declared(module)])


def _is_shallowly_recursive(function: Function) -> bool:
    name = function.name
    return "uniform_int" in name and _plain_name(name) == _RECURSIVE and name in function.references()


def _unroll(module: Module, function: Function) -> None:
    levels = [function, *(clone_function(module, function, function.name) for _ in range(_DEPTH))]
    too_deep = module.declare(
        f"{_TOO_DEEP}.{len(module.functions)}", function.return_type, function.signature.parameters
    )
    for level, inner in zip(levels, [*levels[1:], too_deep], strict=True):
        redirect(level, {function.name: inner.ref})


def _thrown_by(symbol: str) -> str | None:
    match = _THROWER.fullmatch(_plain_name(symbol)) if "__throw_" in symbol else None
    return match[1] if match else None


def _plain_name(symbol: str) -> str:
    return qualified_name(symbol).partition("[abi:")[0]


def _declared(module: Module) -> list[str]:
    """What the throwers alone may have needed: constructors of exceptions, their type info, the C++ runtime."""
    variables = [name for name, variable in module.globals.items() if variable.initializer is None]
    return [*variables, *(name for name, function in module.functions.items() if function.is_declaration)]


def _inline_library(module: Module, throwers: list[str]) -> None:
    """Each throw then has the line of its own caller."""
    graph = CallGraph(module)
    for name in graph.reaching(throwers) - graph.recursive():
        function = module.functions.get(name)
        if function and not function.is_declaration and _plain_name(name).startswith(_LIBRARY):
            mark_for_inlining(function)
    llvm.run_passes(module, ["always-inline"])


def _fail(code: Code, call: Call, exception: str) -> None:
    place = _PLACE.fullmatch(place_of(code.module, code.function, call))
    assert place
    condition, file = (
        literal(code, text.encode(errors="surrogateescape"), Space.GLOBAL).cast("addrspacecast", GENERIC).value
        for text in (f"no std::{exception} is thrown", place[1])
    )
    fail = code.module.declare(ASSERT_FAIL, VOID, [GENERIC, GENERIC, I32, GENERIC], "noreturn", "nounwind")
    Builder(call).call(fail, [condition, file, integer(I32, int(place[2] or 0)), condition])
    code.function.replace({call: undef(call.type)})
