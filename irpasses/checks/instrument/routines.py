"""The code behind the markers. Each routine takes the state first, and gives whether it has noted a fault."""

from collections.abc import Callable, Sequence

from irpasses.checks.instrument import interface as bits
from irpasses.checks.instrument.interface import FAULT_WORD, PENDING_WORD, VARIABLES_WORD, Kind, Mode, State, Watched
from irpasses.ir import I1, I8, I64, Block, Builder
from irpasses.ir.code import Code, Term
from irpasses.ir.edit import split_block
from irpasses.spmd.barriers import Fence


class _Words:
    """Reads and writes a record of `interface` by the names of its fields."""

    def __init__(self, address: Term, fields: Sequence[str]) -> None:
        self.address, self._fields = address, fields

    def __getitem__(self, field: str) -> Term:
        return self.address.step(I64, self._fields.index(field)).load(I64)

    def __setitem__(self, field: str, value: Term | int) -> None:
        word = self.address.code.number(I64, value) if isinstance(value, int) else value
        self.address.step(I64, self._fields.index(field)).store(word)


def _has(word: Term, mask: int) -> Term:
    return (word & int(mask)).test("ne", 0)


class Routines:
    """Each public method writes the body of the routine of its name."""

    def __init__(self, code: Code, state: Term) -> None:
        self._code, self._state = code, _Words(state, State._fields)

    def begin(self, group: Term) -> None:
        state = self._state
        self._return_if(state["group"].test("eq", group))
        self._return_if(self._is_pending(), True)
        epoch = state["epoch"] + 1
        state["group"], state["acquired"] = group, 0
        state["epoch"] = state["group_start"] = epoch
        self._pointer(state["group_starts"]).step(I64, group).store(epoch)

    def acquire(self) -> None:
        self._state["acquired"] = self._state["epoch"]

    def advance(self) -> None:
        self._state["epoch"] = self._state["item_start"] = self._state["epoch"] + 1

    def arrive(self, word: Term) -> None:
        count = self._state.address.step(I64, word)
        count.store(count.load(I64) + 1)

    def depart(self, word: Term, site: Term, item: Term, items: Term, fence: Term) -> None:
        """The first item to leave a barrier finds that all have come, and begins an epoch."""
        state, count = self._state, self._state.address.step(I64, word)
        leaving = state["leaving"]
        state["leaving"] = leaving.test("eq", 0).select(items, leaving) - 1
        self._return_if(leaving.test("ne", 0))
        self._return_if(self._is_pending(), True)
        self._fail_if(count.load(I64).test("ne", items), Kind.BARRIER, site, item, 0, 0, count.load(I64))
        count.store(items.like(0))
        state["epoch"] = epoch = state["epoch"] + 1
        for field, memory in (("global_fence", Fence.GLOBAL), ("local_fence", Fence.LOCAL)):
            state[field] = _has(fence, memory.value).select(epoch, state[field])

    def forbid(self, condition: Term, *fault: Term) -> None:
        self._fail_if(condition, *fault)

    def access(
        self,
        site: Term,
        mode: Term,
        item: Term,
        variable: Term,
        offset: Term,
        size: Term,
        old: Term,
        step: Term,
        new: Term,
    ) -> None:
        """`old` is the address accessed. A write stores the bytes at `new`, which lie `step` apart."""
        code, state = self._code, self._state
        self._return_if(variable.test("slt", 0) | size.test("eq", 0))
        watched = _Words(state.address.step(I64, variable * len(Watched._fields) + VARIABLES_WORD), Watched._fields)
        inside, room = offset - watched["start"], watched["size"]
        overruns = inside.test("ugt", room) | size.test("ugt", room - inside)
        self._fail_if(overruns, Kind.OVERRUN, site, item, variable, offset, size)
        self._return_if(watched["shadow"].test("eq", 0))

        is_global, shift = watched["is_global"].test("ne", 0), watched["shift"]
        first = offset + watched["bias"] + item * watched["item_stride"] >> shift
        stamps = _Stamps(state, watched, site, mode, item)

        def visit(granule: Term, is_written: Term) -> list[Term]:
            cell = self._pointer(watched["shadow"]).step(I64, (first + granule) * (watched["is_read"] * 2 + 1))
            start, write = granule << shift, stamps.load(cell)

            def is_same() -> list[Term]:
                def compare(byte: Term, so_far: Term) -> list[Term]:
                    return [so_far & old.plus_bytes(byte).load(I8).test("eq", new.plus_bytes(byte * step).load(I8))]

                return code.count(start, granule + 1 << shift, 1, compare, code.number(I1, 1))

            (other,) = code.choose(
                _has(mode, Mode.WRITES), lambda: [stamps.write(cell, is_same)], lambda: [stamps.read(cell)]
            )
            self._fail_if(other.test("ne", 0), Kind.RACE, site, item, variable, offset + start, other)
            return [is_written | write.test("ne", 0)]

        (is_written,) = code.count(size.like(0), size >> shift, 1, visit, is_global)
        self._return_if(is_written | ~_has(mode, Mode.NEEDS_VALUE) | self._is_pending())
        self._note(PENDING_WORD, Kind.UNWRITTEN, site, item, variable, offset, 0)
        self._return_if(watched["item_stride"].test("ne", 0), True)  # no other item could have written it

    def _pointer(self, word: Term) -> Term:
        return word.cast("inttoptr", self._state.address.type)

    def _is_pending(self) -> Term:
        return self._state.address.step(I64, PENDING_WORD).load(I64).test("ne", 0)

    def _note(self, word: int, *fault: Term | int) -> None:
        for position, field in enumerate(fault, word):
            value = self._code.number(I64, int(field)) if isinstance(field, int) else field
            self._state.address.step(I64, position).store(value)

    def _fail_if(self, condition: Term, *fault: Term | int) -> None:
        self._return_if(condition, True, lambda: self._note(FAULT_WORD, *fault))

    def _return_if(self, condition: Term, is_fault: bool = False, first: Callable[[], None] = lambda: None) -> None:
        code, leaving = self._code, Block()
        anchor, head = code.anchor, code.anchor.block
        tail = split_block(code.function, anchor)
        head.terminator.operands = [condition.value, leaving, tail]
        code.function.blocks.append(leaving)
        code.anchor = Builder(leaving).ret(code.number(I1, is_fault).value)
        first()
        code.anchor = anchor


