"""Sweeping the folder `server`, which has the example's settings."""

import json
from pathlib import Path

from clumpsim.cli import main
from scripts import make_examples

SPIGOT = make_examples.SERVER_FILES["spigot.yml"]
OUT = Path("sweeps/server")


def run_command(options="", source="server"):
    assert main(["sweep", source, "--seeds=1", "--jobs=1", f"--out={OUT}", *options.split()]) == 0
    return json.loads((OUT / "advice.json").read_text("utf-8"))


def set_spigot(server, radius, check):
    text = SPIGOT.replace("3.5", str(radius)).replace("check: 8", f"check: {check}")
    (server / "spigot.yml").write_text(text)
