"""Talks to a real engine process, line by line."""

import contextlib
import queue
import subprocess
import tempfile
import threading

import chess

from tests.support import KINGSNAKE, PATIENCE


class Client:
    def __init__(self, command=KINGSNAKE, **options):
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": self._errors}
        self.process = subprocess.Popen(command, **pipes, **options)
        self._lines = queue.SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self):
        with self.process.stdout:
            for line in self.process.stdout:
                self._lines.put(line)
        self._lines.put(None)

    def send(self, *commands):
        for command in commands:
            self.process.stdin.write(command if type(command) is bytes else f"{command}\n".encode())
        self.process.stdin.flush()

    def read(self, timeout=PATIENCE):
        line = self._lines.get(timeout=timeout)
        assert line is not None, "the engine has ended"
        return line.decode("ascii").rstrip("\r\n")

    def until(self, prefix):
        lines = [self.read()]
        while not lines[-1].startswith(prefix):
            lines.append(self.read())
        return lines

    def ask(self, *commands):
        """All that these commands print, when no search is running."""
        self.send(*commands, "isready")
        return self.until("readyok")[:-1]

    def go(self, *commands):
        self.send(*commands)
        return self.until("bestmove")

    def heard_within(self, seconds):
        lines = []
        with contextlib.suppress(queue.Empty):
            while True:
                lines.append(self.read(seconds))
        return lines

    def finish(self):
        """Wait for the process to end. It must do so cleanly."""
        try:
            assert self.process.wait(PATIENCE) == 0
            self._errors.seek(0)
            assert self._errors.read() == b""
        finally:
            self.kill()

    def kill(self):
        self.process.kill()
        self.process.wait()
        self._errors.close()
        with contextlib.suppress(OSError):
            self.process.stdin.close()

    def __enter__(self):
        return self

    def __exit__(self, kind, *details):
        if kind:
            self.kill()
        elif not self._errors.closed:
            with contextlib.suppress(OSError, ValueError):
                self.send("quit")
            self.finish()


def best_move(lines):
    text = lines[-1].split()[1]
    return None if text == "(none)" else chess.Move.from_uci(text)


def errors(lines):
    return [line for line in lines if line.startswith("info string ERROR")]


def field(line, name):
    words = line.split()
    return words[words.index(name) + 1]


def pv_of(line):
    return [chess.Move.from_uci(move) for move in line.partition(" pv ")[2].split()]
