"""Reads a function body from LLVM's canonical text."""

import re
from typing import NamedTuple

from irpasses.errors import LoweringError
from irpasses.ir.instructions import Block, DebugRecord, Instruction
from irpasses.ir.module import Function, Module
from irpasses.ir.names import demangle, unquote
from irpasses.ir.text.instruction_reader import InstructionReader, Mention
from irpasses.ir.values import Local, Value

_SWITCH = re.compile(r"^  switch .*?^  \]", re.MULTILINE | re.DOTALL)
_LABEL = re.compile(r'"[^"]*"|[^:]*')
_LIKELY_LOCAL = re.compile(r"%(?!struct\.|class\.)([-\w$.]+)")


class _Pattern(NamedTuple):
    """What lines have in common that differ only in the names of their values."""

    model: Instruction
    uses: list[tuple[int, int]]
    """For each local operand, its position, and that of its name. The result's name, if any, comes first."""


class BodyReader:
    """Most lines repeat an earlier one under other names, and copying is several times faster than reading."""

    def __init__(self, module: Module) -> None:
        self.module = module
        self._reader = InstructionReader(module)
        self._patterns: dict[str, _Pattern] = {}

    def read_body(self, function: Function, text: str) -> list[Block]:
        self._values: dict[str, Value] = {}
        self._uses: list[tuple[list[Value], list[tuple[int, int]], list[str]]] = []
        unnamed = sum(argument.name.isdigit() for argument in function.arguments)
        for argument in function.arguments:
            self._define(argument, argument.name)
        try:
            blocks = self._blocks(_SWITCH.sub(lambda match: match[0].replace("\n", " "), text), str(unnamed))
        except LoweringError as error:
            error.cause += f", as it is in '{demangle(function.name)}'"
            error.place = self.module.source_filename
            raise
        for operands, uses, names in self._uses:
            for position, index in uses:
                operands[position] = self._values[names[index]]
        for instruction in (i for block in blocks for i in block.instructions if i.records) if "#dbg_" in text else ():
            instruction.records = tuple(map(self._resolved, instruction.records))
        return blocks

    def _define(self, value: Local, name: str) -> None:
        self._values[name] = value
        value.name = "" if name.isdigit() else name

    def _resolved(self, record: DebugRecord) -> DebugRecord:
        return record._replace(value=self._values[record.value.name]) if isinstance(record.value, Mention) else record

    def _blocks(self, text: str, entry_name: str) -> list[Block]:
        blocks: list[Block] = []
        records: list[DebugRecord] = []
        for line in text.split("\n"):
            first = line.lstrip()[:1]
            if first in ("", ";"):
                continue
            if line[0] != " " or not blocks:
                blocks.append(Block())
                self._define(blocks[-1], entry_name if line[0] == " " else unquote(_LABEL.findall(line)[0]))
                if line[0] != " ":
                    continue
            if first == "#":
                records.append(self._reader.record(line))
                continue
            instruction = self._instruction(line)
            if records:
                instruction.records, records = tuple(records), []
            instruction.block = blocks[-1]
            blocks[-1].instructions.append(instruction)
        return blocks

    def _instruction(self, line: str) -> Instruction:
        operation, _, attached = line.partition(", !")
        if '"' in attached or ")" in attached or "{" in attached:  # not just numbered nodes
            operation, attached = line, ""
        parts = _LIKELY_LOCAL.split(operation)
        key, names = "%".join(parts[::2]), parts[1::2]
        if not (pattern := self._patterns.get(key)):
            pattern, true_names = self._read(operation)
            if true_names == names:  # not so with a quoted name, or a type that looks like a value
                self._patterns[key] = pattern
            names = true_names
        instruction = pattern.model.copy()
        if attached:
            instruction.metadata = dict(pair.split(" ") for pair in attached.split(", !"))
        if instruction.name:
            self._define(instruction, names[0])
        self._uses.append((instruction.operands, pattern.uses, names))
        return instruction

    def _read(self, line: str) -> tuple[_Pattern, list[str]]:
        model = self._reader.instruction(line)
        named: list[Local] = [model, *self._reader.mentions] if model.name else [*self._reader.mentions]
        indices: dict[Value, int] = {value: index for index, value in enumerate(named)}
        uses = [(at, indices[value]) for at, value in enumerate(model.operands) if isinstance(value, Mention)]
        return _Pattern(model, uses), [value.name for value in named]
