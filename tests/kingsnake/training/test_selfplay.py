import json
import math
import random
import shutil
import subprocess
import sys
import time
from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import chain

import chess
import chess.syzygy
import pytest

from compiler.records import first, raw_bytes, size_of
from eval.nnue.network_file import SHIPPED_NETWORK, read_network
from eval.versions import FormatError
from kingsnake.training import runs, selfplay
from kingsnake.training.catalogue import count_positions, find_shards
from kingsnake.training.kernels import choosing
from kingsnake.training.kernels.core import load_training_core
from kingsnake.training.kernels.layout import CERTAIN, UNPLAYABLE, Sample, StoredMove
from kingsnake.training.runs import Settings, find_run
from kingsnake.training.shards import decode_shard, read_shard
from kingsnake.training.trainer.dataset import Dataset, make_buffer
from kingsnake.training.trainer.models import NetworkModel
from kingsnake.training.trainer.recipe import Recipe
from search.alphabeta.layout import Variation
from search.layout import MATE
from tests.kingsnake.training.boards import board_of, games_of
from tests.support import KINGSNAKE, assert_refused, kingsnake, replay, resealed

INITIAL = chess.STARTING_BOARD_FEN
SMALL = "selfplay", "--positions", 12_000, "--shard-positions", 1000, "--nodes", 100


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.shard")}


def played(folder, *flags):
    sizes = "--positions", 4000, "--nodes", 60, "--workers", 1
    done = kingsnake("selfplay", *sizes, *flags, "--out", folder)
    assert done.returncode == 0, done.stderr
    return list(games_of(read_shard(find_shards([folder])[0])))


def only(start):
    shares = ("--endings", "--unequal", "--odds", "--initial")
    return [word for share in shares for word in (share, 100 * (share == start))]


def test_games_are_legal_varied_compact_and_labelled(games):
    path = find_shards([games])[0]
    shard = read_shard(path)
    boards, mates = [], 0
    for board, _, result in games_of(shard):
        boards.append(board)
        if board.is_checkmate():
            mates += 1
            assert result == (0 if board.turn == chess.WHITE else 2)
    starts = [board.root() for board in boards if board.root().board_fen() != INITIAL]
    assert (len({start.fen() for start in starts}), mates > 0) == (len(starts), True)
    rook_files = {start.castling_rights & chess.BB_RANK_1 for start in starts}
    assert {files & ~0b1000_0001 != 0 for files in rook_files} == {False, True}  # some Chess960
    assert path.stat().st_size < 4.5 * shard.label.turns
    assert shard.label.network == read_network(SHIPPED_NETWORK).name
    assert (shard.label.settings["nodes"], shard.label.fade_plies) == (60, 0)

    usual, pieces = Settings(), [len(board.root().piece_map()) for board in boards]
    shares = (len(boards) - len(starts), sum(count <= 12 for count in pieces))
    expected = [percent / 100 for percent in (usual.initial_percent, usual.ending_percent)]
    assert [share / len(boards) for share in shares] == pytest.approx(expected, abs=0.05)


def test_a_player_keeps_no_corrections_that_would_taint_later_games(tmp_path, monkeypatch):
    run = find_run(tmp_path, {}, read_network(SHIPPED_NETWORK))
    pool = selfplay._player(run)
    monkeypatch.setattr(selfplay, "_player", lambda run: pool)
    selfplay._play_shard(selfplay._Job(run, "name", 1000))
    assert any(raw_bytes(pool.leader.histories.quiet))
    assert not any(raw_bytes(pool.leader.histories.correction))


def test_a_search_goes_on_longer_the_more_its_last_iteration_changed():
    def due(move, score):
        before, variation = StoredMove(), Variation()
        before.move, before.score = 1, 20
        variation.line.moves[0], variation.score = move, score
        return choosing._percent_due(before, variation)

    assert due(1, 20) < due(1, 30) == due(1, 10) < due(2, 30) < 100 < due(2, 300) == due(2, -MATE)


def test_games_from_the_initial_position_vary_among_sensible_moves(games, tmp_path):
    boards = [board for board, _, _ in played(tmp_path, *only("--initial"))]
    assert {board.root().fen() for board in boards} == {chess.STARTING_FEN}
    assert len({tuple(board.move_stack[:20]) for board in boards}) == len(boards) > 20
    first_moves = {board.move_stack[0].uci() for board in boards}
    assert (len(first_moves) > 2, first_moves & {"g2g4", "f2f3", "b1a3"}) == (True, set())
    assert Dataset(find_shards([tmp_path]), Recipe()).validation.count == 0


