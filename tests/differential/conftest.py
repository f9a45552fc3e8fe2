import pytest

from .compare import Comparison


@pytest.fixture(scope="package")
def comparison():
    """Shared, since a device takes a second to start."""
    with Comparison() as shared:
        yield shared
