"""Records the small run that the tests keep for this version of the run format.

Run it from the checkout, once for each new format: python -m scripts.make_kept_run
The earlier files stay, since every later release must open them.
"""

import json
import tempfile
from pathlib import Path

from clumpsim.recording.tables import FORMAT_VERSION
from clumpsim.scenario import load
from scripts.make_examples import write_collector
from tests.recording.support import BUSY, CHANGES, describe, record

TARGET = Path(__file__).parents[1] / "tests" / "runs" / "kept" / f"format-{FORMAT_VERSION}.clump"
MORE = """
[world]
source = "collector.litematic"
at = [40, 64, 40]
counters = [[3, 63, 0], [54, 65, 42]]
[[step]]
at = 9
run = "dropper 0 0 0"
"""
SCRIPT = [40, *CHANGES[:5], None, 30, *CHANGES[5:-1], 2, "fill 60 64 0 80 70 20 water"]


def main():
    with tempfile.TemporaryDirectory() as folder:
        write_collector(Path(folder, "collector.litematic"))
        Path(folder, "kept.toml").write_text(BUSY + MORE, encoding="utf-8")
        scenario = load(Path(folder, "kept.toml")).override(rules={"max_clump_size": 500})
    run = record(TARGET, SCRIPT, scenario)
    commands = [line for line in SCRIPT if isinstance(line, str)]
    facts = json.dumps({"commands": commands, "end": describe(run)}, indent=1)
    TARGET.with_suffix(".json").write_text(facts + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
