"""The systems of a world, in the order in which a tick runs them."""

from collections.abc import Callable, Sequence

from clumpsim.engine.block_entities.feeds import Feeds
from clumpsim.engine.block_entities.item_pickup import ListingItemsInReach, WakingItemsInHoppers
from clumpsim.engine.block_entities.ticking import BlockEntityTicks
from clumpsim.engine.blocks.behaviour import BlockBehaviour
from clumpsim.engine.blocks.behaviours.fluids.dimension import Nether
from clumpsim.engine.blocks.behaviours.fluids.fluid_ticks import FluidTicks
from clumpsim.engine.blocks.behaviours.powder_snow import FallCounting
from clumpsim.engine.blocks.behaviours.redstone.torch import TorchHistory
from clumpsim.engine.blocks.block_events import BlockEvents
from clumpsim.engine.entities.eye_of_ender import Eyes
from clumpsim.engine.entities.falling.system import FallingBlocks
from clumpsim.engine.entities.frames.system import ItemFrames
from clumpsim.engine.entities.minecarts.preparing import PreparingForMinecarts
from clumpsim.engine.entities.minecarts.system import Minecarts
from clumpsim.engine.entities.player.players import Players
from clumpsim.engine.items.census import Census
from clumpsim.engine.items.gauges import Gauges
from clumpsim.engine.items.motion import Motion
from clumpsim.engine.items.resting import FallingAsleep, SleeperDespawning
from clumpsim.engine.items.sorting import Sorting
from clumpsim.engine.items.sources import DropSources
from clumpsim.engine.level import Level
from clumpsim.engine.merging.broad_phase import BroadPhase
from clumpsim.engine.merging.serial_pass import SerialPass
from clumpsim.engine.rain import Rain
from clumpsim.engine.stacking.system import Stacking
from clumpsim.engine.system import System
from clumpsim.engine.tasks import Tasks
from clumpsim.engine.threads import Threads


def make_systems(
    level: Level,
    behaviours: Sequence[BlockBehaviour],
    threads: Threads,
    world: Callable[[], object],
) -> list[System]:
    """`world` gives what Python's tasks get as their first argument."""
    items, gauges = level.items, Gauges(level.items)
    tasks, eyes = Tasks(level, behaviours, world), Eyes(level.spawner)
    motion = Motion(level.clock, level.params, level.kinds, level.terrain, items.awake, threads)
    return [
        DropSources(level.spawner),
        tasks,
        FluidTicks(level, behaviours),
        BlockEvents(level, behaviours),
        FallingBlocks(level),
        ItemFrames(level),
        Stacking(items, gauges, level.joins, threads),
        Sorting(level.params, items.awake, threads),
        motion,
        gauges,
        PreparingForMinecarts(level, motion),
        WakingItemsInHoppers(level, motion),
        BroadPhase(motion, items.asleep),
        SerialPass(level, threads),
        Minecarts(level),
        SleeperDespawning(items),
        ListingItemsInReach(level),
        Feeds(level),
        BlockEntityTicks(level),
        FallingAsleep(items),
        Players(level, tasks, eyes),
        eyes,
        Rain(level.clock, level.terrain),
        Census(items),
        TorchHistory(level),
        FallCounting(level.terrain),
        Nether(level.terrain),
    ]
