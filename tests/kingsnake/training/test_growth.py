import numpy as np
import pytest

from engine import Engine
from engine.errors import UserError
from eval.layout import MAX_KING_BUCKETS
from eval.nnue.network_file import SHIPPED_NETWORK, read_network
from kingsnake.training.trainer.growth import Shape, grown, king_bucket_layout, shape_of
from kingsnake.training.trainer.models import NetworkModel
from tests.support import assert_refused, kingsnake, random_game, replay


def evaluations(path):
    engine = Engine({"EvalFile": path})
    return [engine.evaluate(board) for seed in range(6) for board, _ in replay(random_game(seed))]


def test_each_layout_of_king_buckets_divides_one_bucket_of_the_last():
    for count in range(2, MAX_KING_BUCKETS + 1):
        old, new = king_bucket_layout(count - 1), king_bucket_layout(count)
        assert (len(set(new)), len(set(zip(old, new, strict=True)))) == (count, count)


@pytest.mark.full
def test_growth_forgets_nothing_and_what_is_new_then_learns(games, tmp_path):
    def train(start, out, shape, rate):
        flags = "--width", shape.width, "--king-buckets", shape.king_buckets, "--rate", rate
        kingsnake("train", games, "--from", start, *flags, "--epochs", 1, "--out", tmp_path / out)
        assert shape_of(read_network(tmp_path / out)) == shape
        return tmp_path / out

    shape = Shape(shape_of(read_network(SHIPPED_NETWORK)).width + 64, 4)
    same = train(SHIPPED_NETWORK, "same", shape, 0)
    assert evaluations(same) == evaluations(SHIPPED_NETWORK)
    trained = train(same, "trained", shape, 0.003)
    network = read_network(trained)
    assert any(network.output_weights[-128:])
    bucket = len(network.hidden_weights) // 4
    assert network.hidden_weights[:bucket] != network.hidden_weights[-bucket:]
    larger = train(trained, "larger", Shape(shape.width + 128, 9), 0)
    assert evaluations(larger) == evaluations(trained) != evaluations(same)


@pytest.mark.parametrize("inputs", [0, 32])
def test_a_head_and_tactics_are_added_with_no_say_until_they_learn(games, tmp_path, inputs):
    start, same, trained = (tmp_path / name for name in ("start", "same", "trained"))
    start.write_bytes(NetworkModel.random(Shape(64, 1), 1, inputs).encode())
    for out, rate in (same, 0), (trained, 0.01):
        kingsnake("train", games, "--from", start, "--rate", rate, "--batch", 256, "--out", out)
    assert (read_network(start).head_inputs, read_network(same).head_inputs) == (inputs, 96)
    assert evaluations(same) == evaluations(start)
    assert any(read_network(trained).head_outputs)
    before, after = (np.frombuffer(read_network(n).head_weights, "<i2") for n in (same, trained))
    assert np.all((before != after).reshape(3, -1).any(axis=1))


def test_a_network_can_neither_shrink_nor_divide_foreign_buckets(games, tmp_path):
    done = kingsnake(
        "train", games, "--from", SHIPPED_NETWORK, "--width", 64, "--out", tmp_path / "n"
    )
    assert_refused(done, "cannot shrink to 64 wide")
    foreign = tmp_path / "foreign.nnue"
    foreign.write_bytes(NetworkModel(64, bytes(square % 2 for square in range(64))).encode())
    assert grown(read_network(foreign), Shape(128, 2), 1).king_buckets[:2] == b"\0\1"
    with pytest.raises(UserError, match="do not divide"):
        grown(read_network(foreign), Shape(64, 4), 1)
