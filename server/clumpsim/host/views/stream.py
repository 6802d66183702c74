"""Hands frames to the viewers that are ready for one.

Nothing queues up for a viewer. We keep the view state that it was last sent, and when it is ready
again it gets the difference from there to now, however much has happened in between.
"""

import asyncio
import math
from collections.abc import Awaitable, Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from time import perf_counter

from clumpsim.host.simulation import Simulation
from clumpsim.host.views.capture import Scope, ViewCapture
from clumpsim.host.views.frames import encode_frame
from clumpsim.host.views.observer import Observer
from clumpsim.host.views.view_state import KindTable, ViewState, next_view_state
from clumpsim.host.worker import Worker
from clumpsim_client.wire import FRAMES_IN_FLIGHT, View

HEARTBEAT_SECONDS = 1.0
# In a world too large to stream in full it is the frame rate that drops, never the tick rate:
# viewers get at most these shares of the engine thread's time and of one more core.
_ENGINE_SHARE = 0.2
_STREAM_SHARE = 0.5
FRAMES_KEPT_MAX = 8  # of a channel; in a frozen world no new view state clears them


@dataclass(eq=False)
class Viewer:
    view: View | None = None
    state: ViewState | None = None
    known: tuple[int, int] = (0, 0)  # how many kinds and palette entries it has
    sent: int = 0
    acknowledged: int = 0
    sent_at: float = 0.0
    sending: bool = False
    outbox: asyncio.Queue[list[bytes]] = field(default_factory=lambda: asyncio.Queue(1))


@dataclass
class _Channel:
    """The latest view state of a scope, and the frames that lead to it from earlier states."""

    state: ViewState
    frames: dict[Hashable, list[bytes]] = field(default_factory=dict)


class Stream:
    def __init__(self, simulation: Simulation, observer: Observer, engine: Worker) -> None:
        self.viewers: set[Viewer] = set()
        self.frames_encoded = 0
        self._simulation = simulation
        self._observer = observer
        self._engine = engine
        self._worker = Worker("stream")
        self._kinds = KindTable()
        self._channels: dict[Scope, _Channel] = {}
        self._wake = asyncio.Event()

    def notify(self) -> None:
        """The world or a viewer has changed, so a frame may be due."""
        self._wake.set()

    def acknowledge(self, viewer: Viewer, frames: int) -> None:
        if viewer.sent - viewer.acknowledged >= FRAMES_IN_FLIGHT:
            self.notify()
        viewer.acknowledged = min(frames, viewer.sent)

    async def deliver(self, viewer: Viewer, send: Callable[[bytes], Awaitable[None]]) -> None:
        """Sends one viewer its frames until cancelled."""
        self.viewers.add(viewer)
        try:
            while True:
                self.notify()
                for number, piece in enumerate(await viewer.outbox.get()):
                    if number:
                        await asyncio.sleep(0)  # `send` yields only when the socket is full
                    await send(piece)
                viewer.sending = False
        finally:
            self.viewers.remove(viewer)
            self.notify()

    async def run(self) -> None:
        with self._worker:
            while True:
                self._wake.clear()
                self._close_unused_channels()
                now = perf_counter()
                times = {viewer: self._due_at(viewer) for viewer in self.viewers}
                if due := [viewer for viewer, time in times.items() if time <= now]:
                    await asyncio.sleep(await self._serve(due, now))
                    continue
                wait = min(times.values(), default=math.inf) - now
                with suppress(TimeoutError):
                    async with asyncio.timeout(None if wait == math.inf else wait):
                        await self._wake.wait()

    def _close_unused_channels(self) -> None:
        views = {viewer.view for viewer in self.viewers}
        for scope in self._channels.keys() - {Scope.of(view) for view in views if view}:
            del self._channels[scope]

    def _due_at(self, viewer: Viewer) -> float:
        view, state = viewer.view, viewer.state
        if view is None or viewer.sending or viewer.sent - viewer.acknowledged >= FRAMES_IN_FLIGHT:
            return math.inf
        if state is None:
            return 0.0
        if self._is_current(state) and state.scope == Scope.of(view):
            return viewer.sent_at + max(HEARTBEAT_SECONDS, 1 / view.rate)
        # Frame times are multiples of the period, so viewers with one rate share their frames.
        return (math.floor(viewer.sent_at * view.rate) + 1) / view.rate

    def _is_current(self, state: ViewState | None) -> bool:
        if state is None or state.loading:
            return False
        return bool(state.moment.status["revision"] == self._simulation.revision)

    async def _serve(self, viewers: list[Viewer], now: float) -> float:
        """Gives a frame to as many viewers as it can. Returns the seconds to rest afterwards."""
        scopes = {viewer: Scope.of(viewer.view) for viewer in viewers if viewer.view}
        states = {scope: self._latest_state(scope) for scope in scopes.values()}
        stale = {scope: old for scope, old in states.items() if not self._is_current(old)}
        captures: list[ViewCapture] = []
        engine_seconds = 0.0
        if stale:
            captures, engine_seconds = await self._engine.timed(self._observer.capture, stale)
        started = perf_counter()
        waiting = stale.keys() - {capture.scope for capture in captures}
        scopes = {viewer: scope for viewer, scope in scopes.items() if scope not in waiting}
        frames, stream_seconds = await self._worker.timed(self._encode_frames, captures, scopes)
        for viewer, frame in frames.items():
            viewer.state = self._latest_state(scopes[viewer])
            viewer.sent, viewer.sent_at, viewer.sending = viewer.sent + 1, now, True
            viewer.outbox.put_nowait(frame)
        period = max(engine_seconds / _ENGINE_SHARE, stream_seconds / _STREAM_SHARE)
        return period - engine_seconds - (perf_counter() - started)

    def _latest_state(self, scope: Scope) -> ViewState | None:
        return self._channels[scope].state if scope in self._channels else None

    def _encode_frames(
        self, captures: list[ViewCapture], scopes: dict[Viewer, Scope]
    ) -> dict[Viewer, list[bytes]]:
        for capture in captures:
            state = next_view_state(capture, self._latest_state(capture.scope), self._kinds)
            self._channels[capture.scope] = _Channel(state)
        kinds, palette = self._kinds.entries, self._observer.section_encoder.palette
        frames, sizes = {}, (len(kinds), len(palette))
        for viewer, scope in scopes.items():
            channel, old, known = self._channels[scope], viewer.state, viewer.known
            key = old and old.key, known, sizes
            if key not in channel.frames:
                missing = kinds[known[0] :], palette[known[1] :]
                channel.frames[key] = encode_frame(old, channel.state, *missing)
                self.frames_encoded += 1
            frames[viewer], viewer.known = channel.frames[key], sizes
        for channel in self._channels.values():
            for stale in list(channel.frames)[:-FRAMES_KEPT_MAX]:
                del channel.frames[stale]
        return frames
