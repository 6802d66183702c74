"""mergeWithNeighbours, by looking at every other item."""

from clumpsim import DroppedItem, Merge
from tests.reference import servers
from tests.reference.arithmetic import minus
from tests.reference.geometry import Box


def merge_with_neighbours(world, this):
    rules = world.rules
    if servers.plugin_cap(rules, this):
        _tell_plugin(world, this)
        return
    for other in world.in_pass:
        if not _mergeable(rules, this):
            return
        if other is not this and other.kind == this.kind and _may_meet(world, this, other):
            (_ask if world.merge_function else _merge)(world, this, other)


def _tell_plugin(world, this):
    """RoseStacker forbids the merge. WildStacker carries it out itself, later."""
    rules, total = world.rules, this.count
    if rules["server"] == "rosestacker" or not _mergeable(rules, this):
        return
    for other in world.in_pass:
        fits = total + other.count <= min(this.kind.stack_size, servers.plugin_cap(rules, this))
        if fits and other is not this and other.kind == this.kind and _may_meet(world, this, other):
            world.plugin.postpone(this, other)
            total += other.count


def _cap(rules, item):
    return rules["max_clump_size"] if servers.clumps(rules) else item.kind.stack_size


def _mergeable(rules, item):
    return (
        0 < item.count < _cap(rules, item)
        and not item.permanent
        and servers.is_young_enough(rules, item)
    )


def _may_meet(world, this, other):
    rules = world.rules
    if servers.clumps(rules) and (this.magnetised or other.magnetised):
        return False
    sideways, up = servers.reach(rules)
    line = servers.line_of_sight(rules, this, other)
    dx, dy, dz = map(abs, minus(other.position, this.position))
    return (
        max(dx, dz) < sideways
        and dy < up
        and _mergeable(rules, other)
        and (rules["merge_through_walls"] or _in_sight(world.terrain, *line))
    )


def _in_sight(terrain, start, end):
    around = Box(tuple(map(min, start, end)), tuple(map(max, start, end))).grown((0.01,) * 3)
    return not any(shape.cuts(start, end) for _, shape in terrain.shapes(around))


def _merge(world, this, other):
    cap = _cap(world.rules, this)
    if this.count + other.count <= cap:
        stays = servers.seeker_survives(world.rules, this, other)
        taker, giver = (this, other) if stays else (other, this)
        moved, share_timers = giver.count, True
    elif servers.clumps(world.rules):
        taker, giver = this, other
        moved, share_timers = cap - this.count, world.rules["partial_merge_timers"]
    else:
        return
    timers = _shared_timers(taker, giver) if share_timers else {}
    _move(world, taker, giver, moved, timers)


def _ask(world, this, other):
    """It trusts the function's answer."""
    pair = {each.id: each for each in (this, other)}
    answer = world.merge_function(_shown(world, this), _shown(world, other))
    if answer is True:
        _merge(world, this, other)
    if answer in (True, False, None):
        return
    if isinstance(answer, tuple):
        taker, giver = (this, other) if answer[0] > this.count else (other, this)
        moved, timers = abs(answer[0] - this.count), {}
    else:
        answer = answer if isinstance(answer, Merge) else Merge(answer)
        taker, (giver,) = pair.pop(answer.into.id), pair.values()
        moved = giver.count if answer.count is None else answer.count
        timers = {"age": answer.age, "pickup_delay": answer.pickup_delay}
    given = {name: value for name, value in timers.items() if value is not None}
    if moved:
        _move(world, taker, giver, moved, _shared_timers(taker, giver) | given)


def _shown(world, item):
    kind = item.kind
    return DroppedItem(
        *(item.id, kind.item, item.count, item.age, item.pickup_delay, tuple(item.position)),
        *(frozenset(), kind.components, kind.target, kind.stack_size),
        cap=_cap(world.rules, item),
        tick=world.now,
    )


def _shared_timers(one, other):
    return {
        "age": min(one.age, other.age),
        "pickup_delay": max(one.pickup_delay, other.pickup_delay),
    }


def _move(world, taker, giver, moved, timers):
    for gauge in world.gauges:
        gauge.note_merge(giver, taker, moved)
    taker.count += moved
    world.take(giver, moved)
    world.merges += 1
    vars(taker).update(timers)
