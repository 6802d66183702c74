"""Clicking blocks and minecarts, and using them."""

import re

from playwright.sync_api import expect

from .devices import touch_screen
from .support import is_in_the_clear, summon

CART = "clumpsim.mirror.status.minecarts_in_view[0]"
LEVER = "setblock 0 64 0 lever[face=floor]"
ON_LEVER = (0.5, 64.1, 0.5)


def fact(tab, name):
    term = tab.page.locator(".inspector dt").filter(has_text=re.compile(f"^{name}$"))
    return term.locator("+ dd")


def title(tab):
    return tab.page.locator(".inspector h2 span")


def test_a_lever_is_flipped_from_its_card_and_each_part_tells_its_signal(tab):
    tab.run(LEVER, "fill 1 64 0 2 64 0 redstone_wire", "setblock 3 64 0 repeater[facing=west]")
    tab.click(ON_LEVER)
    expect(title(tab)).to_have_text("Lever")
    tab.page.get_by_role("button", name="Flip").click()
    expect(fact(tab, "Powered")).to_have_text("true")
    tab.click((2.5, 64.02, 0.5))
    expect(fact(tab, "Signal out")).to_have_text("14")
    tab.click((3.5, 64.1, 0.5))
    expect(fact(tab, "Pending tick")).to_have_text("in 2 ticks, priority -1")
    tab.page.get_by_role("button", name="Change delay").click()
    expect(fact(tab, "Delay")).to_have_text("2")
    tab.click((-2.5, 64, 0.5))
    expect(tab.page.locator(".inspector h2")).to_have_text("Stone-3 63 0")
    expect(tab.page.locator(".inspector .uses button")).to_have_count(0)


def test_the_keyboard_selects_goes_from_block_to_block_and_uses(tab):
    keys = tab.page.keyboard
    tab.run("setblock 1 64 -1 stone_button[face=floor]")
    tab.look((0.5, 64, 0.5), (0, 7, 9))
    for key in ("i", "ArrowUp", "ArrowRight", "PageUp"):
        keys.press(key)
    expect(tab.page.locator(".inspector h2")).to_have_text("Stone button1 64 -1")
    keys.press("u")
    expect(fact(tab, "Pending tick")).to_have_text("in 20 ticks")


def test_an_item_frame_is_turned_from_the_block_that_it_hangs_on(tab):
    tab.run("setblock 0 64 0 stone", 'summon item_frame 0 64 -1 {Facing:2b,Item:{id:"arrow"}}')
    tab.click((0.5, 65, 0.5))
    tab.page.get_by_role("button", name="Turn Arrow").click()
    expect(fact(tab, "Item frame")).to_have_text("Arrow, signal 2")
    tab.run("kill @e[type=item_frame]")


def test_further_clicks_go_under_a_pile_and_then_to_the_pane_that_they_passed(tab):
    tab.run("setblock 0 64 0 hopper", "fill -1 65 2 1 67 2 glass_pane")
    tab.run(summon(0.5, 0.5, "bone", 3000, y=65), summon(0.55, 0.5, "apple", y=65))
    names = []
    for _ in range(4):
        tab.click((0.5, 65.7, 0.5))
        names.append(title(tab).inner_text())
    assert names == ["Bone", "Hopper", "Stone", "Glass pane"]


def test_a_clump_is_clicked_through_a_cobweb(tab):
    tab.run("setblock 0 65 2 cobweb", summon(0.5, 0.5, "bone"))
    names = []
    for _ in range(3):
        tab.click((0.5, 64.1, 0.5))
        names.append(title(tab).inner_text())
    assert names == ["Bone", "Stone", "Cobweb"]


