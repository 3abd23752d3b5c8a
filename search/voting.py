"""Threads vote on the move: one that several have found is less likely to be a fluke."""

from collections import Counter
from collections.abc import Sequence

from bitboards.layout import Move
from search.layout import DECISIVE, EXACT
from search.results import Finding

_LEAST_VOTE = 10  # centipawns


def elect(findings: Sequence[Finding]) -> Finding:
    """A vote weighs more with depth, and with score. A proven result needs no majority."""
    ballots = [found for found in findings if found.bound == EXACT or found is findings[0]]
    if proofs := [found for found in ballots if found.score >= DECISIVE]:
        return max(proofs, key=lambda found: found.score)
    lost = {found.moves[0] for found in ballots if found.score <= -DECISIVE}
    ballots = [found for found in ballots if found.moves[0] not in lost]
    if not ballots:
        return findings[0]
    lowest, votes = min(found.score for found in ballots), Counter[Move]()
    for found in ballots:
        votes[found.moves[0]] += (found.score - lowest + _LEAST_VOTE) * found.depth
    return max(ballots, key=lambda found: (votes[found.moves[0]], found.depth))
