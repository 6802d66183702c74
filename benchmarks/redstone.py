"""Item sorters that switch for every item, beside Nucleation's tick engine."""

import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks.timing import row
from clumpsim import scenario
from clumpsim.gamedata.blocks import block_of, parse_state, properties_of

PEER = "nucleation@0.10.24"
ROUNDS = 3
TICKS = {1: 12_000, 100: 1_600, 1000: 400}  # by slices; the bones last 13,000
BONES = [("bone", 64)] * 27
FILTER = [("bone", 41), *[("stick", 1)] * 4]
FRAME = ((3, 0), (2, 1), (4, 1), (1, 2), (2, 2), (3, 2))


def _items(block: str, stacks: list[tuple[str, int]]) -> str:
    listed = (
        f'{{Slot:{slot}b,id:"minecraft:{item}",count:{count}}}'
        for slot, (item, count) in enumerate(stacks)
    )
    return f'{{id:"minecraft:{block}",Items:[{",".join(listed)}]}}'


def _slice(north: str, south: str) -> dict[tuple[int, int], tuple[str, str | None]]:
    """Its blocks and their data, by x and y."""
    dust = f"redstone_wire[east=side,north={north},south={south},"
    return dict.fromkeys(FRAME, ("stone", None)) | {
        (0, 4): ("barrel[facing=up]", _items("barrel", BONES)),
        (0, 3): ("hopper[facing=east]", _items("hopper", FILTER)),
        (0, 2): ("hopper[enabled=false]", _items("hopper", [])),
        (0, 1): ("barrel[facing=up]", _items("barrel", [])),
        (1, 3): ("comparator[facing=west,powered=true]", '{id:"comparator",OutputSignal:2}'),
        (2, 3): (f"{dust}west=side,power=2]", None),
        (3, 3): (f"{dust}west=side,power=1]", None),
        (4, 2): (f"{dust}west=up,power=0]", None),
        (3, 1): ("repeater[facing=east]", None),
        (1, 1): ("redstone_wall_torch[facing=west]", None),
    }


def structure(slices: int) -> str:
    """Slices side by side, as the text of a structure file."""
    states: dict[int, int] = {}
    blocks = []
    for z in range(slices):
        sides = ("side" if 0 <= other < slices else "none" for other in (z - 1, z + 1))
        for (x, y), (name, data) in _slice(*sides).items():
            number = states.setdefault(parse_state(name), len(states))
            blocks.append(f"{{pos:[{x},{y},{z}],state:{number}{f',nbt:{data}' if data else ''}}}")
    palette = []
    for state in states:
        values = ",".join(f'{key}:"{value}"' for key, value in properties_of(state).items())
        palette.append(f'{{Name:"{block_of(state).name}",Properties:{{{values}}}}}')
    return (
        f"{{DataVersion:4903,size:[5,5,{slices}],palette:[{','.join(palette)}],"
        f"blocks:[{','.join(blocks)}],entities:[]}}"
    )


def own_rate(path: Path, slices: int) -> float:
    """Ticks a second, once it has checked that each slice passed on a bone every 8 ticks."""
    script = path.with_suffix(".toml")
    script.write_text(f'[world]\nkind = "void"\nsource = "{path.name}"\nat = [0, 100, 0]', "utf-8")
    world, ticks = scenario.Run(scenario.load(script)).world, TICKS[slices]
    started = perf_counter()
    world.tick(ticks)
    seconds = perf_counter() - started
    for z in range(slices):
        passed = sum(count for _, count in world.containers.contents((0, 101, z)).values())
        assert ticks // 8 - 4 <= passed <= ticks // 8, (z, passed)
    return ticks / seconds


def measure() -> list[dict]:
    own, peer = {}, {}
    with TemporaryDirectory() as name:
        folder = Path(name)
        install = [shutil.which("npm"), "install", "--ignore-scripts", "--prefix", name, PEER]
        subprocess.run(install, check=True, capture_output=True)
        script = shutil.copy(Path(__file__).with_name("nucleation.mjs"), folder)
        for slices, ticks in TICKS.items():
            path = folder / "sorter.snbt"
            path.write_text(structure(slices), "utf-8")
            own[slices] = max(own_rate(path, slices) for _ in range(ROUNDS))
            if slices <= 100:
                peer[slices] = float(subprocess.check_output(["node", script, path, str(ticks)]))

    def beside_peer(load: str, slices: int, times: int, aim: str = "") -> dict:
        ratio = own[slices] / peer[slices]
        measured = (
            f"{own[slices]:,.0f} ticks a second: {ratio:.1f} times Nucleation's {peer[slices]:,.0f}"
        )
        return row(load, measured, f"{times} times{aim}", ratio >= times)

    growth = own[100] / own[1000]
    return [
        beside_peer("one slice of a sorter", 1, 2),
        beside_peer("100 slices", 100, 10, " (aim: 30)"),
        row(
            "1,000 slices",
            f"{own[1000]:,.0f} ticks a second: {growth:.1f} times the cost of 100",
            "at most 12 times",
            growth <= 12,
        ),
    ]
