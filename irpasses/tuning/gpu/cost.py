"""Estimates how long a compute unit takes for one group, from the code of a thread."""

from collections.abc import Iterator
from itertools import accumulate
from math import ceil, log2
from typing import NamedTuple

import numpy as np

from irpasses.hardware.target import Target
from irpasses.ir import VOID, Block, Call, Module, Space
from irpasses.ir.pointers import allocated_type, is_alloca
from irpasses.ir.types import space_of
from irpasses.spmd.barriers import BARRIER
from irpasses.tuning.gpu.group_program import GroupProgram, Guard, Loop, Node, Step
from irpasses.tuning.gpu.prices import Price, price_of
from irpasses.tuning.gpu.tables import rows_of
from irpasses.tuning.gpu.thread_code import ThreadCode

_GATHERED_BYTES, _SHARED = 10, 0.3


class Usage(NamedTuple):
    """Of one thread, with loops and branches weighed by guesses."""

    instructions: Price
    transactions: float
    """Of its warp, in the unit that serves loads, stores and shuffles."""
    barriers: float
    """Those across the block."""
    registers: int
    local_bytes: int
    private_bytes: int
    size: int


class Traffic(NamedTuple):
    """Of one group, whatever its layout."""

    bytes: float
    """That cross the memory bus. Those that a row or a column of groups shares count in part."""
    waits: float
    """How often it must wait for memory, one time after another."""
    reread_bytes: float
    """That it reads in one loop and again in another, and so hopes to find in a cache."""


class Demand(NamedTuple):
    """All that the model knows of a group in one layout."""

    usage: Usage
    traffic: Traffic
    threads: int
    lanes: int


class Estimate(NamedTuple):
    """In cycles."""

    cycles: float
    """That a compute unit needs for each group, when it has as many as it can hold."""
    latency: float
    """From the start of one group to its end."""
    block_start: float

    @property
    def least_batch(self) -> int:
        """With fewer groups in a block, starting the blocks would hold the unit up."""
        return ceil(2 * self.block_start / self.cycles)

    def batched(self, batch: int) -> "Estimate":
        return self._replace(cycles=_slowest([self.cycles, self.block_start / batch]))

    def launch(self, groups_per_unit: float) -> float:
        return _slowest([self.latency, self.cycles * groups_per_unit])


def estimate(demand: Demand, target: Target) -> Estimate:
    (usage, traffic, threads, lanes), unit = demand, target.compute_unit
    timings, warps, counts = unit.timings, threads / target.warp_size, usage.instructions
    registers = min(16 + 0.85 * usage.registers + usage.private_bytes / 4, unit.registers_per_thread)
    resident = min(min(unit.threads, unit.registers / registers) / threads, unit.local_bytes / (usage.local_bytes or 1))
    latency = (
        timings.group_start
        + timings.memory_wait * traffic.waits
        + (timings.instruction + timings.dependency / lanes) * sum(counts)
        + timings.barrier * usage.barriers * warps**0.5
    )
    missed = traffic.reread_bytes * min(resident * traffic.reread_bytes / timings.cache_bytes, 1)
    limits = [
        threads * sum(counts) / unit.floats,
        threads * counts.integers / unit.integers,
        threads * counts.doubles / unit.doubles,
        threads * counts.special / unit.special,
        usage.transactions * warps,
        (traffic.bytes + missed) / timings.bytes_per_cycle,
        latency / resident,
    ]
    losses = (1 + timings.per_doubling * log2(lanes)) * (1 + timings.per_thousand * usage.size / 1000)
    return Estimate(_slowest(limits) * losses, latency, timings.block_start)


def _slowest(limits: list[float]) -> float:
    """A soft maximum: a limit that is nearly reached slows the others too."""
    return float(sum(limit**4 for limit in limits) ** 0.25)


def traffic_of(module: Module, program: GroupProgram) -> Traffic:
    touched: dict[tuple[int, bool], tuple[float, Loop | None]] = {}
    reread: dict[int, float] = {}
    gathered, waits, last = 0.0, 0.0, None
    for access, weight, loop in _global_accesses(program.steps, 1, None):
        assert access.mask
        is_load, items = access.opcode == "load", access.mask.items
        waits += weight * (is_load and last != (True, loop))
        last = is_load, loop
        if access.pointer.sample is None:
            gathered += weight * int(items.sum()) * _GATHERED_BYTES
            continue
        own, along, down = rows_of(access.pointer.sample, len(items))[:, items]
        moves = [bool((along != own).any()), *[bool((down != own).any())] * (program.size[1] > 1)]
        size = weight * module.layout.size_of(access.accessed_type) * (all(moves) or any(moves) * _SHARED)
        for address in set(own.tolist()) if size else ():
            if touched.setdefault((address, is_load), (size, loop))[1] is not loop and is_load:
                reread[address] = size
    return Traffic(gathered + sum(size for size, _ in touched.values()), waits, sum(reread.values()))


def _global_accesses(steps: list[Step], weight: float, loop: Loop | None) -> Iterator[tuple[Node, float, Loop | None]]:
    for step in steps:
        if isinstance(step, Loop):
            yield from _global_accesses(step.body, weight * step.likely_rounds, step)
        elif isinstance(step, Guard):
            yield from _global_accesses(step.body, weight, loop)
        elif step.opcode in ("load", "store") and space_of(step.pointer.type) == Space.GLOBAL:
            yield step, weight, loop


def usage_of(code: ThreadCode) -> Usage:
    module, function = code.module, code.function
    weighted = [(i, code.weights[block]) for block in function.blocks for i in block.instructions]
    local = (variable for variable in module.variables_of(function) if variable.space == Space.LOCAL)
    return Usage(
        Price(*(np.array([weight for _, weight in weighted]) @ [price_of(i) for i, _ in weighted]).tolist()),
        sum(weight * code.transactions.get(i, 0) for i, weight in weighted),
        sum(weight for i, weight in weighted if isinstance(i, Call) and i.callee == BARRIER),
        _registers(module, function.blocks),
        sum(module.layout.size_of(variable.value_type) for variable in local),
        sum(module.layout.size_of(allocated_type(i) or VOID) for i in function.blocks[0] if is_alloca(i)),
        len(weighted),
    )


def _registers(module: Module, blocks: list[Block]) -> int:
    """The most words that are live at once, in the order written. What the entry block has can be computed again."""
    instructions = [instruction for block in blocks[1:] for instruction in block.instructions]
    last_use = {operand: at for at, instruction in enumerate(instructions) for operand in instruction.operands}
    changes = [0] * (len(instructions) + 1)
    for at, value in enumerate(instructions):
        if (
            value.type != VOID
            and value.type.text != "i1"
            and space_of(value.type) is None
            and last_use.get(value, 0) > at
        ):
            words = -(-module.layout.size_of(value.type) // 4)
            changes[at] += words
            changes[last_use[value]] -= words
    return max(accumulate(changes))
