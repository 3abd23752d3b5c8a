"""The head's tactics, worked out square by square. Stored networks rely on these definitions."""

from math import gcd

import chess
from chess import BISHOP, KING, KNIGHT, PAWN, QUEEN, ROOK

SLIDERS, PIECES = (BISHOP, ROOK, QUEEN), (KNIGHT, BISHOP, ROOK, QUEEN)


def line_of(one, other):
    """The smallest step between two squares, the same from either end."""
    files, ranks = one % 8 - other % 8, one // 8 - other // 8
    unit = gcd(files, ranks)
    return max((files // unit, ranks // unit), (-files // unit, -ranks // unit))


class Side:
    def __init__(self, board, colour):
        self.board, self.colour, self.all = board, colour, self.squares(board.occupied_co[colour])
        self.once, self.twice = self.attacks(*chess.PIECE_TYPES), set()
        for square in self.once:
            attackers = board.attackers(colour, square)
            kinds = {(board.piece_type_at(a), line_of(a, square)) for a in attackers}
            is_doubled = any(
                line_of(front, square) == line_of(back, front)
                for front in self.of(*SLIDERS).intersection(attackers)
                for back in self.of(*SLIDERS).intersection(board.attackers(colour, front))
            )
            if len(kinds) > 1 or is_doubled:
                self.twice.add(square)

    def squares(self, mask):
        return set(chess.SquareSet(mask))

    def of(self, *types):
        return {square for square in self.all if self.board.piece_type_at(square) in types}

    def attacks(self, *types):
        return {target for square in self.of(*types) for target in self.board.attacks(square)}

    def reach(self, piece_type, origins):
        """What a piece of this type would attack from any of these squares."""
        reached = set()
        for origin in origins:
            board = self.board.copy(stack=False)
            board.set_piece_at(origin, chess.Piece(piece_type, self.colour))
            reached.update(board.attacks(origin))
        return reached

    def shields(self, slider_types, targets):
        return {
            shield
            for slider in self.of(*slider_types)
            for target in targets
            for shield in self.reach(QUEEN, [target]).intersection(self.board.attacks(slider))
            if line_of(slider, shield) == line_of(target, shield)
        }


def is_free_passer(us, them, pawn):
    ahead = range(pawn + 8, 64, 8) if us.colour else range(pawn - 8, -1, -8)
    is_stopped = (them.all | them.once - us.once).intersection(ahead)
    return len(ahead) < 4 and not is_stopped and not them.attacks(PAWN) & {pawn, *ahead}


def counted_squares(us, them):
    everywhere, board = set(chess.SQUARES), us.board
    won = everywhere - them.once | us.twice - them.twice - them.attacks(PAWN)
    victims = them.of(PAWN), them.of(KNIGHT, BISHOP), them.of(ROOK), them.of(QUEEN)
    cheaper = (), (PAWN,), (PAWN, KNIGHT, BISHOP), (PAWN, KNIGHT, BISHOP, ROOK)
    threatened = [
        kind & (us.attacks(*types) | us.once & won)
        for kind, types in zip(victims, cheaper, strict=True)
    ]
    loose, king, queens = them.of(*PIECES) - them.once, them.of(KING), them.of(QUEEN)
    prey = loose - them.of(KNIGHT) | them.of(ROOK, QUEEN)
    targets = {ROOK: loose | queens, QUEEN: loose, BISHOP: loose | queens, KNIGHT: prey}
    is_safe = everywhere - them.once | us.twice & them.attacks(KING, QUEEN) - them.twice
    moves = {kind: us.attacks(kind) - us.all for kind in targets}
    checks = {kind: moves[kind] & us.reach(kind, king) & is_safe for kind in targets}
    threats = {kind: moves[kind] & us.reach(kind, targets[kind]) for kind in targets}
    to_king, to_loose = us.shields(SLIDERS, king), us.shields(SLIDERS, loose)
    to_royal = to_king | us.shields((BISHOP, ROOK), queens)
    flights = {to for kind in threatened[1:] for square in kind for to in board.attacks(square)}
    refuges = everywhere - us.once | them.twice - us.attacks(PAWN, KNIGHT, BISHOP)
    return [
        threatened,
        [kind & us.once - them.attacks(PAWN) for kind in victims],
        list(checks.values()),
        [squares & won for squares in threats.values()],
        [
            checks[QUEEN] & them.attacks(KING),
            {square for kind in SLIDERS for square in checks[kind] & threats[kind]},
            {s for s in moves[KNIGHT] & won if len(us.reach(KNIGHT, [s]) & prey) > 1},
            checks[KNIGHT] & threats[KNIGHT],
        ],
        [
            to_king & them.of(*PIECES),
            to_loose & them.of(*PIECES),
            (to_royal | to_loose) & them.all & us.twice,
            to_royal & us.all - us.of(PAWN),
        ],
        [
            victims[1] & us.attacks(PAWN),
            victims[1] & us.attacks(KNIGHT, BISHOP),
            {pawn for pawn in us.of(PAWN) if is_free_passer(us, them, pawn)},
            us.of(QUEEN),
        ],
        [
            them.attacks(KING) & us.once,
            us.reach(QUEEN, king) - them.all,
            flights & refuges - them.all,
            us.twice - them.twice,
        ],
    ]


def tactics_by_definition(board):
    mover, other = Side(board, board.turn), Side(board, not board.turn)
    groups = zip(counted_squares(mover, other), counted_squares(other, mover), strict=True)
    counts = [len(squares) for ours, theirs in groups for squares in (*ours, *theirs)]
    return [512 * count for count in counts[:56]] + [128 * count for count in counts[56:]]
