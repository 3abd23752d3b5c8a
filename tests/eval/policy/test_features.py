import chess
import pytest

from bitboards.convert import encode_move
from compiler.records import allocate, first
from eval.policy.features import describe_choice
from eval.policy.layout import BEARINGS, CHANGES, PRESSURES, RESCUES, Choice
from eval.policy.safety import UNHARMED
from tests.support import position_of

# One more than our piece types, as python-chess counts its own.
KNIGHT, ROOK, QUEEN = chess.KNIGHT, chess.ROOK, chess.QUEEN


def described(fen, san):
    board, choice = chess.Board(fen), allocate(Choice)
    count = describe_choice(choice, position_of(board))
    index = list(first(choice.list.moves, count)).index(encode_move(board, board.parse_san(san)))
    return choice, choice.traits[index]


@pytest.mark.parametrize(
    ("fen", "san", "before", "after"),
    [
        pytest.param("3rk3/8/8/8/3N4/8/4P3/7K w - -", "Kg1", KNIGHT, KNIGHT, id="ignores"),
        pytest.param("3rk3/8/8/8/3N4/8/4P3/7K w - -", "Nf3", KNIGHT, UNHARMED, id="flees"),
        pytest.param("3rk3/8/8/8/3N4/8/4P3/7K w - -", "e3", KNIGHT, UNHARMED, id="defends"),
        pytest.param("3rk3/8/8/8/3N4/8/6B1/7K w - -", "Bd5", KNIGHT, UNHARMED, id="blocks"),
        pytest.param("3rk3/8/8/B7/3N4/8/8/7K w - -", "Bxd8", KNIGHT, UNHARMED, id="captures"),
        pytest.param("3rk3/8/8/8/3N4/4P3/8/7K w - -", "e4", UNHARMED, KNIGHT, id="abandons"),
        pytest.param("4k3/8/8/2p5/3R4/8/4P3/7K w - -", "e3", ROOK, ROOK, id="cheaper attacker"),
        pytest.param("4k3/8/8/2p5/1Q1R4/8/8/7K w - -", "Qb1", QUEEN, ROOK, id="fork"),
        pytest.param("8/8/8/4k3/3N4/2P5/8/7K w - -", "Kg1", UNHARMED, UNHARMED, id="by the king"),
    ],
)
def test_the_dearest_piece_en_prise_is_known_before_and_after_a_move(fen, san, before, after):
    choice, traits = described(fen, san)
    assert choice.harm == before
    assert (traits[6] - RESCUES) // 2 % 6 == after


def test_a_move_knows_what_it_presses_on_and_the_pawns_ahead():
    """On e1 the rook bears on e7, beside the king, and no pawn of its own is in the way."""
    _, traits = described("5k2/3pp3/8/8/8/8/8/R5K1 w - -", "Re1")
    pressure, pawns = divmod((traits[7] - PRESSURES) % 72, 8)
    assert (divmod(pressure, 3), f"{pawns:03b}") == ((1, 1), "011")


@pytest.mark.parametrize(
    ("fen", "san", "ahead", "aside"),
    [("8/8/4k3/8/8/4K3/8/8 w - -", "Kd4", 2, 1), ("8/7K/8/8/8/8/1k6/8 b - -", "Ka1", -6, 7)],
)
def test_the_enemy_king_s_bearing_is_as_the_mover_sees_it(fen, san, ahead, aside):
    _, traits = described(fen, san)
    assert divmod((traits[8] - BEARINGS) % 120, 8) == (7 + ahead, aside)


@pytest.mark.parametrize(
    ("fen", "san", "flags"),
    [
        pytest.param("7k/8/8/8/8/2N5/8/7K w - -", "Ne4", "00000", id="nothing"),
        pytest.param("7k/8/8/1r6/8/2N5/8/7K w - -", "Ne4", "10000", id="threatened a rook"),
        pytest.param("7k/8/8/8/8/2N5/8/2R4K w - -", "Ne4", "01000", id="opens a file"),
        pytest.param("7k/8/8/6P1/8/2N5/8/7K w - -", "Ne4", "00100", id="guards a pawn"),
        pytest.param("7k/6n1/8/8/8/8/8/2B4K w - -", "Bb2", "00010", id="pins"),
        pytest.param("7k/8/5p2/8/8/2N5/8/7K w - -", "Ne4", "00001", id="can be driven off"),
    ],
)
def test_a_move_knows_what_it_leaves_and_what_it_takes_up(fen, san, flags):
    _, traits = described(fen, san)
    assert f"{(traits[9] - CHANGES) % 32:05b}" == flags
