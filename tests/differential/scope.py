"""What generated code may name, and the rule that keeps a region free of races.

Within one region, each shared object is used in one way only: all items read it, each item keeps to its own elements,
all update it with one commutative atomic, or a single item has it to itself. The first use decides.
"""

from dataclasses import dataclass, field, replace
from itertools import count
from random import Random

READ = "read"
UNSIGNED = "unsigned"
FLOAT_TYPES = ("float", "double", "Half")
ELEMENT_TYPES = (*[UNSIGNED] * 8, *FLOAT_TYPES, "int", "size_t", "unsigned char", "signed char", "short")


@dataclass(frozen=True)
class View:
    """A way to name the elements of a variable."""

    element: str
    """With `@` for the index."""
    type: str = UNSIGNED
    length: int = 1
    objects: frozenset[str] = frozenset()
    """The shared objects that it may lie in. Empty for what an item has to itself."""
    pointer: str | None = None
    origin: str = ""
    """Views with the same origin start at the same address, or do not overlap."""
    holder: str | None = None
    """The shared variable that holds the pointer."""
    needs_item: bool = False

    def at(self, index):
        return self.element.replace("@", str(index))


def array(name, type_, length, objects=(), **rest):
    return View(f"{name}[@]", type_, length, frozenset(objects), name, **rest)


@dataclass
class Region:
    group: "Scope"
    is_calm: bool = False
    """Whether most branches go the same way in all items, which gets a region wider tiles."""
    uses: dict = field(default_factory=dict)
    preamble: list = field(default_factory=list)
    own_indices: list = field(default_factory=list)

    def claim(self, view, use):
        wanted = dict.fromkeys(view.objects, use) | ({view.holder: READ} if view.holder else {})
        if any(self.uses.get(name, how) != how for name, how in wanted.items()):
            return False
        self.uses |= wanted
        return True

    def uniform_scope(self):
        """Its expressions have the same value in every item, all through the region."""
        return replace(self.group, region=self, is_uniform=True)


class Unit:
    """What all scopes of one program share."""

    def __init__(self, seed, shape, is_nd_range):
        self.random, self.shape, self.is_nd_range = Random(seed), shape, is_nd_range
        self.functions = []
        self.pure_functions = []
        self.group_functions = []
        self.fuel = 0
        """How many more statements may be written."""
        self._numbers = count(1)

    def fresh(self, prefix):
        return f"{prefix}{next(self._numbers)}"

    def chance(self, probability):
        return self.random.random() < probability

    def pick(self, *choices):
        return self.random.choice(choices)

    def shuffled(self, items):
        return self.random.sample(items, len(items))

    def first_of(self, weights, *arguments):
        """The result of a rule, drawn by weight from those that give one."""
        rules = sorted(weights, key=lambda rule: self.random.expovariate(weights[rule]))
        return next(filter(None, (rule(*arguments) for rule in rules)))


@dataclass
class Scope:
    unit: Unit
    views: list = field(default_factory=list)
    values: list = field(default_factory=list)
    """Integer expressions that do not change."""
    ids: list = field(default_factory=list)
    """Values from 0 to a few thousand."""
    actions: list = field(default_factory=list)
    """Each writes a statement for a scope, or gives None."""
    exits: tuple = ()
    region: Region | None = None
    only_item: str | None = None
    """The condition that lets a single item in."""
    has_group: bool = True
    is_uniform: bool = False
    depth: int = 0

    def inner(self, **changes):
        lists = {name: [*getattr(self, name)] for name in ("views", "values", "ids", "actions")}
        return replace(self, **{**lists, "depth": self.depth + 1, **changes})

    @property
    def is_item(self):
        return bool(self.region) and not self.is_uniform

    def visible(self, type_=None):
        views = [view for view in self.views if self.is_item or not view.needs_item]
        return self.unit.shuffled([view for view in views if type_ in (None, view.type)])

    def may_write_anywhere(self, view):
        if not self.region and self.has_group and self.unit.is_nd_range:
            return False  # every item runs this code
        if not (self.region and view.objects):
            return True
        return bool(self.only_item) and self.region.claim(view, self.only_item)

    def may_read_anywhere(self, view):
        return not self.region or self.region.claim(view, READ) or self.may_write_anywhere(view)
