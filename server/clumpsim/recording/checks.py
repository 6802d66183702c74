"""From stored bytes to a scenario or a world, checking that their parts agree with each other."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import numpy as np

from clumpsim.core import limits
from clumpsim.core.errors import InputError
from clumpsim.engine.registry import block_tables
from clumpsim.gamedata.blocks import parse_state
from clumpsim.jit import Array
from clumpsim.recording import layout
from clumpsim.recording.forms import DamageError, require
from clumpsim.recording.packing import unpack
from clumpsim.scenario import Scenario, from_plain

if TYPE_CHECKING:
    from clumpsim.engine.world import World

Plain = Mapping[str, Any]
Room = dict[tuple[int, ...], int]  # the cell of each container block, and its number of slots


def read_start(data: bytes) -> Scenario:
    start = unpack(data, layout.START, "start")
    require(start["site"] or start["text"][1] != "site", "its save or build is missing")
    with _as_damage():
        if start["site"]:
            _check_site(start["site"])
        return from_plain(start)


def read_snapshot(data: bytes) -> tuple["World", Plain]:
    """The world, and the state of the run around it."""
    from clumpsim.engine.world import World

    stored = unpack(data, layout.SNAPSHOT, "snapshot")
    with _as_damage():
        _check_snapshot(stored["world"])
        world = World.restore(stored["world"])
        _check_world(world)
    return world, stored["run"]


@contextmanager
def _as_damage() -> Iterator[None]:
    """Python code meets what the layout cannot say, such as a name that it does not know."""
    try:
        yield
    except InputError as error:
        raise DamageError(str(error)) from None
    except (LookupError, ArithmeticError, ValueError):
        raise DamageError("its parts do not agree") from None


def _check_snapshot(snapshot: Plain) -> None:
    if items := snapshot["items"]:
        _check_items(items["columns"], items)
        ids = items["columns"]["id"]
        ascending = np.all(ids[1:] > ids[:-1]) and ids[-1] < snapshot["next_id"]
        require(ascending, "the ids of its items are out of order")
    room = _check_blocks(snapshot["blocks"]) if snapshot["blocks"] else {}
    if containers := snapshot["containers"]:
        cells, counts = containers["cells"], containers["counts"]
        rows, slots = counts.nonzero()
        lengths = len(cells), len(containers["cooldowns"]), len(counts)
        require(len(set(lengths)) == 1, "the columns of its containers differ in length")
        stacks = np.column_stack((rows, slots, containers["filled_kinds"], counts[rows, slots]))
        _check_containers(room, cells, stacks, containers["kinds"])
    else:
        require(not room, "a container block has no container")
    for _, _, _, *batch in snapshot["fluids"] if isinstance(snapshot["fluids"], list) else ():
        require(not batch or math.prod(batch[0]) <= 8 * len(batch[1]), "a fluid mask is short")


def _check_items(columns: Mapping[str, Array], tables: Plain) -> None:
    lengths = {len(column) for column in columns.values()}
    require(len(lengths) == 1, "the columns of its items differ in length")
    require(np.all(columns["kind"] < len(tables["kinds"])), "an item has no kind")
    require(np.all(columns["tags"] < len(tables["tag_sets"])), "an item has no set of tags")


def _check_blocks(blocks: Plain) -> Room:
    places = np.concatenate([blocks["uniform_places"], blocks["mixed_places"]])
    require(len(blocks["uniform_places"]) == len(blocks["uniform_states"]), "a section is missing")
    for form in ("uniform", "mixed"):
        highest = blocks[f"{form}_states"].max(initial=0)
        require(highest < len(blocks["palette"]), "a block is not in the palette")
    uniform = (np.broadcast_to(state, (16, 16, 16)) for state in blocks["uniform_states"])
    return _room(blocks["palette"], places, (*uniform, *blocks["mixed_states"]))


def _room(palette: Sequence[str], places: Array, cubes: Iterable[Array]) -> Room:
    """Each cube is indexed [y, z, x]."""
    require(len(np.unique(places, axis=0)) == len(places), "a section is given twice")
    require(len(np.unique(places[:, ::2], axis=0)) <= limits.CHUNKS_MAX, "it has too many chunks")
    slots_of = block_tables().traits["slots"][[parse_state(name) for name in palette]]
    room: Room = {}
    for place, cube in zip(places, cubes, strict=True):
        if slots_of.any() and (slots := slots_of.take(cube).transpose(2, 0, 1)).any():
            cells = np.argwhere(slots) + 16 * place
            room.update(zip(map(tuple, cells.tolist()), slots[slots > 0].tolist(), strict=True))
            require(len(room) <= limits.CONTAINERS_MAX, "it has too many containers")
    return room


def _check_containers(room: Room, cells: Array, stacks: Array, kinds: Sequence[Any]) -> None:
    """`stacks` has the container's row, the slot, the kind and the count of each filled slot."""
    listed = [tuple(cell) for cell in cells.tolist()]
    require(len(listed) == len(room) and set(listed) == room.keys(), "a container has no block")
    rows, slots, numbers, counts = stacks.T
    require(np.all(slots < np.array([room[cell] for cell in listed])[rows]), "a slot is unknown")
    require(np.all(counts <= np.array([kind[3] for kind in kinds])[numbers]), "a slot is overfull")


def _check_site(site: Plain) -> None:
    from lz4.block import LZ4BlockError

    from clumpsim.importers.loaded_chunks import unpack_section

    def cubes() -> Iterator[Array]:
        for packed in site["sections"]:
            try:
                cube = unpack_section(packed)
            except LZ4BlockError:
                raise DamageError("a section cannot be unpacked") from None
            require(cube.max() < len(site["palette"]), "a block is not in the palette")
            yield cube

    _check_items(site["items"], site)
    room = _room(site["palette"], site["section_places"], cubes())
    _check_containers(room, site["containers"][:, :3], site["stacks"], site["kinds"])


def _check_world(world: "World") -> None:
    from clumpsim.engine.items.sources import DROPS_PER_HOUR_MAX

    for item, account in world.accounts().items():
        require(2 * account["spawned"] == sum(account.values()), f"{item} is not accounted for")
    require(world.sources.due > world.now, "its sources are overdue")
    drops = sum(per_hour / count for _, per_hour, _, _, count, *_ in world.sources.state())
    require(drops <= DROPS_PER_HOUR_MAX + 1, "its sources drop too much")
