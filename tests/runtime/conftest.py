from pathlib import Path

import pytest

import irpasses


@pytest.fixture(scope="session")
def program(clang):
    return irpasses.build(Path(__file__).with_name("kernels.cpp"))
