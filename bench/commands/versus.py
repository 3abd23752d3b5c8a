"""`kingsnake versus`."""

from collections.abc import Sequence
from pathlib import Path

from bench.commands.match import add_match_flags, play_match
from bench.freezing import find_checkout, freeze_revision, freeze_working_tree
from bench.players import make_players
from engine.cli import Parser, command


@command
def main(arguments: Sequence[str]) -> int:
    parser = Parser(
        "versus",
        "Play the Kingsnake checkout that you are in against one of its commits.\n"
        "Both are copied first, so you can go on editing.",
        "HEAD~1 --tc 2+0.02 --sprt 0 10 --concurrency 2 --pgn change.pgn",
    )
    parser.add_argument("revision", nargs="?", default="HEAD", help="(default HEAD)")
    add_match_flags(parser)
    flags = parser.parse_args(arguments)
    checkout = find_checkout(Path.cwd())
    scripts = freeze_working_tree(checkout), freeze_revision(checkout, flags.revision)
    names = [*flags.name, *["working tree", flags.revision][len(flags.name) :]]
    commands = [(str(script), "--tuning") for script in scripts]
    return play_match(make_players(commands, flags.option, names), flags)
