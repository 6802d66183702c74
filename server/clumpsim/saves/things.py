"""Entities, block entities and booked ticks, which chunks and builds write alike."""

import math
import uuid
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from clumpsim.core.geometry import Cell, Position
from clumpsim.errors import InputError
from clumpsim.gamedata import full_name
from clumpsim.limits import BORDER, COUNT_MAX, ENTITY_Y_LIMIT, MOTION_MAX, SHORT_MAX, SHORT_MIN
from clumpsim.nbt.item_entities import read_owner
from clumpsim.nbt.values import Compound, expecting, to_tag
from clumpsim.saves import stackers
from clumpsim.saves.piece import ITEM_ROW, Container, Piece, Tick
from clumpsim.saves.unread_items import count_items

HOPPER_MINECART = "minecraft:hopper_minecart"
_CARRIERS = ("hopper_minecart", "chest_minecart", "chest_boat", "chest_raft")
_HEALTH = 5
_COOLDOWN_MAX = 2**15
_COLUMN_BASES = ("minecraft:soul_sand", "minecraft:magma_block")


def add_entity(piece: Piece, entity: Compound, position: Position, version: int) -> None:
    name = full_name(entity.get("id", "unnamed"))
    if name == "minecraft:item":
        _add_item(piece, entity, position, version)
        add_unread(piece, name, entity, ("Item", "Passengers"))
    else:
        piece.left_out["entities", name] += 1
        if held := count_items(entity, ("Passengers",)):
            piece.left_out["entity_items", name] += held
        if name.endswith(_CARRIERS) and all(map(math.isfinite, position)):
            piece.carts.append((name, position))
    for passenger in entity.get("Passengers", ()):
        add_entity(piece, passenger, position, version)


def add_block_entity(piece: Piece, cell: Cell, data: Compound, version: int) -> None:
    """Takes in a container's items. The blocks must have been added."""
    entry = piece.fixtures.get(cell) or piece.block_at(cell)
    if not entry.known:
        piece.fixtures[cell] = entry
    if "LootTable" in data:
        piece.left_out["loot", entry.name] += 1
    if not entry.slots:
        if held := count_items(data):
            piece.left_out["machine_items", entry.name] += held
        return
    add_unread(piece, entry.name, data, ("Items",))
    if earlier := piece.containers.get(cell):
        piece.left_out["replaced", entry.name] += sum(count for _, count in earlier.stacks.values())
    cooldown = _clamp(data.get("TransferCooldown", 0), 0, _COOLDOWN_MAX)
    container = piece.containers[cell] = Container(cooldown, {})
    for stack in data.get("Items", ()):
        try:
            with expecting("item"):
                _add_stack(piece, container, entry.slots, stack, version)
        except InputError as error:
            piece.left_out["unreadable", str(error)] += 1


def add_unread(piece: Piece, owner: str, data: Compound, read: Collection[str]) -> None:
    """Counts the items under each key of `data` that was not `read`."""
    for key, value in data.items():
        if key in read or not isinstance(value, dict | list):
            continue
        if held := count_items({key: value}):
            piece.left_out["unknown_keys", f"{key} of {owner.removeprefix('minecraft:')}"] += held


def add_fluid_tick(piece: Piece, cell: Cell, fluid: str, delay: int, priority: int) -> None:
    name = full_name(fluid).removeprefix("minecraft:").removeprefix("flowing_")
    if name in ("water", "lava"):
        piece.ticks.append(Tick(int(delay), int(priority), name, cell))
    elif name != "empty":
        piece.left_out["ticks", full_name(fluid)] += 1


def add_block_tick(piece: Piece, cell: Cell, block: str, delay: int, priority: int) -> None:
    name, (x, y, z) = full_name(block), cell
    if name in (*_COLUMN_BASES, "minecraft:bubble_column", "minecraft:water"):
        above = (x, y + 1, z) if name in _COLUMN_BASES else cell
        piece.ticks.append(Tick(int(delay), int(priority), "column", above))
    else:
        piece.left_out["ticks", name] += 1


def read_position(numbers: Any, offset: Cell = (0, 0, 0)) -> Position:
    x, y, z = (float(number) + shift for number, shift in zip(numbers, offset, strict=True))
    return x, y, z


def read_cell(numbers: Any, offset: Cell = (0, 0, 0)) -> Cell:
    """From a list of three, or from a compound's x, y and z."""
    listed = [numbers[axis] for axis in "xyz"] if isinstance(numbers, dict) else numbers
    x, y, z = (int(number) + shift for number, shift in zip(listed, offset, strict=True))
    return x, y, z


def _add_stack(piece: Piece, into: Container, slots: int, stack: Any, version: int) -> None:
    count, slot = _count(stack), int(stack.get("Slot", 0))
    if count <= 0 or full_name(stack["id"]) == "minecraft:air":
        return
    kind = piece.names.kind(stack, version)
    fits = min(count, kind.stack_size) if 0 <= slot < slots and slot not in into.stacks else 0
    piece.left_out["overfull", kind.item] += count - fits
    if fits:
        into.stacks[slot] = piece.names.kind_number(kind), fits


def _add_item(piece: Piece, entity: Compound, position: Position, version: int) -> None:
    # The game cannot write a stack above 99, so such a clump is saved with its label alone.
    if not entity.get("Item") and (count := stackers.read_label_count(entity)):
        piece.left_out["lost_clumps", f"x{count}"] += 1
        return
    try:
        with expecting("item"):
            piece.item_rows += _item_row(piece, entity, position, version)
    except InputError as error:
        piece.left_out["unreadable", str(error)] += 1


def _item_row(piece: Piece, entity: Compound, position: Position, version: int) -> bytes:
    x, y, z = position
    if not (abs(x) < BORDER and abs(z) < BORDER and abs(y) < ENTITY_Y_LIMIT):
        raise InputError("it lies outside the world")
    stack = entity["Item"]
    count, health = _count(stack), int(entity.get("Health", _HEALTH))
    if not 0 < count <= COUNT_MAX or health <= 0 or full_name(stack["id"]) == "minecraft:air":
        raise InputError("it is empty or has no health")
    kind = piece.names.kind(stack, version)
    if "Owner" in entity:
        kind = replace(kind, target=_read_target(entity["Owner"]))
    amount, other_counts = stackers.read_amount(entity)
    piece.left_out.update(("mod_counts", key) for key in other_counts)
    # The game too stops an entity that is loaded with more speed than this.
    motion = read_position(entity.get("Motion", (0, 0, 0)))
    return ITEM_ROW.pack(
        *position,
        *(speed if abs(speed) <= MOTION_MAX else 0.0 for speed in motion),
        amount or count,
        piece.names.kind_number(kind),
        piece.names.tags_number(entity.get("Tags", ())),
        _clamp(entity.get("Age", 0), SHORT_MIN, COUNT_MAX - 1),
        _clamp(entity.get("PickupDelay", 0), SHORT_MIN, SHORT_MAX),
        min(health, SHORT_MAX),
        _clamp(entity.get("Fire", 0), 0, SHORT_MAX),
        *(bool(entity.get(key)) for key in ("OnGround", "NoGravity", "Invulnerable")),
    )


def _read_target(owner: Any) -> str:
    if isinstance(owner, dict):  # before 1.16, as two longs
        return str(uuid.UUID(int=int(owner["M"]) % 2**64 << 64 | int(owner["L"]) % 2**64))
    return read_owner(to_tag(owner))


def _count(stack: Compound) -> int:
    return int(stack["count"] if "count" in stack else stack.get("Count", 1))


def _clamp(number: Any, low: int, high: int) -> int:
    return max(low, min(int(number), high))
