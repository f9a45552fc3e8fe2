"""Atomic instructions as OpenCL has them: on integers of 32 and 64 bits, in global and local memory."""

from irpasses.ir import I32, VOID, Instruction, IntType, Space
from irpasses.ir.code import Code, Term, nothing
from irpasses.ir.instructions import ADDRESS_OPERAND
from irpasses.ir.numbers import bits_of
from irpasses.ir.types import space_of
from irpasses.passes import Form
from irpasses.spmd.builtins import ATOMIC_OPERATIONS
from irpasses.spmd.mangling import mangle
from irpasses.targets.builtins.arithmetic import combine
from irpasses.targets.builtins.atomics import SPIRV_ORDERS, Ordering, fence
from irpasses.targets.builtins.groups import GLOBAL_MEMORY, LOCAL_MEMORY
from irpasses.targets.builtins.library import parameter_for
from irpasses.targets.features import Unsupported, is_atomic

_NATIVE = {operation: name for name, operation in ATOMIC_OPERATIONS.items() if not name.endswith("EXT")}
_SPIRV_NAMES = {**_NATIVE, "load": "Load", "store": "Store", "cmpxchg": "CompareExchange"}


def _updated(operation: str, old: Term, operand: Term) -> Term:
    match operation:
        case "xchg":
            return operand
        case "nand":
            return ~(old & operand)
        case "uinc_wrap":
            return old.test("uge", operand).select(0, old + 1)
        case "udec_wrap":
            return (old.test("eq", 0) | old.test("ugt", operand)).select(operand, old - 1)
        case "usub_cond" | "usub_sat":
            return old.test("uge", operand).select(old - operand, old if operation == "usub_cond" else 0)
    return combine(f"s{operation}" if operation in ("min", "max") else operation, old, operand)


def lower_atomic(code: Code, atomic: Instruction, form: Form) -> Term | None:
    """Call a builtin for `atomic`, or loop on compare-and-exchange where OpenCL has none."""
    if atomic.opcode == "fence" and form == "spirv":
        ordering = Ordering.of(atomic)
        arguments = _scope(code, ordering), _semantics(code, ordering.order)
        return code.call("_Z21__spirv_MemoryBarrierii", VOID, *arguments, attributes=("convergent", "nounwind"))
    if atomic.opcode not in ADDRESS_OPERAND or not atomic.ordering:
        return None
    old = _perform(code, atomic, form)
    if atomic.opcode == "cmpxchg":
        return code.join(atomic.type, [old, old.test("eq", code.term(atomic.expected))])
    return old


def _perform(code: Code, atomic: Instruction, form: Form) -> Term:
    """Gives the value that the memory held."""
    operation = atomic.flags[-1] if atomic.opcode == "atomicrmw" else atomic.opcode
    values = list(map(code.term, atomic.operands))
    pointer, ordering = values.pop(ADDRESS_OPERAND[atomic.opcode]), Ordering.of(atomic)
    if space_of(pointer.type) in (Space.PRIVATE, Space.CONSTANT):
        return _unshared(atomic, operation, pointer, values)
    held = values[0].type if values else atomic.type
    if held.text not in ("i32", "i64", "float", "double"):
        raise Unsupported(f"OpenCL has no atomic operations on {held}", "use a type of 32 or 64 bits", is_atomic)
    word = IntType(bits_of(held))
    call = _spirv_call if form == "spirv" else _opencl_call
    if operation in _SPIRV_NAMES:
        result = call(operation, word, pointer, [value.encoding() for value in values], ordering)
        return nothing(code) if operation == "store" else result.cast("bitcast", held)

    def attempt(expected: Term) -> list[Term]:
        desired = _updated(operation, expected.cast("bitcast", held), values[0]).encoding()
        found = call("cmpxchg", word, pointer, [expected, desired], ordering)
        return [found.test("ne", expected), found]

    first = call("load", word, pointer, [], ordering._replace(order="monotonic"))
    return code.loop([first], attempt)[0].cast("bitcast", held)


def _unshared(atomic: Instruction, operation: str, pointer: Term, values: list[Term]) -> Term:
    if operation == "store":
        return pointer.code.term(pointer.store(values[0]))
    old = pointer.load(values[0].type if values else atomic.type)
    if operation == "cmpxchg":
        pointer.store(old.test("eq", values[0]).select(values[1], old))
    elif operation != "load":
        pointer.store(_updated(operation, old, values[0]))
    return old


def _builtin(name: str, word: IntType, unsigned: bool, pointer: Term, *arguments: Term, returns: bool = True) -> Term:
    space, is_spirv = f"AS{space_of(pointer.type)}", name.startswith("__spirv")
    address = parameter_for(word, unsigned)._replace(is_pointer=True, space=space, qualifiers="" if is_spirv else "V")
    values = [parameter_for(argument.type, unsigned and not is_spirv) for argument in arguments]
    symbol = mangle(name, [address, *values])
    return pointer.code.call(symbol, word if returns else VOID, pointer, *arguments, attributes=("nounwind",))


def _opencl_call(operation: str, word: IntType, pointer: Term, values: list[Term], ordering: Ordering) -> Term:
    """OpenCL 1.2 has only relaxed updates, so the rest is built from these and fences."""
    code = pointer.code
    name = {"load": "add", "store": "xchg"}.get(operation, operation.removeprefix("u"))
    if ordering.order != "acquire":
        fence(code, ordering)
    prefix, is_unsigned = "atomic" if word == I32 else "atom", operation not in ("min", "max")
    result = _builtin(f"{prefix}_{name}", word, is_unsigned, pointer, *values or [code.number(word, 0)])
    if ordering.order != "release":
        fence(code, ordering)
    return result


def _scope(code: Code, ordering: Ordering) -> Term:
    return code.int32(2 if ordering.is_within_group else 1 if ordering.scope else 0)


def _semantics(code: Code, order: str) -> Term:
    return code.int32(SPIRV_ORDERS[order] | LOCAL_MEMORY | GLOBAL_MEMORY if order in SPIRV_ORDERS else 0)


def _spirv_call(operation: str, word: IntType, pointer: Term, values: list[Term], ordering: Ordering) -> Term:
    code = pointer.code
    arguments = [_scope(code, ordering), _semantics(code, ordering.order)]
    if operation == "cmpxchg":
        arguments.append(_semantics(code, ordering.reading))
    name = f"__spirv_Atomic{_SPIRV_NAMES[operation]}"
    return _builtin(name, word, False, pointer, *arguments, *reversed(values), returns=operation != "store")
