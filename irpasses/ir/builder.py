"""Creates instructions at an insertion point."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from irpasses.ir.instructions import Block, Call, Instruction
from irpasses.ir.module import Function
from irpasses.ir.types import I1, I32, VOID, IntType, PointerType, Type, VectorType, shaped_like
from irpasses.ir.values import Aggregate, Attributes, Value, integer, undef

_Instruction = TypeVar("_Instruction", bound=Instruction)
_ABI_ATTRIBUTES = ("byval", "byref", "sret", "zeroext", "signext", "inreg", "align")


class Builder:
    """Inserts before an instruction, whose source location it hands on, or at the end of a block.

    Wherever an operand's type is implied by another operand, a Python int may stand for the constant.
    """

    def __init__(self, position: Instruction | Block) -> None:
        self._before = position if isinstance(position, Instruction) else None
        self.block = position.block if isinstance(position, Instruction) else position
        self.location = self._before.metadata.get("dbg") if self._before else None

    @classmethod
    def after(cls, instruction: Instruction) -> "Builder":
        builder = cls(instruction.following)
        if instruction.opcode != "phi":
            builder.location = instruction.metadata.get("dbg", builder.location)
        return builder

    @classmethod
    def at_entry(cls, function: Function) -> "Builder":
        builder = cls(function.blocks[0].instructions[0])
        builder.location = None
        return builder

    def insert(self, instruction: _Instruction) -> _Instruction:
        if self._before:
            self.block = self._before.block
        instructions = self.block.instructions
        instructions.insert(self.block.position(self._before) if self._before else len(instructions), instruction)
        instruction.block = self.block
        if self.location:
            instruction.metadata.setdefault("dbg", self.location)
        return instruction

    def emit(
        self, opcode: str, type_: Type, *operands: Value, flags: tuple[str, ...] = (), name: str = ""
    ) -> Instruction:
        return self.insert(Instruction(opcode, type_, operands, flags, name))

    def binary(self, opcode: str, left: Value, right: Value | int, *flags: str, name: str = "") -> Instruction:
        return self.emit(opcode, left.type, left, _constant_like(left, right), flags=flags, name=name)

    def icmp(self, predicate: str, left: Value, right: Value | int, name: str = "") -> Instruction:
        result = shaped_like(left.type, I1)
        return self.emit("icmp", result, left, _constant_like(left, right), flags=(predicate,), name=name)

    def select(self, condition: Value, if_true: Value, if_false: Value) -> Instruction:
        return self.emit("select", if_true.type, condition, if_true, if_false)

    def cast(self, opcode: str, value: Value, type_: Type) -> Value:
        return value if value.type == type_ else self.emit(opcode, type_, value)

    def resize(self, value: Value, type_: Type, signed: bool = False) -> Value:
        assert isinstance(value.type, IntType) and isinstance(type_, IntType)
        return self.cast("trunc" if value.type.bits > type_.bits else "sext" if signed else "zext", value, type_)

    def alloca(self, type_: Type, name: str = "", align: int | None = None) -> Instruction:
        alloca = self.emit("alloca", PointerType(), name=name)
        alloca.element_type, alloca.align = type_, align
        return alloca

    def load(self, type_: Type, pointer: Value, align: int | None = None, name: str = "") -> Instruction:
        load = self.emit("load", type_, pointer, name=name)
        load.align = align
        return load

    def store(self, value: Value, pointer: Value, align: int | None = None) -> Instruction:
        store = self.emit("store", VOID, value, pointer)
        store.align = align
        return store

    def gep(self, element_type: Type, pointer: Value, *indices: Value | int, inbounds: bool = True) -> Instruction:
        values = [integer(I32, index) if isinstance(index, int) else index for index in indices]
        gep = self.emit("getelementptr", pointer.type, pointer, *values, flags=("inbounds",) if inbounds else ())
        gep.element_type = element_type
        return gep

    def insert_member(self, whole: Value, part: Value, index: int) -> Instruction:
        """`insertelement` or `insertvalue`, as the type asks."""
        if isinstance(whole.type, VectorType):
            return self.emit("insertelement", whole.type, whole, part, integer(I32, index))
        inserted = self.emit("insertvalue", whole.type, whole, part)
        inserted.indices = (index,)
        return inserted

    def extract_member(self, whole: Value, index: int) -> Instruction:
        """`extractelement` or `extractvalue`, as the type asks."""
        if isinstance(whole.type, VectorType):
            return self.emit("extractelement", whole.type.element, whole, integer(I32, index))
        extracted = self.emit("extractvalue", whole.type.member(index), whole)
        extracted.indices = (index,)
        return extracted

    def join(self, type_: Type, members: Iterable[Value]) -> Value:
        """The vector or aggregate of `members`."""
        whole: Value = undef(type_)
        for index, member in enumerate(members):
            whole = self.insert_member(whole, member, index)
        return whole

    def shuffle(self, left: Value, right: Value, lanes: Sequence[int]) -> Instruction:
        mask = Aggregate(VectorType(len(lanes), I32), tuple(integer(I32, lane) for lane in lanes))
        return self.emit("shufflevector", VectorType(len(lanes), left.type.member(0)), left, right, mask)

    def call(self, function: Function, arguments: Sequence[Value] = (), name: str = "") -> Call:
        call = Call(function.return_type, function.ref, arguments, function.convention, name)
        call.signature = function.signature if function.variadic else None
        for position, parameter in enumerate(function.arguments):
            passing = ((key, rest) for key, rest in parameter.attributes.items() if key in _ABI_ATTRIBUTES)
            call.argument_attributes[position] = Attributes(passing)
        return self.insert(call)

    def phi(self, type_: Type, *incoming: tuple[Value, Block], name: str = "") -> Instruction:
        phi = self.emit("phi", type_, name=name)
        phi.incoming = list(incoming)
        return phi

    def jump(self, target: Block) -> Instruction:
        return self.emit("br", VOID, target)

    def branch(self, condition: Value, if_true: Block, if_false: Block) -> Instruction:
        return self.emit("br", VOID, condition, if_true, if_false)

    def ret(self, *value: Value) -> Instruction:
        return self.emit("ret", VOID, *value)


def _constant_like(model: Value, value: Value | int) -> Value:
    return integer(model.type, value) if isinstance(value, int) else value
