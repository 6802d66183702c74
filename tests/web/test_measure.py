"""Placing drop boxes, feeds, counters and gauges, reading their rates, and copying the set-up."""

import re
import tomllib
from pathlib import Path

import pytest
from playwright.sync_api import expect

from clumpsim import scenario
from clumpsim.measuring import measure
from scripts import browsing

from .support import picture, red_in

SORTER = Path(__file__).parents[2] / "configs" / "sorter.toml"
LINE = ("fill -1 64 0 1 64 0 hopper[facing=east]", "setblock 2 64 0 barrel")


@pytest.fixture
def bench(tab):
    """The shared tab with the panel open. It gets back a world without a set-up."""
    tab.page.keyboard.press("n")
    yield tab
    counters = (tab.read("clumpsim.mirror.status.set_up") or {}).get("counters", [])
    removals = (f"counter {counter['colour']} remove" for counter in counters)
    tab.run("drop clear", "feed clear", "gauge clear", *removals)
    tab.page.locator(".measure").get_by_role("button", name="Close").click()


def pick(tab, tool):
    tab.page.locator(".measure").get_by_role("button", name=tool, exact=True).click()


def placed(tab, key, count=1):
    tab.until(f"clumpsim.mirror.status.set_up?.{key}.length === {count}")
    return tab.read(f"clumpsim.mirror.status.set_up.{key}")


def test_tools_place_by_mouse_and_say_why_not(bench):
    page, said = bench.page, bench.page.locator(".tool-settings .failed")
    bench.run(*LINE)
    pick(bench, "Feed")
    bench.click((0, 64, 2))
    expect(said).to_have_text("A feed needs a hopper or another container, and that is stone.")
    page.get_by_label("Items an hour").fill("9.000")
    bench.click((-0.5, 64.8, 1))
    expect(said).to_contain_text("The rate is a number above 0")
    page.get_by_label("Items an hour").fill("12,000")
    page.get_by_label("Items to feed").fill("Oak Lg")
    bench.click((-0.5, 64.8, 1))
    expect(said).to_contain_text("did you mean oak_log?")
    page.get_by_label("Items to feed").fill("Oak Log")
    page.mouse.dblclick(*bench.pixel_of((-0.5, 64.8, 1)))
    pick(bench, "Drop box")
    page.get_by_label("Size in blocks").select_option("3")
    bench.click((0.5, 64, 1.5))
    assert placed(bench, "drops")[0]["box"] == [-0.875, 64, 1.125, 1.875, 64.5, 2.875]
    assert placed(bench, "feeds") == [{"item": "oak_log", "per_hour": 12000, "pos": [-1, 64, 0]}]
    page.get_by_role("button", name="Remove Feed of oak_log").dblclick()
    assert placed(bench, "feeds", 0) == []
    page.get_by_label("Size in blocks").select_option("1")


def test_tools_place_and_remove_by_keyboard(bench):
    page, keyboard = bench.page, bench.page.keyboard
    bench.look((0.5, 64, 0.5), (0, 7, 9))
    page.locator(".measure").get_by_role("button", name="Gauge", exact=True).focus()
    keyboard.press("Enter")
    expect(page.locator(".tool-settings")).to_contain_text("Enter places: stone at 0 63 0")
    expect(page.locator(".mark")).to_be_visible()
    keyboard.press("Enter")
    assert placed(bench, "gauges") == [{"box": [0, 64, 0, 1, 65, 1]}]
    page.get_by_role("button", name="Remove Gauge 1").focus()
    keyboard.press("Enter")
    bench.until("clumpsim.mirror.status.set_up === null")
    expect(page.locator(".measure :focus")).to_have_count(1)


def test_a_counter_by_wool_is_removed_by_turning_the_wool_into_concrete(bench):
    bench.run("setblock 0 64 0 red_wool", "setblock 0 65 0 hopper", "feed add bone 9000 0 65 0")
    bench.page.get_by_role("button", name="Remove Red counter").click()
    assert placed(bench, "counters", 0) == []
    assert bench.run("data get block 0 64 0")["block"] == "minecraft:red_concrete"


def test_a_burst_by_keyboard_lands_on_the_floor_of_a_roofed_room(tab):
    tab.run("fill -2 63 -2 2 67 2 stone hollow")
    tab.read("clumpsim.cutaway.cutAt(66)")
    tab.look((0.5, 64, 0.5), (0, 9, 1))
    tab.page.keyboard.press("b")
    tab.page.get_by_label("How many to drop").select_option("50")
    tab.page.keyboard.press("Enter")
    tab.until("clumpsim.mirror.status.items === 50")
    tab.run("tick step 40")
    inside = tab.run("kill @e[type=item,x=-1,y=64,z=-1,dx=2,dy=0,dz=2]")["items"]
    tab.read("clumpsim.cutaway.cutAt(Infinity)")
    assert inside == 50


