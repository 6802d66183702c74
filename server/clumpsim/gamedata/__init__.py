"""Names, stack sizes, shapes and tags, from the credited file of scripts/make_gamedata.py."""

import gzip
import json
from functools import cache
from importlib.resources import files
from typing import Any

_RENAMED = {
    "cactus_green": "green_dye",
    "chain": "iron_chain",
    "dandelion_yellow": "yellow_dye",
    "grass": "short_grass",
    "grass_path": "dirt_path",
    "rose_red": "red_dye",
    "scute": "turtle_scute",
    "sign": "oak_sign",
    "wall_sign": "oak_wall_sign",
    "zombie_pigman_spawn_egg": "zombified_piglin_spawn_egg",
}


@cache
def tables() -> dict[str, Any]:
    packed = files(__name__).joinpath("gamedata.json.gz").read_bytes()
    loaded: dict[str, Any] = json.loads(gzip.decompress(packed))
    return loaded


def full_name(name: str) -> str:
    """`Stone` and `minecraft:stone` are one name."""
    name = name.strip().lower()
    return name if ":" in name else f"minecraft:{name}"


def current_name(name: str) -> str:
    """The full name that a block or an item has today, given any that it had since 1.13."""
    full = full_name(name)
    renamed = _RENAMED.get(full.removeprefix("minecraft:"))
    return f"minecraft:{renamed}" if renamed else full
