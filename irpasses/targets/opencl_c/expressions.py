"""Each instruction as an expression of OpenCL C.

Integers are unsigned, so that they wrap, unless an instruction reads them as signed or promises not to overflow.
"""

from collections.abc import Callable
from functools import cached_property

from irpasses.ir import (
    I1,
    I8,
    Aggregate,
    Constant,
    Function,
    Instruction,
    Module,
    PointerType,
    Value,
    VectorType,
    int_value,
)
from irpasses.ir.names import unquote
from irpasses.ir.numbers import bits_of, constant_members, lanes_of
from irpasses.ir.types import scalar_of, space_of
from irpasses.ir.values import is_undefined
from irpasses.targets.features import Unsupported
from irpasses.targets.legalise.integers import is_signed
from irpasses.targets.opencl_c.prelude import Prelude
from irpasses.targets.opencl_c.syntax import (
    BOOL,
    QUALIFIERS,
    Binding,
    CType,
    Expression,
    c_type,
    call,
    infix,
    literal,
    mask_type,
    prefix,
    vector,
)
from irpasses.targets.opencl_c.variables import Variables

_OPERATORS = {
    "add": "+", "sub": "-", "mul": "*", "udiv": "/", "sdiv": "/", "urem": "%", "srem": "%", "and": "&", "or": "|",
    "xor": "^", "shl": "<<", "lshr": ">>", "ashr": ">>", "fadd": "+", "fsub": "-", "fmul": "*", "fdiv": "/",
}  # fmt: skip
_RELATIONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_NEGATIONS = {"eq": "ne", "ne": "eq", "lt": "ge", "le": "gt", "gt": "le", "ge": "lt"}
_OPPOSITES = {"ult": "oge", "ule": "ogt", "ugt": "ole", "uge": "olt", "ueq": "one", "uno": "ord"}
_ALIAS_NAMES = {"short": "i16", "int": "i32", "long": "i64", "float": "float", "double": "double"}


