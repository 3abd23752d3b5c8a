"""A short trial of freshly compiled code, before it is stored."""

import chess

from bitboards.convert import outline_of
from bitboards.layout import Perft
from compiler.records import allocate
from eval.nnue.network_file import SHIPPED_NETWORK, read_network
from search.alphabeta.pool import ThreadPool
from search.core import Core
from search.driver import Search
from search.limits import Limit
from search.searcher import Request
from search.tuning import make_tuning

_MATE_IN_ONE = "r1bqkb1r/pppp1ppp/2n2n2/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR w KQkq - 4 4"
_OPENING_LINES = 197_281  # of four plies


def works(core: Core) -> bool:
    pool, perft = ThreadPool(core, make_tuning({}), 1), allocate(Perft)
    pool.use_evaluation(read_network(SHIPPED_NETWORK).to_record())
    pool.set_game(outline_of(chess.Board()), [])
    perft.positions[0] = pool.leader.stack[0].position
    pool.set_game(outline_of(chess.Board(_MATE_IN_ONE)), [])
    mate = Search(pool, Request(limit=Limit(depth=6), line_count=2)).run().lines[0].mate
    return mate == 1 and core.count_leaves(perft, 0, 4) == _OPENING_LINES
