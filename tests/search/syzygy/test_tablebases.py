"""The compiled prober against python-chess's, and what the search makes of its answers."""

import math
import os
import random
import shutil
import struct

import chess
import chess.syzygy
import pytest

from compiler.records import allocate, raw_bytes
from engine import Engine, Limit
from search.core import load_core
from search.syzygy.headers import _Cursor, _read_pieces
from search.syzygy.layout import OUTCOMES, UNKNOWN, Prober, TableFile
from search.syzygy.library import Library
from search.syzygy.probing import probe_distance, probe_outcome
from tests.support import position_of

TABLEBASE_WIN = range(19_000, 20_001)


@pytest.fixture(scope="module")
def folder(data):
    return data / "syzygy"


@pytest.fixture(scope="module")
def oracle(folder):
    with chess.syzygy.open_tablebase(str(folder)) as tablebase:
        yield tablebase


class Tables:
    def __init__(self, folder):
        self.library, self._prober = (Library(load_core(), str(folder)), allocate(Prober))
        self._prober.tablebases = self.library.record

    def probe(self, kernel, board):
        raw_bytes(self._prober.positions[0])[:] = raw_bytes(position_of(board))
        return kernel(self._prober, 0)


def random_ending(name, chance):
    """Either side may have either set of pieces. En passant is offered wherever it could be."""
    white, black = chance.sample(name.split("v"), 2)
    pieces = [*map(chess.Piece.from_symbol, white + black.lower())]
    while True:
        board = chess.Board(None)
        board.set_piece_map(
            dict(zip(chance.sample(chess.SQUARES, len(pieces)), pieces, strict=True))
        )
        board.turn = chance.choice(chess.COLORS)
        if not board.pawns & chess.BB_BACKRANKS and not board.was_into_check():
            leaps = [m for m in board.legal_moves if abs(m.to_square - m.from_square) == 16]
            for move in leaps:
                board.push(move)
                if board.has_legal_en_passant():
                    return chess.Board(board.fen())
                board.pop()
            return board


@pytest.mark.parametrize("count", [3_000, pytest.param(100_000, marks=pytest.mark.full)])
def test_every_table_agrees_with_python_chess(folder, oracle, count):
    tables, chance = Tables(folder), random.Random(count)
    names = sorted(path.stem for path in folder.glob("*.rtbw"))
    assert (len(names), tables.library.faults) == (35, [])
    for number in range(count):
        board = random_ending(names[number % len(names)], chance)
        assert tables.probe(probe_outcome, board) == oracle.probe_wdl(board), board.fen()
        if number % 4 == 0:
            assert tables.probe(probe_distance, board) == oracle.probe_dtz(board), board.fen()


