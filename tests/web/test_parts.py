"""How the parts of a machine are drawn."""

import math

import numpy as np
import pytest

from .support import picture, red_in

# Each quad of the terrain's meshes, with its corners in the world and its four bytes of mark.
QUADS = """clumpsim.terrain.object.children.flatMap((group) => group.children.flatMap((mesh) => {
    const {attributes: {position, paint, mark}, drawRange} = mesh.geometry;
    const corner = group.position.toArray();
    return Array.from({length: drawRange.count / 6}, (_, quad) => ({
        corners: [...position.array.subarray(12 * quad, 12 * quad + 12)].map(
            (part, index) => part + corner[index % 3]),
        paint: [...paint.array.subarray(16 * quad, 16 * quad + 16)],
        mark: [...mark.array.subarray(16 * quad, 16 * quad + 16)],
    }));
}))"""
BODIES = """[...clumpsim.bodies.bodies.values()].map(({point, steering}) => ({
    pos: point.shown.toArray(), turn: steering?.turn.toArray().slice(1, 3),
}))"""
FLOOR = "clumpsim.stage.scene.getObjectByProperty('renderOrder', 1)"
SIDES = ("north", "south", "west", "east")
VARIANTS = [
    *(f"hopper[facing={side}]" for side in ("down", *SIDES)),
    "hopper[enabled=false]",
    *(
        f"{block}[facing={side}]"
        for block in ("dropper", "dispenser", "observer", "piston", "sticky_piston", "barrel")
        for side in ("up", "down", "north", "east")
    ),
    *(f"{block}[facing={side}]" for block in ("repeater", "comparator", "chest") for side in SIDES),
    *(f"repeater[{state}]" for state in ("delay=2", "delay=4", "locked=true", "powered=true")),
    *(f"redstone_wire[{state}]" for state in ("power=0", "power=7", "power=8", "east=side")),
    *(f"rail[shape={shape}]" for shape in ("east_west", "south_east", "ascending_east")),
    *(
        f"{block}[powered={powered}]"
        for block in ("powered_rail", "detector_rail", "activator_rail", "lever", "note_block")
        for powered in ("false", "true")
    ),
    *(f"{block}[lit={lit}]" for block in ("furnace", "redstone_lamp") for lit in ("false", "true")),
    *(f"composter[level={level}]" for level in (0, 3, 8)),
    *("comparator[mode=subtract]", "chest[type=left]", "redstone_wire[east=up]", "crafter"),
]


def place(tab, blocks):
    """Sets the blocks as they are given, in one exchange."""
    lines = [f"setblock {x} {y} {z} {block} strict" for (x, y, z), block in blocks.items()]
    send = "(lines) => Promise.all(lines.map((line) => clumpsim.connection.command(line)))"
    assert all(reply["ok"] for reply in tab.page.evaluate(send, lines[:-1]))
    tab.run(lines[-1])
    tab.settle()


def quads_in(quads, cell):
    """Those whose middles lie in the cell, by its own coordinates, in a fixed order."""
    found = []
    for quad in quads:
        corners = np.reshape(quad["corners"], (4, 3)) - cell
        if (np.abs(corners.mean(axis=0) - 0.5) < 0.55).all() and corners[:, 1].max() > 0:
            found.append((*corners.round(3).ravel(), *quad["paint"], *quad["mark"]))
    return tuple(sorted(found))


def test_each_part_and_each_of_its_states_looks_different(tab):
    cells = [(x, y, z) for y in (65, 67) for x in range(-8, 9, 2) for z in range(-8, 9, 2)]
    blocks = dict(zip(cells, VARIANTS, strict=False))
    place(tab, blocks)
    quads = tab.read(QUADS)
    middles = np.array([np.reshape(quad["corners"], (4, 3)).mean(axis=0) for quad in quads])
    looks = {}
    for cell, block in blocks.items():
        near = np.flatnonzero(np.abs(middles - cell - 0.5).max(axis=1) < 0.6)
        look = quads_in([quads[index] for index in near], cell)
        assert look and looks.setdefault(look, block) == block
    assert len(looks) == len(VARIANTS)


