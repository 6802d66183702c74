"""Scenes of redstone: parts thrown together densely enough that they drive one another."""

from clumpsim.gamedata.blocks import EDGE_BLOCK, all_blocks
from tests.proof.stage import PEARL, STONE, Stage
from tests.reference.arithmetic import plus, times
from tests.reference.blocks import named
from tests.reference.geometry import CLOCKWISE, DOWN, FACINGS, UP, opposite
from tests.reference.redstone.orders import SIDE_NAMES
from tests.reference.redstone.support import support_side

WIRING = (
    *("redstone_wire",) * 7,
    *("repeater", "repeater", "comparator", "comparator", "redstone_torch", "redstone_wall_torch"),
    *("observer", "observer", "stone", "glass", "stone_slab", "redstone_block", "redstone_lamp"),
)
SWITCHES = ("lever", "lever", "stone_button", "oak_button")
RECEIVERS = (
    *("oak_door", "iron_door", "oak_trapdoor", "iron_trapdoor", "oak_fence_gate", "note_block"),
    *("redstone_lamp", "copper_bulb", "skeleton_skull", "bell", "target", "observer"),
)
MACHINERY = (
    *("piston", "sticky_piston", "sticky_piston", "sticky_piston", "observer", "observer"),
    *("slime_block", "slime_block", "honey_block", "redstone_block", "redstone_block", "stone"),
)
CARGO = (
    *("obsidian", "white_glazed_terracotta", "oak_leaves", "oak_log", "rail", "powered_rail"),
    *("redstone_wire", "redstone_torch", "white_carpet", "oak_door", "note_block", "oak_fence"),
    *("repeater", "hopper", "melon", "copper_bulb", "oak_trapdoor", "oak_slab[waterlogged=true]"),
)
RAILS = ("rail", "rail", "powered_rail", "powered_rail", "powered_rail", "activator_rail")
SHAPED = (
    *("oak_leaves", "oak_leaves", "oak_log", "scaffolding", "scaffolding", "cobblestone_wall"),
    *("cobblestone_wall", "oak_fence", "nether_brick_fence", "glass_pane", "iron_bars", "stone"),
    *("oak_fence_gate", "oak_trapdoor", "torch", "ladder", "oak_sign", "cactus", "observer"),
)
PLATES = (
    *("oak_pressure_plate", "stone_pressure_plate", "light_weighted_pressure_plate"),
    *("heavy_weighted_pressure_plate", "tripwire"),
)
STORAGE = ("hopper", "hopper", "hopper", "dropper", "dropper", "dispenser", "barrel", "chest")
STANDING = ("redstone_wire", "repeater", "comparator", "ladder", "cactus", "tripwire_hook", "lever")
STANDING_ENDINGS = ("torch", "rail", "_button", "_plate", "_door", "_carpet", "_sign")
CLICKED = ("lever", "button", "door", "gate", "note_block", "repeater", "comparator")


