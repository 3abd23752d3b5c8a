from search.layout import EXACT, LOWER, MATE
from search.results import Finding
from search.voting import elect


def winner(*ballots):
    """Each is a move, its score and its depth, and perhaps a bound."""
    findings = [Finding((b[0],), b[1], (*b, EXACT)[3], b[2], b[2]) for b in ballots]
    return findings.index(elect(findings))


def test_two_threads_outvote_one_that_scores_a_little_higher():
    assert winner((1, 25, 20), (2, 20, 19), (2, 20, 20)) == 2


def test_a_discovery_outweighs_a_majority_but_not_while_it_is_only_a_bound():
    assert winner((1, 20, 20), (1, 20, 20), (2, 150, 19)) == 2
    assert winner((1, 20, 20), (1, 20, 20), (2, 150, 19, LOWER)) == 0


def test_the_fastest_mate_wins_and_a_move_that_is_proven_to_lose_never_does():
    assert winner((1, MATE - 9, 30), (1, MATE - 9, 30), (2, MATE - 7, 12)) == 2
    assert winner((1, 0, 20), (1, 8 - MATE, 21), (2, -300, 15)) == 2
    assert winner((1, 8 - MATE, 20), (2, 6 - MATE, 20)) == 0
