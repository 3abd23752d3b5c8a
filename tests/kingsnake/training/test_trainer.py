import json
import math
import random
from dataclasses import replace

import chess
import numpy as np
import pytest

from bitboards.layout import BISHOP
from compiler.records import first, raw_bytes
from engine import Engine
from eval.linear.weights import read_weights
from eval.nnue.network_file import read_network
from eval.outcomes import OutcomeModel, read_outcomes
from kingsnake.cli.printing import progress
from kingsnake.training.calibration import fit_outcomes
from kingsnake.training.catalogue import find_shards
from kingsnake.training.kernels.layout import BLOCK
from kingsnake.training.trainer import training
from kingsnake.training.trainer.dataset import Dataset
from kingsnake.training.trainer.descent import GradientDescent
from kingsnake.training.trainer.growth import Shape
from kingsnake.training.trainer.models import LinearModel, NetworkModel
from kingsnake.training.trainer.recipe import Recipe
from kingsnake.training.trainer.training import Training
from tests.kingsnake.training.boards import board_of
from tests.support import assert_refused, kingsnake

RECIPE = Recipe(epochs=3, batch=256, spread=400, hindsight=0, buffer_megabytes=0)
SMALL = Shape(64, 1)


@pytest.fixture(scope="module")
def games(linear_games):
    """How well a model learns must not hang on which network is shipped."""
    return linear_games


@pytest.fixture(scope="module")
def data_set(games):
    return Dataset(find_shards([games]), replace(RECIPE, buffer_megabytes=8))


@pytest.fixture
def samples(data_set):
    return data_set.load(data_set.sizes, "seed")


@pytest.mark.parametrize("kind", ["no head", "head and king buckets", "linear"])
def test_gradients_agree_with_finite_differences(samples, kind):
    model = NetworkModel.random(SMALL, 1, head_inputs=0)
    if kind == "linear":
        model = LinearModel(read_weights())
    if kind == "head and king buckets":
        model = NetworkModel(128, bytes(square % 4 for square in range(64)))
        model.values[:] = np.random.default_rng(1).normal(0, 0.06, len(model.values))
        for name in "head_weights", "head_biases", "head_outputs":
            model.split(model.values)[name][:] *= 5
    descent = GradientDescent(model, 2, Recipe(result_share=0.3))
    descent.loss(samples, 0, 40, learns=True)
    gradients = descent.gradients.sum(axis=0)
    everything = np.arange(len(gradients))
    layers = [everything] if kind == "linear" else [*model.split(everything).values()]
    if kind == "head and king buckets":  # the rows for groups, for events and for areas
        layers += np.split(model.split(everything)["head_weights"], [32 * 32, 88 * 32])
    for layer in layers:
        assert abs(gradients[layer]).max() > 0.01
        for index in layer[np.argsort(-abs(gradients[layer]))[:5]]:
            value, losses = model.values[index], []
            for step in (0.0002, -0.0002):  # a count multiplies it, and it must not cross a clip
                model.values[index] = value + step
                losses.append(descent.loss(samples, 0, 40))
            model.values[index] = value
            assert (losses[0] - losses[1]) / 0.0004 == pytest.approx(gradients[index], 0.02, 3e-4)


def test_samples_learn_the_same_in_a_row_as_one_by_one(samples):
    """In a row, most start from the sums of the sample before. Kings here change buckets often."""
    model, count = NetworkModel(128, bytes(square % 4 for square in range(64))), 2 * BLOCK + 9
    model.values[:] = np.random.default_rng(1).normal(0, 0.06, len(model.values))
    together, apart = (GradientDescent(model, 1, RECIPE) for _ in range(2))
    losses = [apart.loss(samples, index, index + 1, learns=True) for index in range(count)]
    assert together.loss(samples, 0, count, learns=True) == pytest.approx(sum(losses), 1e-5)
    assert together.gradients == pytest.approx(apart.gradients, abs=1e-4)


@pytest.mark.parametrize("stretch", [1, 8])
def test_the_shuffle_moves_whole_stretches_and_loses_no_sample(games, stretch):
    def stretches(data):
        samples = data.load(data.sizes, "seed")
        items = [bytes(raw_bytes(sample)) for sample in first(samples.items, samples.count)]
        return [tuple(items[start : start + stretch]) for start in range(0, len(items), stretch)]

    in_order, shuffled = (
        stretches(Dataset(find_shards([games]), Recipe(stretch=length)))
        for length in (10**9, stretch)
    )
    assert shuffled != in_order
    assert sorted(shuffled) == sorted(in_order)


