"""What the bundle's executable runs."""

import multiprocessing
import os
import sys

import uci_main

if sys.platform == "linux":
    # Other programs that we start, such as engines and browsers, must not get our libraries.
    os.environ.pop("LD_LIBRARY_PATH", None)
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
        os.environ["LD_LIBRARY_PATH"] = original
os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"  # so a copy of ours looks for them afresh

multiprocessing.freeze_support()  # a match's worker goes no further
sys.exit(uci_main.main())
