import pytest


@pytest.fixture
def no_plots(monkeypatch):
    """Drawing takes longer than these sweeps do."""
    for plot in ("compare", "over_time"):
        monkeypatch.setattr(f"clumpsim.sweep.plots.{plot}", lambda *arguments: [])
