"""Walking by keys and by touch, and what happens when the page is cut off."""

from contextlib import closing

import pytest
from playwright.sync_api import expect

from clumpsim.host import startup
from clumpsim.scenario import from_text
from tests.frontends.support import FROZEN, TOKEN, served

from .devices import middle_of, touch_screen
from .support import in_background

THUMB = 0


@pytest.fixture
def walk(tab):
    """Ada is taken over, and the camera looks north."""
    tab.run("player Ada spawn at 0.5 64 0.5", "tick step 2")
    tab.page.keyboard.press("t")
    return tab.page.get_by_role("region", name="Walking")


def test_a_held_key_walks_no_further_once_the_connection_drops(tab, walk):
    tab.page.keyboard.down("w")
    assert tab.run("tick step 5", "player Ada")["walking"]
    tab.read("clumpsim.connection.socket.close()")
    expect(walk).to_be_hidden()
    tab.until("clumpsim.connection.canChange && !clumpsim.mirror.status.players[0].walking")
    tab.page.keyboard.up("w")
    rested = tab.run("tick step 20", "player Ada")["pos"]
    assert tab.run("tick step 20", "player Ada")["pos"] == pytest.approx(rested, abs=0.01)


def test_a_held_key_walks_no_further_after_the_server_restarts(visit, tmp_path):
    path = tmp_path / "run.clump"
    with (
        closing(startup.new_run(from_text(FROZEN), path, True)()) as simulation,
        in_background(served(simulation=simulation)) as game,
    ):
        tab = visit(f"http://127.0.0.1:{game.port}/#token={TOKEN}")
        tab.page.get_by_role("button", name="Walk").click()
        tab.until("clumpsim.driver.name === 'Walker'")
        tab.page.keyboard.down("w")
        assert tab.run("tick step 5", "player Walker")["walking"]
    with closing(startup.resumed_run(path, True, print)()) as resumed:
        assert resumed.world.players["Walker"].gait is None


def test_a_walk_shows_the_magnet_what_is_held_and_why_nothing_happens(tab, walk):
    keyboard, magnet = tab.page.keyboard, walk.get_by_role("button", name="Magnet")
    expect(walk).to_contain_text("Ada holds nothing")
    expect(walk).to_contain_text("Resume the world")
    keyboard.press("q")
    expect(walk).to_contain_text("Nothing to drop")
    tab.run("give Ada oak_log 70")
    expect(walk).to_contain_text("Ada holds Oak Log x64 and 6 more")
    expect(walk).not_to_contain_text("Nothing to drop")
    keyboard.press("q")
    expect(walk.locator("p").first).to_have_text("Ada holds Oak Log x6")
    expect(magnet).to_have_attribute("aria-pressed", "false")
    keyboard.press("m")
    expect(magnet).to_have_attribute("aria-pressed", "true")
    expect(walk.locator(".stick")).to_be_hidden()


def test_a_walk_ends_when_the_camera_is_sent_elsewhere_or_the_player_is_gone(tab, walk):
    tab.page.mouse.dblclick(*tab.pixel_of((2, 64, -4)))
    expect(walk).to_be_hidden()
    tab.page.keyboard.press("t")
    expect(walk).to_be_visible()
    tab.run("player Ada kill")
    tab.until("clumpsim.driver.name === null")


def test_one_thumb_steers_while_the_other_jumps_drops_and_leaves(tab, walk):
    tab.run("give Ada bone 3")
    player = "clumpsim.mirror.status.players[0]"
    with touch_screen(tab, 740, 340) as fingers:
        x, y = middle_of(walk.locator(".stick"))
        fingers.press(THUMB, x, y)
        assert not tab.run("player Ada")["walking"]
        fingers.move(THUMB, x + 80, y)
        tab.until(f"{player}.walking")
        east, _, south = tab.run("tick step 10", "player Ada")["pos"]
        assert east > 2 and south == pytest.approx(0.5, abs=0.01)

        fingers.tap(walk.get_by_role("button", name="Jump"))
        assert tab.run("tick step 2", "player Ada")["pos"][1] > 64.5
        fingers.tap(walk.get_by_role("button", name="Drop stack"))
        fingers.tap(walk.get_by_role("button", name="Magnet"))
        tab.until(f"{player}.magnet && {player}.items === 0 && {player}.walking")
        fingers.lift(THUMB)
        tab.until(f"!{player}.walking")

        fingers.tap(walk.get_by_role("button", name="Eye"))
        expect(tab.page.locator(".console .log")).to_contain_text("player Ada use ender_eye")
        fingers.press(THUMB, x, y - 40)
        tab.until(f"{player}.walking")
        fingers.tap(walk.get_by_role("button", name="Leave"))
        tab.until(f"clumpsim.driver.name === null && !{player}.walking")
        fingers.lift(THUMB)
    tab.run("tick step 100")  # the eye's flight ends
