"""A kernel as one sequence of steps, each made by all items of a group in lockstep.

It does not yet say which thread runs which item. Branches have become masks, loops of known length are unrolled, and
whatever follows from the items' ids alone is a table.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from irpasses.ir import Instruction, Type, Value
from irpasses.tuning.gpu.tables import Flags, Table

ACTIONS = ("load", "store", "effect", "barrier")
"""The steps that do more than compute."""
_WORTH_SKIPPING = 12
LIKELY_ROUNDS = 8
"""The guess for a loop of unknown length."""


class Varies(IntEnum):
    """Among the items that compute a value."""

    NEVER = 0
    BY_GROUP = 1
    BY_ITEM = 2


@dataclass(eq=False, slots=True)
class Node:
    """A value, a memory access or a call. Opcodes are LLVM's, and these:

    leaf      `source` itself: a constant or an argument
    id        the item's id in the dimension `number`
    ptradd    a pointer plus a number of bytes
    carried   what a loop hands from round to round, or leaves behind
    members   whether the item is one of those that `table` marks
    effect    `source`, an atomic or a call that each item must make itself
    barrier   `number` has its memory semantics
    """

    opcode: str
    type: Type
    operands: tuple["Node", ...] = ()
    varies: Varies = Varies.NEVER
    source: Value | None = None
    flags: tuple[str, ...] = ()
    number: int = 0
    """For a load or a store, its alignment; for a loop's counter, a number that divides it."""
    table: Table | None = None
    """Its value, where that is known. For a pointer, the offset in `array`."""
    sample: Table | None = None
    """Its value for made-up arguments, which shows how addresses lie. Only speed may depend on it.

    If it depends on the group, it has a row for one group, one for the next along x, and one for the next along y.
    """
    array: str | None = None
    """The local variable that it points into."""
    mask: "Mask | None" = None
    """Set for a step. Any other node is index arithmetic, computed where it is needed."""
    serial: int = 0
    """A step's place in the program; for another node, that of the last step that it depends on."""
    depth: int = 0
    """The longest chain of index arithmetic that leads to it."""
    stands_for: "Node | None" = None
    """For an access that must not reach memory: the store whose addresses it has."""

    @property
    def instruction(self) -> Instruction:
        assert isinstance(self.source, Instruction)
        return self.source

    @property
    def pointer(self) -> "Node":
        return self.operands[-1]

    @property
    def accessed_type(self) -> Type:
        return self.type if self.opcode == "load" else self.operands[0].type

    @property
    def is_known_access(self) -> bool:
        """Whether it is a load or a store of local memory, with each item's address known."""
        return self.opcode in ("load", "store") and self.pointer.table is not None


class Mask(NamedTuple):
    """The items that make a step: those of `items` for which all `conditions` hold.

    A condition may be poison for an item that an earlier one, or `items`, rules out.
    """

    items: Flags
    conditions: tuple[Node, ...] = ()

    def equals(self, other: "Mask | None") -> bool:
        if other is None or self.conditions != other.conditions:
            return False
        return self.items is other.items or bool((self.items == other.items).all())


class Carried(NamedTuple):
    inside: Node
    first: Node
    following: Node
    after: Node
    is_result: bool = False
    """Whether it changes only as an item leaves."""
    is_counter: bool = False


@dataclass(eq=False)
class Loop:
    """Runs while some item of `mask` is active. The first carried value says whether it is."""

    mask: Mask
    carried: list[Carried]
    body: list["Step"]
    varies: Varies
    """Who may disagree on whether a round runs."""
    follows_data: bool
    """Whether items may leave it many rounds apart."""
    counted_test: Node | None
    """Whether an item goes round again, if that follows from the loop's counters alone."""
    likely_rounds: float

    @property
    def active(self) -> Mask:
        return Mask(self.mask.items, (self.carried[0].inside,))


@dataclass(eq=False)
class Guard:
    """Steps under one mask, which a thread may skip. They exchange nothing with other threads."""

    mask: Mask
    body: list["Step"] = field(default_factory=list)

    @property
    def is_long(self) -> bool:
        """Whether a branch round it saves more than it costs."""
        return len(self.body) >= _WORTH_SKIPPING

    @property
    def is_rare(self) -> bool:
        """Whether it deals with a NaN, as every product of `std::complex` numbers does."""
        tests = (test for condition in self.mask.conditions for test in (condition, *condition.operands))
        return any(test.opcode == "fcmp" and test.flags[-1] == "uno" for test in tests)

    @property
    def follows_data(self) -> bool:
        """Whether there is no telling how many of the items run it."""
        on_data = (c for c in self.mask.conditions if c.varies == Varies.BY_ITEM and c.mask and c.opcode != "carried")
        return any(on_data) and not self.is_rare


Step = Node | Loop | Guard


def follows_data(steps: Sequence[Step]) -> bool:
    """Whether data decides how much work an item has."""
    blocks = (step for step in steps if not isinstance(step, Node))
    return any((b.follows_data and (isinstance(b, Loop) or b.is_long)) or follows_data(b.body) for b in blocks)


def is_irregular(steps: Sequence[Step]) -> bool:
    """Whether items may differ in their work by more than a cost model can tell."""
    loops = (step for step in steps if isinstance(step, Loop))
    return follows_data(steps) or any(loop.varies == Varies.BY_ITEM or is_irregular(loop.body) for loop in loops)


def has_uneven_loop(steps: Sequence[Step]) -> bool:
    """Whether data decides how often an item goes round one."""
    blocks = (step for step in steps if not isinstance(step, Node))
    return any((isinstance(block, Loop) and block.follows_data) or has_uneven_loop(block.body) for block in blocks)


def nodes_in(steps: Sequence[Step]) -> Iterator[Node]:
    for step in steps:
        if isinstance(step, Node):
            yield step
        else:
            yield from nodes_in(step.body)


class GroupProgram(NamedTuple):
    steps: list[Step]
    size: tuple[int, int, int]
    arrays: dict[str, int]
    """The bytes of each local variable."""
