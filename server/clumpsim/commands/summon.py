"""Making items: one at a time, or in bulk."""

from dataclasses import replace
from typing import Any

from clumpsim.commands import Command, Context, Reader, Reply, command
from clumpsim.commands.reader import NAME
from clumpsim.core.geometry import Vector, box_corners
from clumpsim.core.limits import COUNT_MAX, ENTITIES_MAX, ENTITY_Y_LIMIT, MOTION_MAX, SHORT_MAX
from clumpsim.core.text import counted, spell_place
from clumpsim.gamedata import full_name
from clumpsim.nbt import fields
from clumpsim.nbt.item_entities import FLAGS, NUMBERS, read_number, read_owner, read_tags
from clumpsim.nbt.stacks import read_stack
from clumpsim.nbt.tags import Tag, TextError

# What the game writes for an item, though none of it bears on motion, merging or pickup.
_HARMLESS = (
    *("Air", "CustomName", "CustomNameVisible", "Glowing", "HasVisualFire"),
    *("Pos", "Rotation", "Silent", "Thrower", "TicksFrozen", "UUID"),
    *("data", "id", "WorldUUIDLeast", "WorldUUIDMost"),
)
_SERVER_KEYS = ("Paper.", "Bukkit", "Spigot.", "Purpur.")
_FALL_KEYS = ("fall_distance", "FallDistance")
_KNOWN = (
    "Item",
    "Motion",
    "Owner",
    "Tags",
    "PortalCooldown",
    *_FALL_KEYS,
    *NUMBERS,
    *FLAGS,
    *_HARMLESS,
)
_EXAMPLE = '{Item:{id:"stone",count:1}}'


@command({"summon item X Y Z {SNBT}": "Makes one item entity"})
def summon(reader: Reader) -> Command:
    entity = reader.word("item")
    if full_name(entity) != "minecraft:item":
        raise reader.error(
            f"expected item, as no other entity is simulated: summon item ~ ~ ~ {_EXAMPLE}"
        )
    place = reader.position()
    tag = reader.compound(f"the item's data, such as {_EXAMPLE}")
    own = {key: value for key, value in tag.value.items() if not key.startswith(_SERVER_KEYS)}
    data = fields.entries(Tag("compound", own), "an item entity", _KNOWN)
    if "Item" not in data:
        raise TextError(f"an item entity needs an Item, as in {_EXAMPLE}", tag.offset)
    kind, count = read_stack(data["Item"], "Item", ("Slot",))  # as copied out of a container
    reader.note_item(kind)
    if "Owner" in data:
        kind = replace(kind, target=read_owner(data["Owner"]))
    options = _read_options(data)
    label = f"{kind.display_name} x{count}"

    def run(context: Context) -> Reply:
        entity_id = context.world.summon(kind, place.position(context), count=count, **options)
        return Reply(f"Summoned {label} with id {entity_id}", {"id": entity_id})

    return Command("world", run)


def _read_options(data: dict[str, Tag]) -> dict[str, Any]:
    options: dict[str, Any] = {}
    for key, tag in data.items():
        if key in NUMBERS:
            options[NUMBERS[key][0]] = read_number(key, tag)
        elif key in FLAGS:
            options[FLAGS[key]] = fields.flag(tag, key)
        elif key == "Motion":
            options["motion"] = _read_motion(tag)
        elif key == "PortalCooldown":
            ticks = fields.integer(tag, key, -COUNT_MAX - 1, COUNT_MAX)
            options["portal_cooldown"] = max(0, min(ticks, SHORT_MAX))
        elif key in _FALL_KEYS:
            if not tag.is_number:
                raise fields.mismatch(tag, key, "a number")
            options["fall_distance"] = max(0.0, min(tag.value, ENTITY_Y_LIMIT))
        elif key == "Tags":
            options["tags"] = read_tags(tag)
    return options


def _read_motion(tag: Tag) -> Vector:
    parts = fields.elements(tag, "Motion")
    if len(parts) != 3:
        raise fields.mismatch(tag, "Motion", "three numbers")
    for part in parts:
        if not part.is_number or abs(part.value) > MOTION_MAX:
            raise fields.mismatch(part, "Motion", f"from -{MOTION_MAX:g} to {MOTION_MAX:g}")
    x, y, z = (float(part.value) for part in parts)
    return x, y, z


@command(
    {
        "scatter ITEM[,ITEM...] N X Y Z X Y Z [count=C] [speed=S]": (
            "Makes N entities of C items at random in a box, moving sideways at S blocks a tick"
        )
    }
)
def scatter(reader: Reader) -> Command:
    kinds = [reader.item()]
    while reader.symbol(","):
        kinds.append(reader.item())
    entities = reader.integer("the number of entities", 1, ENTITIES_MAX)
    corner, opposite = reader.position(centred=False), reader.position(centred=False)
    count, speed = _read_scatter_options(reader)

    def run(context: Context) -> Reply:
        low, high = box_corners(corner.position(context), opposite.position(context))
        first_id = context.world.next_id
        context.world.scatter(kinds, entities, low, high, count=count, speed=speed)
        return Reply(
            f"Scattered {counted(entities * count, 'item')} as "
            f"{counted(entities, 'entity', 'entities')} "
            f"from {spell_place(low)} to {spell_place(high)}",
            {"entities": entities, "items": entities * count, "first_id": first_id},
        )

    return Command("world", run)


def _read_scatter_options(reader: Reader) -> tuple[int, float]:
    count, speed, seen = 1, 0.0, set()
    while not reader.at_end:
        option = reader.choice(("count", "speed"), NAME)
        if option in seen:
            raise reader.error(f"{option} is given twice")
        seen.add(option)
        reader.expect("=")
        if option == "count":
            count = reader.integer("count", 1, COUNT_MAX)
        else:
            speed = reader.number("speed", 0, MOTION_MAX)
    return count, speed
