"""Group code: its variables, and the functions that it calls."""

from dataclasses import replace

from . import items
from .expressions import any_index, condition, converted, number, writable
from .scope import ELEMENT_TYPES, UNSIGNED, Scope, View, array
from .statements import statements, update, variable
from .text import optional


def group_rules(scope):
    calls = {_call: 1.2, _group_lambda: 0.4, _item_lambda: 0.4} if scope.unit.fuel > 0 and scope.depth < 3 else {}
    return {
        items.region: 11,
        items.packed_rows: 0.6,
        items.strided_loop: 0.6,
        items.tile_range: 0.8,
        _leader_value: 3,
        _last_group: 0.3,
        **calls,
    } | {rule: weight / 4 for rule, weight in DECLARATIONS.items()}


def _tile(scope, rules):
    unit, name, type_ = scope.unit, scope.unit.fresh("tile"), scope.unit.pick(*ELEMENT_TYPES)
    length, dimensions = unit.shape.length, unit.shape.dimensions
    if unit.chance(0.15):
        scope.views += [View(f"{name}[@].{member}", of, length, frozenset([name + member])) for member, of in _PAIR]
        return f"Pair {name}[{length}] = {{}};"
    first = converted(type_, f"(unsigned(e) * 5u + {number(scope, 0)})")
    fill = unit.pick(
        " = {};",
        f";\nfor (int e = 0; e < {length}; ++e) {name}[e] = {first};",
        *[
            f";\ng.parallel_for_work_item(sycl::range<{dimensions}>({'1, ' * (dimensions - 1)}{length}), "
            f"[&](sycl::h_item<{dimensions}> it) {{\nconst size_t e = it.get_local_id({dimensions - 1});\n"
            f"{name}[e] = {first};\n}});"
        ]
        * 2,
    )
    scope.views += [array(name, type_, length, [name])] * 2
    return f"{type_} {name}[{length}]{fill}"


_PAIR = (("key", UNSIGNED), ("weight", "short"))


def _record_views(name, is_shared, **rest):
    def objects(member):
        return frozenset([name + member] if is_shared else [])

    return [
        *(View(f"{name}.pair.{member}", type_, 1, objects(member), **rest) for member, type_ in _PAIR),
        array(f"{name}.list", UNSIGNED, 4, objects("list"), **rest),
    ]


def _records(scope, rules):
    first, second = scope.unit.fresh("record"), scope.unit.fresh("record")
    text = f"Record {first} = make_record({number(scope, 1)}), {second} = {first};"
    scope.views += _record_views(first, True) + _record_views(second, True)
    copies = f"{first} = {second};", f"{second} = turned({first});", f"exchange({first}, {second});"
    scope.actions.append(lambda scope: scope.unit.pick(*copies))
    return text


def _double_buffer(scope, rules):
    unit = scope.unit
    tile, front, back = unit.fresh("tile"), unit.fresh("front"), unit.fresh("back")
    # They have no `pointer`, since a copy of one would come to alias the other.
    scope.views += [View(f"{name}[@]", UNSIGNED, unit.shape.length, frozenset([name])) for name in (front, back)]
    scope.actions += [lambda scope: f"exchange({front}, {back});"] * 2
    return f"unsigned {tile}[2][{unit.shape.length}] = {{}}, *{front} = {tile}[0], *{back} = {tile}[1];"


def _pointer(scope, rules):
    unit, name = scope.unit, scope.unit.fresh("p")
    views = [view for view in scope.visible(UNSIGNED) if view.pointer]
    first, second = views[0], views[-1]
    origin = first.origin if first.origin == second.origin else name
    view = array(name, UNSIGNED, min(first.length, second.length), first.objects | second.objects, origin=origin)
    chosen = f"{condition(scope)} ? +{first.pointer} : +{second.pointer}"
    if first.holder or second.holder or unit.chance(0.5):
        scope.views.append(view)
        return f"unsigned *const {name} = {chosen};"
    is_member = unit.chance(0.5)
    pointer = f"{name}.data" if is_member else name

    def assign(scope):
        if scope.may_write_anywhere(View(pointer, objects=frozenset([name]))):
            return f"{pointer} = {unit.pick(first, second).pointer};"
        return None

    assign.suits_items = True
    scope.actions.append(assign)
    scope.views.append(replace(view, element=f"{pointer}[@]", pointer=pointer, holder=name))
    return f"Span {name} = {{1, {chosen}}};" if is_member else f"unsigned *{name} = {chosen};"


