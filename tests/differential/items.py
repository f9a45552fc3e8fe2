"""Item regions."""

from math import prod

from .expressions import affine, below, condition, converted, number, own_element, uniform, writable
from .scope import READ, UNSIGNED, Region, View
from .statements import block, statements, update, variable
from .text import optional


def item_rules(scope):
    if scope.region.is_calm:
        return {variable: 2, _dot_product: 5}
    return {
        variable: 2,
        _dot_product: 0.5,
        _single_item: 1.5,
        _fold_halves: 0.4,
        _near_overflow: 0.3,
        _chosen_source: 0.5,
    }


def _single_item(scope, rules):
    unit, region = scope.unit, scope.region
    if scope.only_item:
        return None
    test = unit.pick("i == 0", "i == 0", "i + 1 == count", f"i == {unit.random.randrange(9)}", None)
    if not test:
        name = unit.fresh("chosen")
        region.preamble.append(f"const int {name} = {uniform(scope, 1)} % {unit.shape.items}u;")
        test = f"i == {name}"
    return f"if ({test}) {block(scope, rules, only_item=test)}"


def _dot_product(scope, rules):
    view = next((view for view in scope.visible() if view.length > 8 and scope.may_read_anywhere(view)), None)
    if not (view and (target := writable(scope))):
        return None
    k = scope.unit.fresh("k")
    term = f"unsigned({view.at(k)}) * unsigned({view.at(f'{k} + {scope.unit.pick(*scope.ids[:3])}')})"
    return f"for (int {k} = 0; {k} < {scope.unit.pick(8, '(n & 7)')}; ++{k}) {update(scope, *target, term)}"


def _fold_halves(scope, rules):
    unit, half = scope.unit, scope.unit.fresh("half")
    for view in scope.visible():
        if view.length == unit.shape.length and scope.region.claim(view, half):
            scope.region.preamble.append(f"const int {half} = {uniform(scope)} % {unit.shape.items + 1}u;")
            partner = f"unsigned({view.at(f'i + {half}')})"
            return f"if (i < {half}) {update(scope, view.at('i'), view, partner)}"
    return None


def _near_overflow(scope, rules):
    """The sum would overflow in the items that do not compute it."""
    for view in scope.visible():
        if view.length > 8 and scope.may_read_anywhere(view) and (target := writable(scope)):
            test, index = scope.unit.pick(("i < 5", "int(i) + (top - 1)"), ("i > 2 && i < 8", "top - (int(i) - 3)"))
            element = view.at(f"long({index}) - (top - 4L)")
            return f"if (const int top = 0x7FFFFFFB + (n & 1); {test}) {update(scope, *target, f'unsigned({element})')}"
    return None


def _chosen_source(scope, rules):
    views = [view for view in scope.visible(UNSIGNED) if view.pointer][:2]
    if len(views) < 2 or not all(map(scope.may_read_anywhere, views)) or not (target := writable(scope)):
        return None
    pointer = f"({condition(scope)} ? +{views[0].pointer} : +{views[1].pointer})"
    value = f"checked({pointer}, {affine(scope, 'int')}, {min(view.length for view in views)})"
    return update(scope, *target, value)


def _logical_range(scope):
    unit, extents = scope.unit, []
    for dimension, (size, most) in enumerate(zip(unit.shape.group_size, unit.shape.largest_range, strict=True)):
        near = f"g.get_local_range({dimension}) {unit.pick('+ 1', '- 1', '/ 2', '+ 0')}"
        extents.append(str(unit.pick(near, size, most, unit.random.randint(0, most), *[below(scope, most + 1)] * 2)))
    return f"sycl::range<{len(extents)}>({', '.join(extents)}), "


def item_lambda(scope, write_body, may_copy=False):
    unit, dimensions = scope.unit, range(scope.unit.shape.dimensions)
    type_, axes = unit.pick("size_t", "size_t", "int", "int", UNSIGNED), "zyx"[-len(dimensions) :]
    region = Region(scope.inner(actions=[]), is_calm=unit.chance(0.2))
    inner = scope.inner(region=region, exits=("return;",), depth=1, ids=["i", "i", *axes], actions=[])
    inner.actions += (action for action in scope.actions if getattr(action, "suits_items", False))
    inner.values += scope.ids
    if unit.chance(0.3):
        inner.ids += (f"it.{query}({unit.pick(*dimensions)})" for query in ("get_physical_local_id", "get_global_id"))
        inner.values.append(f"it.get_global_range({unit.pick(*dimensions)})")
    body, linear = write_body(inner), axes[0]
    for dimension in dimensions[1:]:
        linear = f"({linear}) * {type_}(it.get_local_range({dimension})) + {axes[dimension]}"
    ids = ", ".join(f"{axis} = it.get_local_id({d})" for d, axis in enumerate(axes))
    head = f"const {type_} {ids}, i = {linear}, count = it.get_local_range().size();\n"
    plain_scalars = [view.element for view in scope.views if view.objects == {view.element}]
    copied = [name for name in plain_scalars if may_copy and region.uses.get(name) == READ and unit.chance(0.3)]
    return (
        f"[{', '.join(['&', *copied])}]({'Item' if unit.is_nd_range else 'sycl::h_item'}<{len(dimensions)}> it) "
        f"{{\n{head}{''.join(map(optional, region.preamble))}{body}}}"
    )


