"""The debug mode: slower, and it checks types, bounds and the ledger on every tick."""

import os

# It holds for a whole process, because the checks of bounds are compiled into the kernels.
ENABLED = os.environ.get("CLUMPSIM_DEBUG", "") not in ("", "0")
