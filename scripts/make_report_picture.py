"""Writes docs/images/report.png: the head of the report that the admin's how-to page makes.

Needs the dev extra, and Chromium on the PATH.
"""

import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parents[1]
WIDTH = 1100


def main():
    page_text = (ROOT / "docs/how-to-admin.md").read_text("utf-8")
    sweep = re.findall(r"^\$ (clumpsim sweep .*)", page_text, re.MULTILINE)[0].split()
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        for words in ([ROOT / "scripts/make_examples.py", "examples"], ["-m", *sweep]):
            subprocess.run([sys.executable, *words], cwd=folder, check=True)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": WIDTH, "height": 600})
        page.goto(next(Path(folder).glob("sweeps/*/report.html")).as_uri())
        card = page.locator(".farm").first.bounding_box()
        clip = {"x": 0, "y": 0, "width": WIDTH, "height": card["y"] + card["height"] + 14}
        page.screenshot(path=ROOT / "docs/images/report.png", clip=clip, full_page=True)


if __name__ == "__main__":
    main()
