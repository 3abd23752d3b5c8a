"""The threats that stand in a position, and those that quiet moves make or meet."""

import chess
import pytest
from hypothesis import given, settings

from bitboards.convert import encode_move
from bitboards.layout import as_signed
from search.alphabeta.ordering.threats import find_posts, threat_bonus
from tests.support import games, pool_at, replay

WORTH = {chess.PAWN: 1, chess.KNIGHT: 3, chess.BISHOP: 3, chess.ROOK: 5, chess.QUEEN: 9}
BONUSES = "check_bonus", "attack_bonus", "pressure_bonus", "escape_bonus", "hazard_penalty"


def winnable(board, colour):
    def can_be_won(square, piece):
        attackers = [board.piece_type_at(s) for s in board.attackers(not colour, square)]
        is_outranked = any(WORTH.get(kind, 99) < WORTH[piece.piece_type] for kind in attackers)
        return is_outranked or (attackers and not board.is_attacked_by(colour, square))

    pieces = board.piece_map(mask=board.occupied_co[colour] & ~board.kings)
    return as_signed(sum(1 << s for s, piece in pieces.items() if can_be_won(s, piece)))


@settings(max_examples=15)
@given(games)
def test_standing_threats_match_a_search_of_every_square(game):
    for board in [board.copy() for board, _ in replay(game)][::5]:
        pool = pool_at(board)
        node, us = pool.leader.stack[0], board.turn
        assert node.threats.endangered == winnable(board, us)
        assert node.threats.prey == winnable(board, not us)
        board.remove_piece_at(board.king(us))
        attacked = sum(1 << s for s in chess.SQUARES if board.is_attacked_by(not us, s))
        assert node.threatened == as_signed(attacked)


@pytest.mark.parametrize("is_mirrored", [False, True])
@pytest.mark.parametrize(
    ("fen", "uci", "earned"),
    [
        ("7k/8/8/8/8/8/8/R3K3 w", "a1a2", ""),
        ("7k/8/8/8/8/8/8/R3K3 w", "a1a8", "check"),
        ("7k/8/2p5/3r4/8/8/8/KN6 w", "b1c3", "attack"),
        ("7k/8/8/3p4/8/8/8/KN6 w", "b1c3", "pressure"),
        ("7k/8/8/3r4/8/8/8/KN6 w", "b1c3", "attack pressure"),
        ("7k/8/2p5/3r4/1p6/8/8/KN6 w", "b1c3", "hazard"),
        ("7k/8/2p5/3r4/8/8/8/K1Q5 w", "c1c4", "pressure"),
        ("6rk/8/8/8/6P1/8/8/K4B2 w", "f1e2", "pressure"),  # a guard for the pawn
        ("7k/8/8/1P6/8/8/8/K7 w", "b5b6", "pressure"),
        ("7k/8/8/2p5/3N4/4P3/8/K7 w", "d4f3", "escape"),
        ("3r3k/8/8/8/8/8/4N3/K7 w", "e2d4", "hazard"),
        ("3r3k/8/8/8/8/2P5/4N3/K7 w", "e2d4", ""),
        ("3r3k/8/8/8/8/2P5/4Q3/K7 w", "e2d2", "hazard"),
        ("7k/r7/8/8/8/8/1K4P1/8 w", "g2g4", ""),
        ("7k/8/8/8/r7/8/1K4P1/8 w", "g2g4", "hazard"),
    ],
)
def test_a_quiet_move_earns_its_bonuses(fen, uci, earned, is_mirrored):
    board, move = chess.Board(fen), chess.Move.from_uci(uci)
    if is_mirrored:
        board, move = board.mirror(), chess.Move(move.from_square ^ 56, move.to_square ^ 56)
    assert board.is_legal(move)
    pool = pool_at(board, hazard_growth=0)
    node, tuning, found = pool.leader.stack[0], pool.leader.tuning, []
    find_posts(node.threats, node.position)
    for name in BONUSES:
        for other in BONUSES:
            setattr(tuning, other, int(other == name))
        if threat_bonus(tuning, node.threats, node.position, encode_move(board, move)):
            found.append(name.split("_")[0])
    assert found == earned.split()