class Bench(Stage):
    def __init__(self, seed, size, heights=(0, 0, 0, 1, 1, 2)):
        super().__init__(seed, size, floors=["stone"])
        # The order of dust's updates depends on all three coordinates.
        self.corner = plus(self.corner, (self.pick(range(16)), 0, self.pick(range(16))))
        self.heights, self.clickable, self.powered = heights, [], []

    def spot(self):
        return self.cell(self.heights)

    def part(self, names, cell=None):
        """One of them in any state, mostly with what it needs to stay."""
        cell, name = cell or self.spot(), self.pick(names)
        state = self.any_state(name)
        if name.endswith("piston") and self.chance(0.9):
            state = state.replace("extended=true", "extended=false")
        if name.endswith("_door"):
            state = state.replace("half=upper", "half=lower")
        block = named(state)
        if (name in STANDING or name.endswith(STANDING_ENDINGS)) and self.chance(0.9):
            holder = self.pick(("stone", "stone", "stone", "glass", "slime_block", "observer"))
            self.put(plus(cell, support_side(block)), holder)
        if name.endswith("_door"):
            self.put(plus(cell, UP), state.replace("half=lower", "half=upper"), strict=True)
        if block.slots:
            self.put(cell, state, self.stock(block.slots))
        elif self.chance(0.3):
            self.step("command_fill", self.at(cell), self.at(cell), self.pick((name, state)))
        else:
            self.step("write", self.at(cell), state)
        if name.endswith(CLICKED):
            self.clickable.append(cell)

    def parts(self, names, count):
        for _ in range(count):
            self.part(names)

    def clock(self):
        """Two observers that watch each other."""
        cell, side = self.spot(), self.pick(CLOCKWISE)
        self.put(cell, f"observer[facing={SIDE_NAMES[side]}]")
        self.put(plus(cell, side), f"observer[facing={SIDE_NAMES[opposite(side)]}]")

    def click(self):
        if self.clickable:
            self.step("use", self.at(self.pick(self.clickable)))

    def toggle_power(self):
        if self.powered and self.chance(0.5):
            self.step("write", self.at(self.powered.pop(0)), "air")
        else:
            self.powered.append(self.spot())
            self.put(self.powered[-1], "redstone_block")

    def fill_a_row(self, names):
        cell = self.spot()
        end = plus(cell, self.pick(((2, 0, 0), (0, 0, 2), (0, 1, 0), (1, 0, 1))))
        self.step("command_fill", self.at(cell), self.at(end), self.pick(("air", *names)))

    def drive(self, names, more=(), rounds=12, waits=(1, 1, 2, 3, 5, 9, 22)):
        changes = [self.click, self.click, self.toggle_power, self.toggle_power, *more]
        changes += [lambda: self.part(names), lambda: self.fill_a_row(names)]
        return self.run(rounds, changes, waits)


def wiring(seed):
    bench = Bench(seed, size=5)
    bench.parts(WIRING + SWITCHES, 55)
    bench.clock()
    return bench.drive(WIRING)


def flat_wiring(seed):
    """On one level, diodes feed, lock and subtract from one another far more often."""
    bench = Bench(seed, size=5, heights=[0])
    bench.parts(WIRING + ("repeater", "comparator") * 4, 45)
    bench.clock()
    return bench.drive(WIRING)


def receivers(seed):
    bench = Bench(seed, size=4)
    bench.parts(RECEIVERS * 2 + WIRING + SWITCHES, 40)
    bench.clock()
    return bench.drive(RECEIVERS)


def pistons(seed):
    bench = Bench(seed, size=5, heights=(0, 1, 2, 3))
    bench.parts(MACHINERY * 4 + CARGO + SWITCHES, 40)
    bench.clock()
    return bench.drive(MACHINERY, [lambda: bench.step("restore")], waits=(1, 1, 1, 2, 3, 12))


def sticky_loads(seed):
    """One piston under pulses of every length, with a lump of slime and honey near its limit."""
    bench = Bench(seed, size=3, heights=(3, 4, 5))
    facing = bench.pick(list(FACINGS.values()))
    front = plus((1, 4, 1), times(facing, -1))
    piston = plus(front, opposite(facing))
    battery = plus(piston, opposite(facing))
    lump = ("slime_block",) * 5 + ("honey_block", "stone", "observer", "redstone_block", "piston")
    bench.parts(lump, bench.pick((6, 10, 16)))
    bench.parts(CARGO, 2)
    bench.put(front, bench.pick(("slime_block", "slime_block", "honey_block")))
    bench.put(piston, f"sticky_piston[facing={SIDE_NAMES[facing]}]")
    for block in ("redstone_block", "air") * 4:
        bench.put(battery, block)
        bench.step(bench.pick(("tick", "tick", "leap")), bench.pick((1, 1, 2, 3, 4, 6)))
        if bench.chance(0.4):
            bench.step("restore")
    return bench.script


