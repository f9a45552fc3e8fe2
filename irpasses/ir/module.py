"""Modules, functions and global variables."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import count

from irpasses.ir.instructions import Block, Call, Instruction
from irpasses.ir.layout import DataLayout
from irpasses.ir.metadata import Metadata
from irpasses.ir.names import spell, unquote
from irpasses.ir.types import FunctionType, PointerType, Type
from irpasses.ir.values import Argument, Attributes, Constant, GlobalRef, Local, Value, globals_in

SYMBOL = re.compile(r'"[^"]*"|@("[^"]*"|[-\w$.]+)')
"""Matches the symbols in IR text, in group 1; it steps over strings, with group 1 empty."""

_LINKAGES = frozenset({
    "appending", "available_externally", "common", "extern_weak", "external", "internal", "linkonce", "linkonce_odr",
    "private", "weak", "weak_odr",
})  # fmt: skip
_VISIBILITY = frozenset({"dllexport", "dllimport", "dso_local", "dso_preemptable", "hidden", "protected"})
_KERNEL_CONVENTIONS = frozenset({"amdgpu_kernel", "ptx_kernel", "spir_kernel"})


@lru_cache(maxsize=1 << 12)
def _symbols_in(text: str) -> tuple[str, ...]:
    lines = "".join([line for line in text.splitlines(keepends=True) if "@" in line])
    return tuple(unquote(name) for name in SYMBOL.findall(lines) if name)


@dataclass(eq=False)
class Symbol:
    """`keywords` are the words that open a definition: linkage, visibility, calling convention, `constant`."""

    name: str
    keywords: list[str] = field(default_factory=list, kw_only=True)
    space: int = field(default=0, kw_only=True)
    attributes: Attributes = field(default_factory=Attributes, kw_only=True)
    placement: Attributes = field(default_factory=Attributes, kw_only=True)
    """`section`, `comdat`, `align` and the like, in LLVM's order."""
    metadata: dict[str, str] = field(default_factory=dict, kw_only=True)

    @property
    def ref(self) -> GlobalRef:
        return GlobalRef(PointerType(self.space), self.name)

    @property
    def linkage(self) -> str:
        return next((word for word in self.keywords if word in _LINKAGES), "external")

    @property
    def is_discardable(self) -> bool:
        """Whether no other module can depend on this definition."""
        return self.linkage in ("internal", "private", "linkonce", "linkonce_odr", "available_externally")

    def make_internal(self) -> None:
        self.keywords = ["internal", *(word for word in self.keywords if word not in _LINKAGES | _VISIBILITY)]
        self.placement.discard("comdat")


@dataclass(eq=False)
class GlobalVariable(Symbol):
    value_type: Type
    initializer: Value | None = None
    is_constant: bool = False

    def references(self) -> list[str]:
        return [ref.name for ref in globals_in(self.initializer)] if self.initializer else []


