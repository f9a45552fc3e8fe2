"""These tests run on the native back end. test_other_back_ends.py runs them again with HEADER_BACKEND set."""

import os
from functools import partial

import pytest

import irpasses


@pytest.fixture(scope="session")
def build():
    return partial(irpasses.build, backend=os.environ.get("HEADER_BACKEND", "native"))
