"""A fixed search of fixed positions. Its node count is a fingerprint of how the engine plays."""

from collections.abc import Callable

import chess

from engine.api import Control, Engine, Limit

# A change that moves this number changes play. Its commit says so, and why.
EXPECTED_NODES = 1825590
DEPTH = 16

POSITIONS = (
    # Openings
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
    "rn1qkb1r/1p3ppp/p2pbn2/4p3/4P3/1NN1B3/PPP2PPP/R2QKB1R w KQkq - 2 8",
    "rnbq1rk1/pp3ppp/4pn2/2pp4/1bPP4/2NBPN2/PP3PPP/R1BQ1RK1 b - - 1 7",
    "rnbqk2r/pp2nppp/4p3/2ppP3/3P2Q1/P1P5/2P2PPP/R1B1KBNR b KQkq - 2 7",
    # Middlegames
    "r1b2rk1/2q1bppp/2np1n2/1p2p3/p2PP3/1N2BN1P/PPB2PP1/R2QR1K1 w - - 0 16",
    "r1bq1rk1/pppn2bp/3p2n1/P2Pp1p1/2P1Pp2/2N2P2/1P2BBPP/R2QNRK1 b - - 0 14",
    "3q1rk1/pp1bppbp/3p1np1/8/2rNP1P1/2N1BP2/PPPQ4/2KR3R w - - 1 16",
    "r1b2rk1/pp3ppp/2p5/4q3/2B5/2R1P3/PP3PPP/3Q1RK1 w - - 0 15",
    "r3k2r/ppp1bpp1/2p1b3/4Pn1p/5B2/2N2N1P/PPP2PP1/3R1RK1 w - - 4 13",
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
    # Endings
    "3r2k1/p4pp1/1p2p2p/8/3P4/P3R1P1/1P3P1P/6K1 w - - 0 28",
    "8/2p2k2/1p1b2p1/p2P1p1p/P1N2P1P/1P3KP1/8/8 b - - 4 41",
    "6k1/1q3p2/4p1p1/7p/1P5P/2Q3P1/5PK1/8 w - - 12 52",
    "8/p5k1/1p4p1/3p3p/3P3P/1P2K1P1/P7/8 w - - 0 40",
    "8/8/3k4/8/2RK4/4B3/8/5r2 w - - 70 110",
    # Double Chess960
    "bqnrkrnb/pppppppp/8/8/8/8/PPPPPPPP/RKBNQBNR w HAfd - 0 1",
)


def run_benchmark(say: Callable[[str], None], control: Control | None = None) -> tuple[int, int]:
    """Search with default options, reporting through `say`. Return the nodes and the speed."""
    engine, nodes, seconds = Engine(), 0, 0.0
    for number, fen in enumerate(POSITIONS, 1):
        engine.new_game()
        result = engine.search(chess.Board(fen, chess960=True), Limit(depth=DEPTH), control=control)
        if control and control.is_stopped:
            return nodes, 0
        nodes, seconds = nodes + result.nodes, seconds + result.time
        say(f"{number:>2}/{len(POSITIONS)} {result.nodes:>9}  {fen}")
    say(f"{nodes} nodes {int(nodes / seconds)} nps")
    return nodes, int(nodes / seconds)
