"""A seeded share of the generated programs, and proof that the comparison and the checker notice a fault."""

import pytest

from . import text
from .campaign import draw_batch_numbers, targets_for
from .compare import BACK_ENDS, DPCPP, MODES, Comparison
from .programs import Program, Shape, batch, program
from .sabotage import FAULTS, pipeline_without

pytestmark = pytest.mark.clang
SEED = 1
# Large enough for the GPU's entries, in one and two dimensions; and one that no vector divides.
SHAPES = [Shape((128,)), Shape((4, 16)), Shape((2, 3, 9))]
NUMBERS = draw_batch_numbers(len(SHAPES), SEED)


def assert_agree(programs, targets):
    with Comparison() as comparison:
        failures = comparison.failures(programs, targets)
        assert not failures, "\n".join([*map(str, failures), str(comparison.shrink(failures[0]))])
    assert comparison.runs.total() >= len(programs)


@pytest.mark.dpcpp
@pytest.mark.pocl
@pytest.mark.oclgrind
@pytest.mark.parametrize("turn", range(len(SHAPES)))
def test_every_mode_agrees_with_serial_loops(turn):
    programs = [program(NUMBERS[turn], index, SHAPES[turn]) for index in range(3)]
    assert_agree(programs, targets_for(turn, MODES, BACK_ENDS))


@pytest.mark.dpcpp
def test_a_dpcpp_build_agrees_with_serial_loops():
    assert_agree(batch(NUMBERS[0], 4), [("any", DPCPP)])


@pytest.mark.oclgrind
@pytest.mark.parametrize("part", FAULTS)
def test_a_dropped_part_is_caught_by_the_comparison_and_by_the_checker(part):
    programs, target = [program(7, index, Shape((12,))) for index in (5, 6, 9, 23)], [("any", "oclgrind-cl")]
    with Comparison(pipeline_without(part, is_checked=False)) as unchecked:
        failures = unchecked.failures(programs, target)
    assert failures and all(failure.kind in ("wrong values", "report") for failure in failures)
    caught = [failure.program for failure in failures[:2]]
    with Comparison(pipeline_without(part, is_checked=True)) as checked:
        refusals = checked.failures(caught, target)
    assert [(refusal.program, refusal.kind) for refusal in refusals] == [(one, "refused") for one in caught]
    assert not any("internal error" in refusal.detail for refusal in refusals)


def test_shrinking_keeps_what_fails_and_the_declarations_that_it_needs():
    needed = text.optional(f"int v1 = {text.replaceable('u + 5u')};")
    marked = needed + text.optional("int v2 = 2;") + text.optional("v2++;") + text.optional("fail(v1);")
    assert text.plain(text.shrink(marked, lambda smaller: "fail" in smaller)) == "int v1 = 1u;\nfail(v1);\n"


def test_a_printed_program_reads_back():
    [original] = batch(3, 1)
    read = Program.parse(str(original))
    assert (read.shape, read.u, read.n, read.b_is_a) == (original.shape, original.u, original.n, original.b_is_a)
