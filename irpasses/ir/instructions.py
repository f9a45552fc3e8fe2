"""Instructions and basic blocks."""

from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple, Self

from irpasses.ir.types import LABEL, FunctionType, Type
from irpasses.ir.values import Attributes, GlobalRef, Local, Value

CASTS = frozenset({
    "addrspacecast", "bitcast", "fpext", "fptosi", "fptoui", "fptrunc", "inttoptr", "ptrtoaddr", "ptrtoint", "sext",
    "sitofp", "trunc", "uitofp", "zext",
})  # fmt: skip
BINARY = frozenset({
    "add", "and", "ashr", "fadd", "fdiv", "fmul", "frem", "fsub", "lshr", "mul", "or", "sdiv", "shl", "srem", "sub",
    "udiv", "urem", "xor",
})  # fmt: skip
DIVISIONS = frozenset({"sdiv", "srem", "udiv", "urem"})
COMPARISONS = frozenset({"icmp", "fcmp"})
TERMINATORS = frozenset({"br", "ret", "switch", "unreachable"})
ADDRESS_OPERAND = {"load": 0, "store": 1, "atomicrmw": 0, "cmpxchg": 0}
"""The memory accesses, each with the position of its pointer."""


class _Operand:
    """A named operand. Asking an instruction for one that its opcode lacks is an error."""

    def __init__(self, *opcodes_at: Iterable[str]) -> None:
        self._positions = {opcode: position for position, opcodes in enumerate(opcodes_at) for opcode in opcodes}

    def __get__(self, instruction: "Instruction", owner: type) -> Value:
        return instruction.operands[self._positions[instruction.opcode]]

    def __set__(self, instruction: "Instruction", value: Value) -> None:
        instruction.operands[self._positions[instruction.opcode]] = value


class DebugRecord(NamedTuple):
    """`#dbg_value(value, ...)` and its kin. `value` is None where `rest` holds the location too."""

    kind: str
    value: Value | None
    rest: tuple[str, ...]


class Instruction(Local):
    """One instruction. Operands stand in the order of the text, and blocks are operands too.

    br       [target] or [condition, if_true, if_false]
    switch   [value, default, case, target, case, target, ...]
    phi      [value, block, value, block, ...]
    store    [value, pointer]
    alloca   [] or [count]

    `flags` are the words after the opcode (`nsw`, `volatile`, `atomic`); the last is a comparison's predicate or an
    `atomicrmw`'s operation. `element_type` is what an `alloca` holds or a `getelementptr` steps through. `ordering` has
    an atomic's `syncscope` and orderings, and `indices` those of `extractvalue` and `insertvalue`.
    """

    block: "Block"
    element_type: Type | None = None
    align: int | None = None
    ordering: tuple[str, ...] = ()
    indices: tuple[int, ...] = ()
    records: tuple[DebugRecord, ...] = ()

    # Each lists the opcodes that have it as their first, second and third operand.
    pointer = _Operand(["load", "atomicrmw", "cmpxchg", "getelementptr"], ["store"])
    stored_value = _Operand(["store"], ["atomicrmw"], ["cmpxchg"])
    expected = _Operand([], ["cmpxchg"])
    condition = _Operand(["br", "switch", "select"])
    true_value = _Operand([], ["select"])
    false_value = _Operand([], [], ["select"])
    source = _Operand([*CASTS, "fneg", "freeze"])
    lhs = _Operand([*BINARY, *COMPARISONS, "shufflevector"])
    rhs = _Operand([], [*BINARY, *COMPARISONS, "shufflevector"])
    aggregate = _Operand(["extractelement", "extractvalue", "insertelement", "insertvalue"])
    inserted = _Operand([], ["insertelement", "insertvalue"])
    lane = _Operand([], ["extractelement"], ["insertelement"])

    def __init__(
        self, opcode: str, type_: Type, operands: Iterable[Value] = (), flags: tuple[str, ...] = (), name: str = ""
    ) -> None:
        self.opcode = opcode
        self.type = type_
        self.operands = list(operands)
        self.flags = flags
        self.name = name
        self.metadata: dict[str, str] = {}

    def __repr__(self) -> str:
        return f"<%{self.name} = {self.opcode} {self.type}>"

    def copy(self) -> Self:
        """The same instruction on the same operands, not yet in a block."""
        twin = object.__new__(type(self))  # `copy.copy` takes five times as long
        twin.__dict__ = self.__dict__.copy()
        twin.operands = list(self.operands)
        twin.metadata = dict(self.metadata)
        return twin

    def erase(self) -> None:
        if self.records:
            self.block.remove({self})
        else:
            del self.block.instructions[self.block.position(self)]

    @property
    def following(self) -> "Instruction":
        """The first instruction before which code can use this one's result."""
        block = self.block
        return block.first_non_phi if self.opcode == "phi" else block.instructions[block.position(self) + 1]

    @property
    def gep_indices(self) -> list[Value]:
        return self.operands[1:]

    @property
    def predicate(self) -> str:
        """A comparison's predicate, or an `atomicrmw`'s operation."""
        return self.flags[-1]

    @property
    def accessed_type(self) -> Type | None:
        """What a load, a store or an atomic reads or writes; None for any other instruction."""
        if self.opcode not in ADDRESS_OPERAND:
            return None
        return self.type if self.opcode == "load" else self.stored_value.type

    @property
    def incoming(self) -> list[tuple[Value, "Block"]]:
        """A phi's values, each with the block that it comes from."""
        pairs = zip(self.operands[::2], self.operands[1::2], strict=True)
        return [(value, block) for value, block in pairs if isinstance(block, Block)]

    @incoming.setter
    def incoming(self, pairs: list[tuple[Value, "Block"]]) -> None:
        self.operands = [operand for pair in pairs for operand in pair]


