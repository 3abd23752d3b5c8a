"""Asks whether the machine can provide something, before the system ends us for taking it."""

import contextlib
import threading
from pathlib import Path

import psutil

_CONTAINER_LIMITS = "/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"


def require_memory(size: int) -> None:
    """Raise MemoryError unless `size` more bytes can be had without swapping."""
    available = psutil.virtual_memory().available
    for name in _CONTAINER_LIMITS:
        with contextlib.suppress(OSError, ValueError):
            limit = int(Path(name).read_text())
            available = min(available, limit - psutil.Process().memory_info().rss)
    if size > available:
        raise MemoryError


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
