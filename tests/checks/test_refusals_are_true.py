"""Random loops, branches and indices: whenever a launch is refused, running it with check=True finds a fault too."""

import os
from collections import Counter
from random import Random

import numpy as np
import pytest

import irpasses
from irpasses.runtime import variants

SEEDS = range(int(os.environ.get("REFUSAL_SEEDS", 1)))
TYPES = "int", "int", "unsigned", "size_t", "long", "short", "unsigned char"


def number(random, names, depth=2):
    if not depth or random.random() < 0.3:
        return random.choice([*names, *names[-1:], str(random.randint(0, 9))])
    a, b = number(random, names, depth - 1), number(random, names, depth - 1)
    forms = "({} + {})", "({} + {})", "({} - {})", "({} * ({} & 3))", "({} % ({} | 1))", "({} ^ {})", "({} >> ({} & 1))"
    cast = f"({random.choice(TYPES)})" * (random.random() < 0.2)
    return cast + random.choice([*forms, "min(long({}), long({}))", "({} > 3 ? {} : 1)"]).format(a, b)


def condition(random, names):
    relation = random.choice(["<", "<", "<=", ">", ">=", "!=", "=="])
    test = f"{number(random, names, 1)} {relation} {number(random, names, 1)}"
    return test if random.random() < 0.7 else f"({test}) {random.choice(['&&', '||'])} ({condition(random, names)})"


def statement(random, names, depth, exits):
    kind = random.choice(["if", "for", "for", "leave"]) if depth else "access"
    if kind == "access":
        return f"sum += in[{number(random, names)}];"
    if kind == "if":
        arms = (statement(random, names, depth - 1, exits) for _ in range(2))
        return "if ({}) {{ {} }} else {{ {} }}".format(condition(random, names), *arms)
    if kind == "leave":
        return f"if ({condition(random, names)}) {random.choice(exits)}; {statement(random, names, depth - 1, exits)}"
    j, start, end = f"j{depth}", f"{number(random, names, 1)} & 15", f"({number(random, names, 1)} & 31)"
    heads = f"{j} < {end}; {j} += 1 + (m & 3)", f"{j} <= {end}; {j}++", f"{j} + 2 < {end} && {j} < 20; {j} += 3"
    heads += f"{j} > {end} / 4; {j}--", f"{j} != 16; ++{j}", f"{j}; {j} /= 2"
    body = statement(random, [*names, j], depth - 1, ["break", "continue", "return"])
    after = statement(random, [*names, j], 0, exits) * (random.random() < 0.2)
    return f"{{ {random.choice(TYPES)} {j} = {start}; for (; {random.choice(heads)}) {{ {body} }} {after} }}"


def kernel(random, name):
    body = statement(random, ["n", "m", "l", "i"], random.randint(1, 3), ["return"])
    return (
        f"SYCL_LOWER_KERNEL void {name}(group<1> g, const int *in, int *out, int n, int m) {{\n"
        "  g.parallel_for_work_item([&](h_item<1> it) {\n"
        f"    int i = it.get_global_id(0), l = it.get_local_id(0), &sum = out[i];\n    {body}\n  }});\n}}\n"
    )


def is_faulty(launch, length, n, m):
    try:
        launch(np.zeros(length, "i4"), np.zeros(8, "i4"), n, m, groups=2, group_size=4)
    except irpasses.KernelError:
        return True
    return False


@pytest.mark.parametrize("seed", SEEDS)
def test_a_refused_launch_has_a_fault(seed, monkeypatch):
    random, outcomes, guarded = Random(seed), Counter(), variants.guarded
    kernels = {f"k{n}": kernel(random, f"k{n}") for n in range(10)}
    source = "#include <sycl_lower.hpp>\nusing namespace sycl;\n" + "".join(kernels.values())
    judged, running = (irpasses.build(source, backend="native", device="any", options=["-w"], check=c) for c in (0, 1))
    for name, text in kernels.items():
        for _ in range(60):
            given = random.choice([4, 8, 16, 32, 100]), random.randint(-2, 20), random.randint(0, 9)
            monkeypatch.setattr(variants, "guarded", lambda _, *others: guarded(lambda *_: None, *others))
            is_refused = is_faulty(judged[name], *given)
            monkeypatch.setattr(variants, "guarded", lambda launch, *_: launch)
            has_fault = is_faulty(running[name], *given)
            outcomes[is_refused, has_fault] += 1
            assert has_fault or not is_refused, f"{given}\n{text}"
    assert outcomes[True, True] and outcomes[False, False]
