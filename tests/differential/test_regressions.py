"""Each program that once failed, where it failed and on the native back end."""

import re
from itertools import product
from pathlib import Path

import pytest

from . import back_ends
from .back_ends import Trial
from .batches import Batch
from .programs import Program

_FAILED = re.compile(r"// Failed in (.*) on (.*?)(?: with '(.*)')?$", re.MULTILINE)
_TOOLS = {"intel": "dpcpp", "dpcpp": "dpcpp", "pocl": "pocl", "oclgrind": "oclgrind"}


def cases():
    for path in sorted(Path(__file__).with_name("regressions").glob("*.cpp")):
        modes, names, schedule = _FAILED.search(path.read_text()).groups("")
        trials = [Trial(mode, name, schedule) for mode, name in product(modes.split(), names.split())]
        tools = {"clang", *(tool for driver, tool in _TOOLS.items() if driver in names)}
        yield pytest.param(path, trials, id=path.stem, marks=[getattr(pytest.mark, tool) for tool in tools])


@pytest.mark.parametrize(("path", "trials"), list(cases()))
def test_regression(comparison, path, trials):
    native = Trial("cpu-entry", back_ends.native()[0], trials[0].schedule)
    missing = back_ends.NATIVE_LEVELS.keys() - back_ends.native()
    trials = [*dict.fromkeys([*(trial for trial in trials if trial.back_end not in missing), native])]
    comparison.runs.clear()
    failures = comparison.failures(Batch(0, [Program.parse(path.read_text())]), trials)
    assert not failures, "\n".join(map(str, failures))
    assert {trial[:2] for trial in trials} == set(comparison.runs)