class Expressions:
    """Writes the expressions of one kernel."""

    def __init__(self, module: Module, kernel: Function, variables: Variables, prelude: Prelude) -> None:
        self.module, self.kernel, self.variables, self.prelude = module, kernel, variables, prelude
        self.named: dict[Value, Expression] = {}

    def of(self, value: Value, type_: CType | None = None) -> Expression:
        """`value` as an operand, converted to `type_`, which differs from its own at most in sign or pointee."""
        if isinstance(value, Constant | Aggregate):
            type_ = type_ or self.variables.natural_type(value)
            if not isinstance(value.type, VectorType):
                assert isinstance(value, Constant)
                return literal(value, type_)
            return self._from_lanes([(member, None) for member in constant_members(value)], type_)
        own = self.named[value] if value in self.named else self.compute(value)
        return own.cast(type_ or own.type)

    def compute(self, instruction: Value) -> Expression:
        assert isinstance(instruction, Instruction)
        if instruction.opcode not in _RULES:
            opcode = instruction.opcode
            raise Unsupported(
                f"OpenCL C cannot express this '{opcode}'", "use the SPIR-V form", lambda i: i.opcode == opcode
            )
        return _RULES[instruction.opcode](self, instruction)

    def signed(self, value: Value, signed: bool) -> Expression:
        return self.of(value, c_type(value.type, signed))

    def negated(self, condition: Value) -> Expression:
        if condition in self.variables.folded and isinstance(condition, Instruction) and condition.opcode == "icmp":
            opposite, predicate = condition.copy(), condition.flags[-1]
            opposite.flags = (predicate[:-2] + _NEGATIONS[predicate[-2:]],)
            return self.compute(opposite)
        return prefix("!", self.of(condition), BOOL)

    def _alike(self, *values: Value) -> list[Expression]:
        """Operands whose sign does not matter, in the type of the first that has one of its own."""
        found = {value: self.of(value) for value in values if not isinstance(value, Constant | Aggregate)}
        type_ = next((expression.type for expression in found.values()), self.variables.natural_type(values[0]))
        return [found[value].cast(type_) if value in found else self.of(value, type_) for value in values]

    def _arithmetic(self, instruction: Instruction) -> Expression:
        opcode, (left, right), type_ = instruction.opcode, instruction.operands, instruction.type
        amount = int_value(right)
        is_small = c_type(type_).promoted != c_type(type_)
        # A signed operation tells the driver's compiler that it cannot overflow, as `nsw` does.
        is_bounded = "nsw" in instruction.flags and lanes_of(type_) == 1 and not is_small
        own = c_type(type_, is_signed(instruction) or (is_bounded and opcode != "shl"))
        if opcode == "shl" and is_bounded and amount is not None and 0 <= amount < 31:
            own = own.with_sign(True)
            return infix(self.of(left, own), "*", Expression(str(1 << amount), own), own)
        if opcode == "add" and amount is not None and -(1 << 16) < amount < 0 and not is_small:
            return infix(self.of(left, own), "-", Expression(str(-amount), own), own)
        operands = [self.of(left, own), self.of(right, own)]
        if not is_small:
            return infix(operands[0], _OPERATORS[opcode], operands[1], own)
        promoted = CType("int").with_sign(own.is_signed)  # a product of ushorts would overflow an int
        return infix(operands[0].cast(promoted), _OPERATORS[opcode], operands[1], promoted).cast(own)

    def _logic(self, instruction: Instruction) -> Expression:
        if instruction.type == I1 and instruction.opcode == "xor" and int_value(instruction.rhs):
            return self.negated(instruction.lhs)
        left, right = self._alike(*instruction.operands)
        return infix(left, _OPERATORS[instruction.opcode], right, left.type.promoted).cast(left.type)

    def _negation(self, instruction: Instruction) -> Expression:
        return prefix("-", self.of(instruction.source), c_type(instruction.type))

    def _comparison(self, instruction: Instruction) -> Expression:
        predicate, compared = instruction.flags[-1], instruction.lhs.type
        result = mask_type(bits_of(compared), compared.count) if isinstance(compared, VectorType) else BOOL
        if predicate in ("true", "false"):
            return self.of(Constant(instruction.type, predicate), result)
        if instruction.opcode == "fcmp":
            left, right = map(self.of, instruction.operands)
            return _float_comparison(predicate, left, right, result)
        if predicate in _RELATIONS or isinstance(compared, PointerType):
            left, right = self._alike(*instruction.operands)
        else:
            left, right = (self.signed(operand, is_signed(instruction)) for operand in instruction.operands)
        return infix(left, _RELATIONS[predicate[-2:]], right, result)

    def _select(self, instruction: Instruction) -> Expression:
        condition = instruction.condition
        if_true, if_false = self._alike(instruction.true_value, instruction.false_value)
        mask = mask_type(if_true.type.bits, if_true.type.lanes) if isinstance(condition.type, VectorType) else BOOL
        test, first, second = (part.within(Binding.SUM) for part in (self.of(condition, mask), if_true, if_false))
        text = f"{test} ? {first} : {second}"
        return Expression(text, if_true.type.promoted, Binding.LOOSE).cast(if_true.type)

    def _conversion(self, instruction: Instruction) -> Expression:
        opcode, source = instruction.opcode, instruction.source
        if scalar_of(source.type) == I1:  # true is 1 in a scalar and -1 in a mask
            number = self.of(source).cast(c_type(instruction.type, signed=True))
            if (opcode == "sext") == isinstance(source.type, VectorType):
                return number
            return prefix("-", number, number.type.promoted).cast(number.type)
        if opcode == "trunc":
            return self.of(source).cast(self.variables.natural_type(instruction))
        if opcode == "zext":  # the wider type holds it in either sign
            return self._extended(instruction).cast(self.variables.natural_type(instruction))
        return self._extended(instruction).cast(c_type(instruction.type, opcode in ("sext", "fptosi")))

    def _extended(self, conversion: Instruction) -> Expression:
        """The operand of a conversion, in the sign that C must see. For one that is not negative, either will do."""
        source = conversion.source
        return self.of(source) if "nneg" in conversion.flags else self.signed(source, is_signed(conversion))

    def _reinterpretation(self, instruction: Instruction) -> Expression:
        source, type_ = self.of(instruction.source), self.variables.natural_type(instruction)
        return source if source.type == type_ else call(f"as_{type_}", type_, source)

    def _address(self, instruction: Instruction) -> Expression:
        address = self.of(instruction.source).cast(CType("uintptr_t"))
        return address.cast(self.variables.natural_type(instruction))

    def _indexed(self, step: Instruction) -> tuple[Expression, Expression]:
        """The array and the index of a `getelementptr`."""
        assert step.element_type
        base, index = step.operands
        array, known = self.of(base, c_type(step.element_type)._replace(space=space_of(base.type))), int_value(index)
        if known is not None:
            return array, Expression(str(known), CType("long"))
        if isinstance(index, Instruction) and index in self.variables.folded and _extends_number(index):
            return array, self._extended(index)  # C extends an index by itself
        return array, self.of(index) if bits_of(index.type) == 64 else self.signed(index, True)

    def _step(self, step: Instruction) -> Expression:
        array, index = self._indexed(step)
        return infix(array, "+", index, array.type).cast(self.variables.natural_type(step))

    def place(self, access: Instruction) -> Expression:
        """The memory that a load or store accesses, as an lvalue."""
        pointer, held = access.pointer, access.accessed_type
        assert held and isinstance(pointer.type, PointerType)
        type_, align = c_type(held), access.align or 1
        is_plain = self._aliases_as_in_c(access) and align >= self.module.layout.size_of(held)
        if is_plain and "volatile" not in access.flags:
            if pointer in self.variables.folded and isinstance(pointer, Instruction) and pointer.element_type == held:
                array, index = self._indexed(pointer)
                return Expression(f"{array.within(Binding.ATOM)}[{index}]", type_)
            return prefix("*", self.of(pointer, type_._replace(space=pointer.type.space)), type_)
        name = str(type_) if is_plain else self.prelude.loose_type(type_, align)
        cast = f"({'volatile ' * ('volatile' in access.flags)}{QUALIFIERS[pointer.type.space]}{name} *)"
        return Expression(f"*{cast}{self.of(pointer).within(Binding.PREFIX)}", type_, Binding.PREFIX)

    def _aliases_as_in_c(self, access: Instruction) -> bool:
        """Whether C's rule, that accesses of different types do not alias, takes nothing away from this access."""
        held = access.accessed_type
        assert held
        if held == I8 or len(self._accessed_types[space_of(access.pointer.type)]) == 1:
            return True
        tag = self.module.metadata.items(access.metadata.get("tbaa", "!{}"))
        name = self.module.metadata.items(tag[1])[0] if len(tag) > 2 else ""
        return _ALIAS_NAMES.get(unquote(name)) == held.text

    @cached_property
    def _accessed_types(self) -> dict[int | None, set[object]]:
        types: dict[int | None, set[object]] = {}
        for instruction in self.kernel.instructions():
            if held := instruction.accessed_type:
                types.setdefault(space_of(instruction.pointer.type), set()).add(held)
        return types

    def _lanes(self, value: Value, is_root: bool = False) -> list[tuple[Value, int | None]]:
        """Each lane of `value`, as a scalar or as a lane of another vector."""
        if isinstance(value, Constant | Aggregate):
            return [(member, None) for member in constant_members(value)]
        if not isinstance(value, Instruction) or not (is_root or value in self.variables.folded):
            return [(value, lane) for lane in range(lanes_of(value.type))]
        if value.opcode == "insertelement":
            lanes = self._lanes(value.aggregate)
            return [(value.inserted, None) if n == int_value(value.lane) else old for n, old in enumerate(lanes)]
        left, right, mask = value.operands
        lanes = self._lanes(left) + self._lanes(right)
        choices = [int_value(choice) for choice, _ in self._lanes(mask)]
        return [
            (Constant(scalar_of(value.type), "undef"), None) if choice is None else lanes[choice] for choice in choices
        ]

    def _from_lanes(self, lanes: list[tuple[Value, int | None]], type_: CType) -> Expression:
        defined = [lane for lane in lanes if not is_undefined(lane[0])] or lanes
        lanes = [defined[0] if is_undefined(source) else (source, lane) for source, lane in lanes]
        if all(source is lanes[0][0] and lane is not None for source, lane in lanes):
            whole = self.of(lanes[0][0])
            text = f"{whole.within(Binding.ATOM)}.s{''.join(f'{lane:x}' for _, lane in lanes)}"
            return Expression(text, whole.type._replace(lanes=len(lanes))).cast(type_)
        return vector(type_, [self._lane(source, lane, type_._replace(lanes=1)) for source, lane in lanes])

    def _lane(self, source: Value, lane: int | None, type_: CType) -> Expression:
        if lane is not None:
            whole = self.of(source)
            return Expression(f"{whole.within(Binding.ATOM)}.s{lane:x}", whole.type._replace(lanes=1)).cast(type_)
        if source.type == I1 and not isinstance(source, Constant):
            return prefix("-", self.of(source).cast(CType("int")), CType("int")).cast(type_)
        return self.of(source, type_)

    def _built_vector(self, instruction: Instruction) -> Expression:
        return self._from_lanes(self._lanes(instruction, is_root=True), self.variables.natural_type(instruction))

    def _extraction(self, instruction: Instruction) -> Expression:
        source, index = instruction.operands
        lane = (int_value(index) or 0) % lanes_of(source.type)
        return self._lane(source, lane, self.variables.natural_type(instruction))


