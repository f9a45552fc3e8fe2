"""The parts of GPU tuning that compute at compile time, against LLVM's own arithmetic, and the choice of an entry."""

from itertools import product
from math import prod

import numpy as np
import pytest

from irpasses.ir import int_value, llvm
from irpasses.spmd.entries import TunedEntry, best_entry
from irpasses.tuning.gpu.layout import layouts
from irpasses.tuning.gpu.tables import evaluate

BINARY = ("add", "sub", "mul", "and", "or", "xor", "shl", "lshr", "ashr", "udiv", "urem", "sdiv", "srem")
PREDICATES = ("eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge")
INTRINSICS = ("umin", "umax", "smin", "smax", "usub.sat")


def folded(operation, bits, pairs):
    """What LLVM makes of each pair; None where that is poison."""
    type_, result = f"i{bits}", "i1" if operation in PREDICATES else f"i{bits}"
    form = "icmp " * (operation in PREDICATES) + f"{operation} {type_} {{}}, {{}}"
    if operation in INTRINSICS:
        form = f"call {type_} @llvm.{operation}.{type_}({type_} {{}}, {type_} {{}})"
    bodies = (f"%r = {form.format(*pair)}\n ret {result} %r" for pair in pairs)
    module = llvm.read("".join(f"define {result} @f{n}() {{\n {body}\n}}\n" for n, body in enumerate(bodies)))
    llvm.run_passes(module, ["instcombine"])
    return [int_value(function.blocks[0].terminator.operands[0]) for function in module.definitions()]


@pytest.mark.parametrize("bits", [8, 32, 64])
@pytest.mark.parametrize("operation", [*BINARY, *PREDICATES, *INTRINSICS])
def test_tables_hold_what_llvm_computes(operation, bits):
    pairs = list(product([0, 1, 7, -1, -6, 2 ** (bits - 1) - 1, -(2 ** (bits - 1))], repeat=2))
    tables = [np.array([number % 2**bits for number in column], np.uint64) for column in zip(*pairs, strict=True)]
    result_bits = 1 if operation in PREDICATES else bits
    ours, theirs = evaluate(operation, tables, bits, result_bits).tolist(), folded(operation, bits, pairs)
    defined = [(own, other % 2**result_bits) for own, other in zip(ours, theirs, strict=True) if other is not None]
    assert len(defined) > 15 and all(own == other for own, other in defined)


@pytest.mark.parametrize("size", [(256, 1, 1), (100, 1, 1), (17, 4, 1), (9, 3, 2)])
def test_every_layout_runs_each_item_once(size):
    found = [layout for lanes in (1, 2, 8, 32) for layout in layouts(size, lanes)]
    assert len(found) > 10
    for layout in found:
        assert sorted(layout.items[layout.exists]) == list(range(prod(size)))


def test_a_launch_takes_the_largest_entry_that_it_can_fill():
    plain = TunedEntry.untuned("k", (64, 1, 1))
    small = plain._replace(symbol="small", batch=2)
    large = plain._replace(symbol="large", batch=8, groups_per_unit=10, rounds_up=True)
    chosen = [best_entry([large, small, plain], (groups,), 10).symbol for groups in (98, 99, 101)]
    assert chosen == ["small", "k", "large"]
    assert large.launched((3, 101)) == ((13, 3), 3)
