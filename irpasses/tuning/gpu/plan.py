"""Chooses a layout for a group, and how many groups share a block: as a schedule says, else by estimated time."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import ceil, log2, prod

from irpasses.hardware.target import Target
from irpasses.ir import Block, Function, Module
from irpasses.tuning.gpu.cost import Demand, Estimate, Usage, estimate, traffic_of, usage_of
from irpasses.tuning.gpu.emission import emit
from irpasses.tuning.gpu.forwarding import Forwarding, forward
from irpasses.tuning.gpu.group_program import GroupProgram, Varies, follows_data, has_uneven_loop, nodes_in
from irpasses.tuning.gpu.layout import Layout, Size, layouts
from irpasses.tuning.gpu.legality import has_local_arguments, may_wait_for_groups
from irpasses.tuning.plan import NotTuned
from irpasses.tuning.schedule import Schedule

_USUAL_BLOCK, _LARGEST_BLOCK = 128, 256
"""In threads. The largest can be launched whatever registers they need."""
_LOCAL_BYTES = 32 << 10
"""What every device has for a block."""
_MOST_LANES, _MOST_PRIVATE_BYTES = 32, 512
_LARGEST_CODE, _MOST_REGISTERS = 6000, 200
"""With more values live, addresses and loads in flight make a thread spill."""
_MOST_REPEATED = 15_000
"""One item's instructions times the lanes. With more, a layout is not even weighed."""
_FEW_GROUPS = 6
"""For each compute unit. Launches with no more are so short that little is to be gained."""
_SEARCH_BUDGET = 9000
"""In instructions written, for all layouts that are weighed."""
_MARGIN = 1.2
"""By so much an estimate may be off, where it cannot know how often a branch on data is taken."""


@dataclass(frozen=True)
class Plan:
    layout: Layout
    blocks: list[Block]
    batch: int
    demand: Demand
    estimate: Estimate
    forwarding: Forwarding
    groups_per_unit: int = 0

    @property
    def usage(self) -> Usage:
        return self.demand.usage

    @property
    def schedule(self) -> Schedule:
        shape = self.layout.shape
        return Schedule(
            lanes=prod(shape), rows=min(shape[1], 16), run=min(self.layout.run[0], 16), batch=min(self.batch, 32)
        )

    def describe(self) -> str:
        forwarded = sum(load.opcode == "load" and not load.stands_for for load, _ in self.forwarding.sources)
        loads = forwarded + len(self.forwarding.chunks)
        barriers = sum(node.opcode == "barrier" for node in nodes_in(self.forwarding.steps))
        facts = [f"{self.layout.thread_count} threads run a group, with the schedule '{self.schedule}'"]
        facts += [f"{forwarded} of a thread's {loads} loads of local memory come from registers"] * bool(loads)
        facts += [f"{len(self.forwarding.barriers)} of {barriers} barriers stay"] * bool(barriers)
        facts += [f"for {self.groups_per_unit} or more groups on each compute unit"] * bool(self.groups_per_unit)
        return "; ".join(facts)


def choose(module: Module, kernel: Function, program: GroupProgram, schedule: Schedule, target: Target) -> list[Plan]:
    """The best for large launches, and perhaps another for small ones."""
    planner = _Planner(module, kernel, program, schedule, target)
    return [planner.nearest(schedule.lanes)] if schedule.lanes else planner.best()


