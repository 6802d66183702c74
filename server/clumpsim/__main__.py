"""`python -m clumpsim` is the `clumpsim` program."""

import sys

from clumpsim.cli import main

if __name__ == "__main__":
    sys.exit(main())
