"""The engine's options, declared once. The UCI list and the check of the docs come from here."""

from typing import NamedTuple

type Value = int | bool | str | None

EMPTY = "<empty>"


class Option(NamedTuple):
    """The default's type gives the option's: a check, a spin, a combo or string, or a button."""

    name: str
    default: Value
    low: int = 0
    high: int = 0
    choices: tuple[str, ...] = ()

    def declaration(self) -> str:
        """The line that advertises the option over UCI."""
        match self.default:
            case None:
                details = "button"
            case bool():
                details = f"check default {str(self.default).lower()}"
            case int():
                details = f"spin default {self.default} min {self.low} max {self.high}"
            case _ if self.choices:
                details = " var ".join((f"combo default {self.default}", *self.choices))
            case _:
                details = f"string default {self.default or EMPTY}"
        return f"option name {self.name} type {details}"

    def parse(self, value: object) -> Value:
        """Accept a Python value or its UCI text; raise ValueError for anything out of place."""
        text = "" if value is None else str(value).strip()
        match self.default:
            case None:
                return None
            case bool():
                if text.lower() not in ("true", "false"):
                    raise ValueError(f"{self.name} must be true or false, not {text!r}")
                return text.lower() == "true"
            case int():
                is_number = text.removeprefix("-").isdecimal() and len(text) < 20
                if not is_number or not self.low <= int(text) <= self.high:
                    expected = f"a whole number from {self.low} to {self.high}"
                    raise ValueError(f"{self.name} must be {expected}, not {text!r}")
                return int(text)
            case _ if self.choices:
                for choice in self.choices:
                    if choice.lower() == text.lower():
                        return choice
                raise ValueError(f"{self.name} must be {' or '.join(self.choices)}, not {text!r}")
            case _:
                return "" if text == EMPTY else text


# The rating of some skill levels. `docs/strength.md` says how they were measured.
RATINGS = {-5: 400, 0: 900, 3: 1160, 6: 1460, 9: 1750, 12: 2110, 15: 2410, 17: 2550, 19: 2660}

OPTIONS = (
    Option("Hash", 16, 1, 1 << 20),
    Option("Clear Hash", None),
    Option("Threads", 1, 1, 512),
    Option("Move Overhead", 10, 0, 10_000),
    Option("Ponder", False),
    Option("MultiPV", 1, 1, 256),
    Option("UCI_Chess960", False),
    Option("UCI_ShowWDL", False),
    Option("UCI_AnalyseMode", False),
    Option("Search", "AlphaBeta", choices=("AlphaBeta", "MCTS")),
    Option("Use NNUE", True),
    Option("EvalFile", ""),
    Option("PolicyFile", ""),
    Option("SyzygyPath", ""),
    Option("SyzygyProbeDepth", 1, 1, 100),
    Option("SyzygyProbeLimit", 7, 0, 7),
    Option("Syzygy50MoveRule", True),
    Option("OwnBook", False),
    Option("BookFile", ""),
    Option("BookDepth", 255, 1, 255),
    Option("BestBookMove", False),
    Option("Skill Level", 20, 0, 20),
    Option("UCI_LimitStrength", False),
    Option("UCI_Elo", 1500, min(RATINGS.values()), max(RATINGS.values())),
    Option("Practical Play", False),
    Option("UCI_Opponent", ""),
)


def tuning_options() -> tuple[Option, ...]:
    """The search's switches and margins, for experiments. They may change in any release."""
    from search.tuning import RANGES

    return tuple(Option(name, r.default, r.low, r.high) for name, r in RANGES.items())


def find_option(name: str) -> Option:
    """Names match in any letter case."""
    wanted = " ".join(name.lower().split())
    for option in (*OPTIONS, *tuning_options()):
        if option.name.lower() == wanted:
            return option
    raise ValueError(f"there is no option called {name!r}")
