"""Expressions without side effects or undefined behaviour. A number has the type `unsigned`."""

from math import prod

from .scope import FLOAT_TYPES, UNSIGNED
from .text import replaceable

INDEX_TYPES = (
    "int",
    "int",
    UNSIGNED,
    UNSIGNED,
    "size_t",
    "size_t",
    "long",
    "short",
    "unsigned char",
    "signed char",
    "unsigned short",
)
EDGES = (0xFFFFFFFF, 0xFFFFFFFC, 0xFFFFFFF3, 0x7FFFFFFD, 0x80000000, 0x80000005, 0xFFFB, 0x7FFC, 253, 125)
UNARY_MATHS = ("sin", "sin", "cos", "tan", "exp", "exp2", "log", "log2", "sqrt", "rsqrt", "cbrt", "tanh", "atan", "erf")
BINARY_MATHS = ("pow", "atan2", "hypot")
_INTEGER_TYPES = tuple(dict.fromkeys(INDEX_TYPES))
_COMPARISONS = ("<", "<", "<", "<=", ">", ">=", "==", "!=")


def number(scope, depth=2):
    rules = {_constant: 1, _value: 3, _load: 5}
    if depth > 0:
        rules |= {_binary: 7, _division: 1, _choice: 1.5, _resized: 1, _float: 1, _call: 1.5, _affine_number: 1.5}
        rules |= {_mixed_types: 2, _bit_function: 0.5, _rounded: 1.5, _maths: 0.8}
    return replaceable(scope.unit.first_of(rules, scope, depth - 1))


def below(scope, limit, depth=1):
    return f"{number(scope, depth)} % {limit}u"


def uniform(scope, depth=0):
    return number(scope.region.uniform_scope() if scope.region else scope, depth)


def converted(type_, value):
    if type_ in FLOAT_TYPES:
        return f"{type_}({value} & 1023u)"
    return value if type_ == UNSIGNED else f"({type_})({value})"


def _constant(scope, depth):
    return f"{scope.unit.pick(*EDGES) if scope.unit.chance(0.2) else scope.unit.random.randrange(20)}u"


def _value(scope, depth):
    return f"unsigned({scope.unit.pick(*scope.values, *scope.ids, *scope.ids)})"


def _binary(scope, depth):
    left, right = number(scope, depth), number(scope, depth)
    operator = scope.unit.pick("+", "+", "+", "-", "*", "^", "^", "|", "&", "<<", ">>")
    return f"({left} {operator} {f'({right} & 7u)' if operator in ('<<', '>>') else right})"


def _division(scope, depth):
    left, divisor, operator = number(scope, depth), f"({below(scope, 5, 0)})", scope.unit.pick("/", "%")
    if scope.unit.chance(0.5):
        return f"([](unsigned x, unsigned y) {{ return y ? x {operator} y : x; }})({left}, {divisor})"
    return f"([](int x, int y) {{ return unsigned(y != 0 && y != -1 ? x {operator} y : x); }})({left}, {divisor} - 2)"


def _choice(scope, depth):
    left, right = number(scope, depth), number(scope, depth)
    if scope.unit.chance(0.3):
        type_ = scope.unit.pick("int", UNSIGNED)
        return f"unsigned(sycl::{scope.unit.pick('min', 'max')}({type_}({left}), {type_}({right})))"
    return f"({condition(scope, depth)} ? {left} : {right})"


def _resized(scope, depth):
    if scope.unit.chance(0.4):
        return f"unsigned((size_t)({scope.unit.pick(*INDEX_TYPES)}){number(scope, depth)} * 2654435761u >> 29)"
    return f"unsigned(({scope.unit.pick(*INDEX_TYPES)}){number(scope, depth)})"


def _float(scope, depth):
    x, y = (converted("float", number(scope, depth)) for _ in range(2))
    forms = f"{x} * 0.5f + {y}", f"sycl::fabs({x} - {y})", f"sycl::fmin({x}, {y})", f"sycl::floor({x} * 0.25f) * {y}"
    return f"unsigned({scope.unit.pick(*forms)})"


def _mixed_types(scope, depth):
    """Operands of any two integer types, in operations that cannot overflow."""
    unit, types = scope.unit, [scope.unit.pick(*_INTEGER_TYPES) for _ in range(3)]
    x, y = (f"({type_}){number(scope, depth)}" for type_ in types[:2])
    forms = [
        f"{x} {unit.pick('&', '|', '^', '<', '>=')} {y}",
        f"{x} {unit.pick('/', '%', '>>')} {unit.pick(1, 3, 4, 7, 8)}",
        f"sycl::{unit.pick('min', 'max')}(({types[2]}){x}, ({types[2]}){y})",
        f"(size_t){x} {unit.pick('*', '+', '-')} (size_t){y} >> {unit.pick(0, 7, 32)}",
        f"(short){x} {unit.pick('*', '+', '-')} (signed char){y}",
    ]
    return f"unsigned(({types[2]})({unit.pick(*forms)}))"


