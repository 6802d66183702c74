import pytest

from clumpsim.gamedata import tables
from clumpsim.gamedata.blocks import (
    all_blocks,
    blocks_with_tag,
    parse_state,
    shape_of,
    state_count,
    state_name,
)
from clumpsim.gamedata.items import Kind
from clumpsim.gamedata.traits import COLOURS, traits


def test_every_state_has_a_name_that_leads_back_to_it():
    assert all(parse_state(state_name(state)) == state for state in range(state_count()))


@pytest.mark.parametrize(
    ("block", "top", "solid"),
    [
        ("stone", 1, True),
        ("stone_slab", 0.5, True),
        ("Stone_Slab[ type = top ]", 1, True),
        ("white_carpet", 1 / 16, False),
        ("oak_fence", 1.5, True),
        ("soul_sand", 14 / 16, True),
        ("oak_sign", 0, True),
        ("water", 0, False),
    ],
)
def test_shapes(block, top, solid):
    state = parse_state(block)
    assert max((box[4] for box in shape_of(state)), default=0) == top
    assert traits()["solid"][state] == solid


@pytest.mark.parametrize(
    ("item", "name", "stack_size"),
    [("oak_log", "Oak Log", 64), ("egg", "Egg", 16), ("create:zinc_ore", "Zinc Ore", 64)],
)
def test_items(item, name, stack_size):
    assert (Kind.of(item).display_name, Kind.of(item).stack_size) == (name, stack_size)


def test_block_tags_hold_their_nested_tags_and_only_known_blocks():
    members = {tag: {one.name for one in blocks_with_tag(tag)} for tag in tables()["block_tags"]}
    assert members["wool"] == {f"minecraft:{colour}_wool" for colour in COLOURS}
    assert members["logs"] == members["logs_that_burn"].union(
        members["crimson_stems"], members["warped_stems"]
    )
    assert members["slabs"] == {name for name in all_blocks() if name.endswith("_slab")}


def test_the_blocks_of_26_2_have_states_shapes_tags_and_items():
    new = [block for name, block in all_blocks().items() if "sulfur" in name or "cinnabar" in name]
    assert len(new) == 28
    for block in new:
        assert Kind.of(block.drops[0]).item == block.name
    assert shape_of(parse_state("sulfur_spike")) == shape_of(parse_state("pointed_dripstone"))
    assert state_name(parse_state("potent_sulfur")).endswith("[potent_sulfur_state=dry]")
    assert "cinnabar_brick_wall" in tables()["block_tags"]["walls"]
