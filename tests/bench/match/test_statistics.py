"""The interval and the sequential test keep their promises, in simulated matches."""

import math
import random

import pytest

from bench.match.statistics import Sprt, elo_of, estimate, score_of


def pair_points(chance, elo):
    """Half points from an opening that favours White, whoever has it, with many draws."""
    score, points = score_of(elo), 0
    for bias in (lean := chance.uniform(0, 0.2)), -lean:
        random_below = chance.random()
        points += (random_below < score + bias - 0.15) + (random_below < score + bias + 0.15)
    return points


@pytest.mark.parametrize(("elo", "pairs"), [(0, 100), (80, 100), (-40, 15)])
def test_the_interval_holds_the_truth_nineteen_times_in_twenty(elo, pairs):
    chance, covered = random.Random(pairs), 0
    for _ in range(600):
        points = [pair_points(chance, elo) for _ in range(pairs)]
        found = estimate([points.count(n) for n in range(5)])
        covered += found.low <= elo <= found.high
    assert 0.925 <= covered / 600 <= 0.985


@pytest.mark.parametrize(("elo", "truth"), [(0, "H0"), (50, "H1")])
def test_the_sequential_test_errs_about_once_in_twenty(elo, truth):
    chance, sprt, wrong = random.Random(elo), Sprt(0, 50), 0
    for _ in range(200):
        counts = [0] * 5
        while not (verdict := sprt.verdict(counts)):
            for _ in range(2):
                counts[pair_points(chance, elo)] += 1
        wrong += verdict != truth
    assert 1 <= wrong <= 18


def test_known_values_and_extremes():
    assert elo_of(0.75) == pytest.approx(190.85, abs=0.01)
    all_wins, all_draws = estimate([0, 0, 0, 0, 10]), estimate([0, 0, 10, 0, 0])
    assert 0 < all_wins.low < all_wins.elo == math.inf
    assert all_draws.low < all_draws.elo == 0 < all_draws.high
