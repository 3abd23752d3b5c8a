"""Where `annotate` and `analyse` write their records, and what they say when they are cut short."""

import contextlib
import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from engine.errors import UserError
from engine.formats.text import STANDARD_INPUT, UnreadableError
from kingsnake.cli.flags import Flags
from kingsnake.cli.printing import warn
from kingsnake.outputs import Kind, claim_file
from kingsnake.review.resuming import GrowingFiles, job_of

_CONTROL_CODES = *range(9), *range(11, 32), *range(0x7F, 0xA0)
_PICTURES = {code: 0x2400 + min(code, 0x21) for code in _CONTROL_CODES}


def show(text: str) -> None:
    """On standard output, which may lead to a terminal, control codes become their pictures."""
    sys.stdout.buffer.write(text.translate(_PICTURES).encode(errors="replace"))
    sys.stdout.buffer.flush()


def _protect_input(source: Path, outputs: Sequence[Path]) -> None:
    status = os.fstat(sys.stdin.fileno()) if source == STANDARD_INPUT else source.stat()
    for path in outputs:
        if path.suffix.lower() in (".gz", ".bz2", ".xz", ".zst", ".zip"):
            raise UserError(f"cannot write {path}: output is not compressed")
        for written in path, Path(f"{path}.partial"):
            if written.is_file() and os.path.samestat(status, written.stat()):
                raise UserError(f"{written} is the input, which is never overwritten")
    if len({path.resolve() for path in outputs}) < len(outputs):
        raise UserError("each output needs a file of its own")


@contextlib.contextmanager
def batch(
    source: Path, outputs: Sequence[tuple[Path, Kind, str]], unit: str, settings: Flags
) -> Iterator[GrowingFiles]:
    """Each output has its kind and what it starts with. Other `settings` make another run."""
    paths = [path for path, _, _ in outputs]
    _protect_input(source, paths)
    with contextlib.ExitStack() as stack:
        for path, kind, _ in outputs:
            stack.enter_context(claim_file(path, kind))
        job = job_of(source, settings) if paths else None
        files = stack.enter_context(GrowingFiles(paths, [head for *_, head in outputs], job))
        if done := sum(files.counts):
            warn(f"resuming after {unit} {done}")
        try:
            yield files
        except BaseException as error:
            if files.counts[0]:
                kept = "".join(f"; see {draft}" for draft in files.drafts)
                may_resume = files.can_resume and not isinstance(error, UnreadableError)
                advice = "; the same command resumes" if may_resume else ""
                warn(f"stopped after {unit} {sum(files.counts)}{kept}{advice}")
            raise
