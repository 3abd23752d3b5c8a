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


@pytest.mark.parametrize(("fen", "leaves"), [(chess.STARTING_FEN, 197_281), (KIWIPETE, 4_085_603)])
def test_the_well_known_counts(engine, fen, leaves):
    assert sum(engine.perft(chess.Board(fen), 4).values()) == leaves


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
