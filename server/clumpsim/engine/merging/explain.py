"""Why two items do or do not merge, in words."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from clumpsim.core.errors import InputError
from clumpsim.engine.blocks.storage import Terrain
from clumpsim.engine.items.records import AGELESS, NO_PICKUP, Items
from clumpsim.engine.items.store import ItemStore
from clumpsim.engine.kinds import Kinds
from clumpsim.engine.level import Level
from clumpsim.engine.merging import policy
from clumpsim.engine.merging.answers import Transfer
from clumpsim.engine.params import Params
from clumpsim.engine.stacking import explain as plugin
from clumpsim.engine.stacking.join_queue import SEEKER
from clumpsim.engine.stacking.system import Stacking
from clumpsim.gamedata.items import Kind
from clumpsim.jit import Array, Record, kernel
from clumpsim.servers.policy import STACK_SIZE, Stacker

_IN_REACH = "they are alike and in reach of each other"


@dataclass(frozen=True)
class Explanation:
    merges: bool
    reasons: list[str]


@kernel("explaining", fixed=True)
def find_obstacles(
    terrain: Terrain, params: Params, kinds: Kinds, pair: Items
) -> tuple[int, int, int]:
    """Those of the first, of the second, and between them."""
    one, other = pair[0], pair[1]
    there, cap = (other.x, other.y, other.z), policy.cap_of(params, kinds, one)
    return (
        policy.own_obstacles(params, kinds, one),
        policy.own_obstacles(params, kinds, other),
        policy.pair_obstacles(terrain, params, one, other, there, cap),
    )


def explain(level: Level, stacking: Stacking, first_id: int, second_id: int) -> Explanation:
    if first_id == second_id:
        raise InputError("an item does not merge with itself: give two ids")
    items, stacker = stacking.items, stacking.stacker
    params, kinds = items.params, items.ledger.kinds
    pair = items.copy(np.concatenate([_row_of(items, first_id), _row_of(items, second_id)]))
    one, other = pair
    of_one, of_other, between = find_obstacles(level.terrain, params, kinds, pair)
    cap, others_cap = (params.cap or kinds[item["kind"]].stack_size for item in pair)
    differences = list(_differences(kinds[one["kind"]], kinds[other["kind"]]))
    reasons = [
        *differences,
        *_describe_own(params, one, cap, of_one),
        *_describe_own(params, other, others_cap, of_other),
        *_describe_between(params, one, other, cap, between),
    ]
    if stacker and stacker.cap_of(kinds[one["kind"]].item):
        server_would = not (of_one or of_other or between)
        return _explain_plugin(stacking, stacker, pair, differences, server_would)
    if reasons:
        return Explanation(False, reasons)
    if params.has_merge_function:
        return _explain_function(level, one, other, cap)
    return Explanation(True, [_IN_REACH, _outcome(one, other, cap), *_cadence(params)])


def _explain_function(level: Level, one: Record, other: Record, cap: int) -> Explanation:
    """Either may be the seeker. The lower id has its turn first."""
    arbiter, params, reasons = level.arbiter, level.params, [_IN_REACH]
    views = sorted(map(arbiter.view, (one, other)), key=lambda view: view.id)
    for seeker, found in (views, views[::-1]):
        answer = arbiter.ask(seeker, found)
        asked = f"at the turn of item {seeker.id}, the merge function"
        if isinstance(answer, Transfer):
            moves = f"moves {answer.moved} from item {answer.giver.id} to item {answer.taker.id}"
            return Explanation(True, [*reasons, f"{asked} {moves}", *_cadence(params)])
        reasons.append(f"{asked} {'leaves them to the rules' if answer else 'keeps them apart'}")
        if answer and arbiter.rules_merge(seeker, found):
            return Explanation(True, [*reasons, _outcome(one, other, cap), *_cadence(params)])
        if answer:
            reasons += _describe_between(params, one, other, cap, policy.TOO_MANY)
    return Explanation(False, list(dict.fromkeys(reasons[1:])))


def _explain_plugin(
    stacking: Stacking, stacker: Stacker, pair: Array, differences: list[str], server_would: bool
) -> Explanation:
    one, other = pair
    item, joins = stacking.items.ledger.kinds[one["kind"]].item, stacking.joins
    outcome = f"they become one stack of {int(one['count']) + int(other['count'])}"
    is_queued = np.isin(joins.rows[: joins.count, SEEKER:], pair["id"]).all(axis=1).any()
    if server_would or is_queued:
        when = f"the plugin stacks them {stacker.join_delay} ticks after the server would"
        return Explanation(True, [when, outcome])
    reasons = [*differences, *plugin.obstacles(stacker, item, one, other)]
    has_new, has_moved = pair["id"].max() > stacking.last_seen, stacking.has_moved(pair)
    if idle := plugin.why_none_looks(stacker, has_new, has_moved):
        reasons.append(idle)
    if reasons:
        return Explanation(False, reasons)
    reasons = ["they are alike and in the plugin's reach of each other", outcome]
    if not (has_new and stacker.on_spawn):
        reasons.append(f"that can take up to stack_interval, which is {stacker.interval} ticks")
    return Explanation(True, reasons)


def _row_of(items: ItemStore, identity: int) -> Array:
    rows = items.rows_of(np.array([identity]))
    if not len(rows):
        fate = "is gone" if 0 < identity <= items.ids.last else "does not exist"
        raise InputError(f"item {identity} {fate}")
    return rows


def _differences(one: Kind, other: Kind) -> Iterator[str]:
    if one.item != other.item:
        yield f"they are different items: {one.item} and {other.item}"
    if one.components != other.components:
        first, second = one.components or "none", other.components or "none"
        yield f"their components differ: {first} and {second}"
    elif one.item == other.item and one.stack_size != other.stack_size:
        yield f"their stack sizes differ: {one.stack_size} and {other.stack_size}"
    if one.target != other.target:
        yield f"their targets differ: {one.target or 'none'} and {other.target or 'none'}"


def _describe_own(params: Params, item: Record, cap: int, obstacles: int) -> Iterator[str]:
    limit = "its stack size" if params.cap == STACK_SIZE else "max_clump_size"
    sentences = {
        policy.FULL: f"is full: it holds {item['count']}, and {limit} is {cap}",
        policy.NEVER_PICKED_UP: f"has the pickup delay {NO_PICKUP}, which never merges",
        policy.NEVER_AGES: f"has the age {AGELESS}, which never merges",
        policy.DESPAWNING: "is about to despawn",
        policy.TOO_OLD: f"has reached the age {params.merge_age_limit}, at which merging ends",
        policy.PULLED: "is being pulled by a magnet",
    }
    return (f"item {item['id']} {text}" for bit, text in sentences.items() if obstacles & bit)


def _describe_between(
    params: Params, one: Record, other: Record, cap: int, obstacles: int
) -> Iterator[str]:
    for bit, axis, reach in (
        (policy.FAR_IN_X, "x", params.reach),
        (policy.FAR_IN_Y, "y", params.reach_y),
        (policy.FAR_IN_Z, "z", params.reach),
    ):
        if obstacles & bit:
            distance = abs(one[axis] - other[axis])
            yield f"they are {distance:.6g} apart in {axis}, and must be under {reach:g}"
    if obstacles & policy.WALLED_OFF:
        yield "a block is between them, and merge_through_walls is off"
    if obstacles & policy.TOO_MANY:
        total = int(one["count"]) + int(other["count"])
        limit = "a stack, which is this server's limit" if params.cap == STACK_SIZE else cap
        yield f"together they hold {total}, more than {limit}"


def _outcome(one: Record, other: Record, cap: int) -> str:
    total = int(one["count"]) + int(other["count"])
    if total > cap:
        return f"one fills up to {cap} and the other keeps {total - cap}"
    return f"they become one clump of {total}"


def _cadence(params: Params) -> Iterator[str]:
    if not params.every_tick:
        yield "with vanilla_cadence on, that can take up to 40 ticks"
