"""Reads the client's commands. It imports little, so that `uci` is answered at once."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain

from engine import __version__
from engine.options import Option
from engine.uci.channel import Channel

_COMMAND = re.compile(
    r"(?<!\S)(uci|isready|ucinewgame|setoption|position|go|stop|ponderhit|quit|debug|register"
    r"|d|eval|bench|help)(?!\S)"
)
_HELP = (
    "this is a UCI chess engine, meant for a GUI. Try: position startpos moves e2e4; "
    "go movetime 1000; stop; d; eval; go perft 5; bench; uci (lists the options); quit. "
    "kingsnake --help, in a shell, lists its tools"
)


def _advice(word: str) -> str:
    from difflib import get_close_matches

    commands = re.findall("[a-z]+", _COMMAND.pattern)
    alike = "".join(f"did you mean {w}? " for w in get_close_matches(word.lower(), commands, 1))
    return f"unknown command {word!r}; {alike}help lists the commands"


def _commands(channel: Channel) -> Iterator[tuple[str, str]]:
    """Each command and its arguments. As UCI asks, unknown words before a command are skipped."""
    for line, is_whole in channel.lines():
        match = _COMMAND.search(line)
        if not is_whole:
            yield "too_long", match[1] if match else ""
            if match and match[1] == "go":  # which is owed a move all the same
                yield "go", "depth 1"
        elif line.strip() and (not match or match[1] == "help"):
            channel.send_note(_HELP if match else _advice(line.split()[0][:40]))
        elif match and match[1] not in ("debug", "register"):
            yield match[1], line[match.end() :]


def _introduce(channel: Channel, options: Sequence[Option]) -> None:
    identity = f"id name Kingsnake {__version__}", "id author the Kingsnake developers"
    channel.send(*identity, *(option.declaration() for option in options), "uciok")


def speak_uci(channel: Channel, options: Sequence[Option]) -> None:
    """Talk to a client until it leaves."""
    commands = _commands(channel)
    opening = next(commands, ("quit", ""))
    if opening[0] == "quit":
        return
    if opening[0] == "uci":
        _introduce(channel, options)
    else:
        commands = chain([opening], commands)

    from engine.uci.session import Session

    session = Session(channel)
    for command, arguments in commands:
        if command == "quit":
            session.quit()
            return
        if command == "uci":
            _introduce(channel, options)
        else:
            session.handle(command, arguments)
    session.end_of_input()
