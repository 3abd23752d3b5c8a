"""Where commands may write: never over their input, another kind of file, or another run's work."""

import contextlib
import re
from collections.abc import Iterable, Iterator
from enum import Enum
from pathlib import Path

from boltons.fileutils import atomic_save
from filelock import FileLock, Timeout

from engine.errors import UserError

_HEAD_SIZE = 1 << 16


class Kind(Enum):
    """What a file is called in a message, and a pattern that is found near its beginning."""

    NETWORK = "a network", rb"\AKSNKNNUE"
    POLICY = "a policy", rb"\AKSNKPLCY"
    LINEAR_WEIGHTS = "linear weights", rb'"middlegame"\s*:'
    CHANCES = "winning chances", rb'"even_chances"\s*:'
    TRAINING_REPORT = "a training report", rb'"starting_values"\s*:'
    PICTURE = "a picture", rb"\A\x89PNG"
    DRAWING = "an SVG drawing", rb"<svg"
    PAGE = "a web page", rb"(?i)\A\W*<(!doctype )?html"
    GAMES = "a PGN file", rb'\A\W*(\[\0?[A-Z]|1\.)|(?m:^\[\w+ +")'
    TUNING = "a tuning run", rb'\A\{"version": \d+, "match"'
    LOG = "a log", rb"\A\d\d:\d\d:\d\d\."
    EPD = "an EPD file", rb"(?m)^(\w+/){7}\w+ [wb] "
    CSV = "a table of analysis", rb'\A\W*line"?[,;]"?id'
    JSONL = "analysis in JSON", rb'\A\{"line":'


def write_atomically(path: Path, content: bytes) -> None:
    """After a kill or on a full disk, `path` holds either its old content or the new."""
    is_device = path.exists() and not path.is_file()
    try:
        saving = atomic_save(str(path), overwrite_part=True, buffering=0)
        with path.open("wb") if is_device else saving as file:
            while content:
                content = content[file.write(content) :]
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror}") from error


def check_output(path: Path, kind: Kind, inputs: Iterable[Path | None] = ()) -> None:
    """Refuse a place for output now, rather than when the work is done."""
    if path.is_dir() or not path.parent.is_dir():
        raise UserError(f"cannot write {path}: it must be a file in a folder that exists")
    if not path.is_file():
        return
    if any(source and source.exists() and path.samefile(source) for source in inputs):
        raise UserError(f"{path} is an input, which is never overwritten")
    name, pattern = kind.value
    with path.open("rb") as file:
        head = file.read(_HEAD_SIZE)
    if head.strip() and not re.search(pattern, head):
        raise UserError(f"{path} exists and is not {name}: move it, or choose another name")


@contextlib.contextmanager
def _locked(lock_file: Path, subject: Path) -> Iterator[None]:
    """The system frees the lock of a run that is killed; the file that it leaves is harmless."""
    lock = FileLock(lock_file, blocking=False)
    try:
        lock.acquire()
    except Timeout as error:
        raise UserError(f"{subject} is in use by another run") from error
    except OSError as error:
        raise UserError(f"cannot write {subject}: {error.strerror}") from error
    try:
        yield
    finally:
        with contextlib.suppress(OSError):  # Windows deletes no open file
            lock_file.unlink()
        lock.release()


def claim_file(
    path: Path, kind: Kind, inputs: Iterable[Path | None] = ()
) -> contextlib.AbstractContextManager[None]:
    """Check a place for output, and keep other runs from it. Devices and pipes can be shared."""
    check_output(path, kind, inputs)
    if path.exists() and not path.is_file():
        return contextlib.nullcontext()
    target = path.resolve()
    for folder in target.parents[:2] if kind in (Kind.NETWORK, Kind.GAMES) else ():
        if (folder / "lineage.json").exists():  # whose run reads such files as it goes
            with claim_folder(folder):
                pass
    return _locked(target.with_name(f".{target.name}.lock"), path)


def claim_folder(folder: Path) -> contextlib.AbstractContextManager[None]:
    """Make a folder if need be, and keep other runs from it."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(f"cannot make the folder {folder}: {error.strerror}") from error
    return _locked(folder / ".lock", folder)
