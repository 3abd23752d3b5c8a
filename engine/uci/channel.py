"""The two byte streams to the client, as lines of text."""

import codecs
import contextlib
import threading
from collections.abc import Iterator
from typing import BinaryIO

_LONGEST_ERROR = 400


class Channel:
    """Reads whatever encoding clients send, and writes whole ASCII lines from any thread."""

    def __init__(self, source: BinaryIO, sink: BinaryIO) -> None:
        self._source, self._sink = source, sink
        self._lock = threading.Lock()

    def lines(self) -> Iterator[str]:
        for raw in self._source:
            raw = raw.removeprefix(codecs.BOM_UTF8)
            try:
                text = raw.decode()
            except UnicodeDecodeError:
                text = raw.decode("latin-1")
            yield from text.rstrip("\r\n").split("\r")

    def send(self, *lines: str) -> None:
        data = "".join(f"{line}\n" for line in lines).encode("ascii", "backslashreplace")
        with self._lock, contextlib.suppress(OSError):  # a client that has left also ends the input
            self._sink.write(data)
            self._sink.flush()

    def send_error(self, cause: object) -> None:
        self.send(f"info string ERROR {' '.join(str(cause).split())[:_LONGEST_ERROR]}")
