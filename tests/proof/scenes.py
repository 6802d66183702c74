"""Scenes, each a function from a seed to a script, aimed where a fast engine could go wrong."""

from clumpsim.core.limits import BORDER
from clumpsim.gamedata.blocks import all_blocks
from tests.proof.stage import FLOORS, KINDS, NAMED, PEARL, STONE, SWORD, Stage
from tests.reference.blocks import named
from tests.reference.geometry import cells_between

SURFACES = (
    *("stone", "air", "air", "ice", "blue_ice", "packed_ice", "slime_block", "soul_sand"),
    *("honey_block", "red_bed", "cobweb"),
)
ODD_SHAPES = (
    *SURFACES,
    *("oak_fence", "cobblestone_wall", "oak_fence_gate", "stone_slab", "oak_stairs", "snow"),
    *("piston_head", "white_carpet", "iron_bars", "oak_trapdoor", "cauldron", "anvil", "ladder"),
)
HAZARDS = ("fire", "soul_fire", "cactus", "cobweb", "air", "stone")
RIVERBED = ("stone", "air", "air", "air", "stone_slab", "oak_sign", "white_carpet", "ice", "ladder")
SIDEWAYS = ("north", "south", "west", "east")
LONG_WAITS = (3, 30, 41, 90, 160)


def open_ground(seed):
    """Nothing but the floor, until something is put in the way."""
    stage = Stage(seed, size=8, floors=FLOORS[:-1])
    stage.crowd(10, speeds=(0.0, 0.004, 0.2, 1.0, 3.0))
    stage.step("scatter", [STONE, PEARL], 6, stage.at((0, 0, 0)), stage.at((8, 2, 8)), 0.3)
    return stage.run(6, [lambda: stage.litter(SURFACES, 3, heights=(-1, -1, 0))])


def odd_shapes(seed):
    stage = Stage(seed, size=4)
    stage.litter(ODD_SHAPES, 28)
    stage.crowd(14)
    return stage.run(6, [lambda: stage.litter(ODD_SHAPES, 4), stage.summon])


def any_block(seed):
    stage = Stage(seed, size=4)
    names = [name for name in all_blocks() if not named(name).fluid and name != "clumpsim:edge"]
    stage.litter(names, 40, strict=True)
    stage.crowd(14)
    return stage.run(4, [lambda: stage.litter(names, 6, strict=True)])


def fast_items(seed):
    stage = Stage(seed, size=8)
    stage.basin(stage.pick(("stone", "slime_block", "oak_fence", "cobweb")), depth=5)
    stage.litter(ODD_SHAPES + HAZARDS, 60, heights=range(5))
    stage.crowd(12, speeds=(1.0, 3.0, 10.0))
    return stage.run(5, [lambda: stage.crowd(3, speeds=(2.0, 10.0))], waits=(1, 3, 9))


def border(seed):
    stage = Stage(seed, size=4, corners=(-BORDER, BORDER - 4))
    stage.litter(ODD_SHAPES, 8)
    stage.crowd(10, speeds=(0.1, 1.0, 10.0))
    return stage.run(4, [lambda: stage.litter(("water[level=0]", "air"), 1)], waits=(1, 5, 20))


def top_and_bottom(seed):
    stage = Stage(seed, size=3, floors=[None], height=(-64, 317)[seed % 2])
    stage.litter((*ODD_SHAPES, "water[level=0]")[: -(seed % 2) or None], 8, heights=(0, 1, 2))
    stage.crowd(10, speeds=(0.0, 0.3, 3.0))
    return stage.run(4, [stage.summon], waits=(5, 20, 45))


def crowded_pile(seed):
    stage = Stage(seed, size=2 + seed % 4, floors=("stone", "ice"))
    stage.litter(("glass_pane", "stone_slab", "stone"), 3, heights=[0])
    stage.crowd(45, kinds=(STONE, STONE, STONE, PEARL))
    return stage.run(6, [stage.change_rule, lambda: stage.crowd(10, kinds=[STONE])])


def multitude(seed):
    """Most cannot merge, which spares the reference its search."""
    stage = Stage(seed, size=24, floors=["ice"])
    stage.litter(ODD_SHAPES, 60)
    for _ in range(110):
        stage.crowd(19, pickup_delay=32767)
        stage.crowd(1, kinds=[STONE])
    return stage.run(2, [stage.change_rule], waits=[2])


def long_rests(seed):
    """Items lie until they sleep; then their ground, neighbours or rules change."""
    stage = Stage(seed, size=5, floors=FLOORS[:-1])
    stage.litter(ODD_SHAPES, 8)
    for _ in range(9):
        stage.summon(stage.point([0]), speeds=(0.0, 0.05), kinds=(STONE, STONE, NAMED))
    disturbances = [
        stage.change_rule,
        lambda: stage.summon(kinds=[STONE]),
        lambda: stage.litter(ODD_SHAPES + HAZARDS, 6),
        lambda: stage.fill((0, -1, 0), (4, -1, 4), stage.any_state(stage.pick(SURFACES))),
        lambda: stage.fill((0, 0, 0), (4, 2, 4), "air"),
    ]
    return stage.run(6, disturbances, waits=LONG_WAITS)


