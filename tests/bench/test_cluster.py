"""Work on a real Dask cluster on loopback, one of whose two workers is killed midway."""

import json
import os
import signal
import subprocess
import sys
import time
from functools import partial

import psutil
import pytest

from kingsnake.training.kernels.core import load_training_core
from tests.support import KINGSNAKE, PATIENCE, ROOT

pytestmark = [pytest.mark.full, pytest.mark.usefixtures("_stored_core")]


@pytest.fixture
def cluster(tmp_path):
    def dask(*arguments):
        command = [
            sys.executable,
            "-m",
            "dask",
            *arguments,
            "--host",
            "127.0.0.1",
            "--no-dashboard",
        ]
        command += ["--dashboard-address", "127.0.0.1:0"]
        environment = {**os.environ, "PYTHONPATH": str(ROOT)}
        processes.append(subprocess.Popen(command, env=environment, cwd=tmp_path, preexec_fn=heed))

    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # background jobs ignore it
    processes, details = [], tmp_path / "scheduler.json"
    try:
        dask("scheduler", "--port", "0", "--scheduler-file", details)
        wait_for(lambda: details.exists() and details.read_text().endswith("}"))
        address = json.loads(details.read_text())["address"]
        for _ in range(2):
            dask("worker", address, "--nthreads", "1", "--no-nanny")
        yield address, processes[1]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def run_and_kill_a_worker(cluster, is_midway, *arguments, end=subprocess.Popen.kill):
    address, worker = cluster
    command = [*KINGSNAKE, *map(str, arguments), "--scheduler", address, "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        wait_for(is_midway)
        assert process.poll() is None
        end(worker)
        return json.loads(process.communicate(timeout=4 * PATIENCE)[0])


def interrupt_with_its_engines(worker):
    for engine in psutil.Process(worker.pid).children():
        engine.send_signal(signal.SIGINT)
    time.sleep(1)
    worker.send_signal(signal.SIGINT)


@pytest.mark.parametrize("end", [subprocess.Popen.kill, interrupt_with_its_engines])
def test_a_match_survives(cluster, tmp_path, end):
    pgn = tmp_path / "out.pgn"
    results = run_and_kill_a_worker(
        cluster,
        lambda: pgn.exists() and pgn.read_text().count("[Event") >= 6,
        *("match", "kingsnake", "kingsnake", "--games", 20, "--nodes", 500, "--pgn", pgn),
        end=end,
    )
    assert not any(count for faults in results["audit"].values() for count in faults.values())
    assert results["total"]["pentanomial"] == [0, 0, 10, 0, 0]
    assert pgn.read_text().count("[Event") == 20


def test_self_play_survives(cluster, tmp_path):
    load_training_core()
    results = run_and_kill_a_worker(
        cluster,
        lambda: len(list(tmp_path.glob("*.shard"))) >= 4,
        *("selfplay", "--positions", 16_000, "--shard-positions", 1000, "--out", tmp_path),
    )
    assert results["positions"] >= 16_000
    assert len(list(tmp_path.glob("*.shard"))) == 16


def test_a_lineage_survives(cluster, tmp_path):
    load_training_core()
    pgn = tmp_path / "generation-001" / "match.pgn"
    (record,) = run_and_kill_a_worker(
        cluster,
        lambda: pgn.exists() and pgn.read_text().count("[Event") >= 4,
        *("generation", tmp_path, "--positions", 9000, "--games", 20, "--match-nodes", 500),
    )
    assert (record["match"]["games"], record["positions"] >= 9000) == (20, True)
    assert min(record["cpu_seconds"].values()) > 0
