"""Chooses a layout for a group, and how many groups share a block: as a schedule says, else by estimated time."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import ceil, inf, log2, prod

from irpasses.hardware.target import Target
from irpasses.ir import Block, Function, Module
from irpasses.tuning.gpu.cost import Demand, Estimate, Usage, estimate, traffic_of, usage_of
from irpasses.tuning.gpu.emission import emit
from irpasses.tuning.gpu.forwarding import Forwarding, forward
from irpasses.tuning.gpu.group_program import (
    GroupProgram,
    Varies,
    follows_data,
    has_uneven_loop,
    is_irregular,
    nodes_in,
)
from irpasses.tuning.gpu.layout import Layout, Size, layouts, padded
from irpasses.tuning.gpu.legality import has_local_arguments, may_wait_for_groups
from irpasses.tuning.gpu.step_counts import StepCounts
from irpasses.tuning.gpu.thread_code import ThreadCode, TooLarge
from irpasses.tuning.plan import NotTuned
from irpasses.tuning.schedule import Schedule

_USUAL_BLOCK, _LARGEST_BLOCK = 128, 256
"""In threads. The largest can be launched whatever registers they need."""
_LOCAL_BYTES = 32 << 10
"""What every device has for a block."""
_MOST_LANES, _MOST_UNEVEN_LANES, _LONGEST_SIDE, _MOST_PRIVATE_BYTES = 32, 8, 16, 512
_LARGEST_CODE, _MOST_REGISTERS = 8000, 200
"""With more values live, addresses and loads in flight make a thread spill."""
_SEARCH_BUDGET = 10_000
"""In instructions written, for all layouts that are weighed."""
_MARGIN = 1.2
"""By so much an estimate may be off, where it cannot know how often a branch on data is taken."""
_DOUBT = 2
"""A layout that is estimated to be slower than the best by less is still worth timing."""
_MOST_ENTRIES = 3
"""Each entry point adds to the time of the first call."""


@dataclass(frozen=True)
class Plan:
    layout: Layout
    blocks: list[Block]
    batch: int
    demand: Demand
    estimate: Estimate
    forwarding: Forwarding
    groups_per_unit: int = 0
    is_rival: bool = False

    @property
    def usage(self) -> Usage:
        return self.demand.usage

    @property
    def fits(self) -> bool:
        return self.usage.size <= _LARGEST_CODE and self.usage.registers <= _MOST_REGISTERS

    @property
    def schedule(self) -> Schedule:
        shape, run = self.layout.shape, self.layout.run
        chosen = Schedule(lanes=prod(shape), rows=min(shape[1], 16), run=min(run[0], 16), batch=min(self.batch, 32))
        return replace(chosen, interleave=1) if _is_interleaved(self.layout) else chosen

    def describe(self) -> str:
        forwarded = sum(load.opcode == "load" and not load.stands_for for load, _ in self.forwarding.sources)
        loads = forwarded + len(self.forwarding.chunks)
        barriers = sum(node.opcode == "barrier" for node in nodes_in(self.forwarding.steps))
        facts = [f"{self.layout.thread_count} threads run a group, with the schedule '{self.schedule}'"]
        facts += [f"{forwarded} of a thread's {loads} loads of local memory come from registers"] * bool(loads)
        facts += [f"{len(self.forwarding.barriers)} of {barriers} barriers stay"] * bool(barriers)
        facts += [f"for {self.groups_per_unit} or more groups on each compute unit"] * bool(self.groups_per_unit)
        return "; ".join(facts + ["if it is measured to be the fastest"] * self.is_rival)


def choose(module: Module, kernel: Function, program: GroupProgram, schedule: Schedule, target: Target) -> list[Plan]:
    """The best for large launches, perhaps another for small ones, and the rivals that only timing can judge."""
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
        self.counts, self.spent = StepCounts(program), 0

    # Legality

    def plan(self, layout: Layout) -> Plan | None:
        """None if the threads that must make a shuffle or a barrier together might not, or room is short."""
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
        twin, is_weighed = replace(self.kernel), layout.lanes > 1 and not self.schedule.lanes
        most_code = _LARGEST_CODE if is_weighed else inf
        try:
            usage = usage_of(
                emit(ThreadCode(self.module, twin, most_code), self.program, layout, forwarding, self.target)
            )
        except TooLarge:
            self.spent += _LARGEST_CODE
            return None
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
            is_affordable = lanes * len(self.steps) <= 3 * _LARGEST_CODE
            if fitting and is_affordable and (plan := self.plan(fitting[0])):
                return plan
            lanes //= 2
        raise NotTuned("its items may not reach a barrier together")

    def _distance(self, layout: Layout) -> tuple[float, ...]:
        """From the schedule. What that leaves open is as suits most kernels."""
        x, y, z = layout.shape
        rows = self.schedule.rows or min(x * y * z, 8)
        run = abs(log2(layout.run[0] / (self.schedule.run or min(x, 4))))
        return abs(log2(y / rows)) + log2(z) / 2, run, _is_interleaved(layout) != bool(self.schedule.interleave)

    # The search

    def best(self) -> list[Plan]:
        (single,) = layouts(self.program.size, 1)
        if not (plain := self.plan(single)):
            raise NotTuned("its items may not reach a barrier together")
        room = _MOST_PRIVATE_BYTES // max(plain.usage.private_bytes, 1)
        is_uneven = has_uneven_loop(self.program.steps)  # a warp would wait for the slowest of many more items
        most = min(_MOST_UNEVEN_LANES if is_uneven else _MOST_LANES, room)
        allowed = [layout for exponent in range(1, most.bit_length()) for layout in self._usual(1 << exponent)]
        best = self._search(allowed, plain)
        modest = self._modest(allowed, 4 if best and prod(best.layout.shape) > 4 else 2)
        ranked = sorted((plan for plan in (best, modest) if plan and plan.fits), key=lambda plan: plan.estimate.cycles)
        plans = [_with_threshold(plan, plain) for plan in ranked if self._pays(plan, plain) and not is_uneven]
        if plans[1:] and plans[1].groups_per_unit >= plans[0].groups_per_unit:
            del plans[1]
        if not plans and self._gains_with_one_item(plain):
            plans = [plain]
        least = min(plan.estimate.cycles for plan in (*ranked, plain))
        doubtful = [plan for plan in ranked if plan.estimate.cycles < _DOUBT * least]
        if is_irregular(self.program.steps):
            doubtful.append(plain)
        for plan in doubtful:
            room = _LARGEST_CODE - sum(own.usage.size for own in plans)
            if all(plan.layout != own.layout for own in plans) and plan.usage.size <= room:
                plans.append(replace(plan, is_rival=True))
        return plans[:_MOST_ENTRIES]

    def _search(self, allowed: list[Layout], plain: Plan) -> Plan | None:
        """Climbs from a few likely layouts to better neighbours."""
        best, pending = None, self._starts(allowed, plain.layout.thread_count)
        while pending and self.spent <= 2 * _SEARCH_BUDGET:
            layout = pending.pop(0)
            allowed = [other for other in allowed if other != layout]
            plan = self.plan(layout) if self.counts.in_thread(layout) <= _LARGEST_CODE else None
            if plan and plan.fits and (not best or plan.estimate.cycles < best.estimate.cycles):
                best = plan
            if not pending and (not best or self.spent + best.usage.size <= _SEARCH_BUDGET):
                pending = _neighbours(best.layout if best else layout, allowed, bool(best))[:1]
        return best

    def _modest(self, allowed: list[Layout], lanes: int) -> Plan | None:
        """With fewer lanes than the best. It suits small launches, and loses less if the estimates are wrong."""
        smaller = [layout for layout in allowed if prod(layout.shape) == lanes]
        weighed = [plan for layout in smaller if (plan := self.plans.get(layout))]
        if weighed or not smaller:
            return min(weighed, key=lambda plan: plan.estimate.cycles, default=None)
        return self.plan(min(smaller, key=lambda own: (self.counts.work(own), own.shape[0], -own.run[1], own.run[0])))

    def _usual(self, lanes: int) -> Iterator[Layout]:
        for layout in layouts(self.program.size, lanes):
            x, y, _ = layout.shape
            is_usual = layout.run[0] in (min(x, 4), x) or (layout.run[0] == 1 and self.program.size[1] == 1)
            is_usual &= self.schedule.interleave in (None, _is_interleaved(layout)) or y == 1
            is_usual &= layout.run[1] == y or layout.threads[1] > 1  # else it is the same but for the order of lanes
            if is_usual and self.schedule.rows in (None, y) and self.schedule.run in (None, layout.run[0]):
                yield layout

    def _starts(self, allowed: list[Layout], threads: int) -> list[Layout]:
        """A warp for the group, if that leaves its threads few enough items. With rows: a column, a square or a row."""
        width, height, depth = (min(padded(extent), _LONGEST_SIDE) for extent in self.program.size)
        lanes = min(max(threads // self.target.warp_size, 4), 8)

        def nearest(shape: Size, run: int) -> Layout:
            return min(allowed, key=lambda own: (_steps(own.shape, shape), abs(own.run[0] - run), -own.run[1]))

        if not allowed or height == depth == 1:
            return [*dict.fromkeys(nearest((lanes, 1, 1), run) for run in (1, lanes) if allowed)]
        columns, work = max(lanes // height, 1), self.counts.work
        starts, row = [nearest((columns, height, 1), columns), nearest((4, 4, 1), 4)], nearest((width, 1, 1), 4)
        if work(row) * _MARGIN < min(map(work, starts)):  # else its scattered accesses would make it lose
            starts.append(row)
        return sorted(dict.fromkeys(starts), key=work)

    def _pays(self, plan: Plan, plain: Plan) -> bool:
        """`plain` stands for the untuned kernel, though it has lost some of that one's loads and barriers already."""
        margin = _MARGIN if follows_data(self.program.steps) else 1
        return plan.estimate.cycles * margin < plain.estimate.cycles

    def _gains_with_one_item(self, plain: Plan) -> bool:
        has_gain = bool(plain.forwarding.addresses) and plain.fits and bool(plain.layout.exists.all())
        return has_gain and not is_irregular(self.program.steps)


