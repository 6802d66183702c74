"""The parts of `player` that hand over or throw items."""

from collections.abc import Callable
from dataclasses import replace

from clumpsim.commands import Context, Reader, Reply
from clumpsim.core.errors import InputError
from clumpsim.core.limits import COUNT_MAX
from clumpsim.core.text import counted
from clumpsim.core.trig import angle_degrees
from clumpsim.engine.entities.player.player import SLOTS, Player, check_name
from clumpsim.gamedata.items import Kind

PlayerAction = Callable[[Player, Context], Reply]  # its message follows the player's name


def read_player_name(reader: Reader) -> str:
    return check_name(reader.word("a player's name"))


def read_give(reader: Reader) -> PlayerAction:
    kind, count = reader.item(), _read_count(reader)

    def give(player: Player, context: Context) -> Reply:
        surplus = player.give(kind, count)
        rest = f"; {surplus:,} did not fit and fell to the ground" if surplus else ""
        return Reply(
            f"got {kind.display_name} x{count}{rest}", {"items": count, "surplus": surplus}
        )

    return give


def read_throw(reader: Reader) -> PlayerAction:
    kind, count, target = reader.item(), _read_count(reader), _read_target(reader)

    def throw(player: Player, context: Context) -> Reply:
        entity = player.throw(replace(kind, target=_target_name(target, context)), count)
        return _thrown([entity], count, target)

    return throw


def read_drop(reader: Reader, whole_stack: bool = False) -> PlayerAction:
    choose = _read_choice(reader, whole_stack)
    target = _read_target(reader)

    def drop(player: Player, context: Context) -> Reply:
        counts = choose(player)
        entities = player.drop(counts, _target_name(target, context))
        return _thrown(entities, sum(counts.values()), target)

    return drop


def read_use(reader: Reader) -> PlayerAction:
    reader.choice(("ender_eye",))

    def use(player: Player, context: Context) -> Reply:
        eye = player.use_ender_eye()
        yaw = angle_degrees(eye.pos[0] - eye.aim[0], eye.aim[2] - eye.pos[2])
        message = f"threw an eye of ender, which heads for yaw {yaw:.2f}"
        return Reply(message, {"id": eye.id, "pos": list(eye.pos), "yaw": yaw})

    return use


def _read_choice(reader: Reader, whole_stack: bool) -> Callable[[Player], dict[int, int]]:
    """Which items to drop, as counts by slot."""
    if reader.accept("all"):
        return lambda player: {slot: count for slot, _, count in player.inventory}
    whole_stack = whole_stack or reader.accept("stack")
    if _at_target(reader):
        return lambda player: _from_slot(player, None, whole_stack)
    if whole_stack or reader.peek().isdigit():
        slot = reader.integer("the slot", 0, SLOTS - 1)
        return lambda player: _from_slot(player, slot, whole_stack)
    kind, count = reader.item(), _read_count(reader)
    return lambda player: _gather(player, kind, count)


def _from_slot(player: Player, wanted: int | None, whole_stack: bool) -> dict[int, int]:
    """From that slot, or else from the first filled one."""
    for slot, _, count in player.inventory:
        if wanted in (None, slot):
            return {slot: count if whole_stack else 1}
    return {}


def _gather(player: Player, wanted: Kind, count: int) -> dict[int, int]:
    counts, left = {}, count
    for slot, kind, present in player.inventory:
        if left and kind.item == wanted.item and wanted.components in ("", kind.components):
            counts[slot] = min(left, present)
            left -= counts[slot]
    if left:
        raise InputError(
            f"{player.name} holds {count - left:,} {wanted.display_name}, not {count:,}; "
            f"player {player.name} throw makes new items"
        )
    return counts


def _at_target(reader: Reader) -> bool:
    """Whether the line ends here or goes on with `to NAME`."""
    return reader.text[reader.cursor :].lower().split()[:1] in ([], ["to"])


def _read_count(reader: Reader) -> int:
    return 1 if _at_target(reader) else reader.integer("the count", 1, COUNT_MAX)


def _read_target(reader: Reader) -> str | None:
    return read_player_name(reader) if reader.accept("to") else None


def _target_name(target: str | None, context: Context) -> str | None:
    """The target's name as that player spells it, so that its items merge."""
    return None if target is None else context.world.players[target].name


def _thrown(entities: list[int], count: int, target: str | None) -> Reply:
    whose = f", which only {target} can pick up" if target else ""
    message = f"threw {counted(count, 'item')}{whose}" if count else "has nothing to drop"
    return Reply(message, {"ids": entities, "items": count})
