"""The threads of one search. The first leads: when it ends, or any fails, the search is over."""

import threading
from collections.abc import Callable


class SearchThreads:
    def __init__(self, on_over: Callable[[], None]) -> None:
        self.is_over, self._on_over = False, on_over
        self._threads: list[threading.Thread] = []
        self._errors: list[BaseException] = []

    def start(self, work: Callable[[], None]) -> None:
        thread = threading.Thread(target=self._run, args=(work, not self._threads), daemon=True)
        thread.start()
        self._threads.append(thread)

    def join(self) -> None:
        """Wait for them all, and raise here what any of them has raised."""
        for thread in self._threads:
            thread.join()
        if self._errors:
            del self._errors[1:]
            raise self._errors.pop()  # kept here, its traceback would keep the engine's memory

    def _run(self, work: Callable[[], None], leads: bool) -> None:
        try:
            work()
        except BaseException as error:
            self._errors.append(error)
        if leads or self._errors:
            self.is_over = True
            self._on_over()
