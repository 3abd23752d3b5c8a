import json
import random
import shutil
import subprocess
import sys
import time
from dataclasses import replace
from itertools import chain

import chess
import pytest

from bitboards.convert import decode_move
from bitboards.records import first, size_of
from eval.network_file import SHIPPED_NETWORK, read_network
from tests.support import KINGSNAKE, assert_refused, kingsnake, resealed
from tests.training.boards import board_of
from training.dataset import Dataset, make_buffer
from training.kernels.core import load_core
from training.kernels.layout import UNPLAYABLE, Sample
from training.shards import ShardError, decode_shard, find_shards, read_shard

SMALL = "selfplay", "--positions", 12_000, "--shard-positions", 1000, "--nodes", 100


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.shard")}


def test_games_are_legal_varied_compact_and_labelled(games):
    path = find_shards([games])[0]
    shard = read_shard(path)
    record, starts, mates = shard.to_record(), set(), 0
    turns = first(record.turns, record.turn_count)
    for game in first(record.games, record.count):
        board = board_of(game.men, game.side)
        board.castling_rights = game.castling_files[0] | game.castling_files[1] << 56
        board.ep_square = game.en_passant if game.en_passant < 64 else None
        starts.add(board.fen())
        for _ in range(game.length):
            board.push_uci(decode_move(next(turns).move, True).uci())
        if board.is_checkmate():
            mates += 1
            assert game.result == (0 if board.turn == chess.WHITE else 2)
    assert (len(starts), mates > 0) == (record.count, True)
    rook_files = {game.castling_files[0] for game in first(record.games, record.count)}
    assert {files & ~0b1000_0001 != 0 for files in rook_files} == {False, True}  # some Chess960
    assert path.stat().st_size < 4.5 * shard.label.turns
    assert shard.label.network == read_network(SHIPPED_NETWORK).name
    assert shard.label.settings["nodes"] == 60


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
    assert len(contents(resumed).items() & contents(whole).items()) >= 11  # the last may be shorter


def test_a_damaged_shard_is_named_and_skipped(games, tmp_path, capsys):
    paths = find_shards([shutil.copytree(games, tmp_path / "copy")])
    paths[0].write_bytes(paths[0].read_bytes()[:-9])
    assert set(Dataset(paths, 8).sizes) == set(paths[1:])
    assert paths[0].name in capsys.readouterr().err


@pytest.mark.skipif(sys.platform == "win32", reason="it uses a POSIX limit on file size")
def test_a_full_disk_stops_it_cleanly(games, tmp_path):
    import resource

    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    assert_refused(kingsnake(*SMALL, "--out", tmp_path, preexec_fn=fill_disk), "cannot write")
    assert not list(tmp_path.iterdir())


def test_any_bytes_are_refused_or_replayed_safely(games):
    shard, chance = read_shard(find_shards([games])[0]), random.Random(1)
    samples, counts = make_buffer(shard.label.kept), set()
    for _ in range(400):
        body, content = bytearray(shard.body), bytearray(shard.encode())
        body[chance.randrange(chance.choice([999, len(body)]))] = chance.randrange(256)
        samples.count = 0
        counts.add(load_core().add_samples(samples, replace(shard, body=body).to_record(), False))
        content[chance.randrange(300)] ^= chance.randrange(1, 256)
        with pytest.raises(ShardError):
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
        except ShardError as error:
            causes.add(str(error).partition(":")[0])
    assert causes == {"its label is unreadable", "its label does not describe its content"}


def test_rounds_fit_the_buffer_and_cover_every_shard(games):
    data = Dataset(find_shards([games]), 3)
    rounds = data.rounds("seed")
    assert (len(rounds) > 1, sorted(chain(*rounds))) == (True, find_shards([games]))
    assert all(data.load(paths, "").capacity * size_of(Sample) <= 3 << 20 for paths in rounds)
    assert (
        sum(data.load(paths, "").count for paths in rounds) + data.validation.count
        == data.positions
    )
