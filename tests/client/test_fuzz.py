"""Whatever arrives, the frame decoder takes it or raises ProtocolError."""

import random
from collections import Counter

import msgpack

from clumpsim_client import wire
from clumpsim_client.mirror import Mirror
from clumpsim_client.wire import ProtocolError, View
from tests.frontends.support import served

ODD = [None, True, -1, 2**63, 1e300, float("nan"), "", "x", b"", b"\xff" * 8, [], [[]], {}, {"": 0}]


def spoil(value, chance):
    """The value, with one thing changed somewhere inside."""
    if chance.random() < 0.15 or not value or not isinstance(value, bytes | list | dict):
        return chance.choice(ODD)
    if isinstance(value, bytes):
        at = chance.randrange(len(value))
        return value[:at] + chance.randbytes(chance.randrange(3)) + value[at + 1 :]
    key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
    changed = value.copy()
    if chance.random() < 0.15:
        del changed[key]
    else:
        changed[key] = spoil(value[key], chance)
    return changed


async def test_spoilt_frames(monkeypatch):
    frames, apply = [], Mirror.apply
    with monkeypatch.context() as patch:
        patch.setattr(Mirror, "apply", lambda self, new: frames.extend(new) or apply(self, new))
        async with served() as game, game.connect() as client:
            for line in ("setblock 0 64 0 ice", "scatter bone 9 0 66 0 3 66 3", "tick step 9"):
                await client.catch_up(await game.run(line))
    chance, outcomes = random.Random(1), Counter()
    for _ in range(2000):
        packed = [wire.pack(frame) for frame in frames]
        at = chance.randrange(len(frames))
        raw = chance.random() < 0.3
        spoilt = spoil(packed[at] if raw else frames[at], chance)
        packed[at] = spoilt if raw and isinstance(spoilt, bytes) else msgpack.packb(spoilt)
        mirror = Mirror(client.welcome)
        try:
            for data in packed:
                mirror.apply([wire.unpack(data)])
            assert len({len(column) for column in mirror.items.columns.values()}) == 1
            outcomes["taken"] += 1
        except ProtocolError:
            outcomes["refused"] += 1
    assert min(outcomes["taken"], outcomes["refused"]) > 100


def test_spoilt_views():
    chance, refused = random.Random(2), 0
    for _ in range(1000):
        try:
            View.from_wire(spoil({"region": [0, 0, 0, 1, 1, 1], "rate": 5, "max_items": 9}, chance))
        except ProtocolError:
            refused += 1
    assert refused > 500
