"""What the cells that an item touches do to it."""

from tests.reference import hoppers
from tests.reference.arithmetic import ZERO, plus, single
from tests.reference.geometry import UP, X, Y, Z

MARGIN = single(1e-5)
ACT_IN_PASSING = ("cobweb", "fire", "soul_fire", "lava")
HEAT = {"fire": (1, 160), "soul_fire": (2, 160), "lava": (4, 300)}  # damage, ticks of burning


def act(world, item, start, legs):
    """The item came from the box `start` by `legs`, a step along each axis in turn."""
    touched_lava = False
    cells = _acting_cells(world.terrain, start, legs, item.box)
    # Hoppers come last: none saves an item that is destroyed in the same tick.
    for cell in sorted(cells, key=lambda cell: world.terrain[cell].name == "hopper"):
        block = world.terrain[cell]
        if item.gone or (block.name == "lava" and touched_lava):
            continue
        if block.name == "cobweb":
            item.in_cobweb = True
        elif block.name == "bubble_column":
            _bubble(item, block, above=world.terrain[plus(cell, UP)])
        elif block.name == "hopper":
            hoppers.meet(world, cell, item)
        elif block.name == "cactus":
            _hurt(world, item, 1)
        elif block.name in HEAT and not item.kind.fireproof and not item.invulnerable:
            damage, burning_ticks = HEAT[block.name]
            touched_lava |= block.name == "lava"
            item.fire = max(item.fire, burning_ticks)
            _hurt(world, item, damage)
        else:
            world.tell("touched", cell, block, item.box)


def burn(world, item, depths):
    if item.fire > 0:
        if item.fire % 20 == 0 and "lava" not in depths and not item.kind.fireproof:
            _hurt(world, item, 1)
        item.fire -= 1


def _acting_cells(terrain, start, legs, end):
    final = end.shrunk(MARGIN).cells()
    seen = {*start.shrunk(MARGIN).cells(), *final}
    passed, travelled = [], ZERO
    for leg in legs:
        for cell in start.moved(travelled).stretched(leg).shrunk(MARGIN).cells():
            if cell not in seen and terrain[cell].name in ACT_IN_PASSING:
                seen.add(cell)
                passed.append(cell)
        travelled = plus(travelled, leg)
    final.sort(key=lambda cell: [-cell[a] if travelled[a] < 0 else cell[a] for a in (X, Y, Z)])
    return passed + final


def _bubble(item, column, above):
    top = above.fluid is None and not above.boxes
    vy = item.velocity[Y]
    if column.properties["drag"] == "true":
        item.velocity[Y] = max(-0.9 if top else -0.3, vy - 0.03)
    else:
        item.velocity[Y] = min(1.8, vy + 0.1) if top else min(0.7, vy + 0.06)


def _hurt(world, item, damage):
    if not item.invulnerable:
        item.health -= damage
        if item.health <= 0:
            world.remove(item, "destroyed")
