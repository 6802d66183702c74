"""The how-to pages' commands print what the pages say."""

import re
import shutil
from pathlib import Path

import pytest

from clumpsim.cli import main
from scripts import make_examples

ROOT = Path(__file__).parents[2]
SESSION = re.compile(r"^```console\n\$ clumpsim (.*?)\n(.*?)^```", re.MULTILINE | re.DOTALL)
SCENARIO = re.compile(r"^```toml\n# (\S+)\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", ["admin", "designer"])
def test_commands(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("clumpsim.cli.sweep.usable_cores", lambda: 1)  # workers are slow to start
    # What the pages show of these needs no more seeds.
    monkeypatch.setattr("clumpsim.sweep.comparing.DEFAULT_SEEDS", 1)
    for name in ("DEFAULT_SEEDS", "STANDARD_SEEDS"):
        for module in ("advising", "trying_out"):
            monkeypatch.setattr(f"clumpsim.sweep.tuning.{module}.{name}", 1)
    monkeypatch.setattr("sys.argv", ["make_examples.py", "examples"])
    make_examples.main()
    capsys.readouterr()
    shutil.copytree(ROOT / "configs", "configs")
    text = (ROOT / "docs" / f"how-to-{page}.md").read_text("utf-8")
    for name, scenario in SCENARIO.findall(text):
        Path(name).write_text(scenario, "utf-8")
    sessions = SESSION.findall(text)
    assert sessions
    for call, shown in sessions:
        status = main(call.split())
        printed = capsys.readouterr()
        assert status == ("FAILED" in printed.out), printed.err
        for passage in shown.split("…\n"):
            assert passage in (printed.err + printed.out).replace("\\", "/")