def currents(seed):
    """Any fluid states side by side, placed so that they do not spread."""
    stage = Stage(seed, size=4)
    stage.basin(stage.pick(("stone", "ice", "oak_stairs")))
    fluids = ("water",) * 8 + ("bubble_column", "stone_slab[waterlogged=true]")
    fluids = stage.pick((fluids, fluids, ("lava",) * 6, (*fluids, "lava", "lava")))
    stage.litter(fluids + RIVERBED[2:], 45, heights=(0, 0, 1, 2), strict=True)
    stage.crowd(10)
    changes = [lambda: stage.litter(fluids + RIVERBED, 5, heights=(0, 1), strict=True)]
    return stage.run(5, changes)


def spreading(seed):
    stage = Stage(seed, size=6)
    stage.basin(depth=5)
    stage.fill((0, 0, 0), (5, 0, 5), stage.pick(("stone", "stone", "air")))
    stage.litter(RIVERBED, 20, heights=(0, 0, 1, 1, 2))
    sources = stage.pick((["water"], ["water"], ["lava"], ["water", "lava"]))
    sources = [f"{fluid}[level=0]" for fluid in sources]
    stage.litter(sources, 3, heights=(1, 1, 2))
    stage.crowd(4)
    changes = [
        lambda: stage.litter(sources, 1, heights=(0, 1, 2)),
        lambda: stage.litter(RIVERBED, 4, heights=(0, 1, 2)),
        lambda: stage.fill(stage.cell([1]), (5, 2, 5), "air"),
    ]
    return stage.run(6, changes, waits=(2, 5, 13, 31, 64))


def floods(seed):
    """Whole boxes of water, lava, rock and waterlogged blocks, placed into one another."""
    stage = Stage(seed, size=5)
    stage.basin(depth=4)
    blocks = ("water", "water", "water[level=3]", "lava", "lava[level=2]", "air", "air", "stone")
    leaky = [f"oak_stairs[facing={side},waterlogged=true]" for side in SIDEWAYS]
    leaky += [f"stone_slab[type={half},waterlogged=true]" for half in ("top", "bottom")]

    def flood():
        corners = stage.cell(range(4)), stage.cell(range(4))
        stage.fill(tuple(map(min, *corners)), tuple(map(max, *corners)), stage.pick(blocks))

    def leak():
        stage.litter((*leaky, "soul_sand"), 2, heights=(0, 1, 2))

    leak()
    flood()
    stage.crowd(3)
    return stage.run(7, [flood, flood, leak], waits=(1, 4, 5, 11, 31))


def bubble_columns(seed):
    stage = Stage(seed, size=2)
    stage.basin(depth=5)
    bases = ("soul_sand", "soul_sand", "magma_block", "stone")
    stage.litter(bases, 3, heights=[-1])
    stage.fill((0, 0, 0), (1, 3, 1), "water")
    stage.crowd(5)
    changes = [
        lambda: stage.litter(bases, 1, heights=(-1, -1, -1, 1)),
        lambda: stage.litter(("water[level=0]", "air"), 1, heights=range(5)),
    ]
    return stage.run(5, changes, waits=(3, 19, 21, 45))


def damage(seed):
    stage = Stage(seed, size=4)
    stage.basin()
    harms = (*HAZARDS, "lava", "water")
    stage.litter(harms, 12, heights=(0, 0, 1), strict=True)
    for _ in range(12):
        stage.summon(health=stage.pick((5, 5, 30, 200)), fire=stage.pick((0, 0, 0, 21, 160)))
    changes = [
        lambda: stage.litter(harms, 3, heights=(0, 1), strict=True),
        lambda: stage.fill((0, 0, 0), (3, 1, 3), "air", strict=True),
    ]
    return stage.run(5, changes, waits=(1, 5, 21, 70))


def _hopper(stage, cell, contents=None):
    facing = stage.pick(("down", "down", *SIDEWAYS))
    # Placed without updates, it stays locked until a neighbour changes.
    enabled, strict = stage.pick([("true", False)] * 3 + [("false", True)])
    stage.put(cell, f"hopper[facing={facing},enabled={enabled}]", contents, strict)


def _plumbing(stage):
    x, y, z = cell = stage.cell((-1, 0, 0, 1))
    name = stage.pick(("hopper",) * 7 + ("barrel", "dropper", "chest", "red_wool", "stone", "air"))
    if name == "hopper":
        _hopper(stage, cell, stage.stock(5))
    elif name == "chest":
        stage.put(cell, "chest[facing=north,type=left]", stage.stock(27))
        stage.put((x + 1, y, z), "chest[facing=north,type=right]", stage.stock(27))
    else:
        stage.put(cell, stage.any_state(name), stage.stock(named(name).slots))


