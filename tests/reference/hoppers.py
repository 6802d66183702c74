"""Containers, hoppers and counters."""

from dataclasses import dataclass

from tests.reference.arithmetic import plus
from tests.reference.geometry import CLOCKWISE, UP, Box
from tests.reference.slots import add_to_all, add_to_first, filled

COOLDOWN = 8
REACH = Box((0.0, 11 / 16, 0.0), (1.0, 2.0, 1.0))


@dataclass
class Container:
    slots: list
    cooldown: int = 0
    last_turn: int = -1


def tick(world):
    for cell, hopper in world.containers.items():
        if world.terrain[cell].name == "hopper":
            hopper.cooldown = max(hopper.cooldown - 1, 0)
            hopper.last_turn = world.now
            _work(world, cell, lambda cell=cell: _pull(world, cell))


def meet(world, cell, item):
    """An item is in the hopper's own cell."""
    if item.box.overlaps(REACH.moved(cell)):
        _work(world, cell, lambda: _collect(world, world.containers[cell].slots, item))


def fire_dropper(world, cell, luck):
    """`luck`, from 0 to 1, chooses the slot. A thrown item is for the caller to summon."""
    if stacks := filled(world.containers[cell].slots):
        slot = stacks[int(luck * len(stacks))]
        faced = plus(cell, world.terrain[cell].facing)
        if faced in world.containers:
            _feed(world, [slot], faced, from_hopper=False)
        else:
            slot.count -= 1


def slots_at(world, cell):
    """The slots that a hopper sees there: both halves of a double chest, the right one first."""
    if cell not in world.containers:
        return None
    block, own = world.terrain[cell], world.containers[cell].slots
    half = block.properties.get("type")
    if half in ("left", "right"):
        turn = 1 if half == "left" else -1
        beside = plus(cell, CLOCKWISE[(CLOCKWISE.index(block.facing) + turn) % 4])
        mate = world.terrain[beside]
        alike = mate.name == block.name and mate.facing == block.facing
        if alike and mate.properties["type"] not in (half, "single"):
            other = world.containers[beside].slots
            return own + other if half == "right" else other + own
    return own


def _work(world, cell, pull):
    hopper = world.containers[cell]
    if hopper.cooldown or world.terrain[cell].properties["enabled"] == "false":
        return
    pushed = _push(world, cell)
    full = all(slot.count and not slot.room_for(slot.kind) for slot in hopper.slots)
    pulled = not full and pull()
    if pushed or pulled:
        hopper.cooldown = COOLDOWN


def _push(world, cell):
    own = world.containers[cell].slots
    faced = plus(cell, world.terrain[cell].facing)
    if world.terrain[faced].name.endswith("_wool"):
        return _count(world, own, colour=world.terrain[faced].name.removesuffix("_wool"))
    return faced in world.containers and _feed(world, own, faced, from_hopper=True)


def _feed(world, source, faced, from_hopper):
    target = slots_at(world, faced)
    was_empty = not filled(target)
    moved = _move_one(source, target)
    if moved and was_empty and world.terrain[faced].name == "hopper":
        receiver = world.containers[faced]
        receiver.cooldown = COOLDOWN - (from_hopper and receiver.last_turn == world.now)
    return moved


def _count(world, slots, colour):
    stacks = filled(slots)
    for slot in stacks:
        world.counters[colour][slot.kind.item] += slot.count
        slot.count = 0
    return bool(stacks)


def _move_one(source, target):
    for slot in filled(source):
        if add_to_first(target, slot.kind, 1):
            slot.count -= 1
            return True
    return False


def _pull(world, cell):
    own, above = world.containers[cell].slots, plus(cell, UP)
    if (source := slots_at(world, above)) is not None:
        return _move_one(source, own)
    if world.terrain[above].full_cube:
        return False
    return any(_collect(world, own, item) for item in world.items_in(REACH.moved(cell)))


def _collect(world, slots, item):
    """Takes from one item, and returns whether that counts as working."""
    rules = world.rules
    if not rules["enable_clumping"]:
        world.take(item, add_to_all(slots, item.kind, item.count))
        return item.gone
    batch = rules["batch_hopper_siphoning"] and item.count >= rules["batch_siphon_min_threshold"]
    offered = min(item.count, rules["hopper_batch_size"]) if batch else 1
    taken = add_to_first(slots, item.kind, offered)
    world.take(item, taken)
    return taken > 0