class Call(Instruction):
    """Operands are the arguments, then the callee. `flags` hold fast-math flags and the calling convention."""

    tail: str = ""
    signature: FunctionType | None = None
    """Set where the callee is variadic."""
    bundles: tuple[tuple[str, int], ...] = ()
    """Each operand bundle's tag and size. Their operands stand between the arguments and the callee."""

    def __init__(
        self, type_: Type, callee: Value, arguments: Iterable[Value], flags: tuple[str, ...] = (), name: str = ""
    ) -> None:
        super().__init__("call", type_, [*arguments, callee], flags, name)
        self.attributes = Attributes()
        self.result_attributes = Attributes()
        self.argument_attributes = [Attributes() for _ in self.operands[:-1]]

    def copy(self) -> Self:
        twin = super().copy()
        twin.attributes = Attributes(self.attributes)
        twin.result_attributes = Attributes(self.result_attributes)
        twin.argument_attributes = [Attributes(attributes) for attributes in self.argument_attributes]
        return twin

    @property
    def arguments(self) -> list[Value]:
        return self.operands[: len(self.argument_attributes)]

    def add_argument(self, value: Value) -> None:
        self.operands.insert(len(self.argument_attributes), value)
        self.argument_attributes.append(Attributes())

    @property
    def callee(self) -> str:
        """The called function's name; "" for an indirect call or inline assembly."""
        target = self.operands[-1]
        return target.name if isinstance(target, GlobalRef) else ""

    @callee.setter
    def callee(self, name: str) -> None:
        self.operands[-1] = GlobalRef(self.operands[-1].type, name)


class Block(Local):
    def __init__(self, name: str = "") -> None:
        self.type = LABEL
        self.name = name
        self.instructions: list[Instruction] = []
        self._last_position = 0

    def __repr__(self) -> str:
        return f"<label %{self.name}>"

    def __iter__(self) -> Iterator[Instruction]:
        """Iterates over a snapshot, so the block may be edited meanwhile."""
        return iter(self.instructions[:])

    def position(self, instruction: Instruction) -> int:
        """Its index. The search starts where the last one ended, so a sweep of edits takes linear time."""
        try:
            self._last_position = self.instructions.index(instruction, self._last_position)
        except ValueError:
            self._last_position = self.instructions.index(instruction)
        return self._last_position

    def set_instructions(self, instructions: Iterable[Instruction]) -> None:
        self.instructions = list(instructions)
        for instruction in self.instructions:
            instruction.block = self

    def remove(self, doomed: Container[Instruction]) -> None:
        """The debug records of a removed instruction pass to the next one."""
        kept: list[Instruction] = []
        records: tuple[DebugRecord, ...] = ()
        for instruction in self.instructions:
            if instruction in doomed:
                records += instruction.records
                continue
            if records and instruction.opcode != "phi":
                instruction.records, records = records + instruction.records, ()
            kept.append(instruction)
        self.instructions = kept

    @property
    def terminator(self) -> Instruction:
        return self.instructions[-1]

    @property
    def successors(self) -> list["Block"]:
        return [operand for operand in self.terminator.operands if isinstance(operand, Block)]

    @property
    def phis(self) -> list[Instruction]:
        return [instruction for instruction in self.instructions if instruction.opcode == "phi"]

    @property
    def first_non_phi(self) -> Instruction:
        return next(instruction for instruction in self.instructions if instruction.opcode != "phi")