def hopper_tangle(seed):
    stage = Stage(seed, size=3)
    for _ in range(18):
        _plumbing(stage)
    stage.crowd(10)

    def fire_droppers():
        stage.put(stage.cell([1]), stage.any_state("dropper"), {2: (STONE, 3), 7: (PEARL, 1)})
        for cell in cells_between(stage.at((0, -1, 0)), stage.at((2, 1, 2))):
            stage.step("dropper", cell)

    changes = [
        lambda: _plumbing(stage),
        lambda: _hopper(stage, stage.cell((0, 1))),
        lambda: stage.step("destroy", stage.at(stage.cell((0, 1)))),
        stage.summon,
        fire_droppers,
    ]
    return stage.run(7, changes)


def counted_lines(seed):
    """Counters at any container, while the lines behind them are cut, turned and filled up."""
    stage = Stage(seed, size=3)
    for _ in range(22):
        _plumbing(stage)
    stage.crowd(6)

    def attach():
        stage.step("counter", stage.at(stage.cell((-1, 0, 1))), stage.pick(("red", "blue", "cyan")))

    def fill_storage():
        x, y, z = stage.cell((-1, 0))
        full = dict.fromkeys(range(27), (SWORD, 1))
        stage.put((x, y, z), "chest[facing=north,type=left]", full)
        if stage.chance(0.6):
            stage.put((x + 1, y, z), "chest[facing=north,type=right]", full)

    def fire_dropper():
        stage.put(cell := stage.cell([0, 1]), stage.any_state("dropper"), {2: (STONE, 3)})
        stage.step("dropper", stage.at(cell))

    for change in (fill_storage, fill_storage, *[attach] * 5):
        change()
    changes = [attach, fill_storage, fire_dropper, lambda: _plumbing(stage)]
    return stage.run(7, [*changes, lambda: _hopper(stage, stage.cell((0, 1)))])


def hopper_line(seed):
    """A chain that jams, with items lying in its bowls and on its rims, and then is freed."""
    stage = Stage(seed, size=4, floors=["stone"])

    def link(x, contents=None):
        enabled, strict = stage.pick([("true", False)] * 2 + [("false", True)])
        stage.put((x, 0, 0), f"hopper[facing=east,enabled={enabled}]", contents, strict)

    def end():
        name = stage.pick(("stone", "dropper", "dropper", "barrel", "lime_wool"))
        stage.put((4, 0, 0), name, stage.stock(named(name).slots))

    def drop():
        x = stage.pick(range(4)) + stage.pick((0.5, 0.5, 0.3, 0.0, 0.1))
        stage.summon((x, stage.pick((0.6875, 1.0, 1.5, 2.2)), 0.5), speeds=(0.0, 0.0, 0.05))

    def lid():
        name = stage.pick(("air", "air", "stone", "stone_slab", "white_carpet", "barrel"))
        stage.put((stage.pick(range(4)), 1, 0), name, stage.stock(named(name).slots))

    for x in stage.random.sample(range(4), 4):
        link(x, stage.stock(5))
    end()
    for _ in range(7):
        drop()
    changes = [end, drop, lid, lambda: link(stage.pick(range(4)))]
    return stage.run(7, changes, waits=LONG_WAITS)


def players(seed):
    stage = Stage(seed, size=7, floors=("stone", "ice"))
    stage.basin()
    stage.crowd(12)
    stage.step("source", stage.pick(KINDS[:-1]), 9000, stage.at((0, 1, 0)), stage.at((7, 2, 7)))
    names = ("Ann", "Bo")
    for name in names:
        x, y, z = stage.at(stage.cell([0]))
        stage.step("player", name, f"spawn at {x} {y} {z}")
    actions = ("move forward", "stop", "jump", "magnet on", "magnet on", "magnet off", "look 70 0")
    actions += ("drop all",)
    changes = [
        lambda: stage.step("player", stage.pick(names), stage.pick(actions)),
        lambda: stage.step("player", stage.pick(names), stage.pick(actions)),
        lambda: stage.crowd(3),
    ]
    return stage.run(7, changes, leaps=False)


def waiting_players(seed):
    """Players stand still, soon with full pockets, while the delays of resting items run out."""
    stage = Stage(seed, size=4, floors=["stone"])
    stage.basin()

    def spawn(name):
        x, y, z = stage.at(stage.cell([0]))
        stage.step("player", name, f"spawn at {x} {y} {z}")

    def drop():
        stage.summon(stage.point([0]), pickup_delay=stage.pick((0, 7, 40, 100, 250)))

    for _ in range(6):
        drop()
    stage.step("tick", 30)
    spawn("Bo")
    spawn("Ann")
    actions = ("drop all", "drop all", "magnet on", "magnet off", "magnet off")
    changes = [drop, lambda: stage.step("player", "Ann", stage.pick(actions))]
    return stage.run(5, changes, waits=LONG_WAITS[:-1])


SCENES = (
    *(open_ground, odd_shapes, any_block, fast_items, border, top_and_bottom, crowded_pile),
    *(long_rests, currents, spreading, floods, bubble_columns, damage, hopper_tangle),
    *(hopper_line, counted_lines, players, waiting_players),
)
