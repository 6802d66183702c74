"""Short ways to build and read a world."""

import msgpack

from clumpsim.gamedata.blocks import parse_state, state_name


def put(world, block, corner, other=None, mode="replace"):
    world.fill(corner, other or corner, parse_state(block), mode=mode)


def block(world, x, y, z):
    return state_name(world.blocks.get(x, y, z)).removeprefix("minecraft:")


def row(world, xs, y=64, z=0):
    return [block(world, x, y, z) for x in xs]


def counts(world):
    return world.items()["count"].tolist()


def ledger(world):
    """The ledger, which must balance for every item."""
    for item, account in world.accounts().items():
        assert 2 * account["spawned"] == sum(account.values()), (item, account)
    return world.summary(digest=False)["ledger"]


def reloaded(world):
    """A new world, made from this one's snapshot with its systems' states as a file holds them."""
    snapshot = world.snapshot()
    for name in filter(None, (system.name for system in world.systems)):
        snapshot[name] = msgpack.unpackb(msgpack.packb(snapshot[name]))
    return type(world).restore(snapshot)
