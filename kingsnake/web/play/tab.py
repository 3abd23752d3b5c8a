"""One tab's WebSocket. Its requests run side by side, and end when it closes.

The page sends `{id, ask, with}`, or `{cancel: id}`. It gets any number of `{id, news}`, and then
`{id, result}` or `{id, error}`.
"""

import asyncio
import contextlib
import logging
from collections.abc import Awaitable, Callable
from typing import Any

from aiohttp import WSMessage, WSMsgType, web

from engine.errors import UserError
from kingsnake.web.content import Content
from kingsnake.web.play import analysing, playing, reviewing
from kingsnake.web.play.asking import Asking
from kingsnake.web.play.club import Club
from kingsnake.web.play.thinker import Thinker

_REQUESTS: dict[str, Callable[..., Awaitable[Any]]] = {
    request.__name__: request
    for module in (playing, analysing, reviewing)
    for request in module.REQUESTS
}
_log = logging.getLogger(__name__)


class Tab:
    def __init__(self, club: Club, socket: web.WebSocketResponse) -> None:
        self._club, self._socket, self._thinker = club, socket, Thinker(club.make_engine)
        self._outbox: asyncio.Queue[Content] = asyncio.Queue()
        self._tasks: dict[int, asyncio.Task[None]] = {}
        self._loop = asyncio.get_running_loop()

    async def serve(self) -> None:
        sending = asyncio.create_task(self._send_all())
        try:
            async for message in self._socket:
                if message.type is WSMsgType.TEXT:
                    self._take(message)
        finally:
            tasks = sending, *self._tasks.values()
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    def _take(self, message: WSMessage) -> None:
        content = None
        with contextlib.suppress(ValueError, RecursionError):
            content = message.json()
        match content:
            case {"cancel": int(number)}:
                if task := self._tasks.pop(number, None):
                    task.cancel()
            case {"id": int(number), "ask": str(name), "with": dict(given)} if (
                name in _REQUESTS and number not in self._tasks
            ):
                self._tasks[number] = asyncio.create_task(self._answer(number, name, given))
            case _:
                asked = content.get("id") if isinstance(content, dict) else None
                self._send({"id": asked, "error": "The server does not know that request."})

    async def _answer(self, number: int, name: str, given: Content) -> None:
        def tell(news: Content) -> None:
            self._send({"id": number, "news": news})

        try:
            result = await _REQUESTS[name](Asking(self._club, self._thinker, tell), **given)
            self._send({"id": number, "result": result})
        except (UserError, ValueError, OSError) as error:
            self._send({"id": number, "error": str(error)})
        except Exception as error:  # the page must not be left waiting
            _log.error("the request %s failed: %r", name, error)
            self._send({"id": number, "error": f"The server could not do that: {error}"})
        finally:
            self._tasks.pop(number, None)

    def _send(self, content: Content) -> None:
        """From any thread. A stopped search may still report once the server has ended."""
        with contextlib.suppress(RuntimeError):
            self._loop.call_soon_threadsafe(self._outbox.put_nowait, content)

    async def _send_all(self) -> None:
        while True:
            await self._socket.send_json(await self._outbox.get())