@pytest.mark.parametrize(("start", "least", "most"), [("--unequal", 18, 30), ("--odds", 27, 31)])
def test_other_games_start_with_pieces_missing(games, tmp_path, start, least, most):
    starts = [board.root() for board, _, _ in played(tmp_path, *only(start))]
    assert all(least <= len(board.piece_map()) <= most for board in starts)
    armies = [sorted(filter(str.isalpha, board.board_fen())) for board in starts]
    assert sum(army != sorted(map(str.swapcase, army)) for army in armies) > 0.8 * len(starts)


def test_every_position_within_the_tables_has_their_label(games, data, tmp_path):
    endings = played(tmp_path, *only("--endings"), "--syzygy", data / "syzygy")
    verdicts, reached = Counter(), 0
    with chess.syzygy.open_tablebase(data / "syzygy") as tables:
        for game, scores, result in endings:
            reached += len(game.piece_map()) <= 4 < len(game.root().piece_map())
            for (board, _), score in zip(replay(game), scores, strict=True):
                if len(board.piece_map()) <= 4:
                    verdict = tables.probe_wdl(board) // 2
                    assert (score == 0) if verdict == 0 else (450 < verdict * score < 2000)
                    assert result == 1 + (verdict if board.turn else -verdict)
                    verdicts[verdict] += 1
    assert (min(verdicts[verdict] for verdict in (-1, 0, 1)) > 100, reached > 3) == (True, True)

    dataset = Dataset(find_shards([tmp_path]), Recipe(spread=200, hindsight=1))
    samples = dataset.load(dataset.sizes, "")
    known = [
        s
        for s in first(samples.items, samples.count)
        if len(board_of(s.pieces, 0).piece_map()) <= 4
    ]
    assert len(known) > verdicts.total() / 2
    for sample in known:
        label = (1 + math.tanh(sample.score / 400)) / 2
        assert sample.td_target / CERTAIN == pytest.approx(label, abs=1e-4)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--syzygy", "nowhere"], "nowhere"),
        (["--syzygy", "."], "there are none"),
        (["--initial", 90], "--initial 90 add up to more than 100"),
    ],
)
def test_a_mistake_is_refused_before_anything_is_written(games, tmp_path, flags, cause):
    assert_refused(kingsnake(*SMALL, *flags, "--out", "games", cwd=tmp_path), cause)
    assert not list(tmp_path.iterdir())


def test_a_run_is_found_again_after_the_defaults_and_the_shipped_network_change(
    games, tmp_path, monkeypatch
):
    shipped, given = read_network(SHIPPED_NETWORK), {"nodes": 60, "chess960_percent": 30}
    run = find_run(games, given, shipped)
    assert find_shards([games])[0].name.startswith(run.identity)

    (tmp_path / "next.nnue").write_bytes(NetworkModel(64).encode())
    monkeypatch.setattr(runs, "SHIPPED_NETWORK", tmp_path / "next.nnue")
    monkeypatch.setattr(runs, "Settings", partial(Settings, odds_percent=40))
    upgraded = read_network(tmp_path / "next.nnue")
    assert find_run(games, given, upgraded) == replace(run, network=upgraded)
    for other in {"nodes": 60}, {**given, "seed": 2}:
        assert find_run(games, other, upgraded).identity != run.identity
    assert find_run(games, given, None).identity != run.identity


@pytest.mark.full
def test_a_killed_run_resumes_to_the_same_games(games, tmp_path):
    whole, resumed = tmp_path / "whole", tmp_path / "resumed"
    kingsnake(*SMALL, "--workers", 2, "--out", whole)
    with subprocess.Popen(
        [*KINGSNAKE, *map(str, SMALL), "--workers", "1", "--out", resumed]
    ) as run:
        while not contents(resumed):
            time.sleep(0.01)
        run.kill()
    assert len(contents(resumed)) < 12
    done = kingsnake(*SMALL, "--out", resumed, "--json")
    assert json.loads(done.stdout)["positions"] >= 12_000
    assert "/12000 positions" in done.stderr
    spoilt = min(resumed.glob("*.shard"))
    spoilt.write_bytes(spoilt.read_bytes()[:-1] + b"\x7f")
    assert spoilt.name in kingsnake(*SMALL, "--out", resumed).stderr
    assert len(contents(resumed)) == 13
    spoilt.write_bytes((whole / spoilt.name).read_bytes())
    assert len(contents(resumed).items() & contents(whole).items()) >= 11  # the last may be shorter


