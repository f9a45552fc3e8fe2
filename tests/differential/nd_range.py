"""The body of an `nd_item` kernel: phases between barriers, under control flow that all items share."""

from . import items
from .expressions import converted, number, own_element
from .scope import ELEMENT_TYPES, UNSIGNED, View, array
from .statements import statements
from .text import optional


def body(scope, out):
    unit, length = scope.unit, scope.unit.shape.length
    tile = array("tile", UNSIGNED, length, ["tile"])
    text = "unsigned *const tile = &local[0];\n" + _phase(scope, _fill_tile)
    scope.views += [tile] * 2
    own = [_own_variable(scope) for _ in range(unit.pick(1, 2, 3))]
    text += "".join(declaration for declaration, _ in own)
    scope.views += [view for _, view in own] * 2
    while unit.fuel > 0:
        text += statements(scope, lambda scope: {items.region: 12})
    return text + "".join(optional(_report(scope, view, out)) for view in (tile, *(view for _, view in own)))


def _phase(scope, write_body):
    return items.open_region(scope, items.item_lambda(scope.inner(views=[]), write_body)) + "\n"


def _fill_tile(scope):
    return f"for (int e = i; e < {scope.unit.shape.length}; e += count) tile[e] = e * 5u + u;\n"


def _own_variable(scope):
    """It keeps an item's value across barriers."""
    name, type_ = scope.unit.fresh("mine"), scope.unit.pick(*ELEMENT_TYPES)
    first = converted(type_, f"(unsigned(item.get_local_linear_id()) + {number(scope, 0)})")
    if scope.unit.chance(0.7):
        return f"{type_} {name} = {first};\n", View(name, type_, needs_item=True)
    return f"{type_} {name}[4] = {{{first}, 2, 3, 4}};\n", array(name, type_, 4, needs_item=True)


def _report(scope, view, out):
    return _phase(scope, lambda inner: items.fold(view, own_element(inner, out)))
