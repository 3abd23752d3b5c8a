"""`python -m bench.latency`."""

import sys

from uci_main import main

if __name__ == "__main__":
    sys.exit(main(["latency", *sys.argv[1:]]))
