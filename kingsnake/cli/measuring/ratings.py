"""`kingsnake ratings`."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from bench.match.match_file import WHITE_POINTS
from bench.match.ratings import Rating, RatingList, Results
from engine.errors import UserError
from engine.formats.pgn import read_tags
from engine.formats.text import BadRecord, TextFile
from kingsnake.cli.flags import PATH, Number, encoding_flag, json_flag
from kingsnake.cli.printing import print_json, print_table, warn


def _anchor(text: str) -> tuple[str, float]:
    name, equals, elo = text.rpartition("=")
    return (name, Number().convert(elo, None, None)) if equals else (text, 0.0)


def _results(paths: Sequence[Path], encoding: str | None) -> tuple[Results, int]:
    results: Results = Counter()
    skipped = 0
    for path in {path.resolve(): path for path in paths}.values():
        for tags in read_tags(TextFile(path, encoding, warn)):
            if isinstance(tags, BadRecord):
                warn(f"{tags.describe(path)}; skipped")
                tags = {}
            white, black = (" ".join(tags.get(side, "").split()) for side in ("White", "Black"))
            if tags.get("Result") in WHITE_POINTS and len({white, black} - {"", "?"}) == 2:
                results[white, black, WHITE_POINTS[tags["Result"]]] += 1
            else:
                skipped += 1
    return results, skipped


def _as_json(rating: Rating) -> dict[str, Any]:
    fields = {name: value for name, value in vars(rating).items() if name != "estimate"}
    return fields | rating.estimate.as_json()


def _print_list(ratings: list[Rating]) -> None:
    groups = Counter(rating.group for rating in ratings)
    rows = [["Player", "Elo", "95% from", "to", "Games", "Score", ""]]
    for before, rating in zip([None, *ratings], ratings, strict=False):
        if len(groups) > 1 and (not before or before.group != rating.group):
            rows.append([f"Group {rating.group}", *[""] * 6])
        elos = (f"{elo + 0.0:z.0f}" for elo in vars(rating.estimate).values())
        score = f"{rating.points / rating.games:.1%}"
        rows.append([rating.name, *elos, str(rating.games), score, rating.note or ""])
    print_table(rows)
    if len(groups) > 1:
        print(f"These {len(groups)} groups never met, so their ratings cannot be compared.")
    if any(rating.note for rating in ratings):
        print("A one-sided result gives only a bound. Its Elo is as if one more game were drawn.")


@click.command("ratings")
@click.argument("games", type=PATH, nargs=-1, required=True)
@click.option("--anchor", type=_anchor, metavar="NAME=ELO", help="(default: the mean is 0)")
@encoding_flag
@json_flag
def command(games: list[Path], anchor: tuple[str, float] | None, **flags: Any) -> None:
    """Make a rating list from anyone's PGN files.

    Example: kingsnake ratings games.pgn --anchor "Stockfish 15.1=3600"
    """
    results, skipped = _results(games, flags["encoding"])
    if not results:
        raise UserError("there is no game with two named players and a result")
    if skipped:
        warn(f"{skipped} games are left out: they lack a result, or two named players")
    ratings = RatingList(results).ratings(*anchor or ())
    if flags["as_json"]:
        print_json(
            {"games": results.total(), "skipped": skipped, "players": [*map(_as_json, ratings)]}
        )
    else:
        _print_list(ratings)
