import pytest

from tests.browser import *  # noqa: F403


@pytest.fixture
def workspace(stocked):
    return stocked
