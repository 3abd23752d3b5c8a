"""Positions, options and bytes as clients send them, against the real process."""

import re
import shutil

import chess
import psutil
import pytest

from engine.options import OPTIONS
from engine.uci.channel import LONGEST_LINE
from engine.uci.parsing import LONGEST_GAME
from eval.nnue.network_file import SHIPPED_NETWORK
from tests.support import KIWIPETE
from tests.uci_client import best_move, errors

CASTLES = "r3k2r/8/8/8/8/8/8/R3K2R w"
SHUFFLE = " g1f3 g8f6 f3g1 f6g8"


def fen_after(uci, *commands):
    lines = uci.ask(*commands, "d")
    assert not errors(lines)
    return next(line[5:] for line in lines if line.startswith("Fen: "))


def test_sloppy_positions_are_understood(uci):
    for given, meant in (
        (f"{CASTLES} KQkq -", f"{CASTLES} KQkq - 0 1"),
        (f"{CASTLES} KQkq - 7", f"{CASTLES} KQkq - 7 1"),
        (f"{CASTLES} HAha - 0 1 moves", f"{CASTLES} KQkq - 0 1"),
        (f"{CASTLES} KQkqHAha - 0 1", f"{CASTLES} KQkq - 0 1"),
        (f"{CASTLES} KAkq - 0 1", f"{CASTLES} KQkq - 0 1"),
        ("4k3/8/8/8/8/8/8/4K2R w KQkq - 0 1", "4k3/8/8/8/8/8/8/4K2R w K - 0 1"),
        ("4k3/8/8/3P4/8/8/8/4K3 w - e6 0 1", "4k3/8/8/3P4/8/8/8/4K3 w - - 0 1"),
        ("8/8/8/K2Pp2r/8/8/8/4k3 w - e6 0 1", "8/8/8/K2Pp2r/8/8/8/4k3 w - - 0 1"),
    ):
        assert fen_after(uci, f"position fen {given}") == meant


@pytest.mark.parametrize(("chess960", "printed"), [("false", "e1g1"), ("true", "e1h1")])
def test_castling_is_read_either_way_and_printed_by_the_mode(uci, chess960, printed):
    uci.ask(f"setoption name UCI_Chess960 value {chess960}")
    for move in ("e1g1", "e1h1"):
        assert "R4RK1" in fen_after(uci, f"position fen {CASTLES} KQkq - moves {move}")
        lines = uci.go(f"position fen {CASTLES} KQkq -", f"go depth 1 searchmoves {move}")
        assert best_move(lines).uci() == printed


def test_a_refused_position_is_named_and_the_previous_one_is_not_searched(uci):
    for position, cause in (
        ("", "startpos"),
        ("startpos e2e4", "moves"),
        ("fen nonsense", "bad FEN"),
        ("fen 8/8/8/8/8/8/8/K7 w - - 0 1", "black has 0 kings"),
        ("fen k6P/8/8/8/8/8/8/K7 w - - 0 1", "pawn"),
        ("fen k7/8/8/8/8/8/8/R3K3 w - - 0 1", "in check"),
        ("startpos moves e2e5", "e2e5"),
        ("startpos moves a1a1", "a1a1"),
        ("startpos moves" + SHUFFLE * (LONGEST_GAME // 4 + 1), f"{LONGEST_GAME} plies"),
        ("startpos moves " + "x" * LONGEST_LINE, f"{LONGEST_LINE} bytes"),
    ):
        (error,) = uci.ask("position startpos", f"position {position}")
        assert error.startswith("info string ERROR")
        assert cause in error
        assert best_move(uci.go("go depth 1")) is None
    assert best_move(uci.go("position startpos", "go depth 1"))


@pytest.mark.parametrize("plies", [10_000, LONGEST_GAME])
def test_a_very_long_game_is_searched(uci, plies):
    lines = uci.go("position startpos moves" + SHUFFLE * (plies // 4), "go depth 6")
    assert best_move(lines) in chess.Board().legal_moves


def test_every_option_is_advertised_and_takes_its_own_default(uci):
    advertised = uci.ask("uci")
    assert advertised[0].startswith("id name Kingsnake")
    for option in OPTIONS:
        assert option.declaration() in advertised
        assert -(2**31) <= option.low <= option.high < 2**31
        default = re.split(" (?:min|var) ", option.declaration().partition(" default ")[2])[0]
        assert uci.ask(f"setoption name {option.name.upper()} value {default}") == []


def test_an_empty_string_arrives_in_three_ways(uci):
    for ending in ("value <empty>", "value", ""):
        assert uci.ask(f"setoption name EvalFile {ending}") == []


def test_spaces_in_a_value_are_kept(uci, tmp_path):
    path = shutil.copy(SHIPPED_NETWORK, tmp_path / "two  spaces.nnue")
    assert uci.ask(f"setoption name EvalFile value {path}") == []


def test_a_bad_option_gets_one_line_that_names_the_cause(uci):
    for setting, cause in (
        ("name Hash value 0", "Hash must be"),
        ("name Hash value lots", "lots"),
        ("name Ponder value maybe", "true or false"),
        ("name Colour value red", "Colour"),
        ("name EvalFile value no  such.nnue", "no such.nnue"),
        ("name EvalFile value a\0b", "null"),
        ("Hash 5", "name"),
    ):
        assert [cause in line for line in errors(uci.ask(f"setoption {setting}"))] == [True]


def test_more_memory_than_the_machine_has_is_refused_and_the_table_stays(uci):
    def nodes():
        return int(uci.go("go depth 9")[-2].split(" nodes ")[1].split()[0])

    cold, megabytes = nodes(), psutil.virtual_memory().total >> 20
    (error,) = uci.ask("setoption name Hash value 16", f"setoption name Hash value {megabytes}")
    assert "not enough memory" in error
    assert nodes() != cold
    uci.ask("setoption name Clear Hash")
    assert nodes() == cold


def test_odd_bytes_are_read_and_only_ascii_is_written(uci, tmp_path):
    assert "4P3" in fen_after(uci, b"\xef\xbb\xbfposition\tstartpos  moves e2e4\r\n")
    (tmp_path / "caf\xe9 au lait").mkdir()
    for encoding in ("utf-8", "latin-1"):
        command = f"setoption name SyzygyPath value {tmp_path}/caf\xe9 au lait\n"
        assert not errors(uci.ask("setoption name SyzygyPath", command.encode(encoding)))
    assert errors(uci.ask(b"position fen \xff\xfe\x00\x1b\n"))


def test_perft_lists_each_move_and_the_total(uci):
    lines = uci.ask(f"position fen {KIWIPETE}", "go perft 3")
    assert (len(lines), lines[-1]) == (48 + 2, "Nodes searched: 97862")
    assert "e1g1: 2059" in lines


def test_eval_shows_shares_that_add_up(uci):
    lines = uci.ask("setoption name Use NNUE value false", f"position fen {KIWIPETE}", "eval")
    *shares, total = (float(line.split()[-1]) for line in lines[1:-2])
    assert sum(shares) == pytest.approx(total, abs=0.06)
    assert float(lines[-1].split()[2]) == pytest.approx(total, abs=0.02)
