"""The speed of the search does not depend on the height of the floor."""

import pytest

from clumpsim import World
from clumpsim.engine.items import sorting
from clumpsim.engine.merging.grid import WIDE


@pytest.mark.parametrize("server", ["clumpsim", "item_clumps", "paper"])
def test_items_on_any_one_floor_search_one_layer_of_cells(server, monkeypatch):
    monkeypatch.setattr(sorting, "SORT_ROWS_MIN", 8)
    for height in (70 + step * 0.7 for step in range(20)):
        world = World(rules={"server": server, "merge_radius": 2})
        for x in range(0, 100, 10):
            data = "{Item:{id:bone},NoGravity:1b,Motion:[0.05d,0d,0d]}"
            world.run(f"summon item {x} {height} 0 {data}")
        world.tick()
        assert world.awake == 10 and WIDE not in world.level.items.awake.queries[:10]
