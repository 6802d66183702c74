"""Plays a script on the engine and the reference at once, and stops where they differ.

A script is a list of steps, each a method of `Twins` and its arguments. It begins with "start".
"""

from contextlib import suppress
from functools import partial
from pprint import pformat
from unittest import mock

from clumpsim.core.errors import InputError
from clumpsim.core.geometry import DIRECTIONS
from clumpsim.core.text import spell_place
from clumpsim.engine.block_entities.supply import Supply
from clumpsim.engine.entities.frames.store import ItemFrame
from clumpsim.engine.items import drops
from clumpsim.gamedata.blocks import AIR
from tests.proof.sides import EngineSide, ReferenceSide
from tests.reference import block_edits, frames, shots
from tests.reference.feeds import Feed
from tests.reference.gateways import Exit
from tests.reference.gauges import Gauge
from tests.reference.geometry import FACINGS
from tests.reference.minecarts import routes, travel
from tests.reference.players import Player
from tests.reference.sources import Source


class Mismatch(AssertionError):  # noqa: N818
    pass


def differences(engine, reference, path=""):
    if engine == reference:
        return
    if isinstance(engine, dict) and isinstance(reference, dict):
        for key in engine | reference:
            yield from differences(engine.get(key), reference.get(key), f"{path}[{key!r}]")
    else:
        yield f"{path}: engine {engine}, reference {reference}"


def _chosen(entities, choice):
    return list(entities.values())[choice % len(entities)] if entities else None


def _ask(function, asked, seeker, other):
    asked.append((seeker, other))
    return function(seeker, other)


