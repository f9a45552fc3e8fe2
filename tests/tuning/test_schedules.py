"""On one device, every schedule gives the same bits."""

import pytest

from irpasses.hardware.host import CPU_VARIABLE, host_levels

from . import control_flow
from .index_patterns import differences


@pytest.fixture
def cpu_for_seed(seed, monkeypatch):
    levels = host_levels()
    monkeypatch.setenv(CPU_VARIABLE, levels[-1 - seed % len(levels)])


@pytest.mark.parametrize("seed", range(100, 112))
def test_generated_index_patterns(seed, cpu_for_seed):
    assert not differences(seed)


@pytest.mark.parametrize("seed", range(12))
def test_generated_control_flow(seed, cpu_for_seed):
    assert not differences(seed, control_flow.statement)
