import pytest

from clumpsim.sweep.tuning import farms


@pytest.fixture
def only(monkeypatch):
    """Leaves only some of the standard farms, under the heavy inflow."""

    standard = farms._STANDARD

    def keep(*keys):
        monkeypatch.setattr(farms, "_STANDARD", {key: standard[key] for key in keys})
        monkeypatch.setattr(farms, "INFLOWS", {"heavy": 1.0})

    return keep
