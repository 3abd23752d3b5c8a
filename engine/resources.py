"""Asks whether the machine can provide something, before the system ends us for taking it."""

import contextlib
import math
import re
import threading
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

import psutil

from compiler.cache import IS_BUNDLE
from compiler.loader import FULL_INSTALL
from engine.errors import UserError

_MEMBERSHIPS = Path("/proc/self/cgroup")
_CGROUPS = Path("/sys/fs/cgroup")
_HELD = re.compile(r"(?m)^(?:anon|total_rss) (\d+)")  # without cached files, which give way


def _cgroups(controller: str) -> Iterator[Path]:
    """The folders of this process's Linux control groups, of both versions, and of all above them.

    Containers, systemd and Slurm set their limits there, and the tightest one holds.
    """
    with contextlib.suppress(OSError):
        for line in _MEMBERSHIPS.read_text(errors="surrogateescape").splitlines():
            _, controllers, name = line.split(":", 2)
            if not controllers or controller in controllers.split(","):
                group = PurePosixPath(name.lstrip("/"))
                yield from (_CGROUPS / controllers / path for path in (group, *group.parents))


def _numbers(group: Path, *names: str) -> list[int]:
    """What these files hold, without the `max` or -1 that stands for no limit."""
    text = " ".join((group / name).read_text() for name in names if (group / name).exists())
    return [int(word) for word in text.split() if word.isdigit()]


def usable_cores() -> int:
    """How many cores this process can keep busy."""
    from loky import cpu_count  # which knows affinity masks, but only the root group's quota

    cores: int = cpu_count()
    for group in _cgroups("cpu"):
        with contextlib.suppress(OSError, ValueError):
            quota, period = _numbers(group, "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us")
            cores = min(cores, math.ceil(quota / period))
    return cores


def require_memory(size: int) -> None:
    """Raise MemoryError unless `size` more bytes can be had without swapping."""
    available = psutil.virtual_memory().available
    for group in _cgroups("memory"):
        with contextlib.suppress(OSError, ValueError):
            limit = min(_numbers(group, "memory.max", "memory.high", "memory.limit_in_bytes"))
            (held,) = _HELD.findall((group / "memory.stat").read_text())
            available = min(available, limit - int(held))
    if size > available:
        raise MemoryError


def require_full_install(what: str) -> None:
    """Raise UserError in a bundle, which can neither compile nor run Python programs."""
    if IS_BUNDLE:
        raise UserError(f"{what} needs {FULL_INSTALL}")


def require_threads(count: int) -> None:
    """Raise ValueError unless `count` more threads can run at once."""
    release, threads = threading.Event(), []
    try:
        for _ in range(count):
            thread = threading.Thread(target=release.wait, daemon=True)
            thread.start()
            threads.append(thread)
    except RuntimeError as error:
        raise ValueError(f"the system does not allow {count} threads") from error
    finally:
        release.set()
        for thread in threads:
            thread.join()
