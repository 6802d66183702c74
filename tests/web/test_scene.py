import numpy as np
import pytest
from playwright.sync_api import expect

from .support import picture, red_in, summon

MIRRORED = """Array.from({length: clumpsim.mirror.items.length}, (_, row) => {
    const {id, place, count, kind} = clumpsim.mirror.items.columns;
    return [id[row], clumpsim.mirror.kinds[kind[row]].item, count[row],
            ...place.subarray(3 * row, 3 * row + 3)];
})"""


@pytest.mark.usefixtures("drawn")
def test_the_picture_shows_the_floor_a_block_and_its_shadow(tab):
    empty = picture(tab)
    tab.run("fill 0 64 0 0 65 0 red_wool")
    built = picture(tab)
    assert empty.mean() > 0.4 and empty.std() > 0.005
    assert red_in(empty).sum() == 0 and red_in(built).sum() > 500
    assert ((built.sum(axis=2) < 0.8 * empty.sum(axis=2)) & ~red_in(built)).sum() > 300


@pytest.mark.usefixtures("drawn")
def test_a_clump_is_larger_with_its_count(tab):
    areas = []
    for count in (1, 60, 3000):
        tab.run("kill @e[type=item]", summon(0, 0, "redstone", count))
        areas.append(red_in(picture(tab)).sum())
    assert 10 < areas[0] < areas[1] / 2 < areas[2] / 4


@pytest.mark.usefixtures("drawn")
def test_a_merge_shows_a_ring_and_then_its_label(tab):
    tab.run(summon(0, 0, "oak_log", 64), summon(1, 0, "oak_log", 64))
    tab.settle()
    expect(tab.page.locator(".label")).to_have_count(0)
    rings = "clumpsim.effects.rings.mesh"
    tab.read(f"{{ {rings}.onAfterRender = () => {{ window.rang ||= {rings}.count > 0 }} }}")
    tab.until(f"!{rings}.count && !(window.rang = false)")
    tab.run("tick step")
    expect(tab.page.locator(".label")).to_have_text("Oak Log x128")
    tab.until("window.rang")


def test_labels_follow_the_rules(tab):
    labels = tab.page.locator(".label")
    tab.run(summon(-2, 0, "ender_pearl", 17), summon(2, 0, "bone", 64))
    expect(labels).to_have_text(["Ender Pearl x17"])
    tab.run("gamerule label_min_count 20")
    expect(labels).to_have_text(["Bone x64"])
    tab.run("gamerule render_labels false")
    expect(labels).to_have_count(0)


def test_of_labels_that_would_overlap_the_nearest_shows(tab):
    tab.run(summon(0, 0, "bone", 100), summon(0.5, 0.2, "string", 100), summon(0, -4, "coal", 100))
    expect(tab.page.locator(".label")).to_have_text(["String x100", "Coal x100"])


def test_the_mirror_equals_the_world_while_items_move_merge_and_go(tab):
    tab.run("scatter bone,apple,coal 120 -4 64 -4 4 68 4 speed=0.2")
    for line in ("tick step 3", "scatter apple 20 -4 66 -4 4 66 4", "tick step 9", "tick step"):
        tab.run(line)
    tab.run("kill @e[type=item,x=0,y=60,z=0,dx=9,dy=9,dz=9]", "tick step 2")
    rows, status = tab.read(MIRRORED), tab.run("status")
    assert len(rows) == status["entities"] > 10 and status["merges"] > 10
    query = "(id) => clumpsim.connection.command(`data get entity ${id}`)"
    ask = f"(ids) => Promise.all(ids.map({query}))"
    for row, reply in zip(rows, tab.page.evaluate(ask, [row[0] for row in rows]), strict=True):
        item = reply["data"]
        place = [round(part * 4096) / 4096 for part in item["pos"]]
        assert row == [item["id"], item["item"], item["count"], *place]


