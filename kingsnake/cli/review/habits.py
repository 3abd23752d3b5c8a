"""`annotate --player`: finds the player in the file, and prints their habits."""

import contextlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from engine.errors import UserError
from engine.formats.pgn import read_tags
from engine.formats.text import BadRecord, TextFile, UnreadableError
from kingsnake.cli.printing import warn
from kingsnake.review.players import names_meant, players_of

_NAMES_OFFERED, _EXAMPLES = 6, 3


def names_in(games: Path, encoding: str | None, player: str) -> list[str]:
    """The ways in which a file writes the player's name. A wrong one fails before any search."""
    seen: Counter[str] = Counter()
    with contextlib.suppress(UnreadableError):  # it is reported when the review gets there
        for tags in read_tags(TextFile(games, encoding)):
            seen.update(() if isinstance(tags, BadRecord) else players_of(tags).values())
    names = names_meant(player, seen)
    if seen and not names:
        offered = "; ".join(name for name, _ in seen.most_common(_NAMES_OFFERED))
        raise UserError(f"{games} has no player called {player!r}; its commonest are {offered}")
    if len(names) > 1:
        warn(f"counting as one player: {'; '.join(names)}")
    return names


def summary_lines(summary: dict[str, Any]) -> Iterator[str]:
    yield f"{summary['name']}, {summary['record']}"
    yield ""
    yield "Accuracy  " + "".join(column.rjust(8) for column in summary["columns"])
    for row, cells in summary["accuracy"].items():
        figures = (f"{cell['percent']}%" if cell else "-" for cell in cells)
        yield row.ljust(10) + "".join(figure.rjust(8) for figure in figures)
    yield ""
    yield "Errors, with the worst of each kind" if summary["causes"] else "No errors were found."
    for cause in summary["causes"]:
        examples = (f"game {e['game']}, {e['label']}" for e in cause["examples"][:_EXAMPLES])
        yield f"{cause['count']:4}  {cause['name']:23}{'; '.join(examples)}"
