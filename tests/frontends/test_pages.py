import asyncio

import pytest

from clumpsim.frontends.http import pages
from tests.frontends.support import served


async def get(path):
    async with served() as game:
        reader, writer = await asyncio.open_connection("127.0.0.1", game.port)
        writer.write(f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n".encode())
        answer = await reader.read()
        writer.close()
    return answer.decode().split("\r\n\r\n", 1)


@pytest.fixture
def viewer(tmp_path, monkeypatch):
    monkeypatch.setattr(pages, "VIEWER", tmp_path / "viewer")
    pages.VIEWER.mkdir()
    return pages.VIEWER


async def test_a_file_comes_with_its_type_and_a_strict_policy(viewer):
    (viewer / "viewer.js").write_text("'é'", encoding="utf-8")
    head, body = await get("/viewer.js?again")
    assert body == "'é'"
    assert "Content-Type: text/javascript; charset=utf-8" in head and "text/plain" not in head
    assert "default-src 'none'; script-src 'self';" in head and "unsafe" not in head


async def test_without_the_viewer_the_page_says_in_one_line_how_to_get_it(viewer):
    _, body = await get("/")
    assert "npm" in body and len(body.splitlines()) == 1


@pytest.mark.parametrize("path", ["/fingerprint", "/../secret", "/viewer.css"])
async def test_nothing_else_is_served(viewer, path):
    (viewer / "fingerprint").touch()
    (viewer.parent / "secret").touch()
    head, _ = await get(path)
    assert head.startswith("HTTP/1.1 404")