def write_random_table(folder, name, order, chance):
    """A sound file of random outcomes, which stands in for a table that is not at hand.

    All landmarks point into the same few blocks, whose codes are two bits long.
    """
    codes = ["PNBRQK".index(piece.upper()) + 1 + 8 * piece.islower() for piece in order]
    places = b"\x00\x11" if {"P", "p"} <= set(order) else b"\x11"
    content = b"\x71\xe8\x23\x5d" + bytes([16 * len(order) + 1 + 2 * ("P" in name)])
    content += (places + bytes(17 * code for code in codes)) * (4 if "P" in name else 1)
    pieces = sorted(2 * (code % 8 - 1) + code // 8 for code in codes)
    parts = _read_pieces(_Cursor(content + bytes(16), 5), TableFile(), OUTCOMES, pieces)
    span_bits, blocks = max(parts[0].positions.bit_length() - 14, 8), 1 << 15
    content += bytes(len(content) % 2)
    leaves = b"".join(bytes([value, 0xF0, 0xFF]) for value in (0, 1, 3, 4))
    content += (struct.pack("<4BI2B2H", 0, 9, span_bits, 0, blocks, 2, 2, 0, 4) + leaves) * len(
        parts
    )
    spans = sum(math.ceil(part.positions / 2**span_bits) for part in parts)
    landmarks = ((blocks // 2 + chance.randrange(999), chance.randrange(999)) for _ in range(spans))
    content += b"".join(struct.pack("<IH", *landmark) for landmark in landmarks)
    content += struct.pack("<H", 2047) * blocks * len(parts)
    content += bytes(-len(content) % 64) + chance.randbytes(512 * blocks) * len(parts) + bytes(16)
    (folder / f"{name}.rtbw").write_bytes(content)


@pytest.mark.parametrize(
    "order",
    [
        "PKk",
        "KkRn",
        "KkNN",
        "pPKkR",
        "KkQRr",
        "KkNNN",
        "kKRRnn",
        "PPKkr",
        "pPPKkB",
        "KkqRRBB",
        "PPPPPKk",
        "ppPPPkK",
    ],
)
def test_endings_of_three_to_seven_pieces_are_numbered_as_python_chess_does(tmp_path, order):
    sides = ("".join(filter(case, order)).upper() for case in (str.isupper, str.islower))
    name = "v".join("".join(sorted(side, key="KQRBNP".index)) for side in sides)
    chance = random.Random(order)
    write_random_table(tmp_path, name, order, chance)
    tables, seen = Tables(tmp_path), []
    with chess.syzygy.open_tablebase(str(tmp_path)) as oracle:
        while len(seen) < 60:
            board = random_ending(name, chance)
            if any(board.legal_moves) and not any(board.generate_legal_captures()):
                seen.append(tables.probe(probe_outcome, board))
                assert seen[-1] == oracle.probe_wdl(board), board.fen()
    assert set(seen) == {-2, -1, 1, 2}
    del tables  # Windows deletes no mapped file
    (tmp_path / f"{name}.rtbw").unlink()


def test_what_cannot_be_used_is_reported_and_the_rest_is(folder, tmp_path):
    shutil.copy(folder / "KQvK.rtbw", tmp_path)
    shutil.copy(folder / "KQvK.rtbw", tmp_path / "KBvK.rtbw")
    (tmp_path / "KPvK.rtbw").write_bytes((folder / "KPvK.rtbw").read_bytes()[:-128])
    (tmp_path / "KRvK.rtbw").write_text("<html>not found</html>")
    (tmp_path / "KNvK.rtbz").touch()
    (tmp_path / "notes.rtbz").write_text("mine")
    notices, folders = [], os.pathsep.join(map(str, (tmp_path / "gone", tmp_path)))
    engine = Engine({"SyzygyPath": folders}, on_notice=notices.append)
    causes = "gone", "header is damaged", "empty", "truncated", "not a Syzygy", "its name"
    assert all(cause in notice for cause, notice in zip(causes, notices, strict=True))
    assert "1 WDL and 0 DTZ" in engine.tablebases
    result = engine.search(chess.Board("8/8/8/4k3/8/8/8/KQ6 w"), Limit(depth=2))
    assert result.lines[0].score in TABLEBASE_WIN


@pytest.mark.parametrize("rounds", [60, pytest.param(1500, marks=pytest.mark.full)])
def test_a_damaged_table_gives_at_worst_a_wrong_answer(folder, tmp_path, rounds):
    chance, answers = random.Random(rounds), set()
    for number in range(rounds):
        name, home = chance.choice(["KPvK", "KRvK", "KPvKP", "KBvKN"]), tmp_path / str(number)
        home.mkdir()
        for source in folder.glob(f"{name}.rtb?"):
            content = bytearray(source.read_bytes())
            for _ in range(chance.choice([0, 1, 4, 40])):
                at = chance.randrange(min(len(content), chance.choice([99, 3000, 10**9])))
                content[at] = chance.randrange(256)
            (home / source.name).write_bytes(content)
        tables = Tables(home)
        for board in (random_ending(name, chance) for _ in range(25)):
            answers.add(tables.probe(probe_outcome, board))
            assert abs(tables.probe(probe_distance, board)) <= UNKNOWN
        del tables
        shutil.rmtree(home)
    assert {-2, 0, 2, UNKNOWN} <= answers <= {-2, -1, 0, 1, 2, UNKNOWN}


@pytest.mark.parametrize("name", ["KBNvK", "KQvKR", "KPvKP", "KRvKN", "KRvKP"])
def test_a_won_ending_is_won_by_a_blind_search_with_the_clock_running_out(folder, oracle, name):
    engine, chance, wins = Engine({"SyzygyPath": folder}), random.Random(name), 0
    while wins < 4:
        board = random_ending(name, chance)
        if (distance := oracle.probe_dtz(board)) > 0 and not board.ep_square:
            winner, board.halfmove_clock = board.turn, (99 - distance) * (wins % 2)
            while not (board.is_game_over() or board.is_fifty_moves() or board.is_repetition()):
                board.push(engine.search(board, Limit(nodes=1)).move)
            assert (board.is_checkmate(), board.turn) == (True, not winner), board.root().fen()
            wins += 1


def test_mate_in_one_is_played_however_late_it_is(folder):
    board = chess.Board("6k1/8/6K1/8/8/8/P7/1R6 w - - 75 90")
    assert board.san(Engine({"SyzygyPath": folder}).search(board, Limit(depth=4)).move) == "Rb8#"


def test_a_win_that_comes_too_late_is_a_draw_unless_the_rule_is_off(folder):
    board = chess.Board("8/8/8/4k3/8/8/8/KBN5 w - - 80 100")
    engine = Engine({"SyzygyPath": folder})
    assert engine.search(board, Limit(depth=3)).lines[0].wdl == (0, 1000, 0)
    engine.configure({"Syzygy50MoveRule": False})
    assert engine.search(board, Limit(depth=3)).lines[0].score in TABLEBASE_WIN


def test_a_distance_that_may_be_a_ply_short_promises_no_win(folder):
    engine, white = Engine({"SyzygyPath": folder}), chess.Board("8/8/8/8/8/6KB/8/2N3k1 w - - 98 90")
    for board in white, white.mirror():
        assert engine.search(board, Limit(depth=8)).lines[0].wdl == (0, 1000, 0)
        assert engine.probe(board).result == "cursed win"
        board.halfmove_clock = 97
        assert engine.search(board, Limit(depth=8)).lines[0].mate == 2
        assert engine.probe(board).result == "win"


def test_without_distances_a_running_clock_leaves_the_score_to_the_search(folder, tmp_path):
    shutil.copy(folder / "KRvK.rtbw", tmp_path)
    engine, board = Engine({"SyzygyPath": tmp_path}), chess.Board("8/8/8/4k3/8/8/8/KR6 w")
    assert engine.search(board, Limit(depth=8)).lines[0].score in TABLEBASE_WIN
    board.halfmove_clock = 96
    assert engine.search(board, Limit(depth=8)).lines[0].wdl == (0, 1000, 0)


@pytest.mark.parametrize("options", [{"Threads": 3}, {"Use NNUE": False}])
def test_the_tree_finds_its_way_into_the_tables(folder, options):
    board = chess.Board("7k/8/8/3n4/8/8/B7/KN6 w - - 0 1")
    engine = Engine({"SyzygyPath": folder, **options})
    result = engine.search(board, Limit(depth=6))
    assert (board.san(result.move), result.lines[0].score) == ("Bxd5", 19_999)
    assert result.tablebase_hits > 0


def test_each_limit_on_probing_holds_at_its_edge(folder):
    def hits(limit, depth):
        """Only positions of four pieces can be reached in time."""
        engine = Engine(
            {"SyzygyPath": folder, "SyzygyProbeLimit": limit, "SyzygyProbeDepth": depth}
        )
        return engine.search(board, Limit(depth=3)).tablebase_hits

    board = chess.Board("7k/8/8/3n4/8/8/B7/KN6 w - - 0 1")
    assert (hits(4, 1) > 0, hits(4, 2) > 0, hits(4, 3), hits(3, 1), hits(0, 1)) == (
        True,
        True,
        0,
        0,
        0,
    )


@pytest.mark.parametrize(
    ("fen", "rights", "only"),
    [
        ("4k3/8/8/8/8/8/8/4K2R w {}", "K", "h1h2"),
        ("4k3/8/8/8/8/8/8/1K4R1 w {}", "G", "g1g2"),
        ("k7/8/1n6/3Q4/8/8/8/4K2R b {}", "K", "b6d5"),  # in the tree: the capture leaves four
    ],
)
def test_castling_rights_rule_out_a_probe(folder, fen, rights, only):
    def hits(castling):
        board, engine = (
            chess.Board(fen.format(castling), chess960=True),
            Engine({"SyzygyPath": folder}),
        )
        moves = [chess.Move.from_uci(only)]
        return engine.search(board, Limit(depth=2), root_moves=moves).tablebase_hits

    assert hits(rights) == 0 < hits("-")


def test_several_lines_put_wins_before_draws(folder, oracle):
    board = chess.Board("8/8/4k3/8/8/3K4/4P3/8 w - - 0 1")
    lines = Engine({"SyzygyPath": folder}).search(board, Limit(depth=5), lines=99).lines
    outcomes = []
    for line in lines:
        board.push(line.moves[0])
        outcomes.append(-oracle.probe_wdl(board))
        board.pop()
        assert (line.score > 0) == (outcomes[-1] == 2)
    assert outcomes == sorted(outcomes, reverse=True)
    assert set(outcomes) == {0, 2}
