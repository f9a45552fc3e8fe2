"""The calls that stand for checks, and those that keep a value from the optimiser until it is checked."""

from irpasses.ir import Builder, Call, Function, Instruction, Module, Value
from irpasses.ir.debug_info import VARIABLE
from irpasses.ir.pointers import address_root
from irpasses.spmd.builtins import CHECK_PREFIX

# Each of these has a routine of the same name.
BEGIN, ACCESS, ACQUIRE, ADVANCE, ARRIVE, DEPART, FORBID = (
    CHECK_PREFIX + name for name in ("begin", "access", "acquire", "advance", "arrive", "depart", "forbid")
)
# The next three give their first argument.
UNWRITTEN = CHECK_PREFIX + "unwritten"
"""Takes the address of a variable that may be read before it is written."""
DIVISOR = CHECK_PREFIX + "divisor"
SUBSCRIPT = CHECK_PREFIX + "subscript"
"""Takes an index and its extent."""
END_OF_ITEM = CHECK_PREFIX + "end_of_item"
"""The header calls it after each item of a logical range. It takes and gives nothing."""
IN_PORTABLE_IR = UNWRITTEN, DIVISOR, SUBSCRIPT, END_OF_ITEM


def hidden(module: Module, builder: Builder, marker: str, value: Value, *others: Value) -> Call:
    name = f"{marker}.{''.join(filter(str.isalnum, value.type.text))}"
    attributes = "nounwind", "willreturn", *["memory(none)"] * (marker != UNWRITTEN)
    call = builder.call(
        module.declare(name, value.type, [own.type for own in (value, *others)], *attributes), [value, *others]
    )
    if isinstance(root := address_root(value), Instruction) and VARIABLE in root.metadata:
        call.metadata[VARIABLE] = root.metadata[VARIABLE]  # the variable loses it on the way
    return call


def hide_addresses(module: Module, function: Function, addresses: list[Instruction]) -> None:
    calls: dict[Value, Instruction] = {own: hidden(module, Builder.after(own), UNWRITTEN, own) for own in addresses}
    function.replace_uses(calls, except_in=set(calls.values()))


def reveal(function: Function, *markers: str) -> list[Call]:
    """Take out the calls of these markers, and give them."""
    calls = [call for call in function.calls() if call.callee.startswith(markers)]
    function.replace({call: call.operands[0] for call in calls})
    return calls