class _Stamps:
    """One access, and the rules by which it meets the stamps of a granule.

    A stamp that is not ordered before this access is kept. Two reads are enough, since a write by either item races
    with the other's. `read` and `write` give the stamp that they race with, or 0.
    """

    def __init__(self, state: _Words, watched: _Words, site: Term, mode: Term, item: Term) -> None:
        is_global, self._is_read = watched["is_global"].test("ne", 0), watched["is_read"]
        self._item_start = watched["item_stride"].test("ne", 0).select(0, state["item_start"])
        """Logical items share their physical item's own memory."""
        self._is_global, self._item, self._is_atomic = is_global, item, _has(mode, Mode.ATOMIC)
        self._group_start, self._acquired = state["group_start"], state["acquired"]
        self._fence = is_global.select(state["global_fence"], state["local_fence"])
        when = state["epoch"] << bits.EPOCH_SHIFT | site << bits.SITE_SHIFT
        self._own = when | item << bits.ITEM_SHIFT | mode & bits.IS_ATOMIC

    def load(self, address: Term) -> Term:
        """Each group has new local and private memory."""
        stamp = address.load(I64)
        return (self._is_global | (stamp >> bits.EPOCH_SHIFT).test("uge", self._group_start)).select(stamp, 0)

    def _is_ordered(self, stamp: Term) -> Term:
        epoch, item = stamp >> bits.EPOCH_SHIFT, stamp >> bits.ITEM_SHIFT & bits.MAX_ITEMS - 1
        is_own = item.test("eq", self._item) & epoch.test("uge", self._item_start)
        in_group = epoch.test("uge", self._group_start) & (is_own | epoch.test("ult", self._fence))
        return in_group | epoch.test("ule", self._acquired)

    def _races(self, stamp: Term) -> Term:
        return ~(self._is_ordered(stamp) | (self._is_atomic & _has(stamp, bits.IS_ATOMIC)))

    def read(self, cell: Term) -> Term:
        write, first, second = (self.load(cell.step(I64, n)) for n in range(3))
        is_newer = (first >> bits.EPOCH_SHIFT).test("uge", write >> bits.EPOCH_SHIFT)
        is_free = self._is_ordered(first)
        wrote_it_too = _has(first, bits.REPEATS_VALUE) & is_newer & is_free & self._races(write)
        cell.step(I64, 1).store((is_free & ~wrote_it_too).select(self._own, first))
        yields = self._is_ordered(second) | (_has(second, bits.IS_ATOMIC) & ~self._is_atomic)
        cell.step(I64, 2).store((~is_free & yields).select(self._own, second))
        return (self._races(write) & ~wrote_it_too).select(write, 0)

    def write(self, cell: Term, is_same: Callable[[], list[Term]]) -> Term:
        """A store of the value that another item has stored is no race. Its stamp takes the first read's place."""
        code, (write, first, second) = cell.code, (self.load(cell.step(I64, self._is_read * n)) for n in range(3))
        other = self._races(first).select(first, self._races(second).select(second, 0))
        other = self._races(write).select(write, other)
        is_store = self._races(write) | _has(other, bits.REPEATS_VALUE)
        may_repeat = is_store & ~self._is_atomic & ~_has(other, bits.IS_ATOMIC)
        (repeats,) = code.choose(may_repeat, is_same, lambda: [code.number(I1, 0)])
        cell.step(I64, self._is_read).store(repeats.select(self._own | bits.REPEATS_VALUE, first))
        cell.store(self._is_ordered(write).select(self._own, write))
        return repeats.select(0, other)
