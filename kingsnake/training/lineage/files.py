"""What a lineage's folder holds. `docs/formats.md` describes each file."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from engine.errors import UserError
from eval.versions import Format
from kingsnake.outputs import write_atomically

PLAN, FOUNDER, BEST, RATING_PLOT = "lineage.json", "founder.nnue", "best.nnue", "elo.png"
GAMES, PROGRESS, CANDIDATE, RECORD = "games", "progress.json", "candidate.nnue", "generation.json"

type Json = dict[str, Any]


def home_of(folder: Path, generation: int) -> Path:
    return folder / f"generation-{generation:03}"


def write_json(path: Path, content: Mapping[str, Any]) -> None:
    text = json.dumps({"version": Format.LINEAGE.version, **content}, indent=2)
    write_atomically(path, text.encode())


def read_json(path: Path, advice: str, *required: str) -> Json:
    try:
        content: Json = json.loads(path.read_bytes())
        version, *_ = (content[name] for name in ("version", *required))
    except (ValueError, KeyError, TypeError) as error:
        raise UserError(f"{path} is damaged; delete it {advice}") from error
    Format.LINEAGE.check(version, path)
    return content


def read_records(folder: Path) -> list[Json]:
    """One for each finished generation."""
    records: list[Json] = []
    while (path := home_of(folder, len(records) + 1) / RECORD).exists():
        advice = "to have its match counted again"
        records.append(read_json(path, advice, "generation", "promoted", "match"))
    return records


def read_progress(home: Path) -> Json:
    """What an unfinished generation has decided and spent so far."""
    if not (home / PROGRESS).exists():
        return {"cpu_seconds": {}, "nodes": {}}
    return read_json(home / PROGRESS, "to plan this generation again", "cpu_seconds", "nodes")
