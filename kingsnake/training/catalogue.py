"""Finds shards, and counts their positions without reading their games, so that it scales."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from engine.errors import UserError
from eval.versions import FormatError
from kingsnake.training.shards import SUFFIX, Label, peek_at_shard, read_shard

_log = logging.getLogger(__name__)


def find_shards(places: Iterable[Path]) -> list[Path]:
    """The shards in these folders, at any depth, each once."""
    found: set[Path] = set()
    for place in places:
        if not place.exists():
            raise UserError(f"cannot read games from {place}: there is no such folder")
        found.update(map(Path.resolve, place.rglob(f"*{SUFFIX}") if place.is_dir() else [place]))
    return sorted(found)


def warn_of_damage(path: Path, error: FormatError) -> None:
    _log.warning(f"skipping {path}: {error}")


def is_sound(path: Path) -> bool:
    try:
        read_shard(path)
    except FormatError as error:
        warn_of_damage(path, error)
        return False
    return True


def _without_copies(labels: Mapping[Path, Label]) -> Iterator[Path]:
    """Runs with one seed play the same games, so a shorter shard can be part of a longer one."""
    sizes, seen = {(label.games, label.turns) for label in labels.values()}, set[bytes]()
    for path in sorted(labels, key=lambda path: -labels[path].games):
        try:
            shard = read_shard(path)
        except FormatError as error:
            warn_of_damage(path, error)
            continue
        if shard.digest(shard.label.games, shard.label.turns) not in seen:
            seen.update(shard.digest(*size) for size in sizes)
            yield path


def read_counts(paths: Iterable[Path]) -> dict[Path, Label]:
    """Each shard's label, less its text, in order. Games in several places count in the first."""
    labels: dict[Path, Label] = {}
    by_first_game: dict[int, list[Path]] = defaultdict(list)
    for path in paths:
        try:
            label, first_game = peek_at_shard(path)
        except FormatError as error:
            warn_of_damage(path, error)
            continue
        labels[path] = Label(label.games, label.turns, label.kept, "", {})
        by_first_game[hash(first_game)].append(path)
    wanted: set[Path] = set()
    for alike in by_first_game.values():
        wanted.update(_without_copies({p: labels[p] for p in alike}) if alike[1:] else alike)
    return {path: label for path, label in labels.items() if path in wanted}


def count_positions(paths: Iterable[Path]) -> dict[Path, int]:
    return {path: label.kept for path, label in read_counts(paths).items()}
