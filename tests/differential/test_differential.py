"""A seeded share of the generated programs, and proof that the comparison and the checker notice a fault."""

import subprocess
import sys

import pytest
import toolchain

from . import back_ends, text
from .back_ends import DPCPP, MODES, Trial, trials_for
from .batches import Batch, SavedBatch
from .programs import Program, Shape, program, programs_of
from .sabotage import FAULTS, front_without

pytestmark = pytest.mark.clang
SEED = 1
# Large enough for the GPU's entries, in one and two dimensions; and one that no vector divides.
SHAPES = [Shape((128,)), Shape((4, 16)), Shape((2, 3, 9))]


def assert_agree(comparison, batch, trials):
    comparison.runs.clear()
    failures = comparison.failures(batch, trials)
    assert not failures, "\n".join([*map(str, failures), str(comparison.shrink(failures[0]))])
    assert comparison.runs.total() >= len(batch.programs)


@pytest.mark.dpcpp
@pytest.mark.pocl
@pytest.mark.oclgrind
@pytest.mark.parametrize("turn", range(len(SHAPES)))
def test_every_mode_agrees_with_serial_loops(comparison, turn):
    batch = Batch(turn, [program(SEED + turn, index, SHAPES[turn]) for index in (1, 2, 3)])
    assert_agree(comparison, batch, trials_for(turn, MODES, back_ends.on_this_cpu()))


@pytest.mark.oclgrind
@pytest.mark.parametrize(
    ("size", "schedule"), [((16,), "lanes=4 run=4"), ((24,), "lanes=2 run=1"), ((4, 8), "lanes=4 rows=2 run=2")]
)
def test_arrays_in_registers_agree_with_serial_loops(comparison, size, schedule):
    batch = Batch(SEED, [program(SEED, index, Shape(size)) for index in (5, 13, 21)])
    assert_agree(comparison, batch, [Trial("gpu-warp-entry", "oclgrind-cl", schedule)])


@pytest.mark.dpcpp
def test_a_dpcpp_build_agrees_with_serial_loops(comparison):
    assert_agree(comparison, Batch(SEED, programs_of(SEED, 4)), [Trial("any", DPCPP)])


@pytest.mark.oclgrind
@pytest.mark.parametrize("part", FAULTS)
def test_a_dropped_part_is_caught_by_the_comparison_and_by_the_checker(comparison, part):
    programs, trials = [program(7, index, Shape((12,))) for index in (0, 2, 6, 12)], [Trial("any", "oclgrind-cl")]
    failures = comparison.failures(Batch(7, programs), trials, front_without(part, is_checked=False))
    assert failures and all(failure.kind in ("wrong values", "report") for failure in failures)
    caught = [failure.program for failure in failures[:2]]
    refusals = comparison.failures(Batch(7, caught), trials, front_without(part, is_checked=True))
    assert [(refusal.program, refusal.kind) for refusal in refusals] == [(one, "refused") for one in caught]
    assert not any("internal error" in refusal.detail for refusal in refusals)


def test_a_saved_batch_runs_without_a_compiler_and_notices_a_difference(tmp_path):
    batch = Batch(SEED, [program(SEED, 0, Shape((8,)))])
    batch.save(tmp_path)
    hidden = "import sys; sys.modules['ziglang'] = None; from tests.differential.__main__ import main; exit(main())"
    command = [sys.executable, "-c", hidden, "--replay", tmp_path, "--modes", "cpu-entry"]
    done = subprocess.run(command, cwd=toolchain.ROOT, env={"PATH": ""}, capture_output=True, text=True)
    assert not done.returncode and "1 of 1 programs agree" in done.stdout, done.stdout + done.stderr
    (only,) = batch.programs
    memory = [array.copy() for array in batch.expected[only.name]]
    memory[3][5] ^= 1
    assert SavedBatch(tmp_path / f"{SEED}.batch").difference(only, memory) == "in 'out'"


def test_shrinking_keeps_what_fails_and_the_declarations_that_it_needs():
    needed = text.optional(f"int v1 = {text.replaceable('u + 5u')};")
    marked = needed + text.optional("int v2 = 2;") + text.optional("v2++;") + text.optional("fail(v1);")
    assert text.plain(text.shrink(marked, lambda smaller: "fail" in smaller)) == "int v1 = 1u;\nfail(v1);\n"


def test_a_printed_program_reads_back():
    [original] = programs_of(3, 1)
    read = Program.parse(str(original))
    assert (read.shape, read.u, read.n, read.b_is_a) == (original.shape, original.u, original.n, original.b_is_a)
