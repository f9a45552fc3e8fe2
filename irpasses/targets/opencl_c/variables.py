"""Which values of a kernel get a variable, of what name and type, and which are written where they are used."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from irpasses.ir import Block, Call, Function, GlobalRef, Instruction, PointerType, Type, Value, VectorType, int_value
from irpasses.ir.dead_code import has_effect
from irpasses.ir.names import qualified_name
from irpasses.targets.builtins.printing import PRINTF
from irpasses.targets.legalise.integers import is_signed
from irpasses.targets.opencl_c.syntax import CType, c_type
from irpasses.targets.symbols import is_reserved

_LANE_MOVES = ("insertelement", "shufflevector")
_NESTING = {"getelementptr": 2, "sext": 2, "zext": 2, "trunc": 2, "insertelement": 1, "shufflevector": 1}
"""How much deeper an expression reads for each of these; any other counts 8."""
_DEEPEST_EXPRESSION = 28


class _Place(NamedTuple):
    """How deep in which statement, counted from the end of its block."""

    depth: int
    statements: int
    effects: int


class Names:
    """Hands out identifiers that resemble the names in the IR."""

    def __init__(self, taken: set[str]) -> None:
        self._taken = set(taken)
        self._counts: dict[str, int] = {}

    def inner(self) -> "Names":
        return Names(self._taken)

    def fresh(self, hint: str, fallback: str = "v") -> str:
        last = qualified_name(hint.partition(".")[0] if hint.startswith("_Z") else hint).rpartition("::")[2]
        words = [] if last.startswith("_Z") else re.findall(r"[A-Za-z][A-Za-z0-9]*", last)
        stem = "_".join(word for n, word in enumerate(words) if not n or not re.fullmatch(r"i\d*|sroa|addr", word))[:32]
        stem = re.sub(r"^[A-Z]+", lambda capitals: capitals[0].lower(), stem)
        name = stem = f"{stem}_" if is_reserved(stem) else stem
        while not name or name in self._taken or is_reserved(name):
            self._counts[stem] = self._counts.get(stem, 0) + 1
            name = f"{stem or fallback}{'_' * stem[-1:].isdigit()}{self._counts[stem]}"
            if self._counts[stem] > 1 and is_reserved(name):
                stem, name = "", ""
        self._taken.add(name)
        return name


class Variables:
    def __init__(self, kernel: Function, pointees: Mapping[Value, Type]) -> None:
        self.users, self.pointees = kernel.users(), pointees
        self.folded: set[Value] = set()
        """Written inside the expression of their one user."""
        for block in kernel.blocks:
            self._fold(block)

    def natural_type(self, value: Value) -> CType:
        """The type of a value whose making does not decide it: signed if a user would have it so."""
        if isinstance(value.type, PointerType):
            return c_type(self.pointees[value])._replace(space=value.type.space)
        return c_type(value.type, any(is_signed(user) or "nsw" in user.flags for user in self.users[value]))

    def is_block_local(self, instruction: Instruction) -> bool:
        return instruction.opcode != "phi" and all(
            self._place_of_use(instruction, user) is instruction.block for user in self.users[instruction]
        )

    @staticmethod
    def _place_of_use(value: Value, user: Instruction) -> Block | None:
        if user.opcode != "phi":
            return user.block
        sources = {block for incoming, block in user.incoming if incoming is value}
        return sources.pop() if len(sources) == 1 else None

    def _fold(self, block: Block) -> None:
        """Goes backwards, so it knows of each user how deep it lies, and what stands between it and its statement."""
        places: dict[Instruction, _Place] = {}
        here = _Place(0, 0, 0)
        for instruction in reversed(block.instructions):
            users = self.users[instruction]
            if _is_constant_address(instruction):
                self.folded.add(instruction)
            elif len(users) == 1 and not has_effect(instruction) and self.is_block_local(instruction):
                there = places[block.terminator if users[0].opcode == "phi" else users[0]]
                there = there._replace(depth=there.depth + _NESTING.get(instruction.opcode, 8))
                if _may_move(instruction, here, there) and _may_hold(users[0], instruction):
                    self.folded.add(instruction)
                    places[instruction] = there
            if instruction not in self.folded:
                here = places[instruction] = _Place(0, here.statements + 1, here.effects + has_effect(instruction))


def _is_constant_address(value: Value) -> bool:
    if not isinstance(value, Instruction) or value.opcode != "getelementptr":
        return False
    return isinstance(value.pointer, GlobalRef) and int_value(value.gep_indices[0]) is not None


def _may_move(instruction: Instruction, here: _Place, there: _Place) -> bool:
    if there.depth > _DEEPEST_EXPRESSION or (instruction.opcode == "load" and here.effects != there.effects):
        return False
    # Put off, work on vectors would keep its operands in more registers than there are.
    is_wide_work = isinstance(instruction.type, VectorType) and instruction.opcode not in _LANE_MOVES
    return not is_wide_work or here.statements == there.statements


def _may_hold(user: Instruction, operand: Instruction) -> bool:
    """Whether the text of `user` has `operand` once, and evaluates it whatever happens."""
    if operand.opcode == "alloca":
        return False
    if user.opcode in _LANE_MOVES:
        return operand.opcode in _LANE_MOVES
    if user.opcode == "select":
        return operand is user.condition
    if user.opcode == "fcmp":
        return user.flags[-1] not in ("one", "ueq", "ord", "uno")
    return not (isinstance(user, Call) and user.callee == PRINTF)
