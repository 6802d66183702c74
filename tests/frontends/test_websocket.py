"""Commands, pace and the protocol, over real sockets."""

import asyncio
import runpy
import threading
from pathlib import Path

import pytest
from websockets.asyncio.client import connect as open_socket
from websockets.exceptions import ConnectionClosedError

from clumpsim.commands import parse
from clumpsim.commands.tick import SPRINT_TICKS_MAX
from clumpsim.core.errors import InputError
from clumpsim.frontends.websocket import connection
from clumpsim.rules import RULES
from clumpsim.scenario import Run, from_text
from clumpsim_client import wire
from clumpsim_client.wire import pack
from tests.frontends.support import FROZEN, TOKEN, eventually, served

HELLO = {"type": "hello", "protocol": wire.PROTOCOL, "token": TOKEN}
NEVER_IDLE = FROZEN + '[[step]]\nevery = 1\nrun = "counter reset"\n'


async def test_the_welcome_describes_the_world_and_the_rules():
    async with served(f"seed = {2**63 - 1}\n{FROZEN}") as game, game.connect() as client:
        world = client.welcome["world"]
    assert (world["kind"], world["seed"]) == ("flat", "9223372036854775807")
    assert client.mirror.palette[world["floor"]]["name"] == "minecraft:stone"
    rules = {rule["name"]: rule for rule in client.welcome["rules"]}
    assert rules.keys() == RULES.keys()
    assert [rules["merge_radius"][key] for key in ("type", "minimum", "maximum")] == ["int", 1, 10]


async def test_the_status_says_which_rules_are_idle_and_how_far_items_merge():
    async with served() as game, game.connect() as client:
        await eventually(lambda: client.mirror.status)
        status = client.mirror.status
        assert status["merge_reach"] == [1, 0] and "merge_radius" not in status["idle_rules"]
        await client.command("gamerule enable_clumping false")
        await eventually(lambda: client.mirror.status["merge_reach"] == [0.5, 0])
        assert "merge_radius" in client.mirror.status["idle_rules"]


async def test_commands_run_in_the_order_sent_and_a_bad_one_ends_nothing():
    lines = [f"gamerule max_clump_size {size}" for size in range(1, 60)] + ["sumon", "status"]
    async with served() as game, game.connect(view=None) as client:
        *changes, bad, status = await asyncio.gather(*map(client.command, lines))
        assert game.world.rules["max_clump_size"] == 59
    assert all(reply.ok for reply in [*changes, status])
    assert not bad.ok
    assert "did you mean summon?" in bad.message


async def test_a_step_answers_when_it_is_done():
    async with served() as game, game.connect(view=None) as client:
        assert (await client.command("tick step 250")).tick == 250
        assert (await client.command("status")).tick == 250


async def test_a_long_step_can_be_stopped_from_the_same_connection():
    async with served(NEVER_IDLE) as game, game.connect() as client:
        step = asyncio.create_task(client.command("tick step 10000000"))
        await client.until(lambda: client.mirror.tick > 0)
        stopped = await client.command("tick step stop")
        assert (await step).tick == stopped.tick


async def test_commands_and_frames_go_on_during_a_sprint():
    async with served(NEVER_IDLE) as game, game.connect() as client:
        await client.command("tick sprint 10000000")
        await client.until(lambda: client.frames > 4 and client.mirror.tick > 100)
        assert (await client.command("tick query")).data["sprint"] > 0
        await client.command("tick sprint stop")
        await game.check(client)


async def test_a_step_skips_idle_stretches_in_bulk_and_misses_nothing():
    text = FROZEN + '[[step]]\nevery = 3_000_000\nrun = "scatter bone 5 0 70 0 40 70 40"'
    alone = Run(from_text(text))
    alone.advance(SPRINT_TICKS_MAX)
    async with served(text) as game:
        turns = []
        game.server.host.simulation.pacer.on_tick = turns.append
        assert (await game.run(f"tick step {SPRINT_TICKS_MAX}")).tick == SPRINT_TICKS_MAX
        assert (await game.run("status digest")).data["digest"] == alone.world.digest()
    assert len(turns) < 1000


@pytest.mark.parametrize("action", ["step", "sprint"])
def test_a_step_or_a_sprint_has_a_limit(action):
    with pytest.raises(InputError, match=f"a {action} must be 1 to 10000000 ticks"):
        parse(f"tick {action} {SPRINT_TICKS_MAX + 1}")


