"""Scripted players, in the manner of Carpet's fake players."""

import re
from collections.abc import Callable
from typing import Any

from clumpsim.commands import Command, Context, Reader, Reply, command
from clumpsim.commands.model import WalkOrder
from clumpsim.commands.player_items import (
    PlayerAction,
    read_drop,
    read_give,
    read_player_name,
    read_throw,
    read_use,
)
from clumpsim.core.limits import BORDER, MOTION_MAX
from clumpsim.core.text import counted, spell_place
from clumpsim.engine.entities.player.player import GAITS, LAUNCH_SPEED, Player

_YAW_MAX = 10**9
_COMPASS = {"south": 0.0, "west": 90.0, "north": 180.0, "east": -90.0}
_PITCHES = {"up": -90.0, "down": 90.0}
_TURNS = {"left": -90.0, "right": 90.0, "back": 180.0}
_LETTER = re.compile(r"[A-Za-z]")


@command(
    {
        "player NAME": "Shows a player and its inventory",
        "player NAME spawn [at X Y Z] [facing YAW PITCH]": "Adds a player; by default at the spawn",
        "player NAME look YAW PITCH": "Yaw 0 is south, 90 west; pitch -90 is up, 90 down",
        "player NAME look north|east|south|west|up|down": "Looks that way",
        "player NAME look at X Y Z": "Looks at a point",
        "player NAME turn left|right|back|YAW [PITCH]": "Turns by that much",
        "player NAME move forward|backward|left|right": "Keeps walking; also forward left and such",
        "player NAME move WAY while_connected": "Walks until the client that sent this is gone",
        "player NAME patrol X Z [X Z ...]": "Walks to one place, or round several for ever",
        "player NAME stop": "Stops walking",
        "player NAME jump": "Jumps, if on the ground or in a fluid",
        "player NAME launch [SPEED]": "Flies off the way it looks, at 1.5 blocks a tick by default",
        "player NAME give ITEM [COUNT]": "The same as give",
        "player NAME drop [stack] [SLOT] [to NAME]": "Throws one item of a slot, or its stack",
        "player NAME drop all|ITEM [COUNT] [to NAME]": "Throws these from the inventory",
        "player NAME throw ITEM [COUNT] [to NAME]": "Throws new items, as one entity",
        "player NAME use ender_eye": "Throws an eye of ender, its own or else a new one",
        "player NAME magnet on|off": "Pulls in the items within 12 blocks",
        "player NAME frost_walk on|off": "Freezes the water ahead for 40 ticks",
        "player NAME kill": "Removes the player and spills its inventory",
    }
)
def player(reader: Reader) -> Command:
    name = read_player_name(reader)
    verb = "show" if reader.at_end else reader.choice(("spawn", "show", "move", *_ACTIONS))
    if verb == "show":
        return Command("query", lambda context: _describe(context.world.players[name]))
    if verb == "spawn":
        return Command("world", _read_spawn(reader, name), walk=WalkOrder(name.lower()))
    if verb == "move":
        return _read_move(reader, name)
    walk = WalkOrder(name.lower()) if verb in ("patrol", "stop", "kill") else None
    return _player_command(name, _ACTIONS[verb](reader), walk)


@command({"give NAME ITEM [COUNT]": "Gives a player new items; the surplus lands at its feet"})
def give(reader: Reader) -> Command:
    return _player_command(read_player_name(reader), read_give(reader))


@command({"list": "Lists the players"})
def list_players(reader: Reader) -> Command:
    def show(context: Context) -> Reply:
        players = context.world.players
        lines = [_describe_briefly(player) for player in players]
        nobody = "There are no players; player NAME spawn adds one"
        return Reply("\n".join(lines) or nobody, players.view())

    return Command("query", show)


def _player_command(name: str, action: PlayerAction, walk: WalkOrder | None = None) -> Command:
    def run(context: Context) -> Reply:
        player = context.world.players[name]
        done = action(player, context)
        return Reply(f"{player.name} {done.message}", done.data)

    return Command("world", run, walk=walk)


def _describe_briefly(player: Player) -> str:
    view = player.view()
    place = " ".join(f"{part:.2f}" for part in view["pos"])
    return f"{player.name} is at {place} and holds {counted(view['items'], 'item')}"


def _describe(player: Player) -> Reply:
    doing = [
        f"yaw {player.yaw:g}, pitch {player.pitch:g}",
        "on the ground" if player.on_ground else "off the ground",
        *([f"walking {player.gait.replace('_', ' ')}"] if player.gait else []),
        *(["magnet on"] if player.magnet else []),
        *(["frost walk on"] if player.frost_walk else []),
    ]
    lines = [_describe_briefly(player), ", ".join(doing)]
    slots: list[dict[str, Any]] = []
    for slot, kind, count in player.inventory:
        lines.append(f"  slot {slot}: {kind.display_name} x{count} {kind.components}".rstrip())
        described = {"item": kind.item, "name": kind.display_name, "components": kind.components}
        slots.append({"slot": slot, "count": count, **described})
    more = {"motion": list(player.motion), "frost_walk": player.frost_walk}
    return Reply("\n".join(lines), {**player.view(), **more, "inventory": slots})


