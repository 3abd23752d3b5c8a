"""`kingsnake versus`."""

from pathlib import Path
from typing import Any

import click

from bench.engines.freezing import find_checkout, freeze_revision, freeze_working_tree
from bench.engines.players import Player, make_players
from kingsnake.cli.measuring.match import match_flags, play_match


@click.command("versus")
@click.argument("revision", default="HEAD")
@match_flags
def command(revision: str, options: list[str], names: list[str], **flags: Any) -> None:
    """Play your checkout against one of its commits.

    Both are copied first, so you can go on editing. REVISION is HEAD by default.

    Example: kingsnake versus HEAD~1 --tc 2+0.02 --sprt 0 10 --concurrency 2 --pgn change.pgn
    """
    checkout = find_checkout(Path.cwd())
    scripts = freeze_working_tree(checkout), freeze_revision(checkout, revision)
    names = [*names, *["working tree", revision][len(names) :]]
    play_match(
        make_players([Player("", (str(s), "--tuning")) for s in scripts], options, names), flags
    )