async def test_the_socket_answers_during_a_long_tick():
    async with served() as game, game.connect() as client:
        release = threading.Event()
        long_tick = asyncio.create_task(game.server.host.engine.run(release.wait, 60))
        await (await client.socket.ping())
        async with game.connect() as newcomer:
            assert newcomer.mirror.tick == 0
        assert not long_tick.done()
        release.set()
        await long_tick


async def test_a_scenario_can_freeze_a_sprint_at_its_tick():
    text = '[[step]]\nrun = "tick sprint 5000"\n[[step]]\nat = 777\nrun = "tick freeze"'
    async with served(text) as game, game.connect() as client:
        await client.until(lambda: client.mirror.status["pace"]["frozen"])
        assert client.mirror.tick == 777


async def test_a_failed_step_is_logged_and_the_world_goes_on(caplog):
    async with served(FROZEN + '[[step]]\nat = 1\nrun = "dropper 0 70 0"') as game:
        assert (await game.run("tick step 3")).tick == 3
    assert "Failed at tick 1, line 5" in caplog.text


async def test_overruns_are_logged(caplog):
    text = '[[step]]\nrun = ["tick rate 10000", "scatter bone 20000 0 300 0 900 300 900"]'
    async with served(text) as game, game.connect(view=wire.View(max_items=0)) as client:
        await client.until(lambda: client.mirror.status["pace"]["overruns"])
    assert "Overrun at tick" in caplog.text


BAD_MESSAGES = [
    (["{}"], "not text"),
    ([b"\xc1"], "not valid MessagePack"),
    ([b"\x91" * 20_000], "nested too deeply"),
    ([b"\x81\x90\x01"], "not valid MessagePack"),
    ([b"\x01"], "a map with a type"),
    ([pack({"type": "ack"})], "must be a hello"),
    ([pack(HELLO | {"protocol": 2})], "speaks protocol 1"),
    ([pack(HELLO | {"token": 5})], "token of a hello message must be text"),
    ([pack(HELLO | {"view": {"rate": float("nan")}})], "rate is from"),
    ([pack(HELLO), pack({"type": "command", "id": 1})], "text of a command message"),
    ([pack(HELLO), pack({"type": "view", "view": {"region": [1, 2]}})], "region is low"),
]


async def test_a_malformed_message_gets_its_cause_and_harms_no_one_else(caplog):
    async with served() as game, game.connect() as bystander:
        for messages, cause in BAD_MESSAGES:
            async with open_socket(game.url, proxy=None) as socket:
                for message in messages:
                    await socket.send(message)
                while (answer := wire.unpack(await socket.recv()))["type"] != "error":
                    pass
                assert cause in answer["message"]
                await socket.wait_closed()
        assert (await bystander.command("status")).ok
    assert not [record for record in caplog.records if record.exc_info]


async def test_an_oversized_message_closes_the_connection():
    async with served() as game, open_socket(game.url, proxy=None) as socket:
        with pytest.raises(ConnectionClosedError):
            await socket.send(bytes(wire.REQUEST_BYTES_MAX + 1))
            await socket.recv()
        assert socket.close_code == 1009


async def test_a_silent_newcomer_is_sent_away(monkeypatch):
    monkeypatch.setattr(connection, "HELLO_SECONDS", 0.05)
    async with served() as game, open_socket(game.url, proxy=None) as socket:
        assert "no hello" in wire.unpack(await socket.recv())["message"]


async def test_the_manuals_example_runs(tmp_path, monkeypatch, capsys):
    page = (Path(__file__).parents[2] / "docs" / "protocol.md").read_text(encoding="utf-8")
    example = tmp_path / "example.py"
    example.write_text(page.split("```python\n")[1].split("```")[0], encoding="utf-8")
    monkeypatch.setenv("CLUMPSIM_TOKEN", TOKEN)
    async with served() as game:
        await runpy.run_path(str(example))["main"](game.url)
    assert capsys.readouterr().out.endswith(" 500 500\n")


async def test_commands_run_although_their_sender_leaves_without_the_replies():
    line = "scatter bone 1 0 64 0 9 64 9"
    async with served() as game:
        async with open_socket(game.url, proxy=None, max_queue=None) as socket:
            await socket.send(pack(HELLO))
            await socket.recv()
            for number in range(100):
                await socket.send(pack({"type": "command", "id": number, "text": line}))
        await eventually(lambda: not game.server.clients.joined)
        assert (await game.run("status")).data["items"] == 100


async def test_a_command_that_comes_after_the_stop_is_refused():
    async with served() as game:
        pass
    assert (await (await game.server.host.submit("status"))).message == "the server is stopping"
