"""How many seeds and farms a sweep tries, unless it is told."""

DEFAULT_SEEDS = 5
STANDARD_SEEDS = 3  # for each farm that is standard or was found, of which there are many
DEFAULT_FARMS = 12  # of those that are found in a save
FARMS_MAX = 100
