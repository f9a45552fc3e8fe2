"""Reads one instruction or debug record from a line of LLVM's canonical text."""

import re
from collections.abc import Callable

from irpasses.ir.instructions import BINARY, CASTS, COMPARISONS, Call, DebugRecord, Instruction
from irpasses.ir.module import Module
from irpasses.ir.names import unquote
from irpasses.ir.text.tokens import END, Tokens, unsupported
from irpasses.ir.types import I1, LABEL, VOID, FunctionType, PointerType, StructType, Type, VectorType, shaped_like
from irpasses.ir.values import Attributes, Local, Value

_CALL_FLAG = re.compile(r"nnan|ninf|nsz|arcp|contract|afn|reassoc|fast|\w+cc|\w+_(?:func|kernel|device)")


class Mention(Local):
    """Stands for the local value of this name, which may be defined further down."""

    def __init__(self, type_: Type, name: str) -> None:
        self.type = type_
        self.name = name


def _result_of_member(instruction: Instruction) -> Type:
    type_ = instruction.operands[0].type
    for index in instruction.indices:
        type_ = type_.member(index)
    return type_


def _result_of_gep(instruction: Instruction) -> Type:
    base, *indices = (operand.type for operand in instruction.operands)
    vector = next((type_ for type_ in indices if isinstance(type_, VectorType)), base)
    return base if isinstance(base, VectorType) else shaped_like(vector, base)


# Instructions whose operands all carry their types, and how each one's result type follows from them.
_RESULT_TYPES: dict[str, Callable[[Instruction], Type]] = {
    "atomicrmw": lambda i: i.operands[1].type,
    "br": lambda i: VOID,
    "cmpxchg": lambda i: StructType((i.operands[1].type, I1)),
    "extractelement": lambda i: i.operands[0].type.member(0),
    "extractvalue": _result_of_member,
    "fence": lambda i: VOID,
    "fneg": lambda i: i.operands[0].type,
    "freeze": lambda i: i.operands[0].type,
    "getelementptr": _result_of_gep,
    "insertelement": lambda i: i.operands[0].type,
    "insertvalue": lambda i: i.operands[0].type,
    "ret": lambda i: VOID,
    "select": lambda i: i.operands[1].type,
    "shufflevector": lambda i: shaped_like(i.operands[2].type, i.operands[0].type.member(0)),
    "store": lambda i: VOID,
    "switch": lambda i: VOID,
    "unreachable": lambda i: VOID,
}
_OPCODES = frozenset({*_RESULT_TYPES, *BINARY, *CASTS, *COMPARISONS, "alloca", "load", "phi"})


