import json
import math
import random
from dataclasses import asdict

import numpy as np
import pytest

from bitboards.records import first, raw_bytes
from engine import Engine
from engine.cli import UserError
from eval.network_file import SHIPPED_NETWORK, read_network
from eval.outcomes import OutcomeModel, read_outcomes
from eval.weights import read_weights
from tests.support import assert_refused, kingsnake
from tests.training.boards import board_of
from training import trainer
from training.calibration import fit_outcomes
from training.checkpoints import Journal, restore_checkpoint, save_checkpoint
from training.dataset import Aim, Dataset
from training.descent import Descent
from training.models import LinearModel, NetworkModel
from training.shards import find_shards
from training.trainer import Recipe, Training

RECIPE = Recipe(epochs=3, batch=256, buffer_megabytes=0)


@pytest.fixture(scope="module")
def data_set(games):
    return Dataset(find_shards([games]), 8, Aim(RECIPE.spread, RECIPE.hindsight))


@pytest.fixture
def samples(data_set):
    return data_set.load(data_set.sizes, "seed")


@pytest.mark.parametrize("kind", ["network", "king buckets", "linear"])
def test_gradients_agree_with_finite_differences(samples, kind):
    model = LinearModel(read_weights()) if kind == "linear" else NetworkModel.random(64, 1)
    if kind == "king buckets":
        model = NetworkModel(64, bytes(square % 4 for square in range(64)))
        model.values[:] = np.random.default_rng(1).normal(0, 0.06, len(model.values))
    descent = Descent(model, 2, 0.3)
    descent.loss(samples, 0, 40, learns=True)
    gradients = descent.gradients.sum(axis=0)
    everything = np.arange(len(gradients))
    for layer in [everything] if kind == "linear" else model.split(everything).values():
        for index in layer[np.argsort(-abs(gradients[layer]))[:5]]:
            value, losses = model.values[index], []
            for step in (0.002, -0.002):
                model.values[index] = value + step
                losses.append(descent.loss(samples, 0, 40))
            model.values[index] = value
            assert (losses[0] - losses[1]) / 0.004 == pytest.approx(gradients[index], 0.02, 3e-4)


def test_the_quantised_network_agrees_with_the_float_one(games, data_set, samples, tmp_path):
    model, held_out = NetworkModel.random(64, 1), data_set.validation
    untrained = Descent(model, 1, RECIPE.result_share).loss(held_out, 0, held_out.count)
    summary = Training(model, [games], RECIPE, tmp_path / "new.nnue", 2).run()
    first_round, *_, last_round = summary["losses"]
    assert last_round["training"] < first_round["training"] / 2
    assert last_round["validation"] < first_round["validation"] < untrained / held_out.count
    assert (tmp_path / "new.nnue.png").read_bytes().startswith(b"\x89PNG")
    engine, descent, gaps = Engine({"EvalFile": tmp_path / "new.nnue"}), Descent(model, 1, 1.0), []
    for index, sample in enumerate(first(samples.items, 200)):
        sample.result = 0  # which makes the loss the square of the expected result
        expected = descent.loss(samples, index, index + 1) ** 0.5
        exact = RECIPE.spread * math.log(expected / (1 - expected))
        gaps.append(abs(engine.evaluate(board_of(sample.men, sample.side)) - exact))
    assert (np.mean(gaps) < 15, max(gaps) < 70) == (True, True)


def test_validation_comes_from_other_games(data_set, samples):
    def openings(buffer):
        crowded = (s for s in first(buffer.items, buffer.count) if s.men.pieces[1] >> 32)
        return {(bytes(raw_bytes(sample.men)), sample.side) for sample in crowded}

    assert data_set.validation.count + samples.count == data_set.positions
    assert openings(data_set.validation)
    assert not openings(data_set.validation) & openings(samples)