def random_body(scope):
    unit = scope.unit
    name = unit.fresh("v")
    target = writable(scope, is_shared=True)
    start = optional(f"unsigned {name} = {number(scope, 1)};")
    scope.views += [View(name)] * 2
    body = start + statements(scope, item_rules, 4) + (optional(update(scope, *target, name)) if target else "")
    if unit.chance(0.25):  # a region that only some of the first items act in
        type_, bound = (
            unit.pick("int", UNSIGNED, "size_t"),
            unit.pick("n", 1, f"{uniform(scope)} % {unit.shape.items + 3}u"),
        )
        return optional(f"if ({type_}({unit.pick('x', 'i')}) >= {type_}({bound})) return;") + body
    return body


def open_region(scope, body):
    if scope.unit.is_nd_range:
        return f"phase(item, {body});"
    return f"g.parallel_for_work_item({_logical_range(scope) if scope.unit.chance(0.35) else ''}{body});"


def region(scope, rules):
    return open_region(scope, item_lambda(scope, random_body, may_copy=True))


def _large_array(scope):
    views = [view for view in scope.visible() if view.length == scope.unit.shape.length and view.objects]
    return min(views, key=lambda view: view.pointer is None or not view.pointer.startswith("tile"))


def _row(scope):
    """The number of the item's row, in a region of the group's own size."""
    return ("0", "y", "(z * int(it.get_local_range(1)) + y)")[scope.unit.shape.dimensions - 1]


def _whole_region(scope, write_statement, logical_range=""):
    """One statement on a large array, which is what the patterns of the coarsening pass look for."""

    def body(inner):
        view = _large_array(inner)
        inner.region.claim(view, "whole")
        return write_statement(inner, view) + "\n"

    return f"g.parallel_for_work_item({logical_range}{item_lambda(scope, body)});"


def packed_rows(scope, rules):
    """Some columns of each row go side by side, so one row's idle items point into its neighbours."""

    def write(inner, view):
        width, first = inner.unit.shape.group_size[-1], inner.unit.pick(1, 1, 2, 3)
        index = f"{_row(inner)} * {max(width - first, 0)} + x - {first}"
        element = view.at(inner.unit.pick(index, f"{view.length - 1} - ({index})"))
        return f"if (x >= {first}) {update(inner, element, view, number(inner, 0))}"

    return _whole_region(scope, write)


def tile_range(scope, rules):
    """A range of whole vectors in any group, however narrow, as a kernel has that copies a tile."""
    shape, extents = scope.unit.shape, [scope.unit.pick(8, 16, 32)]
    while len(extents) < shape.dimensions:
        extents.insert(0, scope.unit.pick(*(rows for rows in (1, 2, 4, 8) if rows * prod(extents) <= shape.length)))

    def write(inner, view):
        return update(inner, view.at("i"), view, "unsigned(i)")

    return _whole_region(scope, write, f"sycl::range<{len(extents)}>({', '.join(map(str, extents))}), ")


def strided_loop(scope, rules):
    """It looks like the loop over a logical range, but each round depends on the one before."""

    def write(inner, view):
        unit, size = inner.unit, f"g.get_local_range({inner.unit.shape.dimensions - 1})"
        source = element = view.at(f"{_row(inner)} * {size} + j % {size}")
        end = unit.pick(view.length // 2, f"{uniform(inner)} % {view.length // 2}u")
        if unit.shape.dimensions == 1 and unit.chance(0.5):
            source, element = view.at("j"), view.at(f"j + {size}")
        step = f"{element} = {converted(view.type, f'(unsigned({source}) * 3u + unsigned(j))')};"
        loop = f"for (size_t j = it.get_local_id({unit.shape.dimensions - 1}); j < {end}; j += {size}) {step}"
        return unit.pick("", "for (int round = 0; round < (n & 1) + 2; ++round) ") + loop

    return _whole_region(scope, write)


def report(scope, view, out):
    """Make the value of `view` show in `out`."""
    if not view.needs_item and (view.length <= 4 or view.objects & out.objects or scope.unit.chance(0.3)):
        return f"for (int e = 0; e < {view.length}; ++e) out[0] = out[0] * 31u + unsigned({view.at('e')});"
    body = item_lambda(scope.inner(views=[]), lambda inner: fold(view, own_element(inner, out)))
    return f"g.parallel_for_work_item({body});"


def fold(view, element):
    """An item's share of `view` goes into its own `element`."""
    start, step = (0, 1) if view.needs_item else ("i", "count")
    add = f"{element} = {element} * 31u + unsigned({view.at('e')});"
    return f"for (int e = {start}; e < {view.length}; e += {step}) {add}\n"
