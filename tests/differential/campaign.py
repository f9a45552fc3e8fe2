"""Draws batches with hypothesis, and shares the back ends out among their modes."""

from itertools import product

from hypothesis import HealthCheck, Phase, given, seed, settings

from .compare import DPCPP
from .programs import batch_numbers


def draw_batch_numbers(count, seed_number):
    """Hypothesis only draws. Its shrinker would change a whole batch, at a few compilations for each step."""
    numbers = []

    @seed(seed_number)
    @settings(max_examples=count + 1, phases=[Phase.generate], database=None, suppress_health_check=list(HealthCheck))
    @given(batch_numbers)
    def collect(number):
        numbers.append(number)

    collect()
    return numbers[1:]  # the first is the same for every seed


def targets_for(number, modes, back_ends, everywhere=False):
    """Each mode on one back end, or on all. DPC++ launches the named kernel, so entries do not apply to it."""
    pairs = [(mode, end) for mode, end in product(modes, back_ends) if end != DPCPP or not mode.endswith("entry")]
    if everywhere:
        return pairs
    choices = [[pair for pair in pairs if pair[0] == mode] for mode in modes]
    return [own[(number + turn) % len(own)] for turn, own in enumerate(choices) if own]
