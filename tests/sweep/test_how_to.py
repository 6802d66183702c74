"""The how-to pages' commands print what the pages say."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from clumpsim.cli import main

ROOT = Path(__file__).parents[2]
SESSION = re.compile(r"^```console\n\$ clumpsim (.*?)\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", ["admin", "designer"])
def test_commands(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    subprocess.run([sys.executable, ROOT / "scripts/make_examples.py", "examples"], check=True)
    sessions = SESSION.findall((ROOT / "docs" / f"how-to-{page}.md").read_text("utf-8"))
    assert sessions
    for call, shown in sessions:
        assert main(call.split()) == 0
        printed = capsys.readouterr()
        for passage in shown.split("…\n"):
            assert passage in (printed.err + printed.out).replace("\\", "/")
