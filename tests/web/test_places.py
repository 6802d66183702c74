"""Finding the way: Frame, the Places panel, the cut, and how a build opens."""

import pytest
from playwright.sync_api import expect

from scripts import browsing

from .support import is_in_the_clear, summon


@pytest.fixture
def tab(tab):
    yield tab
    tab.read("clumpsim.cutaway.cutAt(Infinity)")
    if tab.page.locator(".places").is_visible():
        tab.page.locator(".places").get_by_label("Close").click()


def target(tab):
    tab.settle()
    return tab.read("clumpsim.rig.target.toArray()")


def test_frame_shows_the_larger_of_two_far_piles_clear_of_the_panels(tab):
    tab.run("scatter bone 200 -3 64 -3 3 64 3", "scatter apple 300 1490 64 1190 1510 64 1210")
    tab.page.keyboard.press("r")
    tab.page.keyboard.press("f")
    tab.settle()
    assert all(is_in_the_clear(tab, (x, 64, z)) for x in (1490, 1510) for z in (1190, 1210))
    assert tab.read("clumpsim.rig.distance") < 150
    tab.page.keyboard.press("r")


def test_frame_fills_the_window_with_the_piles_and_leaves_out_strays(tab):
    tab.run("scatter apple 40 -30 64 -30 30 64 30", "scatter bone 20 -6 64 -4 6 64 4 count=64")
    tab.page.keyboard.press("f")
    tab.settle()
    assert 200 < tab.pixel_of((6, 64, 0))[0] - tab.pixel_of((-6, 64, 0))[0] < 600


def test_the_list_leads_to_piles_farms_and_counters_in_the_whole_world(tab):
    tab.run("scatter bone 40 -901 64 -1 -899 64 1", summon(0, 0, "apple", 500))
    tab.run(
        "setblock 300 64 200 chest", "setblock 300 65 200 hopper", "setblock -200 64 50 lime_wool"
    )
    tab.run("setblock -200 65 50 hopper")
    page = tab.page
    page.keyboard.press("g")
    piles = page.get_by_role("list", name="Worst piles").get_by_role("button")
    expect(piles).to_contain_text(["Bone40 items in 40 entities", "Apple500 items in 1 entity"])
    piles.first.press("Enter")
    tab.settle()
    assert is_in_the_clear(tab, (-900, 64, 0)) and tab.read("clumpsim.mirror.items.length") == 40
    page.get_by_role("list", name="Farms").get_by_role("button", name="at 300 ").click()
    tab.settle()
    assert is_in_the_clear(tab, (300.5, 65, 200.5))
    page.get_by_role("button", name="Lime counter").click()
    expect(page.locator(".inspector h2")).to_have_text("Hopper-200 65 50")

    tab.run(
        "fill 300 64 200 300 65 200 air", "fill -200 64 50 -200 65 50 air", "kill @e[type=item]"
    )
    page.get_by_role("button", name="Refresh").click()
    expect(page.locator(".places li button")).to_have_count(0)


def test_coordinates_are_read_as_they_are_pasted(tab):
    spellings = {
        "8 70 -3": [8, 70, -3],
        " 8,70,-3 ": [8, 70, -3],
        "8,100,200": [8, 100, 200],
        "(8.5, 70.0, \N{MINUS SIGN}3.25)": [8.5, 70, -3.25],
        "XYZ: 8.512 / 70.00000 / -3.300": [8.512, 70, -3.3],
        "XYZ: 8,512 / 70,00000 / -3,300": [8.512, 70, -3.3],
        "Block: 8 70 -3 [8 6 13]": [8, 70, -3],
        "Chunk: 2 4 -1 [2 31 in r.0.-1.mca]": [40, None, -8],
        "/tp @s 8 70 -3": [8, 70, -3],
        "/TP Steve99 8 70 -3 90 0": [8, 70, -3],
        "tp @e[x=1,y=2,z=3,limit=1] 8 70 -3 facing 1 2 3": [8, 70, -3],
        "/execute in minecraft:overworld run tp @s 8.50 70.00 -3.50 -91.2 8.1": [8.5, 70, -3.5],
        "/setblock 8 70 -3 minecraft:repeater[delay=1,facing=east]": [8, 70, -3],
        "Pos: [8.5d, 70.0d, -3.5d]": [8.5, 70, -3.5],
        "The nearest stronghold is at [1504, ~, -208] (1518 blocks away)": [1504, None, -208],
        "Z: -3, X: 8": [8, None, -3],
        "1,500 1,200": [1500, None, 1200],
        "1500, 1200": [1500, None, 1200],
        "~10 ~2 ~": [10, 66, 0],
    }
    refusals = {
        "home": "has none",
        "1 2 3 4": "has 4",
        "^ ^ ^1": "where a player looks",
        "1500 1200 64": "the world spans -64 to 319",
        "1e9 0": "beyond the world's border",
    }
    tab.page.keyboard.press("g")
    submit = """(texts) => texts.map((text) => {
        const form = document.querySelector(".coordinates");
        let place;
        clumpsim.travel.toCoordinates = ({ x, y, z }) => { place = [x, y, z] };
        form.querySelector("input").value = text;
        form.requestSubmit();
        delete clumpsim.travel.toCoordinates;
        return place ?? form.querySelector("p").textContent;
    })"""
    assert dict(zip(spellings, tab.page.evaluate(submit, [*spellings]), strict=True)) == spellings
    for cause, said in zip(refusals.values(), tab.page.evaluate(submit, [*refusals]), strict=True):
        assert cause in said


