"""Which engine to run, and with what options, as the command line describes it."""

import os
import re
import shlex
import shutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from compiler.cache import SOURCE_ROOT
from engine.errors import UserError

OWN_COMMAND = "kingsnake"

_DEBIAN_GAMES = "/usr/games"  # where Debian keeps its engines, often off PATH
_OPTION = re.compile(r"(?:(\d+):)?([^=]+)=(.*)", re.S)


@dataclass(frozen=True)
class Player:
    """An engine as one side of a match, or as the subject of a measurement."""

    name: str
    command: tuple[str, ...]
    options: tuple[tuple[str, str], ...] = ()

    def arguments(self) -> list[str]:
        """The command, resolved on the machine that is about to run it."""
        program, *rest = self.command
        if program == OWN_COMMAND:
            return [sys.executable, str(SOURCE_ROOT / "uci_main.py"), *rest]
        if program.endswith(".py") and Path(program).is_file():
            return [sys.executable, program, *rest]
        found = shutil.which(program) or shutil.which(program, path=_DEBIAN_GAMES)
        if not found:
            cause = "it is not a program" if Path(program).exists() else "there is no such program"
            raise UserError(f"cannot run the engine {program}: {cause}")
        return [found, *rest]


def split_command(text: str) -> tuple[str, ...]:
    """No shell is involved. A path to a file is taken whole, even if it holds spaces."""
    try:
        words = [text] if os.path.isfile(text) else shlex.split(text, posix=os.name != "nt")  # noqa: PTH113
    except ValueError as error:
        raise UserError(f"cannot read the engine command {text!r}: {error}") from error
    if not words:
        raise UserError("an engine's command is empty")
    program = words[0].strip('"')
    if program != OWN_COMMAND and os.path.isfile(program):  # noqa: PTH113
        program = str(Path(program).absolute())
    return program, *words[1:]


def _options_by_engine(texts: Sequence[str], count: int) -> list[dict[str, str]]:
    shared: dict[str, str] = {}
    own: list[dict[str, str]] = [{} for _ in range(count)]
    for text in texts:
        match = _OPTION.fullmatch(text)
        if not match or not text.isprintable():
            raise UserError(f"an option is written NAME=VALUE or N:NAME=VALUE, not {text!r}")
        if match[1] and not 1 <= int(match[1]) <= count:
            raise UserError(f"the option {text!r} is for engine {match[1]}, of {count}")
        (own[int(match[1]) - 1] if match[1] else shared)[match[2].strip()] = match[3].strip()
    return [shared | options for options in own]


def make_players(
    commands: Sequence[tuple[str, ...]], options: Sequence[str], names: Sequence[str]
) -> list[Player]:
    """Engines without a name take their program's, and equal names get a number."""
    if len(names) > len(commands):
        raise UserError(f"there are {len(names)} names for {len(commands)} engines")
    scripts = [next((word for word in c if word.endswith(".py")), c[0]) for c in commands]
    names = [*names, *(Path(script).stem for script in scripts[len(names) :])]
    chosen = _options_by_engine(options, len(commands))
    return [
        Player(name if names.count(name) == 1 else f"{name} #{place}", command, tuple(own.items()))
        for place, (name, command, own) in enumerate(zip(names, commands, chosen, strict=True), 1)
    ]
