"""The same tests again, on code that is compiled differently."""

import os
import subprocess
import sys

import chess
import pytest

from bitboards.layout import MAX_PLY
from compiler.cpu import supported_levels
from engine import Engine, Limit
from eval.nnue.network_file import SHIPPED_NETWORK, read_network
from search.alphabeta.layout import Variation
from search.layout import MAX_DEPTH
from search.tuning import PLAIN_ALPHA_BETA
from tests.support import CROWDED, PATIENCE, ROOT, pool_at

EXTREMES = (
    *CROWDED,
    "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1",  # 218 moves
    "8/8/k7/p1p1p1p1/P1P1P1P1/8/8/K7 w - - 0 1",  # it is searched very deeply
    "k7/pppppppp/8/8/8/8/PPPPPPPP/K7 w - - 99 9999",
)


def rerun(*selection, **variables):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *selection]
    subprocess.run(
        command, cwd=ROOT, env={**os.environ, **variables}, check=True, timeout=20 * PATIENCE
    )


@pytest.mark.usefixtures("_stored_core")
@pytest.mark.parametrize("uses_network", [False, True])
def test_the_most_extreme_positions_are_searched(uses_network):
    engine = Engine({"Use NNUE": uses_network, "Hash": 1})
    for board in map(chess.Board, EXTREMES):
        for lines in 1, 256:
            assert engine.search(board, Limit(nodes=300_000), lines=lines).move in board.legal_moves


def test_a_search_ends_at_the_greatest_depth(engine):
    bare = chess.Board("8/8/k7/8/8/8/8/K7 w - - 0 1")
    assert engine.search(bare, Limit(depth=999)).lines[0].depth == MAX_DEPTH


@pytest.mark.usefixtures("_stored_core")
def test_a_line_ends_at_the_last_ply():
    network = read_network(SHIPPED_NETWORK).to_record()
    pool, variation = pool_at(chess.Board(), network, **PLAIN_ALPHA_BETA), Variation()
    pool.leader.node_limit = 300_000
    pool.core.begin_variation(pool.leader, variation)
    pool.core.open_window(pool.leader, variation, MAX_PLY + 4)
    pool.core.search_window(pool.leader, variation)
    assert pool.leader.selective_depth == MAX_PLY


def test_an_index_out_of_bounds_is_caught_when_checks_are_on():
    probe = (
        "from bitboards.moves.generation import add_noisy_moves; from bitboards.layout import *\n"
        "from tests.support import position_of, KIWIPETE\n"
        "add_noisy_moves(MoveList(count=MAX_MOVES), position_of(KIWIPETE))"
    )
    environment = {**os.environ, "NUMBA_BOUNDSCHECK": "1"}
    done = subprocess.run(
        [sys.executable, "-c", probe], cwd=ROOT, env=environment, capture_output=True
    )
    assert b"went out of bounds" in done.stderr


@pytest.mark.full
def test_no_index_is_out_of_bounds():
    searches = "tests/search/test_driver.py", "tests/search/syzygy"
    others = "tests/kingsnake/training/test_selfplay.py", "tests/eval", __file__
    rerun(*searches, *others, NUMBA_BOUNDSCHECK="1")


@pytest.mark.full
@pytest.mark.parametrize("level", [level.name for level in supported_levels()])
def test_the_rules_and_the_network_hold_at_every_cpu_level(level):
    rerun("tests/bitboards/test_perft.py", "tests/eval/nnue/test_network.py", KINGSNAKE_CPU=level)