class InstructionReader(Tokens):
    def __init__(self, module: Module) -> None:
        super().__init__(module)
        self.mentions: list[Mention] = []
        """Those of the last instruction, in the order of the text."""

    def local(self, type_: Type, token: str) -> Value:
        self.mentions.append(Mention(type_, unquote(token[1:])))
        return self.mentions[-1]

    def record(self, line: str) -> DebugRecord:
        self.start(line)
        kind, _ = self.next(), self.next()
        value = self.typed_value() if self.at_type() else None
        rest = []
        while not self.accept(")"):
            self.accept(",")
            rest.append(self.until_comma())
        if any("%" in part for part in rest):
            # Values inside a list or an assignment cannot follow edits, so the variable reads as optimised out.
            return DebugRecord("#dbg_value", None, ("i1 poison", rest[0 if value else 1], "!DIExpression()", rest[-1]))
        return DebugRecord(kind, value, tuple(rest))

    def instruction(self, line: str) -> Instruction:
        self.start(line)
        opcode, result, self.mentions = self.next(), "", []
        if opcode[0] == "%":
            result, _, opcode = opcode, self.next(), self.next()
        if opcode in _OPCODES:
            instruction = self._operation(opcode)
        elif opcode == "call":
            instruction = self._call("")
        elif opcode.endswith("tail") and self.accept("call"):
            instruction = self._call(opcode)
        else:
            raise unsupported(opcode)
        while self.accept(","):
            if self.peek()[0] == "!":
                instruction.metadata = self.attachments()
            elif self.accept("addrspace"):
                instruction.type = PointerType(int(self.bracketed()[1:-1]))
            else:
                instruction.align = int(self.next()[6:])
        instruction.name = unquote(result[1:])
        return instruction

    def _operation(self, opcode: str) -> Instruction:
        flags = []
        while opcode != "fence" and self.peek() not in (END, ",") and not self.at_type():
            flags.append(self.next())
        instruction = Instruction(opcode, VOID, (), tuple(flags))
        operands = instruction.operands
        if opcode in BINARY or opcode in COMPARISONS:
            type_ = self.type()
            left, _, right = self.value(type_), self.next(), self.value(type_)
            operands += left, right
            instruction.type = type_ if opcode in BINARY else shaped_like(type_, I1)
        elif opcode in CASTS:
            operand, _, instruction.type = self.typed_value(), self.next(), self.type()
            operands.append(operand)
        elif opcode == "phi":
            instruction.type = self.type()
            while self.accept("["):
                value, _, block, _ = self.value(instruction.type), self.next(), self.value(LABEL), self.next()
                operands += value, block
                if self.peek(1) == "[":
                    self.next()
        else:
            self._typed_operands(instruction)
        return instruction

    def _typed_operands(self, instruction: Instruction) -> None:
        opcode = instruction.opcode
        if opcode == "load":
            instruction.type = self.type()
        elif opcode in ("alloca", "getelementptr"):
            instruction.type, instruction.element_type = PointerType(), self.type()
        elif self.at_type() and not self.accept("void"):
            instruction.operands.append(self.typed_value())
        while self.peek() == "," and self.peek(1)[0] != "!" and not self.peek(1).startswith(("align ", "addrspace")):
            self.next()
            if self.at_type():
                instruction.operands.append(self.typed_value())
            else:
                instruction.indices += (int(self.next()),)
        if self.accept("["):
            while not self.accept("]"):
                case, _, target = self.typed_value(), self.next(), self.typed_value()
                instruction.operands += case, target
        while self.peek() not in (END, ","):
            word = self.next()
            instruction.ordering += (word + self.bracketed() if word == "syncscope" else word,)
        if opcode in _RESULT_TYPES:
            instruction.type = _RESULT_TYPES[opcode](instruction)

    def _call(self, tail: str) -> Call:
        flags, result_attributes = self.before_result(_CALL_FLAG)
        space = int(result_attributes.pop("addrspace", "(0)")[1:-1])
        result = self.type()
        signature = self._signature(result) if self.accept("(") else None
        callee, _ = self.value(PointerType(space)), self.next()
        arguments, argument_attributes = self._arguments()
        call = Call(result, callee, arguments, tuple(flags))
        call.tail, call.signature = tail, signature
        call.result_attributes, call.argument_attributes = result_attributes, argument_attributes
        call.attributes = self.attributes()
        if self.accept("["):
            while not self.accept("]"):
                self.accept(",")
                tag, _, (operands, _) = self.next(), self.next(), self._arguments()
                call.operands[-1:-1] = operands
                call.bundles += ((tag, len(operands)),)
        return call

    def _signature(self, result: Type) -> FunctionType:
        parameters, variadic = [], False
        while not self.accept(")"):
            if self.accept("..."):
                variadic = True
            elif not self.accept(","):
                parameters.append(self.type())
        return FunctionType(result, tuple(parameters), variadic)

    def _arguments(self) -> tuple[list[Value], list[Attributes]]:
        values, attributes = [], []
        while not self.accept(")"):
            type_ = self.type()
            attributes.append(self.attributes())
            values.append(self.value(type_))
            if type_.text == "metadata" and "%" in str(values[-1]):
                raise unsupported("a local value as a metadata argument")
            self.accept(",")
        return values, attributes