def test_a_double_chest_shows_both_halves_also_above_the_cut(tab):
    full = ",".join(f'{{Slot:{slot}b,id:"tnt",count:64}}' for slot in range(3))
    tab.run(
        f"setblock 0 64 0 chest[facing=south,type=right]{{Items:[{full}]}} strict",
        'setblock 1 64 0 chest[facing=south,type=left]{Items:[{Slot:26b,id:"redstone"}]} strict',
    )
    tab.click((1.5, 64.5, 0.9))
    card = tab.page.locator(".inspector")
    expect(card.locator(".total")).to_have_text("193 items in 4 of 54 slots")
    expect(card.locator("h3")).to_have_text(["First half, at 0 64 0", "Second half, at 1 64 0"])
    lines = ["0–2TNT3 × 64", "3–26empty", "0–25empty", "26Redstone Dust1"]  # noqa: RUF001
    expect(card.locator("li")).to_have_text(lines)
    tab.page.keyboard.press("c")
    tab.page.get_by_role("button", name="Lower").click()
    expect(card).to_contain_text("It lies above the cut")
    expect(title(tab)).to_have_text("Double chest")
    tab.page.keyboard.press("c")


def test_a_minecart_shows_its_slots_and_following_ends_with_its_card(tab):
    follow, following = tab.page.get_by_role("button", name="Follow"), "clumpsim.rig.followTarget"
    tab.run('summon hopper_minecart 0.0 64 0.0 {Items:[{Slot:1b,id:"tnt",count:9}]}')
    tab.click((0, 64.4, 0))
    expect(tab.page.locator(".inspector li").nth(1)).to_have_text("1TNT9")
    follow.click()
    expect(follow).to_have_attribute("aria-pressed", "true")
    tab.page.locator(".inspector").get_by_label("Close").click()
    assert tab.read(following) is None
    tab.run("kill @e[type=hopper_minecart]", "kill @e[type=item]")

    tab.run(summon(2, 0, "bone"), summon(2, -2, "apple"))
    tab.settle()
    tab.click((2, 64.1, 0))
    follow.click()
    tab.until("Math.abs(clumpsim.rig.target.x - 2) < 0.01")
    tab.click((2, 64.1, -2))
    expect(title(tab)).to_have_count(2)
    assert tab.read(following) is None


def test_the_larger_clump_keeps_its_label_and_its_click(tab):
    tab.run(summon(0, 0, "bone", 1030), summon(0.1, 0.9, "string", 76))
    expect(tab.page.locator(".label")).to_have_text(["Bone x1030"])
    tab.click((0, 64.5, 0))
    expect(title(tab)).to_have_text("Bone")


def test_a_lever_is_flipped_by_touch_and_no_card_covers_its_subject(tab):
    tab.run(LEVER, "summon hopper_minecart 0.5 64 -2.5")
    with touch_screen(tab, 320, 568) as fingers:
        tab.look((0.5, 64, -0.5), (0, 7, 9))
        fingers.press(0, *tab.pixel_of(ON_LEVER))
        fingers.lift(0)
        fingers.tap(tab.page.get_by_role("button", name="Flip"))
        expect(fact(tab, "Signal out")).to_have_text("15")
        tab.settle()
        assert is_in_the_clear(tab, ON_LEVER)

        tab.read(f"clumpsim.selection.choose({{ type: 'minecart', id: {CART}.id }})")
        fingers.tap(tab.page.get_by_role("button", name="Follow"))
        tab.until("clumpsim.rig.followTarget?.().distanceTo(clumpsim.rig.target) < 0.1")
        assert is_in_the_clear(tab, (0.5, 64.4, -2.5))
    tab.run("kill @e[type=hopper_minecart]")


def test_a_watcher_sees_a_block_s_name_and_states_but_cannot_use_it(tab, url, visit):
    tab.run(LEVER)
    watcher = visit(url)
    watcher.until("window.clumpsim")
    watcher.settle()
    watcher.look((0.5, 64, 0.5), (0, 7, 9))
    watcher.click(ON_LEVER)
    expect(title(watcher)).to_have_text("Lever")
    expect(fact(watcher, "Face")).to_have_text("floor")
    expect(watcher.page.get_by_role("button", name="Flip")).to_be_disabled()
    expect(watcher.page.locator(".inspector footer")).to_contain_text("need the token")
