"""Servers for tests, on real sockets, and the comparison of a mirror with its world."""

import asyncio
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass

import numpy as np

from clumpsim.frontends.auth import Auth
from clumpsim.frontends.listening import listen
from clumpsim.frontends.server import WebServer, serving
from clumpsim.gamedata.blocks import state_name
from clumpsim.host import startup
from clumpsim.scenario import from_text
from clumpsim_client import wire
from clumpsim_client.client import connect

TOKEN = "a test's token"
WATCH_TOKEN = "a watcher's token"
FROZEN = '[[step]]\nrun = "tick freeze"\n'
ICE = '[world]\nfloor = "blue_ice"\n'
PATIENCE_SECONDS = 300  # the first test may have to compile the kernels


@dataclass
class Served:
    server: WebServer
    port: int

    @property
    def url(self):
        return f"ws://127.0.0.1:{self.port}"

    @property
    def world(self):
        return self.server.host.simulation.world

    def connect(self, **options):
        return connect(self.url, **{"token": TOKEN} | options)

    async def run(self, *lines):
        for line in lines:
            reply = await (await self.server.host.submit(line))
            assert reply.ok, reply.message
        return reply

    async def check(self, client, region=None):
        """The world must be frozen."""
        await client.catch_up(await self.run("status"))
        await client.until(lambda: client.mirror.status["region"] == (region and list(region)))
        await self.server.host.engine.run(assert_mirrors, client.mirror, self.world, region)


@asynccontextmanager
async def served(text=FROZEN, *, port=0, as_if_on="127.0.0.1", simulation=None, **access):
    """Always on loopback; `as_if_on` is the address that Auth is told."""
    auth = Auth(as_if_on, as_if_on, TOKEN, WATCH_TOKEN, **access)
    async with asyncio.timeout(PATIENCE_SECONDS):
        with listen("127.0.0.1", port) as listener:
            port = listener.getsockname()[1]
            async with serving(simulation or from_text(text), listener, auth) as server:
                yield Served(server, port)


@asynccontextmanager
async def played_back(path, scenario=None, what_if=False):
    with closing(startup.playback(path, scenario, print, what_if=what_if)()) as simulation:
        simulation.pacer.frozen = True
        async with served(simulation=simulation) as game:
            yield game


async def get(port, path, host="127.0.0.1", headers="", **options):
    """The status and the body."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port, **options)
    writer.write(f"GET {path} HTTP/1.1\r\nHost: {host}\r\n{headers}\r\n".encode())
    answer = (await reader.read()).decode()
    writer.close()
    return int(answer.split()[1]), answer.partition("\r\n\r\n")[2]


async def eventually(condition):
    while not condition():
        await asyncio.sleep(0.01)


def assert_mirrors(mirror, world, region=None):
    truth = world.items()
    if region:
        for axis, low, high in zip("xyz", region[:3], region[3:], strict=True):
            truth = truth[(low <= truth[axis]) & (truth[axis] < high)]
    if mirror.status["partial"]:
        truth = truth[np.isin(truth["id"], mirror.items.id)]
    assert mirror.tick == world.now
    assert mirror.items.id.tolist() == truth["id"].tolist()
    assert mirror.items.count.tolist() == truth["count"].tolist()
    names = [mirror.kinds[number]["item"] for number in mirror.items.kind]
    assert names == [world.kinds[number].item for number in truth["kind"]]
    for axis in "xyz":
        rounded = np.rint(truth[axis] * wire.STEPS_PER_BLOCK) / wire.STEPS_PER_BLOCK
        assert np.array_equal(mirror.items.columns[axis], rounded)
    assert mirror.status["rules"] == dict(world.rules)

    if region is None:
        assert mirror.sections.keys() >= set(world.blocks.sections())
    for key, entries in mirror.sections.items():
        pairs = entries.astype(np.int64) << 16 | world.blocks.section(*key)
        for pair in np.unique(pairs).tolist():
            assert mirror.palette[pair >> 16]["name"] == state_name(pair & 0xFFFF)
