"""Writes text that an older LLVM reads. DPC++ 2025 is LLVM 21.

call void @llvm.lifetime.start.p0(ptr %x)    =>    call void @llvm.lifetime.start.p0(i64 16, ptr %x)
"""

from collections.abc import Iterator

from irpasses.errors import LoweringError
from irpasses.ir import I32, I64, Argument, Attributes, Call, Function, Instruction, Module, integer, llvm
from irpasses.ir.intrinsics import LIFETIME
from irpasses.ir.text.reader import parse
from irpasses.ir.text.tokens import Tokens
from irpasses.ir.text.writer import write

OLDEST, CURRENT = 19, 22

# Each table gives the first release that reads a spelling. What came late in LLVM 21 counts as 22, for DPC++ lacks it.
_HINTS = {"nocreateundeforpoison": 22, "dead_on_return": 22, "sanitize_alloc_token": 22, "captures": 21}
_MEMORY_KINDS = {"target_mem0": 22, "target_mem1": 22, "errnomem": 21}
_FLAGS = {"samesign": 20}
_DEBUG_FIELDS = {"atomGroup": 22, "atomRank": 22, "keyInstructions": 22, "dataSize": 22, "enumKind": 21}
_WITHOUT_EQUIVALENT = {"fmaximum": 21, "fminimum": 21, "usub_cond": 20, "usub_sat": 20}

# The position of the pointer, whose alignment was an operand of its own, right after it.
_MASKED_POINTER = {"llvm.masked.load.": 0, "llvm.masked.gather.": 0, "llvm.masked.store.": 1, "llvm.masked.scatter.": 1}
_EMPTY_GROUP = '"sycl-lower-no-attributes"'  # a group must hold something


def text_for(module: Module, version: int) -> str:
    """The text of `module` for LLVM `version`; `module` is left as it is."""
    if version < OLDEST:
        raise LoweringError(
            f"cannot write IR for LLVM {version}",
            f"name a version from {OLDEST} on, or use --emit=spirv or --emit=cl",
            module.source_filename,
        )
    text = llvm.to_text(module)
    if version >= CURRENT:
        return text
    older = parse(text)
    _Downgrade(older, version).apply()
    return write(older)


class _Downgrade:
    def __init__(self, module: Module, version: int) -> None:
        self.module = module
        self.version = version

    def _too_new(self, table: dict[str, int]) -> list[str]:
        return [spelling for spelling, first in table.items() if first > self.version]

    def apply(self) -> None:
        words = [LIFETIME, "llvm.masked.", "ptrtoaddr", *self._too_new(_HINTS | _FLAGS | _WITHOUT_EQUIVALENT)]
        words += ["fpext", "fptrunc"] * (self.version < 20)
        for function in list(self.module.functions.values()):
            if function.body_text and any(word in function.body_text for word in words):
                for instruction in function.instructions():
                    self._instruction(instruction)
            self._signature(function)
        self._attribute_groups()
        self._debug_info()

    def _attributes(self, attributes: Attributes) -> None:
        if self.version < _HINTS["captures"] and attributes.get("captures") == "(none)":
            attributes["nocapture"] = ""
        attributes.discard(*self._too_new(_HINTS))
        if "memory" in attributes:
            effects = [effect.strip() for effect in attributes["memory"][1:-1].split(",")]
            unknown = [effect for effect in effects if effect.startswith(tuple(self._too_new(_MEMORY_KINDS)))]
            known = [effect for effect in effects if effect not in unknown]
            if known and all(effect.endswith("none") for effect in unknown):
                attributes["memory"] = f"({', '.join(known)})"
            else:
                del attributes["memory"]

    def _attribute_groups(self) -> None:
        tokens = Tokens(self.module)
        for group, text in self.module.attribute_groups.items():
            tokens.start(text)
            attributes = tokens.attributes()
            self._attributes(attributes)
            if "alignstack" in attributes:  # a group spells it differently
                attributes["alignstack"] = f"={attributes['alignstack'][1:-1]}"
            self.module.attribute_groups[group] = f"{attributes or ' ' + _EMPTY_GROUP} "

    def _signature(self, function: Function) -> None:
        if function.name.startswith(LIFETIME):
            if function.arguments[0].type == I64:  # left over from reading older bitcode
                del self.module.functions[function.name]
            function.arguments.insert(0, Argument(I64, attributes=Attributes(immarg="")))
        for position in _alignment_positions(function.name):
            function.arguments.insert(position, Argument(I32, attributes=Attributes(immarg="")))
        for attributes in (function.attributes, *(argument.attributes for argument in function.arguments)):
            self._attributes(attributes)

    def _instruction(self, instruction: Instruction) -> None:
        instruction.flags = tuple(flag for flag in instruction.flags if _FLAGS.get(flag, 0) <= self.version)
        if instruction.opcode == "ptrtoaddr":
            instruction.opcode = "ptrtoint"
        if instruction.opcode in ("fpext", "fptrunc") and self.version < 20:
            instruction.flags = ()
        for flag in instruction.flags:
            if _WITHOUT_EQUIVALENT.get(flag, 0) > self.version:
                raise LoweringError(
                    f"LLVM {self.version} has no '{instruction.opcode} {flag}'",
                    f"name a version from {_WITHOUT_EQUIVALENT[flag]} on",
                    self.module.source_filename,
                )
        if isinstance(instruction, Call):
            self._call(instruction)

    def _call(self, call: Call) -> None:
        if call.callee.startswith(LIFETIME):
            call.operands.insert(0, integer(I64, self._size_of_variable(call)))
            call.argument_attributes.insert(0, Attributes())
        for position in _alignment_positions(call.callee):
            alignment = int(call.argument_attributes[position - 1].pop("align", "1"))
            call.operands.insert(position, integer(I32, alignment))
            call.argument_attributes.insert(position, Attributes())
        for attributes in (call.attributes, *call.argument_attributes):
            self._attributes(attributes)

    def _size_of_variable(self, marker: Call) -> int:
        variable = marker.operands[0]
        if isinstance(variable, Instruction) and variable.element_type and not variable.operands:
            return self.module.layout.size_of(variable.element_type)
        return -1  # all of it

    def _debug_info(self) -> None:
        metadata, fields = self.module.metadata, tuple(f"{field}: " for field in self._too_new(_DEBUG_FIELDS))
        for node, text in metadata.nodes.items():
            if any(field in text for field in fields) and metadata.kind(node):
                kept = (item for item in metadata.items(node) if not item.startswith(fields))
                metadata.nodes[node] = f"{text.partition('(')[0]}({', '.join(kept)})"


def _alignment_positions(name: str) -> Iterator[int]:
    return (pointer + 1 for prefix, pointer in _MASKED_POINTER.items() if name.startswith(prefix))
