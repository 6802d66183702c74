"""One browser, one frozen flat world and one page, shared because each is slow to start."""

import os

import pytest
from playwright.sync_api import expect

from clumpsim.rules import RULES
from scripts import browsing

from .support import open_tab


# Not for the whole session: Playwright holds the thread's event loop while it is open.
@pytest.fixture(scope="package")
def chromium():
    if reason := browsing.missing():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    expect.set_options(timeout=browsing.PATIENCE_MS)
    with browsing.browser() as browser:
        yield browser


@pytest.fixture(scope="package")
def frozen(tmp_path_factory):
    path = tmp_path_factory.mktemp("web") / "frozen.toml"
    path.write_text('[[step]]\nrun = "tick freeze"\n')
    return path


@pytest.fixture(scope="package")
def url(chromium, frozen):
    with browsing.server(frozen) as address:
        yield address


@pytest.fixture(scope="package")
def shared_tab(chromium, url):
    tab = open_tab(chromium, f"{url}#token={browsing.TOKEN}")
    tab.settle()
    return tab


@pytest.fixture
def tab(shared_tab):
    """An empty floor, seen from the south. No test may leave an error in the page's console."""
    tab = shared_tab
    tab.look((0, 64, 0), (0, 7, 9))
    yield tab
    tab.read("document.activeElement.blur()")
    tab.page.keyboard.press("Escape")
    values = tab.read("clumpsim.mirror.status.rules")
    changed = [name for name, rule in RULES.items() if values[name] != rule.default]
    tab.run(
        "tick freeze",
        "tick rate 20",
        *(f"player {player['name']} kill" for player in tab.run("list")["players"]),
        "fill -8 64 -8 8 68 8 air",
        "kill @e[type=item]",
        *(f"gamerule {name} default" for name in reversed(changed)),
    )
    errors, tab.errors[:] = list(tab.errors), []
    assert not errors


@pytest.fixture
def drawn(tab):
    """The shared page with its picture. With reduced motion it draws only when that changes."""
    tab.read("delete clumpsim.stage.draw && dispatchEvent(new Event('resize'))")
    yield tab
    tab.stop_drawing()


@pytest.fixture
def visit(chromium):
    """Opens pages of a test's own."""
    tabs = []

    def open_one(url, **options):
        tabs.append(open_tab(chromium, url, **options))
        return tabs[-1]

    yield open_one
    for tab in tabs:
        tab.page.close()
