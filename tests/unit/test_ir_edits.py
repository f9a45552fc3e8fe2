"""The IR model's editing interface."""

import pytest

from irpasses.ir import I32, Builder, integer, llvm
from irpasses.ir.stale import StaleError

SOURCE = """
@table = global i32 0
define i32 @f(ptr %p, i32 %x, i1 %c) {
  %old = load i32, ptr %p
  store i32 %x, ptr %p
  %pair = cmpxchg ptr %p, i32 %old, i32 %x monotonic monotonic
  %chosen = select i1 %c, i32 %old, i32 %x
  ret i32 %chosen
}
"""


@pytest.fixture
def module():
    return llvm.read(SOURCE)


def test_operands_have_names(module):
    p, x, c = module.functions["f"].arguments
    load, store, exchange, select, _ = module.functions["f"].instructions()
    assert load.pointer is store.pointer is exchange.pointer is p
    assert (store.stored_value, exchange.stored_value, exchange.expected) == (x, x, load)
    assert (select.condition, select.true_value, select.false_value) == (c, load, x)
    assert [i.accessed_type for i in (load, store, exchange, select)] == [I32, I32, I32, None]
    store.stored_value = load
    assert "store i32 %old, ptr %p" in llvm.to_text(module)
    with pytest.raises(KeyError):
        _ = load.stored_value


def test_insertions_in_any_order_land_before_their_anchors(module):
    function = module.functions["f"]
    x, anchors = function.arguments[1], function.instructions()
    added = {n: Builder(anchors[n]).binary("add", x, n) for n in (3, 0, 4, 1, 2)}
    added.pop(1).erase()
    assert function.instructions() == [i for n, anchor in enumerate(anchors) for i in (added.get(n), anchor) if i]


def test_a_replacement_may_use_what_it_replaces(module):
    function = module.functions["f"]
    x = function.arguments[1]
    doubled = Builder.at_entry(function).binary("mul", x, 2)
    function.replace_uses({x: doubled}, except_in=[doubled])
    assert function.users()[x] == [doubled]
    function.replace_uses({integer(I32, 2): integer(I32, 3)})
    assert doubled.rhs == integer(I32, 3)


def test_objects_from_before_run_passes_refuse_edits(module):
    function, table = module.functions["f"], module.globals["table"]
    load, block, argument = function.instructions()[0], function.blocks[0], function.arguments[0]
    llvm.run_passes(module, ["sroa"])
    for edit in (
        lambda: function.attributes.discard("noinline"),
        lambda: setattr(table, "initializer", None),
        lambda: setattr(argument, "name", "q"),
        lambda: load.erase(),
        lambda: Builder(block).ret(),
    ):
        with pytest.raises(StaleError):
            edit()
    assert module.functions[function.name].blocks
