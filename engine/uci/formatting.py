"""Writes the engine's answers as text."""

from collections.abc import Iterator

import chess

from engine.api import Engine
from eval.linear.weights import Share
from search.results import Line, Result, Solution


def _score(line: Line, shows_wdl: bool) -> str:
    score = f"cp {line.score}" if line.mate is None else f"mate {line.mate}"
    bound = "" if line.bound == "exact" else f" {line.bound}bound"
    return score + bound + (" wdl {} {} {}".format(*line.wdl) if shows_wdl else "")


def info_lines(result: Result, shows_wdl: bool) -> Iterator[str]:
    if result.move is None:
        yield f"info depth 0 score {_score(result.lines[0], False)}"
        return
    if result.is_from_book:
        yield "info string book move"
    totals = (
        f"nodes {result.nodes} nps {int(result.nodes / max(result.time, 1e-6))} "
        f"hashfull {result.hash_full} tbhits {result.tablebase_hits} time {int(1000 * result.time)}"
    )
    for rank, line in enumerate(result.lines, 1):
        depths = f"depth {line.depth} seldepth {line.selective_depth}"
        moves = " ".join(move.uci() for move in line.moves)
        yield f"info {depths} multipv {rank} score {_score(line, shows_wdl)} {totals} pv {moves}"


def no_mate_note(solution: Solution) -> str:
    if solution.is_complete:
        return f"there is no mate in {solution.moves}"
    return f"no mate in {solution.moves} was found, but one is not ruled out"


def best_move_line(move: chess.Move | None, ponder: chess.Move | None) -> str:
    return f"bestmove {move or '(none)'}" + (f" ponder {ponder}" if ponder else "")


def board_lines(board: chess.Board) -> Iterator[str]:
    for rank, row in zip("87654321", str(board).splitlines(), strict=True):
        yield f"{rank}  {row}"
    yield "   a b c d e f g h"
    yield ""
    yield f"Fen: {board.fen()}"
    yield "Checkers: " + " ".join(map(chess.square_name, board.checkers()))


def evaluation_name(engine: Engine) -> str:
    return "network" if engine.options["Use NNUE"] else "linear"


def evaluation_lines(engine: Engine, board: chess.Board) -> Iterator[str]:
    """A table in pawns, for White."""
    shares, source = engine.explain(board), evaluation_name(engine)
    final = engine.evaluate(board) * (1 if board.turn == chess.WHITE else -1)
    total = Share(
        "Linear total",
        sum(share.middlegame for share in shares),
        sum(share.endgame for share in shares),
        sum(share.tapered for share in shares),
    )
    yield f"{'Feature':<16}{'Middlegame':>12}{'Endgame':>12}{'Tapered':>12}"
    for share in (*shares, total):
        values = share.middlegame, share.endgame, share.tapered
        yield f"{share.group:<16}" + "".join(f"{value / 100:>+12.2f}" for value in values)
    yield ""
    yield f"Final evaluation: {final / 100:+.2f} (white side, {source})"


def perft_lines(counts: dict[chess.Move, int]) -> Iterator[str]:
    yield from (f"{move}: {count}" for move, count in counts.items())
    yield ""
    yield f"Nodes searched: {sum(counts.values())}"
