"""Limits on clients, health, metrics and the log."""

import asyncio
import logging
import threading

import pytest
from prometheus_client.parser import text_string_to_metric_families
from websockets.asyncio.client import connect as open_socket
from websockets.exceptions import InvalidStatus

from clumpsim.frontends import server
from clumpsim.frontends.console import logs
from clumpsim.frontends.http import monitoring
from clumpsim.frontends.websocket import connection
from clumpsim.host.rate_limit import RateLimit
from clumpsim_client.wire import ProtocolError
from tests.frontends.support import TOKEN, WATCH_TOKEN, eventually, get, served


@pytest.mark.parametrize(("work_seconds", "in_ten_seconds"), [(0, 1100), (0.25, 22)])
def test_a_rate_limit_holds_to_its_rate_and_its_share(work_seconds, in_ten_seconds):
    rate_limit, now, requests = RateLimit(100, 0.5), 0.0, 0
    while (now := now + rate_limit.delay(now)) < 10:
        rate_limit.charge(now, work_seconds)
        now, requests = now + work_seconds, requests + 1
    assert requests == pytest.approx(in_ten_seconds, abs=1)


async def test_a_flood_is_held_back_while_ticks_and_others_go_on(monkeypatch):
    monkeypatch.setattr(connection, "COMMANDS_PER_SECOND_MAX", 20)
    async with served("") as game, game.connect() as other, game.connect(view=None) as flooder:
        flood = [asyncio.create_task(flooder.command("status")) for _ in range(2000)]
        await flood[20]
        start = other.mirror.tick
        for _ in range(5):
            assert (await other.command("status")).ok
        await other.until(lambda: other.mirror.tick >= start + 5)
        assert not flood[-1].done()
        for task in flood:
            task.cancel()


async def test_a_full_server_turns_watchers_away_before_commanders(monkeypatch):
    monkeypatch.setattr(connection, "CLIENTS_MAX", 1)
    monkeypatch.setattr(connection, "EXTRA_COMMAND_CLIENTS", 1)
    async with served() as game:
        async with game.connect(token=None):
            with pytest.raises(ProtocolError, match="full"):
                await game.connect(token=WATCH_TOKEN).__aenter__()
            async with game.connect():
                with pytest.raises(ProtocolError, match="full"):
                    await game.connect().__aenter__()
        await eventually(lambda: not game.server.clients.joined)


async def test_sockets_that_say_nothing_are_limited(monkeypatch):
    monkeypatch.setattr(server, "HANDSHAKES_MAX", 1)
    async with served() as game, open_socket(game.url, proxy=None):
        with pytest.raises(InvalidStatus, match="503"):
            await open_socket(game.url, proxy=None)


async def test_metrics():
    async with served() as game, game.connect():
        await game.run("scatter bone 7 0 300 0 900 300 900 count=2", "tick step 3")
        status, text = await get(game.port, "/metrics")
    found = {
        (sample.name.removeprefix("clumpsim_"), *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
    }
    wanted = {
        ("tick",): 3,
        ("tick_seconds_count",): 1,
        ("overruns_total",): 0,
        ("entities",): 7,
        ("ledger_items", "spawned"): 14,
        ("clients",): 1,
        ("commands_total", "ok"): 2,
    }
    assert (status, {key: found[key] for key in wanted}) == (200, wanted)


async def test_health_tells_of_an_engine_that_is_stuck(monkeypatch):
    monkeypatch.setattr(monitoring, "STUCK_SECONDS", 0)
    async with served(as_if_on="0.0.0.0") as game:
        assert await get(game.port, "/healthz") == (200, "ok\n")
        release, engine = threading.Event(), game.server.host.engine
        job = asyncio.create_task(engine.run(release.wait, 60))
        await eventually(lambda: engine.busy_seconds)
        assert (await get(game.port, "/healthz"))[0] == 503
        release.set()
        await job


async def test_no_token_reaches_the_most_talkative_log(caplog):
    caplog.set_level(logging.DEBUG, "clumpsim")
    async with served(as_if_on="0.0.0.0") as game:
        async with game.connect() as client, game.connect(token=WATCH_TOKEN):
            await client.command("status")
        await get(game.port, "/metrics", headers=f"Authorization: Bearer {TOKEN}\r\n")
    assert "joined to watch" in caplog.text
    assert "'s token" not in caplog.text


def test_users_text_cannot_forge_a_line_of_the_log():
    record = logging.makeLogRecord({"msg": "a\x1b[2J\n2026 ERROR forged"})
    first, second = logs._Formatter().format(record).splitlines()
    assert ("\x1b" in first, second[0]) == (False, " ")
