"""What a kernel does with its arrays, beyond what the types of its parameters say."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from irpasses.analysis.calls import CallGraph
from irpasses.analysis.effects import CallKind, accesses_of, kind_of
from irpasses.frontend.clang.arguments import SOURCE_ARGUMENTS, element_fields
from irpasses.ir import Argument, ArrayType, Call, Function, Instruction, Module, PointerType, Value, int_value
from irpasses.ir.metadata import string_node
from irpasses.ir.names import unquote
from irpasses.ir.pointers import address_root, is_alloca
from irpasses.ir.types import Space, space_of
from irpasses.ir.walks import reachable
from irpasses.passes import Pass

NEEDS_CONTIGUOUS = "sycl-lower-needs-contiguous"
"""An attribute of the data argument of an accessor with strides, if the kernel also reaches elements without them."""
_SAME_ARRAY = ("getelementptr", "addrspacecast", "bitcast", "phi", "select")
_SCALING, _JOINING = ("mul", "shl"), ("add", "sub", "phi", "select")


class DescribeArrayUses(Pass):
    """Record which const arrays a kernel writes, and which accessors it takes for contiguous.

    k(const S *p) { p->mutable_count = 1; }    =>    p loses its "const"
    k(accessor a) { (&a[0])[i] = 1; }          =>    a's data gets "sycl-lower-needs-contiguous"
    """

    name = "describe-array-uses"

    def apply(self, module: Module) -> None:
        for kernel in module.kernels():
            if SOURCE_ARGUMENTS in kernel.metadata:
                _describe(module, kernel)


def _describe(module: Module, kernel: Function) -> None:
    metadata, flow = module.metadata, _Flow(module, kernel)
    kinds = (SOURCE_ARGUMENTS, "kernel_arg_name", "kernel_arg_type_qual")
    rows, names, qualifiers = (metadata.items(kernel.metadata[kind]) for kind in kinds)
    arguments = dict(zip(map(unquote, names), kernel.arguments, strict=False))
    for position, (argument, row, name) in enumerate(zip(kernel.arguments, rows, names, strict=False)):
        if unquote(qualifiers[position]) == "const" and flow.may_write(argument, bool(element_fields(module, row))):
            qualifiers[position] = string_node("")
            kernel.metadata["kernel_arg_type_qual"] = metadata.add_tuple(*qualifiers)
        if isinstance(argument.type, PointerType):
            prefix, size = unquote(name).removesuffix("data") + "strides[", int(metadata.items(row)[1].split()[1])
            strides = [stride for path, stride in arguments.items() if path.startswith(prefix)]
            if strides and not flow.keeps_to_elements(argument, strides, size):
                argument.attributes.set_string(NEEDS_CONTIGUOUS)


class _Flow:
    """Follows values forwards through a kernel, and into the functions that it calls."""

    def __init__(self, module: Module, kernel: Function) -> None:
        self._module = module
        self._users: dict[Value, list[Instruction]] = defaultdict(list)
        reached = (module.functions.get(name) for name in CallGraph(module).reachable([kernel.name]))
        self._instructions = [i for function in reached if function for i in function.instructions()]
        for instruction in self._instructions:
            for operand in instruction.operands:
                self._users[operand].append(instruction)

    def may_write(self, array: Argument, is_struct: bool) -> bool:
        """A struct may have a `mutable` member, so it counts as written if its address is lost from sight."""
        pointers = self._derived([array], _SAME_ARRAY)
        if not pointers.isdisjoint(self._written()):
            return True
        is_lost = any(self._lets_go(user, pointers) for pointer in pointers for user in self._users[pointer])
        return is_struct and is_lost and any(map(_is_of_unknown_origin, self._written()))

    def keeps_to_elements(self, data: Argument, strides: list[Argument], size: int) -> bool:
        """Whether every address in the array is a sum of multiples of the strides, plus an offset in that element."""
        pointers, offsets = self._derived([data], _SAME_ARRAY), self._derived(strides, (*_SCALING, *_JOINING))
        for offset in offsets:
            if isinstance(offset, Instruction) and offset.opcode in _JOINING:
                terms = (term for term in offset.operands if term.type == offset.type)
                if not all(term in offsets or int_value(term) == 0 for term in terms):
                    return False
        for user in {user for pointer in pointers for user in self._users[pointer]}:
            accesses = (access for access in accesses_of(self._module, user) if access.pointer in pointers)
            is_wide = not self._parameters(user) and any((access.size or size + 1) > size for access in accesses)
            if is_wide or self._lets_go(user, pointers) or self._leaves_element(user, offsets, size):
                return False
        return True

    def _leaves_element(self, user: Instruction, offsets: set[Value], size: int) -> bool:
        if user.opcode != "getelementptr":
            return user.opcode == "icmp" and user.predicate not in ("eq", "ne")
        assert user.element_type
        first, *inner = user.gep_indices
        if first in offsets or (int_value(first) == 0 and not isinstance(user.element_type, ArrayType)):
            return False
        distance, scaled = self._module.layout.gep_offset(user.element_type, [first, *inner])
        return bool(scaled) or not 0 <= distance < size

    def _derived(self, roots: Iterable[Value], opcodes: tuple[str, ...]) -> set[Value]:
        def following(value: Value) -> Iterator[Value]:
            for user in self._users[value]:
                if user.opcode in opcodes or kind_of(self._module, user) is CallKind.POINTER_CAST:
                    yield user
                yield from (parameter for passed, parameter in self._parameters(user) if passed is value)

        return set(reachable(roots, following))

    def _parameters(self, user: Instruction) -> list[tuple[Value, Argument]]:
        """Each argument of a call of a function in view, with the parameter that receives it."""
        callee = self._module.functions.get(user.callee) if isinstance(user, Call) else None
        return list(zip(user.operands, callee.arguments, strict=False)) if callee and not callee.is_declaration else []

    def _written(self) -> Iterator[Value]:
        for instruction in self._instructions:
            if not self._parameters(instruction) and kind_of(self._module, instruction) is not CallKind.UNKNOWN:
                yield from (access.pointer for access in accesses_of(self._module, instruction) if access.writes)

    @staticmethod
    def _lets_go(user: Instruction, pointers: set[Value]) -> bool:
        is_stored = user.opcode == "store" and user.stored_value in pointers
        return is_stored or user.opcode in ("ptrtoint", "ret", "insertvalue", "insertelement")


def _is_of_unknown_origin(pointer: Value) -> bool:
    root = address_root(pointer)
    may_be_global = space_of(root.type) in (Space.GLOBAL, Space.GENERIC)
    return may_be_global and isinstance(root, Instruction) and not is_alloca(root)
