"""The engine that a subcommand uses, with the options that its user gives."""

import argparse
from collections.abc import Sequence

from engine.api import Engine
from engine.cli import UserError, warn, warn_of_compiling


def add_option_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o",
        "--option",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="set an engine option, such as Hash=256 or SyzygyPath=DIR; may be repeated",
    )


def engine_with(options: Sequence[str]) -> Engine:
    settings = {name: value for name, _, value in (text.partition("=") for text in options)}
    try:
        return Engine(settings, on_compile=warn_of_compiling, on_notice=warn)
    except ValueError as error:
        raise UserError(str(error)) from error
