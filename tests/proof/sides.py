"""The engine and the reference behind the same few verbs, each showing its state in one form."""

import numpy as np

from clumpsim.engine.blocks import updates
from clumpsim.engine.blocks.block_events import EVENTS
from clumpsim.engine.blocks.paste import PastedBlock
from clumpsim.engine.blocks.scheduler import BLOCK_PHASE
from clumpsim.engine.registry import BEHAVIOURS
from clumpsim.engine.world import World
from clumpsim.gamedata.blocks import parse_properties, parse_state, state_name
from clumpsim.nbt.block_data import write_block_data
from tests.reference import block_edits, blocks, slots
from tests.reference.redstone import placing
from tests.reference.terrain import FLOOR_Y
from tests.reference.world import Reference

PLAIN_FIELDS = (
    *("count", "age", "pickup_delay", "health", "fire"),
    *("on_ground", "no_gravity", "invulnerable", "in_cobweb", "magnetised"),
)
CART_FIELDS = ("enabled", "damage", "on_ground", "in_water", "has_rider")
FALLING_FIELDS = ["state", "x", "y", "z", "vx", "vy", "vz"]
PISTON_EVENTS = ("extend", "retract", "drop")


def event_name(block, number):
    return PISTON_EVENTS[number] if "piston" in block else "sound"


def _stated(block):
    name, bracket, listed = block.partition("[")
    return parse_properties(name, bracket + listed)


def _pasted(cell, block, data):
    rest = dict(data or {})
    words = [level] if (level := rest.pop("output_level", 0)) else None
    return PastedBlock(cell, parse_state(block), data is not None, data=words, **rest)


def _block_with(behaviour):
    """The name of the one block that has the behaviour of this number, or else None."""
    names = BEHAVIOURS[behaviour - 1].blocks if behaviour else ()
    return names[0].removeprefix("minecraft:") if len(names) == 1 else None


def _cart_view(cart, position, velocity, contents):
    return {
        "type": cart.type.removeprefix("minecraft:"),
        "position": position,
        "velocity": tuple(velocity),
        "heading": [round(part, 9) for part in cart.heading],
        "contents": contents,
        **{name: getattr(cart, name) for name in CART_FIELDS},
    }