def _extends_number(instruction: Instruction) -> bool:
    return instruction.opcode in ("sext", "zext") and instruction.source.type != I1


def _float_comparison(predicate: str, left: Expression, right: Expression, result: CType) -> Expression:
    if predicate in _OPPOSITES:
        return prefix("!", _float_comparison(_OPPOSITES[predicate], left, right, result), result)
    if predicate == "one":
        return infix(infix(left, "<", right, result), "|", infix(left, ">", right, result), result)
    if predicate == "ord":
        return infix(infix(left, "==", left, result), "&", infix(right, "==", right, result), result)
    return infix(left, _RELATIONS[predicate[1:]], right, result)


_RULES: dict[str, Callable[[Expressions, Instruction], Expression]] = {
    **dict.fromkeys(_OPERATORS, Expressions._arithmetic),
    **dict.fromkeys(("and", "or", "xor"), Expressions._logic),
    **dict.fromkeys(("icmp", "fcmp"), Expressions._comparison),
    **dict.fromkeys(
        ("trunc", "zext", "sext", "fptrunc", "fpext", "fptosi", "fptoui", "sitofp", "uitofp"), Expressions._conversion
    ),
    **dict.fromkeys(("ptrtoint", "ptrtoaddr", "inttoptr", "addrspacecast"), Expressions._address),
    **dict.fromkeys(("insertelement", "shufflevector"), Expressions._built_vector),
    "bitcast": Expressions._reinterpretation,
    "extractelement": Expressions._extraction,
    "fneg": Expressions._negation,
    "getelementptr": Expressions._step,
    "load": Expressions.place,
    "select": Expressions._select,
}
