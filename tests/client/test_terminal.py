"""The terminal view, driven by keys against a real server."""

import asyncio
from dataclasses import replace
from itertools import takewhile

from rich.cells import cell_len
from textual import events

from clumpsim.gamedata import blocks
from clumpsim_client.terminal import app as application
from clumpsim_client.terminal.app import WatchApp
from clumpsim_client.terminal.signs import sign_of
from tests.frontends.support import FROZEN, PATIENCE_SECONDS, TOKEN, eventually, played_back, served
from tests.recording.support import record

SIZE = (130, 50)
LOGS = 'summon item 0.5 64 0.5 {Item:{id:"oak_log",count:450}}'


def map_text(app):
    return "\n".join(app.map.render_line(y).text for y in range(app.map.size.height))


def text(app, name):
    return str(app.query_one(f"#{name}").content)


def colour_at(app, x, z):
    column, row = map(int, app.map.camera.cell(x, z))
    (segment,) = app.map.render_line(row).crop(column, column + 1)
    return segment.style.bgcolor.triplet


async def test_the_map_and_the_panels_show_the_world():
    async with served() as game:
        await game.run(
            LOGS,
            "fill -9 63 -4 -6 63 -1 water",
            "fill 6 63 -4 9 63 -1 lava",
            "setblock 4 64 4 red_wool",
            "setblock 4 65 4 hopper",
            'summon item 4.5 66 4.5 {Item:{id:"bone"}}',
            "tick step 40",
            "player Alex spawn at -6 64 6",
            "give Alex ender_eye",
            "player Alex use ender_eye",
            "summon hopper_minecart -3 64 3",
            "summon chest_minecart 2 64 -3 {Items:[{id:bone}]}",
            "tick step 10",
        )
        app = WatchApp(game.url, TOKEN)
        async with app.run_test(size=SIZE):
            await eventually(lambda: "Oak Log x450" in map_text(app))
            assert all(mark in map_text(app) for mark in ("●", "▼", "◉", "□", "■", "↓", "Alex"))
            water, lava = colour_at(app, -7.5, -2.5), colour_at(app, 7.5, -2.5)
            assert water.blue > 1.5 * water.red
            assert lava.red > 2 * lava.blue
            for words in ("TPS", "ms a tick", "Oak Log x450", "red 1", "merge_radius"):
                assert words in text(app, "sidebar")
            await game.run("gamerule render_labels false")
            await eventually(lambda: "Oak Log" not in map_text(app))


async def test_the_map_shows_a_machine_layer_by_layer_and_has_a_legend():
    async with served() as game:
        await game.run(
            "setblock -3 64 0 redstone_block",
            "fill -2 64 0 -1 64 0 redstone_wire",
            "setblock 0 64 0 repeater[facing=west,delay=3]",
            "setblock 1 64 0 dropper[facing=north]",
            "fill -2 64 2 0 64 2 rail",
            "setblock 1 65 0 hopper[facing=west]",
        )
        app = WatchApp(game.url, TOKEN)
        async with app.run_test(size=SIZE) as pilot:
            await eventually(lambda: "▼" in map_text(app))
            app.map.camera = replace(app.map.camera, x=0, z=0, scale=1 / 4)
            await eventually(lambda: "──15──14 R→3 ▼←" in map_text(app))
            assert "═" * 12 in map_text(app)
            await pilot.press("<")
            await eventually(lambda: "R→3 D↑" in map_text(app))
            assert "blocks up to y 64" in text(app, "headline")
            await pilot.press(">", "?")
            await eventually(lambda: "▼←" in map_text(app))
            assert app.query_one("#legend").display and not app.query_one("#sidebar").display
            assert "D dropper" in text(app, "legend")


def test_each_state_of_each_part_has_a_sign_of_narrow_characters():
    for block in blocks.all_blocks().values():
        entries = (
            {"block": block.name, "properties": blocks.properties_of(state)}
            for state in block.states
        )
        for sign in takewhile(bool, map(sign_of, entries)):
            assert sign.glyph.strip()
            assert cell_len(sign.glyph + sign.detail) == 1 + len(sign.detail)


async def test_keys_move_the_camera_and_run_commands():
    async with served() as game:
        app = WatchApp(game.url, TOKEN)
        async with app.run_test(size=SIZE) as pilot:
            await eventually(lambda: "frozen" in text(app, "headline"))
            start = app.map.camera
            await pilot.press("right", "up", "minus", "full_stop")
            moved = app.map.camera
            assert (moved.x > start.x, moved.z < start.z, moved.scale > start.scale) == (True,) * 3
            await pilot.press("f", "slash")
            await eventually(lambda: app.map.camera == start and game.world.now == 1)

            app.focused.value = "[bold]\x1b[2J"
            await pilot.press("enter")
            await eventually(lambda: "unknown command" in text(app, "reply"))
            assert r"> [bold]\x1b[2J" in text(app, "reply")
            await pilot.press("up")
            assert app.focused.value == "[bold]\x1b[2J"
            await pilot.press("escape", "space")
            await eventually(lambda: "running" in text(app, "headline"))


async def test_a_world_too_large_is_followed_by_region(monkeypatch):
    monkeypatch.setattr(application, "ITEMS_MAX", 100)
    monkeypatch.setattr(application, "WHOLE_WORLD", application.View(max_items=100))
    async with served() as game:
        await game.run("scatter bone 2000 -900 64 -900 900 64 900")
        app = WatchApp(game.url, TOKEN)
        async with app.run_test(size=SIZE):
            await eventually(lambda: "a sample of" in text(app, "headline"))
            app.map.camera = app.map.camera.zoomed(5)
            await eventually(lambda: "a sample of" not in text(app, "headline"))
            await game.check(app.client, app.map.camera.surroundings())
            assert len(app.client.mirror.items)


async def test_it_waits_for_a_server_and_reconnects_after_a_restart():
    async with served() as game:
        pass
    app = WatchApp(game.url, TOKEN)
    async with asyncio.timeout(PATIENCE_SECONDS), app.run_test(size=SIZE):
        for count in (450, 777):
            await eventually(lambda: "Trying again" in text(app, "headline"))
            scenario = f"{FROZEN}[[step]]\nrun = '{LOGS.replace('450', str(count))}'"
            async with served(scenario, port=game.port):
                await eventually(lambda count=count: f"Oak Log x{count}" in map_text(app))


async def test_keys_seek_in_a_playback(tmp_path):
    record(tmp_path / "run.clump", [5000], "seed = 1")
    async with played_back(tmp_path / "run.clump") as game:
        app = WatchApp(game.url, TOKEN)
        async with app.run_test(size=SIZE) as pilot:
            await eventually(lambda: "of 5,000" in text(app, "headline"))
            for keys, tick in [(["end"], "5,000"), ("[[,", "4,599"), (["home", "}", "]"], "700")]:
                await pilot.press(*keys)
                await eventually(lambda tick=tick: f"tick {tick} of" in text(app, "headline"))


async def test_text_that_is_pasted_or_typed_at_once_reaches_the_command_line():
    async with served() as game:
        app = WatchApp(game.url, TOKEN)
        async with app.run_test(size=(80, 24)) as pilot:
            await eventually(lambda: "frozen" in text(app, "headline"))
            for key, character in [("slash", "/"), ("q", "q"), ("colon", ":")]:
                app.post_message(events.Key(key, character))
            await pilot.press("escape")
            app.post_message(events.Paste(" bone\r\n"))
            await pilot.pause()
            await pilot.press("s")
            assert app.focused.value == "q:bones"
