import re

from playwright.sync_api import expect

from clumpsim.rules import RULES
from clumpsim.servers import SERVERS

from .support import summon

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"


def test_a_rule_changed_in_the_page_arrives_and_one_changed_elsewhere_shows(tab):
    page = tab.page
    page.keyboard.press("r")
    expect(page.locator(".rule")).to_have_count(len(RULES) - len(SERVERS["clumpsim"].ignores))
    page.get_by_label("Merge radius slider").fill("4")
    page.get_by_role("switch", name="Vanilla cadence").click()
    page.get_by_label("Max clump size", exact=True).fill("500")
    page.keyboard.press("Enter")
    tab.until("clumpsim.mirror.status.rules.max_clump_size === 500")
    rules = tab.read("clumpsim.mirror.status.rules")
    assert (rules["merge_radius"], rules["vanilla_cadence"]) == (4, True)

    tab.run("gamerule despawn_ticks 77")
    field = page.get_by_label("Despawn ticks", exact=True)
    expect(field).to_have_value("77")
    field.fill("0")
    page.keyboard.press("Enter")
    expect(page.locator(".notice.failed")).to_contain_text("despawn_ticks takes")
    expect(field).to_have_value("77")
    page.locator(".rules").get_by_label("Close").click()


def test_the_rules_follow_the_server_that_is_chosen(tab):
    page = tab.page
    page.keyboard.press("r")
    page.locator("select#server").select_option("paper")
    expect(page.locator(".rule")).to_have_count(len(RULES) - len(SERVERS["paper"].ignores))
    expect(page.get_by_label("Merge radius", exact=True)).to_have_value("0.5")
    page.get_by_label("Merge radius", exact=True).fill("2.5")
    page.keyboard.press("Enter")
    page.get_by_label("Despawn ticks by item").fill("dirt: 300")
    page.keyboard.press("Enter")
    tab.until("clumpsim.mirror.status.rules.despawn_ticks_by_item['minecraft:dirt'] === 300")
    assert tab.read("clumpsim.mirror.status.merge_reach") == [2.5, 2.0]
    page.locator(".rules").get_by_label("Close").click()


def test_step_resume_freeze_and_rate(tab):
    page, start = tab.page, tab.run("status")["tick"]
    page.get_by_role("button", name="Step").click()
    expect(page.get_by_text(f"tick {start + 1:,}", exact=True)).to_be_visible()
    page.get_by_label("Ticks a second").select_option("100")
    page.get_by_role("button", name="Resume").click()
    tab.until(f"clumpsim.mirror.status.tick > {start + 10}")
    page.get_by_role("button", name="Freeze").click()
    expect(page.locator(".state")).to_have_text("Frozen")
    assert tab.read("clumpsim.mirror.status.pace.rate") == 100


def test_a_walk_moves_the_player_away_from_the_camera_until_the_key_is_let_go(tab):
    tab.run("player Ada spawn at 0.5 64 0.5", "tick step 2")
    tab.page.get_by_role("button", name="Walk").click()
    tab.page.keyboard.down("w")
    tab.run("tick step 20")
    tab.page.keyboard.up("w")
    player = tab.run("tick step 10", "player Ada")
    assert abs(player["pos"][0] - 0.5) < 0.01 and -5 < player["pos"][2] < -3
    assert not player["walking"]
    tab.until(f"Math.abs(clumpsim.rig.target.z - {player['pos'][2]}) < 0.1")


def test_walk_spawns_a_player_where_there_is_none(tab):
    tab.page.keyboard.press("t")
    expect(tab.page.locator(".label.player")).to_have_text("Walker")
    tab.until("clumpsim.driver.name === 'Walker'")


def test_a_click_drops_a_burst_there(tab):
    tab.page.get_by_role("button", name="Drop").click()
    tab.page.get_by_label("How many to drop").select_option("50")
    tab.click((2, 64, -3))
    tab.until("clumpsim.mirror.items.length === 50")
    places = tab.read("[...clumpsim.mirror.items.columns.place.subarray(0, 150)]")
    assert all(abs(x - 2) < 2.7 for x in places[::3])
    assert all(abs(z + 3) < 2.7 for z in places[2::3])


