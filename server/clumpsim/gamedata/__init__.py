"""Names, stack sizes and shapes, from the credited file that scripts/make_gamedata.py writes."""

import gzip
import json
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def tables() -> dict[str, Any]:
    packed = files(__name__).joinpath("gamedata.json.gz").read_bytes()
    loaded: dict[str, Any] = json.loads(gzip.decompress(packed))
    return loaded


def full_name(name: str) -> str:
    """`Stone` and `minecraft:stone` are one name."""
    name = name.strip().lower()
    return name if ":" in name else f"minecraft:{name}"
