from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from scripts import browsing

from .support import picture, red_in, summon


def test_it_opens_on_the_action_and_hides_the_token(tab, url, visit):
    tab.run("scatter bone,coal 50 5000 64 -9000 5010 64 -8990")
    other = visit(f"{url}#token={browsing.TOKEN}")
    other.settle()
    x, _, z = other.read("clumpsim.rig.target.toArray()")
    assert abs(x - 5005) < 3 and abs(z + 8995) < 3
    assert other.read("clumpsim.mirror.items.length") == 50
    assert other.page.url == url
    fetched = other.read("performance.getEntriesByType('resource').map((entry) => entry.name)")
    assert fetched and all(address.startswith(url) for address in fetched)
    assert not other.errors


def test_it_mirrors_what_the_camera_sees_and_says_that_there_is_more(tab):
    tab.run(summon(0, 0, "bone"), summon(3000, 0, "coal", 99), summon(3002, 0, "apple"))
    expect(tab.page.get_by_text("Showing 1 of 3 entities")).to_be_visible()
    tab.page.get_by_role("button", name="Frame").click()
    expect(tab.page.get_by_text("Showing 2 of 3 entities")).to_be_visible()
    expect(tab.page.locator(".label")).to_have_text("Coal x99")


def test_a_restart_reconnects(chromium, frozen, visit):
    with browsing.server(frozen) as url:
        tab = visit(f"{url}#token={browsing.TOKEN}")
        tab.settle()
        tab.run(summon(0, 0, "bone", 100))
        expect(tab.page.locator(".label")).to_have_text("Bone x100")
    expect(tab.page.get_by_text("Cut off from the server")).to_be_visible()
    expect(tab.page.get_by_role("button", name="Step")).to_be_disabled()
    with browsing.server(frozen, port=urlsplit(url).port):
        expect(tab.page.locator(".state")).to_have_text("Frozen")
        tab.run(summon(0, 0, "coal", 200))
        expect(tab.page.locator(".label")).to_have_text("Coal x200")
        expect(tab.page.get_by_text("Cut off from the server")).to_be_hidden()


def test_without_a_token_it_watches_and_then_takes_a_pasted_link(url, visit):
    page = visit(url).page
    expect(page.get_by_text("Watching only")).to_be_visible()
    expect(page.get_by_role("button", name="Drop")).to_be_disabled()
    page.get_by_role("button", name="Enter token").click()
    page.get_by_label("Token", exact=True).fill(f" {url}#token={browsing.TOKEN} ")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Drop")).to_be_enabled()


@pytest.mark.usefixtures("drawn")
def test_action_under_a_roof_is_shown_in_a_cutaway(tab):
    tab.run("fill -6 67 -4 6 67 8 stone", summon(0, 0, "redstone", 900))
    tab.look((0, 64, 0), (0, 9, 4))
    label = tab.page.locator(".label")  # it has a red swatch, and goes a moment after the clump
    expect(label).to_have_count(0)
    assert not red_in(picture(tab)).any()
    tab.page.get_by_role("button", name="Frame").click()
    expect(tab.page.get_by_text("Blocks below y = 66")).to_be_visible()
    assert red_in(picture(tab)).any()
    expect(label).to_contain_text("x900")
    tab.page.get_by_role("button", name="Cutaway").click()
    expect(label).to_have_count(0)
    assert not red_in(picture(tab)).any()