def _private_memory(scope, rules):
    unit, name, type_ = scope.unit, scope.unit.fresh("mine"), scope.unit.pick(*ELEMENT_TYPES)
    dimensions = unit.shape.dimensions
    memory = f"sycl::private_memory<{type_}, {dimensions}>"
    extents = "".join(f"[{size}]" for size in unit.shape.group_size)
    place = "".join(f"[it.get_physical_local_id({dimension})]" for dimension in range(dimensions))
    declaration, views = unit.pick(
        *[(f"{type_} {name}{extents};", [View(name + place, type_)])] * 2,  # the same by hand, in the group's shape
        *[(f"{memory} {name}(g);", [View(f"{name}(it)", type_)])] * 3,
        (f"{memory} {name}[2] = {{g, g}};", [View(f"{name}[@](it)", type_, 2)]),
        (f"sycl::private_memory<Record, {dimensions}> {name}(g);", _record_views(f"{name}(it)", False)),
        (f"Mixed<{type_}, {dimensions}> {name}(g);", [View(f"{name}.own(it)", type_)]),
    )

    def fill(inner):
        elements = ((view, view.at(index)) for view in views for index in range(view.length))
        return "".join(f"{element} = {converted(view.type, number(inner, 0))};\n" for view, element in elements)

    text = f"{declaration}\ng.parallel_for_work_item({items.item_lambda(scope, fill)});"
    scope.views += [replace(view, needs_item=True) for view in views]
    if declaration.startswith("Mixed"):
        scope.views.append(View(f"{name}.shared", objects=frozenset([name])))
    return text


def _finaliser(scope, rules):
    target = writable(scope, UNSIGNED)
    return target and f"Finally {scope.unit.fresh('finally')}{{{target[0]}, {number(scope, 0)}}};"


DECLARATIONS = {
    variable: 6,
    _tile: 5,
    _private_memory: 3,
    _pointer: 2,
    _records: 1,
    _double_buffer: 0.7,
    _finaliser: 0.5,
}


def _leader_value(scope, rules):
    """A value that only the leader can have, and a use of it that concerns every item."""
    unit, name = scope.unit, scope.unit.fresh("c")
    view = next(view for view in scope.visible(UNSIGNED) if view.length > 4)
    element = view.at(any_index(scope, view))
    leave = unit.pick("", f"if ({name} % 3u == 0) break;\n", f"{view.at('e')} += 1;\n")
    source = unit.pick(
        f"const unsigned {name} = atomic({element}).fetch_add({number(scope, 0)});",
        f"unsigned {name} = 1;\nfor (int e = 0; e < (n & 7) + 2; ++e) {{\n{name} += {view.at('e')};\n{leave}}}",
    )
    inner = scope.inner(values=[name], ids=[f"({name} % 8u)"])
    use = unit.pick("", f"if ({name} & 1) ", f"for (unsigned round = {name} % 3u; round; --round) ")
    uses = statements(inner, rules, 2) if unit.fuel > 0 and unit.chance(0.5) else ""
    scope.values.append(name)
    return f"{source}\n{use}{{\n{uses}{optional(items.region(inner, rules))}}}"


