"""Prints the model as text that LLVM reads."""

from collections.abc import Iterator

from irpasses.ir.instructions import BINARY, CASTS, COMPARISONS, Call, DebugRecord, Instruction
from irpasses.ir.module import Function, GlobalVariable, Module
from irpasses.ir.names import quote, spell
from irpasses.ir.types import space_of
from irpasses.ir.values import Local, Value, globals_in


def write(module: Module) -> str:
    return "\n".join(_module_lines(module)) + "\n"


def _module_lines(module: Module) -> Iterator[str]:
    yield f"source_filename = {quote(module.source_filename)}"
    yield f"target datalayout = {quote(module.datalayout)}"
    yield f"target triple = {quote(module.triple)}"
    yield from (f"%{spell(name)} = type {body}" for name, body in module.types.items())
    yield from module.verbatim
    # Unnamed symbols must be defined in the order of their numbers, which is the order they were read in.
    yield from map(_global_variable, module.globals.values())
    yield from (_function(module, function) for function in module.functions.values())
    yield from (f"attributes {group} = {{{text}}}" for group, text in module.attribute_groups.items())
    yield from (f"!{name} = !{{{', '.join(nodes)}}}" for name, nodes in module.metadata.named.items())
    yield from (f"{reference} = {text}" for reference, text in module.metadata.nodes.items())


def _attachments(metadata: dict[str, str], separator: str) -> str:
    return "".join(f"{separator}!{kind} {node}" for kind, node in metadata.items())


def _space(space: int | None) -> str:
    return f" addrspace({int(space)})" if space else ""


def _global_variable(variable: GlobalVariable) -> str:
    words = " ".join(word for word in variable.keywords if word != "externally_initialized")
    words += _space(variable.space) + " externally_initialized" * ("externally_initialized" in variable.keywords)
    placement = "".join(f", {key}{rest}" for key, rest in variable.placement.items())
    return (
        f"{variable.ref} = {words} {'constant' if variable.is_constant else 'global'} {variable.value_type} "
        f"{variable.initializer or ''}{placement}{_attachments(variable.metadata, ', ')}{variable.attributes}"
    )


def _function(module: Module, function: Function) -> str:
    body = function.body_text
    if body is None:
        printer = _BodyPrinter(module, function)
        names, body = [printer.names[argument] for argument in function.arguments], printer.body()
    else:
        names = [f"%{spell(argument.name)}" for argument in function.arguments]
    parameters = [f"{a.type}{a.attributes} {name}" for a, name in zip(function.arguments, names, strict=True)]
    header = (
        f"{' '.join(function.keywords)}{function.result_attributes} {function.return_type} {function.ref}"
        f"({', '.join(parameters + ['...'] * function.variadic)}) {function.unnamed_addr}{_space(function.space)}"
        f"{function.attributes}{function.placement}"
    )
    metadata = _attachments(function.metadata, " ")
    return f"define {header}{metadata} {{\n{body}\n}}" if body else f"declare{metadata} {header}"


class _BodyPrinter:
    def __init__(self, module: Module, function: Function) -> None:
        self.module = module
        self.function = function
        self.names: dict[Value, str] = {}
        repeats: dict[str, int] = {}
        number = 0
        values: list[Local] = [*function.arguments]
        for block in function.blocks:
            values += block, *(instruction for instruction in block.instructions if instruction.type.text != "void")
        for value in values:
            name = value.name
            if not name or name.isdigit():
                self.names[value] = f"%{number}"
                number += 1
                continue
            while name in repeats:
                repeats[value.name] += 1
                name = f"{value.name}.{repeats[value.name]}"
            repeats[name] = 0
            self.names[value] = f"%{spell(name)}"

    def body(self) -> str:
        lines = []
        for block in self.function.blocks:
            lines.append(f"{self.names[block][1:]}:")
            for instruction in block.instructions:
                lines += map(self._record, instruction.records)
                result = f"{self.names[instruction]} = " if instruction in self.names else ""
                align = f", align {instruction.align}" if instruction.align else ""
                space = _space(space_of(instruction.type)) if instruction.opcode == "alloca" else ""
                metadata = _attachments(instruction.metadata, ", ") if instruction.metadata else ""
                lines.append(f"  {result}{self._operation(instruction)}{align}{space and ',' + space}{metadata}")
        return "\n".join(lines)

    def _name(self, value: Value) -> str:
        return self.names[value] if isinstance(value, Local) else str(value)

    def _typed(self, value: Value) -> str:
        return f"{value.type.text} {self.names[value] if isinstance(value, Local) else value}"

    def _is_gone(self, value: Value) -> bool:
        """A debug record keeps nothing alive."""
        if isinstance(value, Local):
            return value not in self.names
        return any(
            ref.name not in self.module.globals and ref.name not in self.module.functions for ref in globals_in(value)
        )

    def _record(self, record: DebugRecord) -> str:
        value = record.value
        location = [] if value is None else [f"{value.type} poison" if self._is_gone(value) else self._typed(value)]
        return f"    {record.kind}({', '.join([*location, *record.rest])})"

    def _operation(self, instruction: Instruction) -> str:
        if isinstance(instruction, Call):
            return self._call(instruction)
        opcode, operands = instruction.opcode, instruction.operands
        head = " ".join([opcode, *instruction.flags])
        if opcode in BINARY or opcode in COMPARISONS:
            return f"{head} {self._typed(operands[0])}, {self._name(operands[1])}"
        if opcode in CASTS:
            return f"{head} {self._typed(operands[0])} to {instruction.type}"
        if opcode == "phi":
            pairs = (f"[ {self._name(value)}, {self._name(block)} ]" for value, block in instruction.incoming)
            return f"{head} {instruction.type} {', '.join(pairs)}"
        parts = [*map(self._typed, operands), *map(str, instruction.indices)]
        if opcode == "switch":
            cases = " ".join(f"{case}, {target}" for case, target in zip(parts[2::2], parts[3::2], strict=True))
            return f"{head} {parts[0]}, {parts[1]} [ {cases} ]"
        if opcode == "ret" and not parts:
            return "ret void"
        leading = instruction.type if opcode == "load" else instruction.element_type
        return " ".join([head, ", ".join([leading.text, *parts] if leading else parts), *instruction.ordering])

    def _call(self, call: Call) -> str:
        arguments = ", ".join(
            f"{value.type.text}{attributes if attributes else ''} {self._name(value)}"
            for value, attributes in zip(call.operands, call.argument_attributes, strict=False)
        )
        rest = iter(call.operands[len(call.argument_attributes) :])
        bundles = ", ".join(
            f"{tag}({', '.join(self._typed(next(rest)) for _ in range(size))})" for tag, size in call.bundles
        )
        callee = call.operands[-1]
        return (
            f"{' '.join([call.tail, 'call', *call.flags]).lstrip()}{call.result_attributes}"
            f"{_space(space_of(callee.type))} {call.signature or call.type} {self._name(callee)}({arguments})"
            f"{call.attributes}{bundles and f' [ {bundles} ]'}"
        )
