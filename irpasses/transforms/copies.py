"""`memcpy`, `memmove` and `memset` as loads and stores."""

from collections import Counter
from collections.abc import Iterable

from irpasses.ir import Call, FloatType, Function, Instruction, IntType, Module, int_value
from irpasses.ir.code import Code, Term, nothing, rewrite
from irpasses.ir.pointers import GENERIC
from irpasses.spmd.overloads import has_overloads

_UNROLLED_UNITS = 16


def expand_copies(module: Module, kernel: Function) -> None:
    """memcpy(%a, %b, 8), aligned to 4    =>    %0 = load i32, %b; %1 = load i32, %b + 4; store %0, %a; store ..."""
    rewrite(module, kernel, expand_copy)


def usual_element(module: Module, functions: Iterable[Function]) -> int:
    """Whether most numbers that they load and store have 4 bytes or 8. Structs are best copied in such units."""
    types = (i.accessed_type for function in functions for i in function.instructions())
    sizes = Counter(module.layout.size_of(type_) for type_ in types if isinstance(type_, IntType | FloatType))
    return 8 if sizes[8] > sizes.total() / 2 else 4


def expand_copy(code: Code, call: Instruction, widest_unit: int = 8) -> Term | None:
    if not (isinstance(call, Call) and call.callee.startswith("llvm.") and has_overloads(call.callee)):
        return None
    target, source, size, volatile = map(code.term, call.arguments)
    fills, known = call.callee.startswith("llvm.memset"), int_value(size.value)
    alignments = [int(attributes.get("align", 1)) for attributes in call.argument_attributes[: 2 - fills]]
    unit = min(*alignments, widest_unit, 1 if known is None else known & -known or 1)
    word, flags = IntType(8 * unit), ("volatile",) * bool(int_value(volatile.value))
    pattern = _repeated(source, word) if fills else None

    def read(index: Term | int) -> Term:
        if pattern:
            return pattern
        loaded = source.step(word, index).load(word, unit)
        assert isinstance(loaded.value, Instruction)
        loaded.value.flags = flags
        return loaded

    def write(index: Term | int, value: Term) -> list[Term]:
        target.step(word, index).store(value, unit).flags = flags
        return []

    if known is not None and known <= unit * _UNROLLED_UNITS:
        for index, value in enumerate([read(index) for index in range(known // unit)]):
            write(index, value)
        return nothing(code)
    count = size if known is None else size.like(known // unit)
    backwards = None
    if call.callee.startswith("llvm.memmove") and GENERIC in (target.type, source.type):
        backwards = target.cast("addrspacecast", GENERIC).test("ugt", source.cast("addrspacecast", GENERIC))
    elif call.callee.startswith("llvm.memmove") and target.type == source.type:
        backwards = target.test("ugt", source)

    def move(round_: Term) -> list[Term]:
        index = backwards.select(count - 1 - round_, round_) if backwards else round_
        return write(index, read(index))

    code.count(count.like(0), count, 1, move)
    return nothing(code)


def _repeated(byte: Term, word: IntType) -> Term:
    ones, known = ((1 << word.bits) - 1) // 255, int_value(byte.value)
    return byte.to(word) * ones if known is None else byte.code.number(word, known % 256 * ones)