def _bit_function(scope, depth):
    x, y = number(scope, depth), number(scope, depth)
    forms = f"popcount({x})", f"clz({x} | 1u)", f"ctz({x} | 64u)", f"bswap32({x})", f"rotateleft32({x}, {y})"
    return f"unsigned(__builtin_{scope.unit.pick(*forms)})"


def _rounded(scope, depth):
    """Operations that IEEE 754 defines exactly, on values that may be special."""
    unit, type_, other = scope.unit, scope.unit.pick(*FLOAT_TYPES), scope.unit.pick(*FLOAT_TYPES)
    x, y = (f"any_value<{type_}>({number(scope, depth)})" for _ in range(2))
    forms = [
        f"{x} {unit.pick('+', '-')} {y}",
        f"times({x}, {y})",
        f"{x} {unit.pick(*_COMPARISONS)} {y} ? {x} : {type_}(-{y})",
        f"any_value<{other}>({number(scope, depth)})",
        f"sycl::{unit.pick('floor', 'ceil', 'trunc', 'rint', 'round', 'fabs')}({'float' * (type_ == 'Half')}({x}))",
        f"({unit.pick(*_INTEGER_TYPES)}){number(scope, depth)}",
    ]
    if type_ != "Half":
        forms += f"sycl::fma({x}, {y}, {type_}(0.1f))", f"sycl::{unit.pick('fmin', 'fmax')}({x}, {y}) + {type_}(0)"
    if type_ == "double":
        forms += f"{x} / {y}", f"sycl::sqrt({x})"
    return f"encoding({type_}({unit.pick(*forms)}))"


def _maths(scope, depth):
    unit, type_ = scope.unit, scope.unit.pick("float", "float", "double")
    x, y = (f"argument<{type_}>({number(scope, depth)})" for _ in range(2))
    call = f"{unit.pick(*UNARY_MATHS)}({x})" if unit.chance(0.8) else f"{unit.pick(*BINARY_MATHS)}({x}, {y})"
    return f"roughly(sycl::{call})"


def _call(scope, depth):
    for view in scope.visible(UNSIGNED) if scope.unit.pure_functions else ():
        if view.pointer and scope.may_read_anywhere(view):
            return f"{scope.unit.pick(*scope.unit.pure_functions)}({number(scope, depth)}, {view.pointer})"
    return None


def affine(scope, type_):
    """A multiple of an id plus a uniform value: it wraps round if the type allows, and else stays small."""
    unit = scope.unit
    own, factor = unit.pick(*scope.ids), unit.pick("", "", "", "", " * 2", " * 3", " * -1", " * -2")
    if type_ in ("int", "long") and unit.chance(0.75):
        offset = unit.pick("n", str(unit.random.randrange(9)), f"int({uniform(scope)} % 16u)")
        return f"({type_}({own}){factor} {unit.pick('+', '-')} {offset})"
    wide = "size_t" if type_ == "size_t" and unit.chance(0.6) else UNSIGNED
    offset = unit.pick("n", str(unit.random.randrange(9)), "u", uniform(scope))
    return f"({type_})({wide}({own}){factor} {unit.pick('+', '-')} {offset})"


def _affine_number(scope, depth):
    return f"unsigned((long){affine(scope, scope.unit.pick(*INDEX_TYPES))} >> {scope.unit.pick(0, 1, 20)})"


def condition(scope, depth=1):
    if scope.is_item and scope.region.is_calm:
        return condition(scope.region.uniform_scope(), depth)
    rules = {_id_test: 4 if scope.is_item else 1, _affine_test: 2, _bit_test: 3, _comparison: 2}
    return replaceable(scope.unit.first_of(rules | ({_junction: 2} if depth > 0 else {}), scope, depth - 1))


def _id_test(scope, depth):
    unit, type_ = scope.unit, scope.unit.pick(*INDEX_TYPES)
    bound = unit.pick("n", unit.random.randrange(12), f"{uniform(scope)} % {unit.shape.items + 2}u")
    return f"(({type_}){unit.pick(*scope.ids)} {unit.pick(*_COMPARISONS)} ({type_})({bound}))"


def _affine_test(scope, depth):
    unit, type_ = scope.unit, scope.unit.pick(*INDEX_TYPES)
    sides = unit.shuffled([affine(scope, type_), f"({type_}){unit.pick('n', 'u', 0, 5, uniform(scope))}"])
    return f"({sides[0]} {unit.pick(*_COMPARISONS)} {sides[1]})"


def _bit_test(scope, depth):
    return f"({number(scope, depth + 1)} {scope.unit.pick('& 1u', '& 2u', '& 6u', '% 3u', '% 5u == 0')})"


def _comparison(scope, depth):
    type_ = scope.unit.pick("int", UNSIGNED, "float")
    left, right = (converted(type_, number(scope, depth)) for _ in range(2))
    return f"({left} {scope.unit.pick(*_COMPARISONS)} {right})"


