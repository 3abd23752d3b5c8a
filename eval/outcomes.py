"""What an evaluation means: the chances to win, draw and lose, as fitted to self-play games.

The chance of winning is a logistic curve. Its midpoint and spread depend on the pieces left.
"""

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from eval.layout import Score
from eval.versions import Format

NETWORK_OUTCOMES = Path(__file__).with_name("network_outcomes.json")
LINEAR_OUTCOMES = Path(__file__).with_name("linear_outcomes.json")
KNOTS = (8, 16, 24, 32)  # numbers of pieces; between them the parameters change in a straight line

type Chances = tuple[int, int, int]  # to win, draw and lose, in thousandths


@dataclass(frozen=True)
class Scale:
    """The meaning of scores in one position. By default they are reported as they are."""

    even_chance: float = 100.0  # the score at which half of all games are won
    spread: float = 50.0

    def centipawns(self, score: Score) -> int:
        """The score in units that make 100 an even chance of winning."""
        return round(100 * score / self.even_chance)

    def chances(self, score: Score) -> Chances:
        win, loss = (
            round(500 + 500 * math.tanh((lead - self.even_chance) / self.spread / 2))
            for lead in (score, -score)
        )
        return win, 1000 - win - loss, loss


def knot_weights(pieces: int) -> list[float]:
    """Each knot's share in the parameters for that many pieces."""
    pieces, step = max(KNOTS[0], min(pieces, KNOTS[-1])), KNOTS[1] - KNOTS[0]
    return [max(1 - abs(pieces - knot) / step, 0.0) for knot in KNOTS]


@dataclass(frozen=True)
class OutcomeModel:
    even_chances: Sequence[float]
    spreads: Sequence[float]

    def scale(self, pieces: int) -> Scale:
        even_chance, spread = (
            sum(weight * value for weight, value in zip(knot_weights(pieces), values, strict=True))
            for values in (self.even_chances, self.spreads)
        )
        return Scale(even_chance, spread)


def read_outcomes(path: Path) -> OutcomeModel:
    content = json.loads(path.read_bytes())
    Format.CHANCES.check(content["version"], path)
    return OutcomeModel(content["even_chances"], content["spreads"])
