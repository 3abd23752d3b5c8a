"""Matches between networks. They are played by nodes, so the machine's load cannot sway them."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import chess

from bench.engines.players import OWN_COMMAND, Player
from bench.match.clock import Pace
from bench.match.endings import Adjudication
from bench.match.game import Conditions
from bench.match.openings import MadeUpOpenings
from bench.match.runner import Match
from engine.api import Engine, Limit
from engine.benchmark import POSITIONS
from eval.nnue.network_file import read_network
from kingsnake.training.runs import LINEAR
from kingsnake.training.trainer.growth import Shape, shape_of

_ADJUDICATION = Adjudication(resign_score=700, draw_score=10)
_LINEAR_OPTIONS = {"Use NNUE": "false"}
_TIMED_NODES = 100_000  # in each position


@dataclass(frozen=True)
class Contestant:
    """A network file, or without one the linear evaluation."""

    path: Path | None
    name: str
    shape: Shape | None = None
    head_inputs: int = 0

    @classmethod
    def of(cls, path: Path | None) -> Contestant:
        if path is None:
            return cls(path, LINEAR)
        network = read_network(path)
        return cls(path, network.name, shape_of(network), network.head_inputs)

    @property
    def options(self) -> dict[str, str]:
        return {"EvalFile": str(self.path), "Use NNUE": "true"} if self.path else _LINEAR_OPTIONS


def fair_nodes(challenger: Contestant, holder: Contestant, nodes: int) -> int:
    """How many nodes the challenger searches in the CPU time that the holder takes for `nodes`."""
    if (challenger.shape, challenger.head_inputs) == (holder.shape, holder.head_inputs):
        return nodes
    engines = [Engine(contestant.options) for contestant in (challenger, holder)]
    searched, seconds = [0, 0], [0.0, 0.0]
    for fen in POSITIONS:
        for index, engine in enumerate(engines):
            board, started = chess.Board(fen, chess960=True), time.process_time()
            searched[index] += engine.search(board, Limit(nodes=_TIMED_NODES)).nodes
            seconds[index] += time.process_time() - started
    return max(round(nodes * (searched[0] / seconds[0]) / (searched[1] / seconds[1])), 1)


def make_match(
    contestants: Sequence[Contestant], paces: Sequence[Pace], games: int, seed: int
) -> Match:
    """Players bear their networks' names, so that none is reused after its file has changed."""
    return Match(
        players=[Player(c.name, (OWN_COMMAND,), tuple(c.options.items())) for c in contestants],
        paces=paces,
        openings=MadeUpOpenings(seed, chess960=False),
        conditions=Conditions(adjudication=_ADJUDICATION),
        pairs=(games + 1) // 2,
        subjects=[contestant.name for contestant in contestants],
    )
