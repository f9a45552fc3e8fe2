"""Random nests of barriers, branches and loops, which CPU drivers turn into loops over items, and often wrongly.

Each statement is a pair: its OpenCL C, and a function that does the same to all items of a group at once.
"""

import random
from dataclasses import dataclass

import numpy as np
from device_case import Case, Launch
from source_cases import bitcode_of

SIZE = 5
ITEM = np.arange(SIZE, dtype=np.uint32)
_GUARDS = {"1": ITEM >= 0, "id == 0": ITEM == 0, "id < 2": ITEM < 2, "id & 1": ITEM & 1 > 0}
_WAIT = "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);"
_COUNTS = np.array([0, 1, 2, 3, 2, 0, 3, 1], np.uint32)
_KERNEL = """kernel void {name}(global uint *out, constant uint *counts) {{
  local uint tile[{size}];
  uint id = get_local_id(0), own = id, turn = 0;
  {before}
  {body}
  {after}
  out[id] += own;
}}
"""


# Afterwards, the array is reached only through a pointer from before.
_ARRAY = ("uint list[4], *rest = list + 1; rest[0] = 1, rest[1] = id, rest[2] = 2;", "own += rest[counts[1]];")


@dataclass
class _Group:
    out: np.ndarray
    own: np.ndarray
    turn: int = 0


class _Writer:
    """A statement's function returns "break" or "return" to leave, and else None."""

    def __init__(self, seed):
        self._random = random.Random(seed)
        # Most kernels do without some kinds of statement, or none would be plain enough to keep its barriers.
        self._deepest = self._random.choice([1, 1, 2])
        self._nested = self._random.choice([[self._loop], [self._loop], [self._loop, self._branch]])
        self._leaving = self._random.choice([[], [self._leave]])
        self._largest_step = self._random.choice([0, 99])  # with 0, no value merges after a branch

    def block(self, depth=0, in_loop=False):
        flat = [self._work, self._exchange, *[self._work_and_wait] * 4]
        kinds = flat + self._leaving if depth else flat + self._nested * 3
        kinds += self._nested * (0 < depth < self._deepest)
        count = self._random.randint(1, 3 if depth == 2 else 6)
        parts = [self._random.choice(kinds)(depth, in_loop) for _ in range(count)]
        return "\n".join(text for text, _ in parts), lambda group: _first(run(group) for _, run in parts)

    def _work(self, depth, in_loop):
        guard, step = self._random.choice(list(_GUARDS)), self._random.randint(0, self._largest_step)
        update, rounds = self._random.choice(
            [
                ("{}", 1),
                ("if (out[id] != 77777) {}", 1),  # never that value, but the compiler cannot know
                ("for (uint i = 0; i < counts[3]; ++i) {}", _COUNTS[3]),
                ("for (uint i = 0; i < id; ++i) {}", ITEM),
                ("switch (id & 3) {{ case 0: {0} case 1: {0} break; case 2: {0} case 3: {0} }}", 2 - ITEM % 2),
            ]
        )

        def run(group):
            for done in range(SIZE):
                working = _GUARDS[guard] & (done < rounds)
                group.own[working] += step
                group.out[working] = (group.out * 3 + group.own)[working]

        return f"if ({guard}) " + update.format(f"{{ own += {step}; out[id] = out[id] * 3 + own; }}"), run

    def _work_and_wait(self, depth, in_loop):
        text, run = self._work(depth, in_loop)
        return f"{text} {_WAIT}", run

    def _exchange(self, depth, in_loop):
        def run(group):
            group.own += np.roll(group.own, -1)

        return f"tile[id] = own; {_WAIT} own += tile[(id + 1) % {SIZE}]; {_WAIT}", run

    def _count(self):
        """A number that all items share, and that changes each time it is read."""
        start = self._random.randrange(len(_COUNTS))

        def read(group):
            group.turn += 1
            return _COUNTS[(group.turn + start) % len(_COUNTS)]

        return f"counts[(++turn + {start}) % {len(_COUNTS)}]", read

    def _branch(self, depth, in_loop):
        (count, read), (text, run) = self._count(), self.block(depth + 1, in_loop)
        other, run_other = self.block(depth + 1, in_loop) if self._random.random() < 0.5 else ("", lambda group: None)
        return f"if ({count} > 1) {{\n{text}\n}} else {{\n{other}\n}}", lambda g: (run if read(g) > 1 else run_other)(g)

    def _loop(self, depth, in_loop):
        (count, read), (text, run) = self._count(), self.block(depth + 1, True)

        def repeat(group):
            left = _first(run(group) for _ in range(read(group)))
            return None if left == "break" else left

        return f"for (uint left = {count}; left; --left) {{\n{text}\n}}", repeat

    def _leave(self, depth, in_loop):
        (count, read), how = self._count(), self._random.choice(["break", "break", "return"] if in_loop else ["return"])
        return f"if ({count} == 3) {how};", lambda group: how if read(group) == 3 else None


def _first(outcomes):
    return next(filter(None, outcomes), None)


def shape(seed):
    """The text of a kernel, and its launch."""
    name, (body, run) = f"shape{seed}", _Writer(seed).block()
    group = _Group(ITEM + 1, ITEM.copy())
    before, after = _ARRAY if seed % 3 == 0 else ("", "")
    if not run(group):
        group.out += group.own + ITEM * bool(after)
    text = _KERNEL.format(name=name, size=SIZE, before=before, body=body, after=after)
    return text, Launch(name, [ITEM + 1, _COUNTS], {0: group.out}, SIZE)


def barrier_case(seeds, hides_uniformity=False):
    texts, launches = zip(*map(shape, seeds), strict=True)
    if hides_uniformity:
        texts = [text.replace("constant uint *counts", "volatile global uint *counts") for text in texts]
    return Case(bitcode_of("".join(texts), "-target", "spir64", "-O1"), list(launches))
