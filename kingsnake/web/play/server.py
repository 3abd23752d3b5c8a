"""Serves the page to this computer's own browser, and to no other site in it."""

import asyncio
import re
import socket
from collections.abc import Callable

from aiohttp import web
from aiohttp.typedefs import Handler

from engine.errors import UserError
from kingsnake.web.assets import page_of, style_of, texts
from kingsnake.web.play import limits
from kingsnake.web.play.club import Club
from kingsnake.web.play.tab import Tab
from kingsnake.web.play.uploads import TOO_LARGE, read_upload

LOOPBACK = "127.0.0.1"

_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?", re.I)
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}
_LONGEST_MESSAGE = 1 << 18
_REFUSED = 4000  # closes a WebSocket with a reason that the page shows


@web.middleware
async def _refuse_other_sites(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Another site's script betrays itself by its Origin or, after DNS rebinding, by its Host."""
    host, origin = request.headers.get("Host", ""), request.headers.get("Origin")
    if not _OWN_HOST.fullmatch(host) or origin not in (None, f"http://{host}"):
        raise web.HTTPForbidden(text="Kingsnake answers only its own page, on this computer.")
    return await handler(request)


def _file(path: str, text: str, kind: str) -> web.RouteDef:
    async def send(request: web.Request) -> web.Response:
        return web.Response(text=text, content_type=kind, headers=_HEADERS)

    return web.get(path, send)


def _files() -> list[web.RouteDef]:
    """They are read now, so no request ever leads to the disk."""
    scripts = texts("shared", "js") | texts("play", "js")
    return [
        _file("/", page_of("play"), "text/html"),
        _file("/style.css", style_of("play"), "text/css"),
        *(_file(f"/{name}", text, "text/javascript") for name, text in scripts.items()),
    ]


def make_app(club: Club) -> web.Application:
    sockets: set[web.WebSocketResponse] = set()

    async def connect(request: web.Request) -> web.WebSocketResponse:
        opened = web.WebSocketResponse(max_msg_size=_LONGEST_MESSAGE, timeout=1.0)
        await opened.prepare(request)
        if len(sockets) >= limits.TABS:
            reason = f"Kingsnake is open in {limits.TABS} tabs already. Close one of them."
            await opened.close(code=_REFUSED, message=reason.encode())
            return opened
        sockets.add(opened)
        try:
            await Tab(club, opened).serve()
        finally:
            sockets.remove(opened)
        return opened

    async def upload(request: web.Request) -> web.Response:
        try:
            read = await asyncio.to_thread(read_upload, await request.read())
        except web.HTTPRequestEntityTooLarge as error:
            return web.json_response({"error": TOO_LARGE}, status=error.status)
        except UserError as error:
            return web.json_response({"error": str(error)}, status=web.HTTPBadRequest.status_code)
        club.keep(read)
        return web.json_response({"source": read.name, "games": len(read.tags)})

    async def close_sockets(app: web.Application) -> None:
        await asyncio.gather(*(opened.close() for opened in sockets))

    app = web.Application(middlewares=[_refuse_other_sites], client_max_size=limits.UPLOAD_BYTES)
    app.add_routes([*_files(), web.get("/socket", connect), web.post("/upload", upload)])
    app.on_shutdown.append(close_sockets)
    return app


def serve(club: Club, listener: socket.socket, on_ready: Callable[[], None]) -> None:
    """Until Ctrl-C or a request to terminate, which end it cleanly from `on_ready` on."""
    web.run_app(
        make_app(club),
        sock=listener,
        print=lambda banner: on_ready(),
        access_log=None,
        shutdown_timeout=2.0,
    )
