import struct
from collections import Counter

import chess
import chess.polyglot
import pytest

from engine import Engine, Limit
from tests.uci_client import best_move, errors

QUICK = Limit(nodes=300)
CASTLES = "r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1"


def write_book(path, *entries):
    rows = []
    for board, text, weight in entries:
        move = chess.Move.from_uci(text)
        code = move.to_square | move.from_square << 6
        rows.append(struct.pack(">QHHI", chess.polyglot.zobrist_hash(board), code, weight, 0))
    path.write_bytes(b"".join(sorted(rows)))
    return path


@pytest.fixture
def book(tmp_path):
    start = chess.Board()
    entries = (start, "a2a3", 3), (start, "h2h3", 1), (start, "b2b3", 0), (start, "e2e5", 99)
    return write_book(tmp_path / "my book.bin", *entries, (chess.Board(CASTLES), "e1h1", 1))


def test_moves_are_drawn_by_weight_or_the_best_is_taken(book):
    engine = Engine({"OwnBook": True, "BookFile": book})
    drawn = Counter(engine.search(chess.Board(), QUICK).move.uci() for _ in range(400))
    assert drawn.keys() == {"a2a3", "h2h3"}
    assert drawn["a2a3"] > 1.5 * drawn["h2h3"]
    engine.configure({"BestBookMove": True})
    assert {engine.search(chess.Board(), QUICK).move.uci() for _ in range(30)} == {"a2a3"}


@pytest.mark.parametrize(("chess960", "move"), [(False, "e1g1"), (True, "e1h1")])
def test_castling_suits_the_board(book, chess960, move):
    engine = Engine({"OwnBook": True, "BookFile": book})
    assert engine.search(chess.Board(CASTLES, chess960=chess960), QUICK).move.uci() == move


def test_the_book_is_left_when_off_past_its_depth_and_in_analysis(book):
    def is_from_book(options, board=None, **request):
        engine = Engine({"OwnBook": True, "BookFile": book, **options})
        return engine.search(board or chess.Board(), QUICK, **request).is_from_book

    third_move = chess.Board(CASTLES.replace("0 1", "0 3"))
    assert is_from_book({"BookDepth": 3}, third_move)
    assert not is_from_book({"BookDepth": 2}, third_move)
    assert not is_from_book({"OwnBook": False})
    assert not is_from_book({"UCI_AnalyseMode": True})
    assert not is_from_book({"MultiPV": 2})
    assert not is_from_book({}, root_moves=[chess.Move.from_uci("a2a3")])


def test_over_uci_a_game_uses_the_book_and_infinite_does_not(uci, book):
    uci.ask("setoption name OwnBook value true", f"setoption name BookFile value {book}")
    assert best_move(uci.go("go wtime 9000 btime 9000")).uci() in ("a2a3", "h2h3")
    assert best_move(uci.go("go ponder wtime 9000", "ponderhit")).uci() in ("a2a3", "h2h3")
    uci.send("go infinite depth 4")
    uci.until("info depth 4")
    assert not errors(uci.go("stop"))


@pytest.mark.parametrize("content", [None, b"", b"too short", b"\xff" * 160, bytes(160)])
def test_a_missing_or_corrupt_book_falls_back_to_search(tmp_path, content):
    path, notices = tmp_path / "book.bin", []
    if content is not None:
        path.write_bytes(content)
    engine = Engine({"OwnBook": True, "BookFile": path}, on_notice=notices.append)
    assert engine.search(chess.Board(), Limit(depth=3)).lines[0].depth == 3
    assert any("book.bin" in notice for notice in notices) == (len(content or b"") != 160)


def test_a_public_book_offers_its_countergambit(data):
    engine = Engine({"OwnBook": True, "BookFile": next((data / "book").glob("*.bin"))})
    board = chess.Board()
    for move in "d4", "d5", "c4":
        board.push_san(move)
    assert board.san(engine.search(board, QUICK).move) == "e5"
