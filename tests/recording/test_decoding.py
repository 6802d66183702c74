"""A stranger's bytes become a sound world or a DamageError."""

import copy
import random
import runpy
import zlib
from pathlib import Path

import msgpack
import numpy as np
import pytest

from clumpsim.commands import parse
from clumpsim.core.schema import DamageError
from clumpsim.recording.decoding import Decoder
from clumpsim.recording.packing import pack
from clumpsim.scenario import Run, from_text, load, to_plain
from tests.client.test_fuzz import ODD
from tests.recording.support import BUSY, CHANGES

EXAMPLES = Path(__file__).parents[2] / "scripts" / "make_examples.py"


@pytest.fixture(scope="module")
def stored():
    run = Run(from_text(BUSY))
    run.advance(60)
    for line in (*CHANGES, "fill 30 64 0 50 70 20 water"):
        run.execute(parse(line))
    return Decoder().unpack("snapshot", pack({"world": run.world.snapshot(), "run": run.state()}))


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    folder = tmp_path_factory.mktemp("save")
    runpy.run_path(str(EXAMPLES))["write_laggy_world"](folder)
    return to_plain(load(folder))


def changed(tree, path, value):
    tree = inner = copy.deepcopy(tree)
    *keys, last = (int(key) if key.isdigit() else key for key in path.split("."))
    for key in keys:
        inner = inner[key]
    inner[last] = value(inner[last]) if callable(value) else value
    return pack(tree)


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        (
            "items.columns.x.0",
            np.nan,
            r"snapshot\.world\.items\.columns\.x: a value is out of range",
        ),
        ("items.columns.vy.0", 1e9, "vy: a value is out of range"),
        ("items.columns.count.0", 0, "count: a value is out of range"),
        ("items.columns.count.0", 10**6, "not accounted for"),
        ("items.columns.kind.0", 999, "has no kind"),
        ("items.columns.id", lambda ids: ids[::-1], "out of order"),
        ("items.columns.age", lambda ages: ages[1:], "differ in length"),
        ("items.columns.z", lambda z: z.astype(np.int64), "z: expected an array of float64"),
        ("items.kinds.0.3", 0, r"items\.kinds\[0\]\[3\]: expected `int` >= 1"),
        ("next_id", 2, "out of order"),
        ("blocks.mixed_places.0.1", 20, "out of range"),
        ("blocks.mixed_states.0", 60_000, "not in the palette"),
        ("blocks.palette.0", "hopper", "has no container"),
        ("blocks.palette.0", "nothing", "unknown block"),
        ("containers.cells.0", 0, "has no block"),
        ("containers", {}, "has no container"),
        ("containers.counts", lambda counts: np.roll(counts, 26, 1), "slot is unknown"),
        ("sources.0.6", 0, "overdue"),
        ("tasks", [[99, "exec", 0, 0, 0]], "no task or scheduled tick is called 'exec'"),
        ("tasks", [[99, "thaw", 0, 0, 0, 16]], r"the task thaw\[3\]"),
        ("tasks", [[99, "update_column", 0, 2**40, 0]], "cell and priority"),
        ("tasks", [["soon", "thaw"]], r"tasks\[0\]\[0\]"),
        ("fluids", [[99, "water", [0, 0]]], r"fluids\[0\]\[2\]"),
        ("containers.filled_kinds.0", 999, "has no kind"),
        ("players.0.gait", "sideways", r"players\[0\]\.gait"),
        ("weather", [1], "unknown field `weather`"),
        ("fluids", [[99, "water", [0, 0, 0], [999, 999, 999], b""]], "mask is short"),
        ("rules", {"merge_radius": 10**6}, "merge_radius takes"),
    ],
)
def test_a_snapshot_that_no_world_wrote(stored, path, value, cause):
    with pytest.raises(DamageError, match=cause):
        Decoder().read_snapshot(changed(stored, f"world.{path}", value))


def test_a_snapshot_with_any_one_value_replaced_is_refused_or_ticks(stored):
    chance, refused = random.Random(3), 0
    for _ in range(150):
        keys, inner = [], stored
        while isinstance(inner, dict | list) and inner and (len(keys) < 2 or chance.random() < 0.8):
            keys.append(chance.choice(list(inner) if type(inner) is dict else range(len(inner))))
            inner = inner[keys[-1]]
        try:
            world, _ = Decoder().read_snapshot(
                changed(stored, ".".join(map(str, keys)), chance.choice([*ODD, 0, 7]))
            )
        except DamageError:
            refused += 1
        else:
            world.tick(2)
            world.summary()
    assert refused > 100


def outline_only(tree):
    outline = msgpack.packb(tree)
    return zlib.compress(len(outline).to_bytes(4, "little") + outline)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "ends early"),
        (b"not zlib", "cannot be unpacked"),
        (zlib.compress(b"\xff" * 4), "claims more"),
        (outline_only(msgpack.ExtType(1, msgpack.packb(["<f8", [10**12]]))), "claims more"),
        (outline_only(msgpack.ExtType(1, msgpack.packb(["|O", [1]]))), "unknown type"),
        (outline_only(msgpack.ExtType(1, msgpack.packb(["<f8", [-1]]))), "cannot be unpacked"),
    ],
)
def test_sizes_and_types_are_checked_before_the_bulk(data, cause):
    with pytest.raises(DamageError, match=cause):
        Decoder().read_snapshot(data)


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        ("imported.parts.items.columns.x.0", np.inf, "out of range"),
        ("imported.parts.blocks.packed_states.0", b"\xff", "cannot be unpacked"),
        ("imported.parts.containers.cells.0.0", 999, "has no block"),
        ("imported.parts.tasks", [[1, "exec"]], "no task"),
        ("imported", None, "missing"),
    ],
)
def test_a_start_that_no_save_gave(start, path, value, cause):
    assert Decoder().read_start(pack(start)).imported
    with pytest.raises(DamageError, match=cause):
        Decoder().read_start(changed(start, path, value))


def test_a_start_follows_no_path(tmp_path):
    (tmp_path / "other.mcfunction").write_text("status")
    text = '[world]\nsource = "other.mcfunction"'
    with pytest.raises(DamageError, match="source"):
        Decoder().read_start(changed(to_plain(from_text("")), "text.0", text))


def test_real_saves_and_builds_pass(samples):
    for path in [*(samples / "builds").glob("*.schem"), *(samples / "builds").glob("*.litematic")]:
        run = Run(Decoder().read_start(pack(to_plain(load(path)))))
        world, _ = Decoder().read_snapshot(
            pack({"world": run.world.snapshot(), "run": run.state()})
        )
        assert world.digest() == Run(load(path)).world.digest()
