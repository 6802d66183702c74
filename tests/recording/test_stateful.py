"""Commands, joins, stalls, disconnects, snapshots and restarts, in any order."""

import asyncio
import shutil
import tempfile
from contextlib import AsyncExitStack, closing
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from clumpsim.commands import parse
from clumpsim.core.errors import InputError
from clumpsim.frontends.auth import Auth
from clumpsim.frontends.listening import listen
from clumpsim.frontends.server import serving
from clumpsim.host import startup
from clumpsim.recording.sources import load_source
from clumpsim.scenario import Run, from_text
from tests.frontends.support import PATIENCE_SECONDS, TOKEN, Served
from tests.recording.support import BUSY, CHANGES, assert_balanced


class Service(RuleBasedStateMachine):
    """The twin gets the same commands and ticks, and never stops."""

    def __init__(self):
        super().__init__()
        self.runner, self.folder = asyncio.Runner(), tempfile.TemporaryDirectory()
        self.path, self.twin = Path(self.folder.name, "run.clump"), Run(from_text(BUSY))
        self.do(self._live(startup.new_run(from_text(BUSY), self.path, True)))
        self.step(30)

    def do(self, job):
        return self.runner.run(asyncio.wait_for(job, PATIENCE_SECONDS))

    async def _live(self, build):
        ready, self.stop = asyncio.Event(), asyncio.Event()

        async def serve():
            with closing(build()) as simulation, listen("127.0.0.1", 0) as listener:
                simulation.pacer.frozen = True
                auth = Auth("localhost", "127.0.0.1", TOKEN)
                async with serving(simulation, listener, auth) as server:
                    self.game = Served(server, listener.getsockname()[1])
                    ready.set()
                    await self.stop.wait()

        self.serving, self.viewers = asyncio.create_task(serve()), []
        self.serving.add_done_callback(lambda _: ready.set())
        await ready.wait()
        if self.serving.done():
            self.serving.result()

    async def _end(self):
        while self.viewers:
            await self._leave()
        self.stop.set()
        await self.serving

    async def _leave(self):
        stack, client = self.viewers.pop(0)
        client.socket.transport.abort()
        await stack.aclose()

    async def _submit(self, line):
        return await (await self.game.server.host.submit(line))

    @rule(lines=st.lists(st.sampled_from((*CHANGES, "dropper 0 0 0")), min_size=1, max_size=3))
    def command(self, lines):
        for line in lines:
            try:
                ok = bool(self.twin.execute(parse(line)))
            except InputError:
                ok = False
            assert self.do(self._submit(line)).ok == ok

    @rule(ticks=st.integers(1, 25))
    def step(self, ticks):
        self.do(self.game.run(f"tick step {ticks}"))
        self.twin.advance(ticks)

    @rule()
    def join(self):
        stack = AsyncExitStack()
        self.viewers.append((stack, self.do(stack.enter_async_context(self.game.connect()))))

    @precondition(lambda self: self.viewers)
    @rule()
    def stall(self):
        self.viewers[-1][1].socket.transport.pause_reading()

    @precondition(lambda self: self.viewers)
    @rule()
    def look(self):
        for _, client in self.viewers:
            client.socket.transport.resume_reading()
            self.do(self.game.check(client))

    @precondition(lambda self: self.viewers)
    @rule()
    def disconnect(self):
        self.do(self._leave())

    @rule()
    def snapshot(self):
        server = self.game.server
        self.do(server.host.engine.run(server.host.simulation.recorder.snapshot))

    @rule(crash=st.booleans())
    def restart(self, crash):
        copy = shutil.copyfile(self.path, self.path.with_name("copy.clump"))
        self.do(self._end())
        if crash:
            copy.replace(self.path)
        self.do(self._live(startup.resumed_run(self.path, True, lambda warning: None)))

    @invariant()
    def equals_the_twin(self):
        assert self.do(self.game.run("status digest")).data == self.twin.summary()
        assert_balanced(self.twin.world)

    def teardown(self):
        with self.runner, self.folder:
            self.do(self._end())
            replay = Run(load_source(self.path))
            replay.advance(replay.scenario.ticks)
            assert replay.summary() == self.twin.summary()


def test_a_resumed_world_equals_one_that_never_stopped():
    run_state_machine_as_test(Service, settings=settings(max_examples=8, stateful_step_count=25))


def test_a_restart_with_something_of_every_kind_in_the_world():
    """Random examples may never have an eye of ender in flight at a restart."""
    service = Service()
    try:
        service.command(CHANGES)
        held = {name for name, part in service.twin.world.snapshot().items() if part}
        assert {"items", "players", "containers", "fluids", "tasks", "eyes"} <= held
        for crash in (False, True):
            service.restart(crash)
            service.step(10)
            service.equals_the_twin()
    finally:
        service.teardown()
