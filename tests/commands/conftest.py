import pytest

import clumpsim


@pytest.fixture
def world():
    return clumpsim.World()
