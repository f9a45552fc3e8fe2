"""Where a group's variables live: small ones on the stack, where LLVM can make registers of them."""

from typing import NamedTuple

from irpasses.ir import Argument, Attributes, Builder, Function, Instruction, Module, Space, Type, Value
from irpasses.ir.edit import expand_constants
from irpasses.ir.layout import round_up
from irpasses.ir.pointers import allocated_type, is_alloca
from irpasses.targets.features import Unsupported
from irpasses.targets.native.interface import LOCAL_ARGUMENT_ALIGNMENT, SCRATCH_ALIGNMENT

_LARGEST_ON_STACK = 16 << 10
_STACK_BUDGET = 128 << 10
_CACHE_LINE = 64


class Scratch(NamedTuple):
    """Private variables come first, then local ones."""

    offsets: dict[Argument, int]
    """The kernel's new parameters, one for each variable, so that LLVM can tell them apart."""
    first_local: int
    size: int


class _Variable(NamedTuple):
    address: Value
    type: Type
    size: int
    align: int


def place_variables(module: Module, kernel: Function, uses_stack: bool) -> Scratch:
    variables = _variables(module, kernel)
    room, offsets, end, first_local = _STACK_BUDGET * uses_stack, dict[Argument, int](), 0, 0
    replacements: dict[Value, Value] = {}
    on_stack = set()
    for variable in sorted(variables, key=lambda variable: variable.size):
        if uses_stack and variable.size <= _LARGEST_ON_STACK and (room := room - variable.size) >= 0:
            on_stack.add(variable.address)
    builder = Builder.at_entry(kernel)
    for address, type_, size, align in variables:
        align = max(align, min(_CACHE_LINE, size & -size))
        if address not in on_stack:
            align = max(align, _CACHE_LINE)
            promises = Attributes(noalias="", align=f" {align}", dereferenceable=f"({max(size, 1)})")
            replacements[address] = parameter = Argument(address.type, "variable", promises)
            offsets[parameter] = round_up(end, align)
            end = offsets[parameter] + size + _CACHE_LINE  # the gap puts arrays of like sizes in different cache sets
            first_local = end if is_alloca(address) else first_local
        elif not is_alloca(address):
            replacements[address] = builder.cast("addrspacecast", builder.alloca(type_, align=align), address.type)
    kernel.replace(replacements)
    kernel.arguments += offsets
    return Scratch(offsets, first_local, round_up(end, LOCAL_ARGUMENT_ALIGNMENT))


def _variables(module: Module, kernel: Function) -> list[_Variable]:
    shared = [variable for variable in module.variables_of(kernel) if variable.space == Space.LOCAL]
    if shared:
        expand_constants(kernel)
    found = [_private(module, alloca) for alloca in kernel.instructions() if alloca.opcode == "alloca"]
    for variable in shared:
        type_ = variable.value_type
        align = max(int(variable.placement.get("align", 1)), module.layout.align_of(type_))
        found.append(_Variable(variable.ref, type_, module.layout.size_of(type_), align))
    if any(variable.align > SCRATCH_ALIGNMENT for variable in found):
        raise Unsupported(f"a variable is aligned to more than {SCRATCH_ALIGNMENT} bytes", "align it to fewer")
    return found


def _private(module: Module, alloca: Instruction) -> _Variable:
    type_ = allocated_type(alloca)
    if type_ is None:
        raise Unsupported("an array's size is known only at run time", "give it a constant size")
    return _Variable(alloca, type_, module.layout.size_of(type_), alloca.align or module.layout.align_of(type_))
