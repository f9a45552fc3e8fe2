"""Generated kernels whose indices are arithmetic on ids. Every schedule must give the bits of the plain one.

python -m tests.tuning.index_patterns COUNT SEED
"""

import ctypes
import mmap
import sys
from random import Random

import numpy as np

import irpasses
from irpasses.tuning.schedule import plain, random_schedule

ELEMENTS = {"float": "f4", "int": "i4", "unsigned char": "u1", "short": "i2", "double": "f8"}
INDEX_TYPES = ["int", "int", "unsigned", "size_t", "long"]
SIZES = [(64,), (32,), (128,), (24,), (19,), (7,), (4, 16), (8, 8), (2, 32), (3, 18)]
LENGTH, GROUPS = 700, 3
STEPS = [
    "{a} + {c}", "{a} - {c}", "{c} - {a}", "{a} * {small}", "{a} + u", "{a} - u", "{a} ^ {c}", "{a} | {c}", "{a} & {c}",
    "{a} & {mask}", "{a} & ~{mask}", "{a} >> {small}", "{a} / {c}", "{a} % {c}", "{a} % u", "{a} / u", "{a} ^ s",
    "2 * l - (l & (s - 1))", "l / s * 2 * s + l % s", "{a} - s", "{a} + {b}", "{a} - {b}", "{a} + y * 20",
    "(unsigned char)({a} + 200)", "(signed char)({a} + 100)", "(unsigned){a}", "(int){a}", "sycl::min<I>({a}, u + 20)",
    "sycl::max<I>({a}, u)", "{a} < u ? u : {a}", "{a} < {c} ? {a} + u : {a} - {c}", "{a} == u ? 0 : {a} + 1",
    "(long)(int)(far + l) - (long)(int)far", "(long)(int)(far + l) + 0x80000000", "(unsigned)(2 * far + l)",
]  # fmt: skip
CONDITIONS = ["true", "true", "l < {c}", "l >= s", "l % 2", "(l & s) == 0", "{a} < u + 9", "in[l] > 40", "l > 15"]


def _filled(random, template, depth):
    return template.format(
        a=_index(random, depth - 1),
        b=_index(random, depth - 1),
        c=random.choice([1, 2, 3, 4, 5, 8, 15, 16, 17, 31, 32, 48]),
        small=random.randint(1, 4),
        mask=random.choice([1, 3, 7, 15, 31, 63]),
    )


def _index(random, depth=2):
    if depth <= 0 or random.random() < 0.15:
        return random.choice("lli")
    return f"I({_filled(random, random.choice(STEPS), depth)})"


def _access(random):
    """A store's value follows from its place, so items that meet there agree."""
    array, length = random.choice([("in", "n"), ("tile", "200"), ("own(it).at", "24"), ("mine", "24")])
    fields = random.sample(range(4), random.choice([1, 1, 2, 3]))
    if random.random() < 0.6:
        body = " ".join(f"sum = sum * 3 + (unsigned){array}[a + {field}];" for field in fields)
    else:
        array = {"in": "marks", "tile": "written"}.get(array, array)
        body = " ".join(f"{array}[a + {field}] = T((a + {field}) % 100);" for field in fields)
    test = f"a >= 0 && (size_t)a < (size_t){length} - {max(fields)}"
    return (
        f"if ({_filled(random, random.choice(CONDITIONS), 2)}) {{ I a = {_index(random)}; if ({test}) {{ {body} }} }}"
    )


