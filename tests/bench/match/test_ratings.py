import json
import math
import random
from collections import Counter
from itertools import combinations

import pytest

from bench.match.ratings import RatingList
from bench.match.statistics import elo_of, score_of
from tests.support import assert_refused, kingsnake

TRUTH = {"a": 2000, "b": 2050, "c": 2200, "d": 2350, "e": 1800}


def simulated(chance, draw_rate):
    results = Counter()
    for first, second in combinations(TRUTH, 2):
        expected = score_of(TRUTH[first] - TRUTH[second])
        draws = draw_rate * 4 * expected * (1 - expected)
        draws = min(draws, 2 * expected, 2 - 2 * expected)
        weights = expected - draws / 2, draws, 1 - expected - draws / 2
        games = chance.choices((1.0, 0.5, 0.0), weights, k=chance.randrange(10, 100))
        results.update((first, second, points) for points in games)
    return results


@pytest.mark.parametrize("draw_rate", [0, 0.5])
def test_known_ratings_are_recovered_and_the_intervals_hold_them_as_often_as_they_claim(draw_rate):
    chance = random.Random(1)
    lists = (RatingList(simulated(chance, draw_rate)).ratings("a", 2000) for _ in range(300))
    found = [(TRUTH[r.name], r.estimate) for ratings in lists for r in ratings if r.name != "a"]
    assert abs(sum(rated.elo - true for true, rated in found) / len(found)) < 5
    assert 0.92 < sum(rated.low < true < rated.high for true, rated in found) / len(found) < 0.975


def test_two_players_differ_by_what_their_score_says():
    results = Counter({("a", "b", 1.0): 60, ("b", "a", 0.5): 30, ("b", "a", 1.0): 10})
    assert [r.estimate.elo for r in RatingList(results).ratings()] == pytest.approx(
        [elo_of(0.75) / 2, -elo_of(0.75) / 2]
    )


def test_one_sided_results_give_a_bound_and_a_note():
    results = Counter({("a", "b", 0.5): 4, ("b", "c", 0.5): 4, ("c", "loser", 1.0): 5})
    results.update({("x", "y", 0.5): 2, ("x", "a", 1.0): 3, ("top", "x", 1.0): 9})
    ratings = {rating.name: rating for rating in RatingList(results).ratings("b", 1500)}
    best, *_, worst = ratings
    assert (best, worst) == ("top", "loser")
    assert (ratings["top"].note, ratings["loser"].note) == ("won every game", "lost every game")
    assert ("one-sided" in ratings["y"].note, ratings["c"].note) == (True, None)
    assert (ratings["y"].estimate.high, ratings["loser"].estimate.low) == (math.inf, -math.inf)
    assert ratings["loser"].estimate.elo == pytest.approx(1500 + elo_of(0.5 / 6))


def test_a_single_win_is_open_on_both_its_sides():
    winner, loser = RatingList(Counter({("a", "b", 1.0): 1})).ratings()
    assert (winner.estimate.high, loser.estimate.low) == (math.inf, -math.inf)


def test_the_command_reads_anyone_s_games_and_keeps_apart_groups_that_never_met(tmp_path):
    games = [("A=1", "B\x1b", "1-0"), ("B\x1b", "A=1", "½-½"), ("C", "D", "0-1"), ("C", "?", "1-0")]
    games += [("C", "D", "*")]
    path = tmp_path / "games.pgn"
    path.write_text(
        "".join(f'[White "{w}"]\n[Black "{b}"]\n\n1. e5 {r}\n' for w, b, r in games), "utf-8"
    )
    found = json.loads(kingsnake("ratings", path, path, "--anchor", "A=1=2000", "--json").stdout)
    assert (found["games"], found["skipped"]) == (3, 2)
    players = [(p["name"], p["group"], round(p["elo"])) for p in found["players"]]
    assert players == [("A=1", 1, 2000), ("B\x1b", 1, 1809), ("D", 2, 95), ("C", 2, -95)]
    shown = kingsnake("ratings", path).stdout
    assert ("2 groups never met" in shown, "\x1b" in shown) == (True, False)
    assert_refused(kingsnake("ratings", path, "--anchor", "Z=1"), "'Z' has played no game")