def any_cargo(seed):
    """Any block, as a load, as a support and as what a comparator reads."""
    bench = Bench(seed, size=5, heights=[0])
    names = [name for name in all_blocks() if name != EDGE_BLOCK]
    for z in range(0, 12, 3):
        for cell in ((1, 0, z), (2, 0, z), (1, 1, z)):
            name = bench.pick(names if cell[1] == 0 else (*STANDING, "torch", "rail", "air"))
            bench.step("write", bench.at(cell), bench.any_state(name))
        bench.put((1, 0, z + 1), "comparator[facing=north]")
        bench.put((0, 0, z), "sticky_piston[facing=east]")
    for block in ("redstone_block", "air"):
        bench.fill((-1, 0, 0), (-1, 0, 9), block)
        bench.step("tick", bench.pick((1, 2, 3, 5)))
    bench.step("tick", 4)
    return bench.script


def rails(seed):
    bench = Bench(seed, size=4, heights=(0, 0, 0, 1))
    names = (*RAILS * 3, "detector_rail", "observer", "lever", "sticky_piston")
    bench.parts(names, 26)
    return bench.drive(names, waits=(1, 2, 5))


def shapes(seed):
    bench = Bench(seed, size=4)
    bench.parts(SHAPED, 45)
    return bench.drive(SHAPED, [lambda: bench.put(bench.spot(), "air")])


def plates_and_string(seed):
    bench = Bench(seed, size=5, heights=[0])
    bench.parts(PLATES * 4 + WIRING, 25)
    for x, facing in ((0, "east"), (4, "west")):
        bench.put((x - FACINGS[facing][0], 0, 2), "stone")
        bench.put((x, 0, 2), f"tripwire_hook[facing={facing}]")
    for x in (1, 2, 3):
        bench.put((x, 0, 2), "tripwire")
    bench.crowd(10)
    more = [lambda: bench.crowd(3), lambda: bench.step("kill", 1)]
    return bench.drive(PLATES, more, rounds=9, waits=(1, 3, 10, 21, 60))


def storage(seed):
    """Comparators on containers, which lock hoppers and fire droppers in their turn."""
    bench = Bench(seed, size=4, heights=(0, 1, 1, 2))

    def gauge():
        cell, side = bench.spot(), bench.pick(CLOCKWISE)
        bench.part(STORAGE, plus(cell, side))
        for steps, block in enumerate((f"comparator[facing={SIDE_NAMES[side]}]", "redstone_wire")):
            place = plus(cell, times(side, -steps))
            bench.put(plus(place, DOWN), bench.pick(("stone", "hopper")))
            bench.put(place, block)

    bench.parts(STORAGE * 4 + WIRING, 24)
    for _ in range(4):
        gauge()
    bench.clock()
    bench.crowd(6, kinds=(STONE, PEARL))
    return bench.drive(WIRING, [gauge], rounds=8, waits=(1, 3, 9, 20, 70))


def pasted(seed):
    bench = Bench(seed, size=4)
    names = WIRING + MACHINERY + RECEIVERS + RAILS + SHAPED + STORAGE[:4]
    pieces = {(x, 0, z): "stone" for x in range(4) for z in range(4)}
    pieces |= {bench.cell((1, 1, 1, 2)): bench.any_state(bench.pick(names)) for _ in range(30)}

    def data(block):
        if block.name == "comparator":
            return {"output_level": bench.pick((0, 1, 15))}
        return {"contents": bench.stock(block.slots)} if block.slots else None

    placed = [(bench.at(cell), state, data(named(state))) for cell, state in pieces.items()]
    bench.step("paste", placed, bench.pick(("saved", "quiet", "paste", "paste")))
    return bench.drive(WIRING, rounds=3)


CIRCUIT_SCENES = (
    *(wiring, flat_wiring, receivers, pistons, sticky_loads, rails, shapes, plates_and_string),
    *(any_cargo, storage, pasted),
)
