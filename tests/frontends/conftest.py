import pytest


@pytest.fixture(autouse=True)
def private_state(tmp_path, monkeypatch):
    monkeypatch.setenv("CLUMPSIM_STATE_DIR", str(tmp_path / "state"))
    monkeypatch.delenv("CLUMPSIM_TOKEN", raising=False)
    monkeypatch.delenv("CLUMPSIM_WATCH_TOKEN", raising=False)
    monkeypatch.chdir(tmp_path)  # where serve makes runs/
