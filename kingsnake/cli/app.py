"""Chooses the subcommand, and turns a failure that is no bug into one line and an exit status."""

import io
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

import click

from compiler.cpu import LevelError
from engine import __version__
from engine.errors import UserError
from eval.versions import FormatError
from kingsnake.cli.printing import show_logs, warn

INTERRUPTED = 130

# Each subcommand is the function `command` of a module, which is imported only when it is needed.
_GROUPS = {
    "review": ("play", "analyse", "annotate", "tree"),
    "measuring": (
        "bench",
        "compare",
        "suite",
        "match",
        "versus",
        "ratings",
        "tune",
        "latency",
        "xboard",
    ),
    "training": ("selfplay", "train", "generation", "lineage", "calibrate"),
}
_MODULES = {name: f"kingsnake.cli.{g}.{name}" for g, names in _GROUPS.items() for name in names}


class _Subcommands(click.Group):
    def list_commands(self, context: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, context: click.Context, name: str) -> click.Command | None:
        return import_module(_MODULES[name]).command if name in _MODULES else None


@click.group(
    cls=_Subcommands,
    context_settings={
        "help_option_names": ["-h", "--help"],
        "max_content_width": 100,
        "show_default": True,
    },
)
@click.version_option(__version__, message="Kingsnake %(version)s")
def app() -> None:
    """With no arguments, Kingsnake is a UCI chess engine: add this command to a chess GUI.

    `kingsnake --tuning`, with nothing after it, also lists the search's margins as UCI options.
    """


def run(arguments: Sequence[str]) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    show_logs()
    try:
        return int(app.main(arguments, "kingsnake", standalone_mode=False) or 0)
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "kingsnake"
        warn(f"{command}: {error.format_message()} (see --help)")
        return error.exit_code
    except click.Abort:
        warn("kingsnake: interrupted")
        return INTERRUPTED
    except (UserError, FormatError, LevelError) as error:
        warn(f"kingsnake: {error}")
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        warn(f"kingsnake: {where}{error.strerror or error}")
    return 1
