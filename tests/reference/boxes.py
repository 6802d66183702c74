"""The items inside shulker boxes and bundles."""

from collections import Counter
from functools import cache

from clumpsim.gamedata.items import Kind
from clumpsim.nbt import snbt
from clumpsim.nbt.stacks import read_stack
from tests.reference.slots import contents


@cache  # parsing it in every tick would take a third of the proofs' time
def component(kind, name):
    return snbt.read(kind.components or "{}").value.get(f"minecraft:{name}")


def stacks(kind):
    """By slot."""
    if bundled := component(kind, "bundle_contents"):
        return {slot: read_stack(each, "a stack") for slot, each in enumerate(bundled.value)}
    packed = component(kind, "container")
    entries = [each.value for each in packed.value] if packed else []
    return {entry["slot"].value: read_stack(entry["item"], "a stack") for entry in entries}


def inside(kind, count):
    found = Counter()
    for inner, held in stacks(kind).values():
        found += Counter({inner.item: held * count}) + inside(inner, held * count)
    return found


def packed(name, slots, custom_name):
    entries = [
        f'{{slot:{slot},item:{{id:"{kind.item}",count:{count}'
        + (f",components:{kind.components}}}}}" if kind.components else "}}")
        for slot, (kind, count) in contents(slots).items()
    ]
    parts = [f'"minecraft:container":[{",".join(entries)}]'] if entries else []
    if custom_name:
        parts.append(f'"minecraft:custom_name":{snbt.canonical(custom_name)}')
    return Kind.of(name, snbt.canonical(snbt.read(f"{{{','.join(parts)}}}")) if parts else "")


def spill(world, item):
    """One of a clump's items lets go of its contents, and so is empty when it is destroyed."""
    for kind, count in stacks(item.kind).values():
        motion = (world.uniform() * 0.2 - 0.1, 0.2, world.uniform() * 0.2 - 0.1)
        world.summon(kind, item.position, motion=motion, count=count, booked=True)
        world.book(kind, "destroyed", -count)


def ignores(kind, damage):
    types = {"#minecraft:is_fire"} if kind.fireproof else set()
    if given := component(kind, "damage_resistant"):
        named = given.plain()["types"]
        types = set(named if isinstance(named, list) else [named])
    if damage != "cactus" and types & {"#minecraft:is_fire", "minecraft:in_fire"}:
        return True
    return f"minecraft:{damage}" in types
