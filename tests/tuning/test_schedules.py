"""On one device, every schedule gives the same bits."""

import pytest

from irpasses.hardware.host import CPU_VARIABLE, host_levels

from .index_patterns import differences


@pytest.mark.parametrize("seed", range(100, 112))
def test_generated_index_patterns(seed, monkeypatch):
    levels = host_levels()
    monkeypatch.setenv(CPU_VARIABLE, levels[-1 - seed % len(levels)])
    assert not differences(seed)
