"""Applies a function of one vector length to vectors of any other."""

from collections.abc import Callable

from irpasses.ir import VectorType, undef
from irpasses.ir.code import Term
from irpasses.ir.numbers import lanes_of


def in_pieces(lanes: int, function: Callable[..., Term], *arguments: Term) -> Term:
    """`function` takes and gives `lanes` lanes. Spare lanes repeat the last, which is no slower than the others."""
    code, type_, count = arguments[0].code, arguments[0].type, lanes_of(arguments[0].type)

    def pick(first: Term, second: Term, chosen: list[int]) -> Term:
        return code.term(code.builder.shuffle(first.value, second.value, chosen))

    if not isinstance(type_, VectorType):
        single = VectorType(1, type_)
        return in_pieces(lanes, function, *(argument.cast("bitcast", single) for argument in arguments))[0]
    spans = ([min(first + n, count - 1) for n in range(lanes)] for first in range(0, count, lanes))
    pieces = [function(*(pick(argument, argument, span) for argument in arguments)) for span in spans]
    while len(pieces) > 1:
        pieces += [code.term(undef(pieces[0].type))] * (len(pieces) % 2)
        both = list(range(2 * lanes_of(pieces[0].type)))
        pieces = [pick(low, high, both) for low, high in zip(pieces[::2], pieces[1::2], strict=True)]
    return pick(pieces[0], pieces[0], list(range(count)))
