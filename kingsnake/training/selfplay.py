"""Fills a folder with shards of self-play games. Each shard is one job for the executor."""

import hashlib
import logging
import time
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import chess

from bench.executor import Executor
from bench.progress import Progress
from bitboards.convert import outline_of
from compiler.records import allocate, allocate_array, raw_bytes, size_of
from engine.errors import UserError
from kingsnake.outputs import write_atomically
from kingsnake.training.catalogue import count_positions, is_sound
from kingsnake.training.kernels.core import load_training_core
from kingsnake.training.kernels.layout import (
    MAX_GAME_PLIES,
    RANDOM_OPENING,
    Games,
    SelfPlay,
    StoredGame,
    StoredMove,
)
from kingsnake.training.runs import Run
from kingsnake.training.shards import SUFFIX, Label, Shard
from search.alphabeta.pool import Probing, ThreadPool
from search.core import load_core
from search.syzygy.library import Library
from search.tuning import make_tuning

_log = logging.getLogger(__name__)
_SHARDS_VERIFIED = 1000  # the latest, on resuming; of the others only the labels are read
_TURNS_PER_KEPT = 4  # room for far more than are ever needed; pages that stay untouched are free
_NODES_PER_MEGABYTE, _MOST_MEGABYTES = 1024, 16  # a small table leaves the cache to the network
_TUNING = {
    # A label is not scaled by the clock, which a network cannot see, or twice by material.
    "fifty_move_fade": 0,
    "material_scale": 0,
    # Histories last from game to game, and a tiny search cannot bring them up to date. They still
    # order moves well, but count for less than threats, and must not change a score.
    "correction_history": 0,
    "history_weight": 35,
    # Tuned for 200 nodes.
    "aspiration_window": 24,
    "quiescence_blend": 28,
    "reduction_base": 350,
    "relief_at_root": 3200,
}


@dataclass(frozen=True)
class _Job:
    run: Run
    name: str
    positions: int


def open_tables(folders: str) -> Library:
    """Labels must not depend on which machine played, so any fault is an error."""
    library = Library(load_core(), folders)
    if library.faults or not library.max_pieces:
        cause = library.faults[0].removeprefix("skipping ") if library.faults else "there are none"
        raise UserError(f"cannot use the tablebases in {folders}: {cause}")
    return library


def _player(run: Run) -> ThreadPool:
    megabytes = min(run.settings.nodes / _NODES_PER_MEGABYTE, _MOST_MEGABYTES)
    pool = ThreadPool(load_core(), make_tuning(_TUNING), megabytes)
    pool.use_evaluation(run.network.to_record() if run.network else None)
    if run.syzygy:
        pool.use_tablebases(Probing(open_tables(run.syzygy), run.settings.table_pieces))
    pool.set_game(outline_of(chess.Board()), [])
    pool.begin_search()  # which hands the tablebases to the worker
    return pool


def _play_shard(job: _Job) -> tuple[str, Shard]:
    core, settings, pool = load_training_core(), job.run.settings, _player(job.run)
    play = allocate(SelfPlay)
    play.soft_nodes, play.chess960_percent = settings.nodes, settings.chess960_percent
    play.played_out_percent, play.start = settings.played_out_percent, RANDOM_OPENING
    for start, percent in enumerate(settings.start_percents):
        play.start_percents[start] = percent
    play.rng.state = int.from_bytes(hashlib.sha256(job.name.encode()).digest()[:7])
    core.choose_start(play, pool.leader)

    room, games, kept = _TURNS_PER_KEPT * job.positions + MAX_GAME_PLIES, Games(), 0
    games.games = starts = allocate_array(StoredGame, room)
    games.turns = turns = allocate_array(StoredMove, room + MAX_GAME_PLIES)
    while kept < job.positions and games.turn_count < room:
        kept += core.play_game(play, pool.leader, games)

    label = Label(games.count, games.turn_count, kept, job.run.network_name, job.run.description)
    body = bytes(raw_bytes(starts)[: games.count * size_of(StoredGame)])
    body += raw_bytes(turns)[: games.turn_count * size_of(StoredMove)]
    return job.name, Shard(label, body)


def _jobs(run: Run, missing: int, taken: set[str]) -> Iterator[_Job]:
    for name in (f"{run.identity}-{index:06}{SUFFIX}" for index in count()):
        if missing <= 0:
            return
        if name not in taken:
            yield _Job(run, name, min(missing, run.shard_positions))
            missing -= run.shard_positions


def play_games(
    run: Run,
    positions: int,
    folder: Path,
    executor: Executor,
    progress: Progress,
    taken: Collection[str] = (),
) -> tuple[int, float]:
    """Play until `folder` holds that many positions of this run. Return its count, and the rate.

    Shards whose names are `taken` lie elsewhere, and are not played again.
    """
    existing = sorted(folder.glob(f"{run.identity}-*{SUFFIX}"))
    sound = [*existing[:-_SHARDS_VERIFIED], *filter(is_sound, existing[-_SHARDS_VERIFIED:])]
    held = resumed = sum(count_positions(sound).values())
    if resumed:
        _log.info(f"resuming: {folder} holds {resumed} positions of this run")
    load_training_core()
    started, rate = time.perf_counter(), 0.0
    with progress("positions", positions) as report:
        jobs = _jobs(run, positions - held, {*taken, *(path.name for path in existing)})
        for name, shard in executor.run(_play_shard, jobs):
            write_atomically(folder / name, shard.encode())
            held += shard.label.kept
            rate = (held - resumed) / (time.perf_counter() - started)
            report(held, f"{rate:.0f} a second")
    return held, rate
