from pathlib import Path

import pytest

import irpasses
from irpasses.hardware.host import CPU_VARIABLE, host_levels

KERNELS = Path(__file__).with_name("kernels.cpp")


@pytest.fixture
def program():
    return irpasses.build(KERNELS, backend="native")


@pytest.fixture(params=[level for level in host_levels() if level != "x86-64-v2"] or [""])
def each_level(request, monkeypatch):
    monkeypatch.setenv(CPU_VARIABLE, request.param)