def _is_interleaved(layout: Layout) -> bool:
    return layout.run[1] < layout.shape[1] and layout.threads[1] > 1


def _with_threshold(plan: Plan, plain: Plan) -> Plan:
    """With few groups, a unit is done as soon as one group is, and a group takes longer with fewer threads."""
    if plan.estimate.latency <= _MARGIN * plain.estimate.latency:
        return plan
    return replace(plan, groups_per_unit=ceil(plan.estimate.latency / plain.estimate.cycles))


def _neighbours(layout: Layout, allowed: list[Layout], may_grow: bool) -> list[Layout]:
    """With twice or half as many items in one dimension and the same kind of runs, or with other runs."""

    def is_alike(other: Layout) -> bool:
        runs = zip(layout.run, layout.shape, other.run, other.shape, strict=True)
        return all(theirs == (most if own == extent else min(own, most)) for own, extent, theirs, most in runs)

    steps = {other: _steps(layout.shape, other.shape) for other in allowed}
    near = [other for other in allowed if steps[other] == 0 or (steps[other] == 1 and is_alike(other))]
    near = [other for other in near if may_grow or other.thread_count > layout.thread_count]
    return sorted(near, key=lambda other: (-steps[other], -other.lanes))


def _steps(first: Size, second: Size) -> float:
    """How many doublings or halvings lie between them."""
    return sum(abs(log2(a / b)) for a, b in zip(first, second, strict=True))