def test_the_same_games_count_once_wherever_they_lie(games, tmp_path):
    originals, copy = find_shards([games]), shutil.copytree(games, tmp_path / "copy")
    (copy / originals[0].name).rename(copy / "renamed.shard")
    flags = "--positions", 999, "--nodes", 60, "--chess960", 30
    kingsnake("selfplay", *flags, "--out", tmp_path / "shorter")
    assert len(find_shards([tmp_path])) == len(originals) + 1
    assert count_positions([*find_shards([tmp_path / "shorter"]), *originals]).keys() == {
        *originals
    }
    assert count_positions([*originals, *find_shards([tmp_path])]) == count_positions(originals)

    spoilt = copy / "renamed.shard"
    spoilt.write_bytes(spoilt.read_bytes()[:-1] + b"\x7f")
    assert list(count_positions([spoilt, originals[0]])) == [originals[0]]


def test_a_damaged_shard_is_named_and_skipped(games, tmp_path, caplog):
    paths = find_shards([shutil.copytree(games, tmp_path / "copy")])
    paths[0].write_bytes(paths[0].read_bytes()[:-9])
    assert set(Dataset(paths, Recipe()).sizes) == set(paths[1:])
    assert paths[0].name in caplog.text
    paths[1].write_bytes(paths[1].read_bytes()[:-1] + b"\x7f")
    dataset = Dataset(paths[1:], Recipe())
    assert (dataset.damaged, dataset.load(paths[1:2], "").count) == ({paths[1]}, 0)
    assert caplog.text.count(paths[1].name) == 1


@pytest.mark.skipif(sys.platform == "win32", reason="it uses a POSIX limit on file size")
def test_a_full_disk_stops_it_cleanly(games, tmp_path):
    import resource

    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    assert_refused(kingsnake(*SMALL, "--out", tmp_path, preexec_fn=fill_disk), "cannot write")
    assert not list(tmp_path.iterdir())


def test_any_bytes_are_refused_or_replayed_safely(games):
    shard, chance = read_shard(find_shards([games])[0]), random.Random(1)
    samples, counts = make_buffer(shard.label.kept, Recipe()), set()
    for _ in range(400):
        body, content = bytearray(shard.body), bytearray(shard.encode())
        body[chance.randrange(chance.choice([999, len(body)]))] = chance.randrange(256)
        samples.count = 0
        counts.add(
            load_training_core().add_samples(samples, replace(shard, body=body).to_record(), False)
        )
        content[chance.randrange(300)] ^= chance.randrange(1, 256)
        with pytest.raises(FormatError):
            decode_shard(bytes(content))
    assert min(counts) == UNPLAYABLE
    assert 0 < max(counts) <= shard.label.kept


def test_any_label_with_a_sound_checksum_is_refused_or_describes_the_games(games):
    shard, chance, causes = read_shard(find_shards([games])[0]), random.Random(1), set()
    for _ in range(400):
        content = bytearray(shard.encode())
        content[chance.randrange(16, 90)] = chance.choice(b'019-.e"{[ \0\xff')
        try:
            assert decode_shard(resealed(content)).body == shard.body
        except FormatError as error:
            causes.add(str(error).partition(":")[0])
    assert causes == {"its label is unreadable", "its label does not describe its content"}


@pytest.mark.parametrize("keeps_combinations", [False, True])
def test_rounds_fit_the_buffer_and_cover_every_shard(games, keeps_combinations):
    recipe = Recipe(keeps_combinations=keeps_combinations)
    whole = Dataset(find_shards([games]), recipe)
    data = Dataset(find_shards([games]), replace(recipe, buffer_megabytes=3), threads=2)
    rounds = data.rounds("seed")
    assert (len(rounds) > 1, sorted(chain(*rounds))) == (True, find_shards([games]))
    assert all(data.load(paths, "").capacity * size_of(Sample) <= 3 << 20 for paths in rounds)
    count = sum(data.load(paths, "").count for paths in rounds)
    assert count == whole.load(whole.sizes, "").count
    assert (count + data.validation.count == data.positions) != keeps_combinations
