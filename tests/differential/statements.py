"""Statements that group code, item code and helper functions share. Every loop ends within a few rounds."""

from .expressions import INDEX_TYPES, any_index, below, condition, converted, number, uniform, writable
from .scope import ELEMENT_TYPES, UNSIGNED, View, array
from .text import optional

_MAX_DEPTH = 4
_COMMUTATIVE = ("fetch_add", "fetch_add", "fetch_sub", "fetch_xor", "fetch_or", "fetch_and", "fetch_min", "fetch_max")


def statements(scope, rules, most=3):
    """`rules(scope)` gives the weights of the rules that this kind of code adds to the common ones."""
    written = []
    for _ in range(scope.unit.random.randint(1, most)):
        scope.unit.fuel -= 1
        weights = {assignment: 6, _through_reference: 1, _atomic: 1, _constant: 1, _action: 2} | rules(scope)
        if scope.depth < _MAX_DEPTH and scope.unit.fuel > 0:
            weights |= {_branch: 3, _loop: 2.5, _switch: 0.7, _exit: 1.5, _jump_into_loop: 0.1}
        written.append(optional(scope.unit.first_of(weights, scope, rules)))
        if scope.unit.fuel <= 0:
            break
    return "".join(written)


def block(scope, rules, **changes):
    return f"{{\n{statements(scope.inner(**changes), rules)}}}"


def update(scope, element, view, value):
    if scope.unit.chance(0.65):
        value = f"(unsigned({element}) * 3u + {value})"
    return f"{element} = {converted(view.type, value)};"


def assignment(scope, rules):
    target = writable(scope, is_shared=scope.is_item and scope.unit.chance(0.6))
    return target and update(scope, *target, number(scope))


def _through_reference(scope, rules):
    if not (first := writable(scope)):
        return None
    second = writable(scope, first[1].type) or first
    if scope.unit.chance(0.5):
        return f"mix({first[0]}, {second[0]}, {number(scope, 1)});"
    return f"*({condition(scope)} ? &{first[0]} : &{second[0]}) = {converted(first[1].type, number(scope, 1))};"


def _constant(scope, rules):
    name, type_ = scope.unit.fresh("c"), scope.unit.pick(*INDEX_TYPES, "bool")
    text = f"const {type_} {name} = {condition(scope) if type_ == 'bool' else number(scope)};"
    scope.values.append(name)
    return text


def _action(scope, rules):
    return scope.unit.pick(*scope.actions)(scope) if scope.actions else None


def _atomic(scope, rules):
    unit = scope.unit
    if not scope.has_group:
        return None
    order = unit.pick("", "", "", "<sycl::memory_order::acq_rel>")
    if scope.is_item and unit.chance(0.6):
        return _contended_atomic(scope, order)
    if not (target := writable(scope, unit.pick(UNSIGNED, UNSIGNED, "int"), is_shared=True)):
        return None
    name, operation = unit.fresh("old"), unit.pick(*_COMMUTATIVE, "exchange", "load")
    operand = "" if operation == "load" else number(scope, 1)
    text = f"const unsigned {name} = atomic{order}({target[0]}).{operation}({operand});"
    scope.values += [name] * 3
    return text


def _contended_atomic(scope, order):
    unit, operation = scope.unit, scope.unit.pick(*_COMMUTATIVE)
    views = [view for view in scope.visible() if view.objects and view.type in (UNSIGNED, "int")]
    if not (view := next((view for view in views if scope.region.claim(view, (operation, view.type))), None)):
        return None
    target, value = f"atomic{order}({view.at(any_index(scope, view))})", number(scope, 1)
    # Whichever item draws which ticket, the same tickets are drawn.
    if unit.chance(0.4) and (counter := next((view for view in views if scope.region.claim(view, "tickets")), None)):
        target, value = f"atomic({view.at(0)})", f"atomic({counter.at(0)}).fetch_add(1) * 7u"
        scope.region.uses |= dict.fromkeys(counter.objects, unit.fresh("taken"))
    return f"{target}.{operation}({value});"


def _branch(scope, rules):
    text = f"if ({condition(scope)}) {block(scope, rules)}"
    return f"{text} else {block(scope, rules)}" if scope.unit.chance(0.4) else text


def _in_loop(scope):
    return (*scope.exits, "break;", "continue;")


def _loop(scope, rules):
    unit, k = scope.unit, scope.unit.fresh("k")
    type_ = unit.pick(*INDEX_TYPES[:7])
    rounds = f"{type_}({unit.pick(2, 3, below(scope, 4), below(scope, 4), f'{uniform(scope)} % 4u')})"
    body = block(scope, rules, exits=_in_loop(scope), ids=[*scope.ids, k])
    own = f"{type_}({unit.pick(*scope.ids)})"
    return unit.pick(
        f"for ({type_} {k} = 0; {k} < {rounds}; ++{k}) {body}",
        f"for ({type_} {k} = 0; {k} < {rounds}; ++{k}) {body}",
        f"for ({type_} {k} = {rounds} * 2; {k} > 0; {k} /= 2) {body}",
        f"for ({type_} {k} = {own}; {k} < {own} + {rounds}; ++{k}) {body}",
        f"for ({type_} {k} = {own}; {k} < {unit.shape.items}; {k} += {unit.shape.items // 3 + 1}) {body}",
        f"{type_} {k} = 0;\ndo {body} while (++{k} < 3 && {condition(scope)});",
    )


def _jump_into_loop(scope, rules):
    k, label = scope.unit.fresh("k"), scope.unit.fresh("middle")
    first, second = (block(scope, rules, exits=_in_loop(scope)) for _ in range(2))
    return (
        f"int {k} = 0;\nif ({condition(scope)}) goto {label};\ndo {{\n{first}\n{label}: {second}\n}} while (++{k} < 2);"
    )


def _switch(scope, rules):
    unit = scope.unit
    labels = unit.shuffled(["case 0:", "case 1: case 4:", "case 2:", "default:"])[: unit.pick(2, 3)]
    cases = [optional(f"{label} {block(scope, rules)}{unit.pick(' break;', ' break;', '')}") for label in labels]
    return f"switch ({below(scope, 5)}) {{\n{''.join(cases)}}}"


def _exit(scope, rules):
    if not scope.exits:
        return None
    last = optional((scope.unit.chance(0.3) and assignment(scope, rules)) or "")
    leave = scope.unit.pick(*scope.exits).replace("@", number(scope, 0))
    return f"if ({condition(scope)}{'' if scope.is_item else f' && {condition(scope, 0)}'}) {{\n{last}{leave}\n}}"


def variable(scope, rules):
    """A number or a small array. In group code it is shared."""
    unit, name, type_ = scope.unit, scope.unit.fresh("v"), scope.unit.pick(*ELEMENT_TYPES)
    objects = frozenset([name] if scope.has_group and not scope.region else [])
    first = converted(type_, number(scope, 1))
    if unit.chance(0.65):
        scope.views.append(View(name, type_, 1, objects))
        return f"{type_} {name} = {first};"
    scope.views.append(array(name, type_, 4, objects))
    return f"{type_} {name}[4] = {{{unit.pick(f'{first}, 2, 3, 4', '5, 6, 7, 8', '')}}};"
