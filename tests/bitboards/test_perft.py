import chess
import pytest

from tests.support import KIWIPETE


def published_counts(path, most_leaves):
    for line in path.read_text().splitlines():
        word, _, rest = line.partition(" ")
        if word == "epd":
            board = chess.Board(rest, chess960=True)
        elif word == "perft" and int(rest.split()[1]) <= most_leaves:
            yield board, *map(int, rest.split())


WELL_KNOWN = {
    "the initial position": (chess.STARTING_FEN, 5, 4_865_609),
    "Kiwipete": (KIWIPETE, 4, 4_085_603),
    "pins along a rank": ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", 6, 11_030_083),
    "promotions": (
        "r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1",
        5,
        15_833_292,
    ),
    "a captured rook": ("rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8", 4, 2_103_487),
    "illegal en passant": ("3k4/3p4/8/K1P4r/8/8/8/8 b - - 0 1", 6, 1_134_888),
    "a pinned victim": ("8/8/4k3/8/2p5/8/B2P2K1/8 w - - 0 1", 6, 1_015_133),
    "en passant checks": ("8/8/1k6/2b5/2pP4/8/5K2/8 b - d3 0 1", 6, 1_440_467),
    "short castling checks": ("5k2/8/8/8/8/8/8/4K2R w K - 0 1", 6, 661_072),
    "long castling checks": ("3k4/8/8/8/8/8/8/R3K3 w Q - 0 1", 6, 803_711),
    "rights are lost": ("r3k2r/1b4bq/8/8/8/8/7B/R3K2R w KQkq - 0 1", 4, 1_274_206),
    "castling is prevented": ("r3k2r/8/3Q4/8/8/5q2/8/R3K2R b KQkq - 0 1", 4, 1_720_476),
    "promoting out of check": ("2K2r2/4P3/8/8/8/8/8/3k4 w - - 0 1", 6, 3_821_001),
    "discovered check": ("8/8/1P2K3/8/2n5/1q6/8/5k2 b - - 0 1", 5, 1_004_658),
    "underpromotion checks": ("8/P1k5/K7/8/8/8/8/8 w - - 0 1", 6, 92_683),
    "stalemate": ("K1k5/8/P7/8/8/8/8/8 w - - 0 1", 6, 2217),
    "double check": ("8/8/2k5/5q2/5n2/8/5K2/8 b - - 0 1", 4, 23_527),
    "Chess960": ("bqnb1rkr/pp3ppp/3ppn2/2p5/5P2/P2P4/NPP1P1PP/BQ1BNRKR w HFhf - 2 9", 5, 8_146_062),
}


@pytest.mark.parametrize("name", WELL_KNOWN)
def test_the_well_known_counts(engine, name):
    fen, depth, leaves = WELL_KNOWN[name]
    assert sum(engine.perft(chess.Board(fen, chess960=True), depth).values()) == leaves


@pytest.mark.parametrize(
    ("name", "most_leaves"),
    [
        ("tricky", 200_000_000),
        ("chess960", 2_000_000),
        pytest.param("chess960", 60_000_000, marks=pytest.mark.full),
    ],
)
def test_the_published_counts(engine, data, name, most_leaves):
    checked = 0
    for board, depth, leaves in published_counts(data / "perft" / f"{name}.perft", most_leaves):
        assert sum(engine.perft(board, depth).values()) == leaves, (board.fen(), depth)
        checked += 1
    assert checked > 50
