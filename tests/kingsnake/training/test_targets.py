"""What the trainer aims at."""

import math
from collections import Counter
from dataclasses import replace

import pytest

from bitboards.convert import encode_move
from compiler.records import first
from eval.exchange import see_reaches
from kingsnake.training.catalogue import find_shards
from kingsnake.training.kernels.core import load_training_core
from kingsnake.training.kernels.layout import CERTAIN, DRAWN, WIN
from kingsnake.training.shards import read_shard
from kingsnake.training.trainer.dataset import Dataset, make_buffer
from kingsnake.training.trainer.recipe import Recipe
from tests.kingsnake.training.boards import games_of
from tests.support import position_of, replay


def expected_result(score):
    return (1 + math.tanh(score / 400)) / 2


def samples_of(games, hindsight, doubt=0.0):
    shard = read_shard(find_shards([games])[0])
    record, samples = (
        shard.to_record(),
        make_buffer(shard.label.kept, Recipe(spread=200, hindsight=hindsight, doubt=doubt)),
    )
    record.count = 20
    assert load_training_core().add_samples(samples, record, False) > 200
    return record, samples


def test_without_hindsight_the_td_target_is_the_score(games):
    _, samples = samples_of(games, 0.0)
    for sample in first(samples.items, samples.count):
        assert sample.td_target / CERTAIN == pytest.approx(expected_result(sample.score), abs=1e-4)


def test_with_full_hindsight_the_td_target_is_the_result(games):
    _, samples = samples_of(games, 1.0)
    for sample in first(samples.items, samples.count):
        assert sample.td_target / CERTAIN == pytest.approx(sample.result / WIN, abs=1e-4)


def test_later_scores_count_for_less_with_each_ply(games):
    record, samples = samples_of(games, 0.5)
    record.count = 1
    for held_out in False, True:  # the game is replayed for one or the other
        load_training_core().add_samples(samples, record, held_out)
    scores = [turn.score * (-1) ** ply for ply, turn in enumerate(first(record.turns, 14))]
    blend = sum(expected_result(score) / 2 ** (ply + 1) for ply, score in enumerate(scores))
    assert samples.td_targets[0] / CERTAIN == pytest.approx(blend, abs=2e-4)


@pytest.mark.parametrize(("surprise", "heeded"), [(0.05, 1 / 1.2), (0.25, 1 / 2), (-0.25, 1 / 2)])
def test_doubt_shrinks_a_large_surprise_more_than_a_small_one(games, surprise, heeded):
    record, samples = samples_of(games, 1.0, doubt=4.0)
    record.count, record.games[0].length = 1, 1
    record.games[0].result = DRAWN
    record.turns[0].score = round(400 * math.atanh(-2 * surprise))
    for held_out in False, True:
        load_training_core().add_samples(samples, record, held_out)
    target = 0.5 - surprise + heeded * surprise
    assert samples.td_targets[0] / CERTAIN == pytest.approx(target, abs=5e-4)


def test_every_sacrifice_and_mate_is_learned_from_but_no_sound_capture(games):
    path, expected, kinds = find_shards([games])[0], Counter(), Counter()
    for game, scores, _ in games_of(read_shard(path)):
        for (board, move), score in zip(replay(game), scores, strict=True):
            is_noisy = board.is_capture(move) or bool(move.promotion)
            is_sound = is_noisy and see_reaches(position_of(board), encode_move(board, move), 0)
            if not (board.is_check() or is_sound or board.halfmove_clock >= 80):
                expected[score] += 1
                kinds.update(sacrifices=is_noisy, mates=abs(score) > 30_000)
    data = Dataset([path], Recipe())
    parts = data.load([path], ""), data.validation
    assert Counter(s.score for part in parts for s in first(part.items, part.count)) == expected
    assert min(kinds["sacrifices"], kinds["mates"]) > 10


def test_the_fade_of_older_games_is_undone_and_their_last_moves_are_left_out(games):
    shard = read_shard(find_shards([games])[0])
    older = replace(shard, label=replace(shard.label, settings={}))
    expected = []
    for game, scores, _ in games_of(shard):
        for (board, move), score in zip(replay(game), scores, strict=True):
            is_noisy = board.is_check() or board.is_capture(move) or move.promotion
            if not is_noisy and abs(score) < 30_000:
                clock = 0 if board.is_zeroing(move) else board.halfmove_clock + 1
                expected.append((board.halfmove_clock, score, int(score * 240 / (240 - clock))))

    def scores_in(shard, forgets_clock):
        recipe = Recipe(forgets_clock=forgets_clock, keeps_combinations=False)
        samples = make_buffer(shard.label.turns, recipe)
        for held_out in False, True:
            load_training_core().add_samples(samples, shard.to_record(), held_out)
        return sorted(sample.score for sample in first(samples.items, samples.count))

    assert max(expected)[0] >= 80
    assert scores_in(older, True) == sorted(undone for c, _, undone in expected if c < 80)
    assert scores_in(shard, True) == sorted(score for c, score, _ in expected if c < 80)
    assert scores_in(older, False) == sorted(score for _, score, _ in expected)
