"""Which engine to run, and with what options, as the command line describes it."""

import os
import re
import shlex
import shutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from compiler.cache import IS_BUNDLE, SOURCE_ROOT
from engine.errors import UserError
from engine.resources import require_full_install

OWN_COMMAND = "kingsnake"

_DEBIAN_GAMES = "/usr/games"  # where Debian keeps its engines, often off PATH
_OPTION = re.compile(r"(?:(\d+):)?([^=]+)=(.*)", re.S)
_WINDOWS_WORD = re.compile(r"""'([^']*)'|((?:"[^"]*"|\S)+)""")


@dataclass(frozen=True)
class Player:
    """An engine as one side of a match, or as the subject of a measurement."""

    name: str
    command: tuple[str, ...]
    options: tuple[tuple[str, str], ...] = ()
    folder: str | None = None  # to run in
    first_commands: tuple[str, ...] = ()  # sent before `uci`

    @classmethod
    def running(cls, command: str) -> Player:
        """It takes its program's name."""
        words = split_command(command)
        return cls(Path(next((w for w in words if w.endswith(".py")), words[0])).stem, words)

    @property
    def identity(self) -> tuple[object, ...]:
        """Stored matches are found by it, so what was added later counts only where it is used."""
        return self.command, sorted(self.options), *filter(None, (self.folder, self.first_commands))

    def arguments(self) -> list[str]:
        """The command, resolved on the machine that is about to run it."""
        program, *rest = self.command
        if self.folder and not Path(self.folder).is_dir():
            raise UserError(f"the folder {self.folder} of the engine {self.name} does not exist")
        if program == OWN_COMMAND:
            script = [] if IS_BUNDLE else [str(SOURCE_ROOT / "uci_main.py")]
            return [sys.executable, *script, *rest]
        if program.endswith(".py") and Path(program).is_file():
            require_full_install(f"running {program}")
            return [sys.executable, program, *rest]
        found = shutil.which(program) or shutil.which(program, path=_DEBIAN_GAMES)
        if not found:
            cause = "it is not a program" if Path(program).exists() else "there is no such program"
            raise UserError(f"cannot run the engine {program}: {cause}")
        return [found, *rest]


def _words(text: str) -> list[str]:
    """On Windows, backslashes belong to paths, and so does an apostrophe inside a word."""
    if sys.platform == "win32":
        return [quoted or word.replace('"', "") for quoted, word in _WINDOWS_WORD.findall(text)]
    return shlex.split(text)


def split_command(text: str, folder: Path = Path()) -> tuple[str, ...]:
    """No shell is involved. A file in `folder` is taken whole, even if its path holds spaces."""
    try:
        is_path = os.path.isfile(folder / text)  # noqa: PTH113
        words = [text] if is_path else _words(text)
    except ValueError as error:
        raise UserError(f"cannot read the engine command {text!r}: {error}") from error
    if not words:
        raise UserError("an engine's command is empty")
    program = words[0]
    if program != OWN_COMMAND and os.path.isfile(folder / program):  # noqa: PTH113
        program = str((folder / program).absolute())
    return program, *words[1:]


def _options_by_engine(texts: Sequence[str], count: int) -> list[dict[str, str]]:
    shared: dict[str, str] = {}
    own: list[dict[str, str]] = [{} for _ in range(count)]
    for text in texts:
        match = _OPTION.fullmatch(text.removeprefix("="))  # as in -o=Hash=16
        if not match or not text.isprintable():
            raise UserError(f"an option is written NAME=VALUE or N:NAME=VALUE, not {text!r}")
        if match[1] and not 1 <= int(match[1]) <= count:
            raise UserError(f"the option {text!r} is for engine {match[1]}, of {count}")
        (own[int(match[1]) - 1] if match[1] else shared)[match[2].strip()] = match[3].strip()
    return [shared | options for options in own]


def make_players(
    engines: Sequence[Player], options: Sequence[str], names: Sequence[str]
) -> list[Player]:
    """The engines with the options and names that flags give them. Equal names get a number."""
    if len(names) > len(engines):
        raise UserError(f"there are {len(names)} names for {len(engines)} engines")
    names = [*names, *(engine.name for engine in engines[len(names) :])]
    players, chosen = [], _options_by_engine(options, len(engines))
    for place, (name, engine, own) in enumerate(zip(names, engines, chosen, strict=True), 1):
        kept = (pair for pair in engine.options if pair[0].lower() not in map(str.lower, own))
        name = name if names.count(name) == 1 else f"{name} #{place}"
        players.append(replace(engine, name=name, options=(*kept, *own.items())))
    return players
