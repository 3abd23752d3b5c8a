"""Zobrist keys: a position's hash is the exclusive-or of a random number for each of its facts."""

import hashlib

from bitboards.basics import squares
from bitboards.layout import NO_PIECE, Bitboard, Key
from compiler.jit import inline
from compiler.records import Array, constant


def _key(fact: str) -> Key:
    """Derived from the fact's name, so keys and node counts are the same everywhere."""
    return int.from_bytes(hashlib.sha256(fact.encode()).digest()[:8], "little", signed=True)


BLACK_TO_MOVE_KEY = _key("black to move")

# The last row of PIECE_KEYS (no piece) and the last of EN_PASSANT_KEYS (no square) change nothing.
PIECE_KEYS: Array[Array[Key]] = constant(
    int, [[_key(f"{piece} on {sq}") for sq in range(64)] for piece in range(NO_PIECE)] + [[0] * 64]
)
EN_PASSANT_KEYS: Array[Key] = constant(int, [_key(f"en passant {sq}") for sq in range(64)] + [0])
_CASTLING_KEYS: Array[Key] = constant(int, [_key(f"castling {sq}") for sq in range(64)])


@inline
def castling_key(rooks: Bitboard) -> Key:
    key = 0
    for square in squares(rooks):
        key ^= _CASTLING_KEYS[square]
    return key
