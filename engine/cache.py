"""Where compiled code is kept, and what it is called so that stale code is never found."""

import contextlib
import hashlib
import os
import platform
import stat
import sys
import tempfile
from pathlib import Path

from bitboards.backend.cpu import CpuLevel

CACHE_VARIABLE = "KINGSNAKE_CACHE"
SOURCE_ROOT = Path(__file__).resolve().parent.parent
INSTALLED_CODE = SOURCE_ROOT / "engine" / "compiled"  # a wheel brings this folder

_KERNEL_PACKAGES = ("bitboards", "eval", "search")
_SUFFIX = ".kernels"
_FILES_KEPT = 64
_DIGEST_SIZE = hashlib.sha256().digest_size


def code_name(kernels: str, level: CpuLevel) -> str:
    """A file name that changes with anything that could change the module `kernels`' code."""
    bounds_checks = os.environ.get("NUMBA_BOUNDSCHECK", "0")
    digest = hashlib.sha256(f"{sys.platform} {platform.machine()} {bounds_checks}".encode())
    packages = sorted({*_KERNEL_PACKAGES, kernels.rpartition(".")[0].replace(".", "/")})
    sources = [path for package in packages for path in (SOURCE_ROOT / package).rglob("*.py")]
    for name in sorted(path.relative_to(SOURCE_ROOT).as_posix() for path in sources):
        digest.update(name.encode() + hashlib.sha256((SOURCE_ROOT / name).read_bytes()).digest())
    return f"{kernels}-{level.name}-{digest.hexdigest()[:24]}{_SUFFIX}"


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
    with tempfile.NamedTemporaryFile(dir=path.parent, suffix=_SUFFIX, delete=False) as file:
        file.write(hashlib.sha256(code).digest() + code)
    Path(file.name).chmod(0o644)
    Path(file.name).replace(path)
    with contextlib.suppress(OSError):  # another process may be tidying up too
        stored = sorted(path.parent.glob(f"*{_SUFFIX}"), key=lambda other: other.stat().st_mtime)
        for old in stored[:-_FILES_KEPT]:
            old.unlink()
