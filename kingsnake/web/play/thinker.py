"""An engine in a thread of its own, for the event loop to wait on."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache

from engine.api import Control, Engine


class Thinker:
    """Its jobs take turns. The engine is made for the first, and goes when the thinker does."""

    def __init__(self, make_engine: Callable[[], Engine]) -> None:
        self._engine, self._thread = cache(make_engine), ThreadPoolExecutor(1)

    async def run[Outcome](self, job: Callable[[Engine, Control], Outcome]) -> Outcome:
        """Cancelling the caller stops the search."""
        control, loop = Control(), asyncio.get_running_loop()
        try:
            return await loop.run_in_executor(self._thread, lambda: job(self._engine(), control))
        finally:
            control.stop()
