"""The farms among blocks that have been read."""

from clumpsim.core.geometry import UP, Cell, beside
from clumpsim.importers.loaded_chunks import LoadedChunks
from clumpsim.inspection.farms.found import FoundFarm, PartKind
from clumpsim.inspection.filters import find_filters
from clumpsim.inspection.item_paths import ItemPaths
from clumpsim.inspection.ports import find_inputs, find_outputs
from clumpsim.inspection.stacks import short


def farms_among(
    loaded: LoadedChunks, bounds: tuple[Cell, Cell], dimension: str | None
) -> list[FoundFarm]:
    paths = ItemPaths(loaded, bounds)
    filters, farms, taken = find_filters(paths), [], set[Cell]()
    storage = {one.cell for one in find_outputs(paths) if one.way == "storage"}
    for port in find_inputs(paths, filters):
        ends = [cell for cell in port.reach if cell in storage and not paths.lines.is_hopper(cell)]
        if port.way not in ("stream", "open") or not ends or not taken.isdisjoint(ends):
            continue
        taken.update(ends)
        x, y, z = port.cell if port.way == "stream" else beside(port.cell, UP)
        xs, ys, zs = zip(*port.reach, strict=True)
        passed = [one for at in port.reach if at in filters for one, _ in filters[at].passed]
        parts: dict[PartKind, tuple[Cell, ...]] = {
            "stream": tuple(cell for cell in port.reach if not paths.is_container(cell)),
            "hopper": tuple(filter(paths.lines.is_hopper, port.reach)),
            "storage": tuple(ends),
        }
        farms.append(
            FoundFarm(
                dimension,
                (x, y, z),
                "a stream into hoppers" if port.way == "stream" else "open hoppers",
                ((min(xs), min(ys), min(zs)), (max(xs), max(ys), max(zs))),
                (min(xs) - 8, min(zs) - 8, max(xs) + 8, max(zs) + 8),
                ((x + 0.25, y, z + 0.25, x + 0.75, y, z + 0.75),),
                tuple(ends[:16]),
                (short(passed[0].item) if passed else "cobblestone",),
                "filters" if passed else "default",
                {kind: cells for kind, cells in parts.items() if cells},
                (f"Items are taken to enter at {x} {y} {z}.",),
            )
        )
    return farms
