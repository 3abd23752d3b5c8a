"""`python -m bench` is `kingsnake bench`."""

import sys

from bench.commands.count import main

if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
