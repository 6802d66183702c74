"""What a source holds, for `inspect`: figures that JSON can carry."""

from collections.abc import Mapping, Sequence
from math import floor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clumpsim.core.limits import BORDER
from clumpsim.gamedata.traits import WATER, traits
from clumpsim.importers import hoppers
from clumpsim.importers.installation.detected import DetectedServer
from clumpsim.importers.loaded_chunks import LoadedChunks
from clumpsim.importers.loading import suggest_drop
from clumpsim.importers.omissions import commonest_first, count_omissions, describe_omissions
from clumpsim.importers.piles import entities_left, worst_chunks
from clumpsim.importers.reading import MARGIN, SourceContents
from clumpsim.importers.redstone import find_redstone_gaps
from clumpsim.importers.unprompted import find_unprompted_gaps
from clumpsim.importers.verdict import judge
from clumpsim.rules import Rules, Value
from clumpsim.servers import SERVERS


def survey_items(
    contents: SourceContents, rules: Mapping[str, Value], merging: dict[str, Any] | None = None
) -> dict[str, Any]:
    """The figures that need no terrain but the worst chunks'. `merging` may be known already."""
    loaded, on_ground = contents.loaded, contents.loaded.on_ground()
    merging = merging or _describe_merging(loaded, rules)
    return {
        "verdict": judge(contents, min(merging["by_radius"].values())),
        "server": _describe_server(contents.server, Rules(rules)),
        "entities": loaded.item_entities,
        "items": on_ground.total(),
        "by_item": commonest_first(on_ground),
        "worst_chunks": _worst_chunks(contents),
        "merging": merging,
    }


def survey(
    contents: SourceContents, rules: Mapping[str, Value], merging: dict[str, Any] | None = None
) -> dict[str, Any]:
    loaded, of_items = contents.loaded, survey_items(contents, rules, merging)
    stored, gaps = loaded.stored().total(), hoppers.find_gaps(loaded)
    gaps += find_redstone_gaps(loaded) + find_unprompted_gaps(loaded)
    stored += loaded.packed()
    omissions = count_omissions(loaded)
    lines = describe_omissions(omissions, [gap.text for gap in gaps], contents.damage)
    has_ground = contents.chunks is None or len(contents.chunks) > 0
    ledger = {"spawned": of_items["items"] + stored, "despawned": 0, "destroyed": 0, "held": 0}
    return {
        "tick": 0,
        "digest": None,
        **of_items,
        "merges": 0,
        "ledger": ledger | {"stored": stored},
        "failures": [],
        "source": contents.title,
        "seed": contents.seed,
        "bounds": contents.bounds,
        "blocks": commonest_first(loaded.block_counts()),
        "hoppers": loaded.hopper_counts().total(),
        "minecarts": loaded.minecart_counts().total(),
        "minecarts_by_type": commonest_first(loaded.minecart_counts()),
        "last_hoppers": sorted(hoppers.last_hoppers(loaded)),
        "streams": _streams(loaded),
        "suggested_drop": suggest_drop(contents) if has_ground else None,
        "not_simulated": omissions,
        "gaps": [{"pos": gap.cell, "text": gap.text} for gap in gaps],
        "damaged": contents.damage,
        "notes": contents.notes + lines,
    }


def _describe_server(detected: DetectedServer, rules: Rules) -> dict[str, Any]:
    """The server that a run would have, with what the files show."""
    ignored = ("server", *SERVERS[rules["server"]].ignores)
    return {
        "name": rules["server"],
        "version": detected.version,
        "rules": {name: value for name, value in rules.items() if name not in ignored},
        "software": detected.software,
        "plugins": list(detected.plugins),
        "mod_release": detected.mod_release,
    }


def _streams(loaded: LoadedChunks) -> dict[str, int]:
    found = {"flowing_water": 0, "bubble_columns": loaded.block_counts()["minecraft:bubble_column"]}
    for number, count in loaded.blocks.items():
        trait = traits()[loaded.palettes.blocks[number].state]
        if trait["fluid"] == WATER and (trait["falling"] or trait["amount"] < 8):
            found["flowing_water"] += count
    return found


def _worst_chunks(contents: SourceContents) -> list[dict[str, Any]]:
    loaded = contents.loaded
    items, hoppers_in = loaded.items, loaded.hopper_counts()
    xs, zs = (np.floor(items[axis]).astype(np.int64) >> 4 for axis in "xz")
    worst = []
    for x, z in worst_chunks(items):
        own = items[(xs == x) & (zs == z)]
        middle = _middle_item(own)
        worst.append(
            {
                "chunk": [x, z],
                "entities": len(own),
                "items": int(own["count"].sum(dtype=np.int64)),
                "hoppers": hoppers_in[x, z],
                "pos": [floor(axis) for axis in middle],
                "area": _area_to_run(contents, x, z),
            }
        )
    return worst


def _area_to_run(contents: SourceContents, x: int, z: int) -> list[int] | None:
    """Around a chunk. None if a run would refuse it, or would leave that chunk's items out."""
    has_terrain = contents.is_build if contents.chunks is None else (x, z) in contents.chunks
    if not has_terrain or contents.bounds is None:
        return None
    (west, _, north), (east, _, south) = contents.bounds
    lows = [max(16 * (axis - MARGIN), -BORDER) for axis in (x, z)]
    highs = [min(16 * (axis + MARGIN) + 15, BORDER - 1) for axis in (x, z)]
    overlaps = lows[0] <= east and highs[0] >= west and lows[1] <= south and highs[1] >= north
    return lows + highs if overlaps else None


def _middle_item(items: NDArray[Any]) -> Sequence[float]:
    """An item's own place is in the open, where a mean of places may be inside a wall."""
    places = np.stack([items["x"], items["y"], items["z"]], axis=1)
    place: list[float] = places[
        abs(places - np.median(places, axis=0)).sum(axis=1).argmin()
    ].tolist()
    return place


def _describe_merging(loaded: LoadedChunks, rules: Mapping[str, Value]) -> dict[str, Any]:
    left = entities_left(loaded.items, list(loaded.palettes.kinds), rules)
    left = {name: count + loaded.tallies.left_by_merging[name] for name, count in left.items()}
    named: dict[str, int] = {name: left.pop(name) for name in ("game", "now") if name in left}
    return {"vanilla_cadence": rules.get("vanilla_cadence", True), **named, "by_radius": left}
