import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clumpsim.host.views.frames import item_changes
from clumpsim_client import wire
from clumpsim_client.items import Items
from clumpsim_client.mirror import Mirror
from clumpsim_client.wire import ProtocolError, View

# Steps on both sides of the longest move that fits in 16 bits.
places = st.sampled_from([0, 1, -1, 32767, 32768, -32768, 2**36]).map(lambda steps: steps / 4096)
rows = st.tuples(places, places, places, st.sampled_from([1, 2**31 - 1]), st.integers(0, 1))
tables = st.dictionaries(st.integers(1, 12) | st.just(2**53), rows)


def items_of(table):
    columns = zip(*((key, *row) for key, row in sorted(table.items())), strict=True)
    return Items(*map(np.array, columns)) if table else Items()


def table_of(items):
    rows = zip(*(column.tolist() for column in items.columns.values()), strict=True)
    return [(key, tuple(row)) for key, *row in rows]


@given(tables, tables, st.booleans())
def test_the_changes_turn_any_table_into_any_other(old, new, hinted):
    differing = [key for key in sorted([*old, *new]) if old.get(key) != new.get(key)]
    changes = item_changes(items_of(old), items_of(new), np.array(differing) if hinted else None)
    frame = {name: wire.pack_table(name, table, slice(None)) for name, table in changes.items()}
    mirror = Mirror({"world": {}})
    mirror.items, mirror.kinds = items_of(old), [{}, {}]
    mirror.apply([frame | {"status": {"tick": 0}}])
    assert table_of(mirror.items) == sorted(new.items())


def test_a_section_is_runs_in_the_documented_order():
    cells = np.zeros((16, 16, 16), np.uint16)
    cells[1, 2, 3] = 7
    runs = wire.pack_section(cells)
    before = 256 * 2 + 16 * 3 + 1
    assert np.frombuffer(runs, "<u2").tolist() == [before, 0, 1, 7, 4095 - before, 0]
    assert np.array_equal(wire.unpack_section(runs), cells)


@pytest.mark.parametrize(
    "view",
    [
        [],
        {"regoin": None},
        {"rate": 0},
        {"rate": True},
        {"max_items": 1.5},
        {"max_items": wire.VIEW_ITEMS_MAX + 1},
        {"blocks": 1},
        {"region": [0, 0, 0, 1, 1, float("inf")]},
        {"region": [2, 0, 0, 1, 1, 1]},
    ],
)
def test_a_bad_view_is_refused(view):
    with pytest.raises(ProtocolError, match="a view"):
        View.from_wire(view)


def test_a_region_is_always_capped():
    assert View.from_wire({"region": [0, 0, 0, 1, 1, 1]}).max_items == wire.VIEW_ITEMS_MAX
