import pytest
from playwright.sync_api import expect

from .devices import touch_screen
from .gestures import point_on, swipe, thumb_of

DESPAWN = "clumpsim.mirror.status.rules.despawn_ticks"
NOTE_COMMANDS = """{
    const { connection } = clumpsim;
    window.sent = [];
    const act = connection.act.bind(connection);
    connection.act = (text) => (sent.push(text), act(text));
}"""


@pytest.fixture
def rules(tab):
    """The open panel. The page's `sent` lists the commands that its controls send."""
    panel = tab.page.locator(".rules")
    tab.read(NOTE_COMMANDS)
    tab.page.keyboard.press("r")
    yield panel
    panel.get_by_label("Close").click()
    tab.read("delete clumpsim.connection.act")


def test_only_a_sideways_drag_of_the_thumb_sets_a_rule_by_touch(tab, rules):
    slider = rules.get_by_label("Despawn ticks slider")
    with touch_screen(tab, 360, 640) as fingers:
        swipe(fingers, point_on(slider, 0.1))
        swipe(fingers, point_on(slider, 0.8), across=-50)
        swipe(fingers, thumb_of(slider), across=-40)
        tab.until(f"{DESPAWN} < 6000")
        dragged = tab.read(DESPAWN)

        for start in (thumb_of, lambda slider: point_on(slider, 0.1)):
            place = start(slider)
            before = rules.evaluate("(panel) => panel.scrollTop")
            swipe(fingers, place, across=12, down=-60)
            tab.until(f"document.querySelector('.rules').scrollTop > {before}")
        assert tab.read("sent") == [f"gamerule despawn_ticks {dragged}"]
        expect(rules.get_by_label("Despawn ticks", exact=True)).to_have_value(str(dragged))
        assert slider.bounding_box()["height"] >= 44
        expect(rules.get_by_text("The age at which an item despawns")).to_be_visible()


def test_a_draft_is_dropped_by_esc_and_by_a_rebuilt_panel(tab, rules):
    field = rules.get_by_label("Despawn ticks", exact=True)
    for draft, before in ((field, "6000"), (rules.get_by_label("Despawn ticks by item"), "")):
        draft.fill("12")
        draft.press("Escape")
        expect(draft).to_have_value(before)
        rules.get_by_role("heading").click()
    field.fill("12")
    tab.run("gamerule server paper")
    expect(field).to_have_value("6000")
    assert tab.read("sent") == []
    field.fill("1200")
    rules.get_by_role("heading").click()
    tab.until(f"{DESPAWN} === 1200")


def test_a_slider_ignores_a_click_on_its_track_and_after_a_drag_follows_a_command(tab, rules):
    tab.page.mouse.click(*point_on(rules.get_by_label("Despawn ticks slider"), 0.1))
    slider, mouse = rules.get_by_label("Merge radius slider"), tab.page.mouse
    field = rules.get_by_label("Merge radius", exact=True)
    x, y = thumb_of(slider)
    mouse.move(x, y)
    mouse.down()
    mouse.move(x + 80, y)
    expect(field).not_to_have_value("1")
    mouse.move(x, y)
    mouse.up()
    tab.run("gamerule merge_radius 7")
    expect(field).to_have_value("7")
    expect(slider).to_have_value("7")
    assert tab.read("sent") == []


def test_a_field_takes_thousands_and_questions_unclear_numbers(tab, rules):
    def enter(label, text):
        rules.get_by_label(label, exact=True).fill(text)
        tab.page.keyboard.press("Enter")

    for label, text, complaint in (
        ("Merge height", "2,5", "Did you mean 2.5?"),
        ("Despawn ticks", "10.000", "Did you mean 10000?"),
        ("Despawn ticks", "1,00", "1,00 is not a whole number"),
        ("Despawn ticks by item", "dirt:2,5", "2,5 is not a whole number"),
    ):
        enter(label, text)
        expect(rules.get_by_role("alert").filter(has_text=complaint)).to_be_visible()
    enter("Despawn ticks by item", "dirt: 10,000, sand:600,")
    enter("Max clump size", " 1 000 000")
    enter("Despawn ticks", "10,000")
    tab.until(f"{DESPAWN} === 10000")
    values = tab.read("clumpsim.mirror.status.rules")
    assert values["despawn_ticks_by_item"] == {"minecraft:dirt": 10_000, "minecraft:sand": 600}
    assert (values["max_clump_size"], len(tab.read("sent"))) == (1_000_000, 3)
