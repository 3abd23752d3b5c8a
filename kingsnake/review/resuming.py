"""Output files that grow a record at a time, so that the same command can go on where it stopped.

A new file grows in place. One that exists is replaced only at the end of a run that has achieved
something; until then the new content grows beside it.
"""

import contextlib
import hashlib
import json
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

from engine.errors import UserError
from eval.versions import Format
from kingsnake.outputs import write_atomically


@dataclass
class _State:
    job: str | None
    drafts: list[str]
    sizes: list[int]
    checksums: list[int]
    good: int = 0
    bad: int = 0
    tally: dict[str, Any] = field(default_factory=dict)
    version: int = field(default=Format.RESUMING.version)


def job_of(source: Path, settings: Mapping[str, object]) -> str | None:
    """Identifies a run by its input's content. One that reads a pipe cannot be resumed."""
    if source == Path("-") or not source.is_file():
        return None
    with source.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() + repr(sorted(settings.items()))


def _draft_for(path: Path) -> Path:
    return path.with_name(f"{path.name}.partial") if path.is_file() else path


def _begins_with(path: Path, size: int, checksum: int) -> bool:
    found = 0
    with path.open("rb") as file:
        while size and (block := file.read(min(size, 1 << 20))):
            size, found = size - len(block), zlib.crc32(block, found)
    return (size, found) == (0, checksum)


def _holds_records(draft: Path, head: str) -> bool:
    """A run that was killed before its first record has left no more than the head."""
    with draft.open("rb") as file:
        return not head.encode().startswith(file.read(len(head.encode()) + 1))


class GrowingFiles:
    """`heads` are what each file starts with. The caller has claimed the paths."""

    def __init__(self, paths: Sequence[Path], heads: Sequence[str], job: str | None) -> None:
        self._paths = [path.resolve() if path.is_file() else path.absolute() for path in paths]
        is_storable = paths and all(path.is_file() or not path.exists() for path in paths)
        job = f"{job} {[path.name for path in paths]}" if job and is_storable else None
        self._note = self._paths[0].with_name(f".{paths[0].name}.resume") if job else None
        self._stack = contextlib.ExitStack()
        drafts = [str(_draft_for(path)) for path in self._paths]
        stored = self._stored(job)
        self._state = stored or _State(job, drafts, [0] * len(paths), [0] * len(paths))
        self.drafts = [Path(draft) for draft in self._state.drafts]
        for draft, head in () if stored else zip(self.drafts, heads, strict=True):
            if draft.is_file() and _holds_records(draft, head):
                raise UserError(f"{draft} is another run's: finish that one, or delete the file")
        self._files = [self._stack.enter_context(draft.open("ab")) for draft in self.drafts]
        for draft, file, size in zip(self.drafts, self._files, self._state.sizes, strict=True):
            if draft.is_file():
                file.truncate(size)
        if not stored:
            self._write(heads)

    @property
    def counts(self) -> tuple[int, int]:
        """The records so far that were good, and those that were bad."""
        return self._state.good, self._state.bad

    @property
    def tally(self) -> dict[str, Any]:
        """JSON that the caller keeps of the records so far. It is stored with each `add`."""
        return self._state.tally

    @property
    def can_resume(self) -> bool:
        return self._note is not None

    def add(self, texts: Sequence[str], is_good: bool) -> None:
        self._write(texts)
        self._state.good += is_good
        self._state.bad += not is_good
        if self._note and self._state.good:
            write_atomically(self._note, json.dumps(asdict(self._state)).encode())

    def abandon(self) -> None:
        """The records so far are of no use, so the run has achieved nothing."""
        self._state.good = 0
        if self._note:
            self._note.unlink(missing_ok=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, *details: object) -> None:
        self._stack.close()
        if kind and self._state.good:
            return
        for draft, path in zip(self.drafts, self._paths, strict=True):
            if self._state.good and draft != path:
                draft.replace(path)
            elif not self._state.good and draft.is_file() and not draft.is_symlink():
                draft.unlink()
        if self._note and self._state.good:
            self._note.unlink(missing_ok=True)

    def _stored(self, job: str | None) -> _State | None:
        """Only if the drafts still hold what was written to them."""
        with contextlib.suppress(OSError, ValueError, TypeError):
            state = _State(**json.loads(self._note.read_bytes())) if self._note else None
            if state and (state.job, state.version) == (job, Format.RESUMING.version):
                expected = zip(state.drafts, self._paths, state.sizes, state.checksums, strict=True)
                if all(
                    draft in (str(path), f"{path}.partial") and _begins_with(Path(draft), *written)
                    for draft, path, *written in expected
                ):
                    return state
        return None

    def _write(self, texts: Sequence[str]) -> None:
        for index, (file, text) in enumerate(zip(self._files, texts, strict=True)):
            content = text.encode(errors="replace")
            file.write(content)
            file.flush()
            self._state.sizes[index] += len(content)
            self._state.checksums[index] = zlib.crc32(content, self._state.checksums[index])
