"""`python -m bench.xboard`."""

import sys

from uci_main import main

if __name__ == "__main__":
    sys.exit(main(["xboard", *sys.argv[1:]]))
