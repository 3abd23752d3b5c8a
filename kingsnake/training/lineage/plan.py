"""A lineage's settings. They are stored with it, so that only a flag ever changes one."""

import contextlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

from engine.errors import UserError
from kingsnake.training.lineage.files import (
    CANDIDATE,
    GAMES,
    PLAN,
    PROGRESS,
    Json,
    home_of,
    read_json,
)
from kingsnake.training.runs import UNSTATED_SETTINGS, Settings, stored_runs
from kingsnake.training.trainer.recipe import UNSTATED_RECIPE, Recipe
from kingsnake.training.trainer.training import REPORT

_ADVICE = "and give the lineage's flags again"


@dataclass(frozen=True, kw_only=True)
class Plan:
    """What is None, the lineage decides as it grows."""

    self_play: Settings = field(default_factory=Settings)
    recipe: Recipe = field(default_factory=Recipe)
    founder: str | None = None  # the first best network's name
    inherited_positions: int | None = None  # that the founder learned from, and that are gone
    syzygy: str | None = None
    earlier: tuple[str, ...] = ()  # folders of games from elsewhere, oldest first
    positions: int | None = None  # to play in a generation
    width: int | None = None
    king_buckets: int | None = None
    has_fixed_epochs: bool = False
    window: int | None = None  # how many generations' games to train on
    match_games: int | None = None
    match_nodes: int = 5000
    match_clock: str | None = None  # if there is one, it replaces the nodes
    is_adaptive: bool = True  # whether it has trials, node odds, carried candidates and ratings


def _unstated_plan(folder: Path) -> Json:
    """Release 0.1.0 stored no plan: this is its defaults, with what its games and reports show."""
    plan: Json = {"self_play": {}, "recipe": {}}
    plan |= {"window": 8, "match_games": 400, "match_nodes": 5000, "is_adaptive": False}
    number = 1
    while (home := home_of(folder, number)).exists():
        for _, label in stored_runs(home / GAMES):
            plan["self_play"] = {**label.settings, "seed": label.settings["seed"] - number}
        with contextlib.suppress(OSError, ValueError):
            plan["recipe"] = json.loads((home / f"{CANDIDATE}{REPORT}").read_bytes())
        number += 1
    return plan


def read_plan(folder: Path, given: Mapping[str, Any] = {}) -> Plan:
    """The stored plan, or else the default one, with the `given` settings in place of its own."""
    if (folder / PLAN).exists():
        stored = read_json(folder / PLAN, _ADVICE, "self_play", "recipe")
    else:
        is_of_first_release = home_of(folder, 1).exists() and not any(folder.glob(f"*/{PROGRESS}"))
        stored = _unstated_plan(folder) if is_of_first_release else asdict(Plan())

    def part(name: str, unstated: Mapping[str, Any]) -> Json:
        known = {key: stored[name].get(key, value) for key, value in unstated.items()}
        return {**known, **given.get(name, {})}

    try:
        values = {f.name: stored[f.name] for f in fields(Plan) if f.name in stored} | dict(given)
        earlier = *stored.get("earlier", ()), *given.get("earlier", ())
        values["earlier"] = tuple(dict.fromkeys(earlier))
        values["self_play"] = Settings(**part("self_play", UNSTATED_SETTINGS))
        values["recipe"] = Recipe(**part("recipe", UNSTATED_RECIPE))
    except (TypeError, AttributeError) as error:
        raise UserError(f"{folder / PLAN} is damaged; delete it {_ADVICE}") from error
    return Plan(**values)
