import random

from clumpsim.importers import census, tallying
from clumpsim.importers.request import Request, no_progress
from clumpsim.importers.survey import survey
from scripts.make_examples import container, item, write_dimension


def read(folder):
    contents = census.read_whole(folder, Request(), no_progress, {})
    return contents.loaded, survey(contents, {"server": "vanilla"})


def test_letting_go_changes_no_figure(tmp_path, monkeypatch):
    """Each pile lies across the border of two regions."""
    chance, blocks, entities, chests = random.Random(1), {}, [], []
    for region in range(1, 5):
        for number in range(8):
            x, z, name = 512 * region, 48 * number, chance.choice(("bone", "egg"))
            places = [(x + chance.uniform(-6, 6), 64, z + 8) for _ in range(9 * region + number)]
            entities += [item(name, place, 2) for place in places]
        blocks |= {(x, 63, 0): "chest", (x, 63, 1): "hopper"}
        chests.append(container("chest", (x, 63, 0), ("paper", region)))
        chests[-1]["Items"][0]["components"] = {"minecraft:custom_name": f"note {region}"}
    write_dimension(tmp_path, blocks, entities, block_entities=chests)
    whole, figures = read(tmp_path)
    monkeypatch.setattr(tallying, "ITEMS_HELD", 500)
    monkeypatch.setattr(tallying, "KINDS_HELD", 1)
    part, same = read(tmp_path)
    assert same == figures and figures["ledger"]["stored"] == 10
    assert len(part.items) < len(whole.items) == len(entities) and not part.containers


def test_hoppers_beyond_the_limit_are_counted_and_not_listed(tmp_path, monkeypatch):
    monkeypatch.setattr(tallying, "PLACES_MAX", 2)
    hoppers = {(x, 64, 0): "hopper[facing=east]" for x in (0, 15, 16, 40)}
    _, figures = read(write_dimension(tmp_path, hoppers))
    assert (figures["hoppers"], figures["last_hoppers"]) == (4, [(0, 64, 0)])
    assert "are given for 2 blocks at most" in figures["notes"][-1]
