"""The `kingsnake` command. With no arguments it speaks UCI; otherwise it runs a subcommand."""

import os
import signal
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from typing import NoReturn

_PACKAGES = "kingsnake", "bench", "engine", "search", "eval", "bitboards", "compiler"
_HERE = os.path.dirname(__file__)  # noqa: PTH120 (`pathlib` would delay `uciok`)


class _OwnPackages:
    """Finds our packages beside this file, whatever of the same name is on the user's path."""

    def find_spec(self, name: str, *details: object) -> ModuleSpec | None:
        return PathFinder.find_spec(name, [_HERE]) if name in _PACKAGES else None


sys.meta_path.insert(0, _OwnPackages())


def _speak_uci(lists_tuning: bool) -> NoReturn:
    from engine.options import OPTIONS, tuning_options
    from engine.uci.channel import Channel, leave
    from engine.uci.loop import speak_uci

    # On Windows a handler would not run until the main thread's wait for a pipe or a lock ended.
    on_interrupt = signal.SIG_DFL if sys.platform == "win32" else lambda number, frame: leave(0)
    signal.signal(signal.SIGINT, on_interrupt)
    speak_uci(Channel(), OPTIONS + tuning_options() if lists_tuning else OPTIONS)
    leave(0)


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    if arguments in ([], [""], ["--tuning"]):
        _speak_uci(lists_tuning=arguments == ["--tuning"])
    from kingsnake.cli.app import run

    return run(arguments)


if __name__ == "__main__":
    sys.exit(main())
