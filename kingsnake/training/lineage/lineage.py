"""What a lineage's finished generations add up to: its best network, and what is carried on."""

import logging
from collections.abc import Mapping
from dataclasses import asdict, replace
from itertools import takewhile
from pathlib import Path
from typing import Any

from bench.match.statistics import Pentanomial, estimate
from engine.errors import UserError
from eval.nnue.network_file import SHIPPED_NETWORK, NetworkFile, read_network
from kingsnake.outputs import write_atomically
from kingsnake.training.catalogue import count_positions, find_shards
from kingsnake.training.lineage import files
from kingsnake.training.lineage.plan import read_plan
from kingsnake.training.runs import LINEAR, name_of

_log = logging.getLogger(__name__)
_SHIPPED_POSITIONS = 1_000_000_000  # roughly, behind the shipped network


class Lineage:
    """A folder of generations, with the `given` settings in place of its own.

    Only `begin` and `add` write to it.
    """

    def __init__(self, folder: Path, given: Mapping[str, Any] = {}) -> None:
        self.folder = folder.absolute()
        self.plan = read_plan(self.folder, given)
        self.records = files.read_records(self.folder)

    def home(self, generation: int) -> Path:
        return files.home_of(self.folder, generation)

    @property
    def best(self) -> Path | None:
        """None stands for the linear evaluation."""
        return self.folder / files.BEST if (self.folder / files.BEST).exists() else None

    @property
    def _winner(self) -> Path | None:
        winners = [record["generation"] for record in self.records if record["promoted"]]
        return self.home(winners[-1]) / files.CANDIDATE if winners else None

    @property
    def unproven(self) -> list[files.Json]:
        """The latest generations, whose candidates were neither promoted nor shown to be worse."""
        latest_first = takewhile(lambda record: record.get("carried"), reversed(self.records))
        return list(latest_first)[::-1]

    @property
    def contender(self) -> Path | None:
        """Where the next training starts."""
        return self.home(len(self.records)) / files.CANDIDATE if self.unproven else self.best

    def verdict(self, results: Pentanomial) -> dict[str, bool]:
        """Unproven candidates each grew from the last, so their games against the best add up."""
        earlier = (record["match"]["pentanomial"] for record in self.unproven)
        own, pooled = estimate(results), estimate([*map(sum, zip(results, *earlier, strict=True))])
        is_promoted = own.low > 0 or (own.elo > 0 and pooled.low > 0)
        is_carried = self.plan.is_adaptive and own.high > 0 and not is_promoted
        return {"promoted": is_promoted, "carried": is_carried}

    def games(self) -> dict[str, dict[Path, int]]:
        """The positions in each shard, by folder, oldest first."""
        folders = {name: Path(name) for name in self.plan.earlier}
        for name in [name for name, folder in folders.items() if not folder.exists()]:
            _log.warning(f"going on without the games in {folders.pop(name)}, which is missing")
        own = (self.home(number) / files.GAMES for number in range(1, len(self.records) + 2))
        own_shards = {games.parent.name: find_shards([games]) for games in own if games.exists()}
        taken = set[Path]().union(*own_shards.values())  # an earlier folder may hold this one
        shards = {n: [p for p in find_shards([f]) if p not in taken] for n, f in folders.items()}
        shards |= own_shards
        sizes = count_positions(dict.fromkeys(p for paths in shards.values() for p in paths))
        return {n: {p: sizes.pop(p) for p in paths if p in sizes} for n, paths in shards.items()}

    def begin(self, network: NetworkFile | None) -> None:
        """Store the plan and the founder, and bring `BEST` up to date. Do this first."""
        if self.best and not self._winner and self._is_candidate(self.best):
            self.best.unlink()  # the record that promoted it has been deleted
        founder = self._founder(network)
        if founder and not (self.folder / files.FOUNDER).exists():
            write_atomically(self.folder / files.FOUNDER, founder.encode())
        first_opponent = self.records[0]["opponent"] if self._winner else name_of(founder)
        inherited = self.plan.inherited_positions
        if inherited is None:
            is_heir = founder == read_network(SHIPPED_NETWORK) and not self.home(1).exists()
            inherited = _SHIPPED_POSITIONS if is_heir else 0
        self.plan = replace(self.plan, founder=first_opponent, inherited_positions=inherited)
        files.write_json(self.folder / files.PLAN, asdict(self.plan))
        self._publish(founder)

    def _is_candidate(self, path: Path) -> bool:
        candidates = self.folder.glob(f"*/{files.CANDIDATE}")
        return path.read_bytes() in map(Path.read_bytes, candidates)

    def _founder(self, network: NetworkFile | None) -> NetworkFile | None:
        """An upgrade replaces the shipped network, so that one stands for whichever is stored."""
        kept, is_shipped = self.folder / files.FOUNDER, network == read_network(SHIPPED_NETWORK)
        if self._winner:
            return network if name_of(network) == self.records[0]["opponent"] else None
        if is_shipped and self.plan.founder == LINEAR:
            return None
        if network and self.plan.founder == LINEAR and self.unproven:
            raise UserError(f"{self.folder} began with --network {LINEAR}: choose another folder")
        has_begun = self.plan.founder or self.home(1).exists()
        for path in filter(Path.exists, (kept, self.folder / files.BEST)):
            if is_shipped and has_begun:
                network, is_shipped = read_network(path), False
            elif read_network(path) != network:
                raise UserError(f"{path} is not the --network given: name it there, or move it")
        return network

    def add(self, record: files.Json) -> None:
        """The record is what finishes a generation."""
        files.write_json(self.home(record["generation"]) / files.RECORD, record)
        self.records = files.read_records(self.folder)
        self._publish()

    def _publish(self, founder: NetworkFile | None = None) -> None:
        if best := read_network(self._winner) if self._winner else founder:
            write_atomically(self.folder / files.BEST, best.encode())
