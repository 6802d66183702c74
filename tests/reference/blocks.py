"""What a block state means to items and redstone, from its name, properties and shape."""

import itertools
from functools import cache, cached_property

from clumpsim.gamedata import tables
from clumpsim.gamedata.blocks import block_of, parse_state, properties_of, shape_of, state_of
from tests.reference.arithmetic import minus, single
from tests.reference.geometry import FACINGS, Box, X, Y, Z, axis_of, opposite

FRICTIONS = {"ice": 0.98, "packed_ice": 0.98, "frosted_ice": 0.98, "blue_ice": 0.989}
FRICTIONS["slime_block"] = 0.8
ALWAYS_WET = ("bubble_column", "kelp", "kelp_plant", "seagrass", "tall_seagrass")
SLOTS = {"hopper": 5, "dropper": 9, "dispenser": 9, "crafter": 9, "barrel": 27}
SLOTS |= {"furnace": 3, "smoker": 3, "blast_furnace": 3, "brewing_stand": 5}
SLOTS |= {"decorated_pot": 1, "jukebox": 1, "chiseled_bookshelf": 6}
OTHER_CONTAINERS = ("brewing_stand", "composter", "decorated_pot")  # that are no full cubes
SOLID = (
    *("turtle_egg", "moving_piston", "bamboo", "bamboo_sapling", "cobweb", "bell", "conduit"),
    *("amethyst_cluster", "dried_ghast", "sculk_vein", "pointed_dripstone", "sulfur_spike"),
)
SOLID_ENDINGS = (
    *("_sign", "_banner", "_pressure_plate", "_fence_gate", "cake", "shulker_box", "lantern"),
    *("_chain", "_amethyst_bud", "lightning_rod"),
)
NOT_SOLID = (
    *("snow", "powder_snow", "ladder", "scaffolding", "end_rod", "chorus_plant", "chorus_flower"),
    *("azalea", "flowering_azalea", "big_dripleaf"),
)
INSULATORS = (
    *("ice", "frosted_ice", "glowstone", "sea_lantern", "beacon", "tnt", "redstone_block"),
    *("observer", "piston", "sticky_piston", "chorus_flower", "clumpsim:edge"),
)
SOURCES = (
    *("redstone_block", "redstone_wire", "redstone_torch", "redstone_wall_torch", "repeater"),
    *("comparator", "observer", "lever", "tripwire_hook", "detector_rail", "trapped_chest"),
    *("jukebox", "target", "daylight_detector", "lectern", "sculk_sensor"),
    "calibrated_sculk_sensor",
)


class Block:
    def __init__(self, state):
        self.state = state
        self.name = block_of(state).name.removeprefix("minecraft:")
        self.properties = properties_of(state)
        self.boxes = [Box(box[:3], box[3:]) for box in shape_of(state)]
        self.full_cube = self.boxes == [Box((0, 0, 0), (1, 1, 1))]
        self.friction = single(FRICTIONS.get(self.name, 0.6))
        self.facing = FACINGS.get(self.properties.get("facing"))

        self.fluid, level = None, 0
        if self.name in ("water", "lava"):
            self.fluid, level = self.name, int(self.properties["level"])
        elif self.name in ALWAYS_WET or self.properties.get("waterlogged") == "true":
            self.fluid = "water"
        self.source = self.fluid is not None and level == 0
        self.falling = level >= 8
        self.amount = 8 if self.falling else 8 - level
        self.own_height = single(self.amount / 9)

    def __repr__(self):
        return f"{self.name}{self.properties}"

    def __getitem__(self, name):
        return self.properties[name]

    def has(self, name):
        return self.properties.get(name) == "true"

    def having(self, **properties):
        """The same block with some other properties. Equal states are one object."""
        texts = {name: str(value).lower() for name, value in properties.items()}
        return numbered(state_of(self.name, self.properties | texts))

    def tagged(self, *tags):
        return any(self.name in _members(tag) for tag in tags)

    @cached_property
    def conducts(self):
        if self.name in INSULATORS or self.name.endswith(("glass", "leaves", "_bulb", "_grate")):
            return False
        return self.full_cube or self.name in ("soul_sand", "mud")

    @cached_property
    def is_source(self):
        """Of redstone power."""
        return self.name in SOURCES or self.tagged("buttons", "pressure_plates", "lightning_rods")

    @property
    def is_diode(self):
        return self.name in ("repeater", "comparator")

    @property
    def is_skull(self):
        return self.name.endswith(("_skull", "_head")) and self.name != "piston_head"

    @cached_property
    def solid(self):
        dead_coral = self.name.startswith("dead_") and "coral" in self.name
        if self.name in SOLID or self.name.endswith(SOLID_ENDINGS) or dead_coral:
            return True
        if not self.boxes or self.name in NOT_SOLID:
            return False
        low = [min(box.low[axis] for box in self.boxes) for axis in (X, Y, Z)]
        high = [max(box.high[axis] for box in self.boxes) for axis in (X, Y, Z)]
        sides = minus(high, low)
        return sides[Y] >= 1 or sum(sides) / 3 >= 0.729

    @cached_property
    def blocks_motion(self):
        return self.solid and self.name not in ("cobweb", "bamboo_sapling")

    @cached_property
    def stops_search(self):
        """That of a hopper under it. A container with slots is not searched through either."""
        if self.name in ("beehive", "bee_nest"):
            return False
        holds_items = self.name in OTHER_CONTAINERS or self.name.endswith("_shelf")
        return self.full_cube or holds_items

    @cached_property
    def stops_fluid(self):
        return (
            self.blocks_motion
            or "waterlogged" in self.properties
            or self.name.endswith(("_door", "_portal"))
            or self.name in ("sugar_cane", "end_gateway", "structure_void", *ALWAYS_WET)
        )

    @cached_property
    def slots(self):
        if self.name.endswith(("chest", "shulker_box")) and self.name != "ender_chest":
            return 27
        return 3 if self.tagged("wooden_shelves") else SLOTS.get(self.name, 0)

    def has_full_face(self, direction):
        return _has_full_face(self, direction)


@cache
def _has_full_face(block, direction):
    return all(_covered_points(block, direction))


@cache
def shut_together(near, beyond, direction):
    """Whether two neighbours' shapes cover the face between them."""
    sides = _covered_points(near, direction), _covered_points(beyond, opposite(direction))
    return all(map(any, zip(*sides, strict=True)))


@cache
def _covered_points(block, direction):
    """For a grid of points just inside that face, whether each lies in the shape."""
    axis = axis_of(direction)
    grid = [[(step + 0.5) / 32 for step in range(32)]] * 3
    grid[axis] = [0.999 if direction[axis] > 0 else 0.001]
    return [
        any(box.overlaps(Box(point, point)) for box in block.boxes)
        for point in itertools.product(*grid)
    ]


@cache
def _members(tag):
    return set(tables()["block_tags"][tag])


@cache
def numbered(state):
    return Block(state)


@cache
def named(text):
    return numbered(parse_state(text))


AIR = named("air")
