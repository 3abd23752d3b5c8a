"""Fills a folder with shards of self-play games. Each shard is one job for the executor."""

import hashlib
import json
import time
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from itertools import count
from pathlib import Path

from bench.executor import Executor
from bitboards.records import allocate, allocate_array, raw_bytes, size_of
from engine import __version__
from engine.benchmark import EXPECTED_NODES
from engine.cli import UserError, warn, write_atomically
from engine.loader import load_kernels
from engine.progress import progress
from eval.network_file import NetworkFile
from eval.weights import read_weights
from search import core as search_core
from search.team import Team
from search.tuning import make_tuning
from training.kernels.core import load_core
from training.kernels.layout import MAX_GAME_PLIES, Game, Games, SelfPlay, Turn
from training.shards import SUFFIX, Label, Shard, ShardError, read_shard

LINEAR = "linear"
_TURNS_PER_KEPT = 4  # room for far more than are ever needed; pages that stay untouched are free


@dataclass(frozen=True, kw_only=True)
class Settings:
    nodes: int = 400
    seed: int = 1
    chess960_percent: int = 10
    played_out_percent: int = 15


@dataclass(frozen=True)
class Run:
    """Self-play with one evaluation: the linear one if there is no network."""

    settings: Settings
    network: NetworkFile | None
    shard_positions: int = 50_000

    @property
    def network_name(self) -> str:
        return self.network.name if self.network else LINEAR

    @property
    def identity(self) -> str:
        """Begins its shards' names, and seeds them, so different runs can share a folder."""
        described = json.dumps([self.network_name, asdict(self.settings)], sort_keys=True)
        return hashlib.sha256(described.encode()).hexdigest()[:12]


@dataclass(frozen=True)
class _Job:
    run: Run
    name: str
    positions: int


def _play_shard(job: _Job) -> tuple[_Job, Shard]:
    core, settings, network = load_core(), job.run.settings, job.run.network
    weights = read_weights()
    team = Team(load_kernels(search_core.KERNELS, search_core.Core), make_tuning({}), weights, 1)
    team.use_evaluation(weights, network.to_record() if network else None)
    play = allocate(SelfPlay)
    play.soft_nodes, play.chess960_percent = settings.nodes, settings.chess960_percent
    play.played_out_percent = settings.played_out_percent
    play.dice.state = int.from_bytes(hashlib.sha256(job.name.encode()).digest()[:7])

    room, games, kept = _TURNS_PER_KEPT * job.positions + MAX_GAME_PLIES, Games(), 0
    games.games = starts = allocate_array(Game, room)
    games.turns = turns = allocate_array(Turn, room + MAX_GAME_PLIES)
    while kept < job.positions and games.turn_count < room:
        kept += core.play_game(play, team.leader, games)

    made_by = {**asdict(settings), "engine": __version__, "bench": EXPECTED_NODES}
    label = Label(games.count, games.turn_count, kept, job.run.network_name, made_by)
    body = bytes(raw_bytes(starts)[: games.count * size_of(Game)])
    return job, Shard(label, body + raw_bytes(turns)[: games.turn_count * size_of(Turn)])


def _positions_held(paths: list[Path]) -> int:
    held = 0
    for path in paths:
        try:
            held += read_shard(path).label.kept
        except ShardError as error:
            warn(f"skipping {path}: {error}")
    return held


def _jobs(run: Run, missing: int, taken: set[str]) -> Iterator[_Job]:
    identity = run.identity
    for name in (f"{identity}-{index:06}{SUFFIX}" for index in count()):
        if missing <= 0:
            return
        if name not in taken:
            yield _Job(run, name, min(missing, run.shard_positions))
            missing -= run.shard_positions


def play_games(run: Run, positions: int, folder: Path, executor: Executor) -> tuple[int, float]:
    """Play until `folder` holds that many positions of this run. Return its count, and the rate."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(f"cannot make the folder {folder}: {error.strerror}") from error
    existing = sorted(folder.glob(f"{run.identity}-*{SUFFIX}"))
    held = resumed = _positions_held(existing)
    if resumed:
        warn(f"resuming: {folder} holds {resumed} positions of this run")
    load_core()
    started, rate = time.perf_counter(), 0.0
    with progress("positions", positions) as report:
        jobs = _jobs(run, positions - held, {path.name for path in existing})
        for job, shard in executor.run(_play_shard, jobs):
            write_atomically(folder / job.name, shard.encode())
            held += shard.label.kept
            rate = (held - resumed) / (time.perf_counter() - started)
            report(held, f"{rate:.0f} a second")
    return held, rate
