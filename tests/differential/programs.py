"""Whole programs, in batches that share a launch shape. A batch's number determines it."""

import re
from dataclasses import dataclass
from functools import cached_property
from math import prod
from random import Random
from typing import NamedTuple

import numpy as np

from . import groups, items, nd_range
from .exchanges import exchanging_body
from .expressions import EDGES
from .scope import UNSIGNED, Scope, Unit, array
from .statements import statements
from .text import optional, plain

GROUP_SIZES = (
    *((size,) for size in (1, 3, 7, 8, 12, 16, 17, 24, 31, 32, 44, 64, 64, 100, 128, 128)),
    *((2, 3), (3, 8), (4, 16), (5, 9), (8, 8), (8, 16), (1, 20), (16, 4), (4, 17), (4, 8), (2, 24)),
    *((2, 2, 2), (2, 3, 9), (4, 4, 4), (2, 4, 16), (4, 2, 16), (3, 1, 8)),
)
_GROUP_COUNTS = {1: (8,), 2: (2, 4), 3: (2, 1, 4)}
_DTYPES = {
    "float": "f4",
    "unsigned char": "u1",
    "short": "i2",
    "size_t": "u8",
    "signed char": "i1",
    "Half": "f2",
    "double": "f8",
}
_LAUNCH = re.compile(r"// Groups of ([\dx]+), u = (\w+), n = (-?\d+)(, b = a)?")
BUFFERS = ("a", "b", "typed", "out", "totals")


class Shape(NamedTuple):
    group_size: tuple[int, ...]

    @property
    def dimensions(self):
        return len(self.group_size)

    @property
    def groups(self):
        return _GROUP_COUNTS[self.dimensions]

    @property
    def items(self):
        return prod(self.group_size)

    @property
    def largest_range(self):
        return (*(size + 1 for size in self.group_size[:-1]), self.group_size[-1] * 3 // 2 + 9)

    @property
    def length(self):
        """Of the large arrays: a power of two, with room for two elements for each logical item."""
        return 1 << (2 * prod(self.largest_range) - 1).bit_length()

    @property
    def stride(self):
        """How many elements of a buffer each group has to itself."""
        return self.length + 8


@dataclass(frozen=True)
class Program:
    marked_text: str
    shape: Shape
    u: int
    n: int
    b_is_a: bool
    has_debug_info: bool = True

    @classmethod
    def parse(cls, printed):
        """The inverse of `str`."""
        if not (launch := _LAUNCH.search(printed)) or " *typed" not in printed:
            raise SystemExit("this is no printed program: keep its line '// Groups of ...' and its parameter 'typed'")
        size, u, n, b_is_a = launch.groups()
        return cls(printed, Shape(tuple(map(int, size.split("x")))), int(u, 0), int(n), bool(b_is_a))

    def __str__(self):
        size = "x".join(map(str, self.shape.group_size))
        return f"// Groups of {size}, u = {self.u:#x}, n = {self.n}{', b = a' * self.b_is_a}\n{plain(self.marked_text)}"

    @cached_property
    def name(self):
        return re.search(r"KERNEL void (\w+)", self.marked_text)[1]

    @cached_property
    def element_type(self):
        """Of the parameter `typed`."""
        return re.search(rf"({'|'.join(_DTYPES)}) \*typed", self.marked_text)[1]

    @cached_property
    def is_nd_range(self):
        return "sycl::nd_item" in self.marked_text

    @property
    def memory(self):
        """What each of `BUFFERS` holds at first."""
        numbers, count = np.random.default_rng(self.u), prod(self.shape.groups) * self.shape.stride
        dtypes = ("u4", "u4", _DTYPES[self.element_type], "u4")
        return [*(numbers.integers(0, 1000, count).astype(dtype) for dtype in dtypes), np.zeros(256, "u4")]


def programs_of(number, size):
    shape = Shape(Random(number).choice(GROUP_SIZES))
    return [program(number, index, shape) for index in range(size)]


def program(number, index, shape):
    unit = Unit(f"{number} {index}", shape, is_nd_range=index % 4 == 3)
    length, typed, shift = shape.length, unit.pick(*_DTYPES), unit.pick(0, 0, 1, 5)
    if unit.chance(0.4):
        unit.fuel = 3
        groups.define_pure_function(unit)
    unit.fuel = unit.pick(5, 8, 12, 20)
    out = array("out", UNSIGNED, length, ["out"])
    views = [array("a", UNSIGNED, length, ["a"]), array("b", UNSIGNED, length, ["a"], origin="b" * shift)]
    views += unit.pick([], [out], [out, array("typed", typed, length, ["typed"])])
    ids = ["g.get_group_linear_id()", f"g.get_group_id({shape.dimensions - 1})"]
    scope = Scope(unit, [*views], ["u", "n", "g.get_local_range(0)"], ids, exits=("return;",))
    first, last, body = f"sycl::group<{shape.dimensions}> g", "", ""
    if unit.is_nd_range:
        first, last, body = (
            f"sycl::nd_item<{shape.dimensions}> item",
            ", Local local",
            "const auto g = item.get_group();\n",
        )
    body += f"const size_t start = g.get_group_linear_id() * {shape.stride};\n"
    body += f"a += start, b += start + {shift}, typed += start, out += start;\n"
    if index % 8 == 5:
        body += exchanging_body(unit.random, shape)
    else:
        body += (nd_range.body if unit.is_nd_range else _hierarchical_body)(scope, out)
    text = (
        f"{''.join(unit.functions)}KERNEL void k{number}_{index}({first}, unsigned *a, unsigned *b, {typed} *typed, "
        f"unsigned *out, unsigned *totals, const unsigned u, const int n{last}) {{\n{body}}}"
    )
    u, n = unit.pick(*EDGES, 2, 9), unit.random.randint(-3, 20)
    # Only a batch in which no arrays overlap is tuned for that. Debug info doubles the time that lowering takes.
    return Program(text, shape, u, n, unit.chance(0.5) and number % 3 != 0, number % 4 == 0)


def _hierarchical_body(scope, out):
    unit, given = scope.unit, len(scope.views)
    body = "".join(optional(unit.first_of(groups.DECLARATIONS, scope, None)) for _ in range(unit.pick(1, 2, 3, 4)))
    while unit.fuel > 0:
        body += statements(scope, groups.group_rules)
    return body + "".join(optional(items.report(scope, view, out)) for view in dict.fromkeys(scope.views[given:]))
