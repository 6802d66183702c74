"""A page on a shared server that is busy, stalls or restarts, and the tokens that open it."""

import asyncio
import threading
from contextlib import asynccontextmanager, contextmanager
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.frontends import support
from tests.frontends.support import TOKEN, WATCH_TOKEN, served

from .support import in_background, open_tab, summon

# The test makes the connection's seconds pass, by calling `beat`.
TAKE_OVER_BEATS = """{
    const { pulse } = clumpsim.connection, real = setInterval;
    pulse.stop();
    window.setInterval = (callback) => { window.beat = callback };
    pulse.start();
    window.setInterval = real;
}"""
BEAT_AND_HEAR = """async (times) => {
    for (let time = 0; time < times; time++) {
        beat();
        while (clumpsim.connection.pulse.unanswered) await new Promise((go) => setTimeout(go));
    }
}"""


@asynccontextmanager
async def shared(port=0):
    async with served(port=port, as_if_on="0.0.0.0") as game:
        game.loop, game.page = asyncio.get_running_loop(), f"http://127.0.0.1:{game.port}/"
        yield game


@contextmanager
def blocked(schedule):
    """Holds up the thread on which `schedule` runs a job."""
    entered, released = threading.Event(), threading.Event()
    schedule(lambda: (entered.set(), released.wait()))
    entered.wait()
    try:
        yield
    finally:
        released.set()


@pytest.fixture(scope="module")
def own_tab(chromium):
    tab = open_tab(chromium, "about:blank", 480, 480)
    yield tab
    tab.page.close()


def load(tab, address):
    tab.page.goto("about:blank")
    tab.page.goto(address)


def link(game, token):
    return f"{game.page}#token={quote(token)}"


def paste(page, text):
    page.get_by_label("Token", exact=True).fill(text)
    page.keyboard.press("Enter")


def type_command(page, line):
    page.get_by_label("Command", exact=True).fill(line)
    page.keyboard.press("Enter")


def test_a_busy_server_is_waited_for_and_a_stalled_one_may_have_run_commands(own_tab):
    tab, page = own_tab, own_tab.page
    state, answers = page.locator(".state"), page.locator(".console pre")
    with in_background(shared()) as game:
        engine = game.server.host.engine
        load(tab, link(game, TOKEN))
        expect(state).to_have_text("Frozen")
        tab.read(TAKE_OVER_BEATS)
        page.keyboard.press("/")
        with blocked(lambda job: asyncio.run_coroutine_threadsafe(engine.run(job), game.loop)):
            engine._busy_since -= 60
            type_command(page, summon(0, 0, "bone"))
            page.evaluate(BEAT_AND_HEAR, 30)
            expect(state).to_have_text("Busy")
            expect(page.get_by_text("What you send will wait")).to_be_visible()
        expect(answers).to_contain_text("Summoned")

        with blocked(game.loop.call_soon_threadsafe):
            for _ in range(2):
                type_command(page, summon(0, 0, "bone"))
            tab.until("(beat(), clumpsim.connection.pulse.unanswered >= 3)")
            expect(state).to_have_text("No answer")
            expect(page.get_by_text("The server is not answering")).to_be_visible()
            tab.read("{ while (clumpsim.connection.state === 'live') beat() }")
            expect(answers.filter(has_text="no answer; it may have run")).to_have_count(2)
            type_command(page, summon(0, 0, "bone"))
            expect(answers.last).to_contain_text("was not sent")
        expect(state).to_have_text("Frozen")
        tab.until("clumpsim.mirror.status.items === 3")


def test_a_token_gives_way_only_to_a_better_one_and_a_restart_is_named(own_tab, monkeypatch):
    tab, page = own_tab, own_tab.page
    dialog, step = page.get_by_role("dialog"), page.get_by_role("button", name="Step")
    watching = page.get_by_text("Watching only", exact=True)
    with in_background(shared()) as game:
        load(tab, game.page)
        paste(page, "wrong")
        expect(dialog).to_contain_text("That token does not open this server")
        paste(page, link(game, WATCH_TOKEN))
        expect(watching).to_be_visible()
        expect(dialog).to_be_hidden()

        page.get_by_role("button", name="Enter token").click()
        paste(page, TOKEN[:-1])
        expect(dialog).to_contain_text("This tab keeps its own")
        load(tab, game.page)
        expect(watching).to_be_visible()

        page.keyboard.press("/")
        type_command(page, "status")
        expect(page.locator(".console pre")).to_contain_text("choose Enter token")
        type_command(page, link(game, TOKEN))
        expect(step).to_be_enabled()
        assert "#token" not in page.content() + tab.read("JSON.stringify(sessionStorage)")

        for open_link in (page.goto, lambda address: load(tab, address)):
            open_link(link(game, WATCH_TOKEN))
            expect(page.locator(".notice.failed")).to_contain_text("This tab keeps its own")
            expect(step).to_be_enabled()
            assert page.url == game.page

    monkeypatch.setattr(support, "TOKEN", "new")
    monkeypatch.setattr(support, "WATCH_TOKEN", "new, to watch")
    with in_background(shared(game.port)):
        expect(dialog).to_contain_text("The server has restarted, and its links are new")
        page.goto(link(game, "new, to watch"))
        expect(watching).to_be_visible()
        expect(dialog).to_be_hidden()
