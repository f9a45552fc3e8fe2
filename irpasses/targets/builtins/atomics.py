"""Every spelling of an atomic operation or a fence, as LLVM's instruction."""

from typing import NamedTuple

from irpasses.ir import I1, I32, VOID, Instruction, StructType, Type
from irpasses.ir.code import Code, Term, nothing
from irpasses.ir.numbers import is_float
from irpasses.spmd.builtins import ATOMIC_OPERATIONS
from irpasses.targets.builtins.rules import Site, Table

TABLE = Table()
GROUP_SCOPE, DEVICE_SCOPE = 'syncscope("workgroup")', 'syncscope("device")'
SPIRV_ORDERS = {"seq_cst": 0x10, "acq_rel": 0x8, "release": 0x4, "acquire": 0x2}
_OPENCL_ORDERS = {0: "monotonic", 2: "acquire", 3: "release", 4: "acq_rel"}
_READING = {"release": "monotonic", "acq_rel": "acquire"}
_WRITING = {"acquire": "monotonic", "acq_rel": "release"}


class Ordering(NamedTuple):
    order: str = "monotonic"
    scope: tuple[str, ...] = (DEVICE_SCOPE,)
    """Empty for the whole system."""

    @property
    def is_within_group(self) -> bool:
        return any(word in "".join(self.scope) for word in ("group", "block", "wavefront", "singlethread"))

    @property
    def reading(self) -> str:
        """The order that is left for an access which only reads."""
        return _READING.get(self.order, self.order)

    @staticmethod
    def of(instruction: Instruction) -> "Ordering":
        scope = tuple(word for word in instruction.ordering if word.startswith("syncscope"))
        orders = set(instruction.ordering[len(scope) :]) - {"unordered", "monotonic"}
        order = "seq_cst" if "seq_cst" in orders else "acq_rel" if len(orders) > 1 else min(orders, default="monotonic")
        return Ordering(order, scope)


def spirv_ordering(scope: int, semantics: int) -> Ordering:
    order = next((order for order, bit in SPIRV_ORDERS.items() if semantics & bit), "monotonic")
    return Ordering(order, () if scope == 0 else (DEVICE_SCOPE,) if scope == 1 else (GROUP_SCOPE,))


def _opencl_ordering(order: int, scope: int) -> Ordering:
    return Ordering(_OPENCL_ORDERS.get(order, "seq_cst"), {2: (DEVICE_SCOPE,), 3: ()}.get(scope, (GROUP_SCOPE,)))


def _atomic(code: Code, opcode: str, type_: Type, ordering: tuple[str, ...], *operands: Term, flag: str = "") -> Term:
    instruction = code.builder.emit(opcode, type_, *(term.value for term in operands), flags=(flag,) if flag else ())
    instruction.ordering = ordering
    if opcode != "fence":
        held = type_ if opcode == "load" else operands[opcode != "store"].type
        instruction.align = code.module.layout.size_of(held)
    return code.term(instruction)


def fence(code: Code, ordering: Ordering) -> Term:
    if ordering.order == "monotonic":
        return nothing(code)
    return _atomic(code, "fence", VOID, (*ordering.scope, ordering.order))


def load(pointer: Term, type_: Type, ordering: Ordering) -> Term:
    return _atomic(pointer.code, "load", type_, (*ordering.scope, ordering.reading), pointer, flag="atomic")


def _store(pointer: Term, value: Term, ordering: Ordering) -> Term:
    order = _WRITING.get(ordering.order, ordering.order)
    return _atomic(pointer.code, "store", VOID, (*ordering.scope, order), value, pointer, flag="atomic")


def update(operation: str, pointer: Term, value: Term, ordering: Ordering) -> Term:
    words = (*ordering.scope, ordering.order)
    return _atomic(pointer.code, "atomicrmw", value.type, words, pointer, value, flag=operation)


def _compare_exchange(pointer: Term, expected: Term, desired: Term, ordering: Ordering) -> tuple[Term, Term]:
    """The old value, and whether it was replaced."""
    words = (*ordering.scope, ordering.order, ordering.reading)
    old, new = expected.encoding(), desired.encoding()
    pair = _atomic(pointer.code, "cmpxchg", StructType((old.type, I1)), words, pointer, old, new)
    return pair[0].cast("bitcast", expected.type), pair[1]


