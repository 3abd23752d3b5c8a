"""What is tuned: Kingsnake's own table, or a file in the form that OpenBench reads."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from engine.errors import UserError
from engine.formats.text import TextFile
from search.tuning import RANGES, TIME_MANAGEMENT

_USUAL_RATE = 0.002
_FORM = "name, int or float, value, least, most, last step, last rate"


@dataclass(frozen=True)
class Parameter:
    """`step` is how far each side is moved from the value in the last pair, and `rate` how much of
    that step the value then takes for each game that is won by more: OpenBench's C_end and R_end.
    """

    name: str
    is_integer: bool
    start: float
    low: float
    high: float
    step: float
    rate: float

    def clipped(self, value: float) -> float:
        return min(max(value, self.low), self.high)

    def text(self, value: float) -> str:
        return str(round(value)) if self.is_integer else f"{value:.6g}"


def own_parameters(patterns: Sequence[str], has_clock: bool = True) -> list[Parameter]:
    """The numbers of the search's table that match any of the patterns.

    Without one, they are those that alpha-beta's games depend on. Others would drift at random.
    """
    numbers = [name for name, allowed in RANGES.items() if allowed.high > 1]
    idle = () if has_clock else TIME_MANAGEMENT
    patterns = patterns or [n for n in numbers if n not in idle and not n.startswith("mcts_")]
    for pattern in patterns:
        if not any(fnmatchcase(name, pattern) for name in numbers):
            raise UserError(f"the search has no number called {pattern}; see kingsnake --tuning")
    chosen = (n for n in numbers if any(fnmatchcase(n, pattern) for pattern in patterns))
    ranges = ((name, RANGES[name]) for name in chosen)
    return [Parameter(n, True, r.default, r.low, r.high, r.step, _USUAL_RATE) for n, r in ranges]


def _parameter(line: str) -> Parameter:
    name, kind, *numbers = (field.strip() for field in line.split(","))
    start, low, high, step, rate = map(float, numbers)
    if kind.lower() not in ("int", "float") or not name.isprintable() or not name:
        raise ValueError
    if not (
        low <= start <= high and min(step, rate) > 0 and math.isfinite(high - low + step + rate)
    ):
        raise UserError("the value must lie in its range, and the step and the rate above zero")
    return Parameter(name, kind.lower() == "int", start, low, high, step, rate)


def read_parameters(file: TextFile) -> list[Parameter]:
    found: dict[str, Parameter] = {}
    for number, line in enumerate(file, 1):
        if line.strip() and not line.lstrip().startswith("#"):
            try:
                parameter = _parameter(line)
            except (ValueError, UserError) as error:
                cause = error if isinstance(error, UserError) else f"a line must be: {_FORM}"
                raise UserError(f"{file.path}:{number}: {cause}") from error
            if found.setdefault(parameter.name.lower(), parameter) is not parameter:
                raise UserError(f"{file.path}:{number}: {parameter.name} is listed twice")
    if not found:
        raise UserError(f"{file.path} lists no parameter; each line is: {_FORM}")
    return list(found.values())


def with_defaults(table: str, values: Mapping[str, str]) -> str:
    """The source of `search.tuning`, with other defaults."""
    for name, value in values.items():
        declared = rf"(?m)^(    {re.escape(name)}: Annotated\[\s*int,\s*Range\()[^,]+"
        table, count = re.subn(declared, rf"\g<1>{value}", table)
        if count != 1:
            raise UserError(f"that file is no table with a number called {name}")
    return table


def texts_of(parameters: Iterable[Parameter], values: Iterable[float]) -> dict[str, str]:
    return {p.name: p.text(value) for p, value in zip(parameters, values, strict=True)}
