import random
from dataclasses import replace

import chess
import numpy as np
import pytest
from hypothesis import given, settings

from bitboards.convert import encode_move
from bitboards.layout import NO_MOVE
from engine import Engine
from eval.evaluate import evaluate
from eval.layout import MAX_EVALUATION, MAX_HIDDEN_WEIGHT, MAX_OUTPUT_WEIGHT, MAX_WIDTH
from eval.nnue.accumulators import note_move
from eval.nnue.network_file import SHIPPED_NETWORK, NetworkFile, decode_network, read_network
from eval.versions import FormatError
from tests.eval.nnue.tactics_reference import tactics_by_definition
from tests.support import CROWDED, games, pool_at, position_of, random_game, replay, resealed

FOUR_BUCKETS = bytes(min(square // 8, 1) * 2 + square % 8 // 2 % 2 for square in range(64))


def make_network(width, king_buckets, fill, head_inputs=0):
    """`fill` gives an array of a size, within a limit."""
    inputs = 768 * (max(king_buckets) + 1)
    head = (head_inputs, MAX_HIDDEN_WEIGHT), (8, MAX_HIDDEN_WEIGHT), (8, MAX_OUTPUT_WEIGHT)
    return NetworkFile(
        width,
        king_buckets,
        fill(inputs * width, MAX_HIDDEN_WEIGHT).astype("<i2").tobytes(),
        fill(width, MAX_HIDDEN_WEIGHT).astype("<i2").tobytes(),
        fill(16 * width, MAX_OUTPUT_WEIGHT).astype("<i2").tobytes(),
        fill(8, 1000).astype("<i4").tobytes(),
        *(fill(32 * rows, limit).astype("<i2").tobytes() for rows, limit in head if head_inputs),
    )


def by_definition(network, board):
    """The network's formula, in unbounded integers."""
    weights = np.frombuffer(network.hidden_weights, "<i2").reshape(-1, 6, 2, 64, network.width)
    activations = []
    for view in (board, board.mirror()) if board.turn else (board.mirror(), board):
        if chess.square_file(view.king(chess.WHITE)) >= 4:
            view = view.transform(chess.flip_horizontal)
        rows = weights[network.king_buckets[view.king(chess.WHITE)]]
        sums = np.frombuffer(network.hidden_biases, "<i2").astype(np.int64)
        for square, piece in view.piece_map().items():
            sums += rows[piece.piece_type - 1, int(not piece.color), square]
        activations.append(np.clip(sums, 0, 255) ** 2)
    bucket = min((len(board.piece_map()) - 1) // 4, 7)

    def in_bucket(values):
        return np.frombuffer(values, "<i2").reshape(8, -1)[bucket]

    weighed = np.concatenate(activations) * in_bucket(network.output_weights)
    output = weighed.sum() + 255 * int(np.frombuffer(network.output_biases, "<i4")[bucket])
    if network.head_inputs:
        groups = np.clip(weighed.reshape(-1, 32, 2).sum(axis=(0, 2)) >> 11, -32768, 32767)
        inputs = np.concatenate([groups, tactics_by_definition(board)])[: network.head_inputs]
        sums = inputs @ np.frombuffer(network.head_weights, "<i2").reshape(-1, 32)
        sums = (sums >> 9) + in_bucket(network.head_biases)
        output += np.clip(sums, 0, 255) ** 2 @ in_bucket(network.head_outputs)
    return max(-MAX_EVALUATION, min(int(output) * 400 // (255 * 255 * 64), MAX_EVALUATION))


@pytest.fixture(scope="module", params=["shipped", "king buckets", "head", "tactics"])
def network(request):
    if request.param == "shipped":
        return read_network(SHIPPED_NETWORK)
    chance = np.random.default_rng(1)
    inputs = {"head": 32, "tactics": 96}.get(request.param, 0)
    return make_network(192, FOUR_BUCKETS, lambda size, _: chance.integers(-60, 60, size), inputs)


@settings(max_examples=25)
@given(games)
def test_incremental_evaluation_equals_the_definition(network, game):
    """Some plies go unevaluated and some are passes, as in a search."""
    pool, chance = pool_at(game.root(), network.to_record()), random.Random(game.fen())
    evaluator = pool.leader.evaluator
    for ply, (board, move) in enumerate(replay(game), 1):
        before, later = position_of(board), board.copy(stack=False)
        if not board.is_check() and chance.random() < 0.1:
            later.push(chess.Move.null())
            note_move(evaluator, ply, before, position_of(later), NO_MOVE)
            assert evaluate(evaluator, position_of(later), ply) == by_definition(network, later)
            later.pop()
        later.push(move)
        note_move(evaluator, ply, before, position_of(later), encode_move(board, move))
        if chance.random() < 0.4:
            assert evaluate(evaluator, position_of(later), ply) == by_definition(network, later)


@settings(max_examples=10)
@given(games)
def test_colours_are_symmetric(game):
    engine = Engine()
    for board, _ in replay(game):
        assert engine.evaluate(board.mirror()) == engine.evaluate(board)


@pytest.mark.parametrize("fen", CROWDED)
@pytest.mark.parametrize("imbalance", [0, 1, MAX_WIDTH])
def test_the_largest_weights_on_the_fullest_boards_do_not_overflow(fen, imbalance):
    """With nearly balanced output weights, the partial sums are huge but the score is in range."""

    def fill(size, limit):
        if limit != MAX_OUTPUT_WEIGHT:
            return np.full(size, limit)
        signs = np.where(np.arange(2 * MAX_WIDTH) % 4 < 2, 1, -1)
        signs[2 : 2 + imbalance] = 1
        return limit * np.tile(signs, 8)

    network, board = make_network(MAX_WIDTH, bytes(64), fill), chess.Board(fen)
    worker = (pool := pool_at(board, decode_network(network.encode()).to_record())).leader
    score = pool.core.evaluate(worker.evaluator, worker.stack[0].position, 0)
    assert score == by_definition(network, board)


@pytest.mark.parametrize("head_weight", [MAX_HIDDEN_WEIGHT, -MAX_HIDDEN_WEIGHT])
def test_the_largest_groups_saturate_and_do_not_overflow_the_head(head_weight):
    """The groups cancel out in pairs, which leaves the head's own result."""
    signs = np.where(np.arange(32) % 2, -1, 1)
    weights = head_weight * np.outer(signs, np.arange(32) < 3)
    network = replace(
        make_network(MAX_WIDTH, bytes(64), np.full),
        output_weights=np.resize(127 * signs.repeat(2), 16 * MAX_WIDTH).astype("<i2").tobytes(),
        head_weights=weights.astype("<i2").tobytes(),
        head_biases=bytes(2 * 8 * 32),
        head_outputs=np.full(8 * 32, MAX_OUTPUT_WEIGHT, "<i2").tobytes(),
    )
    board = chess.Board()
    worker = (pool := pool_at(board, decode_network(network.encode()).to_record())).leader
    score = pool.core.evaluate(worker.evaluator, worker.stack[0].position, 0)
    assert score == by_definition(network, board) == (2405 if head_weight > 0 else 24)


@pytest.mark.parametrize("fen", CROWDED)
@pytest.mark.parametrize("sign", [1, -1])
def test_the_tactics_of_the_fullest_boards_do_not_overflow_the_head(fen, sign):
    network = replace(
        make_network(64, bytes(64), lambda size, _: np.ones(size), 96),
        head_weights=np.full(96 * 32, sign * MAX_HIDDEN_WEIGHT, "<i2").tobytes(),
    )
    worker = (pool := pool_at(board := chess.Board(fen), network.to_record())).leader
    score = pool.core.evaluate(worker.evaluator, worker.stack[0].position, 0)
    assert score == by_definition(network, board)


@pytest.mark.parametrize(("head_inputs", "version"), [(0, 1), (32, 2), (96, 3)])
def test_the_earliest_version_is_written_so_older_networks_keep_their_names(head_inputs, version):
    network = make_network(64, bytes(64), np.full, head_inputs)
    assert (network.encode()[8], decode_network(network.encode())) == (version, network)


def small(weight):
    return make_network(64, bytes(64), lambda size, limit: np.full(size, weight))


def with_head(weight, output):
    weights, outputs = np.full(32 * 32, weight, "<i2"), np.full(8 * 32, output, "<i2")
    head = {"head_weights": weights.tobytes(), "head_outputs": outputs.tobytes()}
    return replace(small(1), head_biases=bytes(outputs.nbytes), **head)


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda content: b"", "not a Kingsnake network"),
        (lambda content: content[:40], "truncated"),
        (lambda content: content[:-1], "truncated"),
        (lambda content: content + b"\0", "too long"),
        (lambda content: content[:8] + b"\x09" + content[9:], "format version 9"),
        (lambda content: content[:16] + b"\x41" + content[17:], "width"),
        (lambda content: content[:-1] + b"\x55", "checksum"),
        (lambda content: small(128).encode(), "an output weight exceeds"),
        (lambda content: content[:8] + b"\x02" + content[9:], "truncated"),
        (lambda content: with_head(505, 0).encode(), "a head weight exceeds"),
        (lambda content: with_head(0, -128).encode(), "an output weight exceeds"),
        (lambda content: small(-505).encode(), "a hidden weight exceeds"),
    ],
)
def test_a_spoilt_network_is_refused_and_the_current_one_stays(engine, tmp_path, spoil, reason):
    path, before = tmp_path / "spoilt.nnue", engine.evaluate(chess.Board())
    path.write_bytes(spoil(small(1).encode()))
    with pytest.raises(FormatError, match=reason):
        engine.configure({"EvalFile": path})
    assert (engine.evaluate(chess.Board()), engine.options["EvalFile"]) == (before, "")


@pytest.mark.parametrize(
    "pair", [(505, 0), (-505, 0), (-32768, 0), (0xD800 - 65536, 0xDC00 - 65536)]
)
def test_one_weight_out_of_range_is_found_among_the_largest_allowed(pair):
    network = make_network(64, bytes(64), lambda size, limit: np.resize([limit, -limit], size))
    assert decode_network(network.encode()) == network
    biases = network.hidden_biases[:-4] + np.array(pair, "<i2").tobytes()
    with pytest.raises(FormatError, match="a hidden weight exceeds"):
        decode_network(replace(network, hidden_biases=biases).encode())


def test_eval_file_loads_another_network_and_an_empty_one_restores_the_shipped(engine, tmp_path):
    board, path = chess.Board(), tmp_path / "my net.nnue"
    path.write_bytes(small(3).encode())
    engine.configure({"EvalFile": path})
    assert engine.evaluate(board) == by_definition(small(3), board)
    engine.configure({"EvalFile": "<empty>"})
    assert engine.evaluate(board) == by_definition(read_network(SHIPPED_NETWORK), board)


def test_naming_the_same_file_again_loads_its_new_content(engine, tmp_path):
    board, path = chess.Board(), tmp_path / "new.nnue"
    for network in small(3), small(5):
        path.write_bytes(network.encode())
        engine.configure({"EvalFile": path})
        assert engine.evaluate(board) == by_definition(network, board)


def test_any_header_with_a_sound_checksum_is_refused_or_evaluated_by_the_formula(engine, tmp_path):
    chance, path, refusals = random.Random(1), tmp_path / "odd.nnue", 0
    sound = make_network(64, FOUR_BUCKETS, lambda size, limit: np.arange(size) % 11 - 4).encode()
    for seed in range(200):
        content = bytearray(sound)
        content[chance.randrange(16, 120)] = chance.choice([0, 1, 3, 4, 16, 128, 255])
        path.write_bytes(resealed(content))
        try:
            engine.configure({"EvalFile": path})
        except FormatError:
            refusals += 1
        else:
            board = random_game(seed, 40)
            assert engine.evaluate(board) == by_definition(read_network(path), board)
    assert 0 < refusals < 200
