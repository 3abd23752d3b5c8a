"""The `kingsnake` command. With no arguments it speaks UCI; otherwise it runs a subcommand."""

import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

# Each module has a `main(arguments)`, and is imported only when it is asked for.
SUBCOMMANDS = {
    "analyse": ("engine.commands.analyse", "show a position's best lines"),
    "annotate": ("engine.commands.annotate", "find the errors in games; write PGN and a report"),
    "bench": ("bench.commands.count", "search fixed positions; print the node count and the speed"),
    "compare": ("bench.commands.compare", "measure speed and memory beside other engines"),
    "suite": ("bench.commands.suite", "run an EPD test suite"),
    "match": ("bench.commands.match", "play engines against each other"),
    "versus": ("bench.commands.versus", "play the working tree against a git revision"),
    "selfplay": ("training.commands.selfplay", "play games to learn from"),
    "train": ("training.commands.train", "fit a network, or the linear weights, to such games"),
    "generation": ("training.commands.generation", "play, train, match, and promote a winner"),
    "lineage": ("training.commands.lineage", "show how far such generations have come"),
    "calibrate": ("training.commands.calibrate", "fit winning chances to the scores of such games"),
}

_TUNING_FLAG = "--tuning"


def _usage() -> str:
    rows = "\n".join(f"  {name:<12}{summary}" for name, (_, summary) in SUBCOMMANDS.items())
    return (
        f"usage: kingsnake [{_TUNING_FLAG} | --version | COMMAND ...]\n\n"
        "With no arguments, Kingsnake is a UCI chess engine: add this command to a chess GUI.\n"
        f"{_TUNING_FLAG} also lists the search's margins as UCI options.\n\n"
        f"commands (each has --help):\n{rows}"
    )


def _speak_uci(lists_tuning: bool) -> NoReturn:
    from engine.options import OPTIONS, tuning_options
    from engine.uci.channel import Channel, leave
    from engine.uci.loop import speak_uci

    signal.signal(signal.SIGINT, lambda number, frame: leave(0))
    speak_uci(Channel(), OPTIONS + tuning_options() if lists_tuning else OPTIONS)
    leave(0)


def main(arguments: Sequence[str] | None = None) -> int:
    name, *rest = (sys.argv[1:] if arguments is None else arguments) or [""]
    if name in SUBCOMMANDS:
        status: int = import_module(SUBCOMMANDS[name][0]).main(rest)
        return status
    if name in ("", _TUNING_FLAG) and not rest:
        _speak_uci(lists_tuning=name == _TUNING_FLAG)
    if name == "--version":
        print("Kingsnake", import_module("engine").__version__)
        return 0
    if name in ("-h", "--help"):
        print(_usage())
        return 0
    print(f"kingsnake: unknown command {' '.join([name, *rest])!r}; try --help", file=sys.stderr)
    return 2


if __name__ == "__main__":
    sys.exit(main())
