from functools import cache
from pathlib import Path

import pytest

import irpasses


@cache
def built(name, backend):
    return irpasses.build(Path(__file__).with_name(name), backend=backend)


@pytest.fixture(params=["native", pytest.param("opencl", marks=pytest.mark.opencl)])
def backend(request):
    return request.param


@pytest.fixture
def program(backend):
    return built("kernels.cpp", backend)


@pytest.fixture
def layouts(backend):
    return built("layouts.cpp", backend)


@pytest.fixture
def native_layouts():
    """For what is settled before a back end is chosen."""
    return built("layouts.cpp", "native")


@pytest.fixture
def unplaced():
    """Each call runs where its arguments are."""
    return built("kernels.cpp", None)
