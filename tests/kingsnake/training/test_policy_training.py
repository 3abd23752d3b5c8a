import json
import math

import chess
import numpy as np
import pytest

from bitboards.convert import decode_move
from engine import Engine
from eval.nnue.network_file import SHIPPED_NETWORK
from eval.policy.layout import HIDDEN_ROWS, ORIGINS, WIDTH
from eval.policy.policy_file import SHIPPED_POLICY, read_policy
from kingsnake.training.catalogue import find_shards
from kingsnake.training.trainer.dataset import Dataset
from kingsnake.training.trainer.descent import GradientDescent
from kingsnake.training.trainer.models import PolicyModel
from kingsnake.training.trainer.recipe import Recipe
from tests.kingsnake.training.boards import board_of
from tests.support import assert_refused, kingsnake


@pytest.fixture(scope="module")
def held_out(games):
    return Dataset(find_shards([games]), Recipe(), is_for_policy=True).validation


def test_gradients_agree_with_finite_differences(held_out):
    model = PolicyModel(1)
    descent = GradientDescent(model, 2, Recipe())
    descent.loss(held_out, 0, 40, learns=True)
    gradients = descent.gradients.sum(axis=0)
    for layer in np.split(np.arange(len(gradients)), [ORIGINS * WIDTH, HIDDEN_ROWS * WIDTH]):
        for index in layer[np.argsort(-abs(gradients[layer]))[:5]]:
            value, losses = model.values[index], []
            for step in (0.004, -0.004):
                model.values[index] = value + step
                losses.append(descent.loss(held_out, 0, 40))
            model.values[index] = value
            assert (losses[0] - losses[1]) / 0.008 == pytest.approx(gradients[index], 0.05, 5e-3)


def test_the_engine_plays_the_policy_that_the_trainer_reports(games, held_out, tmp_path):
    out, flags = tmp_path / "new.policy", ("--epochs", 1, "--batch", 512, "--rate", 0.004, "--json")
    done = kingsnake("train", games, "--policy", "--out", out, *flags)
    summary, engine, losses, hits = json.loads(done.stdout), Engine({"PolicyFile": out}), [], 0
    for sample in (held_out.choices[index] for index in range(held_out.count)):
        board = board_of(sample.pieces, sample.side)
        board.chess960 = True
        board.castling_rights = sample.castling_files[0] | sample.castling_files[1] << 56
        board.ep_square = sample.en_passant if sample.en_passant in chess.SQUARES else None
        chances, played = engine.policy(board), decode_move(sample.move, True)
        losses.append(-math.log(chances[played]))
        hits += played == next(iter(chances))
    assert np.mean(losses) == pytest.approx(summary["losses"][-1]["validation"], abs=0.03)
    assert hits / len(losses) == pytest.approx(summary["first_choice"], abs=0.02)
    assert summary["first_choice"] > 0.2


@pytest.mark.full
def test_training_goes_on_from_a_policy_file(games, tmp_path):
    assert PolicyModel.from_policy(read_policy(SHIPPED_POLICY)).encode() == (
        SHIPPED_POLICY.read_bytes()
    )
    command = "train", games, "--policy", "--epochs", 1, "--rate", 1e-5, "--out", tmp_path / "new"
    done = kingsnake(*command, "--json", "--from", SHIPPED_POLICY)
    assert json.loads(done.stdout)["first_choice"] > 0.3
    assert_refused(kingsnake(*command, "--from", SHIPPED_NETWORK), "not a Kingsnake policy")


def test_weight_decay_shrinks_a_policy(held_out):
    def size_after_a_step(weight_decay):
        descent = GradientDescent(PolicyModel(1), 1, Recipe(weight_decay=weight_decay))
        descent.learn(held_out, 0, 40, rate=0.01)
        return np.linalg.norm(descent.model.values)

    assert size_after_a_step(1) / size_after_a_step(0) == pytest.approx(0.99, abs=0.002)


def test_a_policy_has_no_shape_to_choose_and_replaces_no_network(games, tmp_path):
    out = tmp_path / "mine"
    assert_refused(kingsnake("train", games, "--policy", "--width", 64, "--out", out), "excludes")
    out.write_bytes(b"KSNKNNUE")
    assert_refused(kingsnake("train", games, "--policy", "--out", out), "is not a policy")
