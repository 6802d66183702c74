"""Records the small runs that the tests keep for this version of the run format.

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

ROOT = Path(__file__).parents[1]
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
# Beside the example loader. The last snapshot finds a piston, a cart and a falling block under way.
MACHINES = [
    "gamerule server rosestacker",
    "gamerule despawn_ticks_by_item {dirt:300}",
    "fill 10 64 0 40 64 0 powered_rail[shape=east_west,powered=true] strict",
    "summon hopper_minecart 10.5 64 0.5 {Motion:[0.3d,0d,0d]}",
    "gauge add 10 65 -1 40 66 2",
    "scatter bone,dirt 40 11 67 0.2 39 68 0.8",
    "setblock 10 64 5 furnace{Items:[{Slot:0,id:sand,count:9},{Slot:1,id:coal,count:2}]}",
    "setblock 12 64 5 composter",
    "setblock 4 63 0 chest{Items:[{id:egg,count:3}]}",
    "feed add 75%wheat,25%kelp 9000 12 64 5 timing=random",
    40,
    None,
    "setblock 14 64 5 sticky_piston[facing=east]",
    "setblock 15 64 5 slime_block",
    "setblock 20 100 5 sand",
    31,
    "setblock 13 64 5 redstone_block",
    1,
]
# What the browser's tools send, on the example collector.
WORKBENCH = [
    "drop add bone 9000 1 68 1 2 68 2",
    "drop add string 18000 1 68 2 3 68 3",
    "setblock 4 63 0 chest{Items:[{id:egg,count:3}]}",
    "setblock 0 64 9 hopper[facing=east]",
    "feed add coal 9000 0 64 9",
    "counter add 0 64 9",
    "gauge add 4 64 0 5 68 4",
    "player Walker spawn at 0 64 20",
    "player Walker move forward while_connected",
    40,
    None,
    "drop remove 1",
    "gauge remove 1",
    "player Walker stop",
    32,
]


def main():
    with tempfile.TemporaryDirectory() as folder:
        write_collector(Path(folder, "collector.litematic"))
        Path(folder, "kept.toml").write_text(BUSY + MORE, encoding="utf-8")
        scenario = load(Path(folder, "kept.toml")).override(rules={"max_clump_size": 500})
        collector = load(Path(folder, "collector.litematic"))
    keep("", SCRIPT, scenario)
    keep("-machines", MACHINES, load(ROOT / "configs" / "loader.toml"))
    keep("-workbench", WORKBENCH, collector)


def keep(suffix, script, scenario):
    target = ROOT / "tests" / "runs" / "kept" / f"format-{FORMAT_VERSION}{suffix}.clump"
    if target.exists():
        return
    run = record(target, script, scenario)
    commands = [line for line in script if isinstance(line, str)]
    facts = json.dumps({"commands": commands, "end": describe(run)}, indent=1)
    target.with_suffix(".json").write_text(facts + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