def _junction(scope, depth):
    return (
        f"{scope.unit.pick('', '!')}({condition(scope, depth)} {scope.unit.pick('&&', '||')} {condition(scope, depth)})"
    )


def any_index(scope, view, depth=0):
    unit, length = scope.unit, view.length
    if length == 1 or depth < -2 or unit.chance(0.15):
        return unit.pick(0, unit.random.randrange(length))
    if scope.is_item and length == unit.shape.length and unit.chance(0.25):
        return _cast_index(scope)
    if scope.is_item and length == unit.shape.length and unit.chance(0.5):
        mixed = f"i + it.get_physical_local_id({unit.shape.dimensions - 1})"
        return unit.pick(mixed, "i", "i", "i + 1", "count - 1 - i", f"{length - 1} - i", "2 * i + 1", "i ^ 1", "i / 2")
    if unit.chance(0.3):
        return f"sycl::min(sycl::max({affine(scope, 'int')}, 0), {length - 1})"
    return f"{affine(scope, unit.pick(*INDEX_TYPES)) if unit.chance(0.5) else number(scope, depth)} & {length - 1}"


def _cast_index(scope):
    """Arithmetic on an id under a cast, with no mask after it. `i` and `x` are below half the length."""
    unit, length = scope.unit, scope.unit.shape.length
    own, small = unit.pick("i", "x", f"it.get_local_id({unit.shape.dimensions - 1})"), unit.random.randrange(9)
    scaled = f"{own} {unit.pick('/ 2', '/ 3', '/ 8', '>> 1', '>> 4', '% 8', '% 5', '& 12', '/ 4 * 4', '^ 1')}"
    forms = [f"({unit.pick(*INDEX_TYPES[:8], 'unsigned char', 'unsigned short')})(({scaled}) + {small})"] * 2
    if length >= 256:
        wrapping = f"{own} * {unit.pick(1, 1, 2, 3, 5)} + {unit.pick(small, 100, 250, 'u')}"
        forms += f"(unsigned char)({wrapping})", f"(signed char)({wrapping}) + 128"
    if length >= 512:
        forms.append(f"(short)({own} + 32700) % 256 + 255")
    return unit.pick(*forms)


def _own_indices(scope):
    """Indices that no other item of the region has. `i` is below half the length."""
    unit, length = scope.unit, scope.unit.shape.length
    if unit.chance(0.45):
        return ("i",)
    type_, shift, half = unit.pick(*INDEX_TYPES[:7]), uniform(scope, 1), length // 2
    forms = [
        f"{type_}(i) + {type_}({shift} % {half}u)",
        f"{type_}(i) + {unit.random.randrange(1, 9)}",
        f"{unit.pick('count', length)} - 1 - i",
        f"({type_}(i) * {unit.pick(1, 1, 3, -1)} + {shift}) & {length - 1}",
        f"i ^ {shift} % {length}u",
        f"(i + {shift} % 7u) % count",
        "size_t(unsigned(i) + u) - u + (unsigned(i) + u < u ? 1ul << 32 : 0)",
        *[
            f"({narrow})(i + {shift}) + {base}"
            for narrow, base in (("unsigned char", 0), ("signed char", 128))
            if length >= 256 >= prod(unit.shape.largest_range)
        ],
    ]
    name = unit.fresh("own")
    if unit.chance(0.2):
        scope.region.preamble.append(f"const {type_} {name} = 2 * {type_}(i);")
        return name, f"{name} + 1"
    scope.region.preamble.append(f"const {type_} {name} = {unit.pick(*forms)};")
    return (name,)


def own_element(scope, view):
    region = scope.region
    if not scope.is_item or view.length != scope.unit.shape.length:
        return None
    if not region.own_indices or (len(region.own_indices) < 3 and scope.unit.chance(0.2)):
        region.own_indices.append(_own_indices(scope))
    for indices in scope.unit.shuffled(region.own_indices):
        if region.claim(view, (indices, view.origin)):
            return view.at(scope.unit.pick(*indices))
    return None


def writable(scope, type_=None, is_shared=False):
    """An element that this code may read and write, with its view; or None."""
    for view in scope.visible(type_):
        if view.objects or not is_shared:
            if scope.may_write_anywhere(view):
                return view.at(any_index(scope, view)), view
            if element := own_element(scope, view):
                return element, view
    return None


def _load(scope, depth):
    unit = scope.unit
    for view in scope.visible() if depth > -4 else ():
        if scope.may_read_anywhere(view):
            if view.pointer and depth > -2 and not (scope.region and scope.region.is_calm) and unit.chance(0.25):
                return f"checked({view.pointer}, {affine(scope, unit.pick(*INDEX_TYPES))}, {view.length})"
            return f"unsigned({view.at(any_index(scope, view, depth))})"
        if element := own_element(scope, view):
            return f"unsigned({element})"
    return None
