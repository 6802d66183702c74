"""Block states: the numbers that the world stores, their names and their shapes."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from clumpsim.core.errors import InputError, suggestion
from clumpsim.core.geometry import Box
from clumpsim.gamedata import current_name, full_name, tables

AIR = 0
FULL_CUBE: Box = (0.0, 0.0, 0.0, 1.0, 1.0, 1.0)
UNKNOWN_BLOCK = "clumpsim:unknown"  # a mod's block, simulated as a cube
EDGE_BLOCK = "clumpsim:edge"  # the wall beyond the border and around a loaded area


@dataclass(frozen=True)
class Block:
    name: str
    first: int
    default: int
    properties: dict[str, list[str]]
    shapes: list[int]  # for each state, an index into `all_shapes()`
    drops: list[str]

    @property
    def states(self) -> range:
        return range(self.first, self.first + len(self.shapes))


@cache
def all_shapes() -> list[tuple[Box, ...]]:
    return [tuple(tuple(box) for box in shape) for shape in tables()["shapes"]]


@cache
def all_blocks() -> dict[str, Block]:
    blocks = {}
    for bare, facts in tables()["blocks"].items():
        name, shape = f"minecraft:{bare}", facts["shape"]
        if not isinstance(shape, list):
            shape = [shape] * math.prod(len(values) for values in facts["properties"].values())
        blocks[name] = Block(
            name, facts["first"], facts["default"], facts["properties"], shape, facts["drops"]
        )
    end = max(block.states.stop for block in blocks.values())
    for state, name in enumerate((UNKNOWN_BLOCK, EDGE_BLOCK), end):
        blocks[name] = Block(name, state, state, {}, blocks["minecraft:stone"].shapes, [])
    return blocks


@cache
def _block_by_state() -> list[Block]:
    in_order = sorted(all_blocks().values(), key=lambda block: block.first)
    return [block for block in in_order for _ in block.states]


def state_count() -> int:
    return len(_block_by_state())


def block_of(state: int) -> Block:
    return _block_by_state()[state]


def find_block(name: str) -> Block:
    full = current_name(name)
    if full not in all_blocks():
        hint = suggestion(full.removeprefix("minecraft:"), tables()["blocks"])
        raise InputError(f"unknown block {name}{hint}")
    return all_blocks()[full]


def blocks_with_tag(tag: str) -> list[Block]:
    """The blocks of one of the game's tags, which is given without its #."""
    tags, bare = tables()["block_tags"], full_name(tag).removeprefix("minecraft:")
    if bare not in tags:
        foreign = "; the tags of mods and data packs are not known"
        hint = foreign if ":" in bare else suggestion(bare, tags)
        raise InputError(f"unknown block tag #{tag}{hint}")
    return [find_block(name) for name in tags[bare]]


def state_of(name: str, properties: Mapping[str, str] | None = None) -> int:
    """A block's state number. Properties left out take their defaults."""
    block = find_block(name)
    chosen = properties_of(block.default)
    for key, value in (properties or {}).items():
        if key not in block.properties:
            hint = suggestion(key, chosen) or f"; it has {', '.join(chosen) or 'none'}"
            raise InputError(f"{block.name} has no state {key}{hint}")
        if value not in block.properties[key]:
            allowed = ", ".join(block.properties[key])
            raise InputError(f"{key} of {block.name} is one of {allowed}, not {value}")
        chosen[key] = value
    offset = 0
    for key, values in block.properties.items():
        offset = offset * len(values) + values.index(chosen[key])
    return block.first + offset


def properties_of(state: int) -> dict[str, str]:
    block = block_of(state)
    offset, found = state - block.first, {}
    for key, values in reversed(block.properties.items()):
        offset, index = divmod(offset, len(values))
        found[key] = values[index]
    return dict(sorted(found.items()))


def shape_of(state: int) -> tuple[Box, ...]:
    """The collision boxes, relative to the block's lowest corner."""
    block = block_of(state)
    return all_shapes()[block.shapes[state - block.first]]


@cache
def state_name(state: int) -> str:
    """Such as `minecraft:hopper[enabled=true,facing=down]`."""
    listed = ",".join(f"{key}={value}" for key, value in properties_of(state).items())
    return block_of(state).name + (f"[{listed}]" if listed else "")


def parse_state(text: str) -> int:
    """The state that `oak_slab[type=top]` names."""
    name, bracket, listed = text.strip().lower().partition("[")
    return state_of(name, parse_properties(name, bracket + listed))


def parse_properties(name: str, listed: str) -> dict[str, str]:
    """The properties in `[type=top]`, which follows the block or tag `name` and may be empty."""
    if listed and not listed.endswith("]"):
        raise InputError(f"the states of {name} need a closing ]")
    properties: dict[str, str] = {}
    for pair in filter(str.strip, listed[1:-1].lower().split(",")):
        key, equals, value = (part.strip().strip("\"'") for part in pair.partition("="))
        if not equals:
            raise InputError(f"state {key} of {name} needs a value, as in {key}=true")
        if properties.setdefault(key, value) != value:
            raise InputError(f"state {key} of {name} is given twice")
    return properties