@dataclass(eq=False)
class Function(Symbol):
    """The body stays text until `blocks` is read, and an unread body is printed as it came."""

    return_type: Type
    arguments: list[Argument]
    variadic: bool = False
    result_attributes: Attributes = field(default_factory=Attributes)
    unnamed_addr: str = ""
    body_text: str | None = None
    parse_body: Callable[["Function", str], list[Block]] | None = None
    _blocks: list[Block] = field(default_factory=list)

    def __repr__(self) -> str:
        return f"<function @{self.name}>"

    @property
    def blocks(self) -> list[Block]:
        if self.body_text is not None and self.parse_body:
            self.blocks = self.parse_body(self, self.body_text)
        return self._blocks

    @blocks.setter
    def blocks(self, blocks: list[Block]) -> None:
        self._blocks, self.body_text = blocks, None

    @property
    def is_declaration(self) -> bool:
        return self.body_text is None and not self._blocks

    @property
    def is_kernel(self) -> bool:
        return not self.is_declaration and not _KERNEL_CONVENTIONS.isdisjoint(self.keywords)

    @property
    def convention(self) -> tuple[str, ...]:
        """The calling convention, as the flags of a call."""
        return tuple(word for word in self.keywords if word not in _LINKAGES and word not in _VISIBILITY)

    @property
    def signature(self) -> FunctionType:
        return FunctionType(self.return_type, tuple(argument.type for argument in self.arguments), self.variadic)

    @property
    def size(self) -> int:
        """About how many instructions it has. Does not parse the body."""
        if self.body_text is not None:
            return self.body_text.count("\n")
        return sum(len(block.instructions) for block in self._blocks)

    def references(self) -> list[str]:
        """The globals that the body mentions, once for each mention. Does not parse the body."""
        if self.body_text is not None:
            return list(_symbols_in(self.body_text))
        constants = (value for user in self.instructions() for value in user.operands if not isinstance(value, Local))
        return [ref.name for value in constants if not isinstance(value, Constant) for ref in globals_in(value)]

    def may_take_address(self, names: Container[str]) -> bool:
        """False only if the body does nothing but call those of `names` that it mentions. Does not parse the body."""
        text, mentions = self.body_text, Counter(name for name in self.references() if name in names)
        return text is None or any(text.count(f" @{spell(name)}(") != count for name, count in mentions.items())

    def may_mention(self, types: Iterable[Type]) -> bool:
        """False only if the body has none of these named types. Does not parse the body."""
        return any(self.body_text is None or type_.text in self.body_text for type_ in types)

    def instructions(self) -> list[Instruction]:
        return [instruction for block in self.blocks for instruction in block.instructions]

    def calls(self) -> list[Call]:
        return [instruction for instruction in self.instructions() if isinstance(instruction, Call)]

    def users(self) -> dict[Value, list[Instruction]]:
        """A snapshot of who uses what; an unused value maps to an empty list."""
        users: dict[Value, list[Instruction]] = defaultdict(list)
        for instruction in self.instructions():
            for operand in instruction.operands:
                users[operand].append(instruction)
        return users

    def replace_uses(self, replacements: Mapping[Value, Value], except_in: Container[Value] = ()) -> None:
        """Replace operands, following chains (a to b, b to c). Parts of constants are not operands.

        Each call sweeps the function: gather replacements in a loop, and make one call after it.
        """

        def final(value: Value) -> Value:
            while value in replacements:
                value = replacements[value]
            return value

        if not replacements:
            return
        # Constants are slow to hash, and most sweeps replace none.
        identities = set(map(id, replacements)) if all(isinstance(old, Local) for old in replacements) else None
        for instruction in self.instructions():
            may_use = identities is None or not identities.isdisjoint(map(id, instruction.operands))
            if may_use and instruction not in except_in:
                instruction.operands = [final(value) for value in instruction.operands]
            if instruction.records:
                instruction.records = tuple(r._replace(value=r.value and final(r.value)) for r in instruction.records)

    def replace(self, replacements: Mapping[Value, Value]) -> None:
        """Replace the uses of these values, and erase those that are instructions."""
        self.replace_uses(replacements)
        self.erase(value for value in replacements if isinstance(value, Instruction))

    def erase(self, instructions: Iterable[Instruction]) -> None:
        doomed = set(instructions)
        for block in {instruction.block for instruction in doomed}:
            block.remove(doomed)


@dataclass(eq=False)
class Module:
    source_filename: str = ""
    datalayout: str = ""
    triple: str = ""
    types: dict[str, str] = field(default_factory=dict)
    """The text of each named struct's body, by name."""
    globals: dict[str, GlobalVariable] = field(default_factory=dict)
    functions: dict[str, Function] = field(default_factory=dict)
    attribute_groups: dict[str, str] = field(default_factory=dict)
    metadata: Metadata = field(default_factory=Metadata)
    verbatim: list[str] = field(default_factory=list)
    """Comdats, aliases and module assembly."""

    @cached_property
    def layout(self) -> DataLayout:
        return DataLayout(self.datalayout)

    def definitions(self) -> list[Function]:
        return [function for function in self.functions.values() if not function.is_declaration]

    def kernels(self) -> list[Function]:
        return [function for function in self.functions.values() if function.is_kernel]

    def mentioning(self, symbols: Iterable[str]) -> list[Function]:
        """The functions that mention one of `symbols`. Does not parse their bodies."""
        names = set(symbols)
        return [function for function in self.definitions() if names and not names.isdisjoint(function.references())]

    def variables_of(self, function: Function) -> list[GlobalVariable]:
        """The variables that `function` mentions. Does not parse its body."""
        return [self.globals[name] for name in dict.fromkeys(function.references()) if name in self.globals]

    def symbols(self) -> Iterator[Function | GlobalVariable]:
        yield from self.globals.values()
        yield from self.functions.values()

    def unique_name(self, name: str) -> str:
        candidates = (f"{name}.{number}" if number else name for number in count())
        return next(name for name in candidates if name not in self.functions and name not in self.globals)

    def add_function(self, function: Function) -> Function:
        """Add `function`, under another name if its own is taken."""
        function.name = self.unique_name(function.name)
        self.functions[function.name] = function
        return function

    def add_global(self, variable: GlobalVariable) -> GlobalVariable:
        """Add `variable`, under another name if its own is taken."""
        variable.name = self.unique_name(variable.name)
        self.globals[variable.name] = variable
        return variable

    def declare(self, name: str, result: Type, parameters: Sequence[Type], *attributes: str) -> Function:
        """The function `name`, declared first if need be. Attributes are given as spelled: "memory(none)"."""
        if name not in self.functions:
            self.functions[name] = Function(
                name,
                result,
                [Argument(parameter) for parameter in parameters],
                keywords=["spir_func"] if self.triple.startswith("spir") and not name.startswith("llvm.") else [],
                attributes=Attributes((key, a + b) for key, a, b in (word.partition("(") for word in attributes)),
            )
        return self.functions[name]
