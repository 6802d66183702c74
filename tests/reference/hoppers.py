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
            _feed(world, cell, [slot], faced, from_hopper=False)
        else:
            slot.count -= 1


def slots_at(world, cell):
    """The slots that a hopper sees there: both halves of a double chest, the right one first."""
    if cell not in world.containers:
        return None
    return [slot for half in _halves(world, cell) for slot in world.containers[half].slots]


def _halves(world, cell):
    block = world.terrain[cell]
    half = block.properties.get("type")
    if half in ("left", "right"):
        turn = 1 if half == "left" else -1
        beside = plus(cell, CLOCKWISE[(CLOCKWISE.index(block.facing) + turn) % 4])
        mate = world.terrain[beside]
        alike = mate.name == block.name and mate.facing == block.facing
        if alike and mate.properties["type"] not in (half, "single"):
            return [cell, beside] if half == "right" else [beside, cell]
    return [cell]


def _is_hopper(world, cell):
    return world.terrain[cell].name == "hopper"


def _counter_at(world, cell):
    halves = _halves(world, cell)
    return next((colour for at, colour in world.attached.items() if at in halves), None)


def _next_in_line(world, cell):
    below = [(x, y - 1, z) for x, y, z in _halves(world, cell)]
    found = {each for each in below if _is_hopper(world, each)}
    if _is_hopper(world, cell):
        found.add(plus(cell, world.terrain[cell].facing))
    return found & world.containers.keys()


def _never_fills(world, cell):
    if _is_hopper(world, cell) or _next_in_line(world, cell):
        return False
    reached, fresh = set(), world.attached.keys() & world.containers.keys()
    while fresh:
        reached |= fresh
        fresh = {after for each in fresh for after in _next_in_line(world, each)} - reached
    return not reached.isdisjoint(_halves(world, cell))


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
        return _count(world, cell, colour=world.terrain[faced].name.removesuffix("_wool"))
    return faced in world.containers and _feed(world, cell, own, faced, from_hopper=True)


def _feed(world, giver, source, faced, from_hopper):
    target = slots_at(world, faced)
    was_empty = not filled(target)
    moved = _move_one(world, giver, source, faced)
    if moved and was_empty and world.terrain[faced].name == "hopper":
        receiver = world.containers[faced]
        receiver.cooldown = COOLDOWN - (from_hopper and receiver.last_turn == world.now)
    return moved


def _count(world, cell, colour):
    stacks = filled(world.containers[cell].slots)
    for slot in stacks:
        for each in {colour, _counter_at(world, cell)} - {None}:
            world.counters[each][slot.kind.item] += slot.count
        world.booked[slot.kind.item, "stored"] += slot.count
        slot.count = 0
    return bool(stacks)


def _move_one(world, giver, source, receiver):
    """`source` is slots of the container in the cell `giver`."""
    for slot in filled(source):
        if not add_to_first(slots_at(world, receiver), slot.kind, 1):
            if not _never_fills(world, receiver):
                continue
            world.booked[slot.kind.item, "stored"] += 1
        slot.count -= 1
        if _is_hopper(world, giver) and (colour := _counter_at(world, giver)):
            world.counters[colour][slot.kind.item] += 1
        if not _is_hopper(world, receiver) and (colour := _counter_at(world, receiver)):
            world.counters[colour][slot.kind.item] += 1
        return True
    return False


def _pull(world, cell):
    own, above = world.containers[cell].slots, plus(cell, UP)
    if (source := slots_at(world, above)) is not None:
        return _move_one(world, above, source, cell)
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