class Twins:
    def start(self, seed=0, floor=None, rules=None, merge=None):
        self.questions = [], []  # that each side has put to the merge function
        engines, references = (merge and partial(_ask, merge, asked) for asked in self.questions)
        self.engine = EngineSide(seed, floor, rules, engines)
        self.reference = ReferenceSide(seed, floor, rules, references)
        self.sides = (self.engine, self.reference)

    def compare(self):
        found = list(differences(self.engine.view(), self.reference.view()))
        found += differences(*(dict(enumerate(asked)) for asked in self.questions), "questions")
        for asked in self.questions:
            asked.clear()
        if found:
            raise Mismatch("\n".join([f"at tick {self.reference.world.now}", *found[:12]]))

    def summon(self, *arguments):
        for side in self.sides:
            side.summon(*arguments)

    def cart(self, *arguments):
        for side in self.sides:
            side.cart(*arguments)

    def change_cart(self, choice, fields):
        if cart := _chosen(self.reference.world.carts, choice):
            self.engine.world.minecarts.change(cart.id, **fields)
            cart.position = fields.get("pos", cart.position)
            cart.velocity = list(fields.get("motion", cart.velocity))

    def kill_cart(self, choice):
        if cart := _chosen(self.reference.world.carts, choice):
            self.engine.world.run(f"kill {cart.id}")
            travel.spill(self.reference.world, cart)
            travel.remove(self.reference.world, cart, "destroyed")

    def teleport_item(self, choice, position):
        if item := _chosen(self.reference.world.items, choice):
            self.engine.world.run("tp {} {!r} {!r} {!r}".format(item.id, *map(float, position)))
            item.position, item.velocity = position, [0.0, 0.0, 0.0]
            item.on_ground, item.landing_drop = True, 0.0

    def fill(self, *arguments):
        for side in self.sides:
            side.fill(*arguments)

    def write(self, *arguments):
        for side in self.sides:
            side.write(*arguments)

    def command_fill(self, *arguments):
        for side in self.sides:
            side.command_fill(*arguments)

    def paste(self, *arguments):
        for side in self.sides:
            side.paste(*arguments)

    def use(self, cell):
        for side in self.sides:
            side.use(cell)

    def rule(self, name, value):
        for side in self.sides:
            side.rule(name, value)

    def offset(self, offset):
        terrain, self.reference.world.terrain.offset = self.engine.world.blocks, offset
        terrain.offset_x, terrain.offset_y, terrain.offset_z = offset

    def nether(self):
        self.engine.world.run("dimension the_nether")
        self.reference.world.terrain.is_nether = True

    def rain(self, ticks):
        self.engine.world.run(f"weather rain {ticks}" if ticks else "weather clear")
        self.reference.world.rain_ticks = ticks

    def gateway(self, cell, goal, exact):
        data = f"exit_portal:[I;{','.join(map(str, goal))}],ExactTeleport:{int(exact)}b"
        self.engine.world.run(f"setblock {spell_place(cell)} end_gateway{{{data}}} strict")
        self.reference.fill(cell, cell, "end_gateway", None, True)
        self.reference.world.exits.setdefault(cell, Exit(goal, exact))

    def frame(self, cell, facing, shown, rotation=0, fixed=False):
        if (cell, FACINGS[facing]) not in self.reference.world.frames:
            self.engine.world.frames.hang(
                ItemFrame(cell, DIRECTIONS.index(facing), shown, rotation, fixed)
            )
            frame = frames.Frame(shown, rotation, fixed)
            frames.hang(self.reference.world, cell, FACINGS[facing], frame)

    def turn_frame(self, cell):
        self.engine.world.frames.turn(cell)
        frames.turn(self.reference.world, cell)

    def counter(self, cell, colour):
        self.engine.world.attach_counters({cell: colour})
        self.reference.world.attached[cell] = colour
        routes.note_stands(self.reference.world)

    def kill(self, stride):
        ids = list(self.reference.world.items)[::stride]
        for side in self.sides:
            side.kill(ids)

    def tick(self, ticks=1):
        """Compares after every tick."""
        for _ in range(ticks):
            self.engine.tick()
            self._copy_players()
            self.reference.tick()
            self.compare()

    def leap(self, ticks):
        """One call that the engine may cut short, with nobody looking. Players must stand still."""
        self.engine.world.tick(ticks)
        for _ in range(ticks):
            self.reference.tick()
        self.compare()

    def restore(self):
        world = self.engine.world
        self.engine.world = type(world).restore(world.snapshot(), merge=world.merge)
        if self.engine.world.digest() != world.digest():
            raise Mismatch("the restored world has another digest")

    def source(self, *arguments):
        self.engine.world.sources.add(*arguments)
        self.reference.world.sources.append(Source(*arguments, start=self.reference.world.now))

    def feed(self, supply, per_hour, cell):
        reference = self.reference.world
        if cell in reference.containers:
            self.engine.world.feeds.add(Supply(**supply), per_hour, cell)
            reference.feeds.append(Feed(per_hour, cell, reference.now, **supply))

    def gauge(self, corner, opposite):
        self.engine.world.gauges.add(corner, opposite)
        self.reference.world.gauges.append(Gauge(self.reference.world, corner, opposite))

    def scatter(self, kinds, entities, low, high, speed):
        self.engine.world.scatter(kinds, entities, low, high, speed=speed)
        for number, item in self.engine.items().items():
            if number >= self.reference.world.next_id:
                self.reference.summon(item["kind"], item["position"], {"motion": item["velocity"]})
        self.reference.world.drawn = self.engine.world.level.spawner.rng.drawn

    def player(self, name, action):
        self._copy_births(lambda: self.engine.world.run(f"player {name} {action}"))
        self._copy_players()
        if action == "drop all":
            self.reference.world.players[name] = Player(name, None)
            self._copy_players()

    def dropper(self, cell):
        engine, reference = self.engine.world, self.reference.world
        if reference.terrain[cell].name == "dropper":
            shots.fire(reference, cell)
            engine.fire_dropper(cell)

    def replace_item(self, cell, block, slot, stack):
        """Only if that block still stands there, and the command takes this stack."""
        if self.reference.world.terrain[cell].name != block:
            return
        slot %= len(self.reference.world.containers[cell].slots)
        kind, count = stack or (None, 1)
        if block in ("jukebox", "chiseled_bookshelf") and stack:
            if block != "jukebox" and not kind.item.endswith("book"):
                return
            stack, count = (kind, 1), 1
        components = kind and kind.components.replace('{"minecraft:container":', "[container=")
        item = kind.item + (components and components[:-1] + "]") if kind else "air"
        place = " ".join(map(str, cell))
        self.engine.world.run(f"item replace block {place} container.{slot} with {item} {count}")
        block_edits.replace_item(self.reference.world, cell, slot, stack)

    def merge_numbers(self, cell, block, numbers):
        if self.reference.world.terrain[cell].name == block:
            self.engine.world.run(f"data merge block {' '.join(map(str, cell))} {numbers}")
            block_edits.merge_numbers(self.reference.world, cell, numbers)

    def destroy(self, cell):
        """The ledger shows whether the pieces add up to what the container held."""
        self._copy_births(lambda: self.engine.world.set_block(cell, AIR, mode="destroy"))
        self.reference.world.containers.pop(cell, None)
        self.reference.fill(cell, cell, "air")

    def _copy_births(self, act):
        """Items born of seeded draws enter the reference as the engine made them."""
        spawner = self.engine.world.level.spawner
        with (
            mock.patch.object(spawner, "summon", wraps=spawner.summon) as summon,
            mock.patch.object(drops, "drop_item", wraps=drops.drop_item) as drop,
        ):
            act()
        for call in summon.call_args_list:
            self.reference.world.summon(*call.args, **call.kwargs)
        for _, kind, count, pos, motion, delay, booked in (
            call.args for call in drop.call_args_list
        ):
            fields = {"count": count, "motion": motion, "pickup_delay": delay, "booked": booked}
            self.reference.world.summon(spawner.kinds[kind], pos, **fields)
        self.reference.world.drawn = spawner.rng.drawn

    def _copy_players(self):
        known = self.reference.world.players
        self.reference.world.players = {
            seen["name"]: known.get(seen["name"]) or Player(seen["name"], None)
            for seen in self.engine.world.view()["players"]
        }
        for seen in self.engine.world.view()["players"]:
            player = self.reference.world.players[seen["name"]]
            player.position, player.magnet = tuple(seen["pos"]), seen["magnet"]


def play(script):
    twins = Twins()
    for verb, *arguments in script:
        getattr(twins, verb)(*arguments)
    twins.compare()
    return twins


def mismatch_of(script):
    try:
        play(script)
    except Mismatch as mismatch:
        return mismatch
    return None


def shortened(script):
    """The script without the steps that its mismatch does not need."""
    size = len(script) // 2
    while size:
        for start in reversed(range(1, len(script), size)):
            shorter = script[:start] + script[start + size :]
            with suppress(InputError):  # such as a player's action without its spawning
                if mismatch_of(shorter):
                    script = shorter
        size //= 2
    return script


def prove(script):
    if mismatch_of(script):
        script = shortened(script)
        raise Mismatch(f"{mismatch_of(script)}\nplay({pformat(script, width=200)})")
