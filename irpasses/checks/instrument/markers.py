"""The calls that stand for checks, and those that keep a value from the optimiser until it is checked."""

from irpasses.ir import Builder, Call, Function, Instruction, Module, Value
from irpasses.ir.debug_info import VARIABLE
from irpasses.ir.pointers import address_root
from irpasses.spmd.builtins import CHECK_PREFIX

# Each of these has a routine of the same name.
BEGIN, ACCESS, ACQUIRE, ARRIVE, DEPART, FORBID = (
    CHECK_PREFIX + name for name in ("begin", "access", "acquire", "arrive", "depart", "forbid")
)
# Each of these gives its first argument.
UNWRITTEN = CHECK_PREFIX + "unwritten"
"""Takes the address of a variable that may be read before it is written."""
DIVISOR = CHECK_PREFIX + "divisor"
SUBSCRIPT = CHECK_PREFIX + "subscript"
"""Of the header's accessors: takes an index, the extent and the dimension."""
IDENTITIES = UNWRITTEN, DIVISOR, SUBSCRIPT


def hidden(module: Module, builder: Builder, marker: str, value: Value) -> Call:
    name = f"{marker}.{''.join(filter(str.isalnum, value.type.text))}"
    attributes = "nounwind", "willreturn", *["memory(none)"] * (marker == DIVISOR)
    call = builder.call(module.declare(name, value.type, [value.type], *attributes), [value])
    if isinstance(root := address_root(value), Instruction) and VARIABLE in root.metadata:
        call.metadata[VARIABLE] = root.metadata[VARIABLE]  # the variable loses it on the way
    return call


def hide_addresses(module: Module, function: Function, addresses: list[Instruction]) -> None:
    calls: dict[Value, Instruction] = {own: hidden(module, Builder.after(own), UNWRITTEN, own) for own in addresses}
    function.replace_uses(calls, except_in=set(calls.values()))


def reveal(function: Function, *markers: str) -> list[Call]:
    """Replace the calls of these identities by their arguments, and give the calls."""
    calls = [call for call in function.calls() if call.callee.startswith(markers)]
    function.replace({call: call.arguments[0] for call in calls})
    return calls