def kernel_text(random, name, element, size, statement):
    last = len(size) - 1
    rounds = random.choice(["int s = 1; s < 40; s *= 2", "int s = 16; s; s /= 4", "int s = u; s == u; ++s"])
    logical = random.choice(["", "", "range<1>(n / 9), ", "range<1>(37), "]) if not last else ""
    accesses = [statement(random) for _ in range(3)]
    has_arrays = any("own" in text or "mine" in text for text in accesses)
    return f"""
SYCL_LOWER_KERNEL void {name}(group<{len(size)}> g, const {element} *in, {element} *marks, {element} *tiles,
                              unsigned *out, size_t n, int u, size_t far) {{
  using T = {element};
  using I = {random.choice(INDEX_TYPES)};
  using item = h_item<{len(size)}>;
  struct row {{ T at[24]; }};
  T tile[200], written[200];
  private_memory<row, {len(size)}> own(g);
  for (int k = 0; k < 200; ++k) tile[k] = in[k + 9], written[k] = 0;
  g.parallel_for_work_item([&](item it) {{
    for (int k = 0; k < {24 * has_arrays}; ++k) own(it).at[k] = in[k + it.get_local_id(0)];
  }});
  for ({rounds})
    g.parallel_for_work_item({logical}[&](item it) {{
      I l = it.get_local_id({last}), y = it.get_local_id(0), i = it.get_global_id({last});
      T mine[24];
      {"for (int k = 0; k < 24; ++k) mine[k] = in[k + l];" * has_arrays}
      unsigned sum = 1;
      {" ".join(accesses)}
      unsigned &total = out[g.get_group_linear_id() * 256 + {"y * 32 + l" if last else "l"}];
      total = total * 7 + sum{" + (unsigned)mine[u] + (unsigned)own(it).at[u]" * has_arrays};
    }});
  for (int k = 0; k < 200; ++k) tiles[g.get_group_linear_id() * 200 + k] = written[k];
}}"""


def fenced(values, at_end):
    """A copy that ends, or starts, at a page which may not be touched."""
    pages = -(-values.nbytes // mmap.PAGESIZE) * mmap.PAGESIZE
    memory = np.frombuffer(mmap.mmap(-1, pages + 2 * mmap.PAGESIZE), np.uint8)
    for start in (0, pages + mmap.PAGESIZE):
        assert not ctypes.CDLL(None).mprotect(ctypes.c_void_p(memory.ctypes.data + start), mmap.PAGESIZE, 0)
    start = mmap.PAGESIZE + at_end * (pages - values.nbytes)
    copy = memory[start : start + values.nbytes].view(values.dtype)
    copy[:] = values
    return copy


def differences(seed, statement=_access, **build_options):
    """Of one kernel, under the default schedule and under a random one."""
    random = Random(seed)
    element, size = random.choice(list(ELEMENTS)), random.choice(SIZES)
    text = f"#include <sycl_lower.hpp>\nusing namespace sycl;\n{kernel_text(random, 'k', element, size, statement)}"
    kernel, dtype = irpasses.build(text, **{"backend": "native", **build_options}).k, ELEMENTS[element]
    inputs = np.random.default_rng(seed).integers(100, size=LENGTH).astype(dtype)
    cases = [(random.randint(1, 23), 2**31 - random.randint(0, 40), at_end) for at_end in (False, True)]

    def results(schedule):
        memory = []
        for u, far, at_end in cases:
            arrays = [fenced(inputs, at_end), fenced(np.zeros(LENGTH, dtype), at_end)]
            arrays += np.zeros(GROUPS * 200, dtype), np.zeros(GROUPS * 256, np.uint32)
            groups = (1, GROUPS)[-len(size) :]
            kernel(*arrays, LENGTH, u, far, groups=groups, group_size=size, schedule=str(schedule)).wait()
            memory += (array.tobytes() for array in arrays)
        return memory

    expected = results(plain("cpu"))
    schedules = ("", random_schedule("cpu", random))
    return [f"seed {seed}, size {size}, schedule '{s}':\n{text}" for s in schedules if results(s) != expected]


def main(statement):
    count, first = map(int, sys.argv[1:])
    found = [difference for seed in range(first, first + count) for difference in differences(seed, statement)]
    print(*found, f"{len(found)} differences in {count} kernels", sep="\n")
    sys.exit(bool(found))


if __name__ == "__main__":
    main(_access)
