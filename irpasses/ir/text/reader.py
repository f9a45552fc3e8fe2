"""Builds the model from the canonical text that LLVM prints. Other text goes through `llvm.read` first."""

import re

from irpasses.ir.module import Function, GlobalVariable, Module
from irpasses.ir.names import unquote
from irpasses.ir.text.body_reader import BodyReader
from irpasses.ir.text.tokens import END, Tokens
from irpasses.ir.values import Argument, Attributes

_ENTITY = re.compile(r"^(define .*) \{\n(.*+(?:\n(?!\}).*+)*+)\n\}$|^([^;\n].*)", re.MULTILINE)
_ASSIGNMENT = re.compile(r'([%!]"[^"]*"|[^=]*?) = (.*)')
_ALIAS = re.compile(r'@(?:"[^"]*"|\S+) = (?:[a-z_]+(?:\(\w+\))? )*(?:alias|ifunc) ')
_FUNCTION_KEYWORD = re.compile(
    r"\w*(?:internal|external|externally|private|weak|weak_odr|linkonce|linkonce_odr|common)|dso_\w+|dll\w+|hidden"
    r"|protected|\w+cc|\w+_(?:func|kernel|device)"
)
_PLACEMENT = ("section", "partition", "comdat", "align", "gc", "prefix", "prologue", "personality")
_HEADER_FIELDS = {"source_filename": "source_filename", "target datalayout": "datalayout", "target triple": "triple"}


def parse(text: str, module: Module | None = None) -> Module:
    """The module that `text` describes. If `module` is given, its content is replaced."""
    module = module or Module()
    vars(module).clear()
    vars(module).update(vars(Module()))
    symbols = []
    for header, body, line in _ENTITY.findall(text):
        if header or line.startswith("declare ") or (line[0] == "@" and not _ALIAS.match(line)):
            symbols.append((header or line, body))
        else:
            _read_line(module, line)
    reader = _SymbolReader(module)
    for line, body in symbols:
        reader.start(line)
        if line[0] == "@":
            variable = reader.global_variable()
            module.globals[variable.name] = variable
        else:
            function = reader.function(body)
            module.functions[function.name] = function
    return module


def _read_line(module: Module, line: str) -> None:
    assignment = _ASSIGNMENT.match(line)
    if not assignment or line[0] in "$@" or line.startswith("module asm"):
        if not line.startswith(("uselistorder", "^")):
            module.verbatim.append(line)
        return
    key, value = assignment.groups()
    if key[0] == "!" and key[1].isdigit():
        module.metadata.nodes[key] = value
    elif key[0] == "!":
        module.metadata.named[key[1:]] = module.metadata.items(value)
    elif key[0] == "%":
        module.types[unquote(key[1:])] = value.removeprefix("type ")
    elif key.startswith("attributes "):
        module.attribute_groups[key.removeprefix("attributes ")] = value[1:-1]
    elif key in _HEADER_FIELDS:
        setattr(module, _HEADER_FIELDS[key], unquote(value))


class _SymbolReader(Tokens):
    def __init__(self, module: Module) -> None:
        super().__init__(module)
        self._bodies = BodyReader(module)

    def global_variable(self) -> GlobalVariable:
        name, _ = unquote(self.next()[1:]), self.next()
        keywords = self.attributes()
        space = int(keywords.pop("addrspace", "(0)")[1:-1])
        is_constant = "constant" in keywords
        keywords.discard("constant", "global")
        words = [word + rest for word, rest in keywords.items()]
        variable = GlobalVariable(name, self.type(), is_constant=is_constant, keywords=words, space=space)
        if "external" not in keywords and "extern_weak" not in keywords:
            variable.initializer = self.value(variable.value_type)
        while self.accept(","):
            if self.peek()[0] == "!":
                variable.metadata = self.attachments()
            else:
                word = self.next()
                key, _, rest = word.partition(" ")
                variable.placement[key] = f" {rest}" if rest else self._attribute_operand(word)
        variable.attributes = self.attributes()
        return variable

    def function(self, body: str) -> Function:
        self.next()
        metadata = self.attachments()
        keywords, result_attributes = self.before_result(_FUNCTION_KEYWORD)
        result, name, _ = self.type(), unquote(self.next()[1:]), self.next()
        function = Function(name, result, [], keywords=keywords, result_attributes=result_attributes)
        while not self.accept(")"):
            if self.accept("..."):
                function.variadic = True
            elif not self.accept(","):
                argument = Argument(self.type(), attributes=self.attributes())
                argument.name = unquote(self.next()[1:]) if self.peek()[0] == "%" else ""
                function.arguments.append(argument)
        if self.peek().endswith("unnamed_addr"):
            function.unnamed_addr = self.next()
        function.attributes = self.attributes()
        function.space = int(function.attributes.pop("addrspace", "(0)")[1:-1])
        function.placement = Attributes(
            (key, function.attributes.pop(key)) for key in _PLACEMENT if key in function.attributes
        )
        function.metadata = metadata | self.attachments()
        assert self.peek() == END
        if body:
            function.body_text, function.parse_body = body, self._bodies.read_body
        return function
