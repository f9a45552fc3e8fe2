"""Generated programs pass both kinds of check, until a mistake is planted in them."""

import os
import re
from itertools import count
from math import prod
from pathlib import Path
from random import Random

import numpy as np
import pytest

import irpasses
from tests import differential
from tests.differential.programs import programs_of

BATCHES = range(1, 1 + int(os.environ.get("PLANTED_BATCHES", 1)))
_OPENING_OF_REGION = "count = it.get_local_range().size();\n"
# `plant` holds the region to act in, the mistake to make, a word to race on, and the visits to each region.
_PLANTED = """if (i == 0) atomic(plant[3 + {0}])++;
if (plant[0] == {0}) switch (plant[1]) {{
  case 0: totals[256 + i] = 1; break;
  case 1: plant[2] = g.get_group_linear_id(); break;
  case 2: atomic(plant[2]) += 5 / (plant[1] - 2); break;
  case 3: atomic(plant[2]) += {1};
}}
"""
_CAUSES = [
    r"writes totals\[2\d\d\]",
    r"a race on plant\[2\]",
    "divides an integer by zero",
    "which nothing has written",
]


def planted(program):
    helpers, kernel = str(program).split("KERNEL void")
    numbers, unwritten = count(), "local[local.size() - 1]" if program.is_nd_range else "spare[plant[1] & 1]"
    kernel = kernel.replace(") {\n", ", int *plant) {\nint spare[2]; if (plant[1] == 9) atomic(spare[0]) = 0;\n", 1)
    plant = lambda match: match[0] + _PLANTED.format(next(numbers), unwritten)  # noqa: E731
    return f"{helpers}KERNEL void{re.sub(re.escape(_OPENING_OF_REGION), plant, kernel)}"


def launch(kernel, program, region=-1, mistake=0):
    """Gives the visits to each region."""
    (a, b, typed, out, totals), shape, plant = program.memory, program.shape, np.zeros(200, "i4")
    plant[:2] = region, mistake
    arrays, local = (a, a if program.b_is_a else b, typed, out, totals), [shape.length + 1]
    numbers = program.u, program.n, *local * program.is_nd_range
    kernel(*arrays, *numbers, plant, groups=shape.groups, group_size=shape.group_size)
    return plant[3:]


@pytest.mark.parametrize("batch", BATCHES)
def test_only_the_planted_mistakes_are_found(batch):
    programs, random, found = programs_of(batch, 4), Random(batch), 0
    source = '#include "prelude.hpp"\n' + "".join(f"namespace of_{p.name} {{\n{planted(p)}}}\n" for p in programs)
    folder, options = Path(differential.__file__).parent, ["-std=c++20", "-w", "-Wno-c++11-narrowing"]
    built = irpasses.build(source, include_dirs=folder, options=options, check=True)
    for program in programs:
        kernel = built[program.name]
        visits = launch(kernel, program)
        for mistake, cause in enumerate(_CAUSES):
            # A race needs two groups, so it goes where all come once.
            sure = np.flatnonzero(visits == prod(program.shape.groups) if mistake == 1 else visits)
            if len(sure):
                with pytest.raises(irpasses.KernelError, match=rf"{cause}.*\n.*case {mistake}: "):
                    launch(kernel, program, random.choice(sure), mistake)
                found += 1
    assert found >= 2 * len(_CAUSES)
