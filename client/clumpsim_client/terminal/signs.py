"""The signs by which the map shows the parts of machines."""

from typing import NamedTuple

from clumpsim_client.wire import Message

HOPPER, DUST, RAIL = "▼", "┼", "═"
IDLE, LIVE, LOCKED, STICKY, STORAGE = 0xC8CCD8, 0xFF5A48, 0xC39BFF, 0x8FE070, 0xF0B050
DEAD_DUST, LIT = 0x96423A, 0xFFE58A
ARROWS = {"north": "↑", "south": "↓", "west": "←", "east": "→", "up": "⊙", "down": "⊗"}
NORTH, EAST, SOUTH, WEST = 1, 2, 4, 8
# By the sum of the sides that a line leads to.
DUST_LINES, RAIL_LINES = "·╵╶└╷│┌├╴┘─┴┐┤┬┼", " ║═╚║║╔╠═╝═╩╗╣╦╬"
_COVERED_BRIGHTNESS = 0.65
_SIDES = {"north": NORTH, "east": EAST, "south": SOUTH, "west": WEST}
_OPPOSITES = {"north": "south", "west": "east", "up": "down"}
_OPPOSITES |= {other: one for one, other in _OPPOSITES.items()}


class Sign(NamedTuple):
    glyph: str
    colour: int
    detail: str = ""  # follows the glyph as far as there is room
    links: int = 0  # the sides to which a line runs on
    lines: str = ""  # the characters of that line


class PartKind(NamedTuple):
    glyph: str
    meaning: str
    endings: tuple[str, ...]  # of the names of its blocks
    colour: int = IDLE


PART_KINDS = (
    PartKind(HOPPER, "hopper", (":hopper",)),
    PartKind("D", "dropper", (":dropper",)),
    PartKind("S", "dispenser", (":dispenser",)),
    PartKind("K", "crafter", (":crafter",)),
    PartKind("O", "observer", (":observer",)),
    PartKind("P", "piston; green if sticky", (":piston", ":sticky_piston")),
    PartKind("p", "piston's head", (":piston_head",)),
    PartKind("R", "repeater, and its delay", (":repeater",)),
    PartKind("C", "comparator; - if it subtracts", (":comparator",)),
    PartKind(DUST, "dust, and its level", (":redstone_wire",), DEAD_DUST),
    PartKind("i", "redstone torch", (":redstone_torch", ":redstone_wall_torch")),
    PartKind("/", "lever or button", (":lever", "_button")),
    PartKind("_", "plate or tripwire", ("_pressure_plate", ":tripwire", ":tripwire_hook")),
    PartKind("*", "lamp or bulb", (":redstone_lamp", "copper_bulb")),
    PartKind("♪", "note block", (":note_block",)),
    PartKind("◎", "target", (":target",)),
    PartKind(RAIL, "rail", (":rail", "_rail")),
    PartKind("≡", "chest, barrel or shulker box", ("chest", ":barrel", "shulker_box"), STORAGE),
    PartKind("F", "furnace", ("furnace", ":smoker"), STORAGE),
    PartKind("U", "composter, and its level", (":composter",), STORAGE),
)


def sign_of(entry: Message) -> Sign | None:
    """For an entry of the palette. None if the block is no part."""
    block, states = entry["block"], entry["properties"]
    kind = next((kind for kind in PART_KINDS if block.endswith(kind.endings)), None)
    if kind is None:
        return None
    colour = _colour(kind, block, states)
    if kind.glyph == DUST:
        links = sum(bit for side, bit in _SIDES.items() if states[side] != "none")
        level = "" if states["power"] == "0" else states["power"]
        return Sign(DUST_LINES[links], colour, level, links, DUST_LINES)
    if kind.glyph == RAIL:
        first, second = states["shape"].split("_")
        links = _SIDES[second] + _SIDES[_OPPOSITES[second] if first == "ascending" else first]
        return Sign(RAIL_LINES[links], colour, "", links, RAIL_LINES)
    return Sign(kind.glyph, colour, _detail(kind.glyph, states))


def dimmed(colour: int) -> int:
    """For a part that lies under another block."""
    return sum(int((colour >> shift & 255) * _COVERED_BRIGHTNESS) << shift for shift in (0, 8, 16))


def _colour(kind: PartKind, block: str, states: dict[str, str]) -> int:
    if states.get("enabled") == "false" or states.get("locked") == "true":
        return LOCKED
    if kind.glyph in "*F":
        return LIT if states["lit"] == "true" else kind.colour
    if block == "minecraft:sticky_piston" or states.get("type") == "sticky":
        return STICKY
    live = any(states.get(key) == "true" for key in ("powered", "lit", "triggered", "extended"))
    return LIVE if live or states.get("power", "0") != "0" else kind.colour


def _detail(glyph: str, states: dict[str, str]) -> str:
    """An arrow shows the way that items, a push or a signal leave."""
    if glyph in (HOPPER, "D", "S", "P", "p"):
        return ARROWS[states["facing"]]
    if glyph == "K":
        return ARROWS[states["orientation"].partition("_")[0]]
    if glyph in "ORC":
        setting = "-" if states.get("mode") == "subtract" else states.get("delay", "")
        return ARROWS[_OPPOSITES[states["facing"]]] + setting
    return states.get("level", "")
