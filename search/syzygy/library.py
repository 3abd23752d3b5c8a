"""Finds Syzygy files in folders, and maps them into memory."""

import contextlib
import ctypes
import mmap
import os
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, cast

from search.core import Core
from search.syzygy.headers import TablebaseError, read_header
from search.syzygy.layout import DISTANCES, MAX_PIECES, OUTCOMES, Bytes, Tablebases, TableFile

_KINDS = {".rtbw": OUTCOMES, ".rtbz": DISTANCES}
_NAME = re.compile(r"(K[QRBNP]{0,5})v(K[QRBNP]{0,5})")
_OPEN_FILES = 8192  # each map holds one, and the seven-piece set has 3,022


def _address_of(content: mmap.mmap) -> Bytes:
    """ctypes gives the address of writable memory only; Python's buffer protocol gives any."""
    view = (ctypes.c_void_p * 16)()  # room for a `Py_buffer`, which starts with the address
    ctypes.pythonapi.PyObject_GetBuffer(ctypes.py_object(content), view, 0)
    address = ctypes.cast(view[0] or 0, ctypes.POINTER(ctypes.c_uint8))
    ctypes.pythonapi.PyBuffer_Release(view)
    return cast(Bytes, address)


def _allow_many_open_files() -> None:
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= soft < _OPEN_FILES:
            with contextlib.suppress(ValueError, OSError):
                wanted = _OPEN_FILES if hard < 0 else min(hard, _OPEN_FILES)
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


class Library:
    """The tables in `folders`, separated as in PATH. `faults` says what had to be skipped."""

    def __init__(self, core: Core, folders: str) -> None:
        self.faults: list[str] = []
        self.max_pieces = 0
        self._core = core
        self._files: dict[int, tuple[TableFile, mmap.mmap]] = {}
        self._counts = Counter[int]()
        _allow_many_open_files()
        for path in self._paths(folders):
            try:
                self._open(path)
            except (TablebaseError, OSError) as error:
                self.faults.append(f"skipping {path}: {getattr(error, 'strerror', error)}")
        files = [self._files[key][0] for key in sorted(self._files)]
        self.record = Tablebases()
        self.record.count = len(files)
        self.record.files = (cast(Any, TableFile) * len(files))(*files)

    def __str__(self) -> str:
        counts = f"{self._counts[OUTCOMES]} WDL and {self._counts[DISTANCES]} DTZ tablebases"
        largest = f", of up to {self.max_pieces} pieces" if self.max_pieces else ""
        return f"found {counts}{largest}"

    def _paths(self, folders: str) -> Iterator[Path]:
        for folder in filter(None, map(str.strip, folders.split(os.pathsep))):
            try:
                yield from sorted(path for path in Path(folder).iterdir() if path.suffix in _KINDS)
            except (OSError, ValueError) as error:
                cause = getattr(error, "strerror", error)
                self.faults.append(f"skipping the tablebase folder {folder}: {cause}")

    def _open(self, path: Path) -> None:
        name, kind = _NAME.fullmatch(path.stem), _KINDS[path.suffix]
        sides = name.groups() if name else ()
        pieces = [2 * "PNBRQK".index(p) + black for black, side in enumerate(sides) for p in side]
        if not 2 < len(pieces) <= MAX_PIECES:
            raise TablebaseError(f"its name is not that of an ending of up to {MAX_PIECES} pieces")
        if not path.is_file() or not path.stat().st_size:
            raise TablebaseError("it is empty, or no file")
        with path.open("rb") as source:
            content = mmap.mmap(source.fileno(), 0, access=mmap.ACCESS_READ)
        file = TableFile()
        file.content = _address_of(content)
        parts = read_header(content, kind, pieces, file)
        if not all(self._core.measure_symbols(file.content, part) for part in parts):
            raise TablebaseError("its dictionary is damaged")
        if hasattr(mmap, "MADV_RANDOM"):
            content.madvise(mmap.MADV_RANDOM)
        if file.key not in self._files:
            self._files[file.key] = file, content
            self._counts[kind] += 1
            self.max_pieces = max(self.max_pieces, len(pieces) * (kind == OUTCOMES))