def test_torches_levers_buttons_ladders_and_signs_sit_on_their_wall(tab):
    mounted = ("redstone_wall_torch[", "lever[face=wall,", "stone_button[face=wall,", "ladder[")
    walls = {"north": (2, 1), "south": (2, 0), "west": (0, 1), "east": (0, 0)}
    blocks = {
        (2 * column - 4, 66, 2 * row): f"{block}facing={side}]"
        for column, block in enumerate((*mounted, "oak_wall_sign["))
        for row, side in enumerate(walls)
    }
    place(tab, blocks)
    quads = tab.read(QUADS)
    for cell, block in blocks.items():
        axis, wall = walls[block.rpartition("=")[2][:-1]]
        away = np.abs(np.array(quads_in(quads, cell))[:, axis:12:3] - wall)
        assert away.min() < 0.05 and away.max() < 0.7, block


def test_meshes_that_were_patched_equal_fresh_ones(tab):
    tab.run("fill -3 64 -3 3 65 3 glass", "fill -2 64 -2 2 65 2 water strict")
    for line in (
        "fill -1 64 -3 0 66 0 hopper",
        "fill -3 65 -1 3 65 0 stone",
        "fill -1 64 -3 0 64 0 hopper[enabled=false]",
        "fill 0 64 -3 1 66 3 air",
    ):
        tab.run(f"{line} strict")
        tab.settle()
    patched = tab.read(QUADS)
    sections = "new Map([...clumpsim.mirror.blocks.sections].map(([key, {at}]) => [key, at]))"
    tab.read(f"clumpsim.terrain.take({{fresh: true, sections: {sections}}})")
    tab.settle()
    assert sorted(map(str, patched)) == sorted(map(str, tab.read(QUADS)))


def test_a_pushed_block_and_the_head_slide(tab):
    tab.run("setblock 0 64 0 piston[facing=east]", "setblock 1 64 0 gold_block")
    tab.run("setblock -1 64 0 redstone_block")
    tab.run("tick step")
    for xs in ("1,2", "1.5,2.5"):
        tab.until(f"{BODIES}.map(({{pos}}) => pos[0]).sort().join() === '{xs}'")
        tab.run("tick step")
    assert not tab.read(BODIES)


def test_a_cart_turns_with_a_curve_and_tilts_on_a_slope(tab):
    rails = {(0, 64, 0): "rail[shape=south_east]", (4, 64, 0): "rail[shape=ascending_north]"}
    place(tab, rails)
    tab.run("summon minecart 0.75 64.0625 0.75", "summon minecart 4.5 64.5625 0.5")
    curve, slope = (body["turn"] for body in tab.read(BODIES))
    tab.run("kill @e[type=minecart]")
    assert curve == pytest.approx([math.pi / 4, 0])
    assert slope == pytest.approx([math.pi / 2, math.pi / 4])


@pytest.mark.usefixtures("drawn")
def test_the_floor_hides_no_carpet_rail_or_dust_from_low_down(tab):
    flat = (
        "red_carpet",
        "redstone_wire[power=15,east=side,west=side]",
        "powered_rail[powered=true]",
    )
    tab.run(*(f"fill -8 64 {z} 8 64 {z} {flat[z % 3]} strict" for z in range(-8, 9)))
    tab.look((0, 64, 0), (7, 3, 9))
    on_the_floor = red_in(picture(tab)).sum()
    tab.read(f"{{ {FLOOR}.visible = false }}")
    tab.draw_once()
    alone = red_in(picture(tab)).sum()
    tab.read(f"{{ {FLOOR}.visible = true }}")
    assert on_the_floor > 0.98 * alone > 1000


@pytest.mark.usefixtures("drawn")
def test_a_waterlogged_block_shows_its_own_sides(tab):
    reds = []
    for waterlogged in ("false", "true"):
        tab.run(f"fill -2 64 0 2 64 0 resin_brick_slab[waterlogged={waterlogged}] strict")
        tab.look((0, 64.25, 0), (1, 0.2, 4))
        pixels = picture(tab)
        reds.append(pixels[..., 0] > 2 * pixels[..., 2])
    dry, wet = reds
    assert (dry & wet).sum() > 0.99 * dry.sum() > 1000


@pytest.mark.usefixtures("drawn")
def test_a_lit_lamp_is_as_bright_in_the_shade(tab):
    brightness = []
    for block in ("yellow_concrete", "redstone_lamp[lit=true]"):
        tab.run(f"fill -1 64 0 0 66 0 {block} strict")
        tab.look((0, 65.5, 0), (0, 0.2, -3))
        brightness.append(np.percentile(picture(tab)[50:120, 50:110, 0], 75))
    assert brightness[1] > 0.9 > 0.75 > brightness[0]
