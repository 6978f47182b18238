import pytest


@pytest.fixture(autouse=True)
def new_stores_are_copies():
    """Not here: these tests are about the store itself."""