def test_interrupted_training_resumes_to_the_same_network(games, tmp_path, monkeypatch):
    def train(name):
        Training(NetworkModel.random(64, 1), [games], RECIPE, tmp_path / name, 2).run()
        return read_network(tmp_path / name)

    def save_and_stop(path, journal, descent, save=trainer.save_checkpoint):
        save(path, journal, descent)
        if (journal.epoch, journal.round) == (1, 2):
            raise KeyboardInterrupt

    whole = train("whole")
    monkeypatch.setattr(trainer, "save_checkpoint", save_and_stop)
    with pytest.raises(KeyboardInterrupt):
        train("resumed")
    assert_refused(kingsnake("train", games, "--out", tmp_path / "resumed"), "delete it")
    assert train("resumed") == whole  # starting afresh would be interrupted again


def test_a_checkpoint_that_states_no_aim_resumes_with_the_default_one_only(tmp_path):
    path, descent = tmp_path / "checkpoint", Descent(NetworkModel(64), 1, 0)
    save_checkpoint(path, Journal({"epochs": 8}, [], epoch=3), descent)
    assert restore_checkpoint(path, asdict(Recipe()), descent).epoch == 3
    with pytest.raises(UserError, match="spread 400"):
        restore_checkpoint(path, asdict(Recipe(spread=200)), descent)


def test_the_commands_fit_from_a_network_the_linear_weights_and_the_chances(games, tmp_path):
    start, out = tmp_path / "start.nnue", tmp_path / "out"
    start.write_bytes(NetworkModel.random(128, 1).encode())
    kingsnake("train", games, "--from", start, "--rate", 0, "--epochs", 1, "--out", out)
    assert read_network(out) == read_network(start)
    done = kingsnake("train", games, "--linear", "--batch", 256, "--out", out, "--json")
    losses = json.loads(done.stdout)["losses"]
    assert losses[-1]["training"] < losses[0]["training"]
    assert 50 < read_weights(out).endgame[0] < 300
    kingsnake("calibrate", games, "--out", out)
    assert 10 < read_outcomes(out).scale(24).even_chance < 400
    assert_refused(kingsnake("train", tmp_path, "--out", out), "no games")


def test_calibration_recovers_the_model_behind_simulated_games():
    truth, chance, positions = (
        OutcomeModel([300, 150, 120, 90], [90, 60, 70, 80]),
        random.Random(1),
        {},
    )
    for _ in range(500):
        men, score = chance.randrange(4, 33), chance.randrange(-500, 500)
        for result, count in zip((2, 1, 0), truth.scale(men).chances(score), strict=True):
            positions[men, score, result] = count
    fitted = fit_outcomes(positions)
    assert fitted.even_chances == pytest.approx(truth.even_chances, rel=0.03)
    assert fitted.spreads == pytest.approx(truth.spreads, rel=0.05)


def test_a_generation_promotes_only_a_winner_and_resumes_at_its_match(games, tmp_path):
    def generation(folder, founder):
        sizes = "--positions", 30_000, "--nodes", 60, "--width", 64, "--batch", 128, "--rate", 0.005
        flags = *sizes, "--games", 12, "--match-nodes", 300, "--network", founder, "--json"
        return json.loads(kingsnake("generation", folder, *flags).stdout)

    assert [record["promoted"] for record in generation(tmp_path / "a", "linear")] == [False]
    assert not (tmp_path / "a" / "best.nnue").exists()

    blind, home = tmp_path / "blind.nnue", tmp_path / "b" / "generation-001"
    blind.write_bytes(NetworkModel(64).encode())
    home.mkdir(parents=True)
    (home / "candidate.nnue").write_bytes(SHIPPED_NETWORK.read_bytes())
    assert [record["promoted"] for record in generation(tmp_path / "b", blind)] == [True]
    assert read_network(tmp_path / "b" / "best.nnue") == read_network(SHIPPED_NETWORK)
    assert not (home / "games").exists()
    assert len(generation(tmp_path / "b", blind)) == 1  # it is complete, so nothing is added

    (home / "generation.json").unlink()
    refused = kingsnake("generation", tmp_path / "b", "--positions", 9, "--network", blind)
    assert_refused(refused, "best.nnue is not the --network")
    (tmp_path / "b" / "best.nnue").unlink()
    (home / "candidate.nnue").write_bytes(blind.read_bytes())  # the won games were not its own
    assert [record["promoted"] for record in generation(tmp_path / "b", blind)] == [False]
