"""The instructions and functions that work on each lane by itself, and so have a form for any number of lanes."""

import re

from irpasses.analysis.effects import CallKind, kind_of
from irpasses.ir import Attributes, Builder, Call, Instruction, Module, Type, Value, VectorType, int_value
from irpasses.ir.instructions import BINARY, CASTS, COMPARISONS, DIVISIONS
from irpasses.ir.names import qualified_name
from irpasses.ir.numbers import lanes_of
from irpasses.ir.types import scalar_of
from irpasses.spmd.mangling import mangle, parameters_of

LANEWISE = frozenset({*BINARY, *CASTS, *COMPARISONS, "select", "fneg", "freeze"})
_INTRINSIC = re.compile(
    r"(llvm\.(?:fpbuiltin\.(?!ldexp|sincos)\w+|fmuladd|fma|fabs|sqrt|[su](?:min|max)|abs|minnum|maxnum|copysign|floor|ceil"
    r"|trunc|rint|round|ctpop|ctlz|cttz|exp2?|log(?:2|10)?|sin|cos|pow|fsh[lr]|bswap|[su](?:add|sub)\.sat|is\.fpclass))"
    r"\.(?:v\d+)?([if]\d+)"
)
_LIBRARY = re.compile(
    r"(?:__spirv_ocl_|(?!__))(?!.*(?:length|distance|normalize|cross|select|shuffle|upsample|nan))\w+"
)


def may_trap(instruction: Instruction) -> bool:
    """Whether it is a division that is undefined for some operands."""
    return instruction.opcode in DIVISIONS and int_value(instruction.rhs) in (None, 0, -1)


def is_option(module: Module, call: Call, position: int) -> bool:
    """Whether an argument is a constant that says how an intrinsic works, and is the same for any number of lanes."""
    parameters = module.functions[call.callee].arguments if call.callee in module.functions else []
    return position < len(parameters) and "immarg" in parameters[position].attributes


def symbol_with_lanes(module: Module, call: Call, count: int) -> str | None:
    """The overload of the callee for `count` lanes, if it has one."""
    if intrinsic := _INTRINSIC.fullmatch(call.callee):
        return f"{intrinsic[1]}.{f'v{count}' * (count > 1)}{intrinsic[2]}"
    name, parameters = qualified_name(call.callee), parameters_of(call.callee)
    if not (parameters and _LIBRARY.fullmatch(name) and kind_of(module, call) is CallKind.PURE):
        return None
    if any(parameter.is_pointer or parameter.lanes != lanes_of(call.type) for parameter in parameters):
        return None
    return mangle(name, [parameter._replace(lanes=count) for parameter in parameters])


def call_with_lanes(module: Module, builder: Builder, call: Call, arguments: list[Value], count: int) -> Call | None:
    if not (symbol := symbol_with_lanes(module, call, count)):
        return None
    result: Type = VectorType(count, scalar_of(call.type)) if count > 1 else scalar_of(call.type)
    types = [argument.type for argument in arguments]
    callee = module.declare(symbol, result, types, "nounwind", "willreturn", "memory(none)")
    for position in (position for position in range(len(types)) if is_option(module, call, position)):
        callee.arguments[position].attributes["immarg"] = ""
    twin = builder.call(callee, arguments)
    twin.flags, twin.attributes = call.flags, Attributes(call.attributes)
    return twin
