"""Short ways to build and read a world."""

import msgpack

from clumpsim.gamedata.blocks import parse_state, state_name

ACTORS = ("tasks", "fluids", "sources", "players", "eyes")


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


def reload_actors(world):
    """Replaces each actor by a new one, made from its state as a file would hold it."""
    for name in ACTORS:
        actor = getattr(world, name)
        saved = msgpack.unpackb(msgpack.packb(actor.state()))
        actor.__init__(world)
        actor.restore(saved)
