"""The linear evaluation's weights as a JSON file, and each feature's share of a score."""

import json
from dataclasses import dataclass
from pathlib import Path

from compiler.records import allocate
from eval.layout import Features, LinearWeights
from eval.linear.terms import FULL_PHASE, START, TERMS
from eval.versions import Format

SHIPPED_WEIGHTS = Path(__file__).parent.with_name("linear_weights.json")
_PHASES = ("middlegame", "endgame")


def read_weights(path: Path = SHIPPED_WEIGHTS) -> LinearWeights:
    content = json.loads(path.read_bytes())
    Format.LINEAR_WEIGHTS.check(content["version"], path)
    weights = allocate(LinearWeights)
    for phase in _PHASES:
        for term in TERMS:
            start = START[term.name]
            getattr(weights, phase)[start : start + term.size] = content[phase][term.name]
    return weights


def format_weights(weights: LinearWeights) -> str:
    """JSON with one term a line."""

    def section(phase: str) -> str:
        values = getattr(weights, phase)
        rows = (f'    "{t.name}": {values[START[t.name] : START[t.name] + t.size]}' for t in TERMS)
        return f'  "{phase}": {{\n' + ",\n".join(rows) + "\n  }"

    version = f'  "version": {Format.LINEAR_WEIGHTS.version}'
    return "{\n" + ",\n".join([version, *map(section, _PHASES)]) + "\n}\n"


@dataclass(frozen=True)
class Share:
    """What a group of features adds to White's score, in centipawns."""

    group: str
    middlegame: int
    endgame: int
    tapered: float


def shares(weights: LinearWeights, features: Features) -> list[Share]:
    """The linear evaluation of the position that has `features`, group by group."""
    groups = [term.group for term in TERMS for _ in range(term.size)]
    middlegame, endgame = dict.fromkeys(groups, 0), dict.fromkeys(groups, 0)
    for entry in range(features.count):
        index, amount = features.indices[entry], features.amounts[entry]
        middlegame[groups[index]] += amount * weights.middlegame[index]
        endgame[groups[index]] += amount * weights.endgame[index]
    phase = features.phase / FULL_PHASE
    return [
        Share(group, early, endgame[group], early * phase + endgame[group] * (1 - phase))
        for group, early in middlegame.items()
    ]
