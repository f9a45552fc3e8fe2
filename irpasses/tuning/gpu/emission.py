"""Writes a group program as the code of one thread, which runs the items that a layout gives it."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby, product
from math import log2
from typing import TypeVar

from irpasses.hardware.target import Target
from irpasses.ir import I1, VOID, Block, Call, Value, integer
from irpasses.ir.dead_code import erase_dead, has_effect
from irpasses.ir.loop_hints import hint_unrolling
from irpasses.spmd.barriers import Fence, emit_barrier
from irpasses.spmd.warps import emit_warp_barrier
from irpasses.tuning.gpu.bounds import surely_all
from irpasses.tuning.gpu.forwarding import Forwarding, Lane
from irpasses.tuning.gpu.group_program import (
    ACTIONS,
    GroupProgram,
    Guard,
    Loop,
    Node,
    Step,
    Varies,
    nodes_in,
)
from irpasses.tuning.gpu.interior import Guess, exchanges_nothing, guesses, may_run_in_turn
from irpasses.tuning.gpu.lanes import Lanes
from irpasses.tuning.gpu.layout import Layout
from irpasses.tuning.gpu.memory_steps import MemorySteps, steps_before
from irpasses.tuning.gpu.nodes import may_be_local, pointers_of
from irpasses.tuning.gpu.thread_code import FALSE, TRUE, ThreadCode

_RAGGED = 0.1
"""How often a bounds test is guessed to fail for some of a thread's items."""
_LOADS_IN_FLIGHT, _UNROLLED_STEPS, _MOST_COPIES = 16, 200, 4
_Item = TypeVar("_Item")
_State = list[list[Value]]
"""Each lane of each value that a loop carries."""


def emit(code: ThreadCode, program: GroupProgram, layout: Layout, forwarding: Forwarding, target: Target) -> ThreadCode:
    """The function of `code` has the arguments that `program` uses."""
    emitter = _Emitter(code, program, layout, forwarding, target)

    def run() -> list[Value]:
        emitter.run(forwarding.steps)
        return []

    # A thread without an item would put every load under a condition, and divide zeros, which takes a slow path.
    code.either(emitter.lanes.tables.keep_only(layout.has_item) if target.threads_may_leave else TRUE, run)
    code.seal()
    effects = emitter.effects
    erase_dead(code.function, lambda i: i in effects if isinstance(i, Call) and i.type != VOID else has_effect(i))
    return code