def test_a_clump_tells_its_facts_and_a_second_why_they_do_not_merge(tab):
    inspector = tab.page.locator(".inspector")
    tab.run(summon(0, 0, "bone", 12, 'Age:300,PickupDelay:25,Owner:"Ada"'), summon(3, 0, "bone"))
    tab.click((0, 64.2, 0))
    expect(inspector.locator("dd")).to_contain_text(
        ["12", "300 of 6,000 ticks", "25 ticks", re.compile("ada", re.I), "none", "2.25"]
    )
    tab.click((3, 64.15, 0))
    expect(inspector).to_contain_text("These do not merge")
    expect(inspector).to_contain_text("Their targets differ")
    expect(inspector).to_contain_text("3 apart in x")


def test_the_selection_passes_to_the_survivor_of_a_merge(tab):
    tab.run(summon(0, 0, "bone", 5), summon(1.1, 0, "bone", 30))
    tab.click((0, 64.15, 0))
    count = tab.page.locator(".inspector dd").first
    expect(count).to_have_text("5")
    tab.run("tick step")
    expect(count).to_have_text("35")


def test_a_hopper_tells_its_contents(tab):
    tab.run('setblock 0 64 0 hopper{Items:[{Slot:1b,id:"gold_ingot",count:7}]}')
    tab.click((0.5, 64.85, 1))
    slots = tab.page.locator(".slots li")
    expect(slots).to_have_text(["0empty", "1Gold Ingot7", "2empty", "3empty", "4empty"])


def test_the_console_answers_and_remembers(tab):
    keyboard, console = tab.page.keyboard, tab.page.locator(".console")
    keyboard.press("/")
    for line in ("gamerule merge_radius 3", "stauts"):
        keyboard.insert_text(line)
        keyboard.press("Enter")
    expect(console.locator("pre.failed").last).to_contain_text("status")
    tab.until("clumpsim.mirror.status.rules.merge_radius === 3")
    keyboard.press("ArrowUp")
    keyboard.press("ArrowUp")
    expect(console.get_by_label("Command")).to_have_value("gamerule merge_radius 3")
    console.get_by_label("Command").clear()
    keyboard.press("Escape")


def test_markup_in_a_name_stays_text(tab):
    page = tab.page
    stack = f'{{id:"bone",count:99,components:{{custom_name:"{MARKUP}"}}}}'
    identity = tab.run(f"summon item 0 64 0 {{Item:{stack}}}")["id"]
    tab.click((0, 64.3, 0))
    expect(page.locator(".inspector dl")).to_contain_text(MARKUP)
    page.keyboard.press("/")
    page.keyboard.insert_text(f"data get entity {identity}")
    page.keyboard.press("Enter")
    expect(page.locator(".console pre").last).to_contain_text(MARKUP)
    page.keyboard.press("Escape")

    # Our server allows no such name for a kind or a player, so this frame is made up.
    player = {"name": MARKUP, "pos": [3, 64, -3], "yaw": 0, "pitch": 0, "items": 0}
    page.evaluate(
        """(player) => {
            const { mirror } = clumpsim;
            window.kind = mirror.kinds[mirror.items.columns.kind[0]];
            kind.name = player.name;
            mirror.apply([{ status: { players: [player] } }]);
        }""",
        player,
    )
    expect(page.locator(".label.item")).to_have_text(f"{MARKUP} x99")
    expect(page.locator(".label.player")).to_have_text(MARKUP)
    expect(page.locator(".inspector h2")).to_contain_text(MARKUP)
    assert page.locator("img[src=x]").count() == 0
    tab.read("{ kind.name = 'Bone'; clumpsim.mirror.apply([{ status: { players: [] } }]) }")
