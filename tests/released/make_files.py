"""Wrote `0.1.0.tar.xz`, which holds one small file of each format, and runs that were cut short.

Only an install of the release itself (commit 8e33ad1) may run this: it reaches into its internals
to stop each run at a known point. The archive is never written again.
"""

import os
import shutil
import sys
import tarfile
from pathlib import Path

from uci_main import main

FOLDER = Path("/tmp/kingsnake-released")  # a lineage's matches know their networks by path
GENERATION = "--positions 300 --nodes 50 --epochs 2 --games 4 --match-nodes 100 --workers 1"
COMMANDS = {
    "selfplay": "selfplay --positions 600 --shard-positions 300 --nodes 50 --seed 3 --out games",
    "linear": "train games --linear --threads 1 --out weights.json",
    "calibrate": "calibrate games --out chances.json",
    "match": "match kingsnake kingsnake --games 4 --nodes 100 --max-moves 10 --pgn match.pgn",
    "lineage": f"generation lineage --network founder.nnue --count 2 {GENERATION}",
}


def run(name, suffix=""):
    return main((COMMANDS[name] + suffix).split())


def run_to_a_checkpoint(name, suffix=""):
    from training import trainer

    def save_and_stop(*arguments, save=trainer.save_checkpoint):
        save(*arguments)
        trainer.save_checkpoint = save
        raise KeyboardInterrupt

    trainer.save_checkpoint = save_and_stop
    run(name, suffix)


def keep_games(path, count):
    games = path.read_text().split("[Event ")[: count + 1]
    path.write_text("[Event ".join(games))


def make_files(archive):
    from training.models import NetworkModel

    FOLDER.mkdir()
    os.chdir(FOLDER)
    founder = NetworkModel.random(64, 1)
    founder.values[:] = (founder.values * 8).round() / 8  # few distinct values compress well
    Path("founder.nnue").write_bytes(founder.encode())
    for name in "selfplay", "linear", "calibrate", "match":
        run(name)
    keep_games(Path("match.pgn"), 3)
    run_to_a_checkpoint("linear", ".half")
    run("lineage", " --count 1")
    shutil.copytree("lineage", "lineage-in-match")
    Path("lineage-in-match/generation-001/generation.json").unlink()
    keep_games(Path("lineage-in-match/generation-001/match.pgn"), 3)
    run_to_a_checkpoint("lineage")
    shutil.copytree("lineage", "finished")
    main(COMMANDS["lineage"].replace("lineage", "finished").split())
    Path("finished/generation-002/candidate.nnue").rename("finished.nnue")
    shutil.rmtree("finished")
    for picture in FOLDER.rglob("*.png"):
        picture.unlink()
    with tarfile.open(archive, "w:xz") as tar:
        tar.add(".")


if __name__ == "__main__":
    make_files(Path(sys.argv[1]).absolute())
