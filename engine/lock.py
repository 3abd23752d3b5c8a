"""Makes the callers of one engine take turns."""

import threading
from collections.abc import Callable


class EngineLock:
    """A lock that refuses a search's own callbacks, which would wait for that search for ever."""

    def __init__(self) -> None:
        self._lock, self.is_closed = threading.RLock(), False
        self._calling_back: set[int] = set()

    def __enter__(self) -> None:
        if threading.get_ident() in self._calling_back:
            raise RuntimeError("a callback cannot use the engine that is searching")
        self._lock.acquire()
        if self.is_closed:
            self._lock.release()
            raise RuntimeError("the engine is closed")

    def __exit__(self, *details: object) -> None:
        self._lock.release()

    def excluding[**P](self, callback: Callable[P, None] | None) -> Callable[P, None] | None:
        """The same callback, marked as one that cannot have a turn."""
        if callback is None:
            return None

        def marked(*arguments: P.args, **keywords: P.kwargs) -> None:
            self._calling_back.add(threading.get_ident())
            try:
                callback(*arguments, **keywords)
            finally:
                self._calling_back.discard(threading.get_ident())

        return marked
