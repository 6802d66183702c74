"""Showing an entity's or a block's data."""

import re
from typing import Any

from clumpsim.commands import Command, Context, Reader, Reply, command
from clumpsim.commands.block_data import write_block_entity
from clumpsim.commands.block_edits import read_merge_block
from clumpsim.commands.block_report import block_record, item_names
from clumpsim.commands.entity_data import data_of, for_one_entity, read_merge_entity
from clumpsim.commands.selectors import read_selector
from clumpsim.core.errors import InputError, suggestion
from clumpsim.core.text import spell_place
from clumpsim.engine.base_world import BaseWorld
from clumpsim.engine.entities.frames.store import ItemFrame
from clumpsim.nbt import snbt
from clumpsim.nbt.tags import Tag, TextError

DataPath = list[str | int]

_PATH_STEP = re.compile(r"""\[(-?[0-9]{1,9})\]|\.?(?:"([^"]*)"|'([^']*)'|([^\s."'\[\]{}]+))""")


@command(
    {
        "data get entity TARGET [PATH]": "Shows an entity's data, or a part such as Item.count",
        "data get block X Y Z [PATH]": "Shows a block, with its items and a machine's data",
        "data merge entity TARGET {SNBT}": "Changes these keys of one item, minecart or item frame",
        "data merge block X Y Z {SNBT}": "Changes these keys of a container or a machine",
    }
)
def data(reader: Reader) -> Command:
    if reader.choice(("get", "merge")) == "merge":
        is_entity = reader.choice(("entity", "block")) == "entity"
        return read_merge_entity(reader) if is_entity else read_merge_block(reader)
    if reader.choice(("entity", "block")) == "entity":
        return _get_entity(reader)
    return _get_block(reader)


def _get_entity(reader: Reader) -> Command:
    selector, path = read_selector(reader), _read_path(reader)

    def show(world: BaseWorld, entity: int | ItemFrame) -> Reply:
        is_frame = isinstance(entity, ItemFrame)
        title = "The item frame" if is_frame else f"Entity {entity}"
        tag, record = data_of(world, entity)
        if "slots" in record:
            record["item_names"] = item_names(record["slots"])
        return _reply_at_path(title, tag, record, path)

    return Command("query", for_one_entity(selector, show))


def _get_block(reader: Reader) -> Command:
    place, path = reader.cell(), _read_path(reader)

    def show(context: Context) -> Reply:
        world, cell = context.world, place.cell(context)
        record, tag = block_record(world, cell), Tag("compound", write_block_entity(world, cell))
        return _reply_at_path(f"{record['block']} at {spell_place(cell)}", tag, record, path)

    return Command("query", show)


def _read_path(reader: Reader) -> DataPath:
    path: DataPath = []
    reader.peek()
    while reader.cursor < len(reader.text):
        step = _PATH_STEP.match(reader.text, reader.cursor)
        if not step:
            raise TextError("expected a path such as Item.count or Items[0].id", reader.cursor)
        path.append(int(step[1]) if step[1] else step[step.lastindex or 0])
        reader.cursor = step.end()
    return path


def _reply_at_path(subject: str, tag: Tag, record: dict[str, Any], path: DataPath) -> Reply:
    if not path:
        return Reply(f"{subject}: {snbt.canonical(tag)}" if tag.value else subject, record)
    for step in path:
        parts = tag.value
        if isinstance(step, int):
            if not isinstance(parts, list) or not -len(parts) <= step < len(parts):
                raise InputError(f"{subject} has no element [{step}] there")
            tag = parts[step]
        elif isinstance(parts, dict) and step in parts:
            tag = parts[step]
        else:
            hint = suggestion(step, parts) if isinstance(parts, dict) else ""
            raise InputError(f"{subject} has no {step[:100]} there{hint}")
    return Reply(f"{subject}: {snbt.canonical(tag)}", {"value": tag.plain()})
