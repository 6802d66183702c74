"""The text beside and above the map. It is built from spans, so users' text is never markup."""

from collections import deque
from collections.abc import Iterable, Sequence

from rich.text import Text

from clumpsim_client.mirror import Mirror
from clumpsim_client.terminal import canvas
from clumpsim_client.terminal.camera import Camera
from clumpsim_client.terminal.colours import DYES, item_colour
from clumpsim_client.text import plain
from clumpsim_client.wire import Message

WIDTH = 34
ACCENT, QUIET, GOOD, WARNING, BAD = "#7cc4ff", "#8590a6", "#7ee0a0", "#ffcc66", "#ff7a7a"
_BARS = "▁▂▃▄▅"  # no higher, or the rows would run into each other
_TREND_LENGTH = 12
_TREND_TICKS = 20
_PLAYERS_LISTED = 4
_TIMELINE_LENGTH = 20


class Trends:
    """The recent history of a few figures, a sample for each second of the world's time."""

    def __init__(self) -> None:
        self._samples: deque[dict[str, float]] = deque(maxlen=_TREND_LENGTH)
        self._second: int | None = None

    def note(self, status: Message) -> None:
        if self._second != status["tick"] // _TREND_TICKS:
            self._second = status["tick"] // _TREND_TICKS
            self._samples.append(
                status["pace"] | {"entities": status["entities"], "items": status["items"]}
            )

    def bars(self, figure: str) -> str:
        values = [sample[figure] for sample in self._samples]
        top = max(values, default=0) or 1
        return "".join(_BARS[round(value / top * (len(_BARS) - 1))] for value in values)


def headline(mirror: Mirror, camera: Camera, cut: int | None, can_command: bool) -> Text:
    status, pace = mirror.status, mirror.status["pace"]
    if left := pace["sprint"] + pace["step"]:
        state = f"{'sprinting' if pace['sprint'] else 'stepping'}, {left:,} left", WARNING
    else:
        state = ("frozen", ACCENT) if pace["frozen"] else ("running", GOOD)
    scale = f"{camera.scale:,.0f}:1" if camera.scale >= 1 else f"1:{1 / camera.scale:.0f}"
    parts = [state, (f"tick {status['tick']:,}", "")]
    if playback := status.get("playback"):
        parts[1] = f"tick {status['tick']:,} of {playback['last']:,}", ""
        parts.append((_timeline(status["tick"], playback), ACCENT))
    if cut is not None:
        parts.append((f"blocks up to y {cut}", WARNING))
    if status["partial"]:
        parts.append((f"a sample of {len(mirror.items):,}", WARNING))
    if status["partial_blocks"]:
        parts.append(("only the nearest blocks", WARNING))
    if not can_command:
        parts.append(("watching only", WARNING))
    return title(*parts, (f"x {round(camera.x):,}  z {round(camera.z):,}  {scale}", QUIET))


def _timeline(tick: int, playback: Message) -> str:
    share = (tick - playback["first"]) / max(playback["last"] - playback["first"], 1)
    before = round(share * _TIMELINE_LENGTH)
    return f"{'━' * before}●{'─' * (_TIMELINE_LENGTH - before)}"


def title(*parts: tuple[str, str]) -> Text:
    spans = [Text(plain(text), style) for text, style in parts]
    return Text("   ").join([Text("clumpsim", f"bold {ACCENT}"), *spans])


def sidebar(mirror: Mirror, trends: Trends, largest: Sequence[int], servers: Message) -> Text:
    status = mirror.status
    sections = {
        "World": _figures(status, trends),
        "Largest clumps on the map": [_clump(mirror, row) for row in largest],
        "Counters, average since reset": [_counter(*pair) for pair in status["counters"].items()],
        "Players": [_player(player) for player in status["players"][:_PLAYERS_LISTED]],
        "Ledger": [_row(column, f"{count:,}") for column, count in status["ledger"].items()],
        "Rules": [_rule(rule, status) for rule in servers[status["rules"]["server"]]],
    }
    return titled(sections)


def titled(sections: dict[str, list[Text]]) -> Text:
    """Leaves out the sections that are empty."""
    blocks = (
        Text("\n").join([Text(name, f"bold {ACCENT}"), *lines])
        for name, lines in sections.items()
        if lines
    )
    return Text("\n\n").join(blocks)


def _figures(status: Message, trends: Trends) -> list[Text]:
    pace = status["pace"]
    late = not pace["frozen"] and 0 < pace["tps"] < 0.95 * pace["rate"]
    ratio = status["items"] / status["entities"] if status["entities"] else 0

    def trend(name: str, figure: str) -> Text:
        return Text.assemble((f"{name:<11}", QUIET), (trends.bars(figure), "#4f7fb0"))

    lines = [
        _row(trend("TPS", "tps"), f"{pace['tps']:,.1f}", BAD if late else GOOD),
        _row(trend("ms a tick", "ms"), f"{pace['ms']:,.2f}"),
        _row(trend("entities", "entities"), f"{status['entities']:,}", "bold"),
        _row(trend("items", "items"), f"{status['items']:,}", "bold"),
        _row("items an entity", f"{ratio:,.1f}"),
        _row("awake", f"{status['awake']:,}"),
        _row("merges", f"{status['merges']:,}"),
    ]
    return lines + (
        [_row("overruns", f"{pace['overruns']:,}", WARNING)] if pace["overruns"] else []
    )


def _clump(mirror: Mirror, row: int) -> Text:
    items = mirror.items
    kind = mirror.kinds[items.kind[row]]
    glyph = canvas.CLUMP if items.count[row] > kind["stack_size"] else canvas.ITEM
    name = marked(glyph, item_colour(kind["item"]), f"{kind['name']} x{items.count[row]}")
    return _row(name, f"#{items.id[row]}", QUIET)


def _counter(colour: str, counter: Message) -> Text:
    name = marked("■", DYES.get(colour, 0xFFFFFF), f"{colour} {counter['items']:,}")
    return _row(name, f"{counter['per_hour']:,.0f}/h")


def _player(player: Message) -> Text:
    name = marked("■", canvas.PLAYER_COLOUR, player["name"])
    return _row(name, f"holds {player['items']:,}", QUIET)


def _rule(rule: Message, status: Message) -> Text:
    value = status["rules"][rule["name"]]
    spelled = f"{value:g}" if isinstance(value, float) else str(value).lower()
    spelled = f"{len(value)} items" if isinstance(value, dict) else spelled
    row = _row(rule["name"], spelled, "" if value == rule["default"] else f"bold {WARNING}")
    if rule["name"] in status.get("idle_rules", ()):
        row.stylize("dim")
    return row


def marked(glyph: str, colour: int, text: str) -> Text:
    return Text.assemble((f"{glyph} ", f"#{colour:06x}"), plain(text))


def _row(name: str | Text, value: str, style: str = "") -> Text:
    line = name if isinstance(name, Text) else Text.assemble((plain(name), QUIET))
    line.truncate(WIDTH - len(value) - 1, overflow="ellipsis", pad=True)
    return line.append(" ").append(value, style)


def exchange(line: str, answer: str, ok: bool) -> Text:
    lines: Iterable[Text] = (
        Text(f"> {plain(line)}", QUIET),
        Text(plain(answer), "" if ok else BAD),
    )
    return Text("\n").join(lines)