class _Planner:
    def __init__(
        self, module: Module, kernel: Function, program: GroupProgram, schedule: Schedule, target: Target
    ) -> None:
        self.module, self.kernel, self.program, self.schedule, self.target = module, kernel, program, schedule, target
        self.traffic, self.steps = traffic_of(module, program), list(nodes_in(program.steps))
        self.may_wait, self.is_alone = may_wait_for_groups(module, kernel), has_local_arguments(kernel)
        self.plans: dict[Layout, Plan | None] = {}
        self.spent = 0

    # Legality

    def plan(self, layout: Layout) -> Plan | None:
        """None if the threads that must make a shuffle or a barrier together might not, or local memory is short."""
        if layout not in self.plans:
            self.plans[layout] = plan = self._plan(layout)
            self.spent += len(self.steps) + (plan.usage.size if plan else 0)
        return self.plans[layout]

    def _plan(self, layout: Layout) -> Plan | None:
        threads, warp, has_shuffles = layout.thread_count, self.target.warp_size, self.target.warp_shuffles
        shares_warp = threads < warp and not (self.is_alone or self.may_wait)
        if has_shuffles and threads < warp and not shares_warp:
            return None
        width = min(threads, warp) if has_shuffles and self.schedule.shuffles != 0 else 1
        forwarding = forward(self.module, self.program, layout, width, Varies.NEVER if shares_warp else Varies.BY_GROUP)
        may_differ = forwarding.exchanges == Varies.BY_GROUP
        if forwarding.exchanges == Varies.BY_ITEM or (may_differ and shares_warp):
            return None
        twin = replace(self.kernel)
        usage = usage_of(emit(self.module, twin, self.program, layout, forwarding, self.target))
        least, room = warp // threads if shares_warp else 1, max(_LOCAL_BYTES, sum(self.program.arrays.values()))
        most = min(_LARGEST_BLOCK // threads or 1, room // max(usage.local_bytes, 1))
        if self.is_alone or ((may_differ or self.may_wait) and not (has_shuffles and threads == warp)):
            most = min(most, 1)
        if most < least or (self.is_alone and usage.local_bytes > sum(self.program.arrays.values())):
            return None
        demand = Demand(usage, self.traffic, threads, layout.lanes)
        guess = estimate(demand, self.target)
        wanted = self.schedule.batch or max(_USUAL_BLOCK // threads, guess.least_batch)
        batch = max(1 << min(wanted, most).bit_length() - 1, least)
        return Plan(layout, twin.blocks, batch, demand, guess.batched(batch), forwarding)

    # A given schedule

    def nearest(self, lanes: int) -> Plan:
        while lanes:
            fitting = sorted(layouts(self.program.size, lanes), key=self._distance)
            is_affordable = lanes * len(self.steps) <= 4 * _LARGEST_CODE
            if fitting and is_affordable and (plan := self.plan(fitting[0])):
                return plan
            lanes //= 2
        raise NotTuned("its items may not reach a barrier together")

    def _distance(self, layout: Layout) -> tuple[float, float]:
        """From the schedule. What that leaves open is as suits most kernels."""
        x, y, z = layout.shape
        rows = self.schedule.rows or min(x * y * z, 8)
        return abs(log2(y / rows)) + log2(z) / 2, abs(log2(layout.run[0] / (self.schedule.run or min(x, 4))))

    # The search

    def best(self) -> list[Plan]:
        """Climbs from a few likely layouts to better neighbours."""
        (single,) = layouts(self.program.size, 1)
        if not (plain := self.plan(single)):
            raise NotTuned("its items may not reach a barrier together")
        room = _MOST_PRIVATE_BYTES // max(plain.usage.private_bytes, 1)
        most = min(_MOST_LANES, room, _MOST_REPEATED // plain.usage.size) or 1
        if has_uneven_loop(self.program.steps):  # a warp would wait for the slowest of many more items
            most = 1
        allowed = [layout for exponent in range(most.bit_length()) for layout in self._usual(1 << exponent)]
        best, pending = plain, self._starts(allowed, single.thread_count)
        while pending:
            plan = self.plan(pending.pop(0))
            fits = plan and plan.usage.size <= _LARGEST_CODE and plan.usage.registers <= _MOST_REGISTERS
            if plan and fits and plan.estimate.cycles < best.estimate.cycles:
                best = plan
            if not pending and (best is plain or self.spent + 2 * best.usage.size <= _SEARCH_BUDGET):
                pending = [layout for layout in _neighbours(best.layout, allowed) if layout not in self.plans][:1]
        if not self._pays(best, plain):
            return [self._one_item_each(plain)]
        best = _with_threshold(best, plain)
        return [best, *self._for_small_launches(best, plain, allowed)]

    def _for_small_launches(self, best: Plan, plain: Plan, allowed: list[Layout]) -> list[Plan]:
        smaller = [layout for layout in allowed if 1 < prod(layout.shape) == min(prod(best.layout.shape) // 4, 4)]
        if best.groups_per_unit <= _FEW_GROUPS or not smaller:
            return []
        plan = self.plan(min(smaller, key=lambda layout: (layout.shape[0], -layout.run[1], -layout.run[0])))
        plan = _with_threshold(plan, plain) if plan and self._pays(plan, plain) else best
        return [plan] if plan.groups_per_unit < best.groups_per_unit else []

    def _usual(self, lanes: int) -> Iterator[Layout]:
        for layout in layouts(self.program.size, lanes):
            x, y, _ = layout.shape
            is_usual = layout.run[0] in (min(x, 4), x) or (layout.run[0] == 1 and self.program.size[1] == 1)
            if is_usual and self.schedule.rows in (None, y) and self.schedule.run in (None, layout.run[0]):
                yield layout

    def _starts(self, allowed: list[Layout], threads: int) -> list[Layout]:
        """A warp for the group, if that leaves its threads few enough items; and square register tiles."""
        lanes = min(max(threads // self.target.warp_size, 4), 8)
        if self.program.size[1] == self.program.size[2] == 1:
            wanted = [((lanes, 1, 1), lanes), ((lanes, 1, 1), 1)]
        else:
            wanted = [((4, 4, 1), 4), ((1, lanes, 1), 1)]
        return [
            min(allowed, key=lambda own: (_steps(own.shape, shape), abs(own.run[0] - run), -own.run[1]))
            for shape, run in (wanted if allowed else ())
        ]

    def _pays(self, plan: Plan, plain: Plan) -> bool:
        """`plain` stands for the untuned kernel, though it has lost some of that one's loads and barriers already."""
        margin = _MARGIN if follows_data(self.program.steps) else 1
        return plan.estimate.cycles * margin < plain.estimate.cycles

    def _one_item_each(self, plain: Plan) -> Plan:
        if follows_data(self.program.steps) or not plain.forwarding.addresses or not plain.layout.exists.all():
            raise NotTuned("a thread with several items is estimated to be no faster")
        return plain


def _with_threshold(plan: Plan, plain: Plan) -> Plan:
    """With few groups, a unit is done as soon as one group is, and a group takes longer with fewer threads."""
    if plan.estimate.latency <= _MARGIN * plain.estimate.latency:
        return plan
    return replace(plan, groups_per_unit=ceil(plan.estimate.latency / plain.estimate.cycles))


def _neighbours(layout: Layout, allowed: list[Layout]) -> list[Layout]:
    """With twice or half as many items in one dimension and the same kind of runs, or with other runs."""

    def is_alike(other: Layout) -> bool:
        runs = zip(layout.run, layout.shape, other.run, other.shape, strict=True)
        return all(theirs == (most if own == extent else min(own, most)) for own, extent, theirs, most in runs)

    steps = {other: _steps(layout.shape, other.shape) for other in allowed}
    near = [other for other in allowed if steps[other] == 0 or (steps[other] == 1 and is_alike(other))]
    return sorted(near, key=lambda other: (-steps[other], -other.lanes))


def _steps(first: Size, second: Size) -> float:
    """How many doublings or halvings lie between them."""
    return sum(abs(log2(a / b)) for a, b in zip(first, second, strict=True))
