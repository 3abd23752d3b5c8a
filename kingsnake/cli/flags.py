"""The kinds of value that flags take, and the flags that several subcommands share."""

import contextlib
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields
from functools import reduce
from pathlib import Path
from typing import Any

import click
from click import option

from bench.match.clock import Pace
from engine.api import Engine
from engine.errors import UserError
from engine.resources import usable_cores
from kingsnake.cli.printing import warn
from search.core import load_core

type Flags = Mapping[str, Any]

PATH = click.Path(path_type=Path, readable=False)
ENGINE_HELP = 'An engine is a UCI command, such as kingsnake, stockfish or "gnuchess --uci".'


class Number(click.FloatRange):
    name = "number"

    def convert(self, value: Any, param: Any, ctx: Any) -> Any:
        if not math.isfinite(click.FLOAT.convert(value, param, ctx)):
            self.fail(f"{value} is not finite", param, ctx)
        return super().convert(value, param, ctx)


class Count(click.IntRange):
    """It may be written like 2e6."""

    name = "n"

    def convert(self, value: Any, param: Any, ctx: Any) -> Any:
        with contextlib.suppress(ValueError):
            if (number := float(value)).is_integer():
                return super().convert(int(number), param, ctx)
        raise click.BadParameter(f"{value} is not a whole number", ctx, param)


def together[Function: Callable[..., Any]](
    *flags: Callable[[Any], Any],
) -> Callable[[Function], Function]:
    return lambda function: reduce(lambda inner, flag: flag(inner), reversed(flags), function)


def given_in(flags: Flags, settings: type) -> dict[str, Any]:
    """The fields of a dataclass that the flags state."""
    return {f.name: flags[f.name] for f in fields(settings) if flags.get(f.name) is not None}


def cores_flag[Function: Callable[..., Any]](
    name: str, meaning: str
) -> Callable[[Function], Function]:
    return option(name, type=Count(1, 1024), default=usable_cores(), help=meaning)


def _encoding(name: str) -> str:
    try:
        "a".encode(name)
    except LookupError as error:
        raise click.BadParameter(f"there is no text encoding called {name}") from error
    return name


encoding_flag = option(
    "--encoding", type=_encoding, metavar="NAME", help="of the input, if it is misjudged"
)
json_flag = option("--json", "as_json", is_flag=True, help="print the results as JSON")
scheduler_flag = option("--scheduler", metavar="ADDRESS", help="run on the Dask cluster there")
concurrency_flag = option("--concurrency", type=Count(1, 1024), default=1, help="jobs at once")
limit_flags = together(
    option("--nodes", type=Count(1), help="a move"),
    option("--depth", type=Count(1)),
    option("--movetime", type=Number(0.001), metavar="SECONDS"),
    option("--timeout", type=Number(0.1), default=Pace.patience, help="seconds that make a hang"),
)
_OPTION: dict[str, Any] = {"multiple": True, "help": "set a UCI option; may be repeated"}
option_flag = option("-o", "--option", "options", metavar="NAME=VALUE", **_OPTION)
player_flags = together(
    option("-o", "--option", "options", metavar="[ENGINE_NUMBER:]NAME=VALUE", **_OPTION),
    option("--name", "names", multiple=True, help="what to call each engine, in their order"),
)


def engine_with(options: Sequence[str]) -> Engine:
    """As `option_flag` describes it."""
    settings = {
        name: value for name, _, value in (text.lstrip("=").partition("=") for text in options)
    }
    try:
        load_core(warn)
        return Engine(settings, on_notice=warn)
    except ValueError as error:
        raise UserError(str(error)) from error
