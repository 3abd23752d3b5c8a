"""Reads the client's commands. It imports little, so that `uci` is answered at once."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain

from engine import __version__
from engine.options import Option
from engine.uci.channel import Channel

_COMMAND = re.compile(
    r"(?<!\S)(uci|isready|ucinewgame|setoption|position|go|stop|ponderhit|quit|debug|register"
    r"|d|eval|bench)(?!\S)"
)


def _commands(channel: Channel) -> Iterator[tuple[str, str]]:
    """Each command and its arguments. As UCI asks, unknown words before a command are skipped."""
    for line in channel.lines():
        match = _COMMAND.search(line)
        if match and match[1] not in ("debug", "register"):
            yield match[1], line[match.end() :]


def _introduce(channel: Channel, options: Sequence[Option]) -> None:
    identity = f"id name Kingsnake {__version__}", "id author the Kingsnake developers"
    channel.send(*identity, *(option.declaration() for option in options), "uciok")


def speak_uci(channel: Channel, options: Sequence[Option]) -> int:
    """Talk to a client until it leaves. Return the process's exit status."""
    commands = _commands(channel)
    opening = next(commands, ("quit", ""))
    if opening[0] == "quit":
        return 0
    if opening[0] == "uci":
        _introduce(channel, options)
    else:
        commands = chain([opening], commands)

    # On Windows, loading a native library can hang while another thread waits on standard input.
    from engine.uci.session import Session

    session = Session(channel)
    try:
        for command, arguments in commands:
            if command == "quit" or session.has_failed:
                break
            if command == "uci":
                _introduce(channel, options)
            else:
                session.handle(command, arguments)
        else:
            session.end_of_input()
    except KeyboardInterrupt:
        pass
    session.quit()
    return 1 if session.has_failed else 0
