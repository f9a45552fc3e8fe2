"""Writes formulas, branches and loops in place of one instruction."""

from collections.abc import Callable, Sequence

from irpasses.ir import (
    I1,
    I8,
    I32,
    VOID,
    Block,
    Builder,
    Function,
    Instruction,
    IntType,
    Module,
    Type,
    Value,
    VectorType,
    undef,
)
from irpasses.ir.edit import split_block
from irpasses.ir.numbers import bits_of, constant, is_float, lanes_of
from irpasses.ir.types import scalar_of, shaped_like


class Term:
    """A value whose operators emit instructions, lane by lane. `>>` is the logical shift; numbers become constants."""

    def __init__(self, code: "Code", value: Value) -> None:
        self.code, self.value, self.type = code, value, value.type

    def like(self, other: "Term | float") -> "Term":
        """`other` in this term's type if it is a number, or in its shape if it is a scalar."""
        return other.splat(self.type) if isinstance(other, Term) else self.code.number(self.type, other)

    def op(self, opcode: str, other: "Term | float", *flags: str) -> "Term":
        return self.code.emit(opcode, self.type, self, self.like(other), flags=flags)

    def _arithmetic(self, name: str, other: "Term | float") -> "Term":
        return self.op("f" * is_float(self.type) + name, other)

    def __add__(self, other: "Term | float") -> "Term":
        return self._arithmetic("add", other)

    def __sub__(self, other: "Term | float") -> "Term":
        return self._arithmetic("sub", other)

    def __rsub__(self, other: float) -> "Term":
        return self.like(other) - self

    def __mul__(self, other: "Term | float") -> "Term":
        return self._arithmetic("mul", other)

    def __truediv__(self, other: "Term | float") -> "Term":
        return self.op("fdiv", other)

    def __rtruediv__(self, other: float) -> "Term":
        return self.like(other) / self

    def __neg__(self) -> "Term":
        return self.code.emit("fneg", self.type, self) if is_float(self.type) else 0 - self

    def __and__(self, other: "Term | int") -> "Term":
        return self.op("and", other)

    def __or__(self, other: "Term | int") -> "Term":
        return self.op("or", other)

    def __xor__(self, other: "Term | int") -> "Term":
        return self.op("xor", other)

    def __invert__(self) -> "Term":
        return self ^ -1

    def __lshift__(self, other: "Term | int") -> "Term":
        return self.op("shl", other)

    def __rshift__(self, other: "Term | int") -> "Term":
        return self.op("lshr", other)

    def test(self, predicate: str, other: "Term | float") -> "Term":
        opcode = "fcmp" if is_float(self.type) else "icmp"
        return self.code.emit(opcode, shaped_like(self.type, I1), self, self.like(other), flags=(predicate,))

    def select(self, if_true: "Term | float", if_false: "Term | float") -> "Term":
        model = if_true if isinstance(if_true, Term) else if_false
        assert isinstance(model, Term)
        return self.code.emit("select", model.type, self, model.like(if_true), model.like(if_false))

    def cast(self, opcode: str, type_: Type) -> "Term":
        return self if type_ == self.type else self.code.emit(opcode, type_, self)

    def to(self, scalar: Type, signed: bool = False) -> "Term":
        """Each lane converted as by a C cast. `signed` is said of the integer source, or else of the result."""
        sign, narrows = "s" if signed else "u", bits_of(scalar) < bits_of(self.type)
        opcodes = {
            (False, False): "trunc" if narrows else "sext" if signed else "zext",
            (False, True): f"{sign}itofp",
            (True, False): f"fpto{sign}i",
            (True, True): "fptrunc" if narrows else "fpext",
        }
        return self.cast(opcodes[is_float(self.type), is_float(scalar)], shaped_like(self.type, scalar_of(scalar)))

    def encoding(self) -> "Term":
        """The bits of each lane, as an integer."""
        return self.cast("bitcast", shaped_like(self.type, IntType(bits_of(self.type))))

    def __getitem__(self, index: int) -> "Term":
        return Term(self.code, self.code.builder.extract_member(self.value, index))

    def lanes(self) -> list["Term"]:
        return [self[lane] for lane in range(self.type.count)] if isinstance(self.type, VectorType) else [self]

    def splat(self, shape: Type) -> "Term":
        """A scalar in each lane of `shape`."""
        if isinstance(self.type, VectorType):
            return self
        return self.code.join(shaped_like(shape, self.type), [self] * lanes_of(shape))

    def step(self, element: Type, index: "Term | int") -> "Term":
        """This pointer, moved by `index` elements."""
        if isinstance(index, int) and not index:
            return self
        offset = index if isinstance(index, int) else index.value
        return Term(self.code, self.code.builder.gep(element, self.value, offset))

    def plus_bytes(self, offset: "Term | int") -> "Term":
        return self.step(I8, offset)

    def load(self, type_: Type, align: int | None = None) -> "Term":
        align = align or self.code.module.layout.align_of(type_)
        return Term(self.code, self.code.builder.load(type_, self.value, align))

    def store(self, value: "Term", align: int | None = None) -> Instruction:
        return self.code.builder.store(value.value, self.value, align or self.code.module.layout.align_of(value.type))


