"""Reads types, constants and attributes from a line of LLVM's canonical text."""

import re
from functools import lru_cache

from irpasses.errors import LoweringError
from irpasses.ir.instructions import BINARY, CASTS
from irpasses.ir.module import Module
from irpasses.ir.names import spell, unquote
from irpasses.ir.types import (
    FLOAT_BITS,
    METADATA,
    ArrayType,
    FloatType,
    IntType,
    PointerType,
    StructType,
    Type,
    VectorType,
)
from irpasses.ir.values import Aggregate, Argument, Attributes, Constant, ConstantExpression, GlobalRef, Value

_TOKEN = re.compile(r'ptr addrspace\(\d+\)|align \d+|[%@!$c]?"[^"]*"|[%@!#$]?[-+\w$.\\]+|;.*|\S')
_TYPE_WORD = re.compile(
    rf"(?:i\d+|ptr(?: .*)?|void|label|metadata|token|target|x86_amx|{'|'.join(FLOAT_BITS)})$|[%[<{{]"
)
_CLOSERS = {"(": ")", "[": "]", "{": "}", "<": ">"}
_EXPRESSIONS = CASTS | BINARY | {"getelementptr", "extractelement", "insertelement", "shufflevector"}
_LITERALS = frozenset({"true", "false", "null", "none", "undef", "poison", "zeroinitializer", "splat", "asm"})
_UNSUPPORTED_CONSTANTS = frozenset({"blockaddress", "dso_local_equivalent", "no_cfi", "ptrauth"})
_WORDS_WITH_OPERAND = frozenset({"section", "partition", "gc", "code_model", "cc"})
END = ";"


def unsupported(what: str) -> LoweringError:
    return LoweringError(f"'{what}' cannot be used in device code", "rewrite the kernel without it")


@lru_cache(maxsize=1 << 10)
def _is_attribute(word: str) -> bool:
    starts_value = word[-1] == '"' or word in _LITERALS or word in _EXPRESSIONS or word in _UNSUPPORTED_CONSTANTS
    return not starts_value and not _TYPE_WORD.match(word)