def _read_angles(reader: Reader) -> tuple[float, float]:
    return reader.number("yaw", -_YAW_MAX, _YAW_MAX), reader.number("pitch", -90, 90)


def _read_spawn(reader: Reader, name: str) -> Callable[[Context], Reply]:
    placed = reader.accept("at") or not (reader.at_end or _LETTER.match(reader.peek()))
    place = reader.position() if placed else None
    yaw, pitch = _read_angles(reader) if reader.accept("facing") else (0.0, 0.0)

    def spawn(context: Context) -> Reply:
        wanted = place.position(context) if place else context.origin
        player = context.world.players.spawn(name, wanted, yaw, pitch)
        lifted = ", above the blocks in its way" if player.pos != wanted else ""
        return Reply(f"Spawned {name} at {spell_place(player.pos)}{lifted}", player.view())

    return spawn


def _looking(turn: Callable[[Player, Context], None]) -> PlayerAction:
    def look(player: Player, context: Context) -> Reply:
        turn(player, context)
        angles = {"yaw": player.yaw, "pitch": player.pitch}
        return Reply(f"looks at yaw {player.yaw:g}, pitch {player.pitch:g}", angles)

    return look


def _read_look(reader: Reader) -> PlayerAction:
    if not _LETTER.match(reader.peek()):
        yaw, pitch = _read_angles(reader)
        return _looking(lambda player, _: player.look(yaw, pitch))
    word = reader.choice(("at", *_COMPASS, *_PITCHES))
    if word == "at":
        point = reader.position()
        return _looking(lambda player, context: player.look_at(point.position(context)))
    return _looking(
        lambda player, _: player.look(_COMPASS.get(word, player.yaw), _PITCHES.get(word, 0.0))
    )


def _read_turn(reader: Reader) -> PlayerAction:
    if _LETTER.match(reader.peek()):
        yaw = _TURNS[reader.choice(_TURNS)]
    else:
        yaw = reader.number("yaw", -_YAW_MAX, _YAW_MAX)
    pitch = 0.0 if reader.at_end else reader.number("pitch", -180, 180)
    return _looking(
        lambda player, _: player.look(player.yaw + yaw, max(-90, min(90, player.pitch + pitch)))
    )


def _read_move(reader: Reader, name: str) -> Command:
    gait = reader.choice(GAITS)
    while_connected = reader.accept("while_connected")
    if gait in ("forward", "backward") and not (while_connected or reader.at_end):
        gait += "_" + reader.choice(("left", "right"))
        while_connected = reader.accept("while_connected")

    def move(player: Player, context: Context) -> Reply:
        player.walk(gait)
        return Reply(f"walks {gait.replace('_', ' ')}")

    return _player_command(name, move, WalkOrder(name.lower(), while_connected))


def _read_patrol(reader: Reader) -> PlayerAction:
    waypoints: list[list[float]] = []
    while not (waypoints and reader.at_end):
        waypoints.append([reader.number(f"a waypoint's {axis}", -BORDER, BORDER) for axis in "xz"])

    def patrol(player: Player, context: Context) -> Reply:
        player.patrol(waypoints)
        if len(waypoints) == 1:
            return Reply("walks to {:.12g} ~ {:.12g}".format(*waypoints[0]))
        return Reply(f"walks round {len(waypoints)} waypoints")

    return patrol


def _stop(player: Player, context: Context) -> Reply:
    player.walk(None)
    return Reply("stops")


def _jump(player: Player, context: Context) -> Reply:
    jumped = player.jump()
    return Reply("jumps" if jumped else "is in the air and cannot jump", {"jumped": jumped})


def _read_launch(reader: Reader) -> PlayerAction:
    speed = LAUNCH_SPEED if reader.at_end else reader.number("the speed", 0, MOTION_MAX)

    def launch(player: Player, context: Context) -> Reply:
        player.launch(speed)
        return Reply(f"is launched at {speed:g} blocks a tick", {"motion": [*player.motion]})

    return launch


def _read_ability(reader: Reader, ability: str) -> PlayerAction:
    on = reader.switch()

    def switch(player: Player, context: Context) -> Reply:
        setattr(player, ability, on)
        return Reply(f"has {ability.replace('_', ' ')} {'on' if on else 'off'}")

    return switch


def _kill(player: Player, context: Context) -> Reply:
    spilled = context.world.players.kill(player.name)
    return Reply(f"died and spilled {counted(spilled, 'item')}", {"items": spilled})


_ACTIONS: dict[str, Callable[[Reader], PlayerAction]] = {
    "look": _read_look,
    "turn": _read_turn,
    "patrol": _read_patrol,
    "stop": lambda reader: _stop,
    "jump": lambda reader: _jump,
    "launch": _read_launch,
    "give": read_give,
    "drop": read_drop,
    "dropstack": lambda reader: read_drop(reader, whole_stack=True),  # as Carpet spells it
    "throw": read_throw,
    "use": read_use,
    "magnet": lambda reader: _read_ability(reader, "magnet"),
    "frost_walk": lambda reader: _read_ability(reader, "frost_walk"),
    "kill": lambda reader: _kill,
}