def test_two_numbers_find_the_ground_and_three_uncover_a_buried_block(tab):
    keys = tab.page.keyboard
    tab.run("fill 497 64 497 503 90 503 stone", "setblock 500 70 500 observer")
    keys.press("g")
    keys.type("500 500\n")
    assert target(tab)[1] == pytest.approx(91, abs=0.6)
    assert is_in_the_clear(tab, (500, 91, 500)) and not tab.read("clumpsim.cutaway.on")
    tab.page.get_by_label("Coordinates").fill("500 70 500")
    keys.press("Enter")
    expect(tab.page.locator(".inspector h2")).to_have_text("Observer500 70 500")
    assert tab.read("clumpsim.cutaway.ceiling") == 71
    tab.run("fill 497 64 497 503 90 503 air")


def test_the_camera_tilts_to_see_a_pile_at_the_bottom_of_a_pit(tab):
    tab.run("fill -4 64 -4 4 68 4 stone", "fill -2 64 -2 2 68 2 air", summon(0.5, 0.5, "bone", 99))
    tab.look((0, 64, 0), (0, 7, 14))
    expect(tab.page.locator(".label")).to_have_count(0)
    tab.page.keyboard.press("f")
    expect(tab.page.locator(".label")).to_have_text("Bone x99")
    assert not tab.read("clumpsim.cutaway.on")


def test_the_cut_starts_at_the_place_in_view_and_follows_its_slider(tab):
    tab.run("fill -3 64 -3 3 68 3 stone hollow", summon(0, 0, "bone", y=65))
    tab.run("scatter apple 50 30 90 30 32 90 32")
    tab.page.keyboard.press("c")
    slider = tab.page.get_by_label("Height of the cut")
    expect(slider).to_have_value("67")
    assert [slider.get_attribute(end) for end in ("min", "max")] == ["64", "69"]
    slider.press("ArrowLeft")
    assert tab.read("clumpsim.cutaway.ceiling") == 66


def test_on_a_phone_a_build_opens_frozen_and_framed_and_starts_with_a_tap(visit, tmp_path):
    cells = ((0, 0, 0), (20, 3, 0), (39, 0, 8))
    blocks = ",".join(f"{{pos: {list(cell)}, state: 0}}" for cell in cells)
    path = tmp_path / "long.snbt"
    path.write_text(
        f"{{DataVersion: 3955, size: [40, 4, 9], entities: [], blocks: [{blocks}], "
        'palette: [{Name: "minecraft:stone"}]}'
    )
    with browsing.server(path) as url:
        tab = visit(f"{url}#token={browsing.TOKEN}", width=320, height=640, has_touch=True)
        page = tab.page
        tab.until("window.clumpsim")
        notice = page.locator(".as-saved")
        expect(notice).to_contain_text("This build is frozen, as it was saved.")
        tab.settle()
        assert all(is_in_the_clear(tab, (x + 0.5, 64 + y, z + 0.5)) for x, y, z in cells)
        assert tab.pixel_of((40, 64, 9))[0] - tab.pixel_of((0, 64, 0))[0] > 200

        page.get_by_role("button", name="Cutaway").tap()
        page.get_by_label("Height of the cut").tap(position={"x": 2, "y": 20})
        assert tab.read("clumpsim.cutaway.ceiling") == 64
        page.get_by_role("button", name="Places").tap()
        page.get_by_label("Coordinates").fill("20, 67, 0")
        page.get_by_role("button", name="Go", exact=True).tap()
        expect(page.locator(".inspector h2")).to_have_text("Stone20 67 0")

        assert tab.read("clumpsim.mirror.status.tick") == 0
        page.get_by_role("button", name="Start").tap()
        tab.until("clumpsim.mirror.status.tick > 0")
        expect(notice).to_be_hidden()

        page.set_viewport_size({"width": 1100, "height": 600})
        page.reload()
        expect(page.get_by_role("region", name="Measure")).to_be_visible()
