"""Digests that every CPU must reach. `python -m tests.proof.pins` pins today's."""

import json
from pathlib import Path

from clumpsim.engine.world import World
from tests.proof.fairground import fairground, run_events

FILE = Path(__file__).with_suffix(".json")


def _sliding_far_out():
    world = World(-1, floor="blue_ice", rules={"merge_radius": 2, "max_clump_size": 100})
    world.run("scatter stone,dirt 2000 29999900 64 -50 29999999 80 50 count=30 speed=2")
    world.tick(300)
    return world


def _island():
    world = World(3, kind="island")
    world.run("scatter apple,stick 500 -30 75 -30 30 80 30 speed=0.3")
    world.tick(200)
    return world


SCENES = {
    "fairground": lambda: run_events(fairground()),
    "sliding_far_out": _sliding_far_out,
    "island": _island,
}

if __name__ == "__main__":
    digests = {name: scene().digest() for name, scene in SCENES.items()}
    FILE.write_text(json.dumps(digests, indent=2) + "\n")