class EngineSide:
    def __init__(self, seed=0, floor=None, rules=None, merge=None):
        ground = {"floor": floor} if floor else {"kind": "void"}
        self.world = World(seed, rules=rules, threads=1, merge=merge, **ground)

    def summon(self, kind, position, fields):
        self.world.summon(kind, position, **fields)

    def cart(self, type, position, fields):
        self.world.minecarts.add(type, position, **fields)

    def carts(self):
        return {
            cart.id: _cart_view(cart, cart.pos, cart.motion, cart.contents)
            for cart in self.world.minecarts
        }

    def fill(self, low, high, block, contents=None, strict=False):
        mode = "strict" if strict else "replace"
        if low == high:
            self.world.set_block(low, parse_state(block), contents=contents, mode=mode)
        else:
            self.world.fill(low, high, parse_state(block), contents=contents, mode=mode)

    def write(self, cell, block):
        """A full write, as when a player places or breaks a block."""
        updates.set_block(self.world.level, *cell, parse_state(block), updates.FULL)

    def command_fill(self, low, high, block):
        self.world.fill(low, high, parse_state(block), stated=_stated(block))

    def paste(self, pieces, how):
        """Each piece is a cell, a block, and None or its data."""
        pasted = [_pasted(*piece) for piece in pieces]
        if how != "saved":
            self.world.paste_structure(pasted, quiet=how == "quiet")
            return
        entities = self.world.level.block_entities
        for each in pasted:
            self.world.set_block(
                each.cell, each.state, contents=each.contents or None, mode="strict"
            )
            if each.data:
                entities.rows["data"][entities.row_at(each.cell), : len(each.data)] = each.data

    def use(self, cell):
        self.world.use(cell)

    def queues(self):
        """The waiting block events and tile ticks, each in the order in which they will run."""
        ticks = self.world.level.scheduler.copy(BLOCK_PHASE)
        ticks.sort(order=["due", "priority", "order"])
        ticks = ticks[["x", "y", "z", "behaviour", "due", "priority"]].tolist()
        return {
            "events": [
                (tuple(cell), name, event_name(name, value % EVENTS))
                for *cell, value in self.world.level.block_events.entries()
                if (name := _block_with(value // EVENTS))
            ],
            "ticks": [
                (tuple(cell), name, due, priority)
                for *cell, behaviour, due, priority in ticks
                if (name := _block_with(behaviour))
            ],
        }

    def rule(self, name, value):
        self.world.set_rule(name, value)

    def kill(self, ids):
        self.world.kill(ids)

    def tick(self):
        self.world.tick()

    def view(self):
        world, placed, falling = self.world, self._blocks(), self.world.level.falling
        holders = [cell for cell, state in placed.items() if blocks.numbered(state).slots]
        return {
            "now": world.now,
            "next_id": world.next_id,
            "queues": self.queues(),
            "blocks": {cell: state_name(state) for cell, state in placed.items()},
            "items": self.items(),
            "carts": self.carts(),
            "falling": falling.rows[FALLING_FIELDS][: falling.count].tolist(),
            "contents": {cell: world.containers.contents(cell) for cell in holders},
            "machines": {cell: self._numbers(cell) for cell in holders},
            "failed_crafts": {
                gap.cell: gap.times for gap in world.level.gaps.found.values() if gap.is_counted
            },
            "cooldowns": {cell: world.containers.cooldown(cell) or 0 for cell in holders},
            "counters": {
                colour: counter["by_item"] for colour, counter in world.counters.read().items()
            },
            "feeds": [(feed["offered"], feed["accepted"]) for feed in world.feeds.read()],
            "gauges": [
                {key: gauge[key] for key in ("by_item", "mean_speed", "positions")}
                for gauge in world.gauges.read()
            ],
            "inventories": self.inventories(),
            "merges": world.merges,
            "ledger": {
                (item, column): count
                for item, columns in world.accounts().items()
                for column, count in columns.items()
                if count
            },
        }

    def items(self):
        rows = self.world.items()
        return {
            row["id"]: {
                "kind": self.world.kinds[row["kind"]],
                "position": (row["x"], row["y"], row["z"]),
                "velocity": (row["vx"], row["vy"], row["vz"]),
                "clock": row["clock"],
                **{name: row[name] for name in PLAIN_FIELDS},
            }
            for row in (dict(zip(rows.dtype.names, row, strict=True)) for row in rows.tolist())
        }

    def inventories(self):
        return {
            player.name: {slot: (kind, count) for slot, kind, count in player.inventory}
            for player in self.world.players
        }

    def _numbers(self, cell):
        entities = self.world.containers
        state, data = entities.rows[entities.row_at(cell)][["state", "data"]].item()
        name = state_name(state).partition("[")[0]
        tags = {} if name.endswith("brewing_stand") else write_block_data(name, data.tolist())
        return {key: tag.plain() for key, tag in tags.items()}

    def _blocks(self):
        placed, floor = {}, parse_state(self.world.floor or "air")
        for key in self.world.blocks.sections():
            section, corner = self.world.blocks.section(*key), np.multiply(key, 16)
            empty = np.where(np.arange(16) + corner[1] == FLOOR_Y, floor, 0)
            differs = section != empty[:, None]
            cells = map(tuple, (np.argwhere(differs) + corner).tolist())
            placed.update(zip(cells, section[differs].tolist(), strict=True))
        return placed


class ReferenceSide:
    def __init__(self, seed=0, floor=None, rules=None, merge=None):
        self.world = Reference(seed, floor, rules, merge)

    def summon(self, kind, position, fields):
        self.world.summon(kind, position, **fields)

    def cart(self, type, position, fields):
        self.world.add_cart(type, position, **fields)

    def carts(self):
        return {
            cart.id: _cart_view(cart, cart.position, cart.velocity, slots.contents(cart.slots))
            for cart in self.world.carts.values()
        }

    def fill(self, low, high, block, contents=None, strict=False):
        self.world.fill(low, high, blocks.named(block), contents, strict)

    def paste(self, pieces, how):
        named = [placing.Piece(cell, blocks.named(block), data) for cell, block, data in pieces]
        placing.paste(self.world, named, how)

    def command_fill(self, low, high, block):
        self.world.fill(low, high, blocks.named(block), stated=_stated(block))

    def write(self, cell, block):
        self.world.write(cell, blocks.named(block))

    def use(self, cell):
        self.world.use(cell)

    def queues(self):
        ticks = self.world.tile_ticks
        return {
            "events": list(self.world.block_events.waiting),
            "ticks": [(*key, *ticks.waiting[key]) for key in ticks.in_order()],
        }

    def rule(self, name, value):
        self.world.set_rule(name, value)

    def kill(self, ids):
        for each in ids:
            self.world.remove(self.world.items[each], "destroyed")

    def tick(self):
        self.world.tick()

    def view(self):
        world, terrain = self.world, self.world.terrain
        holders = {cell: each for cell, each in world.containers.items() if each.slots}
        return {
            "now": world.now,
            "next_id": world.next_id,
            "queues": self.queues(),
            "blocks": {
                cell: state_name(block.state)
                for cell, block in terrain.placed.items()
                if block.state != (terrain.floor.state if cell[1] == FLOOR_Y else 0)
            },
            "items": {
                item.id: {
                    "kind": item.kind,
                    "position": item.position,
                    "velocity": tuple(item.velocity),
                    "clock": item.ticks % 40,
                    **{name: getattr(item, name) for name in PLAIN_FIELDS},
                }
                for item in world.items.values()
            },
            "contents": {cell: slots.contents(each.slots) for cell, each in holders.items()},
            "machines": {cell: block_edits.saved_numbers(world, cell) for cell in holders},
            "failed_crafts": dict(+world.failed_crafts),
            "carts": self.carts(),
            "falling": [(one.block.state, *one.position, *one.velocity) for one in world.falling],
            "cooldowns": {cell: each.cooldown for cell, each in holders.items()},
            "counters": {colour: dict(counted) for colour, counted in world.counters.items()},
            "feeds": [(feed.offered, feed.accepted) for feed in world.feeds],
            "gauges": [gauge.read() for gauge in world.gauges],
            "inventories": {
                name: slots.contents(each.slots) for name, each in world.players.items()
            },
            "merges": world.merges,
            "ledger": world.accounts(),
        }
