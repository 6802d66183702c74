"""Scenarios: a world, the commands to run in it, and what should come of them."""

from clumpsim.scenario.files import from_text, load
from clumpsim.scenario.model import Scenario
from clumpsim.scenario.run import Run, describe_failure
from clumpsim.scenario.stored import from_plain, to_plain

__all__ = ["Run", "Scenario", "describe_failure", "from_plain", "from_text", "load", "to_plain"]