@pytest.mark.usefixtures("drawn")
def test_backed_up_hoppers_stand_out(bench):
    bench.run("fill -1 64 0 0 64 0 hopper[facing=east]", "feed add bone 9000 -1 64 0")
    assert not red_in(picture(bench)).any()
    bench.run("tick step 6000")
    expect(bench.page.locator(".backed-up")).to_contain_text("2 hoppers are backed up")
    assert red_in(picture(bench)).sum() > 50
    bench.page.locator(".backed-up").get_by_role("button", name="-1 64 0").click()
    expect(bench.page.locator(".inspector")).to_contain_text("320 items in 5 of 5 slots")


def test_a_phone_places_by_touch_and_a_watcher_sees_the_rate(bench, visit, url):
    bench.run(*LINE, "feed add bone 6000 -1 64 0")
    phone = visit(url, width=320, height=560, has_touch=True, is_mobile=True)
    page = phone.page
    page.get_by_role("button", name="Measure").tap()
    bench.run("tick step 2400")
    expect(page.locator(".measure .totals")).to_have_text(re.compile(r"(5,9|6,0)\d0/hInflow"))
    expect(page.locator(".measure")).to_contain_text("need the token that commands")
    expect(page.get_by_role("button", name="Copy set-up")).to_be_disabled()
    expect(page.get_by_role("button", name="Remove")).to_have_count(0)

    page.goto(f"{url}#token={browsing.TOKEN}")
    page.get_by_role("button", name="Counter", exact=True).tap()
    expect(page.locator(".tool-settings")).to_contain_text("Tap the hopper")
    phone.look((2.5, 65, 0.5), (0, 7, 5))
    page.touchscreen.tap(*phone.pixel_of((2.5, 65, 0.5)))
    assert placed(phone, "counters")[0]["pos"] == [2, 64, 0]
    page.get_by_role("button", name="Put the tool down").tap()
    page.get_by_role("button", name="Measure").tap()

    phone.read("Object.defineProperty(navigator, 'clipboard', {value: undefined})")  # as over http
    page.get_by_role("button", name="Copy set-up").tap()
    expect(page.locator(".set-up-copy")).to_contain_text("The scenario is selected")
    box = "document.activeElement"
    selected = phone.read(f"{box}.value.slice({box}.selectionStart, {box}.selectionEnd)")
    assert selected == bench.run("setup")["scenario"]
    assert phone.read("document.querySelector('.set-up-copy').getBoundingClientRect().right") <= 320


def test_a_designer_measures_a_sorter_and_copies_the_set_up(visit, tmp_path):
    building = tomllib.loads(SORTER.read_text())["step"][0]["run"]
    (source := tmp_path / "sorter.mcfunction").write_text(re.sub(r"\w+_wool", "barrel", building))
    with browsing.server(source, "--frozen") as url:
        permissions = ["clipboard-read", "clipboard-write"]
        tab = visit(f"{url}#token={browsing.TOKEN}", permissions=permissions)
        page, panel = tab.page, tab.page.locator(".measure")
        tab.settle()
        tab.look((0, 67, 0), (-9, 3, 0))
        page.get_by_role("button", name="Measure").click()
        pick(tab, "Feed")
        expect(page.get_by_label("Items to feed")).to_have_value("bone,gunpowder,string")
        page.get_by_label("Items to feed").fill("bone")
        page.get_by_label("Items an hour").fill("4500")
        tab.click((0, 68.8, -0.5))
        pick(tab, "Counter")
        tab.click((-1, 66.5, 0.5))
        expect(panel).to_contain_text("White counter")
        expect(panel).to_contain_text("Too short to tell")

        page.get_by_role("button", name="Skip 5 min").click()
        expect(panel).to_contain_text(re.compile(r"Measured over .* ticks [\d,]+ to 6,000"))
        counter = panel.get_by_role("listitem").filter(has_text="White counter")
        expect(counter.locator("b")).to_have_text("4,500/h")
        expect(panel.locator(".inflow b")).to_have_text("4,500/h")
        expect(panel.locator(".backed-up")).to_be_hidden()

        page.get_by_role("button", name="Copy set-up").click()
        expect(page.locator(".set-up-copy")).to_contain_text("The scenario is on the clipboard")
        copied = scenario.from_text(tab.read("navigator.clipboard.readText()"))
        page.get_by_role("button", name="Copy the sweep command").click()
        expect(page.locator(".set-up-copy")).to_contain_text(
            "The sweep command is on the clipboard"
        )
        assert tab.read("navigator.clipboard.readText()") == (
            f"clumpsim sweep {source} --seed 0 --feed bone 4500 0 68 -1 --counter -1 66 0 "
            "--rate 2250,4500,6750"
        )
        assert not tab.errors
    assert measure(copied).flow["rates"]["white"]["per_hour"] == pytest.approx(4500, 0.005)
