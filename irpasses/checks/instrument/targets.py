"""Which variable an access is meant for."""

from irpasses.checks.instrument.interface import VARIABLES_WORD, Watched
from irpasses.checks.report import Variable
from irpasses.checks.variables import variable_at
from irpasses.ir import I64, Function, Instruction, Module, PointerType, Value
from irpasses.ir.code import Code, Term
from irpasses.ir.pointers import address_root, chosen_roots, is_alloca


class Targets:
    def __init__(self, module: Module, kernel: Function, state: Value) -> None:
        roots = [
            *(argument for argument in kernel.arguments if isinstance(argument.type, PointerType)),
            *(variable.ref for variable in module.variables_of(kernel)),
            *filter(is_alloca, kernel.blocks[0]),
        ]
        described = {root: variable_at(module, kernel, root) for root in roots if root is not state}
        self.variables: dict[Value, Variable] = {root: variable for root, variable in described.items() if variable}
        self._numbers, self._state = {root: number for number, root in enumerate(self.variables)}, state

    def candidates(self, pointer: Value) -> list[Value]:
        """All variables, for a pointer that comes from memory or from a number."""
        return self._known_roots(pointer) or [*self.variables]

    def _known_roots(self, pointer: Value) -> list[Value]:
        root = address_root(pointer)
        roots = (isinstance(root, Instruction) and chosen_roots(root)) or [root]
        return roots if all(root in self.variables for root in roots) else []

    def locate(self, pointer: Term) -> tuple[Term, Term]:
        """The variable's number, or -1 for memory that is none of the kernel's; and the offset in it.

        Where the code does not tell, it is the variable that holds the address, else one that holds its root.
        """
        code, known = pointer.code, self._known_roots(pointer.value)
        number = code.number(I64, self._numbers[known[0]] if known else -1)
        offset = _distance(code, pointer.value, known[0]) if known else code.number(I64, 0)
        candidates = [] if len(known) == 1 else self.candidates(pointer.value)
        for tested, predicate in ((address_root(pointer.value), "ule"), (pointer.value, "ult")):
            for root in candidates:
                start, size = self._bounds(code, root)
                holds = (_distance(code, tested, root) - start).test(predicate, size)
                number = holds.select(self._numbers[root], number)
                offset = holds.select(_distance(code, pointer.value, root), offset)
        return number, offset

    def _bounds(self, code: Code, root: Value) -> tuple[Term, Term]:
        if self.variables[root].argument is None:
            return code.number(I64, 0), code.number(I64, self.variables[root].size)
        words = code.term(self._state).step(I64, VARIABLES_WORD + len(Watched._fields) * self._numbers[root])
        return words.load(I64), words.step(I64, 1).load(I64)


def _distance(code: Code, pointer: Value, root: Value) -> Term:
    index = code.module.layout.index_type()
    return (code.term(pointer).cast("ptrtoint", index) - code.term(root).cast("ptrtoint", index)).to(I64, signed=True)
