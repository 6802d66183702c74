"""The wire format, defined once for server and clients. docs/protocol.md describes it."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

import msgpack
import numpy as np
from numpy.typing import NDArray

PROTOCOL = 1
DEFAULT_HOST = "127.0.0.1"
DEFAULT_PORT = 8765

REQUEST_BYTES_MAX = 2**20
FRAMES_IN_FLIGHT = 4
FRAME_RATE_MAX = 60
VIEW_ITEMS_MAX = 1_000_000
COORDINATE_MAX = 1e9
STEPS_PER_BLOCK = 4096  # a power of two, so that adding up moves never rounds

Message = dict[str, Any]
Columns = dict[str, NDArray[Any]]
Region = tuple[float, float, float, float, float, float]  # low x, y, z, then high x, y, z
SectionKey = tuple[int, int, int]

# Ids travel as doubles, which JavaScript reads far faster than 64-bit integers.
_PLACE = {"x": "<f8", "y": "<f8", "z": "<f8"}
TABLES = {
    "moved": {"row": "<u4", "dx": "<i2", "dy": "<i2", "dz": "<i2"},
    "gone": {"id": "<f8"},
    "put": {"id": "<f8", **_PLACE, "count": "<i4", "kind": "<i4"},
    "merges": {"source": "<f8", "survivor": "<f8", "count": "<i4", **_PLACE},
    "removals": {"id": "<f8", "cause": "u1", "count": "<i4", **_PLACE},
}
_TYPE_NAMES = {str: "text", int: "a whole number", bool: "true or false", dict: "a map"}


class ProtocolError(Exception):
    """A message that breaks the protocol, or the other side's refusal."""

    def __init__(self, message: str, code: str = "message") -> None:
        super().__init__(message)
        self.code = code


def pack(message: Message) -> bytes:
    return msgpack.packb(message, unicode_errors="backslashreplace")


def unpack(data: bytes | str) -> Message:
    if isinstance(data, str):
        raise ProtocolError("messages are binary MessagePack, not text")
    try:
        message = msgpack.unpackb(data)
    except msgpack.StackError:
        raise ProtocolError("the message is nested too deeply") from None
    except (ValueError, TypeError):
        raise ProtocolError("the message is not valid MessagePack") from None
    if not isinstance(message, dict) or not isinstance(message.get("type"), str):
        raise ProtocolError("a message is a map with a type")
    return message


def pack_table(name: str, columns: Mapping[str, NDArray[Any]], rows: slice) -> dict[str, bytes]:
    return {key: columns[key][rows].astype(dtype).tobytes() for key, dtype in TABLES[name].items()}


def unpack_table(name: str, pieces: list[Message]) -> Columns:
    """One table of a frame, put together from all its pieces. No rows if none holds it."""
    parts = [piece[name] for piece in pieces if name in piece]
    columns = {
        key: np.frombuffer(b"".join(part[key] for part in parts), dtype)
        for key, dtype in TABLES[name].items()
    }
    if len({len(column) for column in columns.values()}) > 1:
        raise ProtocolError(f"the columns of {name} differ in length")
    if any(column.dtype.kind == "f" and not _bounded(column) for column in columns.values()):
        raise ProtocolError(f"a number in {name} is out of range")
    return columns


def _bounded(column: NDArray[Any]) -> bool:
    return bool(column.min(initial=0) >= -(2**53) and column.max(initial=0) <= 2**53)


def pack_section(cells: NDArray[Any]) -> bytes:
    """Palette indexes [x, y, z] as runs. Terrain lies in layers, so y changes slowest."""
    flat = cells.transpose(1, 2, 0).ravel()
    ends = np.append(np.flatnonzero(flat[1:] != flat[:-1]), flat.size - 1)
    return np.column_stack((np.diff(ends, prepend=-1), flat[ends])).astype("<u2").tobytes()


def unpack_section(runs: bytes) -> NDArray[np.uint16]:
    lengths, entries = np.frombuffer(runs, "<u2").reshape(-1, 2).T
    if lengths.sum() != 16**3:
        raise ProtocolError("a section must have 4,096 cells")
    return np.repeat(entries, lengths).reshape(16, 16, 16).transpose(2, 0, 1)


def field(message: Message, key: str, expected: type) -> Any:
    if type(message.get(key)) is not expected:
        raise ProtocolError(
            f"the {key} of a {message['type']} message must be {_TYPE_NAMES[expected]}"
        )
    return message[key]


@dataclass(frozen=True)
class CommandReply:
    """The server's answer to a command."""

    ok: bool
    tick: int
    message: str
    data: Message
    revision: int = 0


@dataclass(frozen=True)
class View:
    """What a client asks to see. The default is everything, twenty times a second."""

    region: Region | None = None
    rate: float = 20
    max_items: int | None = None
    blocks: bool = True

    def to_wire(self) -> Message:
        return asdict(self)

    @classmethod
    def from_wire(cls, given: object) -> "View":
        if not isinstance(given, dict) or not given.keys() <= cls.__annotations__.keys():
            raise ProtocolError(f"a view is a map with any of {', '.join(cls.__annotations__)}")
        view = cls(**given)
        if not _within(view.rate, 0.01, FRAME_RATE_MAX):
            raise ProtocolError(f"a view's rate is from 0.01 to {FRAME_RATE_MAX} frames a second")
        if not isinstance(view.blocks, bool):
            raise ProtocolError("a view's blocks is true or false")
        limit = view.max_items
        if limit is not None and not (isinstance(limit, int) and _within(limit, 0, VIEW_ITEMS_MAX)):
            raise ProtocolError(f"a view's max_items is a whole number up to {VIEW_ITEMS_MAX}")
        if view.region is None:
            return view
        # The server keeps a copy of each distinct view, and regions are countless, so cap each.
        limit = VIEW_ITEMS_MAX if limit is None else limit
        return cls(_checked_region(view.region), view.rate, limit, view.blocks)


def _checked_region(given: Any) -> Region:
    if not (
        isinstance(given, list | tuple)
        and len(given) == 6
        and all(_within(number, -COORDINATE_MAX, COORDINATE_MAX) for number in given)
        and all(low <= high for low, high in zip(given[:3], given[3:], strict=True))
    ):
        raise ProtocolError(
            f"a view's region is low x, y, z and then high x, y, z, within ±{COORDINATE_MAX:,.0f}"
        )
    return tuple(float(number) for number in given)  # type: ignore[return-value]


def _within(number: object, low: float, high: float) -> bool:
    return (
        isinstance(number, int | float) and not isinstance(number, bool) and low <= number <= high
    )