class Code:
    """Emits before `anchor`. Inside a branch or a loop, that is the end of its body."""

    def __init__(self, module: Module, function: Function, anchor: Instruction) -> None:
        self.module, self.function, self.anchor = module, function, anchor

    @classmethod
    def at_entry(cls, module: Module, function: Function) -> "Code":
        return cls(module, function, function.blocks[0].instructions[0])

    @classmethod
    def after(cls, module: Module, function: Function, instruction: Instruction) -> "Code":
        return cls(module, function, instruction.following)

    @property
    def builder(self) -> Builder:
        return Builder(self.anchor)

    def term(self, value: Value) -> Term:
        return Term(self, value)

    def number(self, type_: Type, number: float) -> Term:
        return Term(self, constant(type_, number))

    def int32(self, number: int) -> Term:
        return self.number(I32, number)

    def emit(self, opcode: str, type_: Type, *operands: Term, flags: tuple[str, ...] = ()) -> Term:
        return Term(self, self.builder.emit(opcode, type_, *(operand.value for operand in operands), flags=flags))

    def repeat(self, instruction: Instruction, type_: Type, *operands: Term) -> Term:
        """A copy of `instruction` on other operands."""
        twin = instruction.copy()
        twin.type = type_
        twin.operands[: len(operands)] = [operand.value for operand in operands]
        return Term(self, self.builder.insert(twin))

    def call(self, name: str, result: Type, *arguments: Term, attributes: Sequence[str] = ()) -> Term:
        callee = self.module.declare(name, result, [argument.type for argument in arguments], *attributes)
        return Term(self, self.builder.call(callee, [argument.value for argument in arguments]))

    def intrinsic(self, name: str, *arguments: Term) -> Term:
        """A call of the pure LLVM intrinsic that is overloaded on its first argument's type, which its result has."""
        type_ = arguments[0].type
        lanes = f"v{type_.count}" if isinstance(type_, VectorType) else ""
        symbol = f"llvm.{name}.{lanes}{'f' if is_float(type_) else 'i'}{bits_of(type_)}"
        return self.call(symbol, type_, *arguments, attributes=("memory(none)",))

    def join(self, type_: Type, members: Sequence[Term]) -> Term:
        """The vector or aggregate of `members`, or the one member if `type_` is its type."""
        if len(members) == 1 and members[0].type == type_:
            return members[0]
        return Term(self, self.builder.join(type_, (member.value for member in members)))

    def by_lane(self, formula: Callable[..., Term], *arguments: Term) -> Term:
        results = [formula(*lane) for lane in zip(*(argument.lanes() for argument in arguments), strict=True)]
        return self.join(shaped_like(arguments[0].type, results[0].type), results)

    def variable(self, type_: Type) -> Term:
        alloca = Builder.at_entry(self.function).alloca(type_, align=self.module.layout.align_of(type_))
        return Term(self, alloca)

    def choose(
        self, condition: Term, then: Callable[[], Sequence[Term]], otherwise: Callable[[], Sequence[Term]] = tuple
    ) -> list[Term]:
        """Run one of two pieces of code, and give its results."""
        anchor, head = self.anchor, self.anchor.block
        tail = split_block(self.function, anchor)
        head.terminator.erase()
        ends = [self._block_before(tail), self._block_before(tail)]
        Builder(head).branch(condition.value, ends[0].block, ends[1].block)
        results = []
        for self.anchor, arm in zip(ends, (then, otherwise), strict=True):
            results.append(arm())
        self.anchor = anchor
        return [
            Term(self, self.builder.phi(a.type, (a.value, ends[0].block), (b.value, ends[1].block)))
            for a, b in zip(*results, strict=True)
        ]

    def loop(self, state: Sequence[Term], body: Callable[..., Sequence[Term]]) -> list[Term]:
        """Run `body(*state)`, which gives whether to go round again and then the next state. Gives the last state."""
        anchor, head = self.anchor, self.anchor.block
        tail = split_block(self.function, anchor)
        self.anchor = end = self._block_before(tail)
        head.terminator.operands = [header := end.block]
        phis = [self.builder.phi(term.type, (term.value, head)) for term in state]
        again, *following = body(*map(self.term, phis))
        end.operands = [again.value, header, tail]
        for phi, term in zip(phis, following, strict=True):
            phi.operands += term.value, end.block
        self.anchor = anchor
        return following

    def count(
        self, start: Term, stop: Term, step: Term | int, body: Callable[..., Sequence[Term]], *state: Term
    ) -> list[Term]:
        """`for (i = start; i < stop; i += step) state = body(i, *state)`, unsigned."""

        def round_(index: Term, *state: Term) -> list[Term]:
            results, following = body(index, *state), index + step
            return [following.test("ult", stop), following, *results]

        return self.choose(start.test("ult", stop), lambda: self.loop([start, *state], round_)[1:], lambda: state)

    def _block_before(self, tail: Block) -> Instruction:
        block = Block()
        self.function.blocks.insert(self.function.blocks.index(tail), block)
        return Builder(block).jump(tail)


def rewrite(module: Module, function: Function, rule: Callable[[Code, Instruction], Term | None]) -> bool:
    """Replace each instruction by what `rule` gives for it: None keeps it, and `nothing` erases it."""
    replacements: dict[Value, Value] = {}
    for instruction in function.instructions():
        if replacements:
            instruction.operands = [replacements.get(operand, operand) for operand in instruction.operands]
        result = rule(Code(module, function, instruction), instruction)
        if result is not None:
            replacements[instruction] = result.value
    function.replace(replacements)
    return bool(replacements)


def nothing(code: Code) -> Term:
    return code.term(undef(VOID))
