import pytest

import clumpsim.sweep.tuning.advising  # noqa: F401 (first, or it would keep a patched value)
from clumpsim.sweep.tuning import farms


@pytest.fixture
def only(monkeypatch):
    """Leaves only some of the standard farms, under the heavy inflow."""

    standard = farms._STANDARD

    def keep(*keys):
        monkeypatch.setattr(farms, "_STANDARD", {key: standard[key] for key in keys})
        monkeypatch.setattr(farms, "INFLOWS", {"heavy": 1.0})

    return keep
