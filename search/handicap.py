"""How a weaker player chooses: by a short search, swayed by which moves look natural.

Such a player makes a move with a chance in proportion to `policy ** focus * exp(score / sway)`.
So its errors are likely moves whose flaw it has not seen, or has not minded.
"""

import math
import random
from collections.abc import Mapping
from dataclasses import dataclass

from bitboards.layout import Key, Move
from eval.layout import Score
from search.layout import Depth

_LARGEST_BIAS = 5000


@dataclass(frozen=True)
class Handicap:
    nodes: int  # no iteration starts beyond this many, and none runs on for long
    sway: float  # in centipawns
    focus: float
    haste: float = 0.0  # the share of moves that are played without a look at any other
    seed: int = 0

    def biases(self, policy: Mapping[Move, float], key: Key) -> dict[Move, Score]:
        """What to add to each move's score, so that the highest sum is a draw from those chances.

        That takes noise of the Gumbel distribution. The favourite's bias is zero.
        """
        chance = random.Random(f"{self.seed} {key}")
        appeal = {
            move: self.focus * math.log(prior) - math.log(chance.expovariate(1))
            for move, prior in policy.items()
        }
        most = max(appeal.values())
        return {
            m: max(math.floor(self.sway * (a - most)), -_LARGEST_BIAS) for m, a in appeal.items()
        }

    def is_hasty(self, key: Key) -> bool:
        return random.Random(f"{self.seed} {key} haste").random() < self.haste

    def chances(
        self, policy: Mapping[Move, float], scores: Mapping[Move, Score]
    ) -> dict[Move, float]:
        """Among the moves that it has given `scores`."""
        best = max(scores.values())
        weights = {
            m: policy[m] ** self.focus * math.exp((s - best) / self.sway) for m, s in scores.items()
        }
        return {move: weight / sum(weights.values()) for move, weight in weights.items()}


@dataclass(frozen=True)
class Opponent:
    """The model of a player, for practical play."""

    play: Handicap
    foresight: Depth  # how far it looks beyond a move of its own
    hope: Score  # what its errors to come are worth to us, with all the pieces on the board
