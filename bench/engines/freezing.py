"""Copies of Kingsnake's source that later edits cannot reach, for matches between versions."""

import hashlib
import io
import os
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path

from compiler.cache import user_cache
from engine.errors import UserError
from engine.resources import require_full_install

_ENTRY_POINT = "uci_main.py"
_IRRELEVANT = ("tests/", "docs/", "bundling/")
_SOURCE_SUFFIXES = (".py", ".json", ".nnue")


def _git(*arguments: str, folder: Path) -> bytes:
    try:
        done = subprocess.run(["git", *arguments], cwd=folder, capture_output=True, check=False)
    except OSError as error:
        raise UserError(f"cannot run git: {error.strerror}") from error
    if done.returncode:
        raise UserError(f"git: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout


def find_checkout(folder: Path) -> Path:
    require_full_install("running a checkout")
    return Path(os.fsdecode(_git("rev-parse", "--show-toplevel", folder=folder).strip()))


def _is_source(name: str) -> bool:
    is_in_package = "/" in name and not name.startswith(_IRRELEVANT)
    is_weights = name.startswith("eval/") and not name.endswith(".md")
    return name == _ENTRY_POINT or is_weights or (is_in_package and name.endswith(_SOURCE_SUFFIXES))


def _freeze(files: dict[str, bytes], what: str) -> Path:
    """The folder is named after its content, so an interrupted match finds the same engine."""
    if _ENTRY_POINT not in files:
        raise UserError(f"{what} is not Kingsnake: it has no {_ENTRY_POINT}")
    cache = user_cache()
    if cache is None:
        raise UserError("there is no private cache folder to copy to: set KINGSNAKE_CACHE")
    digest = hashlib.sha256()
    for name in sorted(files):
        digest.update(os.fsencode(name) + hashlib.sha256(files[name]).digest())
    folder = cache / f"frozen-{digest.hexdigest()[:16]}"
    if not folder.exists():
        draft = Path(tempfile.mkdtemp(dir=cache))
        try:
            for name, content in files.items():
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                (draft / name).write_bytes(content)
            draft.rename(folder)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
    return folder / _ENTRY_POINT


def freeze_working_tree(checkout: Path) -> Path:
    """The entry point of a copy of the checkout as it is now, uncommitted changes included."""
    listing = _git("ls-files", "-z", "--cached", "--others", "--exclude-standard", folder=checkout)
    names = [name for name in os.fsdecode(listing).split("\0") if (checkout / name).is_file()]
    packaged = filter(_is_source, names)
    return _freeze({name: (checkout / name).read_bytes() for name in packaged}, str(checkout))


def freeze_revision(checkout: Path, revision: str) -> Path:
    """The entry point of a copy of a commit."""
    try:
        wanted = f"{revision}^{{commit}}"
        commit = _git("rev-parse", "--verify", "--end-of-options", wanted, folder=checkout)
    except UserError as error:
        raise UserError(f"{revision!r} is not a revision of {checkout}") from error
    content = _git("archive", "--format=zip", commit.decode().strip(), folder=checkout)
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        names = (member.filename for member in archive.infolist() if not member.is_dir())
        files = {name: archive.read(name) for name in names if _is_source(name)}
    return _freeze(files, f"the revision {revision}")
