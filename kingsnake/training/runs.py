"""A run of self-play: its settings, and how a command finds the run that it began earlier.

A run keeps the settings that it began with, whatever the defaults have since become.
"""

import contextlib
import hashlib
import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

from engine import __version__
from engine.benchmark import EXPECTED_NODES
from engine.errors import UserError
from eval.nnue.network_file import SHIPPED_NETWORK, NetworkFile, read_network
from eval.versions import FormatError
from kingsnake.training.shards import SUFFIX, Label, peek_at_shard

LINEAR = "linear"


@dataclass(frozen=True, kw_only=True)
class Settings:
    nodes: int = 200
    seed: int = 1
    chess960_percent: int = 10
    played_out_percent: int = 10
    ending_percent: int = 15
    unequal_percent: int = 10
    odds_percent: int = 2
    initial_percent: int = 10
    table_pieces: int = 0  # of the largest tablebase in use

    def __post_init__(self) -> None:
        if sum(self.start_percents) > 100:
            shares = "--endings {}, --unequal {}, --odds {} and --initial {}"
            raise UserError(f"{shares.format(*self.start_percents)} add up to more than 100")

    @property
    def start_percents(self) -> tuple[int, ...]:
        return self.ending_percent, self.unequal_percent, self.odds_percent, self.initial_percent


# What a setting is where a stored run does not state it: the defaults of release 0.1.0.
UNSTATED_SETTINGS = {
    "nodes": 400,
    "seed": 1,
    "chess960_percent": 10,
    "played_out_percent": 15,
    "ending_percent": 0,
    "unequal_percent": 0,
    "odds_percent": 0,
    "initial_percent": 0,
    "table_pieces": 0,
}
_FIRST_SHIPPED_NETWORK = "d226b79c3c7b"


def stored_settings(stated: Mapping[str, Any]) -> dict[str, Any]:
    return {name: stated.get(name, value) for name, value in UNSTATED_SETTINGS.items()}


def name_of(network: NetworkFile | None) -> str:
    return network.name if network else LINEAR


@dataclass(frozen=True, kw_only=True)
class Run:
    """Self-play with one evaluation: the linear one if there is no network."""

    identity: str  # begins its shards' names, and seeds them, so different runs can share a folder
    settings: Settings
    chosen: tuple[str, ...]  # the settings that were given, and "network" unless it is shipped
    network: NetworkFile | None
    syzygy: str | None = None
    shard_positions: int = 50_000

    @property
    def network_name(self) -> str:
        return name_of(self.network)

    @property
    def description(self) -> dict[str, Any]:
        """For its shards' labels."""
        made_by = {"engine": __version__, "bench": EXPECTED_NODES, "fade_plies": 0}
        return {**asdict(self.settings), "chosen": self.chosen, **made_by}


def stored_runs(folder: Path) -> Iterator[tuple[str, Label]]:
    """Each run's identity, and the label of its first sound shard."""
    paths = sorted(folder.glob(f"*-*{SUFFIX}"))
    for identity, shards in groupby(paths, lambda path: path.name.partition("-")[0]):
        for path in shards:
            with contextlib.suppress(FormatError):
                yield identity, peek_at_shard(path)[0]
                break


def find_run(
    folder: Path, given: Mapping[str, int], network: NetworkFile | None, **others: Any
) -> Run:
    """The run in `folder` that was begun with the `given` settings, or else a new one.

    A run of the shipped network goes on with whichever is shipped now. `others` are for `Run`.
    """
    asked: dict[str, Any] = {**given, "network": name_of(network)}
    defaults = {**asdict(Settings()), "network": read_network(SHIPPED_NETWORK).name}
    for identity, label in stored_runs(folder):
        settings = stored_settings(label.settings)
        stored = {**settings, "network": label.network}
        first_defaults = {**UNSTATED_SETTINGS, "network": _FIRST_SHIPPED_NETWORK}
        unusual = (name for name in stored if stored[name] != first_defaults[name])
        chosen = tuple(label.settings.get("chosen", unusual))
        if "network" not in chosen and asked["network"] == defaults["network"]:
            stored["network"] = asked["network"]
        if asked.items() <= stored.items() and asked.keys() >= set(chosen):
            return Run(
                identity=identity,
                settings=Settings(**settings),
                chosen=chosen,
                network=network,
                **others,
            )
    fresh = Settings(**given)
    described = json.dumps([asked["network"], asdict(fresh)], sort_keys=True)
    identity = hashlib.sha256(described.encode()).hexdigest()[:12]
    chosen = (*given, *["network"] * (asked["network"] != defaults["network"]))
    return Run(identity=identity, settings=fresh, chosen=chosen, network=network, **others)
