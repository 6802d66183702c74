"""A client's copy of the world, kept up to date by frames."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clumpsim_client.items import Items
from clumpsim_client.wire import (
    STEPS_PER_BLOCK,
    Columns,
    Message,
    ProtocolError,
    SectionKey,
    unpack_section,
    unpack_table,
)

FLOOR_Y = 63
AIR = 0


@dataclass(frozen=True)
class Frame:
    """What happened since the frame before."""

    tick: int
    items: Items  # the mirror's, after this frame
    put: NDArray[np.int64]  # the ids that came into view or were sent anew
    gone: NDArray[np.int64]  # the ids that were removed or left the view
    spawned: range
    merges: Columns
    removals: Columns
    sections: list[SectionKey]  # those that changed, came into view or left it


class Mirror:
    def __init__(self, welcome: Message) -> None:
        self.world: Message = welcome["world"]
        self.items = Items()
        self.kinds: list[Message] = []
        self.palette: list[Message] = []
        self.sections: dict[SectionKey, NDArray[np.uint16]] = {}  # palette indexes, [x, y, z]
        self.status: Message = {}

    @property
    def tick(self) -> int:
        return int(self.status["tick"])

    @property
    def minecarts(self) -> list[Message]:
        """Those in view: `id`, `type`, `pos`, `yaw` and `items` of each."""
        return list(self.status.get("minecarts_in_view", ()))

    @property
    def falling_blocks(self) -> list[Message]:
        """Those in view: `id`, `pos` and `block`, an index into the palette."""
        return list(self.status.get("falling_blocks_in_view", ()))

    @property
    def moving_blocks(self) -> list[Message]:
        """What pistons are moving in view: `pos`, `from`, `to` and `block` of each."""
        return list(self.status.get("moving_blocks_in_view", ()))

    def block(self, x: int, y: int, z: int) -> str:
        """The name of the block state in a cell of the view."""
        section = self.sections.get((x >> 4, y >> 4, z >> 4))
        if section is not None:
            entry = section[x & 15, y & 15, z & 15]
        else:
            entry = (self.world["floor"] or AIR) if y == FLOOR_Y else AIR
        return str(self.palette[entry]["name"])

    def label(self, row: int) -> str | None:
        """Such as `Oak Log x450`, if the label rules show one for this row of `items`."""
        rules, kind = self.status["rules"], self.kinds[self.items.kind[row]]
        count, above = self.items.count[row], rules["label_min_count"]
        if rules["render_labels"] and count > (kind["stack_size"] if above < 0 else above):
            return f"{kind['name']} x{count}"
        return None

    def apply(self, pieces: list[Message]) -> Frame:
        """Applies all the pieces of one frame. After a ProtocolError the mirror is invalid."""
        try:
            return self._apply(pieces)
        except (LookupError, TypeError, ValueError, OverflowError) as error:
            raise ProtocolError(f"the server sent a malformed frame: {error!r:.200}") from None

    def _apply(self, pieces: list[Message]) -> Frame:
        sections = []
        for piece in pieces:
            self.kinds += piece.get("kinds", ())
            self.palette += piece.get("palette", ())
            self.status |= piece.get("status", {})
            for x, y, z, runs in piece.get("sections", ()):
                sections.append((x, y, z))
                if runs is None:
                    del self.sections[x, y, z]
                else:
                    self.sections[x, y, z] = unpack_section(runs)
                    if self.sections[x, y, z].max() >= len(self.palette):
                        raise ProtocolError("a section has a block that is not in the palette")

        gone = unpack_table("gone", pieces)["id"].astype(np.int64)
        columns: dict[str, Any] = unpack_table("put", pieces)
        put = Items(**columns | {"id": columns["id"].astype(np.int64)})
        if len(put) and not 0 <= put.kind.min() <= put.kind.max() < len(self.kinds):
            raise ProtocolError("an item is of a kind that the server has not sent")
        self.items = _moved(self.items, unpack_table("moved", pieces)).without(gone).updated(put)
        spawned = range(*pieces[-1].get("spawned", (0, 0)))
        merges, removals = unpack_table("merges", pieces), unpack_table("removals", pieces)
        return Frame(self.tick, self.items, put.id, gone, spawned, merges, removals, sections)


def _moved(items: Items, moves: Columns) -> Items:
    if not len(moves["row"]):
        return items
    rows = slice(None) if len(moves["row"]) == len(items) else moves["row"].astype(np.intp)
    places = {}
    for axis in "xyz":
        places[axis] = items.columns[axis].copy()
        places[axis][rows] += moves[f"d{axis}"] * (1 / STEPS_PER_BLOCK)
    return replace(items, **places)