def _operation(name: str, site: Site, value: Term) -> str:
    if is_float(value.type):
        return name if name == "xchg" else f"f{name}"
    return f"u{name}" if name in ("min", "max") and site.is_unsigned() else name


@TABLE.rule(rf"__spirv_Atomic({'|'.join(ATOMIC_OPERATIONS)}|Load|Store|I(?:In|De)crement|CompareExchange)(?:Weak)?")
def _spirv(site: Site) -> Term:
    pointer, value = site.arguments[0], site.arguments[-1]
    ordering = spirv_ordering(site.constant(1, 0), site.constant(2, SPIRV_ORDERS["seq_cst"]))
    match site[1]:
        case "Load":
            return load(pointer, site.type, ordering)
        case "Store":
            return _store(pointer, value, ordering)
        case "IIncrement" | "IDecrement":
            return update("add", pointer, site.code.number(site.type, 1 if site[1] == "IIncrement" else -1), ordering)
        case "CompareExchange":
            return _compare_exchange(pointer, value, site.arguments[-2], ordering)[0]
    return update(ATOMIC_OPERATIONS[site[1]], pointer, value, ordering)


@TABLE.rule("atom(?:ic)?_(add|sub|xchg|min|max|and|or|xor|inc|dec|cmpxchg)")
def _opencl_1(site: Site) -> Term:
    pointer, *values = site.arguments
    if site[1] == "cmpxchg":
        return _compare_exchange(pointer, values[0], values[1], Ordering())[0]
    if not values:
        return update("add", pointer, site.code.number(site.type, 1 if site[1] == "inc" else -1), Ordering())
    return update(_operation(site[1], site, values[0]), pointer, values[0], Ordering())


@TABLE.rule(r"atomic_(init|load|store|exchange|fetch_\w+?|flag_\w+?|compare_exchange_(?:strong|weak))(?:_explicit)?")
def _opencl_2(site: Site) -> Term:
    name, (pointer, *values), code = site[1], site.arguments, site.code
    is_comparing = name.startswith("compare")
    first = 1 if name == "load" or name.startswith("flag") else 3 if is_comparing else 2
    ordering = _opencl_ordering(site.constant(first, 5), site.constant(first + 1 + is_comparing, 2))
    if is_comparing:
        old, replaced = _compare_exchange(pointer, values[0].load(values[1].type), values[1], ordering)
        values[0].store(old)
        return replaced.to(site.type)
    match name:
        case "init":
            return code.term(pointer.store(values[0]))
        case "load":
            return load(pointer, site.type, ordering)
        case "store" | "flag_clear":
            return _store(pointer, values[0] if name == "store" else code.number(I32, 0), ordering)
        case "flag_test_and_set":
            return update("xchg", pointer, code.number(I32, 1), ordering).test("ne", 0).to(site.type)
    operation = "xchg" if name == "exchange" else name.removeprefix("fetch_")
    return update(_operation(operation, site, values[0]), pointer, values[0], ordering)


@TABLE.rule("__spirv_MemoryBarrier")
def _spirv_fence(site: Site) -> Term:
    return fence(site.code, spirv_ordering(site.constant(0, 0), site.constant(1, SPIRV_ORDERS["seq_cst"])))


@TABLE.rule("(?:read_|write_)?mem_fence")
def _opencl_1_fence(site: Site) -> Term:
    # Programs rely on this to order global memory between groups, as it does on most devices.
    return fence(site.code, Ordering("acq_rel", (GROUP_SCOPE if site.constant(0, 3) == 1 else DEVICE_SCOPE,)))


@TABLE.rule("atomic_work_item_fence")
def _opencl_2_fence(site: Site) -> Term:
    return fence(site.code, _opencl_ordering(site.constant(1, 5), site.constant(2, 2)))


@TABLE.rule("get_fence")
def _fence_for(site: Site) -> Term:
    return site.code.number(site.type, 3)  # local and global, which is valid for any pointer
