from contextlib import closing

from playwright.sync_api import expect

from clumpsim.recording.opening import record
from clumpsim.scenario import Run, from_text
from scripts import browsing

from .support import summon

SCENARIO = f"""
[[step]]
run = ['{summon(0, 0, "bone", 100)}', '{summon(4, 0, "coal", 200)}']
[[step]]
at = 600
run = "kill 1"
"""


def test_the_timeline_seeks_both_ways_and_the_world_cannot_be_changed(visit, tmp_path):
    path, run = tmp_path / "run.clump", Run(from_text(SCENARIO))
    with closing(record(run, path)):
        run.advance(2400)
    with browsing.server(path) as url:
        tab = visit(f"{url}#token={browsing.TOKEN}")
        page = tab.page
        tab.settle()
        tab.run("tick freeze")
        for tick, clock, labels in (
            (1300, "1:05", ["Coal x200"]),
            (100, "0:05", ["Bone x100", "Coal x200"]),
        ):
            page.get_by_label("Timeline").fill(str(tick))
            tab.until(f"clumpsim.mirror.status.tick === {tick}")
            expect(page.locator(".timeline")).to_have_text(f"{clock}2:00")
            expect(page.locator(".label")).to_have_count(len(labels))
            assert sorted(page.locator(".label").all_text_contents()) == labels
        expect(page.get_by_role("button", name="Step")).to_be_enabled()
        expect(page.get_by_role("button", name="Drop")).to_be_disabled()
        expect(page.get_by_label("Merge radius slider")).to_be_disabled()
        assert not tab.errors


def test_a_live_world_has_no_timeline(tab):
    expect(tab.page.locator(".timeline")).to_be_hidden()
