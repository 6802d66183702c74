from clumpsim import scenario
from clumpsim.gamedata.blocks import state_name
from clumpsim.importers.request import Request
from scripts.make_examples import box, litematic_region, write_litematic


def ground(chunks_east=1):
    return box((0, 63, 0), (16 * chunks_east - 1, 63, 15), "stone")


def start(path, **request):
    return scenario.Run(scenario.load(path, Request(**request)))


def block(world, *cell):
    return state_name(world.blocks.get(*cell)).removeprefix("minecraft:")


def notes(run):
    return "\n".join(run.notes)


def build(folder, blocks, **lists):
    """A litematic of these cells, which stand 64 higher once it is loaded."""
    size = [max(cell[axis] for cell in blocks) + 1 for axis in range(3)]
    region = litematic_region((0, 0, 0), size, blocks, **lists)
    return write_litematic(folder / "build.litematic", region)
