"""A kernel's body: its blocks nested into loops and branches, with `goto` where those do not reach."""

from collections import defaultdict
from textwrap import fill
from typing import NamedTuple

from irpasses.analysis.cfg import ControlFlow, Loop
from irpasses.ir import VOID, Block, Instruction, Value
from irpasses.ir.loop_hints import loop_hints
from irpasses.ir.names import unquote
from irpasses.ir.values import Local, is_undefined
from irpasses.targets.opencl_c.calls import KernelExpressions
from irpasses.targets.opencl_c.syntax import CType, Expression
from irpasses.targets.opencl_c.variables import Names

_DEEPEST_NESTING = 48
INDENT, LINE_WIDTH = "    ", 120


class _Context(NamedTuple):
    following: Block | None
    """Where control goes by running off the end."""
    header: Block | None = None
    """Where `continue` goes."""
    exit: Block | None = None
    """Where `break` goes."""


Line = str | Block
"""A block stands for its label, which is printed only if a `goto` needs it."""


class Body:
    def __init__(self, expressions: KernelExpressions, names: Names) -> None:
        self.expressions, self.variables, self.names = expressions, expressions.variables, names
        self.flow = ControlFlow(expressions.kernel)
        self.declarations: dict[str, list[str]] = defaultdict(list)
        self.labels: dict[Block, str] = {}
        self.loops = {loop.entries[0]: loop for loop in self.flow.loops if len(loop.entries) == 1}
        self.repeated = {block for loop in self.flow.outer_loops for block in loop.blocks}
        """These declare nothing: a `break` out of a scope hides the loop's counter from NVIDIA's compiler."""
        self.inlined: set[Block] = set()
        """Written at the one branch that leads to them."""
        self.after_block: dict[Block, list[Block]] = defaultdict(list)
        self.after_loop: dict[Block, list[Block]] = defaultdict(list)
        self._place_blocks()
        for phi in (phi for block in self.flow.order for phi in block.phis):
            self._declare(phi, self.variables.natural_type(phi))
        self.code = {block: self._statements(block) for block in self.flow.order}

    def lines(self) -> list[str]:
        body = self._sequence([self.flow.entry], _Context(None), 1)
        listed = (f"{type_} {', '.join(names)};" for type_, names in self.declarations.items())
        declarations = [fill(text, LINE_WIDTH, initial_indent=INDENT, subsequent_indent=2 * INDENT) for text in listed]
        return declarations + [
            line if isinstance(line, str) else f"{self.labels[line]}:;"
            for line in body
            if isinstance(line, str) or line in self.labels
        ]

    def _place_blocks(self) -> None:
        flow = self.flow
        enclosing: dict[Block, list[Loop]] = defaultdict(list)
        for loop in reversed(self.loops.values()):
            for block in loop.blocks:
                enclosing[block].append(loop)
        depth = {flow.entry: 0}
        for block in flow.order[1:]:
            parent = flow.dominator[block]
            left = [loop for loop in enclosing[parent] if block not in loop.blocks]
            own = self.loops[block].blocks if block in self.loops else ()
            arrivals = [source for source in flow.predecessors(block) if source not in own]
            depth[block] = depth[parent]
            if left:
                self.after_loop[left[0].entries[0]].append(block)
            elif (
                arrivals == [parent]
                and parent.successors.count(block) == 1
                and parent.terminator.opcode == "br"
                and depth[parent] < _DEEPEST_NESTING
            ):
                self.inlined.add(block)
                depth[block] += len(parent.successors) > 1
            else:
                self.after_block[parent].append(block)

    def _declare(self, value: Instruction, type_: CType) -> Expression:
        variable = self.expressions.named[value] = Expression(self.names.fresh(value.name), type_)
        self.declarations[str(type_).removesuffix(" *")].append("*" * (type_.space is not None) + variable.text)
        return variable

    def _statements(self, block: Block) -> list[str]:
        statements, expressions = [], self.expressions
        for instruction in block.instructions[:-1]:
            if instruction in expressions.named or instruction in self.variables.folded:
                continue
            if instruction.opcode == "store":
                place = expressions.place(instruction)
                statements.append(f"{place} = {self._assigned(instruction.stored_value, place.type)};")
                continue
            value = expressions.compute(instruction)
            if instruction.type == VOID or not self.variables.users[instruction]:
                statements.append(f"{value};")
                continue
            is_natural = instruction.opcode == "load" or value.type.space is not None
            type_ = self.variables.natural_type(instruction) if is_natural else value.type
            value = value if type_.lanes == 1 and type_.space is None else value.cast(type_)
            if block not in self.repeated and self.variables.is_block_local(instruction):
                variable = expressions.named[instruction] = Expression(self.names.fresh(instruction.name), type_)
                statements.append(f"{type_.declare(variable.text)} = {value};")
            else:
                statements.append(f"{self._declare(instruction, type_)} = {value};")
        return statements

    def _assigned(self, value: Value, type_: CType) -> Expression:
        """Assignment changes a scalar's sign by itself."""
        is_implicit = type_.lanes == 1 and type_.space is None and isinstance(value, Local)
        return self.expressions.of(value, None if is_implicit else type_)

    def _sequence(self, blocks: list[Block], context: _Context, depth: int) -> list[Line]:
        lines: list[Line] = []
        pending = blocks[::-1]
        while pending:
            block = pending.pop()
            starts_loop = block in self.loops and block is not context.header
            pending += reversed(self.after_loop[block] if starts_loop else self.after_block[block])
            inner = context._replace(following=pending[-1] if pending else context.following)
            if starts_loop:
                body = self._sequence([block], _Context(block, block, inner.following), depth + 1)
                indent = INDENT * depth
                lines += block, *self._pragmas(block, depth), f"{indent}for (;;) {{", *body[1:], f"{indent}}}"
                continue
            lines += block, *(INDENT * depth + statement for statement in self.code[block])
            ending, tail = self._terminator(block, inner, depth)
            lines += ending
            pending += tail
        return lines

    def _pragmas(self, header: Block, depth: int) -> list[str]:
        module = self.expressions.module
        hints = map(module.metadata.items, loop_hints(module, self.flow.back_edges(self.loops[header])))
        values = {unquote(hint[0]): hint[-1].split()[-1] for hint in hints if hint}
        counts = {"llvm.loop.unroll.disable": " 1", "llvm.loop.unroll.full": "", "llvm.loop.unroll.enable": ""}
        counts["llvm.loop.unroll.count"] = f" {values.get('llvm.loop.unroll.count')}"
        return [f"{INDENT * depth}#pragma unroll{count}" for hint, count in counts.items() if hint in values][:1]

    def _terminator(self, block: Block, context: _Context, depth: int) -> tuple[list[Line], list[Block]]:
        """The lines that end `block`, and the block that follows them at the same depth, if any."""
        terminator, indent, targets = block.terminator, INDENT * depth, block.successors
        if not targets:
            return [] if context.following is None and depth == 1 else [f"{indent}return;"], []
        if terminator.opcode == "switch":
            return self._switch(block, context, depth), []
        if len(set(targets)) == 1:
            return self._last_edge(block, targets[0], context, depth)
        condition = self.expressions.of(terminator.condition)
        opposite = self.expressions.negated(terminator.condition)
        leaves = [not self._is_written_at(block, target) and target is not context.following for target in targets]
        if any(leaves):  # one way jumps off, so the other needs no braces
            first = int(targets[0] is context.header) if all(leaves) else leaves.index(True)
            jump = self._edge(block, targets[first], context._replace(following=None), depth + 1)
            rest, tail = self._last_edge(block, targets[1 - first], context, depth)
            return [f"{indent}if ({opposite if first else condition}) {{", *jump, f"{indent}}}", *rest], tail
        arms = [self._edge(block, target, context, depth + 1) for target in targets]
        if not arms[0]:
            arms, condition = arms[::-1], opposite
        otherwise = [f"{indent}}} else {{", *arms[1]] if arms[1] else []
        return [f"{indent}if ({condition}) {{", *arms[0], *otherwise, f"{indent}}}"], []

    def _switch(self, block: Block, context: _Context, depth: int) -> list[Line]:
        value, default, *cases = block.terminator.operands
        selector, indent = self.expressions.signed(value, False), INDENT * depth
        labels: dict[Value, list[str]] = defaultdict(list)
        for case, target in zip(cases[::2], cases[1::2], strict=True):
            labels[target].append(f"case {self.expressions.of(case, selector.type)}:")
        labels[default].append("default:")
        lines: list[Line] = [f"{indent}switch ({selector}) {{"]
        for target, texts in labels.items():
            assert isinstance(target, Block)
            lines += indent + " ".join(texts), *self._edge(block, target, _Context(None, context.header), depth + 1)
        return [*lines, f"{indent}}}"]

    def _last_edge(self, source: Block, target: Block, context: _Context, depth: int) -> tuple[list[Line], list[Block]]:
        if self._is_written_at(source, target):
            return [*self._copies(source, target, depth)], [target]
        return self._edge(source, target, context, depth), []

    def _edge(self, source: Block, target: Block, context: _Context, depth: int) -> list[Line]:
        lines: list[Line] = [*self._copies(source, target, depth)]
        if self._is_written_at(source, target):
            return lines + self._sequence([target], context, depth)
        if target is context.following:
            return lines
        if target is context.header or target is context.exit:
            return [*lines, INDENT * depth + ("continue;" if target is context.header else "break;")]
        if target not in self.labels:
            self.labels[target] = self.names.fresh(target.name, "block")
        return [*lines, f"{INDENT * depth}goto {self.labels[target]};"]

    def _is_written_at(self, source: Block, target: Block) -> bool:
        return target in self.inlined and self.flow.dominator[target] is source

    def _copies(self, source: Block, target: Block, depth: int) -> list[str]:
        """Sets the phis of `target`, all from the values that they had before."""
        arriving = {phi: next(value for value, block in phi.incoming if block is source) for phi in target.phis}
        arriving = {phi: value for phi, value in arriving.items() if value is not phi and not is_undefined(value)}
        named, early, late = self.expressions.named, [], []
        assigned: set[Value] = set()
        for phi, value in arriving.items():
            text = str(self._assigned(value, named[phi].type))
            if self._reads(value) & assigned:
                saved = self.names.fresh(f"{named[phi]}.next")
                early.append(f"{named[phi].type.declare(saved)} = {text};")
                text = saved
            late.append(f"{named[phi]} = {text};")
            assigned.add(phi)
        statements = ["{", *(INDENT + line for line in early + late), "}"] if early else late
        return [INDENT * depth + statement for statement in statements]

    def _reads(self, value: Value) -> set[Value]:
        if isinstance(value, Instruction) and value in self.variables.folded:
            return {read for operand in value.operands for read in self._reads(operand)}
        return {value}
