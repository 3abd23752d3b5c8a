"""Engines from a file in the form of Cute Chess's `engines.json`."""

import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from bench.engines.players import OWN_COMMAND, Player, split_command
from engine.errors import UserError
from engine.formats.text import TextFile

_SET_BY_THE_MATCH = {"ponder", "multipv", "uci_chess960", "uci_variant", "uci_analysemode"}


def _text(value: object) -> str:
    return json.dumps(value) if isinstance(value, bool) else str(value)


def _options(listed: Mapping[str, Any] | Iterable[Mapping[str, Any]]) -> Iterable[tuple[str, str]]:
    """Cute Chess lists every option that an engine has. Those at their defaults are left alone."""
    if isinstance(listed, Mapping):
        listed = ({"name": name, "value": value} for name, value in listed.items())
    for option in listed:
        name, value = option["name"], option.get("value")
        is_set = value is not None and _text(value) != _text(option.get("default"))
        if is_set and option.get("type") != "button" and name.lower() not in _SET_BY_THE_MATCH:
            yield name, _text(value)


def _player(entry: Mapping[str, Any], home: Path) -> Player:
    name, stated = str(entry["name"]), entry.get("workingDirectory")
    folder = home / os.path.expanduser(stated or "")  # noqa: PTH111 (which knows no errors)
    command, arguments = split_command(entry["command"], folder), entry.get("arguments") or []
    words = split_command(arguments, folder) if isinstance(arguments, str) else arguments
    command += tuple(map(str, words))
    options, commands = tuple(_options(entry.get("options") or [])), entry.get("initStrings") or []
    own_folder = str(folder) if stated else None
    match entry.get("protocol", "uci").lower():
        case "uci":
            return Player(name, command, options, own_folder, tuple(commands))
        case "xboard" if not (options or commands):
            return Player(name, (OWN_COMMAND, "xboard", *command), (), own_folder)
    raise UserError(f"the engine {name} must speak UCI, or XBoard without options")


def read_engines(path: Path, wanted: Iterable[str]) -> list[Player]:
    """Those that are `wanted`, or else all. A name that the file lacks is taken for a command."""
    try:
        entries = json.loads("\n".join(TextFile(path)))
        named, home = {entry["name"]: entry for entry in entries}, path.absolute().parent
        if len(named) < len(entries):
            raise UserError(f"{path} has two engines of one name")
        return [
            _player(named[name], home) if name in named else Player.running(name)
            for name in list(wanted) or named
        ]
    except (ValueError, RecursionError) as error:
        raise UserError(f"{path} is not JSON: {error}") from error
    except (KeyError, TypeError, AttributeError) as error:
        raise UserError(f"{path} must list engines, each with a name and a command") from error
