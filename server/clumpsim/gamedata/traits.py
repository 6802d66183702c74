"""The physical facts of each block state, as one table that is indexed by state."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clumpsim.core.geometry import DIRECTIONS, STEPS
from clumpsim.gamedata import block_groups as groups
from clumpsim.gamedata.blocks import EDGE_BLOCK, FULL_CUBE, Block, all_blocks, all_shapes

# Values of `fluid`.
WATER, LAVA = 1, 2
# Values of `surface`: what a block does to an item on it.
SLIME, BED, STICKY, ICE, OPEN_WATER, EDGE = range(1, 7)
# Values of `chest_half`.
FIRST_HALF, SECOND_HALF = 1, 2
COLOURS = (
    *("white", "orange", "magenta", "light_blue", "yellow", "lime", "pink", "gray"),
    *("light_gray", "cyan", "purple", "blue", "brown", "green", "red", "black"),
)

TRAIT = np.dtype(
    [
        ("drag", "f4"),  # friction times air drag
        ("first_box", "i4"),
        ("boxes", "i4"),
        ("fluid", "u1"),
        ("amount", "u1"),  # 8 for sources and falling fluid
        ("falling", "?"),
        ("fluid_source", "?"),
        ("stops_fluid", "?"),  # no flowing fluid enters it
        ("surface", "u1"),
        ("full_cube", "?"),
        ("solid", "?"),
        ("blocks_motion", "?"),
        ("stops_search", "?"),  # a hopper under it takes no items from the ground
        ("full_faces", "u1"),  # a bit for each of DIRECTIONS
        ("overhangs", "?"),  # its shape leaves the cell other than upwards
        ("facing", "i1"),  # an index into DIRECTIONS
        ("hopper", "?"),
        ("enabled", "?"),  # a hopper that is not locked
        ("chest_half", "u1"),
        ("other_half", "i1"),  # the direction in which it stands
        ("wool", "u1"),  # 1 + an index into COLOURS
        ("first_state", "u2"),  # of its block
        ("block", "u2"),  # equal for all states of one block
    ],
    align=True,
)

_FRICTION = {"ice": 0.98, "packed_ice": 0.98, "frosted_ice": 0.98, "blue_ice": 0.989}
_FRICTION["slime_block"] = 0.8
_SURFACES = {
    "slime_block": SLIME,
    "soul_sand": STICKY,
    "honey_block": STICKY,
    "ice": ICE,
    "frosted_ice": ICE,
    "water": OPEN_WATER,
    "bubble_column": OPEN_WATER,
    EDGE_BLOCK: EDGE,
}
_ALWAYS_WET = {"bubble_column", "kelp", "kelp_plant", "seagrass", "tall_seagrass"}
_SOLID_MEAN_SIDE = 0.729
_CLOCKWISE = ("north", "east", "south", "west")


@cache
def shape_boxes() -> NDArray[np.float64]:
    """The boxes of all shapes, one row each."""
    return np.array([box for shape in all_shapes() for box in shape], dtype=np.float64)


@cache
def state_shapes() -> NDArray[np.intp]:
    """For each state, an index into `all_shapes()`."""
    blocks = sorted(all_blocks().values(), key=lambda block: block.first)
    return np.array([shape for block in blocks for shape in block.shapes])


@cache
def traits() -> NDArray[Any]:
    blocks = sorted(all_blocks().values(), key=lambda block: block.first)
    table = _shape_traits()[state_shapes()]
    table["first_state"] = np.repeat(
        [one.first for one in blocks], [len(one.shapes) for one in blocks]
    )
    table["block"] = np.repeat(np.arange(len(blocks)), [len(block.shapes) for block in blocks])
    for block in blocks:
        _describe(block, table[block.first : block.states.stop])
    _describe_solidity(table)
    table["fluid_source"] = (table["amount"] == 8) & ~table["falling"]
    return table


def _shape_traits() -> NDArray[Any]:
    sizes = np.array([len(shape) for shape in all_shapes()])
    table = np.zeros(len(sizes), TRAIT)
    table["drag"] = _drag(0.6)
    table["boxes"] = sizes
    table["first_box"] = np.cumsum(sizes) - sizes
    table["full_cube"] = [shape == (FULL_CUBE,) for shape in all_shapes()]

    shaped = sizes > 0
    starts = table["first_box"][shaped]
    lows, highs = shape_boxes()[:, :3], shape_boxes()[:, 3:]
    low, high = np.minimum.reduceat(lows, starts), np.maximum.reduceat(highs, starts)
    sides = high - low
    table["solid"][shaped] = (sides[:, 1] >= 1) | (sides.mean(axis=1) >= _SOLID_MEAN_SIDE)
    table["overhangs"][shaped] = (low < 0).any(axis=1) | (high[:, ::2] > 1).any(axis=1)

    # A shape's boxes never overlap, so a face is full when their areas on it add up to 1.
    inside = np.clip(highs, 0, 1) - np.clip(lows, 0, 1)
    for bit, step in enumerate(STEPS):
        axis = int(np.flatnonzero(step)[0])
        on_face = highs[:, axis] >= 1 if step[axis] > 0 else lows[:, axis] <= 0
        areas = np.delete(inside, axis, axis=1).prod(axis=1) * on_face
        table["full_faces"][shaped] |= (np.add.reduceat(areas, starts) >= 1).astype("u1") << bit
    return table


def _describe(block: Block, rows: NDArray[Any]) -> None:
    name = block.name.removeprefix("minecraft:")
    if name in _FRICTION:
        rows["drag"] = _drag(_FRICTION[name])
    if name in _SURFACES or name.endswith("_bed"):
        rows["surface"] = _SURFACES.get(name, BED)
    if "facing" in block.properties:
        faces = [DIRECTIONS.index(word) for word in block.properties["facing"]]
        rows["facing"] = np.take(faces, _indexes(block, "facing"))
    if name == "hopper":
        rows["hopper"], rows["enabled"] = True, property_values(block, "enabled") == "true"
    if name.endswith("chest") and "type" in block.properties:
        _describe_chest(block, rows)
    if name.endswith("_wool"):
        rows["wool"] = 1 + COLOURS.index(name.removesuffix("_wool"))
    if name in ("water", "lava"):
        level = property_values(block, "level").astype(int)
        rows["fluid"] = WATER if name == "water" else LAVA
        rows["falling"] = level >= 8
        rows["amount"] = np.where(level >= 8, 8, 8 - level)
    elif name in _ALWAYS_WET or "waterlogged" in block.properties:
        wet = (
            slice(None) if name in _ALWAYS_WET else property_values(block, "waterlogged") == "true"
        )
        rows["fluid"][wet] = WATER
        rows["amount"][wet] = 8
        rows["stops_fluid"] = True


def _describe_solidity(table: NDArray[Any]) -> None:
    table["solid"][groups.states(groups.ALWAYS_SOLID)] = True
    table["solid"][groups.states(groups.NEVER_SOLID)] = False
    table["blocks_motion"] = table["solid"]
    table["blocks_motion"][groups.states("cobweb bamboo_sapling")] = False
    table["stops_fluid"] |= table["blocks_motion"]
    table["stops_fluid"][groups.states(groups.STOPS_FLUID)] = True
    table["stops_search"] = table["full_cube"]
    table["stops_search"][groups.states(f"{groups.CONTAINERS} composter")] = True
    table["stops_search"][groups.states("#does_not_block_hoppers")] = False


def _describe_chest(block: Block, rows: NDArray[Any]) -> None:
    sides = property_values(block, "type")
    rows["chest_half"] = np.select([sides == "right", sides == "left"], [FIRST_HALF, SECOND_HALF])
    turned = [
        _CLOCKWISE[(_CLOCKWISE.index(facing) + (1 if side == "left" else -1)) % 4]
        for facing, side in zip(property_values(block, "facing"), sides, strict=True)
    ]
    rows["other_half"] = [DIRECTIONS.index(word) for word in turned]


def _indexes(block: Block, key: str) -> NDArray[np.intp]:
    """For each of the block's states, the index of one property's value."""
    sizes = [len(values) for values in block.properties.values()]
    return np.unravel_index(np.arange(len(block.shapes)), sizes)[list(block.properties).index(key)]


def property_values(block: Block, key: str) -> NDArray[np.str_]:
    return np.array(block.properties[key])[_indexes(block, key)]


def _drag(friction: float) -> float:
    return float(np.float32(friction) * np.float32(0.98))