def test_an_item_is_drawn_between_its_places_of_two_ticks(tab):
    tab.run(summon(0, 0, "bone", more="Motion:[1.0,0.0,0.0],NoGravity:1b", y=66), "tick step")
    halfway = "(items.interpolation.remaining = 0.5, items.shownAt(0).x)"
    assert tab.read(f"((items) => {halfway})(clumpsim.mirror.items)") == 0.5


def test_only_the_cells_that_a_change_shows_in_are_meshed_again(tab):
    tab.run("fill -8 64 -8 8 64 8 stone")
    tab.settle()
    meshed = []
    for change in ("4 66 4 hopper", "0 66 4 hopper", "0 66 4 hopper[facing=east]"):
        before = tab.read("clumpsim.terrain.cellsMeshed")
        tab.run(f"setblock {change}")
        tab.settle()
        meshed.append(tab.read("clumpsim.terrain.cellsMeshed") - before)
    assert meshed == [27, 27, 1]


@pytest.mark.usefixtures("drawn")
def test_draw_calls_do_not_grow_with_the_items(tab):
    calls = []
    for entities in (3, 3000):
        tab.run(f"scatter bone,apple,coal {entities} -9 64 -9 9 64 9")
        tab.until("!clumpsim.effects.ghosts.mesh.count && !clumpsim.effects.rings.mesh.count")
        tab.settle()
        calls.append(tab.read("clumpsim.stage.renderer.info.render.calls"))
    assert 0 < calls[1] <= calls[0]


def test_an_eye_of_ender_leaves_a_trail(tab):
    tab.run("player Ada spawn at 0 64 0", "player Ada use ender_eye")
    tab.run("tick step 10")
    tab.until("clumpsim.eyes.trail.mesh.count > 3")
    tab.run("tick step 300")
    tab.run("tick step 300")
    tab.until("clumpsim.eyes.trail.mesh.count === 0")


@pytest.mark.usefixtures("drawn")
def test_a_minecart_and_a_falling_block_are_drawn_on_their_way(tab):
    tab.run("fill -3 64 0 3 64 0 rail[shape=east_west]")
    empty = picture(tab)
    tab.run("summon chest_minecart -1 64.0625 0 {Motion:[0.25,0.0,0.0]}")
    tab.run("setblock 0 66 2 red_concrete_powder", "tick step 3")
    tab.until("clumpsim.bodies.bodies.size === 2")
    shown = "[...clumpsim.bodies.bodies.values()][0].point.shown.x"
    x = tab.run("data get entity @n[type=chest_minecart]")["pos"][0]
    tab.until(f"{shown} === {x}")
    drawn = picture(tab)
    assert x > 0 and red_in(drawn).sum() > 50 > red_in(empty).sum()
    tab.run("kill @e[type=chest_minecart]", "tick step 40")
    tab.until("clumpsim.bodies.bodies.size === 0")


@pytest.mark.usefixtures("drawn")
def test_the_heat_map_counts_entities_and_not_items(tab):
    tab.run("scatter bone 30 0.1 64 0.1 0.9 64 0.9", summon(3, 0, "bone", 60))
    plain = picture(tab)
    tab.page.get_by_role("button", name="Heat map").click()
    expect(tab.page.get_by_text("30 entities on a block")).to_be_visible()
    assert picture(tab).mean() < 0.8 * plain.mean()
    tab.page.keyboard.press("h")


@pytest.mark.usefixtures("drawn")
def test_ten_million_blocks_out_the_picture_is_the_same(tab):
    pictures = []
    for far in (0, 10_000_128):
        tab.run(f"setblock {far - 2} 64 {far} hopper", summon(far + 0.37, far + 0.61, "redstone"))
        tab.look((far + 0.3, 64, far + 0.2), (0, 4, 5))
        pictures.append(picture(tab))
    near, far = (np.argwhere(red_in(pixels)).mean(axis=0) for pixels in pictures)
    assert np.abs(near - far).max() < 1.5
    assert np.abs(pictures[0] - pictures[1]).mean() < 0.004
