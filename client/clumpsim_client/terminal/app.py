"""The application: it keeps a connection, and redraws what has changed ten times a second."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from typing import ClassVar

from rich.text import Text
from textual import events, work
from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.theme import Theme
from textual.widgets import Footer, Static

from clumpsim_client.client import RECONNECT_SECONDS, Client, connect, parse_address
from clumpsim_client.mirror import Frame
from clumpsim_client.terminal import panels
from clumpsim_client.terminal.camera import Camera
from clumpsim_client.terminal.canvas import MapCanvas
from clumpsim_client.terminal.command_line import CommandLine
from clumpsim_client.terminal.ground import Ground
from clumpsim_client.terminal.legend import legend
from clumpsim_client.terminal.map_view import MapView
from clumpsim_client.wire import CommandReply, Message, ProtocolError, View

FRAME_RATE = 10
ITEMS_MAX = 200_000
WHOLE_WORLD = View(rate=FRAME_RATE, max_items=ITEMS_MAX)
_THEME = Theme(
    "clumpsim",
    primary=panels.ACCENT,
    accent=panels.WARNING,
    foreground="#dde3ee",
    background="#0b0e14",
    surface="#12161f",
    panel="#1b2230",
)


class WatchApp(App[ProtocolError]):
    """Its result is the server's refusal, if there was one."""

    TITLE = "clumpsim watch"
    ENABLE_COMMAND_PALETTE = False
    AUTO_FOCUS = "MapView"
    CSS = f"""
    #headline {{ height: 1; padding: 0 1; background: $panel; text-wrap: nowrap; }}
    MapView {{ width: 1fr; height: 1fr; }}
    #side {{ width: {panels.WIDTH + 3}; padding-left: 1; background: $surface; }}
    #legend {{ display: none; }}
    #side, #replies {{ scrollbar-size-vertical: 1; }}
    #replies {{ height: auto; max-height: 40%; padding: 0 1; display: none; }}
    CommandLine.-textual-compact {{ padding: 0 1; }}
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("question_mark", "toggle_legend", "legend"),
        Binding("less_than_sign", "move_cut(-1)", "layer", key_display="< >"),
        Binding("greater_than_sign", "move_cut(1)", show=False),
        Binding("f", "find_action", "find the action"),
        Binding("space", "freeze", "freeze"),
        Binding("full_stop", "step", "step"),
        Binding("comma", "seek(-1)", "back"),
        Binding("left_square_bracket", "seek(-200)", "10 s", key_display="[ ]"),
        Binding("right_square_bracket", "seek(200)", show=False),
        Binding("left_curly_bracket", "seek_share(-0.1)", "a tenth", key_display="{ }"),
        Binding("right_curly_bracket", "seek_share(0.1)", show=False),
        Binding("home", "seek_share(-1)", show=False),
        Binding("end", "seek_share(1)", show=False),
        # With priority, or keys that follow at once would still reach the map.
        Binding("slash,colon", "type", "command", key_display="/", priority=True),
        Binding("escape", "leave_command_line", "map", show=False),
        Binding("q", "quit", "quit"),
        Binding("ctrl+c", "quit", show=False),
    ]

    def __init__(self, address: str, token: str | None = None, frames: int | None = None) -> None:
        super().__init__()
        self.client: Client | None = None
        self.map = MapView()
        self._address, self._token, self._frames_left = address, token, frames
        self._ground: Ground | None = None
        self._uncut_top = 0
        self._trends = panels.Trends()
        self._view = WHOLE_WORLD
        self._finding_action = (
            True  # the camera is to move to the action once the whole world is in view
        )
        self._drawn: tuple[int, Camera] | None = None
        self._playback: Message | None = None
        self._target: int | None = None  # of a seek under way, which the next key adds to
        self._texts: dict[str, Text] = {}

    def compose(self) -> ComposeResult:
        yield Static(id="headline")
        with Horizontal():
            yield self.map
            yield VerticalScroll(Static(id="sidebar"), Static(legend(), id="legend"), id="side")
        yield VerticalScroll(Static(id="reply"), id="replies")
        yield CommandLine()
        yield Footer()

    def on_mount(self) -> None:
        self.register_theme(_THEME)
        self.theme = _THEME.name
        self._stay_connected()
        self.set_interval(1 / FRAME_RATE, self._draw)

    def on_input_submitted(self) -> None:
        if line := self.query_one(CommandLine).take():
            self._command(line)

    def on_paste(self, event: events.Paste) -> None:
        """A paste on the map goes to the command line, which handles its own pastes."""
        self.action_type()
        self.query_one(CommandLine).insert_text_at_cursor(event.text.strip().partition("\n")[0])

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action.startswith("seek"):
            return self._playback is not None
        return action != "type" or not isinstance(self.focused, CommandLine)

    def action_find_action(self) -> None:
        self._finding_action, self._drawn = True, None

    def action_toggle_legend(self) -> None:
        for panel in self.query("#sidebar, #legend"):
            panel.display = not panel.display
        self.query_one("#side").scroll_home(animate=False)

    def action_move_cut(self, step: int) -> None:
        """The first step down takes off the map's top layer, and the last step up ends the cut."""
        if ground := self._ground:
            if ground.cut is None:
                self._uncut_top = ground.surface(self.map.camera).top
            cut = (self._uncut_top if ground.cut is None else ground.cut) + step
            ground.cut_at(cut if cut < self._uncut_top else None)
            self._drawn = None

    def action_freeze(self) -> None:
        frozen = self.client is not None and self.client.mirror.status["pace"]["frozen"]
        self._command("tick unfreeze" if frozen else "tick freeze", quietly=True)

    def action_step(self) -> None:
        self._command("tick freeze", "tick step", quietly=True)

    def action_seek(self, ticks: int) -> None:
        if self.client and (span := self._playback):
            start = self.client.mirror.tick if self._target is None else self._target
            self._target = min(max(start + ticks, span["first"]), span["last"])
            self._seek(self.client, self._target, freeze=ticks == -1)

    def action_seek_share(self, share: float) -> None:
        if span := self._playback:
            self.action_seek(round(share * (span["last"] - span["first"])))

    def action_type(self) -> None:
        self.set_focus(self.query_one(CommandLine))

    def action_leave_command_line(self) -> None:
        self.query_one("#replies").display = False
        self.map.focus()

    @work
    async def _stay_connected(self) -> None:
        url, _ = parse_address(self._address)
        self._write("headline", panels.title((f"connecting to {url}", panels.WARNING)))
        while True:
            try:
                async with connect(
                    self._address, token=self._token, view=self._view, on_frame=self._on_frame
                ) as client:
                    self.client, self._ground, self._drawn = client, Ground(client.mirror), None
                    self._playback = client.mirror.status.get("playback")
                    self.refresh_bindings()
                    await client.until(lambda: False)
            except ConnectionError as error:
                self._write("headline", panels.title((f"{error} Trying again.", panels.BAD)))
            except ProtocolError as refusal:
                self.exit(refusal)
                return
            finally:
                self.client = self._ground = None
            await asyncio.sleep(RECONNECT_SECONDS)

    def _on_frame(self, frame: Frame) -> None:
        if self._ground is not None:
            self._ground.forget(frame.sections)
        if self._frames_left is not None:
            self._frames_left -= 1
            if not self._frames_left:
                self.exit()

    @work
    async def _seek(self, client: Client, tick: int, freeze: bool) -> None:
        lines = ["tick freeze"] if freeze else []
        if reply := await self._exchange([*lines, f"tick seek {tick}"], quietly=True):
            with suppress(ConnectionError, ProtocolError):
                await client.catch_up(reply)
        if self._target == tick:
            self._target = None

    @work
    async def _command(self, *lines: str, quietly: bool = False) -> None:
        await self._exchange(lines, quietly)

    async def _exchange(self, lines: Sequence[str], quietly: bool) -> CommandReply | None:
        """Sends the commands. Returns the last reply, or None if a reply or error was shown."""
        for line in lines:
            try:
                if self.client is None:
                    raise ConnectionError("not connected")
                reply = await self.client.command(line)
                answer, ok = reply.message, reply.ok
            except (ConnectionError, ProtocolError) as error:
                answer, ok = str(error), False
            if not (ok and quietly):
                self._write("reply", panels.exchange(line, answer, ok))
                self.query_one("#replies").display = True
                self.query_one("#replies").scroll_home(animate=False)
                return None
        return reply

    async def _draw(self) -> None:
        client, ground = self.client, self._ground
        if client is None or ground is None or not self.map.camera.columns or not self.is_running:
            return
        if self._drawn == (client.frames, self.map.camera):
            return
        mirror = client.mirror
        if self._finding_action and mirror.status["region"] is None:
            self.map.camera = self.map.camera.framing(mirror.status["focus"])
            self._finding_action = False
        camera = self.map.camera
        self._drawn = client.frames, camera
        canvas = MapCanvas(camera, ground.surface(camera), mirror)
        self.map.show(canvas)
        self._trends.note(mirror.status)
        welcome = client.welcome
        self._write("headline", panels.headline(mirror, camera, ground.cut, welcome["can_command"]))
        self._write(
            "sidebar", panels.sidebar(mirror, self._trends, canvas.largest, welcome["servers"])
        )
        await self._choose_view(client)

    async def _choose_view(self, client: Client) -> None:
        """The whole world while it fits; otherwise what lies around the map."""
        status, view = client.mirror.status, WHOLE_WORLD
        too_large = self._view.region or status["partial"] or status["partial_blocks"]
        if too_large and not self._finding_action:
            view = View(self.map.camera.surroundings(), FRAME_RATE, ITEMS_MAX)
        if view != self._view:
            self._view = view
            await client.look(view)

    def _write(self, name: str, text: Text) -> None:
        old, self._texts[name] = self._texts.get(name), text
        if text != old:
            resized = old is None or name == "reply" or _lines(old) != _lines(text)
            self.query_one(f"#{name}", Static).update(text, layout=resized)


def _lines(text: Text) -> int:
    return text.plain.count("\n")
