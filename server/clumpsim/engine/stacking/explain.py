"""Why a plugin does or does not stack two items, in words."""

from collections.abc import Iterator
from math import floor

from clumpsim.jit import Record
from clumpsim.servers.policy import Stacker


def obstacles(stacker: Stacker, item: str, one: Record, other: Record) -> Iterator[str]:
    """`item` is the id of what the first one holds."""
    for each in (one, other):
        if each["pickup_delay"] > stacker.pickup_delay_max:
            yield (
                f"item {each['id']} has the pickup delay {each['pickup_delay']}, and the plugin "
                f"stacks none above {stacker.pickup_delay_max}"
            )
    radius = stacker.radius_by_item.get(item, stacker.radius)
    if stacker.needs_radius and not radius:
        yield "the plugin's radius is 0, so it looks for no partners"
        return
    measure, unit = (floor, " whole blocks") if stacker.in_whole_blocks else (float, "")
    for axis in "xyz":
        if (apart := abs(measure(one[axis]) - measure(other[axis]))) > radius:
            yield f"they are {apart:.6g}{unit} apart in {axis}, and must be at most {radius:g}"
    if (total := int(one["count"]) + int(other["count"])) > stacker.cap_of(item):
        yield f"together they hold {total}, more than the plugin's limit of {stacker.cap_of(item)}"


def why_none_looks(stacker: Stacker, has_new: bool, has_moved: bool) -> str | None:
    """For two that the plugin would stack if one of them looked."""
    if has_new and stacker.on_spawn:
        return None
    if not stacker.interval:
        return (
            "the plugin stacks an item only when it spawns or when the server would merge it, "
            "since stack_interval is 0"
        )
    if stacker.only_after_moving and not (has_new or has_moved):
        return "neither has moved since it last looked for partners"
    return None
