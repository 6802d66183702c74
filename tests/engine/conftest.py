import pytest

from clumpsim.engine.world import World


@pytest.fixture
def world():
    return World()