def _last_group(scope, rules):
    """The groups draw tickets in any order, so nothing else may depend on them."""
    if scope.depth:
        return None
    ticket, dimensions = scope.unit.fresh("ticket"), scope.unit.shape.dimensions
    counter = 1 + int(ticket.removeprefix("ticket")) % 255
    return (
        f"const unsigned {ticket} = atomic(totals[{counter}]).fetch_add(1);\n"
        f"if ({ticket} % 2) g.parallel_for_work_item([&](sycl::h_item<{dimensions}>) "
        f"{{ atomic(totals[0]).fetch_add({ticket}); }});"
    )


def _item_lambda(scope, rules):
    name = scope.unit.fresh("work")
    text = f"auto {name} = {items.item_lambda(scope, items.random_body)};"
    scope.actions += [lambda scope: items.open_region(scope, name)] * 2
    return f"{text}\n{optional(items.open_region(scope, name))}"


def _group_lambda(scope, rules):
    name, parameter = scope.unit.fresh("step"), scope.unit.fresh("c")
    body = statements(scope.inner(exits=("return;",), values=[*scope.values, parameter]), rules)
    scope.actions += [lambda scope: f"{name}({number(scope, 1)});"] * 2
    return f"auto {name} = [&](const unsigned {parameter}) {{\n{body}}};\n{optional(scope.actions[-1](scope))}"


def _define(unit, prefix, parameters, scope, rules):
    name = unit.fresh(prefix)
    scope.views.append(View("result", objects=frozenset(["result"] if scope.has_group else [])))
    body = statements(scope, rules)
    text = (
        f"static unsigned {name}({parameters}) {{\nunsigned result = u;\n{body}return result + {number(scope, 1)};\n}}"
    )
    unit.functions.append(optional(text))
    return name


def define_pure_function(unit):
    """It may be called from both scopes."""
    scope = Scope(unit, [], ["u"], ["(u % 16u)"], exits=("return @;",), has_group=False, depth=2)
    scope.values += ["source[u & 3]", "source[0]", "source[3]"]
    name = _define(
        unit, "pure", "const unsigned u, const unsigned *source, const int n = 3", scope, lambda _: {variable: 1}
    )
    unit.pure_functions.append(name)


def _define_group_function(unit, takes_private, rules):
    dimensions = unit.shape.dimensions
    views = [array(name, UNSIGNED, unit.shape.length, ["either"], origin=name) for name in ("first", "second")]
    views.append(View("scalar", objects=frozenset(["scalar"])))
    parameters = f"sycl::group<{dimensions}> {unit.pick('', '&')}g, unsigned *first, unsigned *second, "
    parameters += f"unsigned {unit.pick('', '&')}scalar, const unsigned u, const int n"
    if takes_private:
        views.append(View("mine(it)", needs_item=True))
        parameters += f", sycl::private_memory<unsigned, {dimensions}> &mine"
    scope = Scope(unit, views, ["u", "n"], ["g.get_group_linear_id()"], exits=("return @;",), depth=2)
    unit.group_functions.append((_define(unit, "helper", parameters, scope, rules), takes_private))


def _call(scope, rules):
    unit, length = scope.unit, scope.unit.shape.length
    tiles = [view.pointer for view in scope.visible(UNSIGNED) if view.pointer and view.length == length]
    scalar = next((view.element for view in scope.visible(UNSIGNED) if view.length == 1), None)
    owners = [
        view.element.removesuffix("(it)")
        for view in scope.views
        if view.type == UNSIGNED and view.element.endswith("(it)")
    ]
    if not scalar:
        return None
    if not unit.group_functions or unit.chance(0.3):
        _define_group_function(unit, bool(owners), rules)
    function, takes_private = unit.pick(*unit.group_functions)
    if takes_private and not owners:
        return None
    arguments = f"g, {unit.pick(*tiles)}, {unit.pick(*tiles)}, {scalar}, {number(scope, 1)}, n"
    arguments += f", {unit.pick(*owners).replace('@', '1')}" if takes_private else ""
    name = unit.fresh("c")
    return f"const unsigned {name} = {function}({arguments});\n{optional(update(scope, *writable(scope), name))}"
