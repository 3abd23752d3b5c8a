"""The two byte streams to the client, as lines of text."""

import codecs
import os
import sys
import threading
from collections.abc import Iterator
from typing import NoReturn

LONGEST_LINE = 1 << 20
_LONGEST_NOTE = 400
# Of what is not UTF-8. Cute Chess writes Latin-1, and older Windows programs the ANSI code page.
_LEGACY_ENCODING = "mbcs" if sys.platform == "win32" else "latin-1"


def leave(status: int) -> NoReturn:
    """End the process from any thread. Python's own exit would free memory that a search uses."""
    os._exit(status)


class Channel:
    """Reads whatever encoding clients send, and writes whole ASCII lines from any thread."""

    def __init__(self) -> None:
        # On Windows, a native library that inspects standard input as it loads hangs while another
        # thread waits there. So the pipe moves elsewhere, and the null device takes its place.
        self._source = os.fdopen(os.dup(sys.stdin.fileno()), "rb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())
        self._lock = threading.Lock()

    def lines(self) -> Iterator[tuple[str, bool]]:
        """Each line, and whether it is whole. Of one that is too long, only the start is kept."""
        while raw := self._source.readline(LONGEST_LINE + 1):
            if len(raw) > LONGEST_LINE:
                yield raw.decode("latin-1"), False
                while raw and not raw.endswith(b"\n"):
                    raw = self._source.readline(LONGEST_LINE)
                continue
            raw = raw.removeprefix(codecs.BOM_UTF8)
            try:
                text = raw.decode()
            except UnicodeDecodeError:
                text = raw.decode(_LEGACY_ENCODING, "replace")
            yield from ((line, True) for line in text.rstrip("\r\n").split("\r"))

    def send(self, *lines: str) -> None:
        data = "".join(f"{line}\n" for line in lines).encode("ascii", "backslashreplace")
        with self._lock:
            try:
                sys.stdout.buffer.write(data)
                sys.stdout.buffer.flush()
            except OSError:  # the client has left
                leave(0)

    def send_note(self, note: str) -> None:
        text = " ".join(note.split())[:_LONGEST_NOTE]
        self.send("info string " + "".join(c if c.isprintable() else "?" for c in text))

    def send_error(self, cause: object) -> None:
        self.send_note(f"ERROR {cause}")
