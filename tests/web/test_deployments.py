"""The links that a shared server prints, opened over TLS, through nginx and in Firefox."""

import io
import re
import subprocess
from contextlib import contextmanager

import pytest
from matplotlib.image import imread
from playwright.sync_api import expect

from tests.frontends.test_programs import PROGRAM, server

from .deployments import free_port, nginx, wait_for, write_certificate
from .firefox import firefox
from .support import red_in

SCENARIO = """
[[step]]
run = ["tick freeze", 'summon item 0.5 64 0.5 {Item:{id:"redstone",count:900}}']
"""


@pytest.fixture
def folder(chromium, tmp_path, monkeypatch):
    write_certificate(tmp_path)
    (tmp_path / "pile.toml").write_text(SCENARIO)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CLUMPSIM_STATE_DIR", str(tmp_path))
    monkeypatch.delenv("CLUMPSIM_TOKEN", raising=False)
    return tmp_path


@contextmanager
def shared(*options):
    """Gives the server's port, the link that commands and the link that watches."""
    with server("pile.toml", "--no-record", "--port", "0", *options) as process:
        port = int(re.search(r"wss?://[\d.]+:(\d+)", process.banner)[1])
        yield port, *re.findall(r"https://\S+", process.banner)


def test_with_a_certificate_of_its_own(folder, visit):
    with shared("--tls-cert", "certificate.pem") as (_, link, _):
        tab = visit(link, ignore_https_errors=True)
        tab.page.get_by_role("button", name="Step").click()
        expect(tab.page.get_by_text("tick 1", exact=True)).to_be_visible()
        assert not tab.errors


def test_through_nginx_in_firefox_and_from_the_command_line(folder, monkeypatch):
    port = free_port()
    page = f"https://127.0.0.1:{port}/sim/"
    with (
        shared("--allow-origin", page) as (inner_port, link, watching_link),
        nginx(folder, port, inner_port),
        firefox(folder) as browser,
    ):
        browser.open(watching_link)
        browser.until("window.clumpsim?.settled")
        browser.until("document.body.innerText.includes('Watching only')")
        wait_for(lambda: red_in(imread(io.BytesIO(browser.screenshot()))).sum() > 200, "the pile")

        browser.open(link)
        browser.click("[aria-label=Step]:enabled")
        browser.until("document.body.innerText.includes('tick 1') && clumpsim.settled")
        assert browser.read("location.href") == page
        browser.click(".label")
        browser.until("document.querySelector('.inspector').innerText.includes('Pickup delay')")

        monkeypatch.setenv("SSL_CERT_FILE", "authority.pem")
        sent = [*PROGRAM, "send", "--url", link, "status"]
        assert "900" in subprocess.run(sent, capture_output=True, text=True, check=True).stdout
    assert link.partition("#token=")[2] not in (folder / "access.log").read_text()
