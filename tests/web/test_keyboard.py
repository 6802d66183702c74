"""Shortcuts after a click, controls after Tab, and the camera's keys."""

import math

import pytest
from playwright.sync_api import expect

from tests.frontends.support import TOKEN, played_back
from tests.recording.support import record

from .gestures import thumb_of
from .support import in_background


@pytest.fixture
def rules(tab):
    panel = tab.page.locator(".rules")
    tab.page.keyboard.press("r")
    yield panel
    panel.get_by_label("Close").click()


def camera(tab):
    """Its target, and its place as seen from there."""
    target, place = tab.read(
        "[clumpsim.rig.target.toArray(), clumpsim.rig.camera.position.toArray()]"
    )
    return target, [there - here for there, here in zip(place, target, strict=True)]


def test_after_a_click_on_any_control_a_key_is_a_shortcut_and_changes_no_rule(tab, rules):
    page = tab.page
    tab.run("player Ada spawn at 0.5 64 0.5", "tick step 2")
    page.keyboard.press("t")

    def choose_in_menu():
        rules.get_by_label("Merge survivor").click()
        page.keyboard.press("Escape")  # closes the list, which has the keys while it is open

    clicks = (
        lambda: page.mouse.click(*thumb_of(rules.get_by_label("Merge radius slider"))),
        rules.get_by_role("switch", name="Vanilla cadence").click,
        rules.get_by_text("Partial merge timers", exact=True).click,
        page.get_by_role("button", name="Step").click,
        choose_in_menu,
    )
    for click in clicks:
        for key in ("ArrowDown", "Space"):
            click()
            before = tab.run("tick step 14", "gamerule"), tab.run("status")["tick"]
            page.keyboard.down(key)
            player = tab.run("player Ada")
            page.keyboard.up(key)
            assert player["motion"][1] > 0 if key == "Space" else player["walking"]
            assert (tab.run("gamerule"), tab.run("status")["tick"]) == before
    clicks[0]()
    page.keyboard.press("p")
    expect(page.locator(".state")).to_have_text("Live")


def test_a_menu_that_is_built_afresh_after_a_choice_does_not_take_the_arrows(tab, rules):
    rules.locator("select#server").click()
    tab.page.keyboard.type("paper\n")  # into its open list, as the pointer cannot reach that
    tab.until("clumpsim.mirror.status.rules.server === 'paper'")
    tab.page.keyboard.press("ArrowUp")
    assert camera(tab)[0][2] < 0
    tab.run("list")
    assert tab.read("clumpsim.mirror.status.rules.server") == "paper"


def test_after_a_click_on_the_timeline_an_arrow_pans_and_p_resumes(visit, tmp_path):
    record(tmp_path / "run.clump", [2000], "")
    with in_background(played_back(tmp_path / "run.clump")) as game:
        tab = visit(f"http://127.0.0.1:{game.port}/#token={TOKEN}")
        tab.settle()
        tab.page.get_by_label("Timeline").click()
        tab.until("clumpsim.mirror.status.tick > 500")
        tick, start = tab.run("status")["tick"], camera(tab)
        tab.page.keyboard.press("ArrowRight")
        assert tab.run("status")["tick"] == tick and camera(tab) != start
        tab.page.get_by_label("Timeline").click()
        tab.page.keyboard.press("p")
        tab.until(f"clumpsim.mirror.status.tick > {tick + 2}")
        tab.page.close()


def test_a_control_reached_with_tab_keeps_its_own_keys_and_no_others(tab, rules):
    keyboard, start = tab.page.keyboard, camera(tab)
    rules.get_by_label("Merge radius", exact=True).click()
    keyboard.press("h")  # a field takes every key
    keyboard.press("Backspace")
    assert not tab.read("clumpsim.heat.on")
    keyboard.press("Tab")
    keyboard.press("ArrowRight")
    tab.until("clumpsim.mirror.status.rules.merge_radius === 2")
    keyboard.press("h")
    assert tab.read("clumpsim.heat.on")
    keyboard.press("h")

    rules.get_by_role("switch", name="Vanilla cadence").click()
    tab.until("clumpsim.mirror.status.rules.vanilla_cadence")
    for key in ("Tab", "Shift+Tab", "Space"):
        keyboard.press(key)
    tab.until("!clumpsim.mirror.status.rules.vanilla_cadence")
    assert camera(tab) == start


def test_the_keys_pan_lift_orbit_and_zoom_the_camera(tab):
    def after(key):
        tab.aim((0, 64, 0), (9, 7, 0))  # looking west
        tab.page.keyboard.press(key)
        return camera(tab)

    for key, way in (("w", (-1, 0, 0)), ("ArrowRight", (0, 0, -1)), ("PageUp", (0, 1, 0))):
        target, offset = after(key)
        moved = math.dist(target, (0, 64, 0))
        assert moved > 0.4 and offset == pytest.approx([9, 7, 0], abs=1e-6)
        expected = [way[0] * moved, 64 + way[1] * moved, way[2] * moved]
        assert target == pytest.approx(expected, abs=1e-6)
    target, offset = after("Shift+ArrowLeft")
    assert target == pytest.approx([0, 64, 0]) and offset[2] < -0.5
    assert after("Shift+ArrowUp")[1][1] > 7.5
    assert math.hypot(*after("+")[1]) < math.hypot(9, 7) < math.hypot(*after("-")[1])

    tab.page.keyboard.down("s")
    tab.until("clumpsim.rig.target.x > 3")
    tab.page.keyboard.up("s")
    rested = camera(tab)
    tab.settle()
    assert camera(tab)[0] == pytest.approx(rested[0])
