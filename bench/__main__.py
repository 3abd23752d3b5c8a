"""`python -m bench`."""

import sys

from uci_main import main

if __name__ == "__main__":
    sys.exit(main(["bench", *sys.argv[1:]]))
