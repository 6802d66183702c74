import asyncio
import ssl
from contextlib import asynccontextmanager, closing, suppress
from urllib.parse import urlsplit

import trustme
from playwright.sync_api import expect

from scripts import browsing

from .support import in_background, picture, red_in, summon


@asynccontextmanager
async def tls_proxy(port, prefix):
    """Serves a port of this machine under a path, over TLS."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    trustme.CA().issue_cert("127.0.0.1").configure_cert(context)

    async def pipe(reader, writer):
        with closing(writer), suppress(OSError):
            while data := await reader.read(2**16):
                writer.write(data)

    async def forward(reader, writer):
        with (
            closing(writer),
            suppress(OSError, asyncio.IncompleteReadError, asyncio.CancelledError),
        ):
            head = await reader.readuntil(b"\r\n\r\n")
            if head.startswith(f"GET {prefix}/".encode()):
                inner_reader, inner_writer = await asyncio.open_connection("127.0.0.1", port)
                inner_writer.write(head.replace(prefix.encode(), b"", 1))
                await asyncio.gather(pipe(reader, inner_writer), pipe(inner_reader, writer))

    proxy = await asyncio.start_server(forward, "127.0.0.1", 0, ssl=context)
    yield f"https://127.0.0.1:{proxy.sockets[0].getsockname()[1]}{prefix}/"
    proxy.close()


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


def test_behind_tls_and_a_path_it_watches_and_then_takes_a_pasted_link(url, visit):
    with in_background(tls_proxy(urlsplit(url).port, "/farm/sim")) as outside:
        page = visit(outside, ignore_https_errors=True).page
        expect(page.get_by_text("Watching only")).to_be_visible()
        expect(page.get_by_role("button", name="Drop")).to_be_disabled()
        page.get_by_role("button", name="Enter token").click()
        page.get_by_label("Token", exact=True).fill(f" {url}#token={browsing.TOKEN} ")
        page.keyboard.press("Enter")
        expect(page.get_by_role("button", name="Drop")).to_be_enabled()
        page.close()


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