class Tokens:
    """A cursor over one line at a time. Types are shared across all lines of a module."""

    def __init__(self, module: Module) -> None:
        self.module = module
        self._types: dict[str, Type] = {}
        self._groups: dict[str, Attributes] = {}
        self._stack: list[str] = []

    def start(self, line: str) -> None:
        self._stack = _TOKEN.findall(line)
        if self._stack and self._stack[-1][0] == END:
            self._stack.pop()
        self._stack += [END, END]
        self._stack.reverse()

    def peek(self, ahead: int = 0) -> str:
        return self._stack[-1 - ahead]

    def next(self) -> str:
        return self._stack.pop()

    def accept(self, token: str) -> bool:
        return self._stack[-1] == token and bool(self._stack.pop())

    def at_type(self) -> bool:
        return self._stack[-1] in self._types or bool(_TYPE_WORD.match(self._stack[-1]))

    def bracketed(self) -> str:
        """The text from the opening bracket at the cursor to its partner."""
        text = self.next()
        closer = _CLOSERS[text]
        while not self.accept(closer):
            token = self.bracketed() if self.peek() in _CLOSERS else self.next()
            text += token if token[0] in "(,:" or text[-1] in "(!" else f" {token}"
        return text + closer

    def type(self) -> Type:
        token = self._stack.pop()
        known = self._types.get(token)
        if known:
            return known
        if token == "{" or (token == "<" and self.peek() == "{"):
            return self._struct(token)
        if token in ("[", "<"):
            count, _ = self.next(), self.next()
            if not count.isdigit():
                raise unsupported("scalable vector")
            element, _ = self.type(), self.next()
            return (ArrayType if token == "[" else VectorType)(int(count), element)
        if token == "target":
            return Type(token + self.bracketed())
        self._types[token] = self._simple_type(token)
        return self._types[token]

    def _simple_type(self, token: str) -> Type:
        if token[0] == "%":
            name, outer = unquote(token[1:]), self._stack
            body = self.module.types[name]
            self.start("{}" if body == "opaque" else body)
            struct = self._struct(self.next(), name)
            self._stack = outer
            return struct
        if token.startswith("ptr"):
            return PointerType(int(token[14:-1] or 0))
        if token[0] == "i":
            return IntType(int(token[1:]))
        return FloatType(token) if token in FLOAT_BITS else Type(token)

    def _struct(self, opener: str, name: str | None = None) -> StructType:
        packed = opener == "<" and self.accept("{")
        fields = []
        while not self.accept("}"):
            fields.append(self.type())
            self.accept(",")
        if packed:
            self.next()
        return StructType(tuple(fields), packed, name)

    def local(self, type_: Type, token: str) -> Value:
        raise unsupported(f"{token} outside a function")

    def typed_value(self) -> Value:
        return self.value(self.type())

    def value(self, type_: Type) -> Value:
        if type_.text == METADATA.text:
            return Constant(type_, self.until_comma())
        token = self._stack.pop()
        if token[0] == "%":
            return self.local(type_, token)
        if token[0] == "@":
            return GlobalRef(type_, unquote(token[1:]))
        if token in _CLOSERS:
            packed = token == "<" and self.accept("{")
            elements = self._values_until("}" if packed else _CLOSERS[token])
            if packed:
                self.next()
            return Aggregate(type_, elements)
        if token == "splat":
            assert isinstance(type_, VectorType)
            self.next()
            return Aggregate(type_, self._values_until(")") * type_.count)
        if token in _EXPRESSIONS:
            return self._expression(type_, token)
        if token in _UNSUPPORTED_CONSTANTS:
            raise unsupported(token)
        while token.startswith("asm") and self.peek() != "(":
            token += f" {self.next()}"
        return Constant(type_, token)

    def until_comma(self) -> str:
        """The text up to the next comma or closing parenthesis that is not nested."""
        text = ""
        while self.peek() not in (",", ")", END):
            token = self.bracketed() if self.peek() in _CLOSERS else self.next()
            text += token if not text or token[0] == "(" or text[-1] == "!" else f" {token}"
        return text

    def _values_until(self, closer: str) -> tuple[Value, ...]:
        values = []
        while not self.accept(closer):
            values.append(self.typed_value())
            self.accept(",")
        return tuple(values)

    def _expression(self, type_: Type, opcode: str) -> ConstantExpression:
        flags = []
        while not self.accept("("):
            word = self.next()
            flags.append(word + self.bracketed() if word == "inrange" else word)
        if opcode in CASTS:
            operand, _, type_, _ = self.typed_value(), self.next(), self.type(), self.next()
            return ConstantExpression(type_, opcode, (operand,), tuple(flags))
        element_type = self.type() if opcode == "getelementptr" else None
        self.accept(",")
        operands = self._values_until(")")
        return ConstantExpression(type_, opcode, operands, tuple(flags), element_type)

    def attributes(self) -> Attributes:
        """Reads attributes, and groups of them, up to the next type, value or punctuation."""
        attributes = Attributes()
        while True:
            token = self._stack[-1]
            if token[0] == "#":
                attributes.update(self._group(self.next()))
            elif token.startswith("align "):
                attributes["align"] = self.next()[5:]
            elif token[0] == '"':
                self.next()
                attributes[token] = f"={self.next()}" if self.accept("=") else ""
            elif token[0].isalpha() and _is_attribute(token):
                attributes[token] = self._attribute_operand(self.next())
            else:
                return attributes

    def _attribute_operand(self, name: str) -> str:
        if name in _WORDS_WITH_OPERAND:
            return f" {self.next()}"
        if name in ("personality", "prefix", "prologue"):
            value = self.typed_value()
            return f" {value.type} {value}"
        if self.accept("="):  # `alignstack=8` in a group is `alignstack(8)` elsewhere
            return f"({self.next()})"
        return self.bracketed() if self.peek() == "(" else ""

    def _group(self, reference: str) -> Attributes:
        if reference not in self._groups:
            outer = self._stack
            self.start(self.module.attribute_groups[reference])
            self._groups[reference] = self.attributes()
            self._stack = outer
        return self._groups[reference]

    def before_result(self, keyword: re.Pattern[str]) -> tuple[list[str], Attributes]:
        """The keywords and the result's attributes of a function or call. A numbered convention is a keyword."""
        keywords = []
        while keyword.fullmatch(self.peek()):
            keywords.append(self.next())
        attributes = self.attributes()
        if "cc" in attributes:
            keywords.append("cc" + attributes.pop("cc"))
        return keywords, attributes

    def attachments(self) -> dict[str, str]:
        """Reads `!kind !node` pairs, with or without commas."""
        attachments: dict[str, str] = {}
        while self.peek()[0] == "!":
            kind, node = self.next()[1:], self.next()
            if self.peek() == "(" or node == "!":
                node += self.bracketed()
            # A global may have several attachments of one kind; a space is never part of a kind.
            while kind in attachments:
                kind += " "
            attachments[kind] = node
            if self.peek() == "," and self.peek(1)[0] == "!":
                self.next()
        return attachments


def parse_type(module: Module, text: str) -> Type:
    tokens = Tokens(module)
    tokens.start(text)
    return tokens.type()


def named_type(module: Module, name: str) -> Type:
    return parse_type(module, f"%{spell(name)}")


def passed_type(module: Module, attributes: Attributes, name: str) -> Type:
    """The type in an attribute such as `byval(T)` or `sret(T)`."""
    return parse_type(module, attributes[name][1:-1])


def byval_type(module: Module, parameter: Argument) -> Type | None:
    return passed_type(module, parameter.attributes, "byval") if "byval" in parameter.attributes else None
