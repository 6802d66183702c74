import re
from contextlib import contextmanager
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from clumpsim.recording.sources import load_source
from tests.frontends.support import TOKEN, WATCH_TOKEN, played_back
from tests.recording.support import record

from .devices import touch_screen
from .gestures import point_on, swipe, thumb_of
from .support import in_background, open_tab, summon

SCENARIO = f"""
[[step]]
run = ['{summon(0, 0, "bone", 100)}', '{summon(4, 0, "coal", 200)}']
"""
MARKUP = summon(2, 2, "apple", more='CustomName:"<b>bold</b>"')
SCRIPT = [600, "kill 1", 1100, "scatter dirt 40 0 64 0 9 64 9", *[MARKUP] * 9, 700]
TICK = "clumpsim.mirror.status.tick"


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = tmp_path_factory.mktemp("timeline") / "run.clump"
    record(path, SCRIPT, SCENARIO)
    return path


@contextmanager
def watched(chromium, server, token):
    with in_background(server) as game:
        tab = open_tab(chromium, f"http://127.0.0.1:{game.port}/#token={quote(token)}")
        with tab.page:
            tab.settle()
            yield tab
            assert not tab.errors


@pytest.fixture(scope="module")
def playback(chromium, path):
    with watched(chromium, played_back(path), TOKEN) as tab:
        yield tab


def test_the_timeline_seeks_both_ways_and_the_world_cannot_be_changed(playback):
    page = playback.page
    for tick, clock, labels in (
        (1300, "1:05", ["Coal x200"]),
        (100, "0:05", ["Bone x100", "Coal x200"]),
    ):
        page.get_by_label("Timeline").fill(str(tick))
        playback.until(f"{TICK} === {tick}")
        expect(page.locator(".timeline")).to_have_text(f"{clock} 2:00", use_inner_text=True)
        expect(page.locator(".label")).to_have_count(len(labels))
        assert sorted(page.locator(".label").all_text_contents()) == labels
    expect(page.get_by_role("button", name="Step")).to_be_enabled()
    expect(page.get_by_role("button", name="Drop")).to_be_disabled()
    expect(page.get_by_label("Merge radius slider")).to_be_disabled()
    expect(page.locator(".rules")).to_contain_text("A playback's rules cannot be changed")


def test_after_a_seek_past_a_burst_the_plot_starts_afresh(playback):
    for tick in (1000, 2000):
        playback.run(f"tick seek {tick}")
        expect(playback.page.get_by_text(f"tick {tick:,}", exact=True)).to_be_visible()
    level = re.compile(r"^M[\d.]+ ([\d.]+)(L[\d.]+ \1)+$")
    assert level.match(playback.page.locator(".plot .line.items").get_attribute("d"))


def test_a_mark_quotes_its_commands_on_hover_and_focus_and_seeks(playback):
    page, tip = playback.page, playback.page.get_by_role("tooltip")
    page.get_by_role("button", name="1 command from 0:30").hover()
    expect(tip).to_have_text("tick 600 kill 1")
    page.mouse.move(0, 0)
    expect(tip).to_be_hidden()
    page.get_by_role("button", name="10 commands from 1:25").focus()
    expect(tip).to_contain_text("<b>bold</b>")
    expect(tip).to_contain_text("and 6 more")
    page.keyboard.press("Enter")
    playback.until(f"{TICK} === 1700")
    page.keyboard.press("Escape")
    expect(tip).to_be_hidden()


def test_by_touch_it_shows_a_mark_holds_still_and_restarts_at_its_end(playback):
    page, slider = playback.page, playback.page.get_by_label("Timeline")
    restart = page.get_by_role("button", name="Restart")
    with touch_screen(playback, 320, 640) as fingers:
        mark = page.get_by_role("button", name="1 command from 0:30")
        fingers.tap(mark)
        expect(page.get_by_role("tooltip")).to_have_text("tick 600 kill 1")
        expect(slider).to_have_value("600")
        assert min(mark.bounding_box()[side] for side in ("width", "height")) >= 44

        playback.run("tick unfreeze")
        box = slider.bounding_box()
        swipe(fingers, thumb_of(slider), across=24, lift=False)
        fingers.move(0, *point_on(slider, 0.45))
        playback.read("new Promise(requestAnimationFrame)")
        held = slider.input_value()
        playback.until(f"{TICK} > {held} + 8")
        assert (slider.input_value(), slider.bounding_box()) == (held, box)
        fingers.lift(0)

        playback.run("tick freeze")
        expect(restart).to_be_hidden()
        swipe(fingers, point_on(slider, 0.9))
        playback.until(f"{TICK} > 2000")
        playback.run("tick seek 2400")
        fingers.tap(restart)
        playback.until(f"{TICK} < 2000 && !clumpsim.mirror.status.pace.frozen")
        playback.run("tick freeze")


def test_a_watcher_is_told_of_a_what_if_and_can_read_its_marks(chromium, path):
    scenario = load_source(path).override(rules={"enable_clumping": False})
    with watched(chromium, played_back(path, scenario, what_if=True), WATCH_TOKEN) as tab:
        expect(tab.page.get_by_text("What-if")).to_be_visible()
        expect(tab.page.get_by_label("Timeline")).to_be_disabled()
        tab.page.get_by_role("button", name="1 command from 0:30").click()
        expect(tab.page.get_by_role("tooltip")).to_have_text("tick 600 kill 1")


def test_a_live_world_has_no_timeline(tab):
    expect(tab.page.locator(".timeline")).to_be_hidden()
