"""The requests of a page that analyses. The page keeps the tree of moves."""

import asyncio

import chess
import chess.pgn

from bench.match.endings import ending_by_rule
from engine.api import Limit, Result
from engine.errors import UserError
from engine.formats.fen import parse_fen
from engine.formats.games import comments_of
from kingsnake.web.content import (
    Content,
    heading,
    legal_texts,
    line_texts,
    move_text,
    notes,
    standing,
)
from kingsnake.web.play import limits
from kingsnake.web.play.asking import Asking
from kingsnake.web.play.club import nodes_of
from kingsnake.web.play.starts import board_from_fen

_SHOWN_PLIES = 12


def _notes(node: chess.pgn.GameNode) -> Content:
    """What is shown, and the whole comments, with clocks and the like, for saving."""
    preface = comments_of(node, "starting_comment") if node.parent else []
    return {**notes(node), "preface": " ".join(preface), "comment": " ".join(comments_of(node))}


def _tree(game: chess.pgn.Game) -> Content:
    """Each node names its parent's place in the list. The first is the root."""
    root, nodes = game.board(), nodes_of(game)
    boards, entries = {nodes[0]: root}, [_notes(game)]
    places = {node: place for place, node in enumerate(nodes)}
    for parent in nodes:
        for node in parent.variations:
            text = move_text(boards[parent], node.move)
            entry = {"parent": places[parent], "text": text, "nags": sorted(node.nags)}
            entries.append(entry | _notes(node))
            boards[node] = boards[parent].copy(stack=False)
            boards[node].push(node.move)
    start = {"fen": root.fen(), "chess960": root.chess960, "tags": dict(game.headers)}
    return {**heading(game.headers), **start, "nodes": entries}


async def tree_of_fen(asking: Asking, fen: str) -> Content:
    return _tree(chess.pgn.Game.from_board(board_from_fen(fen)))


async def tree_of_game(asking: Asking, source: str, number: int = 1) -> Content:
    return await asyncio.to_thread(lambda: _tree(asking.club.game(source, number)))


def _progress(board: chess.Board, result: Result) -> Content:
    """Scores and chances are White's."""
    lines = [
        {"moves": line_texts(board, line.moves[:_SHOWN_PLIES]), **standing(line, board.turn)}
        for line in result.lines
    ]
    best = result.lines[0]
    outcomes = best.wdl if board.turn == chess.WHITE else best.wdl[::-1]
    return {"lines": lines, "outcomes": outcomes, "depth": best.depth, "nodes": result.nodes}


async def analyse(
    asking: Asking, fen: str, chess960: bool, moves: list[str], lines: int
) -> Content | None:
    """Tells the legal moves, and then each deeper set of `lines`, if any are wanted."""
    if len(moves) > limits.GAME_MOVES or lines not in range(limits.ANALYSIS_LINES + 1):
        most = f"{limits.GAME_MOVES:,} plies and {limits.ANALYSIS_LINES} lines"
        raise UserError(f"Analysis can have up to {most}.")
    board = parse_fen(fen.split(), chess960)
    for move in moves:
        board.push_uci(move)
    legal, ending = legal_texts(board), ending_by_rule(board)
    ended = ending and {"result": ending.result, "reason": ending.reason}
    asking.tell({"legal": legal, "fen": board.fen(), "ending": ended})
    if ending or not lines:
        return None
    limit = Limit(time=limits.ANALYSIS_SECONDS, depth=limits.ANALYSIS_DEPTH)
    result = await asking.thinker.run(
        lambda engine, control: engine.search(
            board,
            limit,
            lines=lines,
            is_analysis=True,
            control=control,
            on_progress=lambda so_far: asking.tell(_progress(board, so_far)),
        )
    )
    return _progress(board, result)


REQUESTS = tree_of_fen, tree_of_game, analyse
