"""Where compiled code is kept, and what it is called so that stale code is never found."""

import contextlib
import hashlib
import os
import stat
import sys
from dataclasses import dataclass
from pathlib import Path

from compiler.cpu import ARCHITECTURE, CpuLevel

CACHE_VARIABLE = "KINGSNAKE_CACHE"
SOURCE_ROOT = Path(__file__).resolve().parent.parent
INSTALLED_CODE = SOURCE_ROOT / "compiler" / "compiled"  # wheels and bundles bring this folder
IS_BUNDLE: bool = getattr(sys, "frozen", False)  # which has neither Numba nor a Python to start

_SUFFIX = ".kernels"
_FILES_KEPT = 64
_DIGEST_SIZE = hashlib.sha256().digest_size


@dataclass(frozen=True)
class Program:
    """Kernels that are stored together. The module of its `interface` calls it `PROGRAM`."""

    interface: type  # a protocol, each of whose methods names a kernel that Python may call
    folders: tuple[str, ...]  # that hold all its kernels
    trial: str | None = None  # a module whose function `works` tries out fresh code

    @property
    def name(self) -> str:
        return self.interface.__module__

    @property
    def sources(self) -> list[str]:
        pattern = "[!.]*.py"  # editors leave hidden files of the same suffix
        paths = (path for folder in self.folders for path in (SOURCE_ROOT / folder).rglob(pattern))
        return sorted(path.relative_to(SOURCE_ROOT).as_posix() for path in paths)


def code_name(program: Program, level: CpuLevel) -> str:
    """A file name that changes with anything that could change the program's code."""
    bounds_checks = os.environ.get("NUMBA_BOUNDSCHECK", "0")
    digest = hashlib.sha256(f"{sys.platform} {ARCHITECTURE} {bounds_checks}".encode())
    for name in program.sources:
        digest.update(name.encode() + hashlib.sha256((SOURCE_ROOT / name).read_bytes()).digest())
    return f"{program.name}-{level.name}-{digest.hexdigest()[:24]}{_SUFFIX}"


def user_cache() -> Path | None:
    """The user's cache folder, or None if it cannot be made or others could plant code in it."""
    import platformdirs  # an installed engine never gets this far

    folder = Path(os.environ.get(CACHE_VARIABLE) or platformdirs.user_cache_dir("kingsnake", False))
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        status = folder.stat()
    except OSError:
        return None
    if sys.platform != "win32":
        is_shared = status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)
        if status.st_uid != os.getuid() or is_shared:
            return None
    return folder.absolute()


def read_code(path: Path) -> bytes | None:
    """The object file that is stored at `path`, or None if it is missing or damaged."""
    try:
        content = path.read_bytes()
    except OSError:
        return None
    checksum, code = content[:_DIGEST_SIZE], content[_DIGEST_SIZE:]
    return code if checksum == hashlib.sha256(code).digest() else None


def write_code(path: Path, code: bytes) -> None:
    """Store an object file atomically, and drop the oldest ones beside it."""
    from boltons.fileutils import atomic_save

    with atomic_save(str(path), overwrite_part=True, file_perms=0o644) as file:
        file.write(hashlib.sha256(code).digest() + code)
    with contextlib.suppress(OSError):  # another process may be tidying up too
        stored = sorted(path.parent.glob(f"*{_SUFFIX}"), key=lambda other: other.stat().st_mtime)
        for old in stored[:-_FILES_KEPT]:
            old.unlink()