@pytest.mark.parametrize("shape", [SMALL, Shape(128, 3)])
@pytest.mark.full
def test_a_network_learns_and_with_tactics_it_learns_more(games, data_set, tmp_path, shape):
    model, held_out = NetworkModel.random(shape, 1, head_inputs=32), data_set.validation
    untrained = GradientDescent(model, 1, RECIPE).loss(held_out, 0, held_out.count)
    summary = Training(model, find_shards([games]), RECIPE, tmp_path / "new.nnue", 2).run(progress)
    first_round, *_, last_round = summary["losses"]
    assert last_round["training"] < first_round["training"] / 2
    first_epoch = next(entry for entry in summary["losses"] if entry["epoch"] == 1)
    at_first = min(first_round["validation"], untrained / held_out.count)
    assert last_round["validation"] < first_epoch["validation"] < at_first / 2
    assert (tmp_path / "new.nnue.png").read_bytes().startswith(b"\x89PNG")
    model = NetworkModel.random(shape, 1)
    summary = Training(model, find_shards([games]), RECIPE, tmp_path / "more.nnue", 2).run(progress)
    assert summary["losses"][-1]["validation"] < last_round["validation"]


@pytest.mark.parametrize("head_inputs", [32, 96])
@pytest.mark.parametrize("shape", [SMALL, Shape(128, 3)])
def test_the_quantised_network_agrees_with_the_float_one(
    games, samples, tmp_path, shape, head_inputs
):
    model = NetworkModel.random(shape, 1, head_inputs)
    Training(model, find_shards([games]), RECIPE, tmp_path / "new.nnue", 2).run(progress)
    engine, gaps = Engine({"EvalFile": tmp_path / "new.nnue"}), []
    descent = GradientDescent(model, 1, Recipe(result_share=1))
    for index, sample in enumerate(first(samples.items, 200)):
        sample.result = 0  # which makes the loss the square of the expected result
        expected = descent.loss(samples, index, index + 1) ** 0.5
        exact = RECIPE.spread * math.log(expected / (1 - expected))
        gaps.append(abs(engine.evaluate(board_of(sample.pieces, sample.side)) - exact))
    assert (np.mean(gaps) < 8, max(gaps) < 50) == (True, True)


def test_validation_comes_from_other_games(games):
    data_set = Dataset(find_shards([games]), Recipe(keeps_combinations=False))
    samples = data_set.load(data_set.sizes, "seed")

    def openings(buffer):
        crowded = (s for s in first(buffer.items, buffer.count) if s.pieces.nibbles[1] >> 32)
        return {(bytes(raw_bytes(sample.pieces)), sample.side) for sample in crowded}

    assert data_set.validation.count + samples.count == data_set.positions
    assert openings(data_set.validation)
    assert not openings(data_set.validation) & openings(samples)


@pytest.mark.parametrize(("last_round", "inputs"), [((1, 2), 0), ((2, 1), 32), ((2, 2), 96)])
@pytest.mark.full
def test_interrupted_training_resumes_with_its_own_settings_to_the_same_network(
    games, tmp_path, monkeypatch, last_round, inputs
):
    def train(name):
        model = NetworkModel.random(Shape(128, 2), 1, inputs)
        recipe = replace(RECIPE, settling_share=0.3)
        Training(model, find_shards([games]), recipe, tmp_path / name, 2).run(progress)
        return read_network(tmp_path / name)

    def save_and_stop(path, journal, descent, save=training.save_checkpoint):
        save(path, journal, descent)
        if (journal.epoch, journal.round) == last_round:
            raise KeyboardInterrupt

    whole, command = train("whole"), ("train", games, "--threads", 2, "--out", tmp_path / "resumed")
    monkeypatch.setattr(training, "save_checkpoint", save_and_stop)
    with pytest.raises(KeyboardInterrupt):
        train("resumed")
    for flags in ("--epochs", 4), ("--width", 64), ("--linear",), ("--from", tmp_path / "whole"):
        assert_refused(kingsnake(*command, *flags), "delete it")
    assert "resuming" in kingsnake(*command, "--epochs", 3).stderr
    assert (read_network(tmp_path / "resumed"), whole.head_inputs) == (whole, inputs)


