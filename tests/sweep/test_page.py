"""The report in a real browser."""

import os

import pytest

from clumpsim.sweep.advice import advise
from clumpsim.sweep.report import render_report
from scripts import browsing
from tests.sweep.farms import LITTER, chute, sweep

MEASURE = """() => ({
  pageWidth: document.documentElement.scrollWidth,
  charts: [...document.images].map(image => image.getBoundingClientRect().toJSON()),
  scrolling: [...document.querySelectorAll("main *")]
    .filter(one => one.clientWidth && one.scrollWidth > one.clientWidth).map(one => one.outerHTML),
  rowsOfLines: [...document.querySelectorAll(".lines code")].map(line => {
    const range = document.createRange();
    range.selectNodeContents(line);
    return range.getClientRects().length;
  }),
})"""


def test_on_a_phone_and_a_desktop_all_charts_show_and_the_lines_stay_whole():
    if reason := browsing.missing():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    results = sweep(chute(7200) + LITTER, "merge_radius=3", "max_clump_size=99,9999", seeds=1)
    html = render_report(results, advise(results)).decode()
    with browsing.browser() as browser:
        for width in (360, 1200):
            page = browser.new_page(viewport={"width": width, "height": 700})
            page.set_content(html)
            found = page.evaluate(MEASURE)
            assert (found["pageWidth"], found["scrolling"]) == (width, [])
            assert found["rowsOfLines"] == [1, 1, 1]
            assert len(found["charts"]) == 5
            assert all(box["width"] > 280 and box["right"] <= width for box in found["charts"])
