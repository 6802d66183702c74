"""docs/architecture.md is true."""

import re
import subprocess
import sys
from pathlib import Path

PAGE = (Path(__file__).parents[2] / "docs" / "architecture.md").read_text("utf-8")


def test_the_order_of_a_tick(world):
    section = PAGE.partition("## The order of a tick")[2].partition("\n## ")[0]
    listed = re.findall(r"^\| `(\w+)` \|", section, re.MULTILINE)
    assert listed == [type(system).__name__ for system in world.systems]


def test_the_example_of_a_block_behaviour():
    """In a process of its own, because it changes the registry."""
    behaviour, use = re.findall(r"^```python\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)
    assert "assert" in use
    done = subprocess.run([sys.executable, "-c", behaviour + use], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
