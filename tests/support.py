"""What tests of several packages share."""

import random
import subprocess
import sys
import zlib
from pathlib import Path

import chess
from hypothesis import strategies

from bitboards.convert import outline_of
from bitboards.layout import Position
from engine import Engine
from engine.positions import game_of
from search.alphabeta.pool import ThreadPool
from search.core import load_core
from search.driver import Search
from search.searcher import Request
from search.tuning import make_tuning

ROOT = Path(__file__).parent.parent
KINGSNAKE = [sys.executable, str(ROOT / "uci_main.py")]
PATIENCE = 120

KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
CROWDED = (
    "QQQQQQBk/Q5RB/Q6Q/Q6Q/Q6Q/Q6Q/Q6Q/KQQQQQQQ w - - 0 1",  # over 256 moves
    "qqqqkqqq/qqqqqqqq/nnnnnnnn/rrrrrrrr/RRRRRRRR/NNNNNNNN/QQQQQQQQ/QQQQKQQQ w - - 0 1",
    "rnrnrnrn/PPPPPPPP/8/k7/7K/8/pppppppp/NRNRNRNR w - - 0 1",
)


def kingsnake(*arguments, **options):
    """Run a subcommand to its end."""
    command = [*KINGSNAKE, *map(str, arguments)]
    text = {"encoding": "utf-8", "errors": "replace"}
    return subprocess.run(command, capture_output=True, timeout=4 * PATIENCE, **text, **options)


def assert_refused(done, cause):
    assert done.returncode != 0
    assert cause in done.stderr.splitlines()[-1]
    assert "Traceback" not in done.stderr


def random_game(seed, plies=120):
    """Ordinary chess or double Chess960, by moves that favour the rare kinds."""
    chance, board = random.Random(seed), chess.Board()
    if seed % 2:
        black, white = (chess.Board.from_chess960_pos(chance.randrange(960)) for _ in range(2))
        rows = black.board_fen().split("/")[:4] + white.board_fen().split("/")[4:]
        board = chess.Board("/".join(rows) + " w KQkq - 0 1", chess960=True)
    while board.ply() < plies and (moves := list(board.legal_moves)):
        rare = [m for m in moves if board.is_castling(m) or board.is_en_passant(m) or m.promotion]
        pawns = [m for m in moves if board.piece_type_at(m.from_square) == chess.PAWN]
        back = [m for m in moves if board.ply() > 1 and _undoes(m, board.move_stack[-2])]
        board.push(chance.choice(chance.choice([rare, rare, pawns, back, moves, moves]) or moves))
    return board


def _undoes(move, earlier):
    return (move.from_square, move.to_square) == (earlier.to_square, earlier.from_square)


games = strategies.integers(0, 10**9).map(random_game)


def replay(game):
    """Each board of a game, with the move that follows it."""
    board = game.root()
    for move in game.move_stack:
        yield board, move
        board.push(move)


def position_of(board):
    from bitboards.moves.making import set_up

    position = Position()
    set_up(position, outline_of(chess.Board(board) if isinstance(board, str) else board))
    return position


def pool_at(board, network=None, **tuning):
    """A pool that is about to search `board`."""
    pool = ThreadPool(load_core(), make_tuning(tuning), 1)
    pool.use_evaluation(network)
    pool.set_game(*game_of(chess.Board(board) if isinstance(board, str) else board))
    pool.core.begin_search(pool.leader)
    pool.leader.node_limit = 1 << 60
    return pool


def descend(worker, node, move):
    """As the search's own step, whose result Python cannot receive."""
    from bitboards.moves.making import make_move

    child = worker.stack[node.ply + 1]
    make_move(child.position, node.position, move)
    node.move, child.ply = move, node.ply + 1
    return child


def raw_search(board, limit, network=None, root_moves=(), **tuning):
    """The best line, scored in the evaluation's own units."""
    request = Request(limit=limit, root_moves=root_moves, chess960=board.chess960)
    return Search(pool_at(board, network, **tuning), request).run().lines[0]


def both_evaluations():
    return [Engine({"Use NNUE": uses_network}) for uses_network in (False, True)]


def resealed(content):
    """A network or a shard, with a checksum that vouches for whatever has been done to it."""
    return bytes(content[:12] + zlib.crc32(content[16:]).to_bytes(4, "little") + content[16:])
