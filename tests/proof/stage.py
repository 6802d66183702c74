"""Seeded parts from which scenes are written."""

import random

from clumpsim.gamedata.blocks import find_block, properties_of, state_name
from clumpsim.gamedata.items import Kind

STONE, PEARL, SWORD = Kind.of("stone"), Kind.of("ender_pearl"), Kind.of("iron_sword")
FIREPROOF = Kind.of("netherite_ingot")
NAMED = Kind.of("stone", '{"minecraft:custom_name":"Rock"}')
OWNED = Kind.of("stone", target="Ann")
KINDS = (STONE, STONE, STONE, STONE, PEARL, PEARL, SWORD, FIREPROOF, NAMED, OWNED)

FLOORS = ("stone", "stone", "ice", "blue_ice", "slime_block", "soul_sand", "honey_block", None)
RULE_VALUES = {
    "enable_clumping": (True, False),
    "max_clump_size": (1, 2, 5, 64, 100, 9999, 2**31 - 1),
    "merge_radius": (1, 2, 3, 10),
    "merge_height": (0.0, 0.5, 1.0, 10.0),
    "partial_merge_timers": (True, False),
    "vanilla_cadence": (True, False),
    "merge_through_walls": (True, False),
    "despawn_ticks": (30, 100, 300, 6000, 2**31 - 1),
    "batch_hopper_siphoning": (True, False),
    "hopper_batch_size": (1, 16, 64),
    "batch_siphon_min_threshold": (1, 5, 64),
}
# Scenes reach 8 blocks from their corner: these straddle zero, section seams and far places.
CORNERS = (0, -3, -3, 13, -19, 1_000_000, -4_194_307, 16_777_213, -29_999_900)


class Stage:
    """Writes a script for `twins.play`. Places are given from a corner that stands on the floor."""

    def __init__(self, seed, size, floors=FLOORS, corners=CORNERS, height=64):
        self.random, self.size = random.Random(seed), size
        self.corner = (self.pick(corners), height, self.pick(corners))
        rules = {name: self.pick(each) for name, each in RULE_VALUES.items() if self.chance(0.3)}
        self.script = [("start", seed, self.pick(floors), rules)]

    def pick(self, choices):
        return self.random.choice(choices)

    def chance(self, probability):
        return self.random.random() < probability

    def step(self, *step):
        self.script.append(step)

    def at(self, place):
        return tuple(origin + offset for origin, offset in zip(self.corner, place, strict=True))

    def cell(self, heights=(0, 0, 0, 1, 1, 2)):
        return self.pick(range(self.size)), self.pick(heights), self.pick(range(self.size))

    def point(self, heights=(0, 0, 1, 2, 3)):
        """Often on a sixteenth, where boxes just touch, or a hair beside one."""
        x, y, z = self.cell(heights)
        return x + self._fraction(), y + self.pick((0.0, self._fraction())), z + self._fraction()

    def _fraction(self):
        if self.chance(0.5):
            return self.random.random()
        hair = self.pick((0, 0, 0, 0, 5e-8, -5e-8, 5e-6, -5e-6, 5e-4))
        return self.pick((2, 2, 4, 6, 8, 8, 10, 11, 14, 14)) / 16 + hair

    def motion(self, speeds):
        speed = self.pick(speeds)
        parts = (self.random.uniform(-speed, speed) for _ in range(3))
        return tuple(self.pick((part, part, part, 0.0, speed, -speed)) for part in parts)

    def any_state(self, name):
        """Any dry state of a block, unless the name already gives one."""
        if "[" in name:
            return name
        states = find_block(name).states
        dry = (each for each in states if properties_of(each).get("waterlogged") != "true")
        return state_name(self.pick(list(dry)))

    def fill(self, low, high, block, contents=None, strict=False):
        self.step("fill", self.at(low), self.at(high), block, contents, strict)

    def put(self, cell, block, contents=None, strict=False):
        self.fill(cell, cell, block, contents, strict)

    def litter(self, names, cells, heights=(-1, -1, 0, 0, 0, 1, 2), strict=False):
        for _ in range(cells):
            self.put(self.cell(heights), self.any_state(self.pick(names)), strict=strict)

    def basin(self, wall="stone", depth=3):
        self.fill((-1, -1, -1), (self.size, depth - 1, self.size), wall)
        self.fill((0, 0, 0), (self.size - 1, depth - 1, self.size - 1), "air")

    def summon(self, point=None, speeds=(0.0, 0.0, 0.003, 0.1, 0.4), kinds=KINDS, **fields):
        rare = {
            "age": self.pick((-32768, -6000, 17, 5900, 5990)),
            "pickup_delay": self.pick((1, 10, 40, 200, 32767)),
        }
        very_rare = {"no_gravity": True, "invulnerable": True, "on_ground": True, "health": 40}
        usual = {"count": self.pick((1, 1, 1, 2, 3, 8, 33, 63, 64, 100, 5000))}
        usual["motion"] = self.motion(speeds)
        usual |= {name: value for name, value in rare.items() if self.chance(0.2)}
        usual |= {name: value for name, value in very_rare.items() if self.chance(0.06)}
        self.step("summon", self.pick(kinds), self.at(point or self.point()), usual | fields)

    def crowd(self, entities, **how):
        for _ in range(entities):
            self.summon(**how)

    def stock(self, slots):
        """Contents for a container: empty, sparse, full, or a few items short of full."""
        share, short = self.pick(((0, 0), (0, 0), (0.3, 62), (1, 0), (1, 0), (1, 1)))
        kinds = {slot: self.pick((STONE, STONE, PEARL, SWORD, NAMED)) for slot in range(slots)}
        return {
            slot: (kind, max(1, kind.stack_size - short))
            for slot, kind in kinds.items()
            if self.chance(share)
        } or None

    def change_rule(self):
        name = self.pick(list(RULE_VALUES))
        self.step("rule", name, self.pick(RULE_VALUES[name]))

    def run(self, rounds, disturbances, waits=(1, 2, 5, 13, 45), leaps=True):
        """Lets time pass, by single ticks or in one call, with something happening in between."""
        usual = [self.change_rule, self.summon, lambda: self.step("restore")]
        for _ in range(rounds):
            self.step("leap" if leaps and self.chance(0.3) else "tick", self.pick(waits))
            for _ in range(self.pick((1, 1, 2, 3))):
                self.pick(usual + 2 * disturbances)()
            if self.chance(0.05):
                self.step("kill", self.pick((2, 3, 7)))
        self.step("tick", 6)
        return self.script
