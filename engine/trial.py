"""A short trial of freshly compiled code, before it is stored."""

import chess

from bitboards.convert import outline_of
from bitboards.layout import Perft
from bitboards.records import allocate
from eval.network_file import SHIPPED_NETWORK, read_network
from eval.weights import read_weights
from search.core import Core
from search.driver import Search
from search.limits import Limit
from search.request import Request
from search.team import Team
from search.tuning import make_tuning

_MATE_IN_ONE = "r1bqkb1r/pppp1ppp/2n2n2/4p2Q/2B1P3/8/PPPP1PPP/RNB1K1NR w KQkq - 4 4"
_OPENING_LINES = 197_281  # of four plies


def works(core: Core) -> bool:
    team, perft = Team(core, make_tuning({}), read_weights(), 1), allocate(Perft)
    team.use_evaluation(read_weights(), read_network(SHIPPED_NETWORK).to_record())
    team.set_game(outline_of(chess.Board()), [])
    perft.positions[0] = team.leader.stack[0].position
    team.set_game(outline_of(chess.Board(_MATE_IN_ONE)), [])
    mate = Search(team, Request(limit=Limit(depth=6), line_count=2)).run().lines[0].mate
    return mate == 1 and core.count_leaves(perft, 0, 4) == _OPENING_LINES
