"""Undoes DPC++'s own lowering, which cannot be switched off."""

import re
from collections import defaultdict

from irpasses.analysis.effects import is_group_barrier
from irpasses.analysis.flat import GROUP_SCOPE
from irpasses.errors import LoweringError
from irpasses.ir import Builder, Call, Function, GlobalRef, GlobalVariable, Instruction, Module, Space, Value
from irpasses.ir.pointers import address_root
from irpasses.ir.source import place_of
from irpasses.ir.symbols import remove_unused
from irpasses.ir.text.tokens import passed_type
from irpasses.ir.values import integer, is_undefined
from irpasses.ir.walks import reachable
from irpasses.passes import Pass
from irpasses.scopes.variables import make_variables
from irpasses.spmd.geometry import LINEAR_LOCAL_ID

SHADOW = re.compile(r"(WGCopy|ArgShadow)(\.\d+)*")
"""The local variables through which DPC++'s leader hands its own to the items."""


class RaiseLowered(Pass):
    """Read DPC++'s lowered group code as its leader runs it, and make its variables plain again.

    barrier; if (local_index == 0) { @x = 1; @WGCopy = tmp }; barrier; tmp = @WGCopy    =>    x = 1
    """

    name = "raise-lowered"

    def apply(self, module: Module) -> None:
        group_functions = [function for function in module.definitions() if GROUP_SCOPE in function.metadata]
        if not group_functions or not any(map(_is_group_variable, module.globals.values())):
            return
        owners: dict[str, list[str]] = defaultdict(list)
        for symbol in module.symbols():
            for name in dict.fromkeys(symbol.references()):
                owners[name].append(symbol.name)
        raised: list[str] = []
        for function in group_functions:
            # Only in these is a local global known to be a variable that dies with the call.
            if function.is_kernel or function.name in owners[LINEAR_LOCAL_ID]:
                own = [
                    module.globals.get(name) for name in dict.fromkeys(function.references()) if len(owners[name]) == 1
                ]
                variables = [variable for variable in own if variable and _is_group_variable(variable)]
                _follow_leader(module, function)
                made = make_variables(function, [v for v in variables if not SHADOW.fullmatch(v.name)])
                _restore_result(module, function, made)
                raised += (variable.name for variable in variables)
        remove_unused(module, raised)


def _is_group_variable(variable: GlobalVariable) -> bool:
    is_plain = variable.initializer and is_undefined(variable.initializer) and not variable.attributes
    return variable.space == Space.LOCAL and variable.linkage in ("internal", "private") and bool(is_plain)


def _follow_leader(module: Module, function: Function) -> None:
    doomed: set[Instruction] = set()
    zeros: dict[Value, Value] = {}
    for instruction in function.instructions():
        names = [operand.name for operand in instruction.operands if isinstance(operand, GlobalRef)]
        if instruction.opcode == "load" and names == [LINEAR_LOCAL_ID]:
            zeros[instruction] = integer(instruction.type, 0)
            doomed.add(instruction)
        elif any(map(SHADOW.fullmatch, names)) or is_group_barrier(module, instruction):
            doomed.add(instruction)
        elif (
            instruction.opcode == "store"
            and instruction.stored_value in doomed
            and instruction.stored_value not in zeros
        ):
            doomed.add(instruction)  # the second half of a copy back from a shadow
    function.replace_uses(zeros)
    function.erase(doomed)


def _restore_result(module: Module, function: Function, variables: list[Instruction]) -> None:
    """C++ builds a returned variable in the caller's object. DPC++ moves it to local memory, and so returns nothing."""
    result = next((argument for argument in function.arguments if "sret" in argument.attributes), None)
    if not result:
        return
    writing = {
        instruction.block
        for instruction in function.instructions()
        if (instruction.opcode == "store" and address_root(instruction.pointer) is result)
        or (isinstance(instruction, Call) and result in map(address_root, instruction.arguments))
    }
    entry = [block for block in function.blocks[:1] if block not in writing]
    without_result = reachable(entry, lambda block: (after for after in block.successors if after not in writing))
    if not any(block.terminator.opcode == "ret" for block in without_result):
        return
    returned = passed_type(module, result.attributes, "sret")
    candidates = [variable for variable in variables if variable.element_type == returned]
    left_global = [v for v in module.variables_of(function) if _is_group_variable(v) and v.value_type == returned]
    if len(candidates) > 1 or left_global or (candidates and writing):
        raise LoweringError(
            "DPC++'s own lowering has lost which group variable this function returns",
            "build through sycl-lower-cc, or return a copy, as in 'return T(variable);'",
            place_of(module, function),
        )
    for variable in candidates:
        for cast in function.users()[variable]:
            function.replace_uses({cast: Builder(cast).cast("addrspacecast", result, cast.type)})
