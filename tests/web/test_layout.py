"""Every panel, in windows from a small phone to a desktop."""

from contextlib import closing
from pathlib import Path

from playwright.sync_api import expect

from clumpsim.host import startup
from clumpsim.scenario import from_text
from tests.frontends.support import FROZEN, TOKEN, served

from .devices import resize, touch_screen
from .support import in_background, summon

SIZES = ((320, 568), (390, 844), (740, 340), (820, 1180), (900, 600), (1440, 900))
COLOURS = ("red", "lime", "light_blue")
FULL_HOPPER = 'hopper{Items:[{Slot:0b,id:"bone",count:64}]}'
WORLD = (
    summon(0, 0, "bone", 100),
    "player Ada spawn at 0 64 6",
    *(f"setblock {x} 64 -4 {colour}_wool" for x, colour in enumerate(COLOURS)),
    f"fill 0 65 -4 2 65 -4 {FULL_HOPPER}",
    "feed add bone,coal 9000 0 65 -4",
    "gauge add 0 64 0 2 66 2",
    "drop add netherite_upgrade_smithing_template 9000 4 66 4 5 67 5",
    "tick step 20",
)
AUDIT = Path(__file__).with_name("layout_audit.js").read_text(encoding="utf-8")


def press(tab, *names):
    for name in names:
        tab.page.locator(".toolbar").get_by_label(name, exact=True).dispatch_event("click")


def check_each_size(tab):
    faults = []
    for size in SIZES:
        resize(tab, *size)
        faults += tab.page.evaluate(AUDIT)
    assert not faults, "\n".join(faults)


def test_every_panel_fits_and_can_be_touched_live_and_in_a_playback(visit, tmp_path):
    path = tmp_path / "run.clump"
    with (
        closing(startup.new_run(from_text(FROZEN), path, True)()) as simulation,
        in_background(served(simulation=simulation)) as game,
    ):
        tab = visit(f"http://127.0.0.1:{game.port}/#token={TOKEN}", has_touch=True)
        tab.read("clumpsim.stage.canvas.remove()")  # resizing it is slow without a GPU
        expect(tab.page.locator(".opening")).to_contain_text("two fingers")
        tab.run(*WORLD)
        expect(tab.page.locator(".counters > *")).to_have_count(len(COLOURS))
        tab.read("clumpsim.connection.act('help')")
        press(tab, "Places")
        expect(tab.page.locator(".places li button").first).to_be_visible()
        press(tab, "Cutaway", "Measure")
        tab.page.get_by_role("button", name="Drop box", exact=True).dispatch_event("click")
        check_each_size(tab)
        tab.page.keyboard.press("Escape")
        press(tab, "Walk")
        check_each_size(tab)
    with (
        closing(startup.playback(path, None, print, what_if=False)()) as simulation,
        in_background(served(simulation=simulation, port=game.port)),
    ):
        expect(tab.page.locator(".timeline")).to_be_visible()
        tab.run("tick freeze", "tick seek 20")
        press(tab, "Heat map")
        tab.read("clumpsim.connection.act('kill 1')")  # for a notice of the refusal
        check_each_size(tab)
        tab.page.close()


def test_on_a_small_phone_a_tool_takes_the_place_of_a_drawer(tab):
    with touch_screen(tab, 320, 568) as fingers:
        for drawer, tool in (("Rules", "Drop"), ("Measure", "Feed"), ("Console", "Walk")):
            panel = tab.page.get_by_role("region", name=drawer)
            fingers.tap(tab.page.get_by_role("button", name=drawer, exact=True))
            expect(panel).to_be_visible()
            fingers.tap(tab.page.get_by_role("button", name=tool, exact=True))
            expect(panel).to_be_hidden()
            expect(tab.page.locator(".hints")).to_be_visible()
