"""`clumpsim inspect`: what a source holds, without ticking."""

import argparse
import json
from collections.abc import Callable, Mapping, Set
from pathlib import Path
from typing import Any

from clumpsim.cli import log
from clumpsim.cli.options import (
    add_world_options,
    load_scenario,
    progress_bar,
    read_options,
    read_request,
)
from clumpsim.core.errors import InputError
from clumpsim.core.geometry import Chunk
from clumpsim_client.text import plain

HELP = "Show what a save, a build or a scenario holds, and what each merge radius would leave."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_world_options(parser, source_required=True)
    parser.add_argument("--json", action="store_true", help="print all figures as JSON")
    parser.add_argument(
        "--layers",
        action="store_true",
        help="print a map of each layer instead; --area and --y choose a part",
    )
    parser.add_argument(
        "--y",
        metavar="Y",
        type=int,
        nargs="+",
        help="map only this layer, or those from one Y to another",
    )


def main(arguments: argparse.Namespace) -> int:
    if arguments.layers or arguments.y:
        _print_layers(arguments)
        return 0
    from clumpsim.inspection.describing import describe_items, describe_source

    printed: list[str] = []

    def print_items(figures: Mapping[str, Any]) -> None:
        """Again only if chunks from before 1.17 turn out to hold more entities."""
        lines = list(describe_items(figures, arguments.dimension))
        if printed and lines != printed:
            print("with the entities that older chunks keep in their terrain:")
        if lines != printed:
            print(plain("\n".join(lines)), end="\n\n", flush=True)
        printed[:] = lines

    figures = _survey(arguments, None if arguments.json else print_items)
    if arguments.json:
        print(json.dumps(figures))
    else:
        print_items(figures)
        lines = describe_source(figures, str(arguments.source), _repeated_options(arguments))
        print(plain("\n".join(lines)))
    return 1 if figures["failures"] else 0


def _repeated_options(arguments: argparse.Namespace) -> list[str]:
    words = ["--area", *arguments.area] if arguments.area else []
    words += ["--dimension", arguments.dimension] if arguments.dimension else []
    return words + (["--placing", arguments.placing] if arguments.placing else [])


def _print_layers(arguments: argparse.Namespace) -> None:
    from clumpsim.importers.reading import read_area
    from clumpsim.importers.running_world import read_world
    from clumpsim.inspection.layers import choose_layers, draw_layers, layers_as_json
    from clumpsim.kernels import start_compiler
    from clumpsim.scenario import Run

    if len(arguments.y or ()) > 2:
        raise InputError("--y takes one layer, or the lowest and the highest, as in --y 64 66")
    request = read_request(arguments)
    if _is_import(arguments.source) and request.placing in (None, "saved"):
        with progress_bar() as progress:
            contents = read_area(arguments.source, request, progress)
    else:
        # Here --area only chooses the part to map, which any source has.
        scenario = load_scenario(argparse.Namespace(**vars(arguments) | {"area": None}))
        start_compiler(log)
        contents = read_world(Run(scenario).world)
    try:
        layers = choose_layers(contents, request.area, arguments.y)
    except InputError as error:
        raise InputError(f"{arguments.source}: {error}") from None
    if arguments.json:
        print(json.dumps(layers_as_json(layers)))
    else:
        print(plain("\n".join([f"{arguments.source}: {contents.title}", *draw_layers(layers)])))


def _is_import(source: Path) -> bool:
    from clumpsim.scenario.files import FORMATS

    return source.is_dir() or (source.is_file() and FORMATS.get(source.suffix.lower()) == "import")


def _survey(
    arguments: argparse.Namespace, on_items: Callable[[Mapping[str, Any]], None] | None
) -> dict[str, Any]:
    """`on_items` may hear of a save's items before its terrain is read."""
    from clumpsim.importers.anvil.save import Save
    from clumpsim.importers.census import read_whole
    from clumpsim.importers.reading import SourceContents
    from clumpsim.importers.running_world import read_world
    from clumpsim.importers.survey import survey, survey_items
    from clumpsim.inspection.farms.listing import name_other_worlds, survey_farms
    from clumpsim.inspection.farms.search import find_farms_in_contents, find_farms_in_save
    from clumpsim.inspection.overview import survey_ports
    from clumpsim.jit.families import announce_with
    from clumpsim.kernels import start_compiler
    from clumpsim.scenario import Run

    seed, _, rules, _ = read_options(arguments)
    reading, early, farms = None, dict[str, Any](), dict[str, Any]()

    def show_items(contents: SourceContents) -> None:
        start_compiler(log)
        early.update(survey_items(contents, contents.server.rules_under(rules)))
        if on_items:
            progress("", 1.0)
            on_items(early)

    def find_farms(save: Save, candidates: Set[Chunk]) -> None:
        farms.update(survey_farms(find_farms_in_save(save, request, progress, candidates)))
        farms["farm_notes"] += name_other_worlds(arguments.source, save.other_worlds)

    announce_with(log)
    if _is_import(arguments.source):
        with progress_bar() as progress:
            request = read_request(arguments)
            reading = read_whole(
                arguments.source, request, progress, rules, on_items and show_items, find_farms
            )
    if reading and not reading.is_build:
        # All of a save may be too much for one world, so it has no digest.
        start_compiler(log)
        notes = Run(load_scenario(arguments)).notes if arguments.counter else ()
        reading.notes += [note for note in notes if " counter" in note]
        reading.notes += reading.server.notes_under(rules)
        if arguments.area and reading.bounds is None:
            reading.notes.append(
                "this area has no terrain; --area takes block coordinates, X Z X Z"
            )
        merging = (
            early["merging"] if early.get("entities") == reading.loaded.item_entities else None
        )
        figures = survey(reading, reading.server.rules_under(rules), merging) | farms
        figures |= {} if seed is None else {"seed": seed}
        if arguments.area and reading.bounds:
            figures |= _survey_area(arguments)
        return figures
    scenario = load_scenario(arguments)
    start_compiler(log)
    run = Run(scenario)
    contents = reading or read_world(run.world)
    contents.server = scenario.server or contents.server
    figures = survey(contents, {**scenario.start_rules, **run.world.rules.changed()})
    if contents.bounds and (reading or scenario.imported):
        figures |= survey_ports(contents.loaded, contents.bounds)
    figures |= survey_farms(find_farms_in_contents(contents))
    summary = run.summary()
    gaps = [*figures["gaps"], *summary.get("gaps", ())]
    return figures | summary | {"server": figures["server"], "notes": run.notes, "gaps": gaps}


def _survey_area(arguments: argparse.Namespace) -> dict[str, Any]:
    """The ports in an area of a save, which take its terrain to find."""
    from clumpsim.importers.reading import read_area
    from clumpsim.inspection.overview import survey_ports

    with progress_bar() as progress:
        contents = read_area(arguments.source, read_request(arguments), progress)
    return survey_ports(contents.loaded, contents.bounds) if contents.bounds else {}
