from playwright.sync_api import expect

from .devices import touch_screen

LINE = 'summon item 0 64 0 {Item:{id:"bone",count:3,components:{custom_name:"Rex"}} oops}'
SHOWN_WHOLE = """(error) => {
    const log = error.closest(".log");
    const [inner, outer] = [error, log].map((one) => one.getBoundingClientRect());
    const inside = inner.top >= outer.top && inner.bottom <= outer.bottom;
    return inside && log.scrollWidth <= log.clientWidth;
}"""


def test_on_a_phone_an_error_is_whole_and_its_line_can_be_recalled(tab):
    page, console = tab.page, tab.page.locator(".console")
    field = console.get_by_label("Command")
    with touch_screen(tab, 320, 640) as fingers:
        page.keyboard.press("/")
        field.fill(LINE)
        field.press("Enter")
        error = console.locator(".entry", has_text="oops").locator("pre.failed")
        expect(error.locator("mark")).to_have_text("oops")
        assert error.evaluate(SHOWN_WHOLE)
        for name in ("Earlier line", "Edit"):
            field.clear()
            button = console.get_by_role("button", name=name).last
            box = button.bounding_box()
            assert min(box["width"], box["height"]) >= 44
            fingers.tap(button)
            expect(field).to_have_value(LINE)
            expect(field).to_be_focused()
        field.clear()
        field.press("Escape")
