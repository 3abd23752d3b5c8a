"""Worker processes on this machine, which may die at any moment.

Those of `ProcessPoolExecutor` share one pipe, so one that dies halfway through an answer leaves the
pool waiting for ever. Here each has a pipe to itself, which ends with it.
"""

import contextlib
import multiprocessing
import os
import signal
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any

import psutil

from engine.errors import UserError


class LostWorkError(UserError):
    """A job died with its worker. Trying again may well succeed."""


class Workers:
    """Up to `count` processes, each started and fed by a thread of its own."""

    def __init__(self, count: int) -> None:
        self._context = multiprocessing.get_context("spawn")
        self._lifeline, self._grip = self._context.Pipe(duplex=False)
        self._threads, self._own = ThreadPoolExecutor(count), threading.local()
        self._processes: list[BaseProcess] = []

    def submit(self, work: Callable[..., Any], *arguments: Any) -> Future[Any]:
        return self._threads.submit(self._call, work, arguments)

    def close(self) -> None:
        """Abandon unfinished work."""
        self._grip.close()
        self._threads.shutdown(cancel_futures=True)
        for process in self._processes:
            process.join()
        self._lifeline.close()

    def _call(self, work: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
        if not hasattr(self._own, "pipe"):
            self._own.pipe = self._start()
        try:
            self._own.pipe.send((work, arguments))
            outcome, failure = self._own.pipe.recv()
        except (EOFError, OSError) as error:
            raise LostWorkError("a worker process was killed; finished work is kept") from error
        if failure is not None:
            raise failure
        return outcome

    def _start(self) -> Connection:
        ours, theirs = self._context.Pipe()
        with theirs:
            process = self._context.Process(target=_serve, args=(theirs, self._lifeline))
            process.start()
        self._processes.append(process)
        return ours


def _serve(pipe: Connection, lifeline: Connection) -> None:
    # Ctrl-C reaches every process. Only the parent acts on it, or engines would seem to crash.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    watcher = threading.Thread(target=_follow_parent, args=(lifeline,), daemon=True)
    watcher.start()
    with contextlib.suppress(EOFError, ConnectionError):
        while True:
            work, arguments = pipe.recv()
            try:
                pipe.send((work(*arguments), None))
            except BaseException as error:
                error.add_note(f"In a worker process:\n{traceback.format_exc()}")
                pipe.send((None, error))
    watcher.join()


def _follow_parent(lifeline: Connection) -> None:
    """End this worker, and the engines that it runs, when its parent lets go or is killed."""
    with contextlib.suppress(EOFError, OSError):
        lifeline.recv()
    for child in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.Error):
            child.kill()
    os._exit(0)
