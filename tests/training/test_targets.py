"""What the trainer aims at."""

import math

import pytest

from bitboards.records import first
from training.dataset import Aim, make_buffer
from training.kernels.core import load_core
from training.kernels.layout import CERTAIN, WIN
from training.shards import find_shards, read_shard


def expected_result(score):
    return (1 + math.tanh(score / 400)) / 2


def samples_of(games, hindsight):
    shard = read_shard(find_shards([games])[0])
    record, samples = shard.to_record(), make_buffer(shard.label.kept, Aim(200, hindsight))
    record.count = 20
    assert load_core().add_samples(samples, record, False) > 200
    return record, samples


def test_without_hindsight_the_outlook_is_the_score(games):
    _, samples = samples_of(games, 0.0)
    for sample in first(samples.items, samples.count):
        assert sample.outlook / CERTAIN == pytest.approx(expected_result(sample.score), abs=1e-4)


def test_with_full_hindsight_the_outlook_is_the_result(games):
    _, samples = samples_of(games, 1.0)
    for sample in first(samples.items, samples.count):
        assert sample.outlook / CERTAIN == pytest.approx(sample.result / WIN, abs=1e-4)


def test_later_scores_count_for_less_with_each_ply(games):
    record, samples = samples_of(games, 0.5)
    record.count = 1
    for held_out in False, True:  # the game is replayed for one or the other
        load_core().add_samples(samples, record, held_out)
    scores = [turn.score * (-1) ** ply for ply, turn in enumerate(first(record.turns, 14))]
    blend = sum(expected_result(score) / 2 ** (ply + 1) for ply, score in enumerate(scores))
    assert samples.outlooks[0] / CERTAIN == pytest.approx(blend, abs=2e-4)
