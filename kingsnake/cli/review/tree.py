"""`kingsnake tree`."""

import math
from pathlib import Path
from typing import Any

import click
from click import option

from engine.errors import UserError
from engine.formats.epd import typed_position
from kingsnake.cli.flags import PATH, Count, engine_with
from kingsnake.cli.review.batches import show
from kingsnake.outputs import Kind, check_output, write_atomically
from kingsnake.teaching.drawing import as_svg, as_text
from kingsnake.teaching.games import Chess, RandomOpponent, TicTacToe, TypedTree
from kingsnake.teaching.tracing import AnyLesson, count_minimax, trace_sampling, trace_search
from search.reference import alpha_beta, expectiminimax, minimax

_SEARCHES = {"minimax": minimax, "alpha-beta": alpha_beta, "expectiminimax": expectiminimax}
_DEPTH = 2
_MOST_CHESS_PLAYOUTS = 500


def _game(words: list[str]) -> AnyLesson:
    text = " ".join(words)
    if text.lstrip().startswith(("[", "{")):
        return TypedTree(text)
    if words[0].lower().replace("-", "") == "tictactoe":
        return TicTacToe("".join(words[1:]) or "." * 9)
    if text != "startpos" and text.count("/") < 7:
        raise click.UsageError("GAME is a FEN, startpos, tictactoe, or a tree like [[3,12],[2,4]]")
    return Chess(typed_position(text).board, engine_with([]).evaluate)


@click.command("tree")
@click.argument("words", metavar="GAME", nargs=-1, required=True)
@option("--search", type=click.Choice([*_SEARCHES, "mcts"]), help="(default: alpha-beta)")
@option("--depth", type=Count(1, 100), help=f"plies (default {_DEPTH}; for a typed tree, all)")
@option("--show", "shown", type=Count(0), help="draw only this many plies")
@option("--playouts", type=Count(1, 20_000), default=30, help="for mcts")
@option("--seed", type=int, default=1, help="for mcts")
@option("--svg", type=PATH, metavar="FILE", help="draw it there, instead of as text")
def command(words: list[str], svg: Path | None, **flags: Any) -> None:
    """Draw a textbook's search at work.

    GAME is a FEN or startpos; tictactoe, perhaps with a board such as XO./.X./...; or a tree of
    nested lists, in which {0.5: 2, 0.5: 4} is a chance node. In a game without chance,
    expectiminimax takes the opponent to move at random.

    Example: kingsnake tree "[[3,12,8],[2,4,6],[14,5,2]]" --search alpha-beta
    """
    game, shown = _game(words), math.inf if flags["shown"] is None else flags["shown"]
    is_typed, has_chance = isinstance(game, TypedTree), getattr(game, "has_chance", False)
    name = flags["search"] or ("expectiminimax" if has_chance else "alpha-beta")
    if has_chance and name not in ("expectiminimax", "mcts"):
        raise UserError(f"{name} knows no chance nodes: use expectiminimax or mcts")
    if svg:
        check_output(svg, Kind.DRAWING)
    if name == "mcts":
        if isinstance(game, Chess) and flags["playouts"] > _MOST_CHESS_PLAYOUTS:
            raise UserError(
                f"random games of chess are slow: at most {_MOST_CHESS_PLAYOUTS} playouts"
            )
        depth, (root, nodes) = (
            math.inf,
            trace_sampling(game, flags["playouts"], flags["seed"], shown),
        )
    else:
        depth = flags["depth"] or (math.inf if is_typed else _DEPTH)
        is_opponent_random = name == "expectiminimax" and not has_chance
        played = RandomOpponent(game) if is_opponent_random else game
        root, nodes = trace_search(_SEARCHES[name], played, depth, shown)
    plain = count_minimax(game, depth)
    beside = f"{plain:,}" if plain else f"over {game.most_states:,}"
    caption = f"{name}: value {root.value}, {nodes:,} nodes; plain minimax has {beside}"
    if svg:
        write_atomically(svg, as_svg(root, caption).encode())
    show("\n".join([*([] if svg else [*as_text(root), ""]), caption, ""]))