def test_the_schedule_still_ends_with_the_last_epoch_when_games_have_gone(games, tmp_path):
    def train(shards, on_checkpoint):
        run = Training(NetworkModel(64), shards, RECIPE, tmp_path / "out", 1)
        return run.run(progress, on_checkpoint)

    def stop():
        raise KeyboardInterrupt

    shards = find_shards([games])
    for _ in range(2):
        with pytest.raises(KeyboardInterrupt):
            train(shards, stop)
    assert train(shards[::2], lambda: None)["losses"][-1]["epoch"] == RECIPE.epochs


@pytest.mark.parametrize("factorised", [False, True])
def test_a_bucket_that_no_king_visits_learns_only_if_factorised(samples, factorised):
    layout = bytes(2 * (square % 8 == 7) for square in range(64))  # kings are seen on files a to d
    model = NetworkModel(128, layout)
    model.values[:] = np.random.default_rng(1).normal(0, 0.06, len(model.values))
    before = model.in_file_order(model.values)
    GradientDescent(model, 2, Recipe(factorised=factorised, weight_decay=0, smoothing=0)).learn(
        samples, 0, 999, 0.01
    )
    visited, *others = model.split(model.in_file_order(model.values) - before)[
        "hidden_weights"
    ].reshape(3, -1)
    assert abs(visited).max() == pytest.approx(0.01 * (1 + factorised), rel=0.01)
    for unvisited in others:
        assert unvisited == pytest.approx(visited / 2 * factorised, abs=1e-6)


@pytest.mark.parametrize("threads", [1, 5])
def test_smoothing_draws_each_pieces_weights_toward_those_of_its_neighbours(samples, threads):
    """Without output weights, the first layer has no gradient."""
    model = NetworkModel.random(Shape(128, 2), 1)
    model.split(model.values)["output_weights"][:] = 0

    def by_square():
        return model.split(model.in_file_order(model.values))["hidden_weights"].reshape(24, 64, 128)

    before, recipe = by_square(), Recipe(smoothing=1, weight_decay=0, factorised=False)
    GradientDescent(model, threads, recipe).learn(samples, 0, 99, 1e-4)
    for piece, (old, new) in enumerate(zip(before, by_square(), strict=True)):
        steps = 2 if piece % 12 // 2 == BISHOP else 1
        for square in chess.SQUARES:
            around = chess.SquareSet(chess.BB_KING_ATTACKS[square])
            near = [n for n in around if chess.square_manhattan_distance(n, square) == steps]
            pull = 1e-4 * (old[near] - old[square]).sum(axis=0)
            assert abs(new[square] - old[square] - pull).max() < 1e-6


@pytest.mark.full
def test_the_commands_fit_from_a_network_the_linear_weights_and_the_chances(games, tmp_path):
    start, out = tmp_path / "start.nnue", tmp_path / "out.nnue"
    start.write_bytes(NetworkModel.random(Shape(128, 1), 1).encode())
    kingsnake("train", games, "--from", start, "--rate", 0, "--epochs", 1, "--out", out)
    assert read_network(out) == read_network(start)
    flags = "--linear", "--batch", 256, "--out", tmp_path / "linear", "--json"
    losses = json.loads(kingsnake("train", games, *flags).stdout)["losses"]
    assert losses[-1]["training"] < losses[0]["training"]
    assert 50 < read_weights(tmp_path / "linear").endgame[0] < 300
    kingsnake("calibrate", games, "--out", tmp_path / "chances")
    assert 10 < read_outcomes(tmp_path / "chances").scale(24).even_chance < 400
    assert_refused(kingsnake("train", tmp_path, "--out", out), "no games")


def test_calibration_recovers_the_model_behind_simulated_games():
    truth, chance, positions = (
        OutcomeModel([300, 150, 120, 90], [90, 60, 70, 80]),
        random.Random(1),
        {},
    )
    for _ in range(500):
        pieces, score = chance.randrange(4, 33), chance.randrange(-500, 500)
        for result, count in zip((2, 1, 0), truth.scale(pieces).chances(score), strict=True):
            positions[pieces, score, result] = count
    fitted = fit_outcomes(positions)
    assert fitted.even_chances == pytest.approx(truth.even_chances, rel=0.03)
    assert fitted.spreads == pytest.approx(truth.spreads, rel=0.05)
