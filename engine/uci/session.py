"""Decides when each UCI command runs.

Commands queue up for one thread, in order. The thread that reads them stays free, to act at once on
those that cannot wait for a search to end: `stop`, `ponderhit`, `isready` and `quit`.
"""

import gc
import queue
import threading
import time
from collections.abc import Callable
from functools import partial

from engine.api import Control, Engine
from engine.uci.channel import Channel, leave
from engine.uci.commands import Commands
from engine.uci.parsing import Go, parse_go
from search.core import load_core

type Task = Callable[[Commands], None]

_POLL = 0.01
_QUIT_TIMEOUT = 5.0  # seconds that `quit` allows a script's perft or bench


class Session:
    """A conversation with one client, from the first command that needs the engine."""

    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._tasks: queue.SimpleQueue[Task | None] = queue.SimpleQueue()
        self._unanswered: dict[Control, Go] = {}
        self._counting = Control()  # stops every perft and bench that has been asked for so far
        self._is_compiling = False
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def handle(self, command: str, arguments: str) -> None:
        searches = list(self._unanswered)
        if command == "stop":
            for control in *searches, self._counting:
                control.stop()
            self._counting = Control()
        elif command == "bench":
            self._tasks.put(partial(Commands.bench, control=self._counting))
        elif command == "ponderhit":
            for control in searches:
                control.ponder_hit()
        elif command == "isready" and any(not control.is_stopped for control in searches):
            self._channel.send("readyok")
        elif command == "go":
            self._queue_go(parse_go(arguments.split()))
        else:
            self._tasks.put(lambda commands: getattr(commands, command)(arguments))

    def quit(self) -> None:
        """Stop searching and finish what is queued, unless that means a long wait."""
        for control in list(self._unanswered):
            control.stop()
        self._tasks.put(None)
        deadline = time.monotonic() + _QUIT_TIMEOUT
        while self._thread.is_alive() and not self._is_compiling and time.monotonic() < deadline:
            self._thread.join(_POLL)

    def end_of_input(self) -> None:
        """A script has been piped in. Finish it, but for searches that only it could have ended."""
        for control, go in list(self._unanswered.items()):
            if go.is_unbounded or control.is_pondering:
                control.stop()
        self._tasks.put(None)
        self._thread.join()

    def _queue_go(self, go: Go) -> None:
        if go.faults:
            self._channel.send_error("; ".join(go.faults))
        if go.wants_perft:
            if not go.faults:
                self._tasks.put(partial(Commands.perft, go=go, control=self._counting))
            return
        control = Control(ponder=go.ponders)
        self._unanswered[control] = go
        self._tasks.put(partial(self._search, go, control))

    def _search(self, go: Go, control: Control, commands: Commands) -> None:
        answer = commands.go(go, control)
        control.wait(lambda: not go.is_unbounded and not control.is_pondering)
        del self._unanswered[control]
        self._channel.send(answer)

    def _announce_compiling(self, reason: str) -> None:
        self._channel.send_note(reason)
        self._is_compiling = True

    def _serve(self) -> None:
        try:
            load_core(self._announce_compiling)
            engine = Engine(on_notice=self._channel.send_error)
        except Exception as error:
            self._channel.send_error(f"the engine cannot start: {error}")
            leave(1)
        commands, self._is_compiling = Commands(self._channel, engine), False
        gc.freeze()  # or the collector would walk all imported modules, on the clock
        while task := self._tasks.get():
            try:
                task(commands)
            except ValueError as error:
                self._channel.send_error(error)
            except Exception as error:  # a bug, but no reason to abandon the game
                self._channel.send_error(f"internal error: {error!r}")