class _Emitter:
    def __init__(
        self, code: ThreadCode, program: GroupProgram, layout: Layout, forwarding: Forwarding, target: Target
    ) -> None:
        self.code, self.module, self.forwarding = code, code.module, forwarding
        self.is_one_warp = target.warp_shuffles and layout.thread_count <= target.warp_size
        self.lanes = Lanes(code, program, layout, forwarding, target.warp_size)
        self.memory = MemorySteps(self.lanes, target.warp_size)
        self.effects: set[Value] = set()
        self._idling = 1 + log2(layout.lanes) / 3
        """The more lanes, the likelier that one of them takes a branch on data, and so makes all run it."""

    # Steps

    def run(self, steps: Sequence[Step]) -> None:
        for is_free, group in groupby(steps, exchanges_nothing):
            own = list(group)
            likely = guesses(own) if is_free else []
            if likely:
                self._with_interior(own, likely)
            else:
                self._run(own)

    def _run(self, steps: Sequence[Step]) -> None:
        done: set[Node] = set()
        waiting: list[Node] = []
        for position, step in enumerate(steps):
            is_action = not isinstance(step, Node) or step.opcode in ACTIONS
            if is_action and waiting and not (isinstance(step, Node) and self.memory.may_delay(waiting, step)):
                self.memory.store(waiting)
                waiting = []
            if isinstance(step, Guard):
                self._guard(step)
            elif isinstance(step, Loop):
                self._loop(step)
            elif step.opcode == "store":
                waiting.append(step)
            elif step.opcode == "load" and step not in done:
                batch = self.memory.loads_from(steps, position, done, waiting)
                early = [own for own in steps_before(batch, step.serial) if own not in done]
                done.update(batch, early)
                for own in early:
                    self._compute(own)
                self.memory.load(batch)
            elif step.opcode == "barrier":
                self._barrier(step)
            elif step.opcode == "effect":
                self._effect(step)
            elif not is_action and step not in done:
                self._compute(step)
        if waiting:
            self.memory.store(waiting)

    def _compute(self, step: Node) -> None:
        lanes = self.lanes
        for lane in lanes.of_step(step):
            lanes.define(step, lane, lanes.operation(step, [lanes.value(operand, lane) for operand in step.operands]))

    def _barrier(self, barrier: Node) -> None:
        self.memory.note_writes(True, bool(barrier.number & Fence.GLOBAL.value))
        if barrier in self.forwarding.barriers and self.is_one_warp:
            emit_warp_barrier(self.module, self.code.builder)
        elif barrier in self.forwarding.barriers:
            # It may stand in for a later one, which has been dropped.
            emit_barrier(self.module, self.code.builder, barrier.number | Fence.LOCAL.value)

    def _effect(self, effect: Node) -> None:
        assert effect.mask
        self.memory.note_writes(True, True)

        def make(lane: int) -> list[Value]:
            made = self.code.repeat(
                effect.instruction, [self.lanes.value(operand, lane) for operand in effect.operands]
            )
            self.effects.add(made)
            self.code.transactions[made] = 4 * len(pointers_of(self.module, effect))
            return [] if made.type == VOID else [made]

        for lane in self.lanes.of_step(effect):
            for result in self.code.either(self.lanes.runs(effect.mask, lane), partial(make, lane)):
                self.lanes.define(effect, lane, result)

    # Branches and loops

    def _results(self, steps: Sequence[Step]) -> list[Lane]:
        return [(step, lane) for step in nodes_in(steps) if step.type != VOID for lane in self.lanes.of_step(step)]

    def _with_interior(self, steps: list[Step], likely: list[Guess]) -> None:
        """if (none of the thread's items is at an edge) steps without their tests; else steps, a few lanes at a time"""
        code, lanes, results = self.code, self.lanes, self._results(steps)

        def interior() -> list[Value]:
            lanes.in_interior = True
            self._suppose(likely)
            self._run(steps)
            lanes.in_interior = False
            return [lanes.value(*result) for result in results]

        def edge() -> list[Value]:
            """With all lanes at once, this rare path would decide how many registers a thread has."""
            loads = sum(node.opcode == "load" for node in nodes_in(steps))
            count = max(_LOADS_IN_FLIGHT // (1 + loads), 1) if may_run_in_turn(steps) else len(lanes.all)
            for first in lanes.all[::count]:
                lanes.current = lanes.all[first : first + count]
                self._run(steps)
            lanes.current = lanes.all
            return [lanes.value(*result) for result in results]

        with code.scope():
            lanes.in_interior = True
            tests = self._suppose(likely)
            lanes.in_interior = False
        self._define(results, code.either(surely_all(code, tests), interior, edge, (1, _RAGGED)))

    def _suppose(self, likely: list[Guess]) -> list[Value]:
        """Go on as if the guesses were right. Gives the tests of that."""
        code, tests = self.code, list[Value]()
        for (node, outcome, test), lane in product(likely, self.lanes.all):
            value = partial(self.lanes.value, lane=lane)
            if test and isinstance(outcome, Node):
                tests.append(code.emit("icmp", I1, value(outcome), value(test[1]), flags=(test[0],)))
            else:
                tests.append(value(node) if outcome else code.negated(value(node)))
            self.lanes.define(node, lane, value(outcome) if isinstance(outcome, Node) else integer(I1, outcome))
        return tests

    def _define(self, results: list[Lane], values: list[Value]) -> None:
        for result, value in zip(results, values, strict=True):
            self.lanes.define(*result, value)

    def _guard(self, guard: Guard) -> None:
        code, mask, steps = self.code, guard.mask, list(nodes_in(guard.body))
        holds = {self.lanes.holds(mask, lane) for lane in self.lanes.current}
        if holds == {FALSE} and self.lanes.current == self.lanes.all:
            return
        is_uniform = len(self.lanes.all) == 1 or all(condition.varies < Varies.BY_ITEM for condition in mask.conditions)
        has_action = any(step.opcode in ACTIONS for step in steps)
        if holds == {TRUE} or not (guard.is_long or (is_uniform and has_action)):
            self._run(guard.body)
            return
        results = self._results(guard.body)

        def body() -> list[Value]:
            if is_uniform:
                self.lanes.assume(mask)
            self._run(guard.body)
            return [self.lanes.value(*result) for result in results]

        weights = 0 if guard.is_rare else self._idling if guard.follows_data else 1, 0
        self._define(results, code.either(self.lanes.any_runs(mask), body, None, weights))

    def _loop(self, loop: Loop) -> None:
        """First the rounds in which all of a thread's items are active, without masks; then the rest."""
        active = loop.carried[0].inside
        state = [
            [self.lanes.value(carried.first, lane) for lane in self.lanes.of_value(carried.inside)]
            for carried in loop.carried
        ]
        some, every = partial(self.lanes.any_runs, loop.active), partial(self.lanes.all_run, loop.active)
        if active.varies < Varies.BY_ITEM:
            enters = self.lanes.any_runs(loop.mask)
            state = self._rounds(
                loop, state, lambda: self.code.all_of([enters, self.lanes.value(active, 0)]), 1, loop.likely_rounds
            )
        elif len(self.lanes.all) == 1:
            state = self._rounds(loop, state, some, 1, loop.likely_rounds)
        elif loop.follows_data or any(isinstance(step, Loop) for step in loop.body):
            state = self._rounds(loop, state, some, 0, loop.likely_rounds * (self._idling if loop.follows_data else 1))
        else:
            if (copies := self._copies(loop)) > 1:
                all_for_longer = partial(self._all_run_on, loop, copies)
                state = self._rounds(loop, state, all_for_longer, copies, loop.likely_rounds / copies)
            state = self._rounds(loop, state, every, 1, loop.likely_rounds if copies == 1 else _RAGGED)
            state = self._rounds(loop, state, some, 0, 1 / 2)
        self.lanes.bind([carried.after for carried in loop.carried], state)

    def _copies(self, loop: Loop) -> int:
        """How many rounds to run at once, so that enough loads are in flight."""
        steps = list(nodes_in(loop.body))
        loads = sum(step.opcode == "load" and not may_be_local(step.pointer) for step in steps) * len(self.lanes.all)
        if not (loop.counted_test and loads):
            return 1
        return max(
            min(_LOADS_IN_FLIGHT // loads, _UNROLLED_STEPS // (len(steps) * len(self.lanes.all)), _MOST_COPIES), 1
        )

    def _uniform_copies(self, loop: Loop) -> int:
        """Unrolled, a short body overlaps its loads with the rounds before."""
        steps = list(nodes_in(loop.body))
        is_plain = all(isinstance(step, Node) for step in loop.body) or len(self.lanes.all) > 1
        if not is_plain or any(isinstance(s, Loop) for s in loop.body) or any(s.opcode == "barrier" for s in steps):
            return 1
        copies = min(_UNROLLED_STEPS // (len(steps) * len(self.lanes.all) + 1), 4 * _MOST_COPIES)
        return 1 << max(copies.bit_length() - 1, 0)

    def _all_run_on(self, loop: Loop, rounds: int) -> Value:
        """Whether all of the thread's items will run so many more rounds."""
        assert loop.counted_test
        counters, tests = [carried for carried in loop.carried if carried.is_counter], []
        values = [[self.lanes.value(counter.inside, 0)] for counter in counters]
        for _ in range(rounds - 1):
            with self.code.scope():
                self.lanes.bind([counter.inside for counter in counters], values)
                tests.append([self.lanes.value(loop.counted_test, lane) for lane in self.lanes.all])
                values = [[self.lanes.value(counter.following, 0)] for counter in counters]
        return self.lanes.all_run(loop.active, tests)

    def _rounds(self, loop: Loop, state: _State, test: Callable[[], Value], unmasked: int, count: float) -> _State:
        """if (test) do body while (test), where `test` vouches for `unmasked` rounds of all the thread's items"""
        code, inside = self.code, [carried.inside for carried in loop.carried]

        def goes_on(values: _State) -> Value:
            with code.scope():
                self.lanes.bind(inside, values)
                return test()

        def round_(values: _State) -> _State:
            with code.scope():
                for carried, first, own in zip(loop.carried, state, values, strict=True):
                    self.lanes.bind([carried.inside], [first if unmasked and carried.is_result else own])
                if unmasked:
                    self.lanes.assume(loop.active)
                self.run(loop.body)
                return [
                    [self.lanes.value(c.following, lane) for lane in self.lanes.of_value(c.inside)]
                    for c in loop.carried
                ]

        def repeat() -> list[Value]:
            header, done = Block("round"), Block()
            before = code.builder.jump(header).block
            with code.scope(count):
                code.enter(header)
                self.memory.note_writes(True, True)
                phis = [[code.builder.phi(value.type, (value, before)) for value in values] for values in state]
                for node, own in zip(inside, phis, strict=True):
                    code.zeros[own[0]] = max((node.number & -node.number).bit_length() - 1, 0)
                following: _State = [[*own] for own in phis]
                for _ in range(max(unmasked, 1)):
                    following = round_(following)
                back_edge = code.builder.branch(goes_on(following), header, done)
            if loop.counted_test and inside[0].varies < Varies.BY_ITEM and (copies := self._uniform_copies(loop)) > 1:
                hint_unrolling(self.module, [back_edge], copies)
            for phi, value in zip(_flat(phis), _flat(following), strict=True):
                phi.operands += value, back_edge.block
            code.enter(done)
            self.memory.note_writes(True, True)
            return _flat(following)

        values = iter(code.either(goes_on(state), repeat, lambda: _flat(state)))
        return [[next(values) for _ in own] for own in state]


def _flat(rows: Sequence[Sequence[_Item]]) -> list[_Item]:
    return [item for row in rows for item in row]
