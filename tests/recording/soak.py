"""Kills a real server again and again, then holds a busy one: python -m tests.recording.soak"""

import argparse
import asyncio
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from time import monotonic, sleep

import psutil

from clumpsim.commands import parse
from clumpsim.recording.recording import Recording
from clumpsim.recording.sources import load_source
from clumpsim.scenario import Run, from_text
from clumpsim_client.client import connect
from clumpsim_client.wire import View
from tests.recording.support import BUSY, CHANGES, assert_balanced, sql

TOKEN = "the soak's token"
BEHIND_SECONDS_MAX = 1.0
GROWTH_BYTES_MAX = 10 * 2**20


@contextmanager
def server(*arguments, **options):
    """It ends by SIGKILL, or on Windows by the like."""
    line = [sys.executable, "-m", "clumpsim", "serve", "--port", "0", *map(str, arguments)]
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    environment = os.environ | {"CLUMPSIM_TOKEN": TOKEN}
    with subprocess.Popen(line, env=environment, **pipes, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def address_of(process):
    return re.search(r"wss?://\S+", process.stdout.readline())[0]


class Killer:
    """Beside the file it keeps a twin: the same run in a world that never stops."""

    def __init__(self, folder, seed, behind_seconds_max):
        self.behind_seconds_max = behind_seconds_max
        self.chance = random.Random(seed)
        self.path, self.copy = folder / "run.clump", folder / "copy.clump"
        self.twin = Run(from_text(BUSY))
        self.source = folder / "busy.toml"
        self.source.write_text(BUSY, encoding="utf-8")
        self.acknowledged = self.mid_write = self.torn = 0
        self.start_seconds = 0.0
        self.sighting = -1, None  # a tick and digest of the resumed server, before any command

    def kill(self):
        first = not self.path.exists()
        arguments = (self.source, "--record", self.path) if first else (self.path, "--resume")
        started, replies, reached = monotonic(), [], 0
        with server(*arguments, "--log-level", "error") as process:
            if not first and self.chance.random() < 0.15:  # while it is resuming
                sleep(self.start_seconds * self.chance.uniform(0.8, 1))
            else:
                url, self.start_seconds = address_of(process), monotonic() - started
                replies, reached = asyncio.run(self._work_until_killed(process, url))
        self._check(replies, reached)

    async def _work_until_killed(self, process, url):
        replies, seen = [], []

        async def command(client):
            while True:
                line = self.chance.choice(CHANGES)
                if (reply := await client.command(line)).ok:
                    replies.append((reply.revision, reply.tick, line))

        def note(frame):
            seen.append((monotonic(), frame.tick))

        async with connect(url, token=TOKEN, on_frame=note) as client:
            status = await client.command("status digest")
            self.sighting = status.tick, status.data["digest"]
            await client.command(f"tick rate {self.chance.choice([20, 200, 1000])}")
            senders = [command(client) for _ in range(self.chance.choice([0, 1, 1, 8, 8]))]
            sending = asyncio.gather(*senders, return_exceptions=True)
            await asyncio.sleep(self.chance.uniform(0, 0.5 if senders else 2))
            process.kill()
            long_ago = monotonic() - self.behind_seconds_max
            await sending
        reached = max((tick for time, tick in seen if time < long_ago), default=0)
        return [reply[1:] for reply in sorted(replies)], reached

    def _check(self, replies, reached):
        journal = Path(f"{self.path}-journal")
        self.mid_write += journal.exists()
        shutil.copyfile(self.path, self.copy)
        done = self.twin.commands_done
        for path in (self.path, self.copy):
            with Recording(path) as recording:
                assert list(recording.past.commands[done : done + len(replies)]) == replies
                assert recording.past.last_tick >= reached
        self.acknowledged += len(replies)
        self.torn += bool(recording.past.notes)
        if self.chance.random() < 0.5:  # go on from the copy alone
            journal.unlink(missing_ok=True)
            self.copy.replace(self.path)
        elif journal.exists():  # let SQLite undo the unfinished write, as the next server will
            sql(self.path, "SELECT * FROM head")
        with Recording(self.path) as recording:
            self._follow(recording.past)

    def _follow(self, past):
        (tick, digest), self.sighting = self.sighting, (-1, None)
        if 0 <= tick <= past.last_tick:
            self.twin.advance(tick - self.twin.world.now)
            assert digest == self.twin.world.digest()
        for tick, line in past.commands[self.twin.commands_done :]:
            self.twin.advance(tick - self.twin.world.now)
            self.twin.execute(parse(line))
        self.twin.advance(past.last_tick - self.twin.world.now)
        assert_balanced(self.twin.world)

    def finish(self):
        replay = Run(scenario := load_source(self.path))
        replay.advance(scenario.ticks)
        assert replay.digests_met == len(scenario.past.digests)
        assert replay.world.digest() == self.twin.world.digest()


def kill_often(folder, kills, seed, behind_seconds_max=BEHIND_SECONDS_MAX):
    killer = Killer(folder, seed, behind_seconds_max)
    for _ in range(kills):
        killer.kill()
    killer.finish()
    return killer


async def keep_busy(url, seconds, measure):
    """Commands with ever new names, and viewers that come and go. Returns the measurements."""
    chance, samples, end = random.Random(1), [], monotonic() + seconds

    async def command():
        async with connect(url, token=TOKEN) as client:
            await client.command("tick rate 100")
            while monotonic() < end:
                name = f'{{Item:{{id:"paper",components:{{custom_name:"{chance.random()}"}}}}}}'
                await client.command(f"summon item 30 70 0 {name}")
                await client.command(chance.choice((*CHANGES, "status", "nonsense")))
                await asyncio.sleep(0.02)

    async def visit():
        while monotonic() < end:
            x = chance.randrange(-64, 64)
            async with connect(url, view=View((x, 0, -32, x + 64, 128, 32))):
                await asyncio.sleep(chance.random())

    async def sample():
        while monotonic() < end:
            await asyncio.sleep(seconds / 100)
            samples.append(measure())

    await asyncio.gather(command(), visit(), visit(), visit(), sample())
    return samples


def hold(folder, seconds):
    """The median memory in the second and in the last quarter of the time."""
    (source := folder / "busy.toml").write_text(BUSY, encoding="utf-8")
    with server(source, "--record", folder / "held.clump", "--log-level", "error") as process:
        url, watched = address_of(process), psutil.Process(process.pid)
        samples = asyncio.run(keep_busy(url, seconds, lambda: watched.memory_info().rss))
    quarter = len(samples) // 4
    return median(samples[quarter : 2 * quarter]), median(samples[-quarter:])


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.recording.soak")
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if arguments.kills:
            killer = kill_often(Path(folder), arguments.kills, arguments.seed)
            print(
                f"{arguments.kills} kills, {killer.mid_write} during a write, {killer.torn} with "
                f"a torn copy: none of {killer.acknowledged:,} acknowledged commands lost",
                flush=True,
            )
        if arguments.minutes:
            early, late = hold(Path(folder), 60 * arguments.minutes)
            print(f"{arguments.minutes:g} minutes: {early / 2**20:.1f} to {late / 2**20:.1f} MiB")
            assert late - early < GROWTH_BYTES_MAX, "the memory is not flat"


if __name__ == "__main__":
    main()
