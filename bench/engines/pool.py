"""Keeps engines running between jobs, since starting one can take longer than a game."""

import contextlib
import threading
from collections.abc import Iterator
from dataclasses import replace

from bench.engines.connection import Connection
from bench.engines.players import Player

_IDLE_SECONDS = 5.0

_idle: dict[Connection, threading.Timer] = {}
_idle_lock = threading.Lock()


def _claim(connection: Connection) -> bool:
    with _idle_lock:
        timer = _idle.pop(connection, None)
    if timer:
        timer.cancel()
    return timer is not None


def _kind(player: Player) -> tuple[object, ...]:
    return replace(player, options=()), dict(player.options).keys()


def _close_if_idle(connection: Connection) -> None:
    if _claim(connection):
        connection.close()


@contextlib.contextmanager
def borrowed(player: Player) -> Iterator[Connection]:
    """A running engine. Afterwards it stays up for a few seconds, in case the next job wants it.

    A job that wants other values for the same options, as a tuner's does, gets it too.
    """
    with _idle_lock:
        candidates = [idle for idle in _idle if _kind(idle.player) == _kind(player)]
    connection = next(filter(_claim, candidates), None) or Connection(player)
    if connection.player != player:
        connection.configure(player)
    try:
        yield connection
    except BaseException:
        connection.close()
        raise
    connection.traffic.clear()
    if connection.is_open:
        timer = threading.Timer(_IDLE_SECONDS, _close_if_idle, (connection,))
        timer.daemon = True
        with _idle_lock:
            _idle[connection] = timer
        timer.start()
